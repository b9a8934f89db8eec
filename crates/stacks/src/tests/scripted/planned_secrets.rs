//! Planning can read a secret from the cloud that no stored state has. The execution of that change
//! set must hide it too.

use rostf_engine::{ChangeAction, State, Stream};
use serde_json::json;

use super::{Scripted, address, request};
use crate::model::{Import, NewChangeSet};
use crate::runner::EngineEvent;
use crate::tests::fake_runner::Step;
use crate::tests::{new_stack, on_both_databases};

on_both_databases!(Scripted =>
    an_execution_hides_the_secret_of_an_imported_object,
    an_execution_hides_a_sensitive_value_of_its_plan,
);

const SECRET: &str = "token-from-the-cloud";

impl Scripted {
    async fn assert_execution_hides_secret(&self, imports: Vec<Import>) {
        let account = &self.fixture.account;
        let mut new = NewChangeSet::named("next".parse().unwrap());
        new.imports = imports;
        let created = account.create_change_set(new_stack("web"), request(), new);
        let (id, planning) = created.await.unwrap();
        self.fixture.work(planning).await;

        self.runner
            .push_script([Step::Report(vec![EngineEvent::Log {
                command: "apply",
                stream: Stream::Stdout,
                line: format!("found {SECRET}"),
            }])]);
        let execution = account.execute_change_set(id).await.unwrap();
        let operation = self.fixture.work(execution).await;

        let logs = account.logs(operation.id).await.unwrap();
        let lines: Vec<_> = logs.iter().map(|line| &line.text).collect();
        assert_eq!(lines, ["found ******"]);
    }
}

async fn an_execution_hides_the_secret_of_an_imported_object(test: &Scripted) {
    let state = json!({"version": 4, "lineage": "fake", "serial": 1, "resources": [{
        "mode": "managed",
        "type": "terraform_data",
        "name": "a",
        "provider": "provider[\"terraform.io/builtin/terraform\"]",
        "instances": [{
            "attributes": {"id": "id-a", "input": SECRET},
            "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]],
        }],
    }]});
    let state = State::parse(state.to_string()).unwrap();
    test.runner.push_script([Step::WriteThisState(state)]);
    (test.runner).push_script([Step::Plan(vec![(ChangeAction::None, address("a"))])]);

    test.assert_execution_hides_secret(vec![Import {
        address: address("a"),
        id: "id-a".into(),
    }])
    .await;
}

async fn an_execution_hides_a_sensitive_value_of_its_plan(test: &Scripted) {
    test.runner.push_script([
        Step::Plan(vec![(ChangeAction::Create, address("a"))]),
        Step::PlanSensitive(SECRET),
    ]);

    test.assert_execution_hides_secret(Vec::new()).await;
}
