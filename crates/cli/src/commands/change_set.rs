//! `rostf change-set`.

use rostf_stacks::document::ChangeSetDocument;
use rostf_stacks::{ChangeSetName, Missing, NewChangeSet};
use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::report::stack::status_cell;
use crate::report::{self, harmless, table};
use crate::stacks::{ProposalArgs, StackArgs, Stacks, with_stacks};

/// Plan a change now, and apply exactly that plan later
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf change-set create bigger app.yml --name web -p size=5
  rostf change-set execute web bigger")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Plan a deployment and keep the plan
    #[command(
        after_help = "Examples:\n  rostf change-set create bigger app.yml --name web -p size=5"
    )]
    Create {
        /// The change set's name
        #[arg(value_name = "SET")]
        set: ChangeSetName,

        #[command(flatten)]
        proposal: Box<ProposalArgs>,

        /// What the change is for
        #[arg(long, default_value = "", hide_default_value = true)]
        description: String,
    },
    /// List a stack's change sets
    #[command(after_help = "Examples:\n  rostf change-set list web")]
    List(StackArgs),
    /// Show what a change set would do
    #[command(after_help = "Examples:\n  rostf change-set show web bigger")]
    Show(SetArgs),
    /// Apply a change set, unless the stack has changed since it was planned
    #[command(after_help = "Examples:\n  rostf change-set execute web bigger")]
    Execute(SetArgs),
    /// Delete a change set that was not executed
    #[command(after_help = "Examples:\n  rostf change-set delete web bigger")]
    Delete(SetArgs),
}

#[derive(Debug, clap::Args)]
struct SetArgs {
    #[command(flatten)]
    stack: StackArgs,

    /// The change set's name
    #[arg(value_name = "SET")]
    set: ChangeSetName,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    match args.action {
        Action::Create {
            set,
            proposal: args,
            description,
        } => {
            let (proposal, template) = args.proposal(context)?;
            let mut new = NewChangeSet::named(set);
            new.description = description;
            with_stacks(context, async |stacks| {
                let subject = args.subject(stacks, &template).await?;
                stacks
                    .output
                    .note(stacks.destination(&subject, &proposal, &template).await?);
                let mut planning = stacks.backend.plan(&subject, proposal, new).await?;
                stacks.follow(&mut *planning).await??;
                show(stacks, &planning.product()).await
            })
        }
        Action::List(stack) => with_stacks(context, async |stacks| list(stacks, &stack).await),
        Action::Show(set) => with_stacks(context, async |stacks| {
            show(stacks, &set.find(stacks).await?).await
        }),
        Action::Execute(set) => with_stacks(context, async |stacks| {
            let stack = stacks.find(&set.stack).await?;
            stacks.output.note(stacks.in_region(stack.region_id));
            stacks
                .conclude(stacks.backend.execute(&set.find(stacks).await?).await?)
                .await
        }),
        Action::Delete(set) => with_stacks(context, async |stacks| {
            let id = set.find(stacks).await?;
            stacks.backend.delete_change_set(&id).await?;
            let text = || format!("Deleted change set {}.\n", set.set);
            stacks.output.result(&json!({"ChangeSetId": id}), text)?;
            Ok(Status::Success)
        }),
    }
}

impl SetArgs {
    async fn find(&self, stacks: &Stacks<'_>) -> Result<String, Error> {
        let stack = stacks.find(&self.stack).await?.stack_id;
        let mut sets = stacks.backend.change_sets(&stack).await?.into_iter();
        let found = sets.find(|set| set.change_set_name == self.set.as_str());
        let missing =
            || rostf_stacks::Error::NotFound(Missing::ChangeSet, format!("named {}", self.set));
        Ok(found.ok_or_else(missing)?.change_set_id)
    }
}

async fn show(stacks: &Stacks<'_>, id: &str) -> Result<Status, Error> {
    let set = stacks.backend.change_set(id).await?;
    stacks.output.result(&set, || {
        let body = match set.status.as_str() {
            "CREATE_COMPLETE" => report::change::of_change_set(&set),
            _ => harmless(&set.status_reason).into_owned(),
        };
        let ChangeSetDocument {
            change_set_name,
            stack_name,
            execution_status,
            ..
        } = &set;
        format!(
            "{body}\nChange set {change_set_name} of stack {stack_name} is {execution_status}.\n"
        )
    })?;
    Ok(Status::Success)
}

async fn list(stacks: &Stacks<'_>, stack: &StackArgs) -> Result<Status, Error> {
    let sets = stacks
        .backend
        .change_sets(&stacks.find(stack).await?.stack_id)
        .await?;
    let rows = sets.iter().map(|set| {
        let [name, execution, created, description] = [
            &set.change_set_name,
            &set.execution_status,
            &set.create_time,
            &set.description,
        ]
        .map(|text| text.as_str().into());
        [
            name,
            status_cell(&set.status),
            execution,
            created,
            description,
        ]
    });
    let headings = [
        "Name",
        "Status",
        "Execution",
        "Created (UTC)",
        "Description",
    ];
    let text = || table(headings, rows).unwrap_or_else(|| "No change sets.\n".into());
    stacks.output.result(&json!({"ChangeSets": sets}), text)?;
    Ok(Status::Success)
}
