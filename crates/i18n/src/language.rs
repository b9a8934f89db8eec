//! The supported languages, and the choice between them.

/// A language in which every message is available.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// The language in which the messages are written.
    English,
    /// Simplified Chinese.
    Chinese,
    /// Japanese.
    Japanese,
}

impl Language {
    /// Every supported language, with English first.
    pub const ALL: &[Self] = &[Self::English, Self::Chinese, Self::Japanese];

    /// The BCP 47 tag, which is also the name of the folder that has the language's Fluent files.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
            Self::Japanese => "ja",
        }
    }

    /// The first supported language in `tags`, or English if there is none. `tags` is one language
    /// tag, such as `zh-TW`, or the value of an `Accept-Language` header.
    pub fn preferred(tags: &str) -> Self {
        let supported = |tag: &str| {
            let mut all = Self::ALL.iter().copied();
            all.find(|language| primary(language.tag()).eq_ignore_ascii_case(primary(tag)))
        };
        tags.split(',').find_map(supported).unwrap_or(Self::English)
    }
}

/// The part of `tag` before its region and its weight.
fn primary(tag: &str) -> &str {
    tag.split(['-', ';']).next().unwrap_or_default().trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_supported_language_is_chosen() {
        for (tags, language) in [
            ("de-DE, ja;q=0.8, en;q=0.5", Language::Japanese),
            ("ZH-TW,zh;q=0.9", Language::Chinese),
            ("fr", Language::English),
            ("", Language::English),
        ] {
            assert_eq!(Language::preferred(tags), language);
        }
    }
}
