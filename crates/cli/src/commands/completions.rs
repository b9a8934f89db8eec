use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::Context;
use crate::Cli;
use crate::error::{Error, Status};

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf completions bash > ~/.local/share/bash-completion/completions/rostf
  rostf completions zsh > ~/.zfunc/_rostf
  rostf completions fish > ~/.config/fish/completions/rostf.fish")]
pub(crate) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rostf", &mut script);
    let script = String::from_utf8_lossy(&script);
    let document = json!({ "script": script });
    context.output.result(&document, || script.into_owned())?;
    Ok(Status::Success)
}
