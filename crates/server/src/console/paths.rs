//! The paths that handlers redirect to.

use rostf_stacks::StackId;

pub(crate) const HOME: &str = "/console/stacks";
pub(crate) const SIGN_IN: &str = "/console/sign-in";

pub(crate) fn stack(id: StackId) -> String {
    format!("/console/stacks/{id}")
}
