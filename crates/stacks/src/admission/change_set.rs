//! The requests that create, execute and delete a change set.

use std::collections::BTreeSet;

use super::approval::find_waiting_change_set;
use super::transaction::{admit, admit_validated};
use super::validation::validate;
use crate::context::AccountContext;
use crate::database::Connection;
use crate::model::{
    ChangeSet, ChangeSetId, ChangeSetKind, ChangeSetStage, DeployRequest, Error, Import,
    NewChangeSet, OperationKind, PatchBase, Result, Role, Stack, StackPatch, StackStatus,
    StackTarget, StartedOperation, Tags, Task, Timestamp, check_limit,
};
use crate::store;

const MAX_CHANGE_SETS: usize = 20;

const MAX_DESCRIPTION_BYTES: usize = 1024;

/// Starts the operation that plans a change set. A new stack has the status `REVIEW_IN_PROGRESS`
/// until the change set is executed.
pub(crate) async fn create_change_set(
    account: &AccountContext,
    target: StackTarget,
    request: DeployRequest,
    NewChangeSet {
        name,
        description,
        imports,
        reuse_waiting,
    }: NewChangeSet,
) -> Result<(ChangeSetId, StartedOperation)> {
    check_limit(
        MAX_DESCRIPTION_BYTES,
        description.len(),
        "bytes in a description",
    )?;
    // Whoever can import an object can then change or destroy it, wherever it came from.
    if !imports.is_empty() {
        account.require_for(Role::Administer, "an import")?;
    }
    check_imports(&imports, &request)?;
    let transition = |stack: &Stack| ChangeSetKind::of(stack, &imports).operation().1;
    let sets_versions = request.upgrade || request.rollback.is_some();
    let validated = validate(account, target, request, transition).await?;
    if reuse_waiting
        && let Some(set) =
            find_waiting_change_set(account, &validated, &imports, sets_versions).await?
    {
        return Ok((set.id, account.operation(set.planning).await?.started()));
    }
    let mut admission = admit_validated(account, &validated).await?;
    let set = ChangeSet {
        id: ChangeSetId::random(),
        stack: validated.stack.id,
        name,
        description,
        kind: ChangeSetKind::of(&validated.stack, &imports),
        stage: ChangeSetStage::Planning,
        status_reason: String::new(),
        planning: admission.operation(),
        created_at: Timestamp::now(),
        revision: validated.revision.id,
        patch: validated.patch,
    };
    let (db, _) = admission.parts();
    store::change_set::insert(db, &set).await?;
    check_limit(
        MAX_CHANGE_SETS,
        store::change_set::list(db, set.stack).await?.len(),
        "change sets on a stack",
    )?;
    let task = Task::Plan {
        change_set: set.id,
        replace: validated.replace,
        imports,
    };
    let planning = admission.start(OperationKind::Plan, set.revision, task);
    Ok((set.id, planning.await?))
}

fn check_imports(imports: &[Import], request: &DeployRequest) -> Result<()> {
    if !imports.is_empty() && !request.replace.is_empty() {
        return Err(Error::Invalid(
            "an import cannot replace resources; import first, and replace them in an update"
                .into(),
        ));
    }
    let mut seen = BTreeSet::new();
    for Import { address, id } in imports {
        let problem = if !address.is_managed() {
            "it is a data source"
        } else if id.is_empty() {
            "its id is empty"
        } else if !seen.insert(address) {
            "it is given twice"
        } else {
            continue;
        };
        return Err(Error::Invalid(format!(
            "{address} cannot be imported, because {problem}"
        )));
    }
    Ok(())
}

/// Starts to apply exactly the plan of a change set, and deletes the stack's other change sets.
pub(crate) async fn execute_change_set(
    account: &AccountContext,
    id: ChangeSetId,
) -> Result<StartedOperation> {
    let mut admission = admit(account, account.change_set(id).await?.stack).await?;
    let (db, stack) = admission.parts();
    let set = store::change_set::load(db, id).await?;
    account.require_revision(db, stack, set.revision).await?;
    match set.stage {
        ChangeSetStage::Available => {}
        ChangeSetStage::Obsolete => {
            return Err(Error::Stale(format!(
                "change set {} is stale: stack {} has changed since it was planned",
                set.name, stack.name
            )));
        }
        _ => return Err(set.status_error("executed")),
    }
    let patch = patch_to_execute(account, db, stack, &set).await?;
    store::change_set::remove_all(db, set.stack, Some(id)).await?;
    store::change_set::begin_execution(db, id).await?;
    let (kind, _) = set.kind.operation();
    let task = Task::Execute {
        change_set: id,
        patch: Some(patch),
    };
    admission.start(kind, set.revision, task).await
}

/// The patch of `set`. Fails if its tags and those that were added since planning are too many.
async fn patch_to_execute(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    set: &ChangeSet,
) -> Result<StackPatch> {
    let mut patch = set.patch.clone();
    if patch.base.is_none() {
        // rostf 0.1 recorded no base. With this one, the change set keeps every tag that was set
        // since the last deployment, and never turns protection off.
        let deployed = store::revision::load(db, account.sealer(), stack.revision).await?;
        let is_deployed = stack.status != StackStatus::Review;
        patch.base = Some(PatchBase {
            tags: if is_deployed {
                deployed.definition.tags
            } else {
                Tags::default()
            },
            protected: false,
        });
    }
    let mut patched = stack.clone();
    patch.apply_to(&mut patched);
    match Tags::new(patched.tags.0) {
        Ok(_) => Ok(patch),
        Err(error) => Err(Error::Stale(format!(
            "change set {} is stale, because stack {} was tagged after it was planned: {error}",
            set.name, stack.name
        ))),
    }
}

/// Deletes a change set that was not executed. A stack that was created only for this change set is
/// not deleted.
pub(crate) async fn delete_change_set(account: &AccountContext, id: ChangeSetId) -> Result<()> {
    let stack = account.change_set(id).await?.stack;
    let mut db = account.database().write().await?;
    let stack = account.lock_stack(&mut db, stack).await?;
    let set = store::change_set::load(&mut db, id).await?;
    account
        .require_revision(&mut db, &stack, set.revision)
        .await?;
    if !set.stage.is_deletable() {
        return Err(set.status_error("deleted"));
    }
    store::change_set::remove(&mut db, id).await?;
    let detail = store::audit::change_set_detail(stack.name.as_str(), id);
    account
        .audit(&mut db, "change-set.delete", stack.id, detail)
        .await?;
    Ok(db.commit().await?)
}
