//! The modules that the root calls directly, whose variables and outputs ROS can expose.

use crate::base::collections::IndexMap;
use crate::module::{Module, ModuleBlock, ModuleSource, Modules};

#[derive(Default)]
pub(crate) struct ChildModules<'a> {
    pub(crate) local: Vec<ChildModule<'a>>,
    /// Calls of registry modules, whose content is unknown until they are fetched.
    pub(crate) remote: Vec<&'a ModuleBlock>,
    /// False if an error prevents reading part of the root module or of a local module that it
    /// calls.
    pub(crate) are_known: bool,
}

pub(crate) struct ChildModule<'a> {
    pub(crate) module: &'a Module,
    pub(crate) calls: Vec<&'a ModuleBlock>,
}

impl<'a> ChildModules<'a> {
    pub(crate) fn of(modules: &'a Modules) -> Self {
        let Some(root) = modules.root() else {
            return Self::default();
        };
        let mut are_known = root.is_complete;
        let mut local = IndexMap::default();
        let mut remote = Vec::new();
        for call in root.calls.values() {
            if let Some(module) = modules.called_by(call) {
                are_known &= module.is_complete;
                let child = local.entry(&module.directory);
                child
                    .or_insert(ChildModule {
                        module,
                        calls: Vec::new(),
                    })
                    .calls
                    .push(call);
            } else if matches!(call.source, ModuleSource::Registry(_)) {
                remote.push(call);
            } else {
                are_known = false;
            }
        }
        Self {
            local: local.into_values().collect(),
            remote,
            are_known,
        }
    }
}
