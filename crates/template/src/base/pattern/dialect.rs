//! Rewrites a pattern from the dialect of Python's `re`, which ROS runs, into that of fancy-regex.

use std::fmt::Write;

use super::PatternError;

/// Facts about the text to be matched. They allow an equivalent but much smaller compiled pattern.
#[derive(Clone, Copy)]
pub(super) struct InputText {
    is_ascii: bool,
    length: usize,
}

impl InputText {
    pub(super) const ANY: Self = Self {
        is_ascii: false,
        length: usize::MAX,
    };

    pub(super) fn of(text: &str) -> Self {
        Self {
            is_ascii: text.is_ascii(),
            length: text.chars().count(),
        }
    }
}

pub(super) fn translate(pattern: &str, input: InputText) -> Result<String, PatternError> {
    let mut translator = Translator {
        rest: pattern,
        output: String::with_capacity(pattern.len() * 2),
        input,
    };
    translator
        .pattern()
        .map_err(|cause| PatternError::Syntax(cause.to_owned()))?;
    Ok(translator.output)
}

enum Atom {
    Literal(char),
    /// A character class that may also be nested in another class.
    Class(&'static str),
    /// An escape that both dialects have, or that only fancy-regex has.
    Escape(char),
}

struct Translator<'a> {
    rest: &'a str,
    output: String,
    input: InputText,
}

impl Translator<'_> {
    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, prefix: char) -> bool {
        self.rest.starts_with(prefix) && self.next().is_some()
    }

    fn pattern(&mut self) -> Result<(), &'static str> {
        while let Some(next) = self.next() {
            match next {
                '\\' => match self.escape()? {
                    Atom::Escape('Z') => self.write(&Atom::Escape('z')),
                    atom => self.write(&atom),
                },
                '[' => self.class()?,
                '{' => self.repetition()?,
                '}' | ']' => self.write(&Atom::Literal(next)),
                _ => self.output.push(next),
            }
        }
        Ok(())
    }

    fn write(&mut self, atom: &Atom) {
        let _ = match *atom {
            Atom::Literal(literal) if literal.is_alphabetic() => write!(self.output, "{literal}"),
            Atom::Literal(literal) => write!(self.output, r"\x{{{:x}}}", u32::from(literal)),
            Atom::Class(class) => write!(self.output, "{class}"),
            Atom::Escape(letter) => write!(self.output, r"\{letter}"),
        };
    }

    fn escape(&mut self) -> Result<Atom, &'static str> {
        let is_octal = |digits: &str| digits.bytes().all(|digit| matches!(digit, b'0'..=b'7'));
        if self.rest.get(..3).is_some_and(is_octal) {
            return self.code_point(3, 8);
        }
        let is_ascii = self.input.is_ascii;
        Ok(match self.next().ok_or("it ends in a backslash")? {
            'd' => Atom::Class("[0-9]"),
            'D' => Atom::Class("[^0-9]"),
            'w' => Atom::Class(if is_ascii { "[0-9A-Za-z_]" } else { r"\w" }),
            'W' => Atom::Class(if is_ascii { "[^0-9A-Za-z_]" } else { r"\W" }),
            's' => Atom::Class(r"\s"),
            'S' => Atom::Class(r"\S"),
            'x' => self.code_point(2, 16)?,
            'u' => self.code_point(4, 16)?,
            'U' => self.code_point(8, 16)?,
            '0' => Atom::Literal('\0'),
            'a' => Atom::Literal('\u{7}'),
            't' => Atom::Literal('\t'),
            'n' => Atom::Literal('\n'),
            'v' => Atom::Literal('\u{b}'),
            'f' => Atom::Literal('\u{c}'),
            'r' => Atom::Literal('\r'),
            other if other.is_ascii_alphanumeric() => Atom::Escape(other),
            other => Atom::Literal(other),
        })
    }

    fn code_point(&mut self, length: usize, radix: u32) -> Result<Atom, &'static str> {
        const MALFORMED: &str = "an escape lacks digits or names no character";
        let (digits, rest) = self.rest.split_at_checked(length).ok_or(MALFORMED)?;
        self.rest = rest;
        let code = match u32::from_str_radix(digits, radix).map_err(|_| MALFORMED)? {
            // A Rust string cannot contain a surrogate, so use the unassigned code point just
            // before the surrogates.
            0xD800..=0xDFFF => 0xD7FF,
            code => code,
        };
        char::from_u32(code).map(Atom::Literal).ok_or(MALFORMED)
    }

    /// Translates a character class. Python has no nested classes and no `&&`, `--` or `~~`
    /// operators, so every member is escaped.
    fn class(&mut self) -> Result<(), &'static str> {
        self.output.push('[');
        if self.eat('^') {
            self.output.push('^');
        }
        loop {
            let first = self.member()?;
            self.write(&first);
            if !self.rest.starts_with("-]") && self.eat('-') {
                let last = self.member()?;
                match (first, &last) {
                    (Atom::Literal(first), Atom::Literal(last)) if first > *last => {
                        return Err("a range in a character class runs backwards");
                    }
                    (Atom::Literal(_), Atom::Literal(_)) => self.output.push('-'),
                    _ => self.write(&Atom::Literal('-')),
                }
                self.write(&last);
            }
            if self.eat(']') {
                self.output.push(']');
                return Ok(());
            }
        }
    }

    fn member(&mut self) -> Result<Atom, &'static str> {
        Ok(
            match self.next().ok_or("a character class is never closed")? {
                '\\' => match self.escape()? {
                    Atom::Escape('b') => Atom::Literal('\u{8}'),
                    atom => atom,
                },
                other => Atom::Literal(other),
            },
        )
    }

    /// Translates the text after `{`. A brace that does not start `{m}`, `{m,}`, `{,n}` or `{m,n}`
    /// is a literal.
    fn repetition(&mut self) -> Result<(), &'static str> {
        let after = self
            .rest
            .trim_start_matches(|next: char| next.is_ascii_digit() || next == ',');
        let bounds = &self.rest[..self.rest.len() - after.len()];
        let (min, max) = bounds.split_once(',').unwrap_or((bounds, bounds));
        if bounds.is_empty() || max.contains(',') || !after.starts_with('}') {
            self.write(&Atom::Literal('{'));
            return Ok(());
        }
        self.rest = &after[1..];
        let count = |digits: &str| match digits {
            "" => Ok(None),
            _ => digits
                .parse()
                .map(Some)
                .map_err(|_| "a repetition count is too large"),
        };
        let min: usize = count(min)?.unwrap_or(0);
        let _ = match count(max)? {
            Some(max) if max < min => return Err("a repetition's minimum is above its maximum"),
            // Keep the upper bound only if the text is long enough to reach it. A bound makes the
            // compiled pattern larger.
            Some(max) if max <= self.input.length => write!(self.output, "{{{min},{max}}}"),
            _ => write!(self.output, "{{{min},}}"),
        };
        Ok(())
    }
}
