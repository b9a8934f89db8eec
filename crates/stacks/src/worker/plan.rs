//! Making a plan, and masking its changes and its drift so that they can be shown.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rostf_engine::{Address, ChangeAction, OutputChange};
use rostf_template::Deployment;

use super::failure::{SessionError, masked_warnings};
use super::import::plan_with_imports;
use super::session::EngineSession;
use super::transcript::Transcript;
use crate::mask::{Mask, deployment_secrets};
use crate::model::{
    Changes, Import, ResourceDrift, ResourceDriftStatus, Result, SavedPlan, Warning,
};
use crate::runner::Plan;

/// Makes a plan for `deployment`. The imports change only the session's copy of the state.
pub(crate) async fn make_plan(
    session: &mut EngineSession<'_>,
    deployment: &Deployment,
    replace: &[Address],
    imports: &[Import],
) -> Result<(Changes, SavedPlan), SessionError> {
    session.import_journaled().await?;
    let plan = plan_with_imports(session, replace, imports).await?;
    let transcript = &*session.transcript;
    let changed = transcript
        .state
        .as_ref()
        .filter(|_| transcript.state_is_new);
    let saved = SavedPlan {
        file: STANDARD.encode(&plan.file),
        state: changed.map(|state| String::from_utf8_lossy(state.bytes()).into_owned()),
        imports: imports.to_vec(),
        secrets: deployment_secrets(deployment).collect(),
    };
    let mut changes = masked_changes(&plan, deployment, imports, &transcript.mask);
    changes.warnings = (masked_warnings(transcript).into_iter())
        .map(|warning| Warning::locate(warning, deployment.compiled()))
        .collect();
    Ok((changes, saved))
}

fn masked_changes(
    plan: &Plan,
    deployment: &Deployment,
    imports: &[Import],
    mask: &Mask,
) -> Changes {
    let mut resources = plan.changes.clone();
    for change in &mut resources {
        let imported = imports
            .iter()
            .any(|import| import.address == change.address);
        if imported && change.action == ChangeAction::None {
            change.action = ChangeAction::Import;
        }
        change.id = change.id.as_deref().map(|id| mask.text(id));
        (change.before, change.after) = (mask.value(&change.before), mask.value(&change.after));
        mask.differences(&mut change.differences);
    }
    let declared = deployment.compiled().outputs();
    // A generated output is shown as the child module's output that it forwards.
    let shown = |change: &OutputChange| match &change.forwarded {
        Some(child) if declared.iter().all(|o| o.name() != change.name) => (**child).clone(),
        _ => change.clone(),
    };
    let mut outputs: Vec<_> = plan.output_changes.iter().map(shown).collect();
    for change in &mut outputs {
        change.sensitive |= declared
            .iter()
            .any(|o| o.name() == change.name && o.is_secret());
        for value in [&mut change.before, &mut change.after] {
            let hide = change.sensitive && !value.is_null();
            *value = if hide {
                Mask::HIDDEN.into()
            } else {
                mask.value(value)
            };
        }
    }
    Changes {
        resources,
        outputs,
        ..Changes::default()
    }
}

/// The drift that `plan` found for each resource in the transcript's state. If `only` is not empty,
/// only those resources are included.
pub(super) fn masked_drift(
    transcript: &Transcript,
    plan: &Plan,
    only: &[Address],
) -> Vec<ResourceDrift> {
    let mask = &transcript.mask;
    let instances = transcript.state.iter().flat_map(|state| state.instances());
    let wanted = instances.filter(|instance| only.is_empty() || only.contains(&instance.address));
    wanted
        .map(|instance| {
            let found = plan
                .drift
                .iter()
                .find(|drift| drift.address == instance.address);
            let unchanged = instance.masked_attributes();
            let mut differences = found
                .map(|drift| drift.differences.clone())
                .unwrap_or_default();
            mask.differences(&mut differences);
            ResourceDrift {
                address: instance.address.clone(),
                physical_id: mask.text(instance.id.as_deref().unwrap_or_default()),
                status: match found {
                    None => ResourceDriftStatus::InSync,
                    Some(drift) if drift.deleted => ResourceDriftStatus::Deleted,
                    Some(_) => ResourceDriftStatus::Modified,
                },
                expected: mask.value(found.map_or(&unchanged, |drift| &drift.expected)),
                actual: mask.value(found.map_or(&unchanged, |drift| &drift.actual)),
                differences,
            }
        })
        .collect()
}
