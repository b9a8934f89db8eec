//! The entry points of the process.

use std::env;
use std::ffi::OsString;

use std::process::ExitCode;

use clap::{ColorChoice, Parser};
use rostf_engine::simulation::SimulatorInput;

use crate::commands::Cli;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output::{Format, Output};
use crate::settings::Settings;

/// The entry point when an engine starts rostf as a simulated provider. Returns `None` if the
/// process was started in any other way.
pub(crate) fn serve_as_provider() -> Option<ExitCode> {
    let served = SimulatorInput::of_this_process()?.and_then(rostf_simulator::serve);
    if let Err(error) = served {
        // An engine expects the plugin handshake on standard output, and shows any other text to
        // the user.
        println!("the simulated provider cannot start: {error}");
        return Some(ExitCode::FAILURE);
    }
    Some(ExitCode::SUCCESS)
}

/// The entry point for a command line.
pub(crate) fn run() -> ExitStatus {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            // Help lists the other subcommands too, which the first parse has not built.
            let complete = Cli::built_command().try_get_matches().err();
            return print_clap_error(&complete.unwrap_or(error));
        }
    };
    let output = Output::new(cli.options.format, cli.options.color);
    run_command(cli, &output).unwrap_or_else(|error| output.error(&error))
}

fn run_command(cli: Cli, output: &Output) -> Result<ExitStatus, Error> {
    let context = Context {
        settings: Settings::load(cli.options.config, cli.options.offline)?,
        output: output.clone(),
        endpoint: cli.options.endpoint.filter(|url| !url.is_empty()),
    };
    cli.command.run(&context)
}

/// Prints help or a usage error as clap does. With `--format json`, a usage error is also printed
/// as a JSON document, like every other error.
fn print_clap_error(error: &clap::Error) -> ExitStatus {
    // If printing fails, there is no other stream on which to report that.
    let _ = error.print();
    if !error.use_stderr() {
        return ExitStatus::Success;
    }
    if asks_for_json(&env::args_os().collect::<Vec<_>>()) {
        let text = error.render().to_string();
        let message = text.split("\n\n").next().unwrap_or_default();
        let error = Error::usage(message.trim_start_matches("error: "));
        Output::new(Format::Json, ColorChoice::Never).error(&error);
    }
    ExitStatus::Usage
}

fn asks_for_json(arguments: &[OsString]) -> bool {
    arguments.iter().any(|word| word == "--format=json")
        || arguments
            .windows(2)
            .any(|pair| pair == ["--format", "json"])
}
