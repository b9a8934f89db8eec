//! The Fluent files in `locales`, which are parsed when a language is first used.

use std::sync::LazyLock;

use crate::bundle::Bundle;
use crate::language::Language;
use crate::pattern::{self, Pattern};
use crate::search;

macro_rules! files_of {
    ($tag:literal) => {
        concat!(
            include_str!(concat!("../locales/", $tag, "/joins.ftl")),
            include_str!(concat!("../locales/", $tag, "/syntax.ftl")),
            include_str!(concat!("../locales/", $tag, "/template.ftl")),
            include_str!(concat!("../locales/", $tag, "/language.ftl")),
            include_str!(concat!("../locales/", $tag, "/rules.ftl")),
            include_str!(concat!("../locales/", $tag, "/cloud.ftl")),
            include_str!(concat!("../locales/", $tag, "/engine.ftl")),
            include_str!(concat!("../locales/", $tag, "/stacks.ftl")),
            include_str!(concat!("../locales/", $tag, "/server.ftl")),
        )
    };
}

/// The Fluent text of `language`.
pub(crate) fn source(language: Language) -> &'static str {
    match language {
        Language::English => files_of!("en"),
        Language::Chinese => files_of!("zh-CN"),
        Language::Japanese => files_of!("ja"),
    }
}

fn load(language: Language) -> Bundle {
    Bundle::new(language, source(language))
}

pub(crate) static PATTERNS: LazyLock<Vec<Pattern>> =
    LazyLock::new(|| pattern::parse(source(Language::English)));
static CHINESE: LazyLock<Bundle> = LazyLock::new(|| load(Language::Chinese));
static JAPANESE: LazyLock<Bundle> = LazyLock::new(|| load(Language::Japanese));

/// Translates an error, a diagnostic or a status reason that rostf has written in English.
///
/// Names, values and the words of other programs inside `message` stay as they are. Returns `None`
/// if `language` is English, or if `message` is not one of rostf's messages.
pub fn translate(message: &str, language: Language) -> Option<String> {
    let bundle: &Bundle = match language {
        Language::English => return None,
        Language::Chinese => &CHINESE,
        Language::Japanese => &JAPANESE,
    };
    search::translate(message, &PATTERNS, bundle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_is_enough_for_an_error_with_many_lines() {
        let source = |number| {
            format!("\n  the network mirror: https://m{number}.example/ answers 503 Unavailable")
        };
        let sources: String = (0..8).map(source).collect();
        let error = format!("provider aliyun/alicloud 1.246.0 is not available{sources}");
        let translated = translate(&error, Language::Chinese).expect("it is rostf's message");
        assert_eq!(translated.matches("网络镜像").count(), 8, "{translated}");
        assert!(!translated.contains("answers"), "{translated}");
    }
}
