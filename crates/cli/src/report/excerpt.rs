//! The piece of a source line that a report shows.

use std::ops::Range;

use super::text::visible;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The most characters that are shown of a fault, and of its line on either side.
const LONGEST: usize = 100;
/// How many are kept of a longer stretch. In a JSON template one line holds a whole Terraform file.
const KEPT: usize = 40;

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
        let (before, cut_before) = stretch(head.chars().rev());
        let (marked, _) = stretch(rest.get(..range.len()).unwrap_or(rest).chars());
        let (after, cut_after) = stretch(rest.chars().skip(marked.len()));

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

/// The characters up to a line end, and whether they had to be cut.
fn stretch(characters: impl Iterator<Item = char>) -> (Vec<char>, bool) {
    let line = characters.take_while(|character| !LINE_ENDS.contains(character));
    let mut taken: Vec<_> = line.take(LONGEST + 1).map(visible).collect();
    let is_cut = taken.len() > LONGEST;
    if is_cut {
        taken.truncate(KEPT);
    }
    (taken, is_cut)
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
        assert_eq!(text, format!("…{0}fault{0}…", "名".repeat(KEPT)));
    }
}
