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
