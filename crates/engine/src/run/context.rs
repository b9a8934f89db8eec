//! The facts about a working folder that a run needs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rostf_template::Compiled;

use crate::install::Engine;
use crate::layout::Layout;

/// The paths, engine and template of a working folder. All runs in the folder share one context.
pub(crate) struct RunContext {
    pub(crate) layout: Layout,
    pub(crate) engine: PathBuf,
    pub(crate) dialect: Dialect,
    /// The files and folders that the sandbox allows to be executed: the engine and its providers.
    pub(crate) programs: Vec<PathBuf>,
    pub(crate) files: Arc<BTreeMap<String, String>>,
    pub(crate) is_simulated: bool,
    pub(crate) template: Compiled,
}

impl RunContext {
    /// The path, text and syntax of each configuration file of the template's module in
    /// `directory`. The root module's directory is empty.
    pub(crate) fn configuration_files(
        &self,
        directory: &str,
    ) -> impl Iterator<Item = (&str, &str, Syntax)> {
        self.files.iter().filter_map(move |(path, text)| {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            let (name, syntax) = match name.strip_suffix(".json") {
                Some(name) => (name, Syntax::Json),
                None => (name, Syntax::Native),
            };
            let is_read =
                !name.starts_with('.') && (name.ends_with(".tf") || name.ends_with(".tofu"));
            (folder == directory && is_read).then_some((path.as_str(), text.as_str(), syntax))
        })
    }
}

/// The two ways to write a configuration file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Native,
    Json,
}

/// The command-line interface that an engine has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Terraform 0.12: needs `init`, prints only text, and has no `-replace` or `-refresh-only`.
    Legacy,
    Modern,
}

impl Dialect {
    pub(crate) fn of(engine: &Engine) -> Self {
        if (engine.version.major(), engine.version.minor()) == (0, 12) {
            Self::Legacy
        } else {
            Self::Modern
        }
    }
}
