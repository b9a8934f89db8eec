//! Shows which lines of a text have changed.

use std::time::Duration;

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use similar::TextDiff;

use crate::console::html::Html;

/// After this time, a diff is completed with larger changes than are necessary.
const TIMEOUT: Duration = Duration::from_millis(50);

/// A shorter word can be the base64 of printable text by chance.
const MIN_SCRIPT_BYTES: usize = 8;

#[derive(Template)]
#[template(path = "line_diff.html")]
struct LineDiff<'a> {
    /// Each line with its CSS class.
    lines: Vec<(&'static str, &'a str)>,
}

/// Shows a unified diff without its file names. Returns `None` if it has no changes.
pub(crate) fn render_unified(diff: &str) -> Option<Html> {
    let hunks = diff.lines().skip_while(|line| !line.starts_with("@@"));
    let classified = hunks.map(|line| match line.chars().next() {
        Some('+') => ("added", line),
        Some('-') => ("removed", line),
        Some('@' | '\\') => ("dim", line),
        _ => ("same", line),
    });
    let lines: Vec<_> = classified.collect();
    (!lines.is_empty()).then(|| Html::render(&LineDiff { lines }))
}

/// Compares two texts. Returns `None` if they are equal, or if neither has several lines.
pub(crate) fn render_multiline(before: &str, after: &str) -> Option<Html> {
    if [before, after].iter().all(|it| it.lines().nth(1).is_none()) {
        return None;
    }
    render_lines(before, after)
}

/// Compares two scripts after decoding. Returns `None` if that makes them equal, or if neither is in
/// base64.
pub(crate) fn render_base64(before: &str, after: &str) -> Option<Html> {
    let [old, new] = [before, after].map(decode_script);
    old.as_ref().or(new.as_ref())?;
    render_lines(
        old.as_deref().unwrap_or(before),
        new.as_deref().unwrap_or(after),
    )
}

/// The text that `encoded` is the base64 of. Many names and ids are valid base64 too, but they do not
/// give printable text with a space or a line break.
fn decode_script(encoded: &str) -> Option<String> {
    let bytes = STANDARD.decode(encoded.replace(['\r', '\n'], "")).ok()?;
    let text = String::from_utf8(bytes).ok()?;
    let is_printable = |it: char| !it.is_control() || matches!(it, '\t' | '\n' | '\r');
    let is_script = text.len() >= MIN_SCRIPT_BYTES
        && text.contains([' ', '\n'])
        && text.chars().all(is_printable);
    is_script.then_some(text)
}

fn render_lines(before: &str, after: &str) -> Option<Html> {
    let diff = (TextDiff::configure().timeout(TIMEOUT)).diff_lines(before, after);
    render_unified(&diff.unified_diff().to_string())
}
