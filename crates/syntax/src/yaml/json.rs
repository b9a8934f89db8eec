//! Reads JSON.
//!
//! The YAML reader would accept too much and refuse some valid JSON (a long key, a line break
//! before a colon), and serde_json gives no spans. So the structure is read here, and serde_json
//! decodes each string and number.

use std::borrow::Cow;

use super::Document;
use super::builder::{Builder, Properties};
use super::scalar::{Scalar, Style, Typing};
use crate::diagnostic::SyntaxError;
use crate::source::{SourceId, Span};

pub(super) fn read(text: &str, id: SourceId) -> Result<Document, SyntaxError> {
    let mut reader = Reader {
        text,
        id,
        at: 0,
        builder: Builder::default(),
    };
    reader.value()?;
    if reader.peek().is_some() {
        return Err(reader.expected("the end of the text"));
    }
    Ok(reader.builder.finish(Span::new(id, 0..0)))
}

/// The text after a byte order mark and white space.
pub(super) fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_ascii_start()
}

struct Reader<'a> {
    text: &'a str,
    id: SourceId,
    at: usize,
    builder: Builder,
}

impl Reader<'_> {
    /// Reads one value. The builder's depth limit bounds the recursion.
    fn value(&mut self) -> Result<(), SyntaxError> {
        match self.peek() {
            Some(b'{') => {
                let span = self.take(1);
                self.builder.open_mapping(span, Properties::default())?;
                self.items(b'}', Self::entry)
            }
            Some(b'[') => {
                let span = self.take(1);
                self.builder.open_sequence(span, Properties::default())?;
                self.items(b']', Self::value)
            }
            Some(b'"') => self.string(),
            _ => self.word(),
        }
    }

    fn items(
        &mut self,
        closer: u8,
        item: fn(&mut Self) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        while self.peek() != Some(closer) {
            item(self)?;
            if self.peek() == Some(b',') {
                let comma = self.take(1);
                if self.peek() == Some(closer) {
                    self.builder.trailing_commas.push(comma);
                }
            } else if self.peek() != Some(closer) {
                return Err(self.expected(&format!("`,` or `{}`", char::from(closer))));
            }
        }
        let bracket = self.take(1);
        self.builder.close(Some(bracket))
    }

    fn entry(&mut self) -> Result<(), SyntaxError> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        self.string()?;
        if self.peek() != Some(b':') {
            return Err(self.expected("`:`"));
        }
        self.take(1);
        self.value()
    }

    fn string(&mut self) -> Result<(), SyntaxError> {
        let rest = &self.text[self.at..];
        let mut length = 1;
        let mut has_escapes = false;
        loop {
            match rest.as_bytes().get(length) {
                Some(b'"') => break,
                Some(b'\\') => (length, has_escapes) = (length + 2, true),
                None | Some(b'\n' | b'\r') => {
                    let message = "invalid JSON: this string is not closed on its line";
                    return Err(SyntaxError::new(self.take(1), message)
                        .with_help("add the closing quote; a line break is written `\\n`"));
                }
                Some(control @ ..=0x1F) => {
                    let message = match control {
                        b'\t' => "invalid JSON: a tab in a string must be written `\\t`",
                        _ => "invalid JSON: a control character in a string must be escaped",
                    };
                    self.take(length);
                    return Err(SyntaxError::new(self.take(1), message));
                }
                Some(_) => length += 1,
            }
        }
        let span = self.take(length + 1);
        let text = if has_escapes {
            let decoded = serde_json::from_str(&rest[..=length]);
            Cow::Owned(decoded.map_err(|error| self.bad_escape(span, &error))?)
        } else {
            Cow::Borrowed(&rest[1..length])
        };
        let scalar = Scalar::new(&text, Style::DoubleQuoted, Typing::Text);
        self.builder.scalar(scalar, span, Properties::default())
    }

    fn bad_escape(&self, string: Span, error: &serde_json::Error) -> SyntaxError {
        let read = &self.text.as_bytes()[string.range()];
        let read = &read[..error.column().min(read.len())];
        let at = string.start() + memchr::memrchr(b'\\', read).unwrap_or(0);
        let span = Span::new(self.id, at..at + 1);
        SyntaxError::new(span, "invalid JSON: this escape stands for no character")
            .with_help("a backslash is written `\\\\`")
    }

    fn word(&mut self) -> Result<(), SyntaxError> {
        let rest = &self.text[self.at..];
        let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.');
        let word = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        let is_value =
            matches!(word, "null" | "true" | "false") || word.parse::<serde_json::Number>().is_ok();
        if !is_value {
            return Err(self.expected("a value"));
        }
        let scalar = Scalar::new(word, Style::Plain, Typing::Json);
        let span = self.take(word.len());
        self.builder.scalar(scalar, span, Properties::default())
    }

    /// Moves to the next token, and gives its first byte.
    fn peek(&mut self) -> Option<u8> {
        let mut rest = &self.text[self.at..];
        if self.at == 0 {
            rest = rest.trim_start_matches('\u{feff}');
        }
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        self.at = self.text.len() - rest.len();
        rest.bytes().next()
    }

    fn take(&mut self, length: usize) -> Span {
        self.at += length;
        Span::new(self.id, self.at - length..self.at)
    }

    /// The error for finding something other than `what`. It never quotes the text, which can be a
    /// secret.
    fn expected(&self, what: &str) -> SyntaxError {
        let end = self.text.ceil_char_boundary(self.at + 1);
        let span = Span::new(self.id, self.at..end);
        let message = match self.text.as_bytes()[self.at..] {
            [] => format!("invalid JSON: expected {what}, but the text ends"),
            [b'/', b'/' | b'*', ..] | [b'#', ..] => "invalid JSON: it has no comments".to_owned(),
            _ => format!("invalid JSON: expected {what}"),
        };
        SyntaxError::new(span, message)
    }
}
