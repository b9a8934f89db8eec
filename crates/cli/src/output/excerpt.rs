//! The part of a source line that is shown with a diagnostic.

use std::ops::Range;

use super::text::printable_char;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The limit for each of three parts of a line: before the marked range, inside it, and after it.
const MAX_CHARS: usize = 100;
/// The number of characters that are kept of a part that is over the limit. Long lines are common:
/// in a JSON template, one line holds a whole Terraform file.
const TRUNCATED_CHARS: usize = 40;

/// Text that is safe to print, and the bytes of it to underline.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    pub(super) text: String,
    pub(super) underline: Range<usize>,
}

impl Excerpt {
    /// The line on which `range` starts. The cost does not grow with the line's length.
    pub(super) fn new(source: &str, range: Range<usize>) -> Self {
        let (head, rest) = source.split_at_checked(range.start).unwrap_or((source, ""));
        let (before, cut_before) = take_until_line_end(head.chars().rev());
        let (marked, _) = take_until_line_end(rest.get(..range.len()).unwrap_or(rest).chars());
        let (after, cut_after) = take_until_line_end(rest.chars().skip(marked.len()));

        let mut text = String::from(if cut_before { "…" } else { "" });
        text.extend(before.iter().rev());
        let start = text.len();
        text.extend(marked);
        let underline = start..text.len();
        text.extend(after);
        text.push_str(if cut_after { "…" } else { "" });
        Self { text, underline }
    }
}

/// The characters up to the next line end, and whether they were truncated.
fn take_until_line_end(characters: impl Iterator<Item = char>) -> (Vec<char>, bool) {
    let line = characters.take_while(|character| !LINE_ENDS.contains(character));
    let mut taken: Vec<_> = line.take(MAX_CHARS + 1).map(printable_char).collect();
    let is_cut = taken.len() > MAX_CHARS;
    if is_cut {
        taken.truncate(TRUNCATED_CHARS);
    }
    (taken, is_cut)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(source: &str, marked: &str) -> (String, String) {
        let start = source.find(marked).unwrap();
        let Excerpt { text, underline } = Excerpt::new(source, start..start + marked.len());
        (text[underline].to_owned(), text)
    }

    #[test]
    fn only_the_first_line_of_a_range_is_shown() {
        let (underlined, text) = shown("a\r\n名 \x1bblock {\r\n}\r\n", "block {\r\n}");
        assert_eq!((&*underlined, &*text), ("block {", "名 ␛block {"));
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides() {
        let side = "名".repeat(1000);
        let (underlined, text) = shown(&format!("{side}fault{side}"), "fault");
        assert_eq!(underlined, "fault");
        assert_eq!(text, format!("…{0}fault{0}…", "名".repeat(TRUNCATED_CHARS)));
    }
}
