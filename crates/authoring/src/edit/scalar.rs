//! Formats text as a scalar that has the same meaning in YAML 1.1 and YAML 1.2.

/// Whether a character can be written without an escape. YAML 1.1 reads U+0085, U+2028 and U+2029
/// as line breaks.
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

/// Whether a block scalar can hold `text`. A block cannot hold a carriage return, because a parser
/// reads every line break in a block as a line feed.
pub(super) fn fits_block(text: &str) -> bool {
    let fits = |c| is_printable(c) || c == '\n' || c == '\t';
    !text.trim_ascii().is_empty() && text.chars().all(fits)
}

/// Whether `text` can be written without quotes in a block mapping. Returns false when in doubt.
pub(super) fn fits_plain(text: &str) -> bool {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    fits_line(text)
        && text.starts_with(|c: char| c.is_alphabetic() || c == '(')
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// `text` on one line, for a block mapping. It has no quotes if that is certainly safe, double
/// quotes if it needs escapes, and otherwise single quotes.
pub(super) fn one_line(text: &str) -> String {
    // A name such as `.metadata` needs no quotes. `.inf` and `.nan` are numbers, so short names
    // that start with a dot are quoted.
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

/// The result is also a valid JSON string.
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

/// Escapes every unprintable character except line feeds. The escapes are valid only inside double
/// quotes.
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

/// The layout of a scalar that takes several lines.
pub(super) struct BlockLayout {
    /// The indentation of the scalar's key.
    pub(super) parent: usize,
    pub(super) indent: usize,
    pub(super) newline: &'static str,
    /// Whether the header has an indentation indicator (a digit) even when none is needed.
    pub(super) has_indent_indicator: bool,
    /// Whether the header has the `+` indicator whenever the text ends with a line break.
    pub(super) has_keep_indicator: bool,
}

impl BlockLayout {
    pub(super) fn under(parent: usize, newline: &'static str) -> Self {
        Self {
            parent,
            indent: parent + 2,
            newline,
            has_indent_indicator: false,
            has_keep_indicator: false,
        }
    }

    pub(super) fn must_keep(&self, text: &str) -> bool {
        text.ends_with("\n\n") || self.has_keep_indicator && text.ends_with('\n')
    }

    /// A `|` block with `line_suffix` after its header. The result has no final line break.
    pub(super) fn literal(&self, text: &str, line_suffix: &str) -> String {
        let mut block = "|".to_owned();
        let mut indent = self.indent;
        if self.has_indent_indicator || text.trim_start_matches('\n').starts_with([' ', '\t']) {
            indent = indent.min(self.parent + 9);
            block += &(indent - self.parent).to_string();
        }
        if self.must_keep(text) {
            block.push('+');
        } else if !text.ends_with('\n') {
            block.push('-');
        }
        block += line_suffix;
        let indentation = " ".repeat(indent);
        for line in text.split_terminator('\n') {
            block += self.newline;
            if !line.is_empty() {
                block.extend([indentation.as_str(), line]);
            }
        }
        block
    }

    /// A double-quoted scalar with one line for each line of `text`, so that people can still read
    /// it and compare versions of it.
    pub(super) fn double_quoted(&self, text: &str) -> String {
        let line = |(index, line): (usize, &str)| {
            // A parser drops spaces after an escaped line break, unless the first one is escaped.
            let needs_escape = index > 0 && line.starts_with(' ');
            format!("{}{}", if needs_escape { "\\" } else { "" }, escaped(line))
        };
        let lines: Vec<_> = text.split_inclusive('\n').enumerate().map(line).collect();
        let line_break = format!("\\{}{}", self.newline, " ".repeat(self.indent));
        format!("\"{}\"", lines.join(&line_break))
    }
}
