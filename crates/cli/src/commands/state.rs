//! `rostf state`.

use std::path::{Path, PathBuf};

use rostf_authoring::input;
use rostf_engine::State;
use rostf_stacks::document::StateVersionDocument;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, ExitStatus};

use crate::args::StackArgs;
use crate::output::table;
use crate::session::with_session;

const MAX_STATE_BYTES: usize = 256 << 20;

/// Export or import a stack's Terraform state, or list its versions
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf state pull web > terraform.tfstate
  rostf state push web terraform.tfstate")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: StateCommand,
}

#[derive(Debug, clap::Subcommand)]
enum StateCommand {
    /// Print the state as Terraform writes it, secrets included
    #[command(after_help = "Examples:\n  rostf state pull web --version 3 > terraform.tfstate")]
    Pull {
        #[command(flatten)]
        stack: StackArgs,

        /// A version from `state list` [default: the current version]
        #[arg(long, value_name = "N")]
        version: Option<u64>,
    },
    /// Replace the current state; the previous version is kept
    #[command(after_help = "Examples:\n  rostf state push web terraform.tfstate")]
    Push {
        #[command(flatten)]
        stack: StackArgs,

        /// The state file, or - for standard input
        file: PathBuf,

        /// Accept a state that is older, is empty or has a different lineage
        #[arg(long)]
        force: bool,
    },
    /// List every version of the state, newest first
    #[command(after_help = "Examples:\n  rostf state list web")]
    List(StackArgs),
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    with_session(context, async |session| {
        let (api, output) = (&session.api, session.output);
        match args.command {
            StateCommand::Pull { stack, version } => {
                let stack = session.find(&stack).await?;
                output.print_exactly(api.pull_state(&stack, version).await?)?;
            }
            StateCommand::Push { stack, file, force } => {
                let (state, stack) = (read(&file)?, session.find_to_change(&stack).await?);
                let version = api.push_state(&stack, state, force).await?;
                let text = || format!("Stack {} is at state version {version}.\n", stack.name);
                output.result(&json!({"StackId": stack.id, "Version": version}), text)?;
            }
            StateCommand::List(stack) => {
                let versions = api
                    .list_state_versions(&session.find(&stack).await?)
                    .await?;
                output.result(&json!({"StateVersions": versions}), || listing(&versions))?;
            }
        }
        Ok(ExitStatus::Success)
    })
}

fn read(file: &Path) -> Result<State, Error> {
    let input::Input { name, bytes } = input::read(file, MAX_STATE_BYTES)?;
    if bytes.len() > MAX_STATE_BYTES {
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
                if version.current { " (current)" } else { "" }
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
