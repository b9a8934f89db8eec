//! The spaces around a message that is inside another.
//!
//! Chinese and Japanese have a space between their own letters and Latin text, and no other. The
//! translator of the outer message cannot know with which the inner one starts or ends.

/// Marks the start and the end of a translated message. Unicode reserves it for such internal use.
pub(crate) const EDGE: char = '\u{FFFF}';

/// Removes each [`EDGE`] from `text`, and corrects the space at its place.
pub(crate) fn join(text: &str) -> String {
    let mut joined = String::new();
    for piece in text.split(EDGE) {
        let (left, right) = (joined.trim_end_matches(' '), piece.trim_start_matches(' '));
        let space = match (left.chars().next_back(), right.chars().next()) {
            (Some(before), Some(after)) => space_between(before, after),
            _ => None,
        };
        match space {
            Some(space) => joined = [left, space, right].concat(),
            None => joined += piece,
        }
    }
    joined
}

/// Returns `None` if neither character is Chinese or Japanese.
fn space_between(before: char, after: char) -> Option<&'static str> {
    let is_letter = |it| matches!(it, '\u{3040}'..='\u{30FF}' | '\u{4E00}'..='\u{9FFF}');
    let is_latin = |it: char| it.is_ascii_graphic();
    match (is_letter(before), is_letter(after)) {
        (false, false) => None,
        _ if before == '\n' => None,
        _ if is_latin(before) || is_latin(after) => Some(" "),
        _ => Some(""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_latin_text_is_set_apart() {
        for (marked, expected) in [
            ("|应为|`=`||", "应为 `=`"),
            ("|`a` 是 |列表| 吗|", "`a` 是列表吗"),
            (
                "|错误：|`a` 无效|；|Provider|が必要|",
                "错误：`a` 无效；Provider が必要",
            ),
            ("|a|, |b|\n  |列表||", "a, b\n  列表"),
        ] {
            assert_eq!(join(&marked.replace('|', &EDGE.to_string())), expected);
        }
    }
}
