//! Writes a packed folder to a template file.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rostf_template::Policy;

use super::layout::is_outline;
use super::pack::PackedFolder;
use super::write;
use crate::edit::FileFormat;
use crate::error::Error;

/// A template file that is ready to be written.
pub struct PackOutput {
    path: PathBuf,
    text: String,
}

impl PackedFolder {
    /// Whether writing to `file` converts the template to a format that loses its comments.
    pub fn loses_comments(&self, file: &Path) -> bool {
        self.conversion_for(file).is_some() && self.template.has_comments()
    }

    /// Prepares the template for `file`, in the format that the suffix of `file` indicates.
    pub fn output(&self, file: &Path, policy: &Policy) -> Result<PackOutput, Error> {
        let text = match self.conversion_for(file) {
            None => self.template.text(),
            Some(format) => {
                let converted = self.template.converted(format);
                let text = converted
                    .map_err(|_| Error::Uneditable(file.into()))?
                    .text();
                // Escapes make the text longer, so the converted template may be too large.
                let name = file.display().to_string();
                rostf_template::check(&name, text.as_bytes(), policy).compile()?;
                text
            }
        };
        let path = self.resolve_output(file)?;
        Ok(PackOutput { path, text })
    }

    /// The format to convert to, if `file` needs a conversion. No conversion is needed if the
    /// suffixes of `file` and of the sections file indicate the same format, even if the sections
    /// are JSON in a `.yml` file.
    fn conversion_for(&self, file: &Path) -> Option<FileFormat> {
        FileFormat::of_path(file).filter(|&format| {
            self.template.format() != format && self.sections_format != Some(format)
        })
    }

    /// The file to replace. If `file` is a link, its target is replaced and the link stays.
    fn resolve_output(&self, file: &Path) -> Result<PathBuf, Error> {
        const TERRAFORM_SUFFIXES: [&str; 4] = ["tf", "tofu", "tfvars", "tfstate"];
        let target = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let is_target = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == target);
        let is_terraform_suffix = |suffix| TERRAFORM_SUFFIXES.map(OsStr::new).contains(&suffix);
        let reason = if target.symlink_metadata().is_ok_and(|it| !it.is_file()) {
            "is not a file"
        } else if target.extension().is_some_and(is_terraform_suffix) {
            "has the suffix of a Terraform file"
        } else if self.inputs.iter().any(is_target) || is_outline(file) {
            "is a source, not a template"
        } else {
            return Ok(target);
        };
        let path = file.to_owned();
        Err(Error::InvalidOutput { path, reason })
    }
}

impl PackOutput {
    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Whether the file already has exactly this content.
    pub fn is_up_to_date(&self) -> bool {
        write::has_content(&self.path, &self.text)
    }

    pub fn write(&self) -> Result<(), Error> {
        write::atomically(&self.path, &self.text)
    }
}
