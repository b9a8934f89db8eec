//! Which operations need approval, and what identifies a change that is to be approved.

use serde::Serialize;

use super::{content, state_diff};
use crate::context::AccountContext;
use crate::database::{Connection, to_json};
use crate::document::ApprovalContent;
use crate::model::{
    ApprovalKind, ApprovalRequirement, ChangeSetId, Error, Operation, OperationKind, Result,
    SavedState, Stack, Task, sha256,
};
use crate::store;

/// A change that needs approval.
pub(in crate::admission) struct ApprovalRequest {
    pub(super) kind: ApprovalKind,
    pub(super) change_set: Option<ChangeSetId>,
    pub(super) summary: String,
    pub(super) content: ApprovalContent,
    pub(super) digest: String,
    /// Equal for two requests only if they show the same, ask for the same even in what is masked,
    /// and start from the same state of one stack.
    pub(super) fingerprint: String,
}

impl ApprovalRequest {
    /// The request for `operation`, or `None` if `requirement` lets it run unapproved.
    pub(super) async fn for_operation(
        account: &AccountContext,
        db: &mut Connection,
        stack: &Stack,
        operation: &Operation,
        is_forced: bool,
        requirement: ApprovalRequirement,
    ) -> Result<Option<Self>> {
        let requires_all = requirement == ApprovalRequirement::All;
        let patched = operation.patched(stack);
        let abandons =
            operation.kind == OperationKind::Create && patched.options.abandon_when_created;
        // No wildcard here, so that a new kind of task must be given its rule.
        match &operation.task {
            Task::Plan { .. } | Task::Drift { .. } => Ok(None),
            Task::Apply { .. } if requires_all || abandons => {
                Err(Error::ChangeSetRequired(stack.name.clone()))
            }
            // Only its plan can tell whether it destroys something, so the worker checks that.
            Task::Apply { .. } => Ok(None),
            Task::Execute { change_set, .. } => {
                let set = store::change_set::load(db, *change_set).await?;
                let changes = store::change_set::changes(db, account.sealer(), &set).await?;
                if !(requires_all || abandons || changes.is_destructive()) {
                    return Ok(None);
                }
                let shown = content::of_change_set(account, db, &patched, set, &changes).await?;
                let mut request = Self::new(ApprovalKind::ChangeSet, stack, shown, change_set);
                request.change_set = Some(*change_set);
                Ok(Some(request))
            }
            task @ (Task::Destroy { .. } | Task::Abandon) => {
                let shown = content::of_deletion(account, db, stack, task, is_forced).await?;
                let is_harmless = shown.is_empty && (!requires_all || stack.state_version == 0);
                let mut retained = task.retained().to_vec();
                retained.sort();
                retained.dedup();
                let request = Self::new(ApprovalKind::Deletion, stack, shown, &retained);
                Ok(Some(request).filter(|_| !is_harmless))
            }
        }
    }

    /// The request to replace `old`, which is `None` if it is missing or damaged, with `new`.
    pub(in crate::admission) fn for_state_push(
        stack: &Stack,
        old: Option<&SavedState>,
        new: &SavedState,
        force: bool,
    ) -> Self {
        let shown = state_diff::of_push(old, new, force);
        Self::new(
            ApprovalKind::StatePush,
            stack,
            shown,
            &sha256(new.state.bytes()),
        )
    }

    /// `hidden` is the part of the request that `shown` may not fully reveal.
    fn new(
        kind: ApprovalKind,
        stack: &Stack,
        shown: content::Shown,
        hidden: &impl Serialize,
    ) -> Self {
        let digest = sha256(to_json(&shown.content));
        Self {
            kind,
            change_set: None,
            fingerprint: sha256(format!("{digest} {} {}", position(stack), to_json(hidden))),
            summary: shown.summary,
            content: shown.content,
            digest,
        }
    }
}

/// What changes when a stack is deployed, deleted or given a state.
pub(super) fn position(stack: &Stack) -> String {
    let Stack {
        id,
        revision,
        state_version,
        status,
        ..
    } = stack;
    format!("{id} {revision} {state_version} {status}")
}
