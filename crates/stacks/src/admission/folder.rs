//! Locks the working folder of a stack for an operation or a preview that this process runs.

use std::time::{Duration, Instant};

use crate::context::AccountContext;
use crate::model::{Dispatch, Error, OperationKind, Result, Stack};
use crate::store;
use crate::worker::{WorkFolder, try_lock_folder, try_make_idle};

/// How long to wait for a working folder that is still locked after its operation has ended. The
/// owner holds the lock while it cleans up.
const CLEANUP_TIMEOUT: Duration = Duration::from_secs(5);

/// How long to wait for the working folder of a scheduled drift detection that has been ended. Its
/// engine is killed after 5 seconds.
const DETECTION_STOP_TIMEOUT: Duration = Duration::from_secs(20);

/// The locked working folder, if this process runs the operations that it admits.
pub(super) async fn folder_for_dispatch(
    account: &AccountContext,
    stack: &Stack,
) -> Result<Option<WorkFolder>> {
    match account.service().settings().dispatch {
        Dispatch::Here => lock_idle_folder(account, stack).await.map(Some),
        Dispatch::Queue => Ok(None),
    }
}

/// Creates and locks the stack's working folder. Fails with [`Error::Busy`] if the stack has an
/// unfinished operation, or if the folder stays in use.
pub(super) async fn lock_idle_folder(
    account: &AccountContext,
    stack: &Stack,
) -> Result<WorkFolder> {
    let mut deadline = Instant::now() + CLEANUP_TIMEOUT;
    loop {
        let folder = try_lock_folder(account.service(), stack.id).await?;
        let live =
            store::operation::find_live(&mut *account.database().read().await?, stack.id).await?;
        match (folder, live) {
            (Some(folder), None) => return Ok(folder),
            (None, None) if Instant::now() < deadline => {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            (_, Some(live))
                if live.kind == OperationKind::Drift
                    && try_make_idle(account, stack.id).await? =>
            {
                deadline = Instant::now() + DETECTION_STOP_TIMEOUT;
            }
            _ => return Err(Error::Busy(stack.name.clone())),
        }
    }
}
