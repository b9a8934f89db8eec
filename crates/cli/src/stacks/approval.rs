//! Asking before anything that exists is changed.

use std::io::{self, Write};

use rostf_stacks::{ChangeSetId, Import, NewChangeSet, Proposal, Stack, Target};

use super::Stacks;
use crate::error::{Error, Status};
use crate::report;

/// The change set that holds a plan while the user reads it.
const PENDING: &str = "awaiting-approval";

#[derive(Debug, clap::Args)]
pub(crate) struct Approval {
    /// Go ahead without asking
    #[arg(long, short)]
    pub(crate) yes: bool,
}

impl Approval {
    /// Returns once the user has said yes, on standard input or with `--yes`.
    pub(crate) async fn ask(&self, question: &str) -> Result<(), Error> {
        if self.yes {
            return Ok(());
        }
        let _ = write!(io::stderr(), "{question} [y/N] ");
        // A plain thread, because the runtime would wait at exit for a read that never returns.
        let (sender, answer) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || sender.send(io::stdin().lines().next()));
        let answer = tokio::select! {
            answer = answer => answer.ok().flatten().and_then(Result::ok),
            _ = tokio::signal::ctrl_c() => Some(String::new()),
        };
        match answer.map(|answer| answer.trim().to_lowercase()).as_deref() {
            Some("y" | "yes") => Ok(()),
            Some(_) => Err(Error::failed("not approved; nothing was changed")),
            None => {
                let _ = writeln!(io::stderr());
                Err(Error::failed("there is no one to ask; nothing was changed")
                    .with_help("pass --yes to approve from a script".to_owned()))
            }
        }
    }
}

impl Stacks<'_> {
    /// Plans `proposal`, shows the plan, and applies exactly that plan if it is approved.
    pub(crate) async fn plan_and_apply(
        &self,
        (existing, target): (Option<Stack>, Target),
        proposal: Proposal,
        imports: Vec<Import>,
        approval: &Approval,
    ) -> Result<Status, Error> {
        if let Some(stack) = &existing {
            // An earlier question may have been left open. Its answer then finds no plan to apply.
            let sets = self.account.change_sets(stack.id).await?;
            if let Some(open) = sets.iter().find(|set| set.name.as_str() == PENDING) {
                self.account.discard_change_set(open.id).await?;
            }
        }
        let mut new = NewChangeSet::named(PENDING.parse()?);
        new.imports = imports;
        let (id, planning) = self
            .account
            .create_change_set(target, proposal, new)
            .await?;
        let approved = async {
            self.complete(planning).await?;
            self.review(id, approval).await
        };
        if let Err(error) = approved.await {
            self.account.discard_change_set(id).await?;
            if existing.is_none() {
                self.account
                    .wait(self.account.delete(planning.stack, <_>::default()).await?)
                    .await?;
            }
            return Err(error);
        }
        self.conclude(self.account.execute_change_set(id).await?)
            .await
    }

    /// Shows a change set, and asks for approval unless it leaves every resource as it is.
    pub(crate) async fn review(&self, id: ChangeSetId, approval: &Approval) -> Result<(), Error> {
        let set = self.change_set(id).await?;
        self.output.note(report::change::of_change_set(&set));
        if set.changes.iter().flatten().next().is_none() {
            return Ok(());
        }
        approval
            .ask(&format!("Apply these changes to stack {}?", set.stack_name))
            .await
    }
}
