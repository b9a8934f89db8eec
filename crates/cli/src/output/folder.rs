//! Messages about packing a folder.

use rostf_authoring::folder::{PackedFolder, SkippedPath};

use super::{Output, escape_control_chars};

/// Prints each file that is not in the packed template, with the reason.
pub(crate) fn print_skipped_paths(output: &Output, packed: &PackedFolder) {
    for SkippedPath { path, reason } in &packed.skipped {
        output.note(escape_control_chars(&format!("Left out {path}: {reason}")));
    }
    for file in &packed.missing {
        output.warn(file);
    }
}
