//! A check for an author's tools, which can go on after it has found errors.

use rostf_syntax::diagnostic::Diagnostics;
use rostf_syntax::source::SourceId;

use crate::analysis::{Reading, analyse_node};
use crate::document::{self, nested};
use crate::report::Report;
use crate::schema::{Schemas, Unchecked};
use crate::{Analysis, Compiled, Policy, ProviderRequirement, Transform, rules};

/// The Terraform-type templates of one file, and all their faults so far.
#[derive(Debug)]
pub struct Survey {
    diagnostics: Diagnostics,
    readings: Vec<(SourceId, Reading)>,
}

impl Survey {
    /// Checks a Terraform-type template, or else those that a native template has in the
    /// `TemplateBody` of its nested stacks. Nothing is said about the native template itself.
    pub fn of_document(name: &str, bytes: &[u8], policy: &Policy) -> Self {
        let (mut report, mut readings) = (Report::default(), Vec::new());
        if let Some((source, document)) = document::load(name, bytes, &mut report) {
            let nested = nested::find(&document, &mut report);
            let mut read = |root, document| {
                readings.push((source, analyse_node(root, document, policy, &mut report)));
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
        if report.has_ended() {
            readings.clear();
        }
        Self {
            diagnostics: report.finish(),
            readings,
        }
    }

    /// Every fault that was found.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// The first Transform that could be read.
    pub fn transform(&self) -> Option<Transform> {
        (self.readings.iter()).find_map(|(_, reading)| reading.template.transform)
    }

    /// The providers whose schemas [`check_schemas`](Self::check_schemas) can use.
    pub fn providers(&self) -> impl Iterator<Item = &ProviderRequirement> {
        (self.readings.iter()).flat_map(|(_, reading)| &reading.inventory.providers)
    }

    /// Adds the faults that `schemas` show, and tells what they could not judge.
    pub fn check_schemas(&mut self, schemas: &Schemas) -> Vec<Unchecked> {
        let sources = self.diagnostics.sources();
        let mut report = Report::new(sources.clone());
        let unchecked = (self.readings.iter())
            .flat_map(|(_, reading)| rules::schema::run(reading, schemas, &mut report))
            .collect();
        let found = report.finish();
        if !found.is_empty() {
            let all = self.diagnostics.iter().chain(&found).cloned().collect();
            self.diagnostics = Diagnostics::new(sources.clone(), all);
        }
        unchecked
    }

    /// The templates, unless any fault is an error. The [source](Compiled::source) of a nested one
    /// is the whole file.
    pub fn compile(self) -> Vec<Compiled> {
        if self.diagnostics.has_errors() {
            return Vec::new();
        }
        let compile = |(source, reading)| Compiled::new(source, reading, self.diagnostics.clone());
        self.readings.into_iter().map(compile).collect()
    }
}

impl From<Analysis> for Survey {
    fn from(analysis: Analysis) -> Self {
        Self {
            diagnostics: analysis.diagnostics,
            readings: analysis.reading.into_iter().collect(),
        }
    }
}
