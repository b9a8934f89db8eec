//! Performs one command on the cloud, and writes down what the engine reports and saves.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use rostf_engine::{
    Address, ChangeAction, Command, PlanMode, ResourcePhase, RunOutcome, State, Stream,
};

use super::Environment;
use super::configuration::{Arguments, Configuration};
use super::plan::{Change, PlanFile, Planner, import};
use super::state::{Record, RecordStatus, StateContent};
use crate::model::ResourceEvent;
use crate::runner::{EngineEvent, ReportedError};
use crate::tests::fake_runner::{Folder, Script, Step};
use crate::tests::model_test::fault::{CallProgress, FaultKind};

pub(super) struct EngineRun<'a> {
    environment: &'a mut Environment,
    folder: &'a Folder,
    script: Script,
    /// The state in the engine's memory. It is `None` until the run begins to change the state.
    memory: Option<StateContent>,
    /// The state in the state file.
    written: Option<State>,
    unwritten_calls: u8,
    has_failed: bool,
}

/// The fault that ends a run early.
type RunResult<T = ()> = Result<T, FaultKind>;

impl<'a> EngineRun<'a> {
    pub(super) fn new(environment: &'a mut Environment, folder: &'a Folder) -> Self {
        Self {
            environment,
            folder,
            script: Script::default(),
            memory: None,
            written: folder.run.state.clone(),
            unwritten_calls: 0,
            has_failed: false,
        }
    }

    pub(super) fn script(mut self, command: &Command) -> Script {
        let fault = self.perform(command).err();
        if let Some(FaultKind::Cancel(_)) = fault {
            self.script.steps.push(Step::WaitForStop);
        }
        if !fault.is_some_and(FaultKind::kills_engine) {
            self.write_state();
        }
        self.script.steps.push(match fault {
            None if !self.has_failed => Step::Exit(RunOutcome::Succeeded),
            None | Some(FaultKind::Error) => Step::Exit(RunOutcome::Failed),
            Some(FaultKind::KillWorker) => Step::KillWorker,
            Some(FaultKind::KillWorkerAndEngine) => Step::KillProcess,
            Some(FaultKind::Panic) => Step::Panic,
            Some(fault) if fault.kills_engine() => Step::Exit(RunOutcome::Killed),
            Some(_) => Step::Exit(RunOutcome::Stopped),
        });
        self.script
    }

    fn perform(&mut self, command: &Command) -> RunResult {
        self.pass_point("The provider cannot be configured")?;
        let plan = match command {
            Command::Apply { replace } => self.plan(PlanMode::Normal, replace, true)?,
            Command::Destroy => self.plan(PlanMode::Destroy, &[], true)?,
            Command::DestroyUnrefreshed => self.plan(PlanMode::Destroy, &[], false)?,
            Command::ApplyPlan(file) => serde_json::from_slice(file).unwrap(),
            Command::Plan { mode, replace } => {
                self.script.plan = Some(self.plan(*mode, replace, true)?.shown());
                return Ok(());
            }
            Command::Import { address, id } => return self.import(address, id),
            Command::Validate | Command::Schemas => return Ok(()),
        };
        self.apply(plan)
    }

    fn plan(&mut self, mode: PlanMode, replace: &[Address], refresh: bool) -> RunResult<PlanFile> {
        let planner = Planner {
            configuration: &Configuration::read(self.folder),
            state: self.written.as_ref(),
            cloud: refresh.then_some(&self.environment.cloud),
        };
        let plan = planner.plan(mode, replace);
        let plan = plan.map_err(|summary| self.fail(None, &summary))?;
        for change in (plan.changes.iter()).filter(|it| it.action != ChangeAction::None) {
            let (address, action) = (change.address.clone(), change.action);
            self.report(EngineEvent::Planned { address, action });
        }
        Ok(plan)
    }

