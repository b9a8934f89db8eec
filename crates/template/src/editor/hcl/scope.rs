//! The surroundings of the cursor in a configuration file.

use rostf_syntax::hcl::Block;

use crate::editor::draft::Draft;
use crate::module::Module;
use crate::schema::Schemas;

/// The module, blocks and schemas in which names at the cursor are looked up.
pub(super) struct Scope<'a> {
    pub(super) draft: &'a Draft,
    pub(super) module: &'a Module,
    /// The blocks that enclose the cursor, outermost first.
    pub(super) blocks: &'a [&'a Block],
    pub(super) schemas: &'a Schemas,
}
