//! What `check` finds in an open text, as the protocol's diagnostics and quick fixes.

use rostf_template::schema::Schemas;
use rostf_template::syntax::diagnostic::Label;
use rostf_template::syntax::source::Sources;
use rostf_template::{Diagnostic, Policy, Severity, Survey};
use serde_json::{Value, json};

use super::document::Document;
use super::protocol::Range;
use crate::check::{Projects, Strictness};
use crate::folder;

pub(super) struct Fault {
    pub(super) diagnostic: Value,
    range: Range,
    /// A code action.
    fix: Option<Value>,
}

/// Gives nothing for a text that is no Terraform-type template.
pub(super) fn find(document: &Document, policy: &Policy, schemas: &Schemas) -> Vec<Fault> {
    let (bytes, path) = (document.text.as_bytes(), document.path());
    // The sections of an unpacked template cannot be judged apart from the files beside them.
    let is_part = path.as_deref().is_some_and(folder::is_outline);
    if is_part || !rostf_template::is_terraform_template(bytes) {
        return Vec::new();
    }
    let mut survey = Survey::of_document(&document.uri, bytes, policy);
    if !schemas.is_empty() {
        survey.check_schemas(schemas);
    }
    let mut found = rostf_template::without_ignored(survey.diagnostics());
    let mut faults = Vec::new();
    match path.map(|path| Projects::new(Strictness::default()).strictness(&path)) {
        Some(Ok(project)) => found.retain(|diagnostic, _| !project.ignores(diagnostic.code)),
        Some(Err(error)) => {
            let (range, message) = (document.range(0..0), error.message.unwrap_or_default());
            faults.push(Fault::new(range, Severity::Warning, message));
        }
        None => {}
    }
    faults.extend(
        found
            .iter()
            .map(|it| Fault::of(it, found.sources(), document)),
    );
    faults
}

impl Fault {
    fn new(range: Range, severity: Severity, message: String) -> Self {
        let severity = match severity {
            Severity::Error => 1,
            Severity::Warning => 2,
        };
        Self {
            diagnostic: json!({
                "range": range,
                "severity": severity,
                "source": "rostf",
                "message": message,
            }),
            range,
            fix: None,
        }
    }

    fn of(diagnostic: &Diagnostic, sources: &Sources, document: &Document) -> Self {
        let place = |span| document.range(sources.outermost(span).range());
        let range = diagnostic.span().map_or(document.range(0..0), place);
        let note = diagnostic.labels.first().map(|label| &label.message);
        let lines = [Some(&diagnostic.summary), note, diagnostic.help.as_ref()];
        let lines: Vec<_> = lines.into_iter().flatten().map(String::as_str).collect();
        let message = lines.join("\n").replace("\n\n", "\n");

        let mut fault = Self::new(range, diagnostic.severity, message.trim_end().to_owned());
        let related = |label: &Label| {
            json!({
                "location": { "uri": document.uri, "range": place(label.span) },
                "message": label.message,
            })
        };
        let others = diagnostic.labels.iter().skip(1);
        fault.diagnostic["code"] = diagnostic.code.into();
        fault.diagnostic["relatedInformation"] = others.map(related).collect();
        fault.fix = diagnostic.replacement.as_ref().and_then(|replacement| {
            let edit = json!({
                "range": place(replacement.span),
                "newText": sources.spell(replacement.span.source(), &replacement.text)?,
            });
            Some(json!({
                "title": format!("Change to {}", replacement.text),
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [fault.diagnostic],
                "edit": { "changes": { &document.uri: [edit] } },
            }))
        });
        fault
    }

    /// Its quick fix, if it has one and touches `range`.
    pub(super) fn fix_within(&self, range: Range) -> Option<&Value> {
        let touches = self.range.start <= range.end && range.start <= self.range.end;
        self.fix.as_ref().filter(|_| touches)
    }
}
