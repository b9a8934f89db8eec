//! A runner that follows scripts, and needs no engine and no download.
//!
//! A test queues one script for each engine command that it expects. Like a real engine, a run
//! keeps the resources in memory, and they reach the state file only at [`Step::WriteState`].

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use std::{fs, panic, thread};

use rostf_engine::install::{InstallProgress, Pins};
use rostf_engine::simulation::SimulatorConfig;
use rostf_engine::{
    Address, ChangeAction, Command, ResourcePhase, RunOutcome, RunSettings, SandboxMode, State,
};
use rostf_template::{Compiled, Deployment, Diagnostics, Transform, Version};
use serde_json::json;

use crate::model::{EngineInfo, Error, ResourceEvent, Result};
use crate::runner::{
    EngineEvent, Plan, RecoveredRun, ReportedError, Run, RunExit, RunProgress, Runner, Toolchain,
    ToolchainRequest, Workdir,
};

/// One step of a script. Each poll performs one step. A run succeeds when no step is left.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// Reports that a change to a resource has started.
    Start(ChangeAction, Address),
    /// Completes a change to the resource with this id, and reports that.
    Complete(ChangeAction, Address, String),
    /// Reports that a change has failed with this error message.
    Fail(ChangeAction, Address, String),
    /// Writes the resources that the run has in memory to the state file.
    WriteState,
    /// Makes these changes the plan that the run returns.
    Plan(Vec<(ChangeAction, Address)>),
    /// Does nothing until the run is asked to stop.
    WaitForStop,
    /// Does nothing until the run is killed.
    WaitForKill,
    /// Ends the run. With [`RunOutcome::Killed`], this imitates an engine that something else killed.
    Exit(RunOutcome),
    /// Ends the operation's thread with no further write, as if rostf and the engine were killed.
    KillProcess,
}

/// Clones share their scripts and records.
#[derive(Clone, Default)]
pub(crate) struct FakeRunner(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    scripts: VecDeque<Vec<Step>>,
    commands: Vec<String>,
    /// What a real engine would have left in each working folder.
    folders: HashMap<PathBuf, RecoveredRun>,
}

impl FakeRunner {
    /// Queues the script for the next command. A command that finds no script fails.
    pub(crate) fn push_script(&self, steps: impl IntoIterator<Item = Step>) {
        self.lock().scripts.push_back(steps.into_iter().collect());
    }

    /// The commands that were started since the previous call. Each is followed by the ids in the
    /// state that it started from, as in `destroy [id-a, id-b]`.
    pub(crate) fn take_commands(&self) -> Vec<String> {
        std::mem::take(&mut self.lock().commands)
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap()
    }
}

impl Runner for FakeRunner {
    fn install(
        &self,
        _: ToolchainRequest,
        _: &(dyn Fn(InstallProgress) + Sync),
    ) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(self.clone()))
    }

    fn expected_engine(&self, _: Transform) -> Option<EngineInfo> {
        Some(self.engine())
    }

    fn recover(&self, path: &Path, _: Duration) -> Result<RecoveredRun> {
        let content = self.lock().folders.get(path).cloned();
        Ok(content.filter(|_| path.exists()).unwrap_or_default())
    }
}

impl Toolchain for FakeRunner {
    fn engine(&self) -> EngineInfo {
        EngineInfo {
            product: "Fake".into(),
            version: "1.0.0".into(),
            stands_in: false,
            waives_required_version: false,
        }
    }

    fn pins(&self) -> Pins {
        Pins::default()
    }

    fn providers(&self) -> Vec<(&str, &Version)> {
        Vec::new()
    }

    fn simulator(&self) -> Option<&SimulatorConfig> {
        None
    }

    fn create_workdir(
        &self,
        path: &Path,
        _: &Deployment,
        state: Option<&State>,
    ) -> Result<Box<dyn Workdir>> {
        fs::create_dir(path).map_err(Error::io("create", path))?;
        let content = RecoveredRun {
            state: state.cloned(),
            ..<_>::default()
        };
        self.lock().folders.insert(path.into(), content);
        Ok(Box::new(FakeWorkdir {
            folder: FakeFolder {
                runner: self.clone(),
                path: path.into(),
            },
            returned_serial: state.map(State::serial),
        }))
    }

    fn validate(&self, _: &Path, _: &Compiled, _: SandboxMode) -> Result<Diagnostics> {
        Ok(Diagnostics::default())
    }
}

/// The id of each resource, by address.
type Resources = BTreeMap<Address, String>;

/// A handle on the content of one working folder.
#[derive(Clone)]
struct FakeFolder {
    runner: FakeRunner,
    path: PathBuf,
}

impl FakeFolder {
    fn with<T>(&self, change: impl FnOnce(&mut RecoveredRun) -> T) -> T {
        change(self.runner.lock().folders.get_mut(&self.path).unwrap())
    }

    fn state(&self) -> Option<State> {
        self.with(|content| content.state.clone())
    }

    fn resources(&self) -> Resources {
        let state = self.state();
        let instances = state.iter().flat_map(State::instances);
        instances
            .map(|it| (it.address.clone(), it.id.clone().unwrap()))
            .collect()
    }

    /// Writes the next version of the state. Each address must have the form `type.name`.
    fn write_state(&self, resources: &Resources) {
        let blocks = resources.iter().map(|(address, id)| {
            let address = address.to_string();
            let (kind, name) = address.split_once('.').unwrap();
            json!({
                "mode": "managed",
                "type": kind,
                "name": name,
                "provider": "provider[\"terraform.io/builtin/terraform\"]",
                "instances": [{"attributes": {"id": id}}],
            })
        });
        let previous = self.state();
        let document = json!({
            "version": 4,
            "lineage": previous.as_ref().map_or("fake", State::lineage),
            "serial": previous.as_ref().map_or(1, |state| state.serial() + 1),
            "resources": blocks.collect::<Vec<_>>(),
        });
        self.with(|content| content.state = Some(State::parse(document.to_string()).unwrap()));
    }
}

