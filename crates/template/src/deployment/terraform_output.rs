//! An output as a Terraform state stores it.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use crate::base::secret::MASK;

/// An entry under `outputs` in a Terraform state.
#[derive(Clone, Default, Deserialize)]
pub struct TerraformOutput {
    /// The value in clear.
    pub value: Value,
    /// Whether Terraform holds it to be sensitive.
    #[serde(default)]
    pub sensitive: bool,
}

impl TerraformOutput {
    /// Whether a root output has the kind of name that carries a child module's output.
    pub fn is_generated(name: &str) -> bool {
        // This accepts every prefix that `Wiring::new` can choose.
        name.strip_prefix("rostf").is_some_and(|rest| {
            let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            rest.starts_with('_')
        })
    }

    /// Whether a root output only carries a child module's output that is no secret. Such a
    /// generated output is marked `sensitive` whatever it carries.
    pub fn forwards_plain_value(name: &str, value: &Value) -> bool {
        Self::is_generated(name) && value["sensitive"] == false
    }
}

impl fmt::Debug for TerraformOutput {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(MASK)
    }
}
