//! Loads provider schemas from files or from installed providers, and caches them.

mod cache;
mod file;
mod provider;

use std::io;
use std::path::{Path, PathBuf};

use rostf_template::schema::{SchemaError, Schemas};

use self::cache::SchemaCache;
pub use self::provider::SchemaLoadOptions;
#[doc(hidden)]
pub use crate::compat::schema::*;
use crate::error::RunError;
use crate::install::InstallError;

/// Loads provider schemas, and caches them in an indexed format from which each resource type can
/// be read separately.
///
/// The methods are blocking. Several threads and processes can share one cache.
#[derive(Clone, Debug)]
pub struct SchemaStore {
    cache: SchemaCache,
}

/// An error in loading a schema.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// A schema file or a provider binary cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The path of the file or binary.
        path: PathBuf,
        /// The error from the operating system.
        #[source]
        cause: io::Error,
    },
    /// A file does not contain a valid schema.
    #[error("{} is no schema: {cause}", path.display())]
    Malformed {
        /// The path of the file.
        path: PathBuf,
        /// The parse error.
        #[source]
        cause: SchemaError,
    },
    /// The engine, or another package that is needed, could not be installed.
    #[error(transparent)]
    Install(#[from] InstallError),
    /// The engine could not be started.
    #[error(transparent)]
    Run(#[from] RunError),
    /// The engine did not return the provider's schema.
    #[error("cannot read the schema of {provider}: {reason}")]
    Provider {
        /// The provider's source address and version.
        provider: String,
        /// The reason, usually the engine's error messages.
        reason: String,
    },
    /// The run that reads a schema could not be set up, or its result could not be parsed.
    #[error("cannot read the schema of {provider}: {source}")]
    ProviderRun {
        /// The provider's source address and version.
        provider: String,
        /// The underlying error.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl LoadError {
    fn unreadable(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Unreadable {
            path: path.to_owned(),
            cause,
        }
    }
}

impl SchemaStore {
    /// Creates a store under `cache`, the folder of installed packages. Does not access the disk.
    pub fn new(cache: &Path) -> Self {
        Self {
            cache: SchemaCache::new(cache.join("schemas")),
        }
    }

    /// Reads schema files. Each file is the output of `providers schema -json`, optionally gzipped.
    ///
    /// That output contains no provider versions. The version is taken from the file name if it has
    /// one, as in `alicloud-1.246.0.json.gz`.
    pub fn read_files(&self, paths: &[PathBuf]) -> Result<Schemas, LoadError> {
        let mut schemas = Schemas::default();
        for path in paths {
            schemas.extend(file::read(&self.cache, path)?);
        }
        Ok(schemas)
    }
}
