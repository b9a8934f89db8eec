//! The levels and the result of a validation that uses a template's providers.

use rostf_template::Diagnostics;
use rostf_template::schema::Unchecked;

/// Which checks [`Account::validate_with_engine`](crate::Account::validate_with_engine) makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidationLevel {
    /// Validate the template against its providers' schemas. If the schemas are cached, no process
    /// is started.
    Schemas,
    /// Run the engine's own `validate`.
    Engine,
}

/// The warnings about a valid template, and the parts that could not be checked.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Validation {
    pub warnings: Diagnostics,
    pub unchecked: Vec<Unchecked>,
}
