//! "Did you mean …?"

use rostf_syntax::diagnostic::Diagnostic;
use rostf_syntax::source::Span;

/// Comparing is quadratic, so neither long words nor endless lists are searched.
const MAX_WORD_LENGTH: usize = 80;
const MAX_CANDIDATES: usize = 2_000;

/// The candidate that `word` most likely misspells, if any is close. Case is ignored.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_WORD_LENGTH {
        return None;
    }
    let lower = word.to_lowercase();
    let tolerance = (word.chars().count() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance)
        .take(MAX_CANDIDATES)
        .map(|candidate| {
            (
                strsim::osa_distance(&lower, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Offers the nearest candidate in place of `word`, which is written at `span`.
pub(crate) fn suggest<'a>(
    diagnostic: Diagnostic,
    span: Span,
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let Some(meant) = nearest(word, candidates) else {
        return diagnostic;
    };
    // The span of a quoted word takes in its quotes, and those stay.
    let quote = usize::from(span.range().len() == word.len() + 2);
    let inside = Span::new(span.source(), span.start() + quote..span.end() - quote);
    let diagnostic = diagnostic.with_help(format!("did you mean `{meant}`?"));
    if inside.range().len() == word.len() {
        diagnostic.with_replacement(inside, meant)
    } else {
        diagnostic
    }
}

/// Lists words as "`a`, `b` or `c`".
pub(crate) fn alternatives<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = words.into_iter().map(|word| format!("`{word}`")).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_word_is_offered() {
        let names = ["zone_id", "zone_ids", "vpc", "x"];
        assert_eq!(nearest("zoen_id", names), Some("zone_id"));
        assert_eq!(nearest("VPC", names), Some("vpc"));
        assert_eq!(nearest("region", names), None);
        assert_eq!(nearest("y", names), None);
    }
}
