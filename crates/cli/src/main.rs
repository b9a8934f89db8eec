//! `rostf`: checks ROS Terraform-type templates and runs them as stacks.

mod check;
mod commands;
mod daemon;
mod doctor;
mod editor;
mod error;
mod folder;
mod input;
mod packing;
mod rehearsal;
mod report;
mod settings;
mod simulation;
mod stacks;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ColorChoice, Parser};
use rostf_allocator as _;

use crate::commands::{Command, Context};
use crate::error::{Error, Status};
use crate::report::{Format, Output};
use crate::settings::Settings;

const AFTER_HELP: &str = "\
Examples:
  rostf check templates/
  rostf inspect app.yml
  rostf deploy app.yml --name web -p size=3

Environment:
  ROSTF_HOME      The database, its key and working folders
  ROSTF_CACHE     Engines, providers and modules
  ROSTF_DOWNLOAD  Where those may come from: conda, upstream, both with a comma, or none

Exit status:
  0  Success, warnings included
  1  A fault in the template or its values, or a failed operation
  2  Wrong usage or an unreadable file";

/// Check and deploy Alibaba Cloud ROS Terraform-type templates
#[derive(Debug, Parser)]
#[command(name = "rostf", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: GlobalOptions,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Global options")]
struct GlobalOptions {
    /// How to print the result (sarif and github: `check` only)
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
    /// When to use colour; auto follows the terminal and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
    /// The operator's settings [default: config.toml in ROSTF_HOME]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Download nothing
    #[arg(long, global = true)]
    offline: bool,
    /// Work on a server's stacks, with the key in ROSTF_ACCESS_KEY_ID and ROSTF_ACCESS_KEY_SECRET
    #[arg(long, global = true, value_name = "URL", env = "ROSTF_ENDPOINT")]
    endpoint: Option<String>,
}

fn main() -> ExitCode {
    if let Some(code) = simulation::serve_as_provider() {
        return code;
    }
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return refuse_arguments(&error).into(),
    };
    let output = Output::new(cli.options.format, cli.options.color);
    run(cli, &output)
        .unwrap_or_else(|error| output.error(&error))
        .into()
}

fn run(cli: Cli, output: &Output) -> Result<Status, Error> {
    let context = Context {
        settings: Settings::load(cli.options.config, cli.options.offline)?,
        output: output.clone(),
        endpoint: cli.options.endpoint.filter(|url| !url.is_empty()),
    };
    cli.command.run(&context)
}

/// Prints help or a usage error as clap does, but keeps the promise of `--format json`.
fn refuse_arguments(error: &clap::Error) -> Status {
    // Failing to print can only mean that nobody is listening.
    let _ = error.print();
    if !error.use_stderr() {
        return Status::Success;
    }
    if asks_for_json(&env::args_os().collect::<Vec<_>>()) {
        let text = error.render().to_string();
        let message = text.split("\n\n").next().unwrap_or_default();
        let error = Error::usage(message.trim_start_matches("error: "));
        Output::new(Format::Json, ColorChoice::Never).error(&error);
    }
    Status::Usage
}

fn asks_for_json(arguments: &[OsString]) -> bool {
    arguments.iter().any(|word| word == "--format=json")
        || arguments
            .windows(2)
            .any(|pair| pair == ["--format", "json"])
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn every_help_text_has_examples() {
        let mut pending = vec![Cli::command()];
        while let Some(command) = pending.pop() {
            let text = command.get_after_help().map(ToString::to_string);
            let has_examples = text.is_some_and(|text| text.contains("Examples:\n"));
            assert!(has_examples, "`{}` has no examples", command.get_name());
            pending.extend(command.get_subcommands().cloned());
        }
    }
}
