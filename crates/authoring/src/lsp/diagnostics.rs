//! Checks an open document, and converts the results to LSP diagnostics and quick fixes.

use rostf_template::schema::Schemas;
use rostf_template::syntax::diagnostic::Label;
use rostf_template::syntax::source::Sources;
use rostf_template::{Diagnostic, FileAnalysis, Policy, Severity};
use serde_json::{Value, json};

use super::document::Document;
use super::protocol::Range;
use crate::check::{CheckConfig, ProjectConfigs};
use crate::folder;

pub(super) struct LspDiagnostic {
    pub(super) json: Value,
    range: Range,
    /// The quick fix, as an LSP code action.
    fix: Option<Value>,
}

/// Checks `document`. The result is empty if the document is not a Terraform-type template.
pub(super) fn find(document: &Document, policy: &Policy, schemas: &Schemas) -> Vec<LspDiagnostic> {
    let (bytes, path) = (document.text.as_bytes(), document.path());
    // An outline cannot be checked alone, because its Workspace is in other files.
    let is_outline = path.as_deref().is_some_and(folder::is_outline);
    if is_outline || !rostf_template::is_terraform_template(bytes) {
        return Vec::new();
    }
    let mut analysis = FileAnalysis::of_document(&document.uri, bytes, policy);
    if !schemas.is_empty() {
        analysis.check_schemas(schemas);
    }
    let mut found = rostf_template::without_ignored(analysis.diagnostics());
    let mut diagnostics = Vec::new();
    match path.map(|path| ProjectConfigs::new(CheckConfig::default()).config(&path)) {
        Some(Ok(project)) => found.retain(|diagnostic, _| !project.ignores(diagnostic.code)),
        Some(Err(error)) => {
            let (range, message) = (document.range(0..0), error.to_string());
            diagnostics.push(LspDiagnostic::new(range, Severity::Warning, message));
        }
        None => {}
    }
    diagnostics.extend(
        found
            .iter()
            .map(|it| LspDiagnostic::from_check(it, found.sources(), document)),
    );
    diagnostics
}

impl LspDiagnostic {
    fn new(range: Range, severity: Severity, message: String) -> Self {
        let severity = match severity {
            Severity::Error => 1,
            Severity::Warning => 2,
        };
        Self {
            json: json!({
                "range": range,
                "severity": severity,
                "source": "rostf",
                "message": message,
            }),
            range,
            fix: None,
        }
    }

    fn from_check(diagnostic: &Diagnostic, sources: &Sources, document: &Document) -> Self {
        let range_of = |span| document.range(sources.outermost(span).range());
        let range = diagnostic.span().map_or(document.range(0..0), range_of);
        let note = diagnostic.labels.first().map(|label| &label.message);
        let lines = [Some(&diagnostic.summary), note, diagnostic.help.as_ref()];
        let lines: Vec<_> = lines.into_iter().flatten().map(String::as_str).collect();
        let message = lines.join("\n").replace("\n\n", "\n");

        let mut converted = Self::new(range, diagnostic.severity, message.trim_end().to_owned());
        let related = |label: &Label| {
            json!({
                "location": { "uri": document.uri, "range": range_of(label.span) },
                "message": label.message,
            })
        };
        let others = diagnostic.labels.iter().skip(1);
        converted.json["code"] = diagnostic.code.into();
        converted.json["relatedInformation"] = others.map(related).collect();
        converted.fix = diagnostic.replacement.as_ref().and_then(|replacement| {
            let edit = json!({
                "range": range_of(replacement.span),
                "newText": sources.spell(replacement.span.source(), &replacement.text)?,
            });
            Some(json!({
                "title": format!("Change to {}", replacement.text),
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [converted.json],
                "edit": { "changes": { &document.uri: [edit] } },
            }))
        });
        converted
    }

    /// The quick fix, if this diagnostic has one and overlaps `range`.
    pub(super) fn fix_within(&self, range: Range) -> Option<&Value> {
        let overlaps = self.range.start <= range.end && range.start <= self.range.end;
        self.fix.as_ref().filter(|_| overlaps)
    }
}
