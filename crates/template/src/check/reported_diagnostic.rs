use std::ops::Range;

use rostf_syntax::diagnostic::{Diagnostic, Diagnostics, Severity};
use rostf_syntax::source::Span;

use super::Compiled;
use crate::module::ResourceMode;
use crate::rules::engine;

/// A diagnostic from Terraform or OpenTofu. The caller must have masked any secrets in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReportedDiagnostic {
    /// Whether the engine reported an error or a warning.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub summary: String,
    /// The engine's explanation, which may be empty.
    pub detail: String,
    /// The location: a file path relative to the engine's working folder, and a byte range in that
    /// file.
    pub place: Option<(String, Range<usize>)>,
}

impl Compiled {
    /// Converts an engine's messages to diagnostics of the rule `engine`, located in the template.
    #[doc(hidden)]
    pub fn engine_diagnostics(
        &self,
        messages: impl IntoIterator<Item = ReportedDiagnostic>,
    ) -> Diagnostics {
        let diagnostics = messages
            .into_iter()
            .map(|message| self.engine_diagnostic(message));
        Diagnostics::new(self.sources().clone(), diagnostics.collect())
    }

    /// The location at which a resource sets `argument`, or the location of the resource's name if
    /// the resource does not set that argument. `module` is the dot-separated path of module calls.
    ///
    /// Use the result as the `place` of a [`ReportedDiagnostic`] that has no location.
    #[doc(hidden)]
    pub fn argument_location(
        &self,
        module: &str,
        (type_name, name): (&str, &str),
        argument: &str,
    ) -> Option<(String, Range<usize>)> {
        let modules = &self.template().modules;
        let mut calls = module.split('.').filter(|call| !call.is_empty());
        let module = calls.try_fold(modules.root()?, |module, call| {
            modules.called_by(module.calls.get(call)?)
        })?;
        let of_type = (ResourceMode::Managed, type_name.to_owned());
        let resource = module.resources.get(&of_type)?.get(name)?;
        let body = &resource.block.body;
        let dynamic = body.blocks_of("dynamic").flat_map(|block| &block.labels);
        let mut blocks = body.blocks.iter().map(|block| &block.kind).chain(dynamic);
        let span = (body.attribute(argument).map(|it| it.span))
            .or_else(|| Some(blocks.find(|kind| kind.as_str() == argument)?.span))
            .unwrap_or(resource.name.span);
        // The source of a packed file is named after the file on disk, not by its Workspace path.
        let mut files = self.template().workspace.files();
        let file = files.find(|file| file.source == span.source())?;
        Some((file.path.as_str().to_owned(), span.range()))
    }

    fn engine_diagnostic(&self, message: ReportedDiagnostic) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(engine::RULE.name, message.severity, message.summary);
        diagnostic.help = Some(message.detail).filter(|detail| !detail.is_empty());
        let Some((path, range)) = message.place else {
            return diagnostic;
        };
        match self
            .template()
            .workspace
            .file(path.trim_start_matches("./"))
        {
            Some(file) => diagnostic.at(Span::new(
                file.source,
                range.start..range.end.max(range.start),
            )),
            // The file is generated or belongs to a downloaded module, so it is not in the
            // template.
            None => {
                diagnostic.summary = format!("{} (in {path})", diagnostic.summary);
                diagnostic
            }
        }
    }
}
