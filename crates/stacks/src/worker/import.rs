//! Plans the import of existing objects.

use rostf_engine::{Address, ChangeAction, Command, PlanMode};

use super::failure::SessionError;
use super::intent::Intent;
use super::session::EngineSession;
use crate::model::{Error, Import};
use crate::runner::Plan;

/// Makes a plan that also imports `imports`, which may be empty.
///
/// With `import` blocks the plan itself imports the objects. Without them, the `import` command
/// first adds the objects to the session's copy of the state.
pub(super) async fn plan_with_imports(
    session: &mut EngineSession<'_>,
    replace: &[Address],
    imports: &[Import],
) -> Result<Plan, SessionError> {
    if imports.is_empty() {
        return session.plan(PlanMode::Normal, replace).await;
    }
    let missing = not_yet_imported(session, imports)?;
    if !session.workdir().add_import_blocks(&missing)? {
        for Import { address, id } in missing {
            session.run(Command::Import { address, id }).await?;
        }
    }
    let mut plan = session.plan(PlanMode::Normal, replace).await?;
    Intent::Import(imports).check(&plan.changes, session.transcript.state.as_ref())?;
    // An object that is imported and then changed is shown as an update on every engine.
    for change in &mut plan.changes {
        let is_requested = imports.iter().any(|it| it.address == change.address);
        if is_requested && change.action == ChangeAction::Import && !change.differences.is_empty() {
            change.action = ChangeAction::Update;
        }
    }
    Ok(plan)
}

/// Leaves out the imports that are already done, so that a failed import can be repeated. Fails if
/// an address has another object, because the engine would ignore that import.
fn not_yet_imported(session: &EngineSession<'_>, imports: &[Import]) -> Result<Vec<Import>, Error> {
    let state = session.transcript.state.as_ref();
    let mut missing = Vec::new();
    for import in imports {
        match state.and_then(|state| state.instance(&import.address)) {
            None => missing.push(import.clone()),
            Some(existing) if existing.id.as_ref() == Some(&import.id) => {}
            Some(existing) => {
                return Err(Error::NotApplicable(format!(
                    "Nothing was imported: the stack already has an object at {}. Import to \
                     another address.",
                    existing.address
                )));
            }
        }
    }
    Ok(missing)
}
