//! Positions in a text that is written inside another.
//!
//! Indentation and line folding change only white space. So once escapes are decoded, the visible
//! characters of both texts are the same, in the same order, and can be paired.

use std::ops::Range;
use std::sync::OnceLock;

use super::Span;

/// How a text is written inside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quoting {
    /// A plain, literal or folded YAML scalar, in which only white space differs from the text.
    Verbatim,
    /// `''` stands for `'`.
    SingleQuoted,
    /// With the backslash escapes of YAML and JSON.
    DoubleQuoted,
    /// With HCL's backslash escapes, `$${` and `%%{`.
    HclQuoted,
    /// With `$${` and `%%{` only.
    HclHeredoc,
    /// The text is computed, so every position in it maps to the whole origin.
    Opaque,
}

pub(super) struct Embedding {
    origin: Span,
    quoting: Quoting,
    /// Built on first use, so a text with no diagnostic costs nothing.
    pairs: OnceLock<Vec<Pair>>,
}

/// One non-blank character, as its byte range in the inner text and its byte range in the origin.
struct Pair {
    inner: Range<usize>,
    outer: Range<usize>,
}

impl Embedding {
    pub(super) fn new(origin: Span, quoting: Quoting) -> Self {
        Self {
            origin,
            quoting,
            pairs: OnceLock::new(),
        }
    }

    pub(super) fn origin(&self) -> Span {
        self.origin
    }

    /// Escapes one line of inner text so that it can be written in the origin.
    pub(super) fn quote(&self, text: &str) -> Option<String> {
        let backslashes = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
        let sequences = |text: &str| text.replace("${", "$${").replace("%{", "%%{");
        match self.quoting {
            Quoting::Verbatim => Some(text.to_owned()),
            Quoting::SingleQuoted => Some(text.replace('\'', "''")),
            Quoting::DoubleQuoted => Some(backslashes(text)),
            Quoting::HclQuoted => Some(sequences(&backslashes(text))),
            Quoting::HclHeredoc => Some(sequences(text)),
            Quoting::Opaque => None,
        }
    }

    /// Maps a range of the `inner` text into the parent. `outer` is the text of the origin.
    pub(super) fn to_outer(&self, inner: &str, outer: &str, range: Range<usize>) -> Span {
        let pairs = self.pairs(inner, outer);
        let first = pairs.partition_point(|pair| pair.inner.start < range.start);
        let after = pairs.partition_point(|pair| pair.inner.start < range.end);
        let next = pairs.get(first);
        let mapped = match (first.checked_sub(1).map(|at| &pairs[at]), next) {
            (_, Some(next)) if first < after => next.outer.start..pairs[after - 1].outer.end,
            (_, Some(next)) if next.inner.start == range.start => {
                next.outer.start..next.outer.start
            }
            // White space maps to the end of the preceding character. So an error about a line that
            // ends too early points at the end of that line.
            (Some(previous), _) => previous.outer.end..previous.outer.end,
            (None, Some(next)) => next.outer.start..next.outer.start,
            (None, None) => return self.origin,
        };
        let base = self.origin.start();
        Span::new(self.origin.source(), base + mapped.start..base + mapped.end)
    }

    /// Maps an offset of the parent, which lies in the origin, into the `inner` text.
    pub(super) fn to_inner(&self, inner: &str, outer: &str, offset: usize) -> usize {
        let offset = offset - self.origin.start();
        let pairs = self.pairs(inner, outer);
        let next = pairs.partition_point(|pair| pair.outer.end <= offset);
        let inner_gap_end = match pairs.get(next) {
            Some(pair) if pair.outer.start <= offset => return pair.inner.start,
            Some(pair) => pair.inner.start,
            None => inner.len(),
        };
        let (inner_gap_start, outer_gap_start) = next
            .checked_sub(1)
            .map_or((0, 0), |at| (pairs[at].inner.end, pairs[at].outer.end));
        let passed = outer.get(outer_gap_start..offset).unwrap_or_default();
        inner_gap_start + follow_white_space(passed, &inner[inner_gap_start..inner_gap_end])
    }

    fn pairs(&self, inner: &str, outer: &str) -> &[Pair] {
        self.pairs.get_or_init(|| {
            if self.quoting == Quoting::Opaque {
                return Vec::new();
            }
            inner
                .char_indices()
                .filter(|&(_, character)| !character.is_whitespace())
                .zip(visible_ranges(outer, self.quoting))
                .map(|((at, character), outer)| Pair {
                    inner: at..at + character.len_utf8(),
                    outer,
                })
                .collect()
        })
    }
}

/// Maps a cursor from outer white space to inner white space. `passed` is the outer white space
/// before the cursor. The result is the offset in `gap` on the same line, and at most in the same
/// column.
fn follow_white_space(passed: &str, gap: &str) -> usize {
    let lines_down = passed.matches('\n').count() + passed.matches("\\n").count();
    let mut lines = gap.split_inclusive('\n');
    let line_start: usize = lines.by_ref().take(lines_down).map(str::len).sum();
    let line = lines.next().unwrap_or_default().trim_end_matches('\n');
    let column = passed.rsplit('\n').next().map_or(0, str::len);
    line_start + line.floor_char_boundary(column)
}

/// The byte range in `raw` of each decoded character that is not white space.
fn visible_ranges(raw: &str, quoting: Quoting) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            let (length, visible) = first_character(&raw[at..], quoting)?;
            at = raw.ceil_char_boundary(at + length);
            if visible {
                return Some(start..at);
            }
        }
    })
}

/// The length in bytes of the first character or escape in `raw`, and whether it decodes to
/// something other than white space.
fn first_character(raw: &str, quoting: Quoting) -> Option<(usize, bool)> {
    use Quoting::{DoubleQuoted, HclHeredoc, HclQuoted, SingleQuoted};

    let first = raw.chars().next()?;
    Some(match (quoting, raw.as_bytes()) {
        (SingleQuoted, [b'\'', b'\'', ..])
        | (HclQuoted | HclHeredoc, [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => (2, true),
        (DoubleQuoted | HclQuoted, [b'\\', escape, ..]) => match escape {
            b'x' => code_point(raw, 2),
            b'u' => code_point(raw, 4),
            b'U' => code_point(raw, 8),
            _ => (2, !b"ntrvfN_LP \t\r\n".contains(escape)),
        },
        _ => (first.len_utf8(), !first.is_whitespace()),
    })
}

fn code_point(raw: &str, digits: usize) -> (usize, bool) {
    let length = 2 + digits;
    let code = raw
        .get(2..length)
        .and_then(|hex| u32::from_str_radix(hex, 16).ok());
    match code {
        // JSON writes a character above U+FFFF as two escapes.
        Some(0xD800..0xDC00) => (2 * length, true),
        code => (
            length,
            !code
                .and_then(char::from_u32)
                .is_some_and(char::is_whitespace),
        ),
    }
}
