//! Spelling text as a scalar that YAML 1.1 and 1.2 read alike.

/// Whether a character can stand for itself. YAML 1.1 takes the first three for line breaks.
fn is_printable(character: char) -> bool {
    let is_special = matches!(
        character,
        '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    );
    !is_special && !character.is_control()
}

pub(super) fn fits_line(text: &str) -> bool {
    text.chars().all(is_printable)
}

/// A block cannot hold a carriage return: every line break in it reads as a line feed.
pub(super) fn fits_block(text: &str) -> bool {
    let fits = |c| is_printable(c) || c == '\n' || c == '\t';
    !text.trim_ascii().is_empty() && text.chars().all(fits)
}

/// Whether it reads as this very text without quotes, outside braces. It errs towards quotes.
pub(super) fn fits_plain(text: &str) -> bool {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    fits_line(text)
        && text.starts_with(|c: char| c.is_alphabetic() || c == '(')
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// The shortest safe spelling on one line, outside braces.
pub(super) fn one_line(text: &str) -> String {
    // As in `.metadata`. `.inf` and `.nan` are numbers.
    let undotted = text.strip_prefix('.').filter(|rest| rest.len() > 3);
    if fits_plain(undotted.unwrap_or(text)) {
        text.to_owned()
    } else if fits_line(text) {
        single_quoted(text)
    } else {
        double_quoted(text)
    }
}

pub(super) fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// This is JSON too.
pub(super) fn double_quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '\n' => escaped += "\\n",
            '\r' => escaped += "\\r",
            '\t' => escaped += "\\t",
            _ => escaped.push(character),
        }
    }
    printable(&escaped)
}

/// Escapes what is not printable, but for line feeds. That must all stand in double quotes.
pub(super) fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_printable(character) || character == '\n' {
            escaped.push(character);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(character));
        }
    }
    escaped
}

/// How to lay a scalar out over several lines.
pub(super) struct Block {
    /// The indentation of its key.
    pub(super) parent: usize,
    pub(super) indent: usize,
    pub(super) newline: &'static str,
    /// Whether its header has a digit even where none is needed.
    pub(super) states_indent: bool,
    /// Whether its header has `+` wherever that is right.
    pub(super) keeps: bool,
}

impl Block {
    pub(super) fn under(parent: usize, newline: &'static str) -> Self {
        Self {
            parent,
            indent: parent + 2,
            newline,
            states_indent: false,
            keeps: false,
        }
    }

    pub(super) fn must_keep(&self, text: &str) -> bool {
        text.ends_with("\n\n") || self.keeps && text.ends_with('\n')
    }

    /// A `|` block with `remark` after its header, and without its last line break.
    pub(super) fn literal(&self, text: &str, remark: &str) -> String {
        let mut block = "|".to_owned();
        let mut indent = self.indent;
        if self.states_indent || text.trim_start_matches('\n').starts_with([' ', '\t']) {
            indent = indent.min(self.parent + 9);
            block += &(indent - self.parent).to_string();
        }
        if self.must_keep(text) {
            block.push('+');
        } else if !text.ends_with('\n') {
            block.push('-');
        }
        block += remark;
        let margin = " ".repeat(indent);
        for line in text.split_terminator('\n') {
            block += self.newline;
            if !line.is_empty() {
                block.extend([margin.as_str(), line]);
            }
        }
        block
    }

    /// Double quotes with a line for each line of `text`, so that it can still be read and diffed.
    pub(super) fn double_quoted(&self, text: &str) -> String {
        let line = |(index, line): (usize, &str)| {
            // After an escaped line break, leading spaces would be dropped.
            let guard = index > 0 && line.starts_with(' ');
            format!("{}{}", if guard { "\\" } else { "" }, escaped(line))
        };
        let lines: Vec<_> = text.split_inclusive('\n').enumerate().map(line).collect();
        let line_break = format!("\\{}{}", self.newline, " ".repeat(self.indent));
        format!("\"{}\"", lines.join(&line_break))
    }
}
