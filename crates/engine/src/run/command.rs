//! Turns a command into the engine processes that carry it out.

use super::output::Format;
use crate::install::Engine;
use crate::workdir::{Site, relative, write_file};
use crate::{Address, RunError, RunSettings, State};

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

/// The two generations of command line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Terraform 0.12: needs `init`, prints only text, and has no `-replace` or `-refresh-only`.
    Legacy,
    Modern,
}

impl Dialect {
    pub(crate) fn of(engine: &Engine) -> Self {
        if (engine.version.major(), engine.version.minor()) == (0, 12) {
            Self::Legacy
        } else {
            Self::Modern
        }
    }
}

/// One engine process.
pub(super) struct Step {
    pub(super) command: &'static str,
    pub(super) arguments: Vec<String>,
    pub(super) format: Format,
}

impl Step {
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
        site: &Site,
        settings: &RunSettings,
        state: Option<&State>,
    ) -> Result<Vec<Step>, RunError> {
        let script = Script {
            site,
            settings,
            state,
        };
        let legacy = site.dialect == Dialect::Legacy;
        let mut steps = Vec::new();
        if legacy {
            let plugins = format!("-plugin-dir={}", relative::PLUGINS);
            let arguments = ["-no-color", "-backend=false", "-get=false", &plugins];
            steps.push(Step::new("init", &arguments, Format::Document));
        }
        match self {
            // Its `apply` alone would neither replace on request nor tell what it intends.
            Self::Apply { replace } if legacy => {
                steps.push(script.plan(PlanMode::Normal, replace)?);
                steps.push(script.walk("apply").with([relative::NEW_PLAN]));
            }
            Self::Apply { replace } => {
                steps.push(
                    script
                        .walk("apply")
                        .with(["-auto-approve"])
                        .with(replacing(replace)),
                );
            }
            Self::Destroy => steps.push(script.walk("destroy").with(["-auto-approve"])),
            Self::DestroyUnrefreshed => {
                site.strip_root_module()?;
                steps.push(
                    script
                        .walk("destroy")
                        .with(["-auto-approve", "-refresh=false"]),
                );
            }
            Self::Plan { mode, replace } => {
                steps.push(script.plan(*mode, replace)?);
                let arguments = ["-no-color", "-json", relative::NEW_PLAN];
                steps.push(Step::new("show", &arguments, Format::Document));
                steps.extend(legacy.then(Step::schemas));
            }
            Self::ApplyPlan(bytes) => {
                write_file(&site.layout.resolve(relative::SAVED_PLAN), bytes)?;
                steps.push(script.walk("apply").with([relative::SAVED_PLAN]));
            }
            Self::Import { id, .. } if GLOBAL_OPTIONS.contains(&id.as_str()) => {
                return Err(RunError::IdIsAnOption(id.clone()));
            }
            Self::Import { address, id } => {
                let step = script.walk_as("import", Format::Text, relative::STATE);
                steps.push(step.with(["--", &address.to_string(), id]));
            }
            Self::Validate => {
                steps.push(Step::new(
                    "validate",
                    &["-no-color", "-json"],
                    Format::Validation,
                ));
            }
            Self::Schemas => steps.push(Step::schemas()),
        }
        Ok(steps)
    }
}

fn replacing(addresses: &[Address]) -> impl Iterator<Item = String> {
    addresses
        .iter()
        .map(|address| format!("-replace={address}"))
}

struct Script<'a> {
    site: &'a Site,
    settings: &'a RunSettings,
    state: Option<&'a State>,
}

impl Script<'_> {
    /// A command that walks the graph of resources.
    fn walk(&self, command: &'static str) -> Step {
        let format = match self.site.dialect {
            Dialect::Legacy => Format::Text,
            Dialect::Modern => Format::Json,
        };
        self.walk_as(command, format, relative::STATE)
    }

    fn walk_as(&self, command: &'static str, format: Format, state: &str) -> Step {
        // Nobody shares the folder, and a lock could only be left behind.
        Step::new(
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

    fn plan(&self, mode: PlanMode, replace: &[Address]) -> Result<Step, RunError> {
        let step = match (mode, self.site.dialect, self.state) {
            (PlanMode::Destroy, ..) => self.walk("plan").with(["-destroy"]),
            (PlanMode::Drift, Dialect::Modern, _) => self.walk("plan").with(["-refresh-only"]),
            (PlanMode::Normal, Dialect::Modern, _) => self.walk("plan").with(replacing(replace)),
            // The copy keeps its serial, so the plan still fits the real state.
            (PlanMode::Normal, Dialect::Legacy, Some(state)) if !replace.is_empty() => {
                let path = self.site.layout.resolve(relative::TAINTED_STATE);
                write_file(&path, state.with_tainted(replace).bytes())?;
                self.walk_as("plan", Format::Text, relative::TAINTED_STATE)
            }
            (_, Dialect::Legacy, _) => self.walk("plan"),
        };
        Ok(step.with([format!("-out={}", relative::NEW_PLAN)]))
    }
}
