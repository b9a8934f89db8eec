//! Gets providers' schemas, from files or from the providers themselves, and caches them.

mod cache;
mod file;
mod provider;

use std::io;
use std::path::{Path, PathBuf};

use rostf_template::schema::{SchemaError, Schemas};

use self::cache::Cache;
pub use self::provider::SchemaLoadOptions;
#[doc(hidden)]
pub use crate::compat::schema::*;
use crate::error::RunError;
use crate::install::InstallError;

/// Reads each schema once, and keeps it in a form that loads type by type.
///
/// Its methods block. Any number of threads and processes may use one cache at once.
#[derive(Clone, Debug)]
pub struct SchemaStore {
    cache: Cache,
}

/// Why a schema could not be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The operating system refused.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The file or program.
        path: PathBuf,
        /// The system's answer.
        #[source]
        cause: io::Error,
    },
    /// A file holds something else.
    #[error("{} is no schema: {cause}", path.display())]
    Malformed {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        #[source]
        cause: SchemaError,
    },
    /// There is no engine to ask a provider with.
    #[error(transparent)]
    Install(#[from] InstallError),
    /// The engine could not be started.
    #[error(transparent)]
    Run(#[from] RunError),
    /// The provider did not answer.
    #[error("cannot read the schema of {provider}: {reason}")]
    Provider {
        /// Its source and version.
        provider: String,
        /// What the engine said.
        reason: String,
    },
    /// rostf could not set up the run that reads a provider's schema, or could not parse its result.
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
    /// A store in the folder of installed packages, `cache`. Touches nothing yet.
    pub fn new(cache: &Path) -> Self {
        Self {
            cache: Cache::new(cache.join("schemas")),
        }
    }

    /// The schemas in `paths`: outputs of `providers schema -json`, plain or gzipped.
    ///
    /// That output tells no versions. A file's name may, as in `alicloud-1.246.0.json.gz`.
    pub fn read_files(&self, paths: &[PathBuf]) -> Result<Schemas, LoadError> {
        let mut schemas = Schemas::default();
        for path in paths {
            schemas.extend(file::read(&self.cache, path)?);
        }
        Ok(schemas)
    }
}
