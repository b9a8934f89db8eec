//! Previews. A preview makes a plan and stores nothing, not even a new stack.

use tokio::runtime::Handle;

use super::folder::lock_idle_folder;
use super::validation::{ValidatedRequest, validate};
use crate::blocking::blocking;
use crate::context::AccountContext;
use crate::credentials::RunCredentials;
use crate::inputs::{Purpose, revision_toolchain};
use crate::model::{ChangeSetKind, DeployRequest, Preview, Result, Stack, StackTarget};
use crate::store;
use crate::worker::{
    EngineSession, Transcript, add_earlier_secrets, make_plan, propagate, stack_changes,
};

/// Makes a plan for `request` in this process, and waits for the result.
pub(crate) async fn preview(
    account: &AccountContext,
    target: StackTarget,
    request: DeployRequest,
) -> Result<Preview> {
    let transition = |stack: &Stack| ChangeSetKind::of(stack, &[]).operation().1;
    let validated = validate(account, target, request, transition).await?;
    let (account, runtime) = (account.clone(), Handle::current());
    // The work runs on its own thread, so it removes its working folder even if the caller drops
    // this future.
    blocking(move || runtime.block_on(run_preview(&account, validated))).await
}

async fn run_preview(account: &AccountContext, validated: ValidatedRequest) -> Result<Preview> {
    let ValidatedRequest {
        stack,
        patch,
        mut revision,
        deployment,
        access,
        toolchain,
        state,
        replace,
        ..
    } = validated;
    let running = account.service().running().begin_preview();
    let current = state.as_ref().map(|saved| &saved.state);
    let toolchain = match toolchain {
        Some(toolchain) => toolchain,
        None => {
            let template = deployment.compiled();
            revision_toolchain(account, &revision, template, current, Purpose::Deploy).await?
        }
    };
    revision
        .summary
        .set_versions(toolchain.engine(), toolchain.pins());
    let credentials = RunCredentials::new(&access, &stack, current, &*toolchain).await?;
    let folder = lock_idle_folder(account, &stack).await?;
    let journal = store::journal::load(
        &mut *account.database().read().await?,
        account.sealer(),
        stack.id,
    )
    .await?;
    let mut transcript = Transcript::new(state.as_ref(), journal);
    add_earlier_secrets(account, &stack, &mut transcript.mask).await?;
    let control = &*running.control;
    control.time_out_after(stack.options.timeout());
    let planned = async {
        let tools = (&deployment, &*toolchain, credentials);
        let mut session =
            EngineSession::open(account, &stack, tools, &folder, control, &mut transcript)?;
        propagate(
            account,
            &mut session,
            &revision.definition,
            (&deployment, &*toolchain),
        )?;
        make_plan(&mut session, &deployment, &replace, &[]).await
    }
    .await;
    folder.remove();
    match planned {
        Ok((mut changes, _)) => {
            changes.stack = stack_changes(account, &stack, &patch, &revision).await?;
            Ok(Preview {
                stack,
                summary: revision.summary,
                changes,
                logs: transcript.into_logs(),
            })
        }
        Err(failure) => Err(failure.into_error(transcript, deployment.compiled())),
    }
}
