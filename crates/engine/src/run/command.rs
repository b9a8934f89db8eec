//! Converts a [`Command`] to a list of engine command lines.

use super::context::{Dialect, RunContext};
use super::output::OutputFormat;
use super::settings::RunSettings;
use crate::address::Address;
use crate::error::RunError;
use crate::files::write_file;
use crate::layout::relative;
use crate::state::State;

/// Arguments that an engine treats as options in any position, even after `--`.
const GLOBAL_OPTIONS: [&str; 4] = ["-v", "-version", "--version", "-no-color"];

/// A task for an engine. One command may need several engine processes.
#[derive(Clone)]
pub enum Command {
    /// Plan the changes and apply them immediately.
    Apply {
        /// Instances to replace even if they have not changed.
        replace: Vec<Address>,
    },
    /// Destroy all resources in the state.
    Destroy,
    /// Destroy all resources without a refresh, even if the configuration can no longer be
    /// evaluated.
    ///
    /// This command removes everything from the root module that provider configurations and
    /// `prevent_destroy` do not need. The working folder cannot be used for other commands
    /// afterwards.
    DestroyUnrefreshed,
    /// Create a [`Plan`](crate::Plan) without changing the state.
    Plan {
        /// The kind of plan.
        mode: PlanMode,
        /// Instances to replace even if they have not changed. Only for a normal plan.
        replace: Vec<Address>,
    },
    /// Apply the [bytes](crate::Plan::bytes) of a plan. The plan may come from another folder or
    /// machine, if the engine version, providers and state are the same.
    ApplyPlan(Vec<u8>),
    /// Import an existing object into the state.
    Import {
        /// The resource instance to import the object into.
        address: Address,
        /// The id of the object, in the provider's import format.
        id: String,
    },
    /// Validate the configuration against the provider schemas.
    Validate,
    /// Read the providers' schemas.
    Schemas,
}

/// The kind of plan to create.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanMode {
    /// Plan the changes that make the real resources match the configuration.
    Normal,
    /// Plan to destroy all resources.
    Destroy,
    /// Only compare the state with the real resources.
    Drift,
}

/// The command line of one engine process.
pub(super) struct Invocation {
    pub(super) command: &'static str,
    pub(super) arguments: Vec<String>,
    pub(super) format: OutputFormat,
}

impl Invocation {
    fn new(command: &'static str, arguments: &[&str], format: OutputFormat) -> Self {
        Self {
            command,
            arguments: Vec::new(),
            format,
        }
        .with(arguments)
    }

    fn with(mut self, arguments: impl IntoIterator<Item = impl ToString>) -> Self {
        self.arguments
            .extend(arguments.into_iter().map(|argument| argument.to_string()));
        self
    }

    fn schemas() -> Self {
        Self::new("providers", &["schema", "-json"], OutputFormat::Document)
    }
}

impl Command {
    pub(super) fn changes_state(&self) -> bool {
        !matches!(self, Self::Plan { .. } | Self::Validate | Self::Schemas)
    }

