//! The ways to check a template.

use rostf_syntax::diagnostic::Diagnostics;
use rostf_syntax::source::SourceId;
use rostf_syntax::yaml::{Document, Node};

use crate::compile::{Compiled, Inventory};
use crate::document::{self, nested};
use crate::interface::Interface;
use crate::module::Modules;
use crate::report::Report;
use crate::rules::document::duplicate_key;
use crate::template::Template;
use crate::workspace::{FolderFile, Workspace};
use crate::{Policy, Transform, rules};

/// The result of [`check`].
#[derive(Debug)]
pub struct Analysis {
    diagnostics: Diagnostics,
    /// Missing if the document could not be read at all.
    reading: Option<(SourceId, Reading)>,
}

/// All that one template says, faults or not.
#[derive(Debug)]
pub(crate) struct Reading {
    pub(crate) template: Template,
    pub(crate) inventory: Inventory,
    pub(crate) interface: Interface,
}

impl Analysis {
    /// Every fault that was found.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// The template, ready for values.
    ///
    /// # Errors
    ///
    /// The diagnostics, if any of them is an error. Comments that ignore a rule count for nothing.
    pub fn compile(self) -> Result<Compiled, Diagnostics> {
        match self.reading {
            Some((source, reading)) if !self.diagnostics.has_errors() => {
                Ok(Compiled::new(source, reading, self.diagnostics))
            }
            _ => Err(self.diagnostics),
        }
    }
}

/// Checks one Terraform-type template. `name` is what the diagnostics call its file.
pub fn check(name: &str, bytes: &[u8], policy: &Policy) -> Analysis {
    let mut report = Report::default();
    let reading = document::load(name, bytes, &mut report).map(|(source, document)| {
        (
            source,
            analyse_node(&document.root, &document, policy, &mut report),
        )
    });
    Analysis {
        diagnostics: report.finish(),
        reading,
    }
}

/// Checks a Terraform-type template, or else those that a native template has in the
/// `TemplateBody` of its nested stacks. Nothing is said about the native template itself.
pub fn check_document(name: &str, bytes: &[u8], policy: &Policy) -> Diagnostics {
    let mut report = Report::default();
    if let Some((_, document)) = document::load(name, bytes, &mut report) {
        let nested = nested::find(&document, &mut report);
        if nested.is_empty() {
            analyse_node(&document.root, &document, policy, &mut report);
        }
        for nested in &nested {
            let document = nested.own_document.as_ref().unwrap_or(&document);
            analyse_node(&nested.root, document, policy, &mut report);
        }
    }
    report.finish()
}

/// Checks loose files as the Workspace of a template with this Transform. Faults point into the
/// files themselves.
pub fn check_folder(files: Vec<FolderFile>, transform: Transform, policy: &Policy) -> Diagnostics {
    let mut report = Report::default();
    let template = Template {
        transform: Some(transform),
        workspace: Workspace::from_folder(files, transform, &mut report),
        ..Template::default()
    };
    analyse(template, policy, &mut report);
    report.finish()
}

fn analyse_node(root: &Node, document: &Document, policy: &Policy, report: &mut Report) -> Reading {
    duplicate_key::check(document, root.span(), report);
    let template = document::read(root, report);
    analyse(template, policy, report)
}

/// Reads the Workspace's modules into `template`, and runs every rule.
fn analyse(mut template: Template, policy: &Policy, report: &mut Report) -> Reading {
    template.modules = Modules::of_workspace(&template.workspace, report);
    let inventory = Inventory::take(&template.modules, "", report);
    if report.has_ended() {
        // Past a limit nothing more is said, and going on might take very long.
        template = Template::default();
    }
    rules::run(rules::Rule::all(), &template, policy, report);
    let interface = Interface::read(&template, report);
    Reading {
        template,
        inventory,
        interface,
    }
}
