//! Applies Alibaba Cloud's own rules to the objects of a simulated stack.

use rostf_engine::simulation::simulated_objects;
use rostf_template::without_ignored;

use crate::error::Error;
use crate::prepared::StackInputs;
use crate::stack::SimulatedStack;

/// Fails if the cloud would refuse an object of `stack`, which was deployed with `inputs`, unless a
/// comment in the template or the list `ignored_rules` names the rule.
pub(crate) async fn require_accepted(
    stack: &SimulatedStack,
    inputs: &StackInputs,
    ignored_rules: &[&str],
) -> Result<(), Error> {
    let Some(state) = stack.state().await? else {
        return Ok(());
    };
    let objects = simulated_objects(&state);
    let found = (inputs.template).check_cloud_rules(&objects, &inputs.sampled_parameters);
    let mut found = without_ignored(&found);
    found.retain(|diagnostic, _| !ignored_rules.contains(&diagnostic.code));
    match found.is_empty() {
        true => Ok(()),
        false => Err(found.into()),
    }
}
