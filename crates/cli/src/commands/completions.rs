//! `rostf completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::Cli;
use crate::context::Context;
use crate::error::{Error, ExitStatus};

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

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rostf", &mut script);
    let script = String::from_utf8_lossy(&script);
    let document = json!({ "script": script });
    context.output.result(&document, || script.into_owned())?;
    Ok(ExitStatus::Success)
}
