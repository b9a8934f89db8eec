//! `rostf state`.

use std::path::{Path, PathBuf};

use rostf_engine::State;
use rostf_stacks::StateVersion;
use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::input;
use crate::report::stack::table;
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
        let (account, output) = (&stacks.account, stacks.output);
        match args.action {
            Action::Pull { stack, version } => {
                let state = account
                    .pull_state(stacks.find(&stack).await?.id, version)
                    .await?;
                output.print(&String::from_utf8_lossy(state.bytes()))?;
            }
            Action::Push { stack, file, force } => {
                let (state, stack) = (read(&file)?, stacks.find(&stack).await?);
                let version = match account.push_state(stack.id, state, force).await {
                    Err(rostf_stacks::Error::Stale(why)) => {
                        return Err(
                            Error::failed(why).with_help("--force pushes it anyway".to_owned())
                        );
                    }
                    pushed => pushed?,
                };
                let text = || format!("Stack {} is at state version {version}.\n", stack.name);
                output.result(&json!({"StackId": stack.id, "Version": version}), text)?;
            }
            Action::List(stack) => {
                let versions = account
                    .state_versions(stacks.find(&stack).await?.id)
                    .await?;
                let documents: Vec<_> = versions.iter().map(document).collect();
                output.result(&json!({"StateVersions": documents}), || listing(&versions))?;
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

fn document(version: &StateVersion) -> serde_json::Value {
    json!({
        "Version": version.version,
        "Current": version.current,
        "Lineage": version.lineage,
        "Serial": version.serial,
        "ResourceCount": version.resources,
        "Origin": version.origin.to_string(),
        "CreateTime": version.created_at,
    })
}

fn listing(versions: &[StateVersion]) -> String {
    let rows = versions.iter().map(|version| {
        [
            format!(
                "{}{}",
                version.version,
                if version.current { " (in force)" } else { "" }
            ),
            version.serial.to_string(),
            version.resources.to_string(),
            version.origin.to_string(),
            version.created_at.to_string(),
        ]
        .map(Into::into)
    });
    table(
        ["Version", "Serial", "Resources", "Origin", "Saved (UTC)"],
        rows,
    )
    .unwrap_or_else(|| "No state yet.\n".into())
}
