//! Asking before anything that exists is changed.

use std::io::{self, Write};

use rostf_stacks::{Deletion, Import, NewChangeSet, Proposal, Timestamp};

use super::{Destination, Stacks, Subject};
use crate::error::{Error, Status};
use crate::report;

/// How the name of a change set begins that holds a plan while the user reads it.
const PENDING: &str = "rostf-approval-";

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
        subject: &Subject,
        proposal: Proposal,
        imports: Vec<Import>,
        approval: &Approval,
        destination: &Destination,
    ) -> Result<Status, Error> {
        let backend = &self.backend;
        if let Subject::Existing(stack) = subject {
            // An earlier question may have been left open. Its answer then finds no plan to apply.
            for set in backend.change_sets(&stack.stack_id).await? {
                if set.change_set_name.starts_with(PENDING) && set.is_idle() {
                    backend.delete_change_set(&set.change_set_id).await?;
                }
            }
        }
        let mut new =
            NewChangeSet::named(format!("{PENDING}{}", Timestamp::now().millis()).parse()?);
        new.imports = imports;
        let mut planning = backend.plan(subject, proposal, new).await?;
        let set = planning.product();
        let approved = async {
            self.follow(&mut *planning).await??;
            self.review(&set, approval, destination).await
        };
        if let Err(error) = approved.await {
            backend.delete_change_set(&set).await?;
            if let Subject::New { .. } = subject {
                let mut deleting = backend
                    .delete(&planning.stack(), Deletion::default())
                    .await?;
                while deleting.next().await?.is_some() {}
            }
            return Err(error);
        }
        self.conclude(backend.execute(&set).await?).await
    }

    /// Shows a change set, and asks for approval unless it leaves every resource as it is.
    async fn review(
        &self,
        set: &str,
        approval: &Approval,
        destination: &Destination,
    ) -> Result<(), Error> {
        let set = self.backend.change_set(set).await?;
        self.output.note(report::change::of_change_set(&set));
        self.output.note(destination);
        if set.changes.iter().flatten().next().is_none() {
            return Ok(());
        }
        approval
            .ask(&format!("Apply these changes to stack {}?", set.stack_name))
            .await
    }
}