    /// Returns the engine processes to run, in order, and writes the files that they read.
    pub(super) fn prepare(
        &self,
        context: &RunContext,
        settings: &RunSettings,
        state: Option<&State>,
    ) -> Result<Vec<Invocation>, RunError> {
        let builder = InvocationBuilder {
            context,
            settings,
            state,
        };
        let legacy = context.dialect == Dialect::Legacy;
        let mut invocations = Vec::new();
        if legacy {
            let plugins = format!("-plugin-dir={}", relative::PLUGINS);
            let arguments = ["-no-color", "-backend=false", "-get=false", &plugins];
            invocations.push(Invocation::new("init", &arguments, OutputFormat::Document));
        }
        match self {
            // In Terraform 0.12, `apply` has no `-replace` option and does not print the planned
            // changes, so `plan` runs first.
            Self::Apply { replace } if legacy => {
                invocations.push(builder.plan(PlanMode::Normal, replace)?);
                invocations.push(builder.graph_command("apply").with([relative::NEW_PLAN]));
            }
            Self::Apply { replace } => {
                invocations.push(
                    builder
                        .graph_command("apply")
                        .with(["-auto-approve"])
                        .with(replace_options(replace)),
                );
            }
            Self::Destroy => {
                invocations.push(builder.graph_command("destroy").with(["-auto-approve"]))
            }
            Self::DestroyUnrefreshed => {
                context.strip_root_module()?;
                invocations.push(
                    builder
                        .graph_command("destroy")
                        .with(["-auto-approve", "-refresh=false"]),
                );
            }
            Self::Plan { mode, replace } => {
                invocations.push(builder.plan(*mode, replace)?);
                let arguments = ["-no-color", "-json", relative::NEW_PLAN];
                invocations.push(Invocation::new("show", &arguments, OutputFormat::Document));
                invocations.extend(legacy.then(Invocation::schemas));
            }
            Self::ApplyPlan(bytes) => {
                write_file(&context.layout.resolve(relative::SAVED_PLAN), bytes)?;
                invocations.push(builder.graph_command("apply").with([relative::SAVED_PLAN]));
            }
            Self::Import { id, .. } if GLOBAL_OPTIONS.contains(&id.as_str()) => {
                return Err(RunError::IdIsAnOption(id.clone()));
            }
            Self::Import { address, id } => {
                let invocation =
                    builder.graph_command_with("import", OutputFormat::Text, relative::STATE);
                invocations.push(invocation.with(["--", &address.to_string(), id]));
            }
            Self::Validate => {
                invocations.push(Invocation::new(
                    "validate",
                    &["-no-color", "-json"],
                    OutputFormat::Validation,
                ));
            }
            Self::Schemas => invocations.push(Invocation::schemas()),
        }
        Ok(invocations)
    }
}

fn replace_options(addresses: &[Address]) -> impl Iterator<Item = String> {
    addresses
        .iter()
        .map(|address| format!("-replace={address}"))
}

struct InvocationBuilder<'a> {
    context: &'a RunContext,
    settings: &'a RunSettings,
    state: Option<&'a State>,
}

impl InvocationBuilder<'_> {
    /// Builds a command line for `plan`, `apply` or `destroy`, which walk the resource graph.
    fn graph_command(&self, command: &'static str) -> Invocation {
        let format = match self.context.dialect {
            Dialect::Legacy => OutputFormat::Text,
            Dialect::Modern => OutputFormat::Json,
        };
        self.graph_command_with(command, format, relative::STATE)
    }

    fn graph_command_with(
        &self,
        command: &'static str,
        format: OutputFormat,
        state: &str,
    ) -> Invocation {
        // State locking is off. No other engine uses this folder, and a killed engine would leave a
        // stale lock.
        Invocation::new(
            command,
            &["-no-color", "-input=false", "-lock=false"],
            format,
        )
        .with([format!("-state={state}")])
        .with((format == OutputFormat::Json).then_some("-json"))
        .with(
            self.settings
                .parallelism
                .map(|limit| format!("-parallelism={limit}")),
        )
    }

    fn plan(&self, mode: PlanMode, replace: &[Address]) -> Result<Invocation, RunError> {
        let invocation = match (mode, self.context.dialect, self.state) {
            (PlanMode::Destroy, ..) => self.graph_command("plan").with(["-destroy"]),
            (PlanMode::Drift, Dialect::Modern, _) => {
                self.graph_command("plan").with(["-refresh-only"])
            }
            (PlanMode::Normal, Dialect::Modern, _) => {
                self.graph_command("plan").with(replace_options(replace))
            }
            // Terraform 0.12 has no `-replace`, so plan from a copy of the state in which the
            // instances are tainted. The copy has the same serial, so the plan can be applied to
            // the real state.
            (PlanMode::Normal, Dialect::Legacy, Some(state)) if !replace.is_empty() => {
                let path = self.context.layout.resolve(relative::TAINTED_STATE);
                write_file(&path, state.with_tainted(replace).bytes())?;
                self.graph_command_with("plan", OutputFormat::Text, relative::TAINTED_STATE)
            }
            (_, Dialect::Legacy, _) => self.graph_command("plan"),
        };
        Ok(invocation.with([format!("-out={}", relative::NEW_PLAN)]))
    }
}
