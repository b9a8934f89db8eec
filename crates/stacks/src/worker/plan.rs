//! Making a plan, and masking its changes and its drift so that they can be shown.

use std::collections::{BTreeMap, BTreeSet};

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
        sensitive_values: plan.sensitive_values.clone(),
        real_addresses: (plan.changes.iter())
            .map(|it| (transcript.mask.address(&it.address), it.address.clone()))
            .filter(|(shown, real)| shown != real)
            .collect(),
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
    let imported: BTreeSet<_> = imports.iter().map(|import| &import.address).collect();
    let mut resources = plan.changes.clone();
    for change in &mut resources {
        if imported.contains(&change.address) && change.action == ChangeAction::None {
            change.action = ChangeAction::Import;
        }
        mask.resource_change(change);
    }
    let declared = deployment.compiled().outputs();
    // A generated output is shown as the child module's output that it forwards.
    let shown = |change: &OutputChange| match &change.forwarded {
        Some(child) if declared.iter().all(|o| o.name() != change.name) => (**child).clone(),
        _ => change.clone(),
    };
    let mut outputs: Vec<_> = plan.output_changes.iter().map(shown).collect();
    for change in &mut outputs {
        mask.output_change(change);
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
    let only: BTreeSet<_> = only.iter().collect();
    let drifted: BTreeMap<_, _> = plan.drift.iter().map(|it| (&it.address, it)).collect();
    let instances = transcript.state.iter().flat_map(|state| state.instances());
    let wanted = instances.filter(|instance| only.is_empty() || only.contains(&instance.address));
    wanted
        .map(|instance| {
            let (status, expected, actual, differences) = match drifted.get(&instance.address) {
                None => {
                    let attributes = mask.attributes(instance);
                    (
                        ResourceDriftStatus::InSync,
                        attributes.clone(),
                        attributes,
                        Vec::new(),
                    )
                }
                Some(&drift) => {
                    let mut drift = drift.clone();
                    mask.drift(&mut drift);
                    let status = match drift.deleted {
                        true => ResourceDriftStatus::Deleted,
                        false => ResourceDriftStatus::Modified,
                    };
                    (status, drift.expected, drift.actual, drift.differences)
                }
            };
            let id = instance.id.as_deref().unwrap_or_default();
            ResourceDrift {
                address: mask.address(&instance.address),
                physical_id: mask.id(&instance.address, id),
                status,
                expected,
                actual,
                differences,
            }
        })
        .collect()
}
