//! Identifiers, and the quoting and escaping of strings.

use std::borrow::Cow;

use super::ast::TemplateForm;
use crate::diagnostic::SyntaxError;
use crate::source::Span;

/// Whether `text` is a valid HCL identifier.
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_length(text) == text.len()
}

/// Writes `text` as a quoted HCL string whose value is exactly `text`, even if it contains `${`.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for (at, character) in text.char_indices() {
        match character {
            '"' => quoted.push_str("\\\""),
            '\\' => quoted.push_str("\\\\"),
            '\n' => quoted.push_str("\\n"),
            // The usual escape, `$${`, would be misread after another `$`, so the brace is escaped.
            '{' if text[..at].ends_with(['$', '%']) => quoted.push_str("\\u007b"),
            _ if character.is_control() => {
                quoted.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => quoted.push(character),
        }
    }
    quoted.push('"');
    quoted
}

/// The length in bytes of the name that `text` starts with, or 0.
#[inline]
pub(super) fn identifier_length(text: &str) -> usize {
    let is_ascii_part = |byte: &u8| IS_ASCII_IDENTIFIER_PART[usize::from(*byte)];
    let ascii = text.bytes().take_while(is_ascii_part).count();
    let starts_validly = match text.as_bytes().first() {
        Some(first) if first.is_ascii() => first.is_ascii_alphabetic() || *first == b'_',
        _ => text.starts_with(unicode_ident::is_xid_start),
    };
    match text.as_bytes().get(ascii) {
        _ if !starts_validly => 0,
        Some(next) if !next.is_ascii() => {
            let is_part = |character| character == '-' || unicode_ident::is_xid_continue(character);
            text.len() - text[ascii..].trim_start_matches(is_part).len()
        }
        _ => ascii,
    }
}

/// For each byte, whether it is an ASCII character that an identifier can contain. Much of an HCL
/// file is identifiers, and one table look-up is faster than four comparisons.
static IS_ASCII_IDENTIFIER_PART: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        byte += 1;
    }
    table
};

/// Decodes the escapes in `raw`, which is the piece of a template at `span`.
pub(super) fn unescape(
    raw: &str,
    span: Span,
    form: TemplateForm,
) -> Result<Cow<'_, str>, SyntaxError> {
    let mut text = String::new();
    let mut copied = 0;
    for at in memchr::memchr3_iter(b'\\', b'$', b'%', raw.as_bytes()) {
        let (character, length) = match &raw.as_bytes()[at..] {
            _ if at < copied => continue,
            [b'$', b'$', b'{', ..] => ('$', 2),
            [b'%', b'%', b'{', ..] => ('%', 2),
            [b'\\', ..] if form == TemplateForm::Quoted => {
                escape(&raw[at..]).ok_or_else(|| bad_escape(raw, at, span))?
            }
            _ => continue,
        };
        text.push_str(&raw[copied..at]);
        text.push(character);
        copied = at + length;
    }
    if copied == 0 {
        return Ok(Cow::Borrowed(raw));
    }
    text.push_str(&raw[copied..]);
    Ok(Cow::Owned(text))
}

/// The character of the escape that `raw` starts with, and the length of that escape.
fn escape(raw: &str) -> Option<(char, usize)> {
    let length = match raw.as_bytes().get(1)? {
        b'n' => return Some(('\n', 2)),
        b'r' => return Some(('\r', 2)),
        b't' => return Some(('\t', 2)),
        b'"' => return Some(('"', 2)),
        b'\\' => return Some(('\\', 2)),
        b'u' => 6,
        b'U' => 10,
        _ => return None,
    };
    let mut digits = raw.get(2..length)?.chars();
    let code = digits.try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?))?;
    Some((char::from_u32(code)?, length))
}

fn bad_escape(raw: &str, at: usize, span: Span) -> SyntaxError {
    let end = raw.ceil_char_boundary(at + 2);
    let help = match &raw[at + 1..end] {
        "u" | "U" => "`\\u` takes four hex digits and `\\U` eight, and they must name a character",
        "$" | "%" => "write `$${` for a literal `${`, and `%%{` for a literal `%{`",
        _ => "write `\\\\` for a backslash; the other escapes are `\\n`, `\\r`, `\\t` and `\\\"`",
    };
    let span = Span::new(span.source(), span.start() + at..span.start() + end);
    SyntaxError::new(span, "this is not an escape that HCL knows").with_help(help)
}