    /// `terraform import` needs the resource's block, but does not check the instance's key.
    fn import(&mut self, address: &Address, id: &str) -> RunResult {
        if !(Configuration::read(self.folder).blocks).contains(&address.block()) {
            return Err(self.fail(None, "The address does not exist in the configuration"));
        }
        self.report_resource(address, ChangeAction::Import, ResourcePhase::Started, None);
        self.pass_point("The object cannot be read")?;
        let mut state = (self.written.as_ref().map(StateContent::read)).unwrap_or_default();
        if state.current(address).is_some() {
            return Err(self.fail(None, "Resource already managed by Terraform"));
        }
        let record = import(&self.environment.cloud, address, id);
        (state.records).push(record.map_err(|summary| self.fail(None, &summary))?);
        self.memory = Some(state);
        self.report_resource(address, ChangeAction::Import, ResourcePhase::Complete, None);
        Ok(())
    }

    /// An object that is only imported gets no event. After a change fails, the others continue.
    fn apply(&mut self, plan: PlanFile) -> RunResult {
        if plan.is_stale(self.written.as_ref()) {
            return Err(self.fail(None, "Saved plan is stale"));
        }
        self.memory = Some(plan.prior);
        for change in &plan.changes {
            match self.apply_change(change) {
                Err(FaultKind::Error) => {}
                result => result?,
            }
        }
        self.pass_point("Module output value precondition failed")?;
        self.memory().outputs = plan.outputs;
        Ok(())
    }

    fn apply_change(&mut self, change: &Change) -> RunResult {
        let address = &change.address;
        match (change.action, &change.before, &change.after) {
            (ChangeAction::Create, _, Some(new)) => self.create(address, new),
            (ChangeAction::Update, Some(old), Some(new)) => self.update(old, new),
            (ChangeAction::Delete, Some(old), _) => self.delete(old),
            (ChangeAction::Replace, Some(old), Some(new)) if new.create_before_destroy => {
                self.create(address, new)?;
                self.delete(old)
            }
            (ChangeAction::Replace, Some(old), Some(new)) => {
                self.delete(old)?;
                self.create(address, new)
            }
            _ => Ok(()),
        }
    }

    /// Deposes the object that is at `address`, if there is one.
    fn create(&mut self, address: &Address, new: &Arguments) -> RunResult {
        let input = &new.input.value;
        self.call(address, ChangeAction::Create, None, input, |run, fails| {
            let object = run.environment.cloud.create(address, input, new.zone);
            let (id, records) = (object.id.clone(), &mut run.memory().records);
            for old in records.iter_mut().filter(|old| old.address == *address) {
                old.status = RecordStatus::Deposed;
            }
            records.push(Record {
                address: address.clone(),
                object,
                status: match fails {
                    true => RecordStatus::Tainted,
                    false => RecordStatus::Ready,
                },
                input_is_sensitive: new.input.sensitive,
            });
            Some(id)
        })
    }

    fn update(&mut self, old: &Record, new: &Arguments) -> RunResult {
        let (address, id, input) = (&old.address, &old.object.id, &new.input.value);
        self.call(
            address,
            ChangeAction::Update,
            Some(id),
            input,
            |run, fails| {
                let object = run.environment.cloud.update(address, id, input)?;
                if !fails {
                    run.memory().remove(id);
                    run.memory().records.push(Record {
                        object,
                        input_is_sensitive: new.input.sensitive,
                        ..old.clone()
                    });
                }
                Some(id.clone())
            },
        )
    }

    fn delete(&mut self, old: &Record) -> RunResult {
        let (address, id) = (&old.address, &old.object.id);
        // rostf can only hide a generated secret that it has seen in a state.
        let mut known = self.folder.run.state.iter().flat_map(State::instances);
        let token = match known.any(|it| it.id.as_ref() == Some(id)) {
            true => old.object.access_token.as_str(),
            false => "",
        };
        self.call(
            address,
            ChangeAction::Delete,
            Some(id),
            token,
            |run, fails| {
                run.environment.cloud.delete(address, id);
                if !fails {
                    run.memory().remove_record(old);
                }
                Some(id.clone())
            },
        )
    }

