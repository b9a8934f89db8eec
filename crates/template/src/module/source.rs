//! The `source` argument of a module call.

use rostf_syntax::hcl::Block;

use super::{Module, string_of};
use crate::base::address::RegistryModule;

/// Where a module's files come from. This decides which local sources the module may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ModuleOrigin {
    /// A template's Workspace. A local source must be below the caller's folder.
    #[default]
    Workspace,
    /// A downloaded package. A local source may be any folder in the package.
    Package,
}

/// The module that a call's `source` refers to.
#[derive(Debug)]
pub(crate) enum ModuleSource {
    /// A folder, by its path from the root.
    Local { directory: String },
    /// A registry module, whether or not the policy allows it.
    Registry(RegistryModule),
    /// Any other source, with the reason why it cannot be used.
    Invalid(&'static str),
}

impl ModuleSource {
    /// Reads the source of a `module` block of `caller`.
    pub(crate) fn of(block: &Block, caller: &Module) -> Self {
        let Some(source) = block.body.attribute("source") else {
            return Self::Invalid("the call has no `source`");
        };
        let Some(text) = string_of(&source.value) else {
            return Self::Invalid("a module source must be constant text");
        };
        if text.starts_with("./") || text.starts_with("../") {
            return match resolve(&text, &caller.directory, caller.origin) {
                Ok(directory) => Self::Local { directory },
                Err(reason) => Self::Invalid(reason),
            };
        }
        let reason = "this module source is neither a local folder nor Alibaba Cloud's";
        text.parse().map_or(Self::Invalid(reason), Self::Registry)
    }

    pub(crate) fn directory(&self) -> Option<&str> {
        match self {
            Self::Local { directory } => Some(directory),
            Self::Registry(_) | Self::Invalid(_) => None,
        }
    }
}

fn resolve(source: &str, caller: &str, origin: ModuleOrigin) -> Result<String, &'static str> {
    let only_down = origin == ModuleOrigin::Workspace;
    if only_down && source.contains(['$', '%']) {
        return Err("a local module source cannot have `$` or `%`");
    }
    let below = source.strip_prefix("./").unwrap_or(source);
    let mut names: Vec<_> = caller.split_terminator('/').collect();
    // Engines treat a backslash in a module source as a slash, on every platform.
    for name in below.strip_suffix('/').unwrap_or(below).split(['/', '\\']) {
        match name {
            ".." if only_down => return Err("a local module source cannot have `..`"),
            "" | "." if only_down => {
                return Err("a local module source cannot have an empty name or `.` after `./`");
            }
            "" | "." => {}
            ".." => {
                _ = names
                    .pop()
                    .ok_or("this module source leads out of its package")?
            }
            name => names.push(name),
        }
    }
    Ok(names.join("/"))
}
