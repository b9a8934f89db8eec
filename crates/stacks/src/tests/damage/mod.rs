//! Damaged rows, states and working folders, and panics. Each must affect only its own stack, be
//! reported, and have a way back.

mod interruptions;
mod rows;
mod states;

use std::sync::Arc;

use rostf_engine::ChangeAction;
use rostf_testbed::Postgres;
use sqlx::AssertSqlSafe;

use super::fake_runner::{FakeRunner, Step};
use super::{Fixture, echo_request, new_stack};
use crate::database::Dialect;
use crate::model::{
    DeleteRequest, Operation, OperationPhase, Result, Retain, StackId, StackStatus,
    StartedOperation,
};
use crate::service::{Account, Service};

struct Damaged {
    fixture: Fixture,
    runner: FakeRunner,
}

impl Damaged {
    async fn open(server: Option<Arc<Postgres>>) -> Self {
        let runner = FakeRunner::default();
        let fixture =
            Fixture::open_with(server, Some(Arc::new(runner.clone())), <_>::default()).await;
        Self { fixture, runner }
    }

    fn account(&self) -> &Account {
        &self.fixture.account
    }

    fn is_sqlite(&self) -> bool {
        self.fixture.service.context().database().dialect() == Dialect::Sqlite
    }

    /// Runs a statement, and returns how many rows it changed.
    async fn try_sql(&self, sql: &str) -> Result<u64> {
        let db = &mut *self.fixture.service.context().database().read().await?;
        let done = sqlx::raw_sql(AssertSqlSafe(sql)).execute(db).await?;
        Ok(done.rows_affected())
    }

    async fn sql(&self, sql: &str) {
        assert_ne!(self.try_sql(sql).await.unwrap(), 0, "{sql}");
    }

    /// Overwrites a sealed column in the rows that match `condition`.
    async fn overwrite(&self, table: &str, column: &str, condition: &str) {
        let bytes = if self.is_sqlite() { "x'00'" } else { "'\\x00'" };
        self.sql(&format!(
            "UPDATE {table} SET {column} = {bytes} WHERE {condition}"
        ))
        .await;
    }

    async fn queue(&self, name: &str) -> StartedOperation {
        let created = self
            .account()
            .create(new_stack(name), echo_request("first"));
        created.await.unwrap()
    }

    async fn run(&self, started: StartedOperation, script: Vec<Step>) -> Operation {
        self.runner.push_script(script);
        self.fixture.work(started).await
    }

    /// Creates a stack with the resource `a`.
    async fn create(&self, name: &str) -> StackId {
        let created = self.run(self.queue(name).await, creation_of("a")).await;
        assert_eq!(
            created.phase,
            OperationPhase::Complete,
            "{}",
            created.reason
        );
        created.stack
    }

    async fn try_update(&self, stack: StackId) -> Result<StartedOperation> {
        self.account().update(stack, echo_request("second")).await
    }

    /// Adds the resource `name` to a stack.
    async fn update(&self, stack: StackId, name: &str) {
        let started = self.try_update(stack).await.unwrap();
        let updated = self.run(started, creation_of(name)).await;
        assert_eq!(
            updated.phase,
            OperationPhase::Complete,
            "{}",
            updated.reason
        );
    }

    /// Deletes a stack and keeps its resources.
    async fn abandon(&self, stack: StackId) {
        let request = DeleteRequest {
            retain: Retain::Everything,
            ..<_>::default()
        };
        let started = self.account().delete(stack, request).await.unwrap();
        self.fixture.work(started).await;
        assert_eq!(
            self.account().stack(stack).await.unwrap().status,
            StackStatus::DELETED
        );
    }

    /// The stack's status and its reason.
    async fn status(&self, stack: StackId) -> String {
        let stack = self.account().stack_details(stack).await.unwrap().stack;
        format!("{} {}", stack.status, stack.status_reason)
    }

    async fn stored_ids(&self, stack: StackId) -> Vec<String> {
        let state = self.account().pull_state(stack, None).await.unwrap();
        state
            .instances()
            .iter()
            .filter_map(|it| it.id.clone())
            .collect()
    }

    /// The errors that `rostf doctor` would report, each with its cure, one to a line.
    async fn doctor(&self) -> String {
        let report = Service::check_store(self.fixture.service.settings())
            .await
            .unwrap();
        let errors = report
            .unwrap()
            .findings
            .into_iter()
            .filter(|it| it.is_error);
        errors
            .map(|it| format!("{}; {}\n", it.problem, it.cure))
            .collect()
    }
}

/// The steps that create one resource with the id `id-NAME`, and then write the state.
fn creation_of(name: &str) -> Vec<Step> {
    let address = || format!("terraform_data.{name}").parse().unwrap();
    vec![
        Step::Start(ChangeAction::Create, address()),
        Step::Complete(ChangeAction::Create, address(), format!("id-{name}")),
        Step::WriteState,
    ]
}

/// The steps that create `a` and `b`, but write only `a` to the state before `last`.
fn b_is_not_saved_before(last: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let unsaved = creation_of("b").into_iter().take(2);
    creation_of("a")
        .into_iter()
        .chain(unsaved)
        .chain(last)
        .collect()
}

#[track_caller]
fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no `{part}` in: {text}");
    }
}
