//! The piece of a source line that a report shows.

use std::ops::Range;

use super::text::visible;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// How many characters are shown before a fault, of it and after it. In a JSON template one line
/// holds a whole Terraform file.
const BEFORE: usize = 60;
const WITHIN: usize = 60;
const AFTER: usize = 60;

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
        let (before, cut_before) = take_line(&mut head.chars().rev(), BEFORE);
        let marked = rest.char_indices().take_while(|(at, _)| *at < range.len());
        let marked_length = take_line(&mut marked.map(|(_, c)| c), WITHIN).0.len();
        let (line, cut_after) = take_line(&mut rest.chars(), marked_length + AFTER);

        let mut text = String::from(if cut_before { "…" } else { "" });
        text.extend(before.iter().rev());
        let start = text.len();
        text.extend(&line[..marked_length]);
        let underline = start..text.len();
        text.extend(&line[marked_length..]);
        text.push_str(if cut_after { "…" } else { "" });
        Self { text, underline }
    }
}

/// Up to `limit` characters before a line end, and whether the line goes on.
fn take_line(characters: &mut impl Iterator<Item = char>, limit: usize) -> (Vec<char>, bool) {
    let mut line = characters.take_while(|character| !LINE_ENDS.contains(character));
    let taken: Vec<_> = line.by_ref().take(limit).map(visible).collect();
    let goes_on = taken.len() == limit && line.next().is_some();
    (taken, goes_on)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(source: &str, fault: &str) -> (String, String) {
        let start = source.find(fault).unwrap();
        let Excerpt { text, underline } = Excerpt::new(source, start..start + fault.len());
        (text[underline].to_owned(), text)
    }

    #[test]
    fn only_the_first_line_of_a_fault_is_shown() {
        let (underlined, text) = shown("a\r\n名 \x1bblock {\r\n}\r\n", "block {\r\n}");
        assert_eq!((&*underlined, &*text), ("block {", "名 ␛block {"));
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides() {
        let side = "名".repeat(1000);
        let (underlined, text) = shown(&format!("{side}fault{side}"), "fault");
        assert_eq!(underlined, "fault");
        assert_eq!(text, format!("…{0}fault{0}…", "名".repeat(60)));
    }
}
