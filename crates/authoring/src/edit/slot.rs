//! Finds one scalar value in a template's text, and writes another value in its position.

use std::ops::Range;

use rostf_template::syntax::yaml::{Entry, Node, Style};

use super::scalar::{self, BlockLayout};
use super::text::{Edit, TemplateText, leading_spaces};

/// The position and the style of one scalar value.
pub(super) struct Slot<'a> {
    text: &'a str,
    kind: ValueKind,
    /// The bytes to replace. The range starts after any anchor or tag. In a block mapping it
    /// extends to the end of the value's last line.
    pub(super) range: Range<usize>,
    /// The end of the blank lines after the value. A block with `+` reads those lines as content.
    blanks_end: usize,
    /// The spaces and the comment that follow the value, or that follow a block's header.
    line_suffix: &'a str,
    in_flow_mapping: bool,
    block: BlockLayout,
}

#[derive(Clone, Copy, PartialEq)]
enum ValueKind {
    Omitted,
    Alias,
    Scalar(Style),
}

impl TemplateText {
    /// The slot of the Workspace entry for `path`.
    pub(super) fn slot(&self, path: &str) -> Option<Slot<'_>> {
        Slot::find(self, self.section("Workspace")?, self.file(path)?)
    }
}

impl<'a> Slot<'a> {
    /// Returns `None` unless the value of `entry` is a scalar.
    pub(super) fn find(template: &'a TemplateText, mapping: &Node, entry: &Entry) -> Option<Self> {
        let (text, key, value) = (template.body.as_str(), entry.key_span(), entry.value());
        let style = value.as_scalar()?.style();
        let (kind, token) = if value.span() == key {
            let colon = key.end() + text[key.end()..].find(':')? + 1;
            (ValueKind::Omitted, colon..colon)
        } else {
            let start = value_start(text, key.end());
            let word = |is_in: fn(char) -> bool| {
                let rest = text[start + 1..].trim_start_matches(is_in);
                start..text.len() - rest.len()
            };
            match text[start..].chars().next()? {
                '*' => (ValueKind::Alias, word(is_in_word)),
                '|' | '>' => (
                    ValueKind::Scalar(style),
                    word(|c| "+-123456789".contains(c)),
                ),
                _ => (
                    ValueKind::Scalar(style),
                    start..value.span().end().max(start),
                ),
            }
        };
        let mut slot = Self {
            text,
            kind,
            range: token.clone(),
            blanks_end: token.end,
            line_suffix: "",
            in_flow_mapping: template.is_flow(mapping),
            block: BlockLayout::under(template.indentation(key.start()), template.newline()),
        };
        if !slot.in_flow_mapping {
            slot.extend_over_lines(&text[token]);
        }
        Some(slot)
    }

    /// Extends the range over the rest of the line, and over the lines of a block.
    fn extend_over_lines(&mut self, token: &str) {
        let mut lines = self.text[self.range.end..].split_inclusive('\n');
        let rest = lines.next().unwrap_or_default();
        self.line_suffix = rest.trim_end_matches(['\r', '\n']);
        self.range.end += rest.len();
        self.blanks_end = self.range.end;

        let is_block = matches!(self.kind, ValueKind::Scalar(Style::Literal | Style::Folded));
        let block = &mut self.block;
        let mut indent = None;
        if is_block {
            let digit = token.chars().find_map(|c| c.to_digit(10));
            indent = digit.map(|digit| block.parent + digit as usize);
            block.has_indent_indicator = digit.is_some();
            block.has_keep_indicator = token.contains('+');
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
        if block.has_keep_indicator {
            self.range.end = self.blanks_end;
        }
    }

    pub(super) fn is_alias(&self) -> bool {
        self.kind == ValueKind::Alias
    }

    /// Writes `content` in the current style. If that style cannot hold `content`, uses the most
    /// readable style that can.
    pub(super) fn write(&self, content: &str) -> Edit {
        match self.kind {
            ValueKind::Scalar(Style::SingleQuoted) if scalar::fits_line(content) => {
                self.inline(scalar::single_quoted(content))
            }
            ValueKind::Scalar(Style::Plain) if self.fits_plain(content) => {
                self.inline(content.into())
            }
            _ if self.in_flow_mapping || !scalar::fits_block(content) => self.write_quoted(content),
            ValueKind::Scalar(Style::DoubleQuoted) => self.inline(scalar::double_quoted(content)),
            _ => self.write_block(content),
        }
    }

    /// Writes `content` in double quotes, which can hold any text in any position.
    pub(super) fn write_quoted(&self, content: &str) -> Edit {
        self.inline(if self.in_flow_mapping {
            scalar::double_quoted(content)
        } else {
            self.block.double_quoted(content)
        })
    }

    /// Copies the YAML text of `other`, if both slots have the same indentation and surroundings.
    pub(super) fn copy(&self, other: &Slot<'_>) -> Option<Edit> {
        let is_compatible = (self.line_suffix, self.in_flow_mapping)
            == (other.line_suffix, other.in_flow_mapping)
            && self.block.parent == other.block.parent
            && (self.ends_line() == other.ends_line())
            && self.kind != ValueKind::Omitted
            && !other.is_alias();
        is_compatible.then(|| (self.range.clone(), other.text[other.range.clone()].into()))
    }

    fn fits_plain(&self, content: &str) -> bool {
        let has_indicator = content.contains([',', '[', ']', '{', '}', ':', '?']);
        scalar::fits_plain(content) && !(self.in_flow_mapping && has_indicator)
    }

    fn write_block(&self, content: &str) -> Edit {
        let mut written = self.block.literal(content, self.line_suffix);
        if self.ends_line() || content.ends_with('\n') {
            written += self.block.newline;
        }
        let end = if self.block.must_keep(content) {
            self.blanks_end
        } else {
            self.range.end
        };
        (
            self.range.start..end,
            self.separator().to_owned() + &written,
        )
    }

    fn inline(&self, scalar: String) -> Edit {
        let newline = if self.ends_line() {
            self.block.newline
        } else {
            ""
        };
        let written = format!("{}{scalar}{}{newline}", self.separator(), self.line_suffix);
        (self.range.clone(), written)
    }

    fn ends_line(&self) -> bool {
        self.text[self.range.clone()].ends_with('\n')
    }

    fn separator(&self) -> &'static str {
        if self.kind == ValueKind::Omitted {
            " "
        } else {
            ""
        }
    }
}

fn is_in_word(character: char) -> bool {
    !character.is_ascii_whitespace() && !",[]{}".contains(character)
}

/// The offset of a value. Skips the colon, comments, anchor and tag that may follow the key.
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
