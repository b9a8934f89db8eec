//! The subcommands. Each has a file with its `Args` and a `run` function.

mod check;
mod explain;
mod inspect;
mod install;

use crate::error::{Error, Status};
use crate::report::{Format, Output};
use crate::settings::Settings;

/// What every command gets besides its own arguments.
pub(crate) struct Context {
    pub(crate) settings: Settings,
    pub(crate) output: Output,
}

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Check(check::Args),
    Inspect(inspect::Args),
    Explain(explain::Args),
    Install(install::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> Result<Status, Error> {
        let lists_findings = matches!(context.output.format(), Format::Sarif | Format::Github);
        if lists_findings && !matches!(self, Self::Check(_)) {
            return Err(Error::usage(
                "only `check` has the sarif and github formats; use human or json",
            ));
        }
        match self {
            Self::Check(args) => check::run(args, context),
            Self::Inspect(args) => inspect::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::Install(args) => install::run(args, context),
        }
    }
}
