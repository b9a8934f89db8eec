//! The subcommands. Each has a file with its `Args` and a `run` function.

mod audit;
mod cancel;
mod change_set;
mod check;
mod completions;
mod deploy;
mod destroy;
mod docs;
mod doctor;
mod drift;
mod events;
mod explain;
mod form;
mod import;
mod init;
mod inspect;
mod install;
mod json_schema;
mod keys;
mod list;
mod logs;
mod lsp;
mod man;
mod pack;
mod param;
mod preview;
mod protect;
mod rehearse;
mod serve;
mod show;
mod state;
mod tag;
mod unpack;
mod worker;

use crate::error::{Error, Status};
use crate::report::{Format, Output};
use crate::settings::Settings;

/// What every command gets besides its own arguments.
pub(crate) struct Context {
    pub(crate) settings: Settings,
    pub(crate) output: Output,
    /// The server whose stacks to work on, in place of the database's.
    pub(crate) endpoint: Option<String>,
}

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Init(init::Args),
    Check(check::Args),
    Inspect(inspect::Args),
    Explain(explain::Args),
    Docs(docs::Args),
    Pack(pack::Args),
    Unpack(unpack::Args),
    Form(form::Args),
    Rehearse(rehearse::Args),
    Deploy(deploy::Args),
    Preview(preview::Args),
    Import(import::Args),
    Show(show::Args),
    List(list::Args),
    Events(events::Args),
    Logs(logs::Args),
    Destroy(destroy::Args),
    Cancel(cancel::Args),
    Drift(drift::Args),
    Protect(protect::Args),
    Tag(tag::Args),
    ChangeSet(change_set::Args),
    State(state::Args),
    Param(param::Args),
    Install(install::Args),
    Doctor(doctor::Args),
    Serve(serve::Args),
    Worker(worker::Args),
    Keys(keys::Args),
    Audit(audit::Args),
    Lsp(lsp::Args),
    JsonSchema(json_schema::Args),
    Completions(completions::Args),
    Man(man::Args),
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
            Self::Init(args) => init::run(args, context),
            Self::Check(args) => check::run(args, context),
            Self::Inspect(args) => inspect::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::Docs(args) => docs::run(args, context),
            Self::Pack(args) => pack::run(args, context),
            Self::Unpack(args) => unpack::run(args, context),
            Self::Form(args) => form::run(args, context),
            Self::Rehearse(args) => rehearse::run(args, context),
            Self::Deploy(args) => deploy::run(args, context),
            Self::Preview(args) => preview::run(args, context),
            Self::Import(args) => import::run(args, context),
            Self::Show(args) => show::run(args, context),
            Self::List(args) => list::run(args, context),
            Self::Events(args) => events::run(args, context),
            Self::Logs(args) => logs::run(args, context),
            Self::Destroy(args) => destroy::run(args, context),
            Self::Cancel(args) => cancel::run(args, context),
            Self::Drift(args) => drift::run(args, context),
            Self::Protect(args) => protect::run(args, context),
            Self::Tag(args) => tag::run(args, context),
            Self::ChangeSet(args) => change_set::run(args, context),
            Self::State(args) => state::run(args, context),
            Self::Param(args) => param::run(args, context),
            Self::Install(args) => install::run(args, context),
            Self::Doctor(args) => doctor::run(args, context),
            Self::Worker(args) => worker::run(args, context),
            Self::Serve(args) => serve::run(args, context),
            Self::Keys(args) => keys::run(args, context),
            Self::Audit(args) => audit::run(args, context),
            Self::Lsp(args) => lsp::run(args, context),
            Self::JsonSchema(args) => json_schema::run(args, context),
            Self::Completions(args) => completions::run(args, context),
            Self::Man(args) => man::run(args, context),
        }
    }
}