    /// Makes one call to the cloud, whose request has the argument `sent`. `change` is told whether
    /// the call fails after its change. It returns the object's id, or `None` if there is no object.
    fn call(
        &mut self,
        address: &Address,
        action: ChangeAction,
        id: Option<&String>,
        sent: &str,
        change: impl FnOnce(&mut Self, bool) -> Option<String>,
    ) -> RunResult {
        self.report_resource(address, action, ResourcePhase::Started, id.cloned());
        let fault = self.environment.faults.next_point();
        let fails = fault.is_some_and(|it| it.kind == FaultKind::Error);
        let progress = match fault {
            Some(fault) if fails || fault.kind.kills_engine() => fault.call,
            _ => CallProgress::Reported,
        };
        let id = match progress {
            CallProgress::Started => None,
            _ => change(self, fails),
        };
        let mut result = fault.map_or(Ok(()), |fault| Err(fault.kind));
        if fails || (progress == CallProgress::Reported && id.is_none()) {
            self.report_resource(address, action, ResourcePhase::Errored, None);
            let summary = format!("The request {sent:?} ({}) failed", STANDARD.encode(sent));
            result = result.and(Err(self.fail(Some(address), &summary)));
        } else if progress == CallProgress::Reported {
            let id = id.filter(|_| action != ChangeAction::Delete);
            self.report_resource(address, action, ResourcePhase::Complete, id);
            self.log(Stream::Stdout, format!("Warning: {sent} is deprecated"));
        }
        self.unwritten_calls += 1;
        if fault.is_none() && self.unwritten_calls >= self.environment.calls_per_state_write {
            self.write_state();
        }
        result
    }

    /// Passes a point outside a call. If the fault there is an error, it has the summary `error`.
    fn pass_point(&mut self, error: &str) -> RunResult {
        match self.environment.faults.next_point().map(|fault| fault.kind) {
            None => Ok(()),
            Some(FaultKind::Error) => {
                let password = self.folder.variables["password"].as_str().unwrap();
                Err(self.fail(None, &format!("{error} with {password}")))
            }
            Some(fault) => Err(fault),
        }
    }

    fn memory(&mut self) -> &mut StateContent {
        self.memory.as_mut().unwrap()
    }

    /// Writes the state in memory to the state file, if they differ.
    fn write_state(&mut self) {
        self.unwritten_calls = 0;
        if let Some(memory) = &self.memory
            && self.written.as_ref().map(StateContent::read).as_ref() != Some(memory)
        {
            let state = memory.next_version(self.written.as_ref());
            self.script.steps.push(Step::WriteThisState(state.clone()));
            self.written = Some(state);
        }
    }

    /// Reports an error. The first line of `message` is its summary, and the rest is its detail.
    fn fail(&mut self, address: Option<&Address>, message: &str) -> FaultKind {
        self.has_failed = true;
        self.log(Stream::Stderr, format!("Error: {message}"));
        let (summary, detail) = message.split_once('\n').unwrap_or((message, ""));
        self.report(EngineEvent::Error(ReportedError {
            summary: summary.into(),
            detail: detail.into(),
            address: address.cloned(),
            location: None,
        }));
        FaultKind::Error
    }

    fn report_resource(
        &mut self,
        address: &Address,
        action: ChangeAction,
        phase: ResourcePhase,
        id: Option<String>,
    ) {
        self.report(EngineEvent::Resource(ResourceEvent {
            address: address.clone(),
            action,
            phase,
            id,
        }));
    }

    fn log(&mut self, stream: Stream, line: String) {
        self.report(EngineEvent::Log {
            command: "apply",
            stream,
            line,
        });
    }

    fn report(&mut self, event: EngineEvent) {
        match self.script.steps.last_mut() {
            Some(Step::Report(events)) => events.push(event),
            _ => self.script.steps.push(Step::Report(vec![event])),
        }
    }
}
