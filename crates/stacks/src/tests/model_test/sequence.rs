//! Runs one sequence: performs each step, checks the invariants and updates the model.

use std::fmt::{Display, Write};

use fastrand::Rng;

use super::client::Client;
use super::coverage::Coverage;
use super::engine::{Engine, StateContent};
use super::fault::FaultSchedule;
use super::generator::Generator;
use super::invariants::{Intent, StepResult};
use super::model::Model;
use super::request::{self, Accepted};
use super::secrets::without_secret;
use super::step::{Action, Step};
use crate::model::{CancelMode, Operation, OperationKind, OperationPhase, StartedOperation};

/// The number of random steps in a sequence. The deletions at its end are not counted.
pub(super) const STEPS: u32 = 50;

/// What a sequence has done so far. It is still available after a check has panicked.
#[derive(Default)]
pub(super) struct History {
    pub(super) text: String,
    pub(super) coverage: Coverage,
}

/// Runs the sequence of `seed`, on the empty database `postgres` or else on SQLite.
pub(super) async fn run_sequence(seed: u64, postgres: Option<&str>, history: &mut History) {
    let (mut rng, engine) = (Rng::with_seed(seed), Engine::default());
    let mut sequence = Sequence {
        client: Client::open(&engine, postgres, &mut rng).await,
        engine,
        model: Model::default(),
        number: 0,
        history,
    };
    while sequence.number < STEPS {
        let step = {
            let cloud = &mut sequence.engine.environment().cloud;
            Generator::new(&mut rng, &mut sequence.model, cloud, sequence.number).step()
        };
        sequence.run_step(&step).await;
        sequence.history.coverage.count(match postgres {
            Some(_) => "step on PostgreSQL",
            None => "step on SQLite",
        });
    }
    sequence.delete_every_stack().await;
    sequence.client.account.service().close().await;
}

struct Sequence<'a> {
    client: Client,
    engine: Engine,
    model: Model,
    /// The number of the current step.
    number: u32,
    history: &'a mut History,
}

impl Sequence<'_> {
    /// Only `prevent_destroy` may make a deletion fail. Retaining those resources must then work.
    async fn delete_every_stack(&mut self) {
        while let Some(&name) = self.model.stacks.keys().next() {
            let destroy = Step::without_faults(self.number, name, Action::Destroy);
            self.run_step(&destroy).await;
            let Some(stack) = self.model.stacks.get(name) else {
                continue;
            };
            let addresses = stack.state.records.iter().map(|it| it.address.clone());
            let mut protected: Vec<_> = addresses.collect();
            protected.retain(|it| stack.inputs.template.prevents_destroy(it));
            assert!(!protected.is_empty(), "a stack cannot be deleted");
            let retain = Step::without_faults(self.number, name, Action::Retain(protected));
            self.run_step(&retain).await;
            let is_deleted = !self.model.stacks.contains_key(name);
            assert!(is_deleted, "a stack with prevent_destroy cannot be deleted");
        }
    }

    async fn run_step(&mut self, step: &Step) {
        writeln!(self.history.text, "{step}").unwrap();
        self.number += 1;
        {
            let mut environment = self.engine.environment();
            environment.faults = FaultSchedule::new(step.faults.clone());
            environment.calls_per_state_write = step.calls_per_state_write;
        }
        let answer = request::send(&self.client.account, &self.engine, &mut self.model, step).await;
        let (intent, operation, outcome) = match answer.map_err(without_secret) {
            Ok(Accepted {
                intent,
                started: Some(started),
            }) => {
                let operation = self.finish(step, started).await;
                let outcome = format!("{} {}", operation.kind, operation.phase);
                (intent, Some(operation), outcome)
            }
            Ok(Accepted { intent, .. }) => (intent, None, "done".into()),
            Err(error) => {
                self.note(&error);
                (Intent::Read, None, request::refusal(&error).into())
            }
        };
        let action: &str = (&step.action).into();
        self.history.coverage.count(format!("{action}: {outcome}"));
        // A manual change does not involve the service, so there is nothing new to check.
        if !matches!(
            step.action,
            Action::ChangeManually(_) | Action::DeleteManually(_)
        ) {
            self.check(step, &intent, operation.as_ref()).await;
        }
    }

    /// Runs an operation, and reads the result of a plan or of a drift detection.
    async fn finish(&mut self, step: &Step, started: StartedOperation) -> Operation {
        if step.cancel_in_queue && self.client.queues_operations() {
            self.client.cancel(started.stack, CancelMode::Safe).await;
            self.history.coverage.count("fault: cancelled in the queue");
        }
        let (account, operation) = (&self.client.account, self.client.finish(started).await);
        if operation.kind == OperationKind::Drift {
            let drift = without_secret(account.drift_detection(operation.id).await.unwrap());
            (self.history.coverage).count(format!("drift status: {}", drift.status));
        }
        if operation.kind == OperationKind::Plan {
            let stack = self.model.stacks.get_mut(step.stack).unwrap();
            let model = stack.change_sets.last_mut().unwrap();
            let set = without_secret(account.change_set(model.id).await.unwrap());
            if operation.phase == OperationPhase::Complete {
                without_secret(account.change_set_inputs(&set).await.unwrap());
                model.shown = Some(without_secret(account.changes(&set).await.unwrap()));
            }
        }
        operation
    }

    async fn check(&mut self, step: &Step, intent: &Intent, operation: Option<&Operation>) {
        let report = match operation {
            Some(operation) => self.client.read_report(operation).await,
            None => String::new(),
        };
        let id = self.model.stacks[step.stack].id;
        let view = self.client.read_stack(id, step.number as usize).await;
        let state = view.state.as_ref().map(StateContent::read);
        let (state, status) = (state.unwrap_or_default(), view.details.stack.status);
        let commands = self.client.runner.take_commands();
        let stored = state
            .records
            .iter()
            .map(|it| (it.address.to_string(), &it.object.id));
        self.note(format_args!("ran {commands:?}: {status} {report}"));
        self.note(format_args!("state: {:?}", stored.collect::<Vec<_>>()));

        let environment = &mut *self.engine.environment();
        let result = StepResult {
            name: step.stack,
            intent,
            has_completed: operation.is_none_or(|it| it.phase == OperationPhase::Complete),
            report: &report,
            view: &view,
            state: &state,
            cloud: &environment.cloud,
        };
        result.check_calls(&self.model);
        result.check_progress(step);
        let inputs = result.check_inputs(&self.model);
        result.account_for_objects(&mut self.model, &mut self.history.coverage);
        self.history.coverage.count_effects(environment, &state);

        self.model.update_stack(step.stack, status, inputs, state);
        environment.cloud.calls.clear();
        // A user who takes an object back removes the stack's password from it. A stack that
        // imports the object later could not know that the password is a secret.
        for object in environment.cloud.objects.values_mut() {
            if self.model.owner(&object.id).is_none() {
                object.change_manually();
            }
        }
    }

    /// Adds a line about the current step to the history.
    fn note(&mut self, line: impl Display) {
        writeln!(self.history.text, "     {line}").unwrap();
    }
}
