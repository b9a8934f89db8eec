//! Turns the paths that a user names into things to check.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rostf_template::{MAX_TEMPLATE_BYTES, is_terraform_template};

use crate::error::Error;
use crate::folder;
use crate::input::{self, is_stdin};

const SUFFIXES: [&str; 4] = ["yml", "yaml", "json", "template"];

#[derive(Debug)]
pub(crate) struct Target {
    pub(crate) path: PathBuf,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Named by the user, so it has to be a template.
    Named,
    /// Met in a folder, so it is passed over unless it is one.
    Found,
    /// A Terraform folder, which is checked as one template.
    Folder,
}

/// The targets, in the order of `paths` and by name within a folder, and what could not be read.
pub(crate) fn targets(paths: &[PathBuf]) -> (Vec<Target>, Vec<Error>) {
    let (mut targets, mut errors) = (Vec::new(), Vec::new());
    let named: HashSet<&Path> = paths.iter().map(|path| without_dot(path)).collect();
    let mut seen = HashSet::new();
    let mut add = |path: PathBuf| {
        let path = folder::of_sections_file(&path).map_or(path.clone(), Into::into);
        let key = without_dot(&path);
        let origin = match named.contains(key) {
            _ if folder::named_by(&path).is_some() => Origin::Folder,
            true => Origin::Named,
            false => Origin::Found,
        };
        if seen.insert(key.to_owned()) {
            targets.push(Target { path, origin });
        }
    };
    for path in paths {
        if is_stdin(path) || !path.is_dir() {
            add(path.clone());
            continue;
        }
        if folder::is_terraform_folder(path) {
            add(path.clone());
        }
        // A checkout that was copied or unpacked keeps its .gitignore, but not always its .git.
        let mut walk = WalkBuilder::new(path);
        walk.require_git(false).git_global(false);
        for entry in walk.sort_by_file_name(OsStr::cmp).build() {
            match entry {
                Ok(entry) if is_candidate(entry.path()) => add(without_dot(entry.path()).into()),
                Ok(_) => {}
                Err(cause) if cause.is_io() => {
                    errors.push(Error::usage(format!("cannot search {cause}")));
                }
                // Git passes over a pattern that it cannot read, too.
                Err(_) => {}
            }
        }
    }
    (targets, errors)
}

/// Whether `path` is a readable file that a search would pass over for its content.
pub(crate) fn is_other_file(path: &Path) -> bool {
    path.is_file()
        && folder::of_sections_file(path).is_none()
        && input::read(path, MAX_TEMPLATE_BYTES).is_ok_and(|it| !is_terraform_template(&it.bytes))
}

/// `is_file` follows a link, and rules out a pipe, which would never end.
fn is_candidate(path: &Path) -> bool {
    let suffix = path.extension().unwrap_or_default();
    SUFFIXES.iter().any(|s| suffix.eq_ignore_ascii_case(s)) && path.is_file()
}

fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}
