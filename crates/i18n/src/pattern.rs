//! The patterns of the English messages: fixed text with placeholders.

use fluent_syntax::ast::{self, Expression, InlineExpression, PatternElement};
use fluent_syntax::unicode::unescape_unicode_to_string;

/// The start of the id of a message that is only ever a part of another message.
const PART_PREFIX: &str = "part-";

/// One message of `locales/en`.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub(crate) id: &'static str,
    /// The text before the first placeholder.
    pub(crate) prefix: String,
    pub(crate) placeholders: Vec<Placeholder>,
    /// The number of letters in the fixed text. A pattern with more is the more specific one.
    pub(crate) letters: usize,
}

#[derive(Debug)]
pub(crate) struct Placeholder {
    pub(crate) variable: &'static str,
    pub(crate) content: Content,
    /// The text up to the next placeholder. Only that of the last placeholder can be empty.
    pub(crate) suffix: String,
}

/// What the code puts in a placeholder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    /// `{ $name }`: a name, a number or the user's text, which is never translated.
    Value,
    /// `{ MESSAGE($name) }`: another message, a part, or nothing.
    Message,
    /// `{ CAUSE($name) }`: a whole message, or the words of another program, which stay as they are.
    Cause,
    /// `{ EITHER($name) }`: a message or a part if it is one, and otherwise a value.
    Either,
    /// `{ NAMES($name) }`: values with commas between them, each one word or in backticks.
    Names,
    /// `{ $plural }`: the ending of an English plural, or nothing.
    Plural,
}

impl Pattern {
    /// Returns `None` if `message` has anything but text and placeholders with text between them.
    pub(crate) fn new(message: &ast::Message<&'static str>) -> Option<Self> {
        let mut pattern = Self {
            id: message.id.name,
            prefix: String::new(),
            placeholders: Vec::new(),
            letters: 0,
        };
        for element in &message.value.as_ref()?.elements {
            match element {
                PatternElement::TextElement { value } => pattern.push_text(value),
                PatternElement::Placeable { expression } => match expression {
                    Expression::Inline(InlineExpression::StringLiteral { value }) => {
                        pattern.push_text(&unescape_unicode_to_string(value));
                    }
                    Expression::Inline(inline) => pattern.placeholders.push(placeholder(inline)?),
                    Expression::Select { .. } => return None,
                },
            }
        }
        let mut inner = pattern.placeholders.iter().rev().skip(1);
        let is_separated = inner.all(|placeholder| !placeholder.suffix.is_empty());
        (is_separated && pattern.fixed_text().next().is_some()).then_some(pattern)
    }

    fn push_text(&mut self, text: &str) {
        self.letters += text.chars().filter(|it| it.is_alphabetic()).count();
        match self.placeholders.last_mut() {
            Some(placeholder) => placeholder.suffix += text,
            None => self.prefix += text,
        }
    }

    /// The pieces of text around the placeholders, without the empty ones.
    pub(crate) fn fixed_text(&self) -> impl Iterator<Item = &str> {
        let suffixes = self.placeholders.iter().map(|it| it.suffix.as_str());
        let pieces = [self.prefix.as_str()].into_iter().chain(suffixes);
        pieces.filter(|piece| !piece.is_empty())
    }

    pub(crate) fn is_part(&self) -> bool {
        self.id.starts_with(PART_PREFIX)
    }

    /// The rest of `text` after the prefix, if `text` has all of the fixed text in order.
    pub(crate) fn after_prefix<'t>(&self, text: &'t str) -> Option<&'t str> {
        let rest = text.strip_prefix(&self.prefix)?;
        let Some((last, inner)) = self.placeholders.split_last() else {
            return rest.is_empty().then_some(rest);
        };
        let skip = |text: &'t str, it: &Placeholder| Some(text.split_once(&it.suffix)?.1);
        inner
            .iter()
            .try_fold(rest.strip_suffix(&last.suffix)?, skip)?;
        Some(rest)
    }
}

fn placeholder(expression: &InlineExpression<&'static str>) -> Option<Placeholder> {
    let (content, variable) = match expression {
        InlineExpression::FunctionReference { id, arguments } => {
            match (id.name, arguments.positional.as_slice()) {
                ("MESSAGE", [variable]) => (Content::Message, variable),
                ("CAUSE", [variable]) => (Content::Cause, variable),
                ("EITHER", [variable]) => (Content::Either, variable),
                ("NAMES", [variable]) => (Content::Names, variable),
                _ => return None,
            }
        }
        InlineExpression::VariableReference { id } if id.name == "plural" => {
            (Content::Plural, expression)
        }
        _ => (Content::Value, expression),
    };
    let InlineExpression::VariableReference { id } = variable else {
        return None;
    };
    Some(Placeholder {
        variable: id.name,
        content,
        suffix: String::new(),
    })
}

/// The patterns in the Fluent text `source`, with the most specific first.
pub(crate) fn parse(source: &'static str) -> Vec<Pattern> {
    let resource = fluent_syntax::parser::parse_runtime(source);
    let entries = resource.unwrap_or_else(|(readable, _)| readable).body;
    let mut patterns: Vec<_> = (entries.iter())
        .filter_map(|entry| match entry {
            ast::Entry::Message(message) => Pattern::new(message),
            _ => None,
        })
        .collect();
    patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.letters));
    patterns
}
