//! Stored revisions that today's checks would refuse, on real engines.

use serde_json::{Value, json};

use super::{Purpose, cloud_access, rebind};
use crate::model::{
    Definition, DeleteRequest, DeployRequest, OperationPhase, ParameterKind, Revision, RevisionId,
    StackId, Template,
};
use crate::store;
use crate::tests::{Fixture, echo_request, new_stack};

async fn create(fixture: &Fixture, request: DeployRequest) -> StackId {
    let started = fixture.account.create(new_stack("web"), request).await;
    let ended = fixture.work(started.unwrap()).await;
    assert_eq!(ended.phase, OperationPhase::Complete, "{}", ended.reason);
    ended.stack
}

/// Gives the stack a revision that no admission has checked, as an older rostf could have stored.
async fn edit_revision(fixture: &Fixture, stack: StackId, edit: impl FnOnce(&mut Definition)) {
    let (account, sealer) = (&fixture.account, fixture.account.context().sealer());
    let mut stack = account.stack(stack).await.unwrap();
    let mut db = account.context().database().write().await.unwrap();
    let stored = store::revision::load(&mut db, sealer, stack.revision).await;
    let mut revision = Revision {
        id: RevisionId::random(),
        ..stored.unwrap()
    };
    edit(&mut revision.definition);
    let insert = store::revision::insert(&mut db, sealer, stack.id, &revision);
    insert.await.unwrap();
    let update = store::stack::set_revision(&mut db, &mut stack, revision.id);
    update.await.unwrap();
    db.commit().await.unwrap();
}

/// Deletes the stack, and returns the reason if that fails.
async fn delete(fixture: &Fixture, stack: StackId) -> Result<(), String> {
    let started = fixture
        .account
        .delete(stack, DeleteRequest::default())
        .await;
    let ended = fixture.work(started.unwrap()).await;
    (ended.phase == OperationPhase::Complete)
        .then_some(())
        .ok_or(ended.reason)
}

#[tokio::test]
async fn a_revision_that_breaks_a_rule_a_constraint_and_an_assertion_is_still_managed() {
    let fixture = Fixture::open(None).await;
    let (account, request) = (&fixture.account, echo_request("hello"));
    let text = request.template.clone().unwrap().text
        + "    locals { forbidden = fileexists(var.word) }
Parameters:
  word: {Type: String, MaxLength: 2}
Rules:
  never: {Assertions: [{Assert: {'Fn::Equals': [{Ref: word}, other]}}]}
";
    let template = Template::new("app.yml", text);
    assert!(template.compile(&<_>::default()).await.is_err());
    let stack = create(&fixture, request).await;
    edit_revision(&fixture, stack, |it| it.template = template).await;

    let drift = fixture
        .work(account.detect_drift(stack, &[]).await.unwrap())
        .await;
    assert_eq!(drift.phase, OperationPhase::Complete, "{}", drift.reason);
    let state = account.pull_state(stack, None).await.unwrap();
    account.push_state(stack, state, false).await.unwrap();
    assert_eq!(delete(&fixture, stack).await, Ok(()));
}

/// A stack whose variable `copies` comes from an entry that is gone, and whose revision has no
/// recorded OOS values, as rostf 0.1 stored it.
async fn stack_with_lost_entry(fixture: &Fixture, more_hcl: &str) -> StackId {
    let text = format!(
        "ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  copies: {{Type: 'ALIYUN::OOS::Parameter::Value', Default: copy-count}}
Workspace:
  main.tf: |
    variable \"copies\" {{ type = number }}
    resource \"terraform_data\" \"copy\" {{ count = var.copies }}
    {more_hcl}
"
    );
    let request = DeployRequest {
        template: Some(Template::new("app.yml", text)),
        ..<_>::default()
    };
    put_entry(fixture).await;
    let stack = create(fixture, request).await;
    edit_revision(fixture, stack, |it| it.oos_values.clear()).await;
    let (account, region) = (&fixture.account, <_>::default());
    account
        .delete_parameter(&region, "copy-count")
        .await
        .unwrap();
    stack
}

async fn put_entry(fixture: &Fixture) {
    let (account, region) = (&fixture.account, <_>::default());
    let put = account.put_parameter(&region, "copy-count", ParameterKind::String, "2".into());
    put.await.unwrap();
}

#[tokio::test]
async fn a_lost_entry_that_was_never_recorded_gets_a_placeholder() {
    let fixture = Fixture::open(None).await;
    let stack = stack_with_lost_entry(&fixture, "").await;
    assert_eq!(delete(&fixture, stack).await, Ok(()));
    let state = fixture.account.pull_state(stack, None).await.unwrap();
    assert!(state.is_empty());
}

#[tokio::test]
async fn a_lost_entry_that_a_provider_may_read_must_be_stored_again() {
    let fixture = Fixture::open(None).await;
    let stack = stack_with_lost_entry(&fixture, "").await;
    let provider = "    provider \"alicloud\" { region = \"cn-${var.copies}\" }\n";
    edit_revision(&fixture, stack, |it| it.template.text += provider).await;
    let reason = delete(&fixture, stack).await.unwrap_err();
    assert!(
        reason.contains("parameter `copies` names an OOS entry"),
        "{reason}"
    );
}

#[tokio::test]
async fn only_a_secret_that_a_provider_may_read_is_looked_up_again() {
    let fixture = Fixture::open(None).await;
    let (account, region) = (&fixture.account, <_>::default());
    let text = "ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  region: {Type: 'ALIYUN::OOS::Parameter::Value', Default: region}
  login: {Type: 'ALIYUN::OOS::SecretParameter::Value', Default: login}
  other: {Type: 'ALIYUN::OOS::SecretParameter::Value', Default: other}
Workspace:
  main.tf: |
    variable \"region\" {}
    variable \"login\" {}
    variable \"other\" {}
";
    let put_all = async |value: &str| {
        use ParameterKind::{Secret, String};
        for (name, kind) in [("region", String), ("login", Secret), ("other", Secret)] {
            let put = account.put_parameter(&region, name, kind, value.into());
            put.await.unwrap();
        }
    };
    put_all("old").await;
    let request = DeployRequest {
        template: Some(Template::new("app.yml", text)),
        ..<_>::default()
    };
    let stack = account
        .stack(create(&fixture, request).await)
        .await
        .unwrap();
    let db = &mut *account.context().database().read().await.unwrap();
    let stored = store::revision::load(db, account.context().sealer(), stack.revision).await;
    let mut definition = stored.unwrap().definition;
    definition.template.text += "    provider \"alicloud\" {\n      region = var.region\n      secret_key = var.login\n    }\n";
    let (context, template) = (account.context(), definition.compile().await.unwrap());
    let access = cloud_access(context, &stack.options, &template);
    let variables = async |purpose| {
        let bound = rebind(context, &stack, &definition, &template, &access, purpose).await;
        serde_json::from_str::<Value>(bound.unwrap().variables().expose()).unwrap()
    };
    let with_login = |login| json!({"region": "old", "login": login, "other": "old"});

    put_all("new").await;
    assert_eq!(variables(Purpose::Deploy).await, with_login("old"));
    assert_eq!(variables(Purpose::ManageExisting).await, with_login("new"));
    account.delete_parameter(&region, "login").await.unwrap();
    assert_eq!(variables(Purpose::ManageExisting).await, with_login("old"));
}
