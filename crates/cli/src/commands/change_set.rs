//! `rostf change-set`.

use rostf_api::ChangeSetRef;
use rostf_stacks::document::ChangeSetDocument;
use rostf_stacks::{ChangeSetName, NewChangeSet};
use serde_json::json;

use crate::args::{DeployArgs, StackArgs};
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output::stack::status_cell;
use crate::output::{self, escape_control_chars, table};
use crate::session::{Session, with_session};

/// Plan a change now, and apply exactly that plan later
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf change-set create bigger app.yml --name web -p size=5
  rostf change-set execute web bigger")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: ChangeSetCommand,
}

#[derive(Debug, clap::Subcommand)]
enum ChangeSetCommand {
    /// Plan a deployment, and store the plan as a change set
    #[command(
        after_help = "Examples:\n  rostf change-set create bigger app.yml --name web -p size=5"
    )]
    Create {
        /// The change set's name
        #[arg(value_name = "SET")]
        set: ChangeSetName,

        #[command(flatten)]
        deploy: Box<DeployArgs>,

        /// A description of the change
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

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    match args.command {
        ChangeSetCommand::Create {
            set,
            deploy: args,
            description,
        } => {
            let (request, template) = args.to_request(context)?;
            let mut new = NewChangeSet::named(set);
            new.description = description;
            with_session(context, async |session| {
                let target = session.target(&args, &template).await?;
                let destination = session.destination(&target, &request, &template).await?;
                session.output.note(destination);
                let (set, mut planning) =
                    session.api.create_change_set(&target, request, new).await?;
                session.follow(&mut *planning).await?;
                show(session, &set).await
            })
        }
        ChangeSetCommand::List(stack) => {
            with_session(context, async |session| list(session, &stack).await)
        }
        ChangeSetCommand::Show(set) => with_session(context, async |session| {
            let stack = session.find(&set.stack).await?;
            show(
                session,
                &session.api.resolve_change_set(&stack, &set.set).await?,
            )
            .await
        }),
        ChangeSetCommand::Execute(set) => with_session(context, async |session| {
            let stack = session.find_to_change(&set.stack).await?;
            let set = session.api.resolve_change_set(&stack, &set.set).await?;
            let operation = session.api.execute_change_set(&set).await?;
            session.follow_and_print(operation).await
        }),
        ChangeSetCommand::Delete(set) => with_session(context, async |session| {
            let stack = session.find_to_change(&set.stack).await?;
            let found = session.api.resolve_change_set(&stack, &set.set).await?;
            session.api.delete_change_set(&found).await?;
            let text = || format!("Deleted change set {}.\n", set.set);
            session
                .output
                .result(&json!({"ChangeSetId": found.id}), text)?;
            Ok(ExitStatus::Success)
        }),
    }
}

async fn show(session: &Session<'_>, set: &ChangeSetRef) -> Result<ExitStatus, Error> {
    let details = session.api.get_change_set(set).await?;
    session.output.engine_warnings(&details.warnings);
    session.output.result(&details, || {
        let set = &details.set;
        let body = match set.status.as_str() {
            "CREATE_COMPLETE" => output::change::change_set_diff(&details),
            _ => escape_control_chars(&set.status_reason).into_owned(),
        };
        let ChangeSetDocument {
            change_set_name,
            stack_name,
            execution_status,
            ..
        } = set;
        format!(
            "{body}\nChange set {change_set_name} of stack {stack_name} is {execution_status}.\n"
        )
    })?;
    Ok(ExitStatus::Success)
}

async fn list(session: &Session<'_>, stack: &StackArgs) -> Result<ExitStatus, Error> {
    let sets = session
        .api
        .list_change_sets(&session.find(stack).await?)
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
    session.output.result(&json!({"ChangeSets": sets}), text)?;
    Ok(ExitStatus::Success)
}
