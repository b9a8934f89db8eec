//! A creation that is killed before its first state may have put its secret into a real resource.
//! Later requests have another secret, and must still hide the first one.

use rostf_engine::{ChangeAction, RunOutcome, State, Stream};
use serde_json::json;

use super::{Scripted, address, start};
use crate::model::{DeployRequest, Operation, StackId, StackTarget, Template};
use crate::runner::EngineEvent;
use crate::tests::fake_runner::Step;
use crate::tests::{new_stack, on_both_databases};

on_both_databases!(Scripted =>
    the_next_operation_hides_the_first_secret,
    a_preview_hides_the_first_secret,
    a_recovery_stores_the_first_secret_with_the_first_state,
    a_push_stores_the_first_secret_with_the_first_state,
);

const TEMPLATE: &str = "ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  password: {Type: String, NoEcho: true}
Workspace:
  main.tf: |
    variable \"password\" {}
    resource \"terraform_data\" \"a\" { input = var.password }
";

const FIRST: &str = "first-password";
const HIDDEN_LINE: &str = "found ******";

fn request(password: &str) -> DeployRequest {
    let mut request = DeployRequest {
        template: Some(Template::new("app.yml", TEMPLATE)),
        ..<_>::default()
    };
    request.values.set("password", password);
    request
}

fn print_first_secret() -> Step {
    Step::Report(vec![EngineEvent::Log {
        command: "apply",
        stream: Stream::Stdout,
        line: format!("found {FIRST}"),
    }])
}

impl Scripted {
    async fn deploy(&self, target: StackTarget, password: &str, script: &[Step]) -> Operation {
        self.runner.push_script(script.to_vec());
        let started = self.fixture.account.deploy(target, request(password));
        self.fixture.work(started.await.unwrap()).await
    }

    /// Returns a stack without a state, whose second creation has replaced the first one's values.
    async fn kill_two_creations(&self) -> StackId {
        let killed = Step::Exit(RunOutcome::Killed);
        let script = [start(ChangeAction::Create, "a"), killed];
        let stack = self.deploy(new_stack("web"), FIRST, &script).await.stack;
        (self.deploy(StackTarget::Existing(stack), "second-password", &script)).await;
        stack
    }

    async fn assert_next_log_hides_first_secret(&self, stack: StackId) {
        let (target, script) = (StackTarget::Existing(stack), [print_first_secret()]);
        let operation = self.deploy(target, "last-password", &script).await;
        let logs = self.fixture.account.logs(operation.id).await.unwrap();
        let lines: Vec<_> = logs.iter().map(|line| &line.text).collect();
        assert_eq!(lines, [HIDDEN_LINE]);
    }
}

async fn the_next_operation_hides_the_first_secret(test: &Scripted) {
    let stack = test.kill_two_creations().await;

    test.assert_next_log_hides_first_secret(stack).await;
}

async fn a_preview_hides_the_first_secret(test: &Scripted) {
    let target = StackTarget::Existing(test.kill_two_creations().await);
    let plan = Step::Plan(vec![(ChangeAction::Create, address("a"))]);
    test.runner.push_script([print_first_secret(), plan]);

    let account = &test.fixture.account;
    let preview = account.preview(target, request("last-password")).await;

    assert_eq!(preview.unwrap().logs[0].text, HIDDEN_LINE);
}

async fn a_recovery_stores_the_first_secret_with_the_first_state(test: &Scripted) {
    let stack = test.kill_two_creations().await;
    let script = [Step::WriteState, Step::KillProcess];
    (test.deploy(StackTarget::Existing(stack), "third-password", &script)).await;

    assert!(test.stored_ids(stack).await.is_empty());
    test.assert_next_log_hides_first_secret(stack).await;
}

async fn a_push_stores_the_first_secret_with_the_first_state(test: &Scripted) {
    let stack = test.kill_two_creations().await;
    let state = json!({"version": 4, "lineage": "fake", "serial": 1, "resources": []});
    let state = State::parse(state.to_string()).unwrap();
    let account = &test.fixture.account;
    account.push_state(stack, state, false).await.unwrap();

    test.assert_next_log_hides_first_secret(stack).await;
}
