//! `moved` blocks, and a copy of a template that contains them.

use std::fmt;

use rostf_syntax::source::Sources;
use rostf_syntax::yaml;
use serde::Serialize;
use serde_json::Value;

use crate::base::transform::Transform;
use crate::check::Compiled;

const FILE_NAME: &str = "rostf_moved.tf";

/// A `moved` block of the root module. It displays as HCL.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct MovedBlock {
    /// The old address of a module, a resource or an instance.
    pub from: String,
    /// The new address.
    pub to: String,
}

impl fmt::Display for MovedBlock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from, to } = self;
        writeln!(formatter, "moved {{\n  from = {from}\n  to   = {to}\n}}")
    }
}

/// Whether the Transform of `template` allows `moved` blocks.
pub fn has_moved_blocks(template: &Compiled) -> bool {
    template.transform() >= Transform::V1_1
}

/// The text of `template`, with one more file in its Workspace that holds `blocks`. The caller must
/// check the result, because the Workspace may have no room for the file.
pub fn source_with_moved_blocks<'a>(
    template: &Compiled,
    blocks: impl IntoIterator<Item = &'a MovedBlock>,
) -> Option<String> {
    let (text, mut sources) = (template.source(), Sources::default());
    let id = sources.add_file("template", text);
    let document = yaml::parse_json(&sources, id).or_else(|_| yaml::parse(&sources, id));
    let root = document.ok()?.root;
    let workspace = root.get("Workspace")?;
    let first_key = workspace.as_mapping()?.iter().next()?.key_span();
    let (before, after) = text.split_at_checked(first_key.start())?;
    let separator = match sources.slice(workspace.span()).starts_with('{') {
        true => ", ".to_owned(),
        false => format!("\n{}", before.rsplit('\n').next()?),
    };
    let content = Value::String(blocks.into_iter().map(ToString::to_string).collect());
    Some(format!(
        "{before}\"{FILE_NAME}\": {content}{separator}{after}"
    ))
}
