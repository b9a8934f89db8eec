//! Decides whether a fallback engine can run a template, and adapts the files to that engine.
//!
//! From Terraform 1.3 on, every engine refuses the argument `experiments`. Those engines have
//! `optional()` as a stable feature with the same meaning, so a template that enables only that
//! experiment runs on them once the argument is removed.

use std::collections::BTreeSet;

use rostf_syntax::diagnostic::Diagnostics;

use super::Deployment;
use crate::base::transform::Transform;
use crate::base::version::Version;
use crate::check::Compiled;
use crate::module::features::enables_only_optional_attributes;
use crate::module::inventory::ModuleTarget;
use crate::rules::transform::needs_older_engine;
use crate::workspace::WorkspacePath;

impl Compiled {
    /// Checks that the engine with this version can run the template.
    #[doc(hidden)]
    pub fn check_engine(&self, engine: &Version) -> Result<(), Diagnostics> {
        let called = self.module_calls().iter();
        let called = called.filter_map(|call| match &call.target {
            ModuleTarget::Local { directory } => Some(directory.as_str()),
            ModuleTarget::Registry { .. } => None,
        });
        let directories: BTreeSet<_> = called.chain([""]).collect();
        let (modules, mut sink) = (&self.template().modules, self.new_sink());
        for module in directories.into_iter().filter_map(|it| modules.get(it)) {
            let engine = (engine.major(), engine.minor());
            needs_older_engine::check_engine(module, self.transform(), engine, &mut sink);
        }
        Some(sink.finish())
            .filter(Diagnostics::has_errors)
            .map_or(Ok(()), Err)
    }

    /// Whether the template enables a language experiment. If it does not,
    /// [`check_engine`](Self::check_engine) accepts every engine.
    #[doc(hidden)]
    pub fn has_experiments(&self) -> bool {
        let mut modules = self.template().modules.iter();
        modules.any(|module| module.experiments().next().is_some())
    }
}

impl Deployment {
    /// [`files`](Self::files), adapted to the engine with this version. Byte offsets are unchanged.
    pub fn files_for(&self, engine: &Version) -> impl Iterator<Item = (&WorkspacePath, String)> {
        let template = self.compiled().template();
        let refuses_experiments = (engine.major(), engine.minor()) >= Transform::V1_3.minor();
        let removed: Vec<_> = (template.modules.iter())
            .flat_map(|module| module.experiments())
            .filter(|it| refuses_experiments && enables_only_optional_attributes(it))
            .map(|argument| argument.span)
            .collect();
        self.files().map(move |(path, text)| {
            let source = template.workspace.file(path.as_str()).map(|it| it.source);
            let mut text = text.to_owned();
            for span in removed.iter().filter(|span| Some(span.source()) == source) {
                let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
                let blanks: String = text[span.range()].bytes().map(blank).collect();
                text.replace_range(span.range(), &blanks);
            }
            (path, text)
        })
    }
}
