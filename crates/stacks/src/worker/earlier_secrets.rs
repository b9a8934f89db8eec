//! The secrets of the failed creations of a stack that has no state.
//!
//! An engine that is killed before it writes its first state can leave a secret in a real resource.
//! A later operation imports that resource, and may have other values. Earlier secrets are normally
//! stored with the state, so for this stack they are read from the earlier revisions.

use super::panic::catch_panic;
use crate::context::AccountContext;
use crate::inputs::replay;
use crate::mask::Mask;
use crate::model::{OperationPhase, Page, Result, Stack};
use crate::store;

/// Each revision must be compiled, so only this many of the newest operations are read.
const NEWEST_OPERATIONS: Page = Page {
    offset: 0,
    limit: 100,
};

/// If `stack` has no state, adds the secrets of its failed operations to `mask`. Call this before
/// the current deployment is added. A revision that cannot be read is skipped.
pub(crate) async fn add_earlier_secrets(
    account: &AccountContext,
    stack: &Stack,
    mask: &mut Mask,
) -> Result<()> {
    if stack.state_version != 0 {
        return Ok(());
    }
    let operations = {
        let db = &mut *account.database().read().await?;
        store::operation::list(db, stack.id, NEWEST_OPERATIONS).await?
    };
    let failed = (operations.iter().rev())
        .filter(|it| it.kind.changes_stack() && it.phase == OperationPhase::Failed);
    let mut revisions: Vec<_> = failed.map(|it| it.revision).collect();
    revisions.dedup();
    for revision in revisions {
        if let Ok(deployment) = catch_panic(replay(account, stack, revision)).await {
            mask.add_deployment(&deployment, account.sealer().salt(stack.id));
        }
    }
    Ok(())
}
