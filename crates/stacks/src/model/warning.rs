//! The warnings of an engine, as they are shown to users.

use rostf_engine::Address;
use rostf_template::Compiled;
use serde::{Deserialize, Serialize};

use super::engine_error::{EngineError, locate_errors};

/// A warning of the engine or of a provider, such as the message of a failed `check` block. Its
/// secrets are masked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    pub summary: String,
    /// An explanation; may be empty.
    pub detail: String,
    /// The resource that the warning is about.
    pub address: Option<Address>,
    /// The position in the user's file, as `FILE:LINE:COLUMN`.
    pub location: Option<String>,
}

impl Warning {
    /// Converts a stored warning, and finds its position in `template`.
    pub(crate) fn locate(stored: EngineError, template: &Compiled) -> Self {
        let mut warning = Self {
            summary: stored.summary.clone(),
            detail: stored.detail.clone(),
            address: stored.address.clone(),
            location: None,
        };
        if let Some(record) = locate_errors(vec![stored], template).records().next() {
            // The message also names the file if that file is not part of the template.
            record.message.clone_into(&mut warning.summary);
            if let (Some(file), Some(line), Some(column)) =
                (record.file, record.line, record.column)
            {
                warning.location = Some(format!("{file}:{line}:{column}"));
            }
        }
        warning
    }
}
