//! The ways to check a template.

use rostf_syntax::diagnostic::Diagnostics;
use rostf_syntax::source::{SourceId, Span};
use rostf_syntax::yaml::{Document, Node};

use crate::compile::{Compiled, Inventory};
use crate::document::{self, Origins, Written};
use crate::interface::Interface;
use crate::module::Modules;
use crate::report::Report;
use crate::rules::document::duplicate_key;
use crate::template::Template;
use crate::{Policy, rules};

/// The result of [`check`].
#[derive(Debug)]
pub struct Analysis {
    pub(crate) diagnostics: Diagnostics,
    /// Missing if the document could not be read at all.
    pub(crate) reading: Option<(SourceId, Reading)>,
}

/// All that one template says, faults or not.
#[derive(Debug)]
pub(crate) struct Reading {
    pub(crate) template: Template,
    pub(crate) inventory: Inventory,
    pub(crate) interface: Interface,
    /// The constructs that may not be there at all.
    pub(crate) refused: Vec<Span>,
}

impl Analysis {
    /// Every fault that was found.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// The template's text with asterisks for the defaults of secret parameters, if it could be
    /// read far enough to find them.
    pub fn shown_text(&self) -> Option<&str> {
        let (sources, (source, _)) = (self.diagnostics.sources(), self.reading.as_ref()?);
        Some(sources.locate(sources.span(*source)).text)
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

/// Like [`check`], for a template that was packed from a folder. Faults point into the folder's
/// own files, and so do those that the [`Compiled`] template reports later.
pub fn check_packed(name: &str, bytes: &[u8], origins: &Origins, policy: &Policy) -> Analysis {
    if origins.is_empty() {
        return check(name, bytes, policy);
    }
    let mut report = Report::default();
    let sections = origins.sections.as_ref();
    let sections =
        sections.and_then(|file| document::load(&file.name, file.text.as_bytes(), &mut report));
    let sections = sections.as_ref().map(|(_, document)| document);
    let reading = document::load(name, bytes, &mut report).map(|(source, packed)| {
        let keys = sections.unwrap_or(&packed);
        duplicate_key::check(keys, keys.root.span(), &mut report);
        let written = Written {
            origins: Some(origins),
            sections: sections.map(|document| &document.root),
        };
        let template = document::read(&packed.root, written, &mut report);
        (source, analyse(template, policy, &mut report))
    });
    Analysis {
        diagnostics: report.finish(),
        reading,
    }
}

pub(crate) fn analyse_node(
    root: &Node,
    document: &Document,
    policy: &Policy,
    report: &mut Report,
) -> Reading {
    duplicate_key::check(document, root.span(), report);
    let template = document::read(root, Written::default(), report);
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
        refused: report.refused(),
    }
}
