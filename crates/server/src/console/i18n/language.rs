//! Chooses the user's language.

use super::messages::Messages;

impl Messages {
    /// The messages for the first supported language in `tags`, or English if there is none. `tags`
    /// is one language tag, such as `zh-TW`, or the value of an `Accept-Language` header.
    pub(crate) fn preferred(tags: &str) -> &'static Self {
        let known = |tag: &str| {
            let primary = tag.trim().split(['-', ';']).next()?.to_ascii_lowercase();
            let mut all = Self::ALL.iter();
            all.find(|messages| messages.language.split('-').next() == Some(&primary))
        };
        tags.split(',').find_map(known).unwrap_or(&Self::ALL[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_supported_language_is_chosen() {
        for (tags, language) in [
            ("de-DE, ja;q=0.8, en;q=0.5", "ja"),
            ("zh-TW,zh;q=0.9", "zh-CN"),
            ("fr", "en"),
            ("", "en"),
        ] {
            assert_eq!(Messages::preferred(tags).language, language);
        }
    }
}
