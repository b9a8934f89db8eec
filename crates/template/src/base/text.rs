//! Labels and descriptions that a template may give in several languages.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A string, or a map from language to string such as `{en: …, zh-cn: …}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(Value);

impl Text {
    /// Reads a string or a map of translations. `None` if the value contains no string.
    #[doc(hidden)]
    pub fn from_json(value: &Value) -> Option<Self> {
        let holds_text = match value {
            Value::Object(languages) => languages.values().any(Value::is_string),
            other => other.is_string(),
        };
        holds_text.then(|| Self(value.clone()))
    }

    /// The text in `language`. The fallbacks are, in order: a variant of that language, English,
    /// any language.
    pub fn get(&self, language: &str) -> &str {
        let Value::Object(languages) = &self.0 else {
            return self.0.as_str().unwrap_or_default();
        };
        let distance = |tag: &str| {
            let family = primary_subtag(tag);
            (
                !tag.eq_ignore_ascii_case(language),
                !family.eq_ignore_ascii_case(primary_subtag(language)),
                !family.eq_ignore_ascii_case("en"),
                is_traditional_chinese(tag) != is_traditional_chinese(language),
            )
        };
        languages
            .iter()
            .filter_map(|(tag, text)| Some((tag, text.as_str()?)))
            .min_by_key(|(tag, text)| (text.trim().is_empty(), distance(tag)))
            .map_or("", |(_, text)| text)
    }

    /// The string or map as it is written in the template.
    pub fn as_json(&self) -> &Value {
        &self.0
    }
}

fn primary_subtag(tag: &str) -> &str {
    tag.split(['-', '_']).next().unwrap_or(tag)
}

fn is_traditional_chinese(tag: &str) -> bool {
    let variant = tag.split(['-', '_']).nth(1).unwrap_or_default();
    ["hant", "tw", "hk", "mo"].contains(&&*variant.to_ascii_lowercase())
}

/// Whether a map key looks like `en` or `zh-cn`.
pub(crate) fn is_language_tag(key: &str) -> bool {
    let primary = primary_subtag(key);
    primary.len() == 2
        && primary.bytes().all(|byte| byte.is_ascii_lowercase())
        && key.len() <= "zh-hans-cn".len()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn picks_the_language_then_english_then_any() {
        let text = Text::from_json(&json!({"zh-cn": "区", "en": "Zone", "ja": ""})).unwrap();
        assert_eq!(text.get("zh-CN"), "区");
        assert_eq!(text.get("zh"), "区");
        assert_eq!(text.get("ja"), "Zone");
        let text = Text::from_json(&json!({"zh-cn": "区"})).unwrap();
        assert_eq!(text.get("en"), "区");
        assert_eq!(Text::from_json(&json!({"en": null})), None);
    }

    #[test]
    fn every_spelling_of_simplified_chinese_comes_before_traditional_chinese() {
        for tag in ["zh-cn", "zh-CN", "zh_CN", "zh", "zh-Hans"] {
            let text = Text::from_json(&json!({"en": "Zone", "zh-tw": "區", tag: "区"})).unwrap();
            assert_eq!((text.get("zh-CN"), text.get("zh-HK")), ("区", "區"));
        }
    }
}
