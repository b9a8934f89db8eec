//! A plan that is shown and thrown away. It stores nothing, not even a new stack.

use tokio::runtime::Handle;

use super::{ChangeSetKind, Changes};
use crate::credentials::RunCredentials;
use crate::operation::{Control, Session, Transcript};
use crate::stack::Vetted;
use crate::state::journal::Journal;
use crate::{Account, LogLine, Proposal, Result, Stack, Summary, Target};

/// What deploying a proposal would do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview {
    /// The stack with the proposal's options and tags. A new one is not stored.
    pub stack: Stack,
    pub summary: Summary,
    pub changes: Changes,
    pub logs: Vec<LogLine>,
}

impl Account {
    /// Plans `proposal` in this process and waits for the result.
    pub async fn preview(&self, target: Target, proposal: Proposal) -> Result<Preview> {
        let step = |stack: &Stack| ChangeSetKind::of(stack, &[]).operation().1;
        let vetted = self.vet(target, proposal, step).await?;
        let (account, runtime) = (self.clone(), Handle::current());
        // On a thread of its own it also cleans up when the caller stops waiting.
        crate::blocking(move || runtime.block_on(account.plan_once(vetted))).await
    }

    async fn plan_once(&self, vetted: Vetted) -> Result<Preview> {
        let Vetted {
            stack,
            mut revision,
            deployment,
            access,
            toolchain,
            state,
            replace,
            ..
        } = vetted;
        let toolchain = match toolchain {
            Some(toolchain) => toolchain,
            None => {
                let state = state.as_ref().map(|saved| &saved.state);
                self.toolchain_of(&revision, deployment.compiled(), state)
                    .await?
            }
        };
        revision.summary.run_on(&toolchain);
        let credentials = RunCredentials::new(&access, &stack, &toolchain).await?;
        let folder = self.idle_folder(&stack).await?;
        let journal =
            Journal::load(&mut *self.database().read().await?, self.sealer(), stack.id).await?;
        let mut transcript = Transcript::new(state.as_ref(), journal);
        let control = Control::default();
        control.time_out_after(stack.options.timeout());
        let planned = async {
            let tools = (&deployment, &toolchain, credentials);
            let mut session =
                Session::open(self, &stack, tools, &folder, &control, &mut transcript)?;
            super::plan(&mut session, &deployment, &replace, &[]).await
        }
        .await;
        folder.remove();
        match planned {
            Ok((changes, _)) => Ok(Preview {
                stack,
                summary: revision.summary,
                changes,
                logs: transcript.into_logs(),
            }),
            Err(halt) => Err(halt.into_error(transcript, deployment.compiled())),
        }
    }
}
