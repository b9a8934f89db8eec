//! Converts fixes to LSP code actions.

use std::sync::Arc;

use rostf_template::syntax::diagnostic::Fix;
use rostf_template::syntax::source::Sources;
use serde_json::{Value, json};
use similar::{DiffTag, TextDiff};

use super::diagnostics::{Checked, Checker};
use super::document::Document;
use super::protocol::{FIX_ALL, QUICK_FIX, Range};
use crate::fix::{self, Changes};

/// One action for each fix of the diagnostics that overlap `range`.
pub(super) fn quick_fixes(document: &Document, checked: &Checked, range: Range) -> Vec<Value> {
    let mut fixes: Vec<(&Arc<Fix>, Vec<&Value>)> = Vec::new();
    for diagnostic in checked.shown.iter().filter(|it| it.range.overlaps(range)) {
        let Some(fix) = &diagnostic.fix else { continue };
        match fixes.iter_mut().find(|(known, _)| Arc::ptr_eq(known, fix)) {
            Some((_, resolved)) => resolved.push(&diagnostic.json),
            None => fixes.push((fix, vec![&diagnostic.json])),
        }
    }
    let sources = checked.found.sources();
    let action =
        |(fix, resolved): (&Arc<Fix>, Vec<_>)| quick_fix(document, sources, fix, &resolved);
    fixes.into_iter().filter_map(action).collect()
}

fn quick_fix(
    document: &Document,
    sources: &Sources,
    fix: &Fix,
    resolved: &[&Value],
) -> Option<Value> {
    let edits = fix.in_files(sources)?.into_iter();
    let edits = edits.map(|edit| (document.range(edit.span.range()), edit.text));
    let mut action = action(document, &fix.title, QUICK_FIX, edits);
    action["isPreferred"] = fix.is_automatic().into();
    action["diagnostics"] = json!(resolved);
    Some(action)
}

/// The action that does what `check --fix` does. `None` if that would change nothing.
pub(super) fn fix_all(document: &Document, checked: &Checked, checker: Checker) -> Option<Value> {
    let config = checked.config.as_ref()?;
    let check = |changes: &Changes| {
        let text = changed_text(changes).unwrap_or(&document.text);
        Ok(checker.diagnostics(&document.uri, text))
    };
    let fixed = fix::apply_automatic(checked.found.clone(), |rule| config.ignores(rule), check);
    // Only the changed lines are replaced, so that the editor keeps its cursor and folds.
    let diff = TextDiff::from_lines(document.text.as_str(), changed_text(&fixed.changes)?);
    let (mut edits, mut offset) = (Vec::new(), 0);
    for (tag, old, new) in diff.ops().iter().map(|it| it.as_tag_tuple()) {
        let start = offset;
        offset += diff.old_slices()[old]
            .iter()
            .map(|it| it.len())
            .sum::<usize>();
        if tag != DiffTag::Equal {
            let range = document.range(start..offset);
            edits.push((range, diff.new_slices()[new].concat()));
        }
    }
    let title = "Apply all automatic fixes";
    Some(action(document, title, FIX_ALL, edits.into_iter()))
}

/// A document is one file, so it has at most one change.
fn changed_text(changes: &Changes) -> Option<&str> {
    changes.iter().next().map(|(_, it)| it.after.as_str())
}

fn action(
    document: &Document,
    title: &str,
    kind: &str,
    edits: impl Iterator<Item = (Range, String)>,
) -> Value {
    let edits = edits.map(|(range, text)| json!({ "range": range, "newText": text }));
    json!({
        "title": title,
        "kind": kind,
        "edit": { "changes": { &document.uri: Value::from_iter(edits) } },
    })
}
