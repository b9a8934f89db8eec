//! The error type of this crate.

use std::io;
use std::path::{Path, PathBuf};
use std::string::FromUtf8Error;

use rostf_engine::RunError;
use rostf_engine::install::InstallError;
use rostf_engine::schema::LoadError;
use rostf_template::Diagnostics;

/// Why a file or a folder could not be read, checked or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot search {0}")]
    Search(#[source] ignore::Error),
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },

    #[error("{name} is larger than 1 MiB")]
    TomlTooLarge { name: String },
    #[error("{name} is not UTF-8 text")]
    TomlEncoding { name: String, source: FromUtf8Error },
    /// The parser's error is not kept as the source. That error quotes the line, and the line may
    /// contain a credential.
    #[error("{name}:{line}: {message}")]
    TomlInvalid {
        name: String,
        line: usize,
        message: String,
    },

    #[error("the template has errors")]
    InvalidTemplate(Box<Diagnostics>),
    #[error("--transform is for a folder; a template names its own Transform")]
    TransformForFile,
    #[error("{} has no .tf file", .0.display())]
    NoTerraformFiles(PathBuf),
    #[error("both {} and {} hold sections; keep one", .0.display(), .1.display())]
    TwoSectionsFiles(PathBuf, PathBuf),
    #[error("{} leads out of the folder by a link", .0.display())]
    LinkLeavesFolder(PathBuf),
    /// A Workspace path has one content on disk and a different content in the sections file.
    #[error("{path} is a file, and has other text in {}", sections_file.display())]
    ConflictingContent {
        path: String,
        sections_file: PathBuf,
    },
    /// The template's text cannot be changed without changing its meaning.
    #[error("cannot edit the Workspace of {}", .0.display())]
    Uneditable(PathBuf),

    #[error("{} {reason}; name another with -o", path.display())]
    InvalidOutput { path: PathBuf, reason: &'static str },
    #[error("{} is not a folder", .0.display())]
    NotAFolder(PathBuf),
    #[error("{0} is a Terraform folder already")]
    AlreadyTerraformFolder(String),
    #[error("this would overwrite {}; nothing was written", .0.join(", "))]
    WouldOverwrite(Vec<String>),
    /// A link, or an entry of the wrong type, is where a file or a folder must be written.
    #[error("{} {reason}; nothing was written", path.display())]
    PathBlocked { path: PathBuf, reason: &'static str },

    #[error(transparent)]
    Schema(#[from] LoadError),
    #[error(transparent)]
    Install(#[from] InstallError),
    #[error(transparent)]
    Engine(#[from] RunError),
    #[error("cannot talk to the editor: {0}")]
    LspTransport(#[source] io::Error),
}

impl Error {
    pub(crate) fn read(path: &Path, source: io::Error) -> Self {
        let path = path.to_owned();
        Self::Read { path, source }
    }
}

impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::InvalidTemplate(Box::new(diagnostics))
    }
}
