//! The place of one value in a template's text, and writing another value there.

use std::ops::Range;

use rostf_template::syntax::yaml::{Entry, Node, Style};

use super::draft::{Draft, Edit, leading_spaces};
use super::scalar::{self, Block};

pub(super) struct Slot<'a> {
    text: &'a str,
    form: Form,
    /// From after any anchor or tag. Outside braces it runs to the end of the last line.
    pub(super) range: Range<usize>,
    /// Where the blank lines after it end. They are content to a block that keeps them.
    blanks_end: usize,
    /// The blanks and the comment after the value, or after a block's header.
    remark: &'a str,
    in_braces: bool,
    block: Block,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Omitted,
    Alias,
    Scalar(Style),
}

impl<'a> Slot<'a> {
    /// Gives `None` unless the value of `entry` is a scalar.
    pub(super) fn find(draft: &'a Draft, mapping: &Node, entry: &Entry) -> Option<Self> {
        let (text, key, value) = (draft.body.as_str(), entry.key_span(), entry.value());
        let style = value.as_scalar()?.style();
        let (form, token) = if value.span() == key {
            let colon = key.end() + text[key.end()..].find(':')? + 1;
            (Form::Omitted, colon..colon)
        } else {
            let start = value_start(text, key.end());
            let word = |is_in: fn(char) -> bool| {
                let rest = text[start + 1..].trim_start_matches(is_in);
                start..text.len() - rest.len()
            };
            match text[start..].chars().next()? {
                '*' => (Form::Alias, word(is_in_word)),
                '|' | '>' => (Form::Scalar(style), word(|c| "+-123456789".contains(c))),
                _ => (Form::Scalar(style), start..value.span().end().max(start)),
            }
        };
        let mut slot = Self {
            text,
            form,
            range: token.clone(),
            blanks_end: token.end,
            remark: "",
            in_braces: draft.is_flow(mapping),
            block: Block::under(draft.indentation(key.start()), draft.newline()),
        };
        if !slot.in_braces {
            slot.take_lines(&text[token]);
        }
        Some(slot)
    }

    /// Extends the range over the rest of the line, and over the lines of a block.
    fn take_lines(&mut self, token: &str) {
        let mut lines = self.text[self.range.end..].split_inclusive('\n');
        let rest = lines.next().unwrap_or_default();
        self.remark = rest.trim_end_matches(['\r', '\n']);
        self.range.end += rest.len();
        self.blanks_end = self.range.end;

        let is_block = matches!(self.form, Form::Scalar(Style::Literal | Style::Folded));
        let block = &mut self.block;
        let mut indent = None;
        if is_block {
            let digit = token.chars().find_map(|c| c.to_digit(10));
            indent = digit.map(|digit| block.parent + digit as usize);
            block.states_indent = digit.is_some();
            block.keeps = token.contains('+');
        }
        for line in lines {
            let spaces = leading_spaces(line);
            let is_blank = line[spaces..].trim_end_matches(['\r', '\n']).is_empty();
            if is_blank && indent.is_none_or(|indent| spaces <= indent) {
                self.blanks_end += line.len();
            } else if is_block && spaces >= indent.unwrap_or(block.parent + 1) {
                indent.get_or_insert(spaces);
                self.blanks_end += line.len();
                self.range.end = self.blanks_end;
            } else {
                break;
            }
        }
        block.indent = indent.unwrap_or(block.indent);
        if block.keeps {
            self.range.end = self.blanks_end;
        }
    }

    pub(super) fn is_alias(&self) -> bool {
        self.form == Form::Alias
    }

    /// Writes `content` in the present style, or else in the most readable one that can hold it.
    pub(super) fn write(&self, content: &str) -> Edit {
        match self.form {
            Form::Scalar(Style::SingleQuoted) if scalar::fits_line(content) => {
                self.inline(scalar::single_quoted(content))
            }
            Form::Scalar(Style::Plain) if self.fits_plain(content) => self.inline(content.into()),
            _ if self.in_braces || !scalar::fits_block(content) => self.write_quoted(content),
            Form::Scalar(Style::DoubleQuoted) => self.inline(scalar::double_quoted(content)),
            _ => self.write_block(content),
        }
    }

    /// Double quotes hold any text in any place.
    pub(super) fn write_quoted(&self, content: &str) -> Edit {
        self.inline(if self.in_braces {
            scalar::double_quoted(content)
        } else {
            self.block.double_quoted(content)
        })
    }

    /// Takes over the spelling of another slot, if the two stand in like places.
    pub(super) fn copy(&self, other: &Slot<'_>) -> Option<Edit> {
        let is_alike = (self.remark, self.in_braces) == (other.remark, other.in_braces)
            && self.block.parent == other.block.parent
            && (self.ends_line() == other.ends_line())
            && self.form != Form::Omitted
            && !other.is_alias();
        is_alike.then(|| (self.range.clone(), other.text[other.range.clone()].into()))
    }

    fn fits_plain(&self, content: &str) -> bool {
        let has_sign = content.contains([',', '[', ']', '{', '}', ':', '?']);
        scalar::fits_plain(content) && !(self.in_braces && has_sign)
    }

    fn write_block(&self, content: &str) -> Edit {
        let mut written = self.block.literal(content, self.remark);
        if self.ends_line() || content.ends_with('\n') {
            written += self.block.newline;
        }
        let end = if self.block.must_keep(content) {
            self.blanks_end
        } else {
            self.range.end
        };
        (self.range.start..end, self.lead().to_owned() + &written)
    }

    fn inline(&self, scalar: String) -> Edit {
        let newline = if self.ends_line() {
            self.block.newline
        } else {
            ""
        };
        let written = format!("{}{scalar}{}{newline}", self.lead(), self.remark);
        (self.range.clone(), written)
    }

    fn ends_line(&self) -> bool {
        self.text[self.range.clone()].ends_with('\n')
    }

    fn lead(&self) -> &'static str {
        if self.form == Form::Omitted { " " } else { "" }
    }
}

fn is_in_word(character: char) -> bool {
    !character.is_ascii_whitespace() && !",[]{}".contains(character)
}

/// Passes over what can stand between a key and its value: a colon, comments, an anchor, a tag.
fn value_start(text: &str, key_end: usize) -> usize {
    let mut rest = &text[key_end..];
    let mut has_colon = false;
    loop {
        rest = rest.trim_ascii_start();
        rest = match rest.chars().next() {
            Some(':') if !has_colon => {
                has_colon = true;
                &rest[1..]
            }
            Some('#') => rest.trim_start_matches(|c| c != '\n'),
            Some('&' | '!') => rest.trim_start_matches(|c: char| !c.is_ascii_whitespace()),
            _ => return text.len() - rest.len(),
        };
    }
}
