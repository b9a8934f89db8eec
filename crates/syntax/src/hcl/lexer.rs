//! The HCL lexer. It never fails: invalid text becomes a token, which the parser reports.

use super::ast::BinaryOperator;
use super::text::identifier_length;
use super::token::{Kind, Token};
use crate::source::{SourceId, Span};

/// The construct that the lexer is inside. With no mode, the lexer is reading top-level code.
#[derive(Clone, Copy)]
enum Mode<'a> {
    Quoted {
        opened_at: usize,
    },
    Heredoc {
        marker: &'a str,
    },
    /// The code in `${…}` or `%{…}`, with the number of `{` that are open in it.
    Sequence {
        braces: usize,
    },
}

struct Lexer<'a> {
    text: &'a str,
    id: SourceId,
    at: usize,
    modes: Vec<Mode<'a>>,
    tokens: Vec<Token>,
    comments: Vec<Span>,
}

/// The tokens of `text`, which end with [`Kind::End`], and its comments.
pub(super) fn tokenize(text: &str, id: SourceId) -> (Vec<Token>, Vec<Span>) {
    let mut lexer = Lexer {
        text,
        id,
        at: text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len(),
        modes: Vec::new(),
        tokens: Vec::with_capacity(text.len() / 4),
        comments: Vec::new(),
    };
    while lexer.at < text.len() {
        match lexer.modes.last() {
            None | Some(Mode::Sequence { .. }) => lexer.code(),
            Some(Mode::Quoted { .. }) => lexer.quoted(),
            Some(&Mode::Heredoc { marker }) => lexer.heredoc(marker),
        }
    }
    lexer.push(Kind::End, 0);
    (lexer.tokens, lexer.comments)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize) -> Span {
        self.at += length;
        Span::new(self.id, self.at - length..self.at)
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let span = self.take(length);
        self.tokens.push(Token { kind, span });
    }

    fn code(&mut self) {
        let mut rest = &self.text.as_bytes()[self.at..];
        while let [b' ' | b'\t', after @ ..] = rest {
            rest = after;
        }
        self.at = self.text.len() - rest.len();
        let (kind, length) = match rest {
            [] => return,
            [b'\n', ..] => (Kind::Newline, 1),
            [b'\r', b'\n', ..] => (Kind::Newline, 2),
            [b'#', ..] | [b'/', b'/', ..] => return self.comment(line_length(rest)),
            [b'/', b'*', inside @ ..] => match memchr::memmem::find(inside, b"*/") {
                Some(length) => return self.comment(length + 4),
                None => (Kind::UnclosedComment, rest.len()),
            },
            [b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [b'"', ..] => {
                self.modes.push(Mode::Quoted { opened_at: self.at });
                (Kind::OpenQuote, 1)
            }
            [b'<', b'<', ..] => return self.open_heredoc(),
            [b'{', ..] => {
                if let Some(Mode::Sequence { braces }) = self.modes.last_mut() {
                    *braces += 1;
                }
                (Kind::OpenBrace, 1)
            }
            [b'}', ..] => (self.close_brace(Kind::CloseBrace), 1),
            [b'~', b'}', ..] => (self.close_brace(Kind::Invalid), 2),
            _ => match identifier_length(self.rest()) {
                0 => punctuation(rest)
                    .unwrap_or_else(|| (Kind::Invalid, self.rest().ceil_char_boundary(1))),
                length => (Kind::Name, length),
            },
        };
        self.push(kind, length);
    }

    fn comment(&mut self, length: usize) {
        let span = self.take(length);
        self.comments.push(span);
    }

    fn close_brace(&mut self, otherwise: Kind) -> Kind {
        match self.modes.last_mut() {
            Some(Mode::Sequence { braces: 0 }) => {
                self.modes.pop();
                return Kind::CloseSequence;
            }
            Some(Mode::Sequence { braces }) => *braces -= 1,
            _ => {}
        }
        otherwise
    }

    fn open_heredoc(&mut self) {
        let after_signs = &self.rest()[2..];
        let from_marker = after_signs.strip_prefix('-').unwrap_or(after_signs);
        let (marker, after) = from_marker.split_at(identifier_length(from_marker));
        let body = after.strip_prefix('\n').or(after.strip_prefix("\r\n"));
        match body {
            Some(body) if !marker.is_empty() => {
                self.push(Kind::OpenHeredoc, self.rest().len() - after.len());
                self.at = self.text.len() - body.len();
                self.modes.push(Mode::Heredoc { marker });
            }
            _ => self.push(Kind::Invalid, 2),
        }
    }

    fn quoted(&mut self) {
        match self.rest().as_bytes() {
            [b'"', ..] => {
                self.modes.pop();
                self.push(Kind::CloseQuote, 1);
            }
            [b'\n' | b'\r', ..] => self.close_unterminated_quotes(),
            [b'$' | b'%', b'{', ..] => self.open_sequence(),
            rest => self.push(Kind::Text, text_length(rest, true)),
        }
    }

    /// Closes every string that was opened on this line, so that the next line is read as code.
    fn close_unterminated_quotes(&mut self) {
        let before = &self.text.as_bytes()[..self.at];
        let line_start = memchr::memrchr2(b'\n', b'\r', before).unwrap_or(0);
        self.modes.pop();
        while let [.., Mode::Quoted { opened_at }, Mode::Sequence { .. }] = self.modes[..]
            && opened_at >= line_start
        {
            self.modes.truncate(self.modes.len() - 2);
        }
        self.push(Kind::UnclosedQuote, 0);
    }

    fn heredoc(&mut self, marker: &str) {
        let rest = self.rest().as_bytes();
        match rest {
            [b'$' | b'%', b'{', ..] => return self.open_sequence(),
            [b'\r', next, ..] if *next != b'\n' => return self.push(Kind::Invalid, 1),
            [b'\r'] => return self.push(Kind::Invalid, 1),
            _ => {}
        }
        let length = text_length(rest, false);
        let line_break = match rest[length..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => 0,
        };
        // The marker ends the heredoc only if it is alone on its line and a line break follows it.
        let is_whole_line = line_break > 0 && self.text[..self.at].ends_with('\n');
        if is_whole_line && self.rest()[..length].trim() == marker {
            self.modes.pop();
            self.push(Kind::CloseHeredoc, length);
        } else {
            self.push(Kind::Text, length + line_break);
        }
    }

    fn open_sequence(&mut self) {
        let rest = self.rest();
        let kind = if rest.starts_with('$') {
            Kind::OpenInterpolation
        } else {
            Kind::OpenDirective
        };
        self.modes.push(Mode::Sequence { braces: 0 });
        self.push(kind, 2 + usize::from(rest[2..].starts_with('~')));
    }
}

