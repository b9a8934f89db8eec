//! A template as a folder.

use std::collections::HashSet;
use std::path::Path;

use rostf_template::{Policy, WorkspacePath};

use super::layout::{ORIGINAL, is_reserved, outline_name};
use super::{parse, uneditable, write};
use crate::error::Error;
use crate::input::Input;
use crate::packing::{Files, Notation};

pub(crate) struct Unpacked {
    /// The name of the file with the other sections.
    pub(crate) outline: &'static str,
    /// The Workspace's paths that became files.
    pub(crate) files: Vec<String>,
    /// Those that stay in the outline.
    pub(crate) inline: Vec<String>,
    pub(crate) has_errors: bool,
}

/// Writes a template into `folder`. It may have faults, but none that would misplace a file.
pub(crate) fn unpack(
    template: &Input,
    folder: &Path,
    force: bool,
    policy: &Policy,
) -> Result<Unpacked, Error> {
    let draft = parse(template)?;
    let analysis = rostf_template::check(&template.name, &template.bytes, policy);
    let mut faults = analysis.diagnostics().clone();
    let has_errors = faults.has_errors();
    if draft.texts().next().is_some() {
        faults.retain(|it, _| it.code.starts_with("path-") || it.code.starts_with("document-"));
    }
    if faults.has_errors() {
        return Err(faults.into());
    }

    let (mut files, mut inline, mut seen) = (Files::new(), Vec::new(), HashSet::new());
    for entry in draft.files() {
        let path = entry.key();
        // On some file systems, names that differ only in case are one file.
        let can_be_file = path.parse::<WorkspacePath>().is_ok()
            && !is_reserved(path)
            && seen.insert(path.to_ascii_lowercase());
        match entry.value().as_str().filter(|_| can_be_file) {
            Some(text) => _ = files.insert(path.into(), text.into()),
            None => inline.push(path.to_owned()),
        }
    }
    let source = Path::new(&template.name);
    let outline = draft.outline(&files).map_err(|_| uneditable(source))?;
    let notation = Notation::of_path(source).unwrap_or_else(|| draft.notation());
    let unpacked = Unpacked {
        outline: outline_name(notation),
        files: files.keys().cloned().collect(),
        inline,
        has_errors,
    };
    files.insert(unpacked.outline.into(), outline.text);
    // One from an earlier template would lend its spelling to this one.
    if outline.needs_original || folder.join(ORIGINAL).exists() {
        files.insert(ORIGINAL.into(), draft.text());
    }
    write::all_or_none(folder, &files, force)?;
    Ok(unpacked)
}
