//! Turns a command into the engine processes that carry it out.

use super::context::{Dialect, RunContext};
use super::output::Format;
use super::settings::RunSettings;
use crate::address::Address;
use crate::error::RunError;
use crate::files::write_file;
use crate::layout::relative;
use crate::state::State;

/// Arguments that an engine acts on wherever they stand, even after `--`.
const GLOBAL_OPTIONS: [&str; 4] = ["-v", "-version", "--version", "-no-color"];

/// Something for an engine to do.
#[derive(Clone)]
pub enum Command {
    /// Plan and apply at once.
    Apply {
        /// Instances to replace even if they have not changed.
        replace: Vec<Address>,
    },
    /// Destroy all that the state holds.
    Destroy,
    /// Destroy although the configuration no longer evaluates, without looking at the world first.
    ///
    /// This strips the folder's root module of all that no provider configuration and no
    /// `prevent_destroy` needs, so the folder is good for nothing else afterwards.
    DestroyUnrefreshed,
    /// Make a [`Plan`](crate::Plan), and leave the state alone.
    Plan {
        /// What to plan.
        mode: PlanMode,
        /// Instances to replace even if they have not changed. Only for a normal plan.
        replace: Vec<Address>,
    },
    /// Apply the [bytes](crate::Plan::bytes) of a plan. It may come from another folder or machine,
    /// with the same engine version, providers and state.
    ApplyPlan(Vec<u8>),
    /// Take an existing object into the state.
    Import {
        /// The instance of the configuration that it is to be.
        address: Address,
        /// Its id, as the provider wants it.
        id: String,
    },
    /// Check the configuration against the providers.
    Validate,
    /// Read the providers' schemas.
    Schemas,
}

/// What a plan is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanMode {
    /// To make the world match the configuration.
    Normal,
    /// To destroy everything.
    Destroy,
    /// To compare the state with the world.
    Drift,
}

/// One engine process.
pub(super) struct Invocation {
    pub(super) command: &'static str,
    pub(super) arguments: Vec<String>,
    pub(super) format: Format,
}

impl Invocation {
    fn new(command: &'static str, arguments: &[&str], format: Format) -> Self {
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
        Self::new("providers", &["schema", "-json"], Format::Document)
    }
}

impl Command {
    pub(super) fn changes_state(&self) -> bool {
        !matches!(self, Self::Plan { .. } | Self::Validate | Self::Schemas)
    }

    /// Writes the files that the steps read, and lists the steps.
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
            invocations.push(Invocation::new("init", &arguments, Format::Document));
        }
        match self {
            // Its `apply` alone would neither replace on request nor tell what it intends.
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
                invocations.push(Invocation::new("show", &arguments, Format::Document));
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
                    builder.graph_command_with("import", Format::Text, relative::STATE);
                invocations.push(invocation.with(["--", &address.to_string(), id]));
            }
            Self::Validate => {
                invocations.push(Invocation::new(
                    "validate",
                    &["-no-color", "-json"],
                    Format::Validation,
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
    /// A command that walks the graph of resources.
    fn graph_command(&self, command: &'static str) -> Invocation {
        let format = match self.context.dialect {
            Dialect::Legacy => Format::Text,
            Dialect::Modern => Format::Json,
        };
        self.graph_command_with(command, format, relative::STATE)
    }

    fn graph_command_with(&self, command: &'static str, format: Format, state: &str) -> Invocation {
        // Nobody shares the folder, and a lock could only be left behind.
        Invocation::new(
            command,
            &["-no-color", "-input=false", "-lock=false"],
            format,
        )
        .with([format!("-state={state}")])
        .with((format == Format::Json).then_some("-json"))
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
            // The copy keeps its serial, so the plan still fits the real state.
            (PlanMode::Normal, Dialect::Legacy, Some(state)) if !replace.is_empty() => {
                let path = self.context.layout.resolve(relative::TAINTED_STATE);
                write_file(&path, state.with_tainted(replace).bytes())?;
                self.graph_command_with("plan", Format::Text, relative::TAINTED_STATE)
            }
            (_, Dialect::Legacy, _) => self.graph_command("plan"),
        };
        Ok(invocation.with([format!("-out={}", relative::NEW_PLAN)]))
    }
}
