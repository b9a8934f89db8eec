//! Applies Alibaba Cloud's own rules to the objects of a simulated stack.

use rostf_engine::simulation::simulated_objects;
use rostf_stacks::{Account, StackId};
use rostf_template::{Compiled, without_ignored};

use crate::error::Error;

/// Fails if the cloud would refuse an object of `stack`, unless a comment in `template` or the list
/// `ignored_rules` names the rule.
pub(crate) async fn require_accepted(
    account: &Account,
    stack: StackId,
    template: &Compiled,
    sampled_parameters: &[String],
    ignored_rules: &[&str],
) -> Result<(), Error> {
    let state = match account.pull_state(stack, None).await {
        // An engine writes no state for a template that creates nothing.
        Err(rostf_stacks::Error::NotFound(..)) => return Ok(()),
        state => state?,
    };
    let found = template.check_cloud_rules(&simulated_objects(&state), sampled_parameters);
    let mut found = without_ignored(&found);
    found.retain(|diagnostic, _| !ignored_rules.contains(&diagnostic.code));
    match found.is_empty() {
        true => Ok(()),
        false => Err(found.into()),
    }
}
