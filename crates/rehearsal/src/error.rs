//! The error type of this crate.

use std::io;

use rostf_engine::schema::LoadError;
use rostf_template::Diagnostics;

/// Why a simulation cannot start, or why one step of a rehearsal failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The template does not match its providers' schemas, the cloud would refuse one of its
    /// values, or a second plan changes a resource.
    #[error("the template has errors")]
    InvalidTemplate(Box<Diagnostics>),
    /// An option of the simulation selects no resource. `suggestion` is a similar address.
    #[error("the template has no simulated resource `{selector}`")]
    UnknownResource {
        selector: String,
        suggestion: Option<String>,
    },
    /// A fixed value does not match the schema of its attribute.
    #[error("--fix: {0}")]
    InvalidFixedValue(String),
    #[error("cannot make a temporary folder: {0}")]
    TempDir(#[source] io::Error),
    #[error(transparent)]
    Schema(#[from] LoadError),
    #[error(transparent)]
    Api(#[from] rostf_api::Error),
}

impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::InvalidTemplate(Box::new(diagnostics))
    }
}

impl From<rostf_stacks::Error> for Error {
    fn from(error: rostf_stacks::Error) -> Self {
        Self::Api(error.into())
    }
}
