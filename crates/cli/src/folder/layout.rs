//! The kinds of folder, and the names that mark them.

use std::path::{Path, PathBuf};

use super::tree::{self, NEST_FOLDER, openable};
use crate::error::Error;
use crate::input::is_stdin;
use crate::packing::Notation;

const OUTLINES: [&str; 2] = ["rostf.yml", "rostf.json"];
const NEST_SCHEMAS: [&str; 2] = ["schema.yaml", "schema.yml"];

/// The template as it was unpacked, where the outline cannot tell how it spelled its files.
pub(super) const ORIGINAL: &str = ".rostf-original";

pub(super) struct Layout {
    /// The file with the sections other than the Workspace.
    pub(super) sections: Option<PathBuf>,
    /// Whether that file is an outline, as `unpack` writes it.
    pub(super) is_outlined: bool,
    /// Whether the HCL is in a folder of its own, as in Compute Nest.
    pub(super) is_nest: bool,
    pub(super) has_tofu_files: bool,
}

impl Layout {
    pub(super) fn of(folder: &Path) -> Result<Self, Error> {
        if let Err(cause) = openable(folder).read_dir() {
            return Err(Error::unreadable(folder, &cause));
        }
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let only = |names: [&str; 2]| match names.map(|name| folder.join(name)) {
            [a, b] if a.is_file() && b.is_file() => Err(Error::usage(format!(
                "both {} and {} hold sections; keep one",
                a.display(),
                b.display()
            ))),
            places => Ok(places.into_iter().find(|place| place.is_file())),
        };
        let (outline, is_nest) = (only(OUTLINES)?, is_nest(folder));
        let is_outlined = outline.is_some();
        let sections = match outline {
            None if is_nest => only(NEST_SCHEMAS)?,
            outline => outline,
        };
        if !is_terraform_folder(folder) {
            let message = format!("{} has no .tf file", openable(folder).display());
            let help = "name a template, or the folder of a root module".to_owned();
            return Err(Error::usage(message).with_help(help));
        }
        let root = folder.join(if is_nest { NEST_FOLDER } else { "" });
        Ok(Self {
            sections,
            is_outlined,
            is_nest,
            has_tofu_files: has_file_with(&root, &["tofu"]),
        })
    }
}

pub(crate) fn is_terraform_folder(folder: &Path) -> bool {
    has_hcl(folder) || is_nest(folder) || has_any(folder, OUTLINES)
}

/// The folder that a template argument means, unless it means a file.
pub(crate) fn named_by(path: &Path) -> Option<&Path> {
    let is_folder = path.is_dir() && !is_stdin(path);
    is_folder.then_some(path).or_else(|| of_sections_file(path))
}

pub(crate) fn is_outline(file: &Path) -> bool {
    OUTLINES.iter().any(|name| file.ends_with(name))
}

/// The folder that `file` holds the sections of, if it is not a template by itself.
pub(crate) fn of_sections_file(file: &Path) -> Option<&Path> {
    let (folder, name) = (file.parent()?, file.file_name()?.to_str()?);
    let is_part = is_outline(file) || NEST_SCHEMAS.contains(&name) && is_nest(folder);
    (is_part && file.is_file()).then(|| openable(folder))
}

pub(super) fn outline_name(notation: Notation) -> &'static str {
    OUTLINES[usize::from(notation == Notation::Json)]
}

/// Whether a Workspace's file would be taken for one of ours, or could make git run a program.
pub(super) fn is_reserved(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    OUTLINES.contains(&path.as_str())
        || path == ORIGINAL
        || path.split(['/', '\\']).any(|name| name == ".git")
}

fn is_nest(folder: &Path) -> bool {
    has_any(folder, NEST_SCHEMAS) && has_hcl(&folder.join(NEST_FOLDER)) && !has_hcl(folder)
}

fn has_any(folder: &Path, names: [&str; 2]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}

fn has_hcl(folder: &Path) -> bool {
    has_file_with(folder, &["tf", "tofu"])
}

fn has_file_with(folder: &Path, suffixes: &[&str]) -> bool {
    let has_suffix = |file: &PathBuf| {
        suffixes
            .iter()
            .any(|it| file.extension() == Some(it.as_ref()))
    };
    tree::entries(folder).is_ok_and(|entries| entries.iter().any(has_suffix))
}
