//! A template as far as it could be read.

use crate::Transform;
use crate::document::Sections;
use crate::module::Modules;
use crate::workspace::Workspace;

/// What the rules look at. Any part may be missing, and then its fault is already reported.
#[derive(Debug, Default)]
pub(crate) struct Template {
    pub(crate) transform: Option<Transform>,
    pub(crate) sections: Sections,
    pub(crate) workspace: Workspace,
    pub(crate) modules: Modules,
}
