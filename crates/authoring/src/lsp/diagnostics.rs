//! Checks an open document, and converts the results to LSP diagnostics.

use std::sync::Arc;

use rostf_template::schema::Schemas;
use rostf_template::syntax::diagnostic::{Fix, Label};
use rostf_template::syntax::source::Sources;
use rostf_template::{Diagnostic, Diagnostics, FileAnalysis, Policy, Severity};
use serde_json::{Value, json};

use super::document::Document;
use super::protocol::Range;
use crate::check::{CheckConfig, ProjectConfigs};
use crate::folder;

pub(super) struct LspDiagnostic {
    pub(super) json: Value,
    pub(super) range: Range,
    pub(super) fix: Option<Arc<Fix>>,
}

/// The result of checking one text of a document.
#[derive(Default)]
pub(super) struct Checked {
    /// All diagnostics, including the ignored ones.
    pub(super) found: Diagnostics,
    pub(super) shown: Vec<LspDiagnostic>,
    /// `None` if the document is not a template, or if its project file is invalid.
    pub(super) config: Option<Arc<CheckConfig>>,
}

#[derive(Clone, Copy)]
pub(super) struct Checker<'a> {
    pub(super) policy: &'a Policy,
    pub(super) schemas: &'a Schemas,
}

impl Checker<'_> {
    /// Checks `document`. The result is empty if the document is not a Terraform-type template.
    pub(super) fn check(self, document: &Document) -> Checked {
        let path = document.path();
        // An outline cannot be checked alone, because its Workspace is in other files.
        let is_outline = path.as_deref().is_some_and(folder::is_outline);
        if is_outline || !rostf_template::is_terraform_template(document.text.as_bytes()) {
            return Checked::default();
        }
        let found = self.diagnostics(&document.uri, &document.text);
        let mut reported = rostf_template::without_ignored(&found);
        let mut shown = Vec::new();
        let config = path.map_or(Ok(Arc::default()), |path| {
            ProjectConfigs::new(CheckConfig::default()).config(&path)
        });
        match &config {
            Ok(config) => reported.retain(|diagnostic, _| !config.ignores(diagnostic.code)),
            Err(error) => {
                let (range, message) = (document.range(0..0), error.to_string());
                shown.push(LspDiagnostic::new(range, Severity::Warning, message));
            }
        }
        let convert = |it| LspDiagnostic::from_check(it, found.sources(), document);
        shown.extend(reported.iter().map(convert));
        Checked {
            found,
            shown,
            config: config.ok(),
        }
    }

    pub(super) fn diagnostics(self, name: &str, text: &str) -> Diagnostics {
        let mut analysis = FileAnalysis::of_document(name, text.as_bytes(), self.policy);
        if !self.schemas.is_empty() {
            analysis.check_schemas(self.schemas);
        }
        analysis.diagnostics().clone()
    }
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
        converted.fix.clone_from(&diagnostic.fix);
        converted
    }
}