/// For each byte, whether it can end template text or start an escape in it.
static IS_SPECIAL_IN_TEXT: [bool; 256] = {
    let mut table = [false; 256];
    let mut bytes = b"$%\"\\\n\r".as_slice();
    while let [byte, rest @ ..] = bytes {
        (table[*byte as usize], bytes) = (true, rest);
    }
    table
};

/// The length of the first line, without its LF or CRLF.
fn line_length(bytes: &[u8]) -> usize {
    match memchr::memchr(b'\n', bytes) {
        Some(end) => end - usize::from(bytes[..end].ends_with(b"\r")),
        None => bytes.len(),
    }
}

/// The length of the template text before the next `${`, `%{`, line break or closing quote.
fn text_length(bytes: &[u8], is_quoted: bool) -> usize {
    let is_special = |byte: &u8| IS_SPECIAL_IN_TEXT[usize::from(*byte)];
    let mut length = 0;
    while let Some(plain) = bytes[length..].iter().position(is_special) {
        length += plain;
        length += match bytes[length..] {
            [b'\n' | b'\r', ..] | [b'$' | b'%', b'{', ..] => return length,
            [b'"', ..] if is_quoted => return length,
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
            [b'\\', b'"' | b'\\' | b'$' | b'%', ..] if is_quoted => 2,
            _ => 1,
        };
    }
    bytes.len()
}

/// The length of a number. It includes a malformed one such as `1.2.3`, so that the parser can
/// refuse it as a whole. A trailing dot is never included.
fn number_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    let mut length = 0;
    loop {
        at += match bytes[at..] {
            [b'0'..=b'9' | b'.', ..] => 1,
            [b'e' | b'E', b'0'..=b'9', ..] => 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
            _ => return length,
        };
        if bytes[at - 1] != b'.' {
            length = at;
        }
    }
}

fn punctuation(bytes: &[u8]) -> Option<(Kind, usize)> {
    use BinaryOperator as Binary;

    Some(match bytes {
        [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
        [b'=', b'>', ..] => (Kind::Arrow, 2),
        [b':', b':', ..] => (Kind::DoubleColon, 2),
        [b'|', b'|', ..] => (Kind::Operator(Binary::Or), 2),
        [b'&', b'&', ..] => (Kind::Operator(Binary::And), 2),
        [b'=', b'=', ..] => (Kind::Operator(Binary::Equal), 2),
        [b'!', b'=', ..] => (Kind::Operator(Binary::NotEqual), 2),
        [b'<', b'=', ..] => (Kind::Operator(Binary::LessOrEqual), 2),
        [b'>', b'=', ..] => (Kind::Operator(Binary::GreaterOrEqual), 2),
        [b'<', ..] => (Kind::Operator(Binary::Less), 1),
        [b'>', ..] => (Kind::Operator(Binary::Greater), 1),
        [b'+', ..] => (Kind::Operator(Binary::Add), 1),
        [b'-', ..] => (Kind::Operator(Binary::Subtract), 1),
        [b'*', ..] => (Kind::Operator(Binary::Multiply), 1),
        [b'/', ..] => (Kind::Operator(Binary::Divide), 1),
        [b'%', ..] => (Kind::Operator(Binary::Remainder), 1),
        [b'!', ..] => (Kind::Bang, 1),
        [b'=', ..] => (Kind::Equals, 1),
        [b'?', ..] => (Kind::Question, 1),
        [b':', ..] => (Kind::Colon, 1),
        [b',', ..] => (Kind::Comma, 1),
        [b'.', ..] => (Kind::Dot, 1),
        [b'[', ..] => (Kind::OpenBracket, 1),
        [b']', ..] => (Kind::CloseBracket, 1),
        [b'(', ..] => (Kind::OpenParenthesis, 1),
        [b')', ..] => (Kind::CloseParenthesis, 1),
        _ => return None,
    })
}
