//! Finds the patterns that an English text was made from, and formats their translation.
//!
//! A text can match several patterns, and one pattern in several ways. The match that explains the
//! most letters as fixed text is chosen, counting those of the messages inside it.

use std::collections::HashMap;

use crate::bundle::Bundle;
use crate::pattern::{Content, Pattern, Placeholder};
use crate::spacing;

const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// How deep messages can be inside each other.
const MAX_DEPTH: usize = 32;

/// The work that one search may do, in bytes that are compared with the patterns. A user's value can
/// contain any number of separators. When the budget is used up, the best match so far is the result.
const BUDGET: usize = 1536 * 1024;

/// What each text that is compared takes from the budget, beside its length.
const TEXT_COST: usize = 256;

/// What each way to divide `text` between two placeholders takes from the budget. Its pieces are only
/// copied, which is much faster than comparing them.
fn split_cost(text: &str) -> usize {
    16 + text.len() / 64
}

#[derive(Clone)]
struct Translation {
    text: String,
    /// The number of letters in the English text that were fixed text of some pattern.
    letters: usize,
}

/// The values of a pattern's variables.
type Arguments = Vec<(&'static str, Translation)>;

struct Search<'a> {
    patterns: &'a [Pattern],
    bundle: &'a Bundle,
    budget: usize,
    depth: usize,
    results: HashMap<(&'a str, Content), Option<Translation>>,
}

/// Translates `text` with `bundle`. Returns `None` if it matches none of `patterns`.
pub(crate) fn translate(text: &str, patterns: &[Pattern], bundle: &Bundle) -> Option<String> {
    if text.len() > MAX_MESSAGE_BYTES || text.contains(spacing::EDGE) {
        return None;
    }
    let mut search = Search {
        patterns,
        bundle,
        budget: BUDGET,
        depth: 0,
        results: HashMap::new(),
    };
    Some(spacing::join(&search.message(text, Content::Cause)?.text))
}

impl<'a> Search<'a> {
    fn message(&mut self, text: &'a str, content: Content) -> Option<Translation> {
        if let Some(result) = self.results.get(&(text, content)) {
            return result.clone();
        }
        self.budget = self.budget.saturating_sub(text.len() + TEXT_COST);
        if self.budget == 0 || self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let result = self.best_match(text, content);
        self.depth -= 1;
        self.results.insert((text, content), result.clone());
        result
    }

    fn best_match(&mut self, text: &'a str, content: Content) -> Option<Translation> {
        let mut best: Option<(&Pattern, Arguments, usize)> = None;
        for pattern in self.patterns {
            if (content == Content::Message || !pattern.is_part())
                && let Some(rest) = pattern.after_prefix(text)
                && let Some(arguments) = self.arguments(&pattern.placeholders, rest)
            {
                let total = pattern.letters + letters(&arguments);
                // Punctuation alone does not show that a whole message is rostf's.
                let is_known = total > 0 || pattern.is_part();
                if is_known && best.as_ref().is_none_or(|(_, _, most)| total > *most) {
                    best = Some((pattern, arguments, total));
                }
            }
        }
        let (pattern, arguments, letters) = best?;
        let values = arguments.iter().map(|(name, it)| (*name, it.text.as_str()));
        let text = self
            .bundle
            .format(pattern.id, &values.collect::<Vec<_>>())?;
        let text = format!("{0}{text}{0}", spacing::EDGE);
        Some(Translation { text, letters })
    }

    /// Divides `text` between `placeholders`.
    fn arguments(&mut self, placeholders: &[Placeholder], text: &'a str) -> Option<Arguments> {
        let (first, others) = match placeholders {
            [] => return Some(Vec::new()),
            [last] => return Some(vec![self.argument(last, text.strip_suffix(&last.suffix)?)?]),
            [first, others @ ..] => (first, others),
        };
        let mut best: Option<Arguments> = None;
        for (end, suffix) in text.match_indices(&first.suffix) {
            if let Some(argument) = self.argument(first, &text[..end])
                && let Some(mut found) = self.arguments(others, &text[end + suffix.len()..])
            {
                found.push(argument);
                if (best.as_ref()).is_none_or(|best| letters(&found) > letters(best)) {
                    best = Some(found);
                }
            }
            self.budget = self.budget.saturating_sub(split_cost(text));
            if self.budget == 0 {
                break;
            }
        }
        best
    }

    fn argument(
        &mut self,
        placeholder: &Placeholder,
        text: &'a str,
    ) -> Option<(&'static str, Translation)> {
        let unchanged = || Translation {
            text: text.to_owned(),
            letters: 0,
        };
        let translation = match placeholder.content {
            Content::Value => unchanged(),
            Content::Names => is_names(text).then(unchanged)?,
            Content::Plural => matches!(text, "" | "s" | "es").then(unchanged)?,
            // A text with an unclosed backtick is a piece of a quoted value.
            Content::Cause | Content::Either if text.matches('`').count() % 2 == 1 => unchanged(),
            Content::Message if text.is_empty() => unchanged(),
            Content::Message => self.message(text, Content::Message)?,
            Content::Cause => self.message(text, Content::Cause).unwrap_or_else(unchanged),
            Content::Either => self
                .message(text, Content::Message)
                .unwrap_or_else(unchanged),
        };
        Some((placeholder.variable, translation))
    }
}

fn is_names(text: &str) -> bool {
    let mut unquoted = text.split('`').step_by(2).flat_map(|it| it.split(", "));
    unquoted.all(|word| !word.contains([' ', '\n', '"']))
}

fn letters(arguments: &Arguments) -> usize {
    arguments.iter().map(|(_, value)| value.letters).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::language::Language;
    use crate::pattern;

    const ENGLISH: &str = r#"
missing = there is no { MESSAGE($kind) } { $name }
part-stack = stack
part-group = stack group
unreadable = cannot read `{ $path }`: { CAUSE($cause) }
busy = wait for it; or cancel it
braces = write {"{"}{"}"} { $count } times
joined = { CAUSE($first) }; { CAUSE($second) }
expected = expected { MESSAGE($what) }
part-or = { NAMES($first) } or { NAMES($second) }
too-long = it has { $count } byte{ $plural }
"#;
    const CHINESE: &str = r#"
missing = { $kind }{ $name } 不存在
part-stack = 资源栈
part-group = 资源栈组
unreadable = 无法读取 `{ $path }`：{ $cause }
busy = 请等待或取消
braces = 写 { $count } 次
joined = { $first }；{ $second }
expected = 应为{ $what }
part-or = { $first } 或 { $second }
too-long = 它有 { $count } 字节
"#;

    fn chinese(text: &str) -> Option<String> {
        let bundle = Bundle::new(Language::Chinese, CHINESE);
        translate(text, &pattern::parse(ENGLISH), &bundle)
    }

    #[test]
    fn the_match_that_explains_most_is_chosen() {
        for (english, expected) in [
            ("there is no stack web", "资源栈 web 不存在"),
            ("there is no stack group web", "资源栈组 web 不存在"),
            ("write {} 007 times", "写 007 次"),
            ("expected `a b`, c or `d`", "应为 `a b`, c 或 `d`"),
            ("it has 2 bytes; no more", "它有 2 字节；no more"),
            (
                "wait for it; or cancel it; there is no stack a; wait for it; or cancel it",
                "请等待或取消；资源栈 a 不存在；请等待或取消",
            ),
        ] {
            assert_eq!(chinese(english).as_deref(), Some(expected));
        }
    }

    #[test]
    fn values_and_the_words_of_other_programs_are_not_translated() {
        assert_eq!(
            chinese("cannot read `there is no stack a`: Is a directory; stack").as_deref(),
            Some("无法读取 `there is no stack a`：Is a directory; stack")
        );
        for foreign in [
            "stack",
            "there is no way out",
            "expected this or that one",
            "one; two",
            "",
        ] {
            assert_eq!(chinese(foreign), None);
        }
    }

    #[test]
    fn a_text_full_of_separators_is_translated_as_far_as_the_budget_allows() {
        let text = format!("there is no stack a{}", "; b".repeat(10_000));
        let translated = chinese(&text).expect("the start is a message");
        assert_eq!(translated.matches('b').count(), 10_000);
        assert_eq!(chinese(&"there is no stack a; ".repeat(10_000)), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_value_is_inserted_unchanged(path in r#"[a-c{}$"\\ ;:\n中]{0,20}"#) {
            let translated = chinese(&format!("cannot read `{path}`: there is no stack a"));
            prop_assert_eq!(translated, Some(format!("无法读取 `{path}`：资源栈 a 不存在")));
        }
    }
}
