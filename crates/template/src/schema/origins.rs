//! Which arguments of a block have invented values in a simulation.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The blocks of a template that a provider validates. Resources and data sources are listed by
/// type, once for each call of their module.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BlockOrigins {
    /// The `provider` blocks.
    pub providers: Vec<ArgumentOrigins>,
    /// The `resource` blocks.
    pub resources: BTreeMap<String, Vec<ArgumentOrigins>>,
    /// The `data` blocks.
    pub data_sources: BTreeMap<String, Vec<ArgumentOrigins>>,
}

/// Where the arguments of one block get their values.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ArgumentOrigins {
    /// The names of the top-level arguments and nested blocks. A provider is not told the address
    /// of a resource, so these and `constants` help to find its block.
    pub names: BTreeSet<String>,
    /// The top-level arguments that are constant strings.
    pub constants: BTreeMap<String, String>,
    /// The arguments that depend on an invented value, such as `zone_id` or `data_disks.size`. A
    /// `dynamic` block is listed if its `for_each` does.
    pub invented: BTreeMap<String, InventedSource>,
}

/// What an invented value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum InventedSource {
    /// Only data sources and computed attributes. A real deployment sets the argument too.
    Cloud,
    /// A parameter, or something that could not be followed. A real deployment may leave the
    /// argument null.
    Parameter,
}
