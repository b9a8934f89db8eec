//! Moves a server's diagnostics about values to the files in which the user wrote those values.

use rostf_stacks::DeployRequest;
use rostf_template::{Diagnostics, Policy, StackIdentity, check_packed};
use serde_json::json;

use crate::error::Error;

/// A server gets values without their positions, so its diagnostics point at the template's
/// parameters. This binds the values again in this process, and takes the position from each local
/// diagnostic that has the same rule and message. The server's decision does not change.
pub(super) fn locate_values(mut error: Error, request: &DeployRequest) -> Error {
    if let Error::Server(refusal) = &mut error
        && !refusal.diagnostics.is_empty()
        && let Some(local) = value_diagnostics(request)
    {
        for remote in &mut refusal.diagnostics {
            let same = (local.records())
                .find(|it| remote["rule"] == it.rule && remote["message"] == it.message);
            if let Some(record) = same {
                *remote = json!(record);
            }
        }
    }
    error
}

fn value_diagnostics(request: &DeployRequest) -> Option<Diagnostics> {
    let template = request.template.as_ref()?;
    let (name, text) = (&template.name, template.text.as_bytes());
    let analysis = check_packed(name, text, &template.packed_from, &Policy::default());
    let compiled = analysis.compile().ok()?;
    compiled
        .bind(&request.values, &StackIdentity::default())
        .err()
}
