//! The check that authoring tools use. It handles nested templates, and can add a schema check even
//! after it has found errors.

use rostf_syntax::diagnostic::Diagnostics;
use rostf_syntax::source::SourceId;

use super::parsed::{ParsedTemplate, analyze_node};
use crate::base::policy::Policy;
use crate::base::transform::Transform;
use crate::check::{Analysis, Compiled};
use crate::diagnostic::DiagnosticSink;
use crate::document;
use crate::document::nested;
use crate::module::inventory::ProviderRequirement;
use crate::schema::{Schemas, Unchecked};

/// The Terraform-type templates in one file, and the diagnostics found in them so far.
#[derive(Debug)]
pub struct FileAnalysis {
    diagnostics: Diagnostics,
    templates: Vec<(SourceId, ParsedTemplate)>,
}

impl FileAnalysis {
    /// Checks a Terraform-type template. If the file is a native ROS template, checks the
    /// Terraform-type templates in the `TemplateBody` of its nested stacks, and not the native
    /// template itself.
    pub fn of_document(name: &str, bytes: &[u8], policy: &Policy) -> Self {
        let (mut sink, mut templates) = (DiagnosticSink::default(), Vec::new());
        if let Some((source, document)) = document::load(name, bytes, &mut sink) {
            let nested = nested::find(&document, &mut sink);
            let mut read = |root, document| {
                templates.push((source, analyze_node(root, document, policy, &mut sink)));
            };
            if nested.is_empty() {
                read(&document.root, &document);
            }
            for nested in &nested {
                read(
                    &nested.root,
                    nested.own_document.as_ref().unwrap_or(&document),
                );
            }
        }
        if sink.has_fatal() {
            templates.clear();
        }
        Self {
            diagnostics: sink.finish(),
            templates,
        }
    }

    /// All errors and warnings found so far.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// The Transform of the first template that has a valid one.
    pub fn transform(&self) -> Option<Transform> {
        (self.templates.iter()).find_map(|(_, parsed)| parsed.template.transform)
    }

    /// The providers whose schemas [`check_schemas`](Self::check_schemas) can use.
    pub fn providers(&self) -> impl Iterator<Item = &ProviderRequirement> {
        (self.templates.iter()).flat_map(|(_, parsed)| &parsed.inventory.providers)
    }

    /// Validates the templates against `schemas` and adds the diagnostics. Returns the providers
    /// and modules that could not be checked.
    pub fn check_schemas(&mut self, schemas: &Schemas) -> Vec<Unchecked> {
        let sources = self.diagnostics.sources();
        let mut sink = DiagnosticSink::new(sources.clone());
        let unchecked = (self.templates.iter())
            .flat_map(|(_, parsed)| parsed.check_schemas(schemas, &mut sink))
            .collect();
        let found = sink.finish();
        if !found.is_empty() {
            let all = self.diagnostics.iter().chain(&found).cloned().collect();
            self.diagnostics = Diagnostics::new(sources.clone(), all);
        }
        unchecked
    }

    /// Compiles the templates. Returns none if any diagnostic is an error. The
    /// [source](Compiled::source) of a nested template is the whole file.
    pub fn compile(self) -> Vec<Compiled> {
        if self.diagnostics.has_errors() {
            return Vec::new();
        }
        let compile = |(source, parsed)| Compiled::new(source, parsed, self.diagnostics.clone());
        self.templates.into_iter().map(compile).collect()
    }
}

impl From<Analysis> for FileAnalysis {
    fn from(analysis: Analysis) -> Self {
        Self {
            diagnostics: analysis.diagnostics,
            templates: analysis.parsed.into_iter().collect(),
        }
    }
}
