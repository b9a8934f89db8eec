//! A stack's outputs, from Terraform's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Deployment, TerraformOutput, masking};
use crate::base::budget::Budget;
use crate::base::secret::MASK;
use crate::base::text::Text;
use crate::language::condition::{Evaluator, Halt};
use crate::language::output::{Origin, Output};

/// An output with its value, safe to show and to store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StackOutput {
    /// The output's name.
    pub name: String,
    /// Null if Terraform has none. A secret parameter's value inside it is replaced by [`MASK`].
    pub value: Value,
    /// Whether the whole value is [`MASK`] in place of a secret.
    pub masked: bool,
    /// The `Description`.
    pub description: Option<Text>,
    /// The `Label`.
    pub label: Option<Text>,
    /// Why its `Value` could not be evaluated.
    pub error: Option<String>,
}

impl Deployment {
    /// Every output of the template, in its order, given the outputs in the stack's state.
    pub fn outputs(&self, terraform: &BTreeMap<String, TerraformOutput>) -> Vec<StackOutput> {
        let budget = Budget::default();
        let logic = &self.compiled().interface().logic;
        let evaluator = Evaluator::new(logic, &self.0.values, self.identity(), &budget);
        let finish = |output: &Output| {
            let (found, error) = match self.find(output, terraform, &evaluator) {
                Ok(found) => (found, None),
                Err(error) => (TerraformOutput::default(), Some(error)),
            };
            let masked = found.sensitive || output.is_secret();
            StackOutput {
                name: output.name().to_owned(),
                value: if masked {
                    MASK.into()
                } else {
                    masking::hide(&found.value, self.secrets())
                },
                masked,
                description: output.description(),
                label: output.label(),
                error,
            }
        };
        self.compiled().outputs().iter().map(finish).collect()
    }

    fn find(
        &self,
        output: &Output,
        terraform: &BTreeMap<String, TerraformOutput>,
        evaluator: &Evaluator<'_>,
    ) -> Result<TerraformOutput, String> {
        match &output.origin {
            Origin::Root => Ok(terraform.get(output.name()).cloned().unwrap_or_default()),
            Origin::Module(_) => Ok(self
                .0
                .wiring
                .forwarded(output, terraform)
                .unwrap_or_default()),
            Origin::Computed(expression) => {
                let sensitive = self.compiled().involves_secret(expression);
                match evaluator.value(expression) {
                    Ok(value) => Ok(TerraformOutput { value, sensitive }),
                    Err(Halt::Failed(failure)) => Err(failure.message(sensitive)),
                    Err(Halt::Undecided) => Err("a parameter has no value".to_owned()),
                }
            }
        }
    }
}
