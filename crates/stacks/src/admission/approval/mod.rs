//! The gate that holds a change back until another key has approved it.
//!
//! Every operation passes [`gate_operation`] in the transaction that admits it. A state push, which
//! is the only change that is not an operation, passes [`gate`]. To try a change is to ask for its
//! approval, and to try it again after the approval makes the change.
//!
//! `request` decides which operations need approval, `content` and `state_diff` describe a change to
//! the approver, and `reuse` finds the change set that waits for a repeated deployment.

mod content;
mod request;
mod reuse;
mod state_diff;

pub(super) use self::request::ApprovalRequest;
pub(super) use self::reuse::find_waiting_change_set;
use crate::alert::announce_approval;
use crate::context::AccountContext;
use crate::database::{Connection, Signal, Transaction};
use crate::model::{
    Approval, ApprovalId, ApprovalRequirement, ApprovalStatus, ChangeSetStage, Error, Operation,
    Result, Stack, Timestamp,
};
use crate::store;

const MAX_OPEN_REQUESTS: usize = 20;

/// Like [`gate`], if the account requires approval of `operation`.
pub(super) async fn gate_operation(
    account: &AccountContext,
    mut db: Transaction,
    stack: &Stack,
    operation: &Operation,
    is_forced: bool,
) -> Result<Transaction> {
    if !operation.kind.changes_stack() {
        return Ok(db);
    }
    let requirement = store::approval_requirement::load(&mut db, account.name()).await?;
    if requirement == ApprovalRequirement::None {
        return Ok(db);
    }
    let request =
        ApprovalRequest::for_operation(account, &mut db, stack, operation, is_forced, requirement);
    match request.await? {
        Some(request) => gate(account, db, stack, request).await,
        None => Ok(db),
    }
}

/// Returns the transaction if `request` is approved, and records in it that the approval is used.
/// Otherwise rolls it back, and stores the request unless it is already stored.
///
/// The transaction must have locked `stack`. A decision takes the same lock, so an approval is used
/// at most once, and never after it was rejected or withdrawn.
pub(super) async fn gate(
    account: &AccountContext,
    mut db: Transaction,
    stack: &Stack,
    request: ApprovalRequest,
) -> Result<Transaction> {
    match find(account, &mut db, stack, &request).await? {
        Some(approval) if approval.status == ApprovalStatus::Approved => {
            store::approval::end(&mut db, approval.id, ApprovalStatus::Used).await?;
            let approver =
                (approval.decision.as_ref()).map(|it| format!("; approved by {}", it.by));
            let detail = approval.audit_detail() + &approver.unwrap_or_default();
            account
                .audit_step(&mut db, "approval.use", stack.id, detail)
                .await?;
            Ok(db)
        }
        Some(approval) => Err(refusal(approval)),
        None => {
            db.rollback().await?;
            Err(refusal(ask(account, stack, request).await?))
        }
    }
}

/// The open request of `stack` that is for exactly this change.
async fn find(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    request: &ApprovalRequest,
) -> Result<Option<Approval>> {
    for approval in store::approval::open(db, account.name(), stack.id).await? {
        let fingerprint = store::approval::fingerprint(db, account.sealer(), approval.id).await?;
        if fingerprint.as_ref() == Some(&request.fingerprint) {
            return Ok(Some(approval));
        }
    }
    Ok(None)
}

/// Stores `request`, in a transaction of its own. `seen` is the stack that it was made for.
async fn ask(account: &AccountContext, seen: &Stack, request: ApprovalRequest) -> Result<Approval> {
    let mut db = account.database().write().await?;
    let stack = account.lock_stack(&mut db, seen.id).await?;
    let set = match request.change_set {
        Some(id) => Some(store::change_set::load(&mut db, id).await?),
        None => None,
    };
    if request::position(&stack) != request::position(seen)
        || (set.as_ref()).is_some_and(|set| set.stage != ChangeSetStage::Available)
    {
        return Err(stack.changed_error());
    }
    if let Some(concurrent) = find(account, &mut db, &stack, &request).await? {
        return Ok(concurrent);
    }
    let open = store::approval::open(&mut db, account.name(), stack.id).await?;
    if open.len() >= MAX_OPEN_REQUESTS {
        return Err(Error::Quota(format!(
            "a stack has at most {MAX_OPEN_REQUESTS} open requests for approval; withdraw one"
        )));
    }
    let mut planned_by = None;
    if let Some(set) = set
        && let Some(id) = store::operation::actor(&mut db, set.planning).await?
    {
        planned_by = Some(store::access_key::actor(&mut db, &id).await?);
    }
    let approval = Approval {
        id: ApprovalId::random(),
        stack: stack.id,
        stack_name: stack.name.clone(),
        region: stack.region.clone(),
        kind: request.kind,
        change_set: request.change_set,
        summary: request.summary,
        digest: request.digest,
        status: ApprovalStatus::Waiting,
        requested_by: store::access_key::actor(&mut db, &account.caller().actor).await?,
        planned_by,
        decision: None,
        created_at: Timestamp::now(),
    };
    let (sealer, owner) = (account.sealer(), account.name());
    let (content, fingerprint) = (&request.content, &request.fingerprint);
    store::approval::insert(&mut db, sealer, owner, &approval, content, fingerprint).await?;
    announce_approval(account, &mut db, &stack, &approval).await?;
    let detail = approval.audit_detail();
    account
        .audit_step(&mut db, "approval.request", stack.id, detail)
        .await?;
    account.database().commit(db, Signal::Progress).await?;
    Ok(approval)
}

fn refusal(approval: Approval) -> Error {
    let (id, name) = (approval.id, approval.stack_name);
    match approval.decision {
        Some(decision) if approval.status == ApprovalStatus::Rejected => Error::ApprovalRejected(
            id,
            format!(
                "the change to stack {name} (request {id}) was rejected by {}: {}",
                decision.by, decision.comment
            ),
        ),
        _ => Error::AwaitsApproval(id, name),
    }
}