struct FakeWorkdir {
    folder: FakeFolder,
    /// The serial of the newest state that the caller already has. That state is not returned
    /// again.
    returned_serial: Option<u64>,
}

impl Workdir for FakeWorkdir {
    fn path(&self) -> &Path {
        &self.folder.path
    }

    fn start(&mut self, command: Command, _: &RunSettings) -> Result<Box<dyn Run>> {
        let resources = self.folder.resources();
        let ids: Vec<_> = resources.values().map(String::as_str).collect();
        let command = format!("{} [{}]", describe(&command), ids.join(", "));
        let mut shared = self.folder.runner.lock();
        shared.commands.push(command.clone());
        let Some(script) = shared.scripts.pop_front() else {
            return Err(Error::Invalid(format!("no script is left for {command}")));
        };
        Ok(Box::new(FakeRun {
            folder: self.folder.clone(),
            steps: script.into(),
            resources,
            plan: None,
            is_stopping: false,
        }))
    }

    fn state_if_changed(&mut self) -> Option<State> {
        let state = self.folder.state()?;
        let previous = self.returned_serial.replace(state.serial());
        (previous != self.returned_serial).then_some(state)
    }

    fn forget(&mut self, address: &Address, id: &str) -> Result<()> {
        let mut resources = self.folder.resources();
        if resources
            .remove(address)
            .is_some_and(|removed| removed == id)
        {
            self.folder.write_state(&resources);
        }
        Ok(())
    }

    fn write_input(&self, name: &'static str, content: &str) -> Result<String> {
        let path = self.path().join(name);
        fs::write(&path, content).map_err(Error::io("write", &path))?;
        Ok(name.into())
    }

    /// The fake has no sandbox, so every program is already allowed.
    fn allow_program(&mut self, _: PathBuf) -> Result<()> {
        Ok(())
    }
}

fn describe(command: &Command) -> String {
    match command {
        Command::Apply { .. } => "apply".into(),
        Command::ApplyPlan(_) => "apply plan".into(),
        Command::Plan { .. } => "plan".into(),
        Command::Destroy => "destroy".into(),
        Command::DestroyUnrefreshed => "destroy unrefreshed".into(),
        Command::Import { address, id } => format!("import {address} {id}"),
        Command::Validate => "validate".into(),
        Command::Schemas => "schemas".into(),
    }
}

struct FakeRun {
    folder: FakeFolder,
    steps: VecDeque<Step>,
    resources: Resources,
    plan: Option<Plan>,
    is_stopping: bool,
}

impl Run for FakeRun {
    fn poll(&mut self, timeout: Duration) -> RunProgress {
        let mut progress = RunProgress::default();
        match self
            .steps
            .pop_front()
            .unwrap_or(Step::Exit(RunOutcome::Succeeded))
        {
            Step::Start(action, address) => {
                let id = self.resources.get(&address).cloned();
                progress
                    .events
                    .push(resource_event(action, address, ResourcePhase::Started, id));
            }
            Step::Complete(action, address, id) => {
                match action {
                    ChangeAction::Delete => self.resources.remove(&address),
                    _ => self.resources.insert(address.clone(), id.clone()),
                };
                progress.events.push(resource_event(
                    action,
                    address,
                    ResourcePhase::Complete,
                    Some(id),
                ));
            }
            Step::Fail(action, address, summary) => {
                let error = ReportedError {
                    summary,
                    detail: String::new(),
                    address: Some(address.clone()),
                    location: None,
                };
                progress.events = vec![
                    resource_event(action, address, ResourcePhase::Errored, None),
                    EngineEvent::Error(error),
                ];
            }
            Step::WriteState => self.folder.write_state(&self.resources),
            Step::Plan(changes) => self.plan = Some(plan(changes)),
            Step::WaitForStop if self.is_stopping => {}
            wait @ (Step::WaitForStop | Step::WaitForKill) => {
                self.steps.push_front(wait);
                thread::sleep(timeout);
            }
            Step::Exit(outcome) => {
                self.folder
                    .with(|content| content.killed = outcome == RunOutcome::Killed);
                let plan = self.plan.take();
                progress.exit = Some(RunExit { outcome, plan });
            }
            Step::KillProcess => {
                self.folder.with(|content| content.killed = true);
                // Unwinding releases the lock of the working folder, as the death of a process
                // does.
                panic::resume_unwind(Box::new("the script killed the process"));
            }
        }
        self.folder
            .with(|content| content.events.extend_from_slice(&progress.events));
        progress
    }

    fn stop(&mut self) {
        self.is_stopping = true;
    }

    fn kill(&mut self) {
        self.steps = [Step::Exit(RunOutcome::Killed)].into();
    }

    /// The fake does nothing between polls, so it cannot go on working after the lease expires.
    fn expire_in(&mut self, _: Duration) {}
}

fn resource_event(
    action: ChangeAction,
    address: Address,
    phase: ResourcePhase,
    id: Option<String>,
) -> EngineEvent {
    EngineEvent::Resource(ResourceEvent {
        address,
        action,
        phase,
        id,
    })
}

/// `ResourceChange` is non-exhaustive, so it is built from JSON.
fn plan(changes: Vec<(ChangeAction, Address)>) -> Plan {
    let changes = changes.into_iter().map(|(action, address)| {
        json!({
            "address": address,
            "action": action,
            "before": null,
            "after": null,
            "differences": [],
            "dependencies": [],
        })
    });
    Plan {
        changes: serde_json::from_value(changes.collect()).unwrap(),
        ..Plan::default()
    }
}
