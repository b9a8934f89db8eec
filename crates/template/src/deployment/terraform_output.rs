//! An output as a Terraform state stores it.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use crate::base::secret::MASK;

/// An entry under `outputs` in a Terraform state.
#[derive(Clone, Default, Deserialize)]
pub struct TerraformOutput {
    /// The unmasked value.
    pub value: Value,
    /// Whether Terraform marks the value as sensitive.
    #[serde(default)]
    pub sensitive: bool,
}

impl TerraformOutput {
    /// Whether `name` has the form of a root output that rostf generates to forward a child
    /// module's output.
    pub fn is_generated(name: &str) -> bool {
        // This accepts every prefix that `Wiring::new` can choose.
        name.strip_prefix("rostf").is_some_and(|rest| {
            let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            rest.starts_with('_')
        })
    }

    /// Whether a root output is generated and forwards a value that is not sensitive. The
    /// `sensitive` flag cannot tell this, because generated outputs always have it.
    pub fn forwards_plain_value(name: &str, value: &Value) -> bool {
        Self::is_generated(name) && value["sensitive"] == false
    }
}

impl fmt::Debug for TerraformOutput {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(MASK)
    }
}
