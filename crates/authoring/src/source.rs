//! Reads a template from a file or from a Terraform folder.

use std::path::Path;

use rostf_template::{Analysis, MAX_TEMPLATE_BYTES, Origins, Policy};

use crate::error::Error;
use crate::folder::{self, PackOptions, PackedFolder};
use crate::input::{self, Input};

/// A template that was read and is not yet checked.
pub enum TemplateSource {
    File(Input),
    Folder(Box<PackedFolder>),
}

impl TemplateSource {
    /// Reads a file or standard input, or packs a folder in memory.
    pub fn read(path: &Path, options: PackOptions) -> Result<Self, Error> {
        match folder::template_folder(path) {
            Some(folder) => Ok(Self::Folder(Box::new(folder::pack(folder, options, None)?))),
            None if options.transform.is_some() => Err(Error::TransformForFile),
            None => input::read(path, MAX_TEMPLATE_BYTES).map(Self::File),
        }
    }

    /// The name of the template in messages.
    pub fn name(&self) -> &str {
        match self {
            Self::File(file) => &file.name,
            Self::Folder(packed) => &packed.name,
        }
    }

    pub fn check(&self, policy: &Policy) -> Analysis {
        match self {
            Self::File(file) => rostf_template::check(&file.name, &file.bytes, policy),
            Self::Folder(packed) => packed.check(policy),
        }
    }

    /// The files on disk that a folder's template was packed from. Empty for a template file.
    pub fn into_origins(self) -> Origins {
        match self {
            Self::File(_) => Origins::default(),
            Self::Folder(packed) => packed.origins,
        }
    }
}
