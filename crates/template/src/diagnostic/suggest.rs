//! Spelling suggestions for diagnostics: "did you mean …?"

use rostf_syntax::diagnostic::Diagnostic;
use rostf_syntax::source::Span;

/// The number of character pairs that one search may compare. It is enough for hundreds of names of
/// usual length.
const MAX_COMPARISONS: usize = 200_000;
const MAX_CANDIDATES: usize = 5_000;

/// The candidate that is closest in spelling to `word`, if any is close enough. Case is ignored.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let tolerance = (word.chars().count() + 1) / 3;
    let letters = letters_of(word);
    // One edit changes the length by at most one, and the set of letters by at most two.
    let may_be_close = |candidate: &&str| {
        candidate.len().abs_diff(word.len()) <= tolerance
            && (letters_of(candidate) ^ letters).count_ones() as usize <= 2 * tolerance
    };
    candidates
        .into_iter()
        .take(MAX_CANDIDATES)
        .filter(may_be_close)
        .take(MAX_COMPARISONS / (word.len() + 1).saturating_pow(2))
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

/// The ASCII characters of a word, as a set.
fn letters_of(word: &str) -> u128 {
    word.bytes()
        .filter(u8::is_ascii)
        .fold(0, |set, byte| set | 1 << byte.to_ascii_lowercase())
}

/// Adds a suggestion to replace `word`, which is at `span`, with the nearest candidate.
pub(crate) fn suggest<'a>(
    diagnostic: Diagnostic,
    span: Span,
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    with_suggestion(diagnostic, span, word, nearest(word, candidates))
}

/// Adds a suggestion to replace `word`, which is at `span`, with `suggestion` if that is `Some`.
pub(crate) fn with_suggestion(
    diagnostic: Diagnostic,
    span: Span,
    word: &str,
    suggestion: Option<&str>,
) -> Diagnostic {
    let Some(suggestion) = suggestion else {
        return diagnostic;
    };
    // The span of a quoted word includes the quotes. The replacement must keep them.
    let quote = usize::from(span.range().len() == word.len() + 2);
    let inside = Span::new(span.source(), span.start() + quote..span.end() - quote);
    let diagnostic = diagnostic.with_help(format!("did you mean `{suggestion}`?"));
    if inside.range().len() == word.len() {
        diagnostic.with_replacement(inside, suggestion)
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
    fn only_a_close_word_is_suggested() {
        let names = ["zone_id", "zone_ids", "vpc", "x"];
        assert_eq!(nearest("zoen_id", names), Some("zone_id"));
        assert_eq!(nearest("VPC", names), Some("vpc"));
        assert_eq!(nearest("region", names), None);
        assert_eq!(nearest("y", names), None);
    }
}
