//! Reports the resources that a second plan would change again.

use rostf_engine::{ChangeAction, ResourceChange};
use rostf_template::{Compiled, ReportedDiagnostic, Severity};

use crate::error::Error;

const ADVICE: &str = "A second plan with the same values would change it again, and so would every \
                      deployment. Look for uuid(), timestamp() or bcrypt(); keep such a value in a \
                      random_* or time_static resource, or list the argument in ignore_changes.";

/// Fails if the plan changes any resource. The diagnostics point into `template`.
pub(crate) fn require_no_changes(
    template: &Compiled,
    plan: &[ResourceChange],
) -> Result<(), Error> {
    let changed = plan
        .iter()
        .filter(|change| change.action != ChangeAction::None);
    let errors: Vec<_> = changed.flat_map(|it| errors_for(template, it)).collect();
    if errors.is_empty() {
        return Ok(());
    }
    Err(template.engine_diagnostics(errors).into())
}

/// One error for each changed argument that the template sets. Attributes that the provider
/// computes are skipped. If no such argument changed, one error for the whole resource.
fn errors_for(template: &Compiled, change: &ResourceChange) -> Vec<ReportedDiagnostic> {
    let (address, module) = (change.address.block(), change.address.module_key());
    // For an argument that the template does not set, this is the position of the resource block.
    let position = |argument| {
        let resource = (address.resource_type(), address.name());
        template.argument_location(&module, resource, argument)
    };
    let error = |subject: String, place| ReportedDiagnostic {
        severity: Severity::Error,
        summary: format!("{subject} never settles"),
        detail: ADVICE.to_owned(),
        place,
    };
    let block = position("");
    let errors: Vec<_> = (change.differences.iter())
        .filter_map(|difference| difference.path.split('/').nth(1))
        .filter(|argument| position(argument) != block)
        .map(|argument| error(format!("`{argument}` of {address}"), position(argument)))
        .collect();
    if errors.is_empty() {
        return vec![error(address.to_string(), block)];
    }
    errors
}
