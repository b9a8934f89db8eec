//! `rostf state`.

use std::path::{Path, PathBuf};

use rostf_engine::State;
use rostf_stacks::document::StateVersionDocument;
use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::input;
use crate::report::table;
use crate::stacks::{StackArgs, with_stacks};

const LARGEST_STATE: usize = 256 << 20;

/// Take a stack's Terraform state out, bring one in, or list its versions
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf state pull web > terraform.tfstate
  rostf state push web terraform.tfstate")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Print the state as Terraform writes it, secrets included
    #[command(after_help = "Examples:\n  rostf state pull web --version 3 > terraform.tfstate")]
    Pull {
        #[command(flatten)]
        stack: StackArgs,

        /// A version from `state list` [default: the one in force]
        #[arg(long, value_name = "N")]
        version: Option<u64>,
    },
    /// Put a state in force; the one that it replaces is kept
    #[command(after_help = "Examples:\n  rostf state push web terraform.tfstate")]
    Push {
        #[command(flatten)]
        stack: StackArgs,

        /// The state, or - for standard input
        file: PathBuf,

        /// Accept a state that is older, empty or of another lineage
        #[arg(long)]
        force: bool,
    },
    /// List every version of the state, newest first
    #[command(after_help = "Examples:\n  rostf state list web")]
    List(StackArgs),
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    with_stacks(context, async |stacks| {
        let (backend, output) = (&stacks.backend, stacks.output);
        match args.action {
            Action::Pull { stack, version } => {
                output.print(
                    &backend
                        .pull_state(&stacks.find(&stack).await?.stack_id, version)
                        .await?,
                )?;
            }
            Action::Push { stack, file, force } => {
                let (state, stack) = (read(&file)?, stacks.find(&stack).await?);
                let version = backend.push_state(&stack.stack_id, state, force).await?;
                let text = || {
                    format!(
                        "Stack {} is at state version {version}.\n",
                        stack.stack_name
                    )
                };
                output.result(
                    &json!({"StackId": stack.stack_id, "Version": version}),
                    text,
                )?;
            }
            Action::List(stack) => {
                let versions = backend
                    .state_versions(&stacks.find(&stack).await?.stack_id)
                    .await?;
                output.result(&json!({"StateVersions": versions}), || listing(&versions))?;
            }
        }
        Ok(Status::Success)
    })
}

fn read(file: &Path) -> Result<State, Error> {
    let input::Input { name, bytes } = input::read(file, LARGEST_STATE)?;
    if bytes.len() > LARGEST_STATE {
        return Err(Error::failed(format!("{name} is larger than 256 MiB")));
    }
    State::parse(bytes).map_err(|error| Error::failed(format!("{name}: {error}")))
}

fn listing(versions: &[StateVersionDocument]) -> String {
    let rows = versions.iter().map(|version| {
        [
            format!(
                "{}{}",
                version.version,
                if version.current { " (in force)" } else { "" }
            ),
            version.serial.to_string(),
            version.resource_count.to_string(),
            version.origin.clone(),
            version.create_time.clone(),
        ]
        .map(Into::into)
    });
    table(
        ["Version", "Serial", "Resources", "Origin", "Saved (UTC)"],
        rows,
    )
    .unwrap_or_else(|| "No state yet.\n".into())
}
