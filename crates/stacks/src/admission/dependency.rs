//! Keeps a stack from being deleted while another one uses its outputs.
//!
//! A dependency is recorded in the transaction that admits the operation which may create it. It is
//! removed when an operation without it completes, or when either stack is deleted.

use std::collections::BTreeMap;

use crate::context::AccountContext;
use crate::database::Connection;
use crate::model::{Error, Operation, OperationKind, Result, Stack, StackAction, StackStatus};
use crate::store;

/// Records the stacks whose outputs `operation` applies. Fails if the deletion of one of them has
/// begun since its outputs were read.
pub(super) async fn record_dependencies(
    account: &AccountContext,
    db: &mut Connection,
    operation: &Operation,
) -> Result<()> {
    use OperationKind::{Create, Import, Update};

    if !matches!(operation.kind, Create | Update | Import) {
        return Ok(());
    }
    let revision = store::revision::load(db, account.sealer(), operation.revision).await?;
    let outputs = revision.definition.resolved_outputs.values();
    let sources: BTreeMap<_, _> = outputs.map(|it| (it.source.to_string(), it)).collect();
    for output in sources.values() {
        // The row comes first. A deletion either sees it, or has committed before the read below.
        store::dependency::insert(db, operation.stack, output.source).await?;
        let source = account.read_stack(db, output.source).await?;
        if let StackStatus::Of(StackAction::Delete, _) = source.status {
            return Err(Error::Stale(format!(
                "the output {} cannot be used, because its stack is now {}",
                output.reference, source.status
            )));
        }
    }
    Ok(())
}

/// Fails if another stack uses an output of `stack`, which must be locked.
pub(super) async fn require_unused(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
) -> Result<()> {
    let users = users_of(account, db, stack).await?;
    match users.is_empty() {
        true => Ok(()),
        false => Err(Error::InUse(stack.name.clone(), users)),
    }
}

/// The names of the stacks that use an output of `stack`.
pub(super) async fn users_of(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
) -> Result<Vec<String>> {
    let all = store::dependency::list(db, account.name(), Some(stack.id)).await?;
    let uses = all.into_iter().filter(|it| it.source == stack.id);
    Ok(uses.map(|it| it.stack_name).collect())
}
