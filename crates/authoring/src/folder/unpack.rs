//! Unpacks a template into a folder.

use std::collections::HashSet;
use std::path::Path;

use rostf_template::{Policy, WorkspacePath};

use super::layout::{ORIGINAL_FILE, is_reserved, outline_name};
use super::pack::{PackOptions, pack, parse};
use super::write;
use crate::edit::{FileFormat, Files};
use crate::error::Error;
use crate::input::Input;

pub struct UnpackedTemplate {
    /// The file name of the outline.
    pub outline: &'static str,
    /// The Workspace paths that became files.
    pub files: Vec<String>,
    /// The Workspace paths that cannot be files. Their contents stay in the outline.
    pub inline: Vec<String>,
    pub has_errors: bool,
}

impl UnpackedTemplate {
    /// Packs `folder` again, and returns the paths that were not in the unpacked template. They
    /// come from files that the folder already had.
    pub fn extra_paths(&self, folder: &Path) -> Result<Vec<String>, Error> {
        let packed = pack(folder, PackOptions::default(), None)?;
        let is_extra = |path: &String| !self.files.contains(path) && !self.inline.contains(path);
        Ok(packed.paths().map(str::to_owned).filter(is_extra).collect())
    }
}

/// Writes a template into `folder`. The template may have errors, except errors in its paths or its
/// document structure, which could put a file in the wrong location. If its Workspace has no file
/// contents, it is refused for any error.
pub fn unpack(
    input: &Input,
    folder: &Path,
    force: bool,
    policy: &Policy,
) -> Result<UnpackedTemplate, Error> {
    let template = parse(input)?;
    let analysis = rostf_template::check(&input.name, &input.bytes, policy);
    let mut diagnostics = analysis.diagnostics().clone();
    let has_errors = diagnostics.has_errors();
    if template.texts().next().is_some() {
        diagnostics
            .retain(|it, _| it.code.starts_with("path-") || it.code.starts_with("document-"));
    }
    if diagnostics.has_errors() {
        return Err(diagnostics.into());
    }

    let (mut files, mut inline, mut seen) = (Files::new(), Vec::new(), HashSet::new());
    for entry in template.files() {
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
    let source = Path::new(&input.name);
    let outline = template
        .outline(&files)
        .map_err(|_| Error::Uneditable(source.into()))?;
    let format = FileFormat::of_path(source).unwrap_or_else(|| template.format());
    let unpacked = UnpackedTemplate {
        outline: outline_name(format),
        files: files.keys().cloned().collect(),
        inline,
        has_errors,
    };
    files.insert(unpacked.outline.into(), outline.text);
    // If the folder has an `ORIGINAL_FILE` from an earlier unpack, replace it even when this
    // template needs none. `pack` copies its quoting from that file, so it would use the earlier
    // template's quoting.
    if outline.needs_original || folder.join(ORIGINAL_FILE).exists() {
        files.insert(ORIGINAL_FILE.into(), template.text());
    }
    write::all_or_none(folder, &files, force)?;
    Ok(unpacked)
}
