//! Destroys a stack's resources, except the retained ones.

use rostf_engine::{Address, Command, PlanMode};

use super::failure::SessionError;
use super::intent::{Intent, Retained};
use super::session::EngineSession;
use super::transcript::Transcript;
use crate::runner::ReportedError;

/// Whether the stack has an object that is not retained.
pub(super) fn has_objects_to_destroy(transcript: &Transcript, retain: &[Address]) -> bool {
    let in_state = transcript.state.iter().flat_map(|state| state.objects());
    let in_journal = transcript.journal.importable();
    (in_state.map(|it| &it.address))
        .chain(in_journal.iter().map(|(address, _)| address))
        .any(|address| !retain.contains(address))
}

pub(super) async fn destroy(
    session: &mut EngineSession<'_>,
    retain: &[Address],
) -> Result<(), SessionError> {
    // An `import` block would give the engine an object that is retained or was never imported.
    session.workdir().remove_import_blocks()?;
    session.hide_from_engine(retain)?;
    import_journaled(session, retain).await?;
    session.transcript.touched_resources = false;
    let result = match retain {
        [] => session.run(Command::Destroy).await.map(drop),
        _ => destroy_all_except(session, retain).await,
    };
    let is_prevented = session.transcript.errors.iter().any(is_prevent_destroy);
    let result = match result {
        // A destroy first evaluates the configuration, so an error that made an earlier apply fail
        // can also make the destroy fail. If the engine has not begun work on any resource, try
        // again without a refresh. That destroys exactly the objects in the state.
        Err(SessionError::Failed) if !session.transcript.touched_resources && !is_prevented => {
            session.run(Command::DestroyUnrefreshed).await.map(drop)
        }
        result => result,
    };
    let errors = session.transcript.errors.iter_mut();
    errors
        .filter(|it| is_prevent_destroy(it))
        .for_each(explain_prevent_destroy);
    result
}

async fn import_journaled(
    session: &mut EngineSession<'_>,
    retain: &[Address],
) -> Result<(), SessionError> {
    let journaled = session.transcript.journal.importable();
    let lost = session.import_journaled().await?;
    // Remove the imported resources from the journal now. After they are destroyed, no state will
    // contain them, so nothing else would remove them.
    for (address, _) in journaled {
        if !lost.contains(&address) && !retain.contains(&address) {
            session.transcript.journal.forget(&address);
        }
    }
    Ok(())
}

async fn destroy_all_except(
    session: &mut EngineSession<'_>,
    retain: &[Address],
) -> Result<(), SessionError> {
    let Transcript { state, journal, .. } = &*session.transcript;
    let retained = Retained::new(retain, state.as_ref(), journal);
    let start = state.as_ref().map(|state| state.without(retain));
    // The state is checked before planning, because a destroy without a refresh follows if no plan
    // can be made.
    Intent::Retain(&retained).check(&[], start.as_ref())?;
    let plan = session.plan(PlanMode::Destroy, &[]).await?;
    Intent::Retain(&retained).check(&plan.changes, start.as_ref())?;
    session.run(Command::ApplyPlan(plan.file)).await.map(drop)
}

fn is_prevent_destroy(error: &ReportedError) -> bool {
    error.summary.ends_with("cannot be destroyed") && error.detail.contains("prevent_destroy")
}

/// Replaces the engine's advice, which names options that rostf does not have.
fn explain_prevent_destroy(error: &mut ReportedError) {
    let cause = error
        .detail
        .split("To avoid this")
        .next()
        .unwrap_or_default();
    error.detail = format!(
        "{} Deploy the template without `prevent_destroy` and delete the stack again, or retain \
         the resource.",
        cause.trim_end()
    );
}
