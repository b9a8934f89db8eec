//! Creates a first template, and a first test, for a new user.

use std::path::{Path, PathBuf};

use rostf_template::{Policy, Transform};

use super::layout::is_terraform_folder;
use super::unpack::unpack;
use super::write;
use crate::edit::{FileFormat, Files, TemplateText};
use crate::error::Error;
use crate::input::{self, Input};

/// This template deploys with every Transform, and needs no cloud account.
const STARTER: &str = include_str!("starter.yml");
const STARTER_TEST: &str = include_str!("starter.test.yml");

/// Writes the starter template to `path`: as one file if `path` has a YAML or JSON suffix, and
/// otherwise as a folder. Existing content is overwritten only with `force`.
pub fn init(path: &Path, transform: Transform, force: bool, policy: &Policy) -> Result<(), Error> {
    let format = FileFormat::of_path(path);
    let starter = TemplateText::parse(STARTER).and_then(|it| it.with_transform(transform));
    let starter = match format {
        Some(FileFormat::Json) => starter.and_then(|it| it.converted(FileFormat::Json)),
        _ => starter,
    };
    let text = starter.expect("the starter is a valid template").text();

    if let Some(file) = path.file_name().filter(|_| format.is_some()) {
        let files = Files::from([(file.to_string_lossy().into(), text)]);
        return write::all_or_none(path.parent().unwrap_or(Path::new("")), &files, force);
    }
    let name = input::display_name(path);
    if is_terraform_folder(path) && !force {
        return Err(Error::AlreadyTerraformFolder(name));
    }
    let bytes = text.into();
    unpack(&Input { name, bytes }, path, force, policy).map(drop)
}

/// Writes a test for the starter template at `template`, and returns the test's path. Without
/// `force`, a test file that exists is kept, and the result is `None`.
pub fn init_test(template: &Path, force: bool) -> Result<Option<PathBuf>, Error> {
    let path = match FileFormat::of_path(template) {
        Some(_) => template.with_extension("test.yml"),
        None => template.join("rostf.test.yml"),
    };
    if path.symlink_metadata().is_ok() && !force {
        return Ok(None);
    }
    write::atomically(&path, STARTER_TEST)?;
    Ok(Some(path))
}
