//! Finds the files of `rostf test`, and the template that each of them tests.
//!
//! `app.test.yml` tests the template or the Terraform folder `app` beside it. If there is none, it
//! tests the Terraform folder that it is in.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rostf_template::{MAX_TEMPLATE_BYTES, is_terraform_template};

use crate::error::Error;
use crate::folder::{self, is_terraform_folder, is_test_file, tested_name};
use crate::input;

const TEMPLATE_SUFFIXES: [&str; 4] = ["yml", "yaml", "json", "template"];
const IACT3_FILES: [&str; 2] = [".iact3.yml", ".iact3.yaml"];

/// What a path on the command line of `rostf test` stands for.
#[derive(Default)]
pub struct Selection {
    /// Test files and iact3 configurations.
    pub files: Vec<PathBuf>,
    /// The path itself, if it is a template or a Terraform folder.
    pub template: Option<PathBuf>,
}

/// Finds the test files for `path`, which is a test file, a template, or a folder to search.
pub fn select(path: &Path) -> Result<Selection, Error> {
    let Some(folder) = folder::template_folder(path) else {
        let content = input::read(path, MAX_TEMPLATE_BYTES)?;
        let is_template = is_terraform_template(&content.bytes) && !is_test_file(path);
        return Ok(match is_template && !has_iact3_name(path) {
            true => Selection {
                files: tests_beside(path, path.file_stem()).collect(),
                template: Some(path.to_owned()),
            },
            false => Selection {
                files: vec![path.to_owned()],
                template: None,
            },
        });
    };
    let template = is_terraform_folder(folder).then(|| normalized(folder));
    let beside = template
        .iter()
        .flat_map(|it| tests_beside(it, it.file_name()));
    let mut files: Vec<_> = beside.collect();
    let iact3 = IACT3_FILES.map(|name| normalized(&folder.join(name)));
    files.extend(iact3.into_iter().filter(|it| it.is_file()));
    // Apply .gitignore even without .git, as `check` does.
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false).git_global(false);
    for entry in walk.sort_by_file_name(OsStr::cmp).build() {
        match entry {
            Ok(entry) if is_meant_as_test(entry.path()) => files.push(normalized(entry.path())),
            Err(cause) if cause.is_io() => return Err(Error::Search(cause)),
            _ => {}
        }
    }
    Ok(Selection { files, template })
}

fn has_iact3_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    IACT3_FILES.iter().any(|suffix| name.ends_with(suffix))
}

fn tests_beside(template: &Path, name: Option<&OsStr>) -> impl Iterator<Item = PathBuf> {
    let name = name.and_then(OsStr::to_str).into_iter();
    let names = name.flat_map(|it| [format!("{it}.test.yml"), format!("{it}.test.yaml")]);
    let paths = names.map(|name| template.with_file_name(name));
    paths.filter(|path| is_meant_as_test(path))
}

/// Also true for a file that is too faulty for [`is_test_file`], but is named after a template.
/// Such a file must be reported, because a run that skipped it would pass.
fn is_meant_as_test(path: &Path) -> bool {
    let is_for_template =
        || implied_template(path).is_some_and(|it| it.is_dir() || is_template_file(&it));
    tested_name(path).is_some()
        && path.is_file()
        && (is_test_file(path) || !is_template_file(path) && is_for_template())
}

fn is_template_file(path: &Path) -> bool {
    input::read(path, MAX_TEMPLATE_BYTES).is_ok_and(|it| is_terraform_template(&it.bytes))
}

/// The template of a test file that does not name one.
pub fn implied_template(test_file: &Path) -> Option<PathBuf> {
    let beside = tested_name(test_file).filter(|it| !it.is_empty());
    let beside = beside.and_then(|name| {
        let files = TEMPLATE_SUFFIXES.map(|it| test_file.with_file_name(format!("{name}.{it}")));
        let folder = Some(test_file.with_file_name(name)).filter(|it| is_terraform_folder(it));
        files.into_iter().find(|it| it.is_file()).or(folder)
    });
    let found = beside.or(Some(parent(test_file)).filter(|it| is_terraform_folder(it)))?;
    Some(normalized(
        folder::template_folder(&found).unwrap_or(&found),
    ))
}

/// The template at `path`, which is relative to the folder of `test_file`.
pub fn named_template(test_file: &Path, path: &str) -> PathBuf {
    normalized(&parent(test_file).join(path))
}

/// The template of an iact3 configuration. `location` is relative to the configuration's folder, or
/// else to the current folder. In a folder, iact3 prefers a `*.template.*` file to Terraform files.
pub fn iact3_template(configuration: &Path, location: Option<&str>) -> PathBuf {
    let beside = named_template(configuration, location.unwrap_or("."));
    let from_here = location.filter(|it| !beside.exists() && Path::new(it).exists());
    let path = from_here.map_or(beside, |it| normalized(Path::new(it)));
    let entries = path.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.sort();
    let with_suffix = |suffix| {
        files
            .iter()
            .find(|it| it.to_string_lossy().ends_with(suffix))
    };
    let suffixes = [".template.json", ".template.yaml", ".template.yml"];
    (suffixes.into_iter().find_map(with_suffix)).map_or(path, |it| normalized(it))
}

fn parent(file: &Path) -> PathBuf {
    normalized(file.parent().unwrap_or(file))
}

/// `path` without its `.` parts, or `.` if nothing else is left.
fn normalized(path: &Path) -> PathBuf {
    let parts = path.components().filter(|it| it.as_os_str() != ".");
    Some(parts.collect::<PathBuf>())
        .filter(|it| !it.as_os_str().is_empty())
        .unwrap_or_else(|| ".".into())
}
