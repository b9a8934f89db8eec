//! Compares two versions of a template, to find what an update does to the stacks of the old one.
//!
//! [`compare`] needs only the two texts. The other items serve a rehearsal of the update.

mod constraints;
mod finding;
mod moved;
mod parameters;
mod resources;
mod sections;
mod types;

pub use self::finding::{ArgumentChange, Finding, FindingKind, Position};
pub use self::moved::{MovedBlock, has_moved_blocks, source_with_moved_blocks};
pub use self::resources::resource_position;
use crate::check::Compiled;
pub use crate::sample::UpgradeValues;

/// The differences in parameters, `Rules`, outputs, resource blocks and the Transform that can
/// affect a stack of `old`.
pub fn compare(old: &Compiled, new: &Compiled) -> Vec<Finding> {
    let mut findings = Vec::from_iter(sections::transform_change(old, new));
    findings.extend(parameters::compare(old, new));
    findings.extend(sections::changed_rules(old, new));
    findings.extend(sections::changed_outputs(old, new));
    findings.extend(resources::removed_blocks(old, new));
    findings
}

#[cfg(test)]
mod tests;
