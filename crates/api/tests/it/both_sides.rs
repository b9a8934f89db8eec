//! Every method of the interface, with the same assertions for local and remote stacks.

use rostf_api::{DeployTarget, Error, ErrorKind, StackRef};
use rostf_engine::State;
use rostf_stacks::{
    CancelMode, DeleteRequest, DeployAction, Import, NewChangeSet, Retain, StackFilter, TagChange,
    Tags,
};
use rostf_template::{Given, Values};
use serde_json::{Value, json};

use crate::fixture::{Fixture, Side, new_stack, request, request_for, succeed};

/// Declares each `async fn(Side)` as two tests. The runtime has several threads because the remote
/// client blocks the test's thread while the server answers.
macro_rules! on_both_sides {
    ($($test:ident),+ $(,)?) => {
        $(mod $test {
            #[tokio::test(flavor = "multi_thread")]
            async fn local() {
                super::$test(super::Side::Local).await;
            }

            #[tokio::test(flavor = "multi_thread")]
            async fn remote() {
                super::$test(super::Side::Remote).await;
            }
        })+
    };
}

on_both_sides!(
    a_stack_is_created_previewed_updated_and_deleted,
    a_failed_creation_has_diagnostics_and_is_continued,
    a_change_set_creates_updates_and_imports,
    drift_is_detected_and_state_is_pulled_and_pushed,
    stacks_are_found_by_name_region_and_tag,
    a_running_operation_blocks_others_and_can_be_cancelled,
    a_plan_is_not_a_running_change,
    refusals_have_the_same_kind,
    a_handle_cancels_only_its_own_operation,
    planning_and_drift_detection_can_be_cancelled,
    a_creation_is_continued_from_review_with_its_own_timeout,
    diagnostics_and_warnings_point_into_the_packed_files,
    values_and_options_arrive_as_they_were_given,
    empty_names_select_nothing,
);

fn change_set(name: &str) -> NewChangeSet {
    NewChangeSet::named(name.parse().unwrap())
}

#[track_caller]
fn error<T>(result: Result<T, Error>) -> Error {
    result.err().expect("the request is refused")
}

/// The first diagnostic of `error` as JSON.
fn first_diagnostic(error: Error) -> Value {
    match error {
        Error::Service(rostf_stacks::Error::Refused(found)) => json!(found.records().next()),
        Error::EngineErrors(found) => json!(found.records().next()),
        Error::Server(error) => error.diagnostics[0].clone(),
        Error::OperationFailed { diagnostics, .. } => diagnostics[0].clone(),
        other => panic!("no diagnostics in {other:?}"),
    }
}

async fn a_stack_is_created_previewed_updated_and_deleted(side: Side) {
    let fixture = Fixture::new(side).await;
    let (api, target) = (&fixture.api, new_stack("web"));
    assert_eq!(target.action(), DeployAction::Create);
    let mut creation = api.deploy(&target, request("one")).await.unwrap();
    let followed = succeed(&mut *creation).await;
    let stack = creation.stack();
    assert_eq!(followed.last().unwrap().status, "CREATE_COMPLETE");
    let mut stored = api.list_events(stack).await.unwrap();
    stored.reverse();
    assert_eq!(json!(stored), json!(followed));
    assert_eq!(fixture.word(stack).await, "one");

    let target = fixture.target(stack).await;
    assert_eq!(target.action(), DeployAction::Update);
    let preview = api.preview(&target, request("two")).await.unwrap();
    assert_eq!(preview.resources[0].change.action, "Modify");
    assert_eq!(preview.description, "");
    assert_eq!(fixture.word(stack).await, "one");

    succeed(&mut *api.deploy(&target, request("two")).await.unwrap()).await;
    assert_eq!(fixture.status(stack).await, "UPDATE_COMPLETE");
    assert_eq!(fixture.word(stack).await, "two");
    for (all, applies) in [(false, 1), (true, 2)] {
        let log = json!(api.get_logs(stack, all).await.unwrap()).to_string();
        assert_eq!(log.matches("Apply complete!").count(), applies, "{log}");
    }

    let deletion = api.delete_stack(stack, DeleteRequest::default()).await;
    succeed(&mut *deletion.unwrap()).await;
    assert_eq!(fixture.status(stack).await, "DELETE_COMPLETE");
    assert!(api.find_stack(&stack.name, None).await.unwrap().is_none());
    let id = stack.id.to_string().parse().unwrap();
    assert_eq!(&api.resolve_stack(&id, None).await.unwrap(), stack);
}

async fn a_failed_creation_has_diagnostics_and_is_continued(side: Side) {
    let fixture = Fixture::new(side).await;
    let api = &fixture.api;
    let creation = api.deploy(&new_stack("web"), request("fail")).await;
    let mut creation = creation.unwrap();
    creation.wait().await.unwrap();
    let diagnostic = first_diagnostic(error(creation.result().await.unwrap()));
    assert_eq!(diagnostic["file"], "app.yml");
    assert_eq!(diagnostic["line"], 9);

    let (stack, target) = (creation.stack(), fixture.target(creation.stack()).await);
    assert_eq!(target.action(), DeployAction::ContinueCreate);
    let planned = api.create_change_set(&target, request("one"), change_set("retry"));
    let (set, mut planning) = planned.await.unwrap();
    succeed(&mut *planning).await;
    assert_eq!(
        api.get_change_set(&set).await.unwrap().set.change_set_type,
        "CREATE"
    );

    succeed(&mut *api.deploy(&target, request("one")).await.unwrap()).await;
    assert_eq!(fixture.status(stack).await, "CREATE_COMPLETE");
}

async fn a_change_set_creates_updates_and_imports(side: Side) {
    let fixture = Fixture::new(side).await;
    let api = &fixture.api;
    let plan = async |target: &DeployTarget, word, new_set| {
        let planned = api.create_change_set(target, request(word), new_set).await;
        let (set, mut planning) = planned.unwrap();
        succeed(&mut *planning).await;
        let document = api.get_change_set(&set).await.unwrap();
        let action = &document.resources().next().unwrap().change.action;
        (set, format!("{} {action}", document.set.change_set_type))
    };

    let (first, summary) = plan(&new_stack("web"), "one", change_set("first")).await;
    assert_eq!(summary, "CREATE Add");
    let stack = &first.stack;
    assert_eq!(fixture.status(stack).await, "REVIEW_IN_PROGRESS");
    succeed(&mut *api.execute_change_set(&first).await.unwrap()).await;
    assert_eq!(fixture.word(stack).await, "one");

    let (second, summary) = plan(&fixture.target(stack).await, "two", change_set("second")).await;
    assert_eq!(summary, "UPDATE Modify");
    let name = "second".parse().unwrap();
    assert_eq!(api.resolve_change_set(stack, &name).await.unwrap(), second);
    api.delete_change_set(&second).await.unwrap();
    let sets = api.list_change_sets(stack).await.unwrap();
    assert!(sets.iter().all(|set| set.change_set_name != "second"));

    let mut import = change_set("import");
    import.imports = vec![Import {
        address: "terraform_data.echo".parse().unwrap(),
        id: "existing".into(),
    }];
    let (_, summary) = plan(&new_stack("imported"), "one", import).await;
    // The resource is not added. It is modified, because the imported object has no `input` yet.
    assert_eq!(summary, "IMPORT Modify");
}

async fn drift_is_detected_and_state_is_pulled_and_pushed(side: Side) {
    let fixture = Fixture::new(side).await;
    let (api, stack) = (&fixture.api, &fixture.create("one").await);
    let mut detection = api.detect_drift(stack, &["echo".into()]).await.unwrap();
    succeed(&mut *detection).await;
    let drift = api.get_drift(stack, detection.id()).await.unwrap();
    assert_eq!(drift.stack_drift_status, "IN_SYNC");
    assert_eq!(drift.resource_drifts[0].address, "terraform_data.echo");

    let first_version = api.list_state_versions(stack).await.unwrap()[0].version;
    let target = fixture.target(stack).await;
    succeed(&mut *api.deploy(&target, request("two")).await.unwrap()).await;
    let pull =
        async |version| String::from_utf8(api.pull_state(stack, version).await.unwrap()).unwrap();
    let first = pull(Some(first_version)).await;
    assert!(first.contains("\"one\""), "{first}");
    assert!(pull(None).await.contains("\"two\""));

    let older = || State::parse(first.clone()).unwrap();
    let refusal = error(api.push_state(stack, older(), false).await);
    assert_eq!(refusal.kind(), ErrorKind::Other);
    let pushed = api.push_state(stack, older(), true).await.unwrap();
    let newest = &api.list_state_versions(stack).await.unwrap()[0];
    assert_eq!((newest.version, newest.current), (pushed, true));
    assert_eq!(fixture.word(stack).await, "one");
}

async fn stacks_are_found_by_name_region_and_tag(side: Side) {
    let fixture = Fixture::without_worker(side).await;
    let api = &fixture.api;
    let start = async |target| {
        let mut creation = api.deploy(&target, request("one")).await.unwrap();
        let stack = creation.stack().clone();
        api.cancel_operation(&stack, CancelMode::Quick)
            .await
            .unwrap();
        creation.wait().await.unwrap();
        stack
    };
    let web = start(new_stack("web")).await;
    start(new_stack("WEB")).await;
    assert_eq!(api.resolve_stack(&web.name, None).await.unwrap(), web);

    let (name, region) = (web.name.clone(), "cn-shanghai".parse().unwrap());
    let twin = start(DeployTarget::New { name, region }).await;
    let ambiguous = error(api.find_stack(&web.name, None).await);
    assert_eq!(ambiguous.kind(), ErrorKind::InvalidArgument);
    let found = api.resolve_stack(&web.name, Some(&twin.region)).await;
    assert_eq!(found.unwrap(), twin);

    let mut filter = StackFilter::default();
    assert_eq!(api.list_stacks(&filter).await.unwrap().len(), 3);
    let tags = [("team", "db"), ("stage", "dev")].map(|(k, v)| (k.to_owned(), v.to_owned()));
    let change = TagChange::Set(Tags::new(tags).unwrap());
    api.update_tags(&web, change).await.unwrap();
    filter.tags = vec![("team".into(), Some("db".into()))];
    let tagged = api.list_stacks(&filter).await.unwrap();
    assert_eq!(tagged.len(), 1);
    assert_eq!(StackRef::try_from(&tagged[0]).unwrap(), web);

    for (change, remaining) in [
        (TagChange::Remove(vec!["team".into()]), 1),
        (TagChange::RemoveAll, 0),
    ] {
        api.update_tags(&web, change).await.unwrap();
        assert_eq!(api.get_stack(web.id).await.unwrap().tags.len(), remaining);
    }
    let expected = match side {
        Side::Local => "default",
        Side::Remote => "on http://127.0.0.1:",
    };
    assert!(api.account_description().contains(expected));
}

async fn a_running_operation_blocks_others_and_can_be_cancelled(side: Side) {
    let fixture = Fixture::without_worker(side).await;
    let api = &fixture.api;
    let creation = api.deploy(&new_stack("web"), request("one")).await.unwrap();
    let stack = creation.stack();
    let running = api.running_operation(stack).await.unwrap().unwrap();
    assert_eq!(running.id(), creation.id());
    let busy = error(api.delete_stack(stack, DeleteRequest::default()).await);
    assert_eq!(busy.kind(), ErrorKind::Busy(stack.name.clone()));

    let mut cancelled = api.cancel_operation(stack, CancelMode::Safe).await.unwrap();
    assert_eq!(cancelled.id(), creation.id());
    cancelled.wait().await.unwrap();
    let failure = error(cancelled.result().await.unwrap());
    assert!(failure.to_string().contains("cancelled"), "{failure}");
    assert!(api.running_operation(stack).await.unwrap().is_none());
}

async fn a_plan_is_not_a_running_change(side: Side) {
    let fixture = Fixture::without_worker(side).await;
    let (api, target) = (&fixture.api, new_stack("web"));
    let planned = api.create_change_set(&target, request("one"), change_set("first"));
    let (set, _) = planned.await.unwrap();
    assert!(api.running_operation(&set.stack).await.unwrap().is_none());
}

async fn refusals_have_the_same_kind(side: Side) {
    let fixture = Fixture::new(side).await;
    let (api, stack) = (&fixture.api, &fixture.create("one").await);

    let absent = "00000000-0000-4000-8000-000000000000".parse().unwrap();
    assert_eq!(
        error(api.get_stack(absent).await).kind(),
        ErrorKind::StackNotFound
    );
    let unnamed = error(api.resolve_stack(&"absent".parse().unwrap(), None).await);
    assert_eq!(unnamed.kind(), ErrorKind::StackNotFound);

    let mut too_long = change_set("long");
    too_long.description = "x".repeat(5000);
    let target = fixture.target(stack).await;
    let invalid = api.create_change_set(&target, request("two"), too_long);
    assert_eq!(error(invalid.await).kind(), ErrorKind::InvalidArgument);

    let mut unknown_value = request("two");
    unknown_value.values = Values::from_file("values.yml", b"word: two\nabsent: 1").unwrap();
    let refused = error(api.deploy(&target, unknown_value).await);
    assert_eq!(refused.kind(), ErrorKind::Other);
    let diagnostic = first_diagnostic(refused);
    assert_eq!(diagnostic["rule"], "value-unknown");
    assert_eq!(diagnostic["file"], "values.yml");
    assert_eq!(diagnostic["line"], 2);

    let mut deletion = DeleteRequest::default();
    deletion.retain = Retain::Everything;
    api.set_deletion_protection(stack, true).await.unwrap();
    let protected = error(api.delete_stack(stack, deletion.clone()).await);
    assert_eq!(protected.kind(), ErrorKind::Protected(stack.name.clone()));
    api.set_deletion_protection(stack, false).await.unwrap();
    succeed(&mut *api.delete_stack(stack, deletion).await.unwrap()).await;
}

async fn a_handle_cancels_only_its_own_operation(side: Side) {
    let fixture = Fixture::without_worker(side).await;
    let api = &fixture.api;
    let first = api.deploy(&new_stack("web"), request("one")).await.unwrap();
    first.cancel(CancelMode::Safe).await.unwrap();
    let (stack, target) = (first.stack(), fixture.target(first.stack()).await);
    let second = api.deploy(&target, request("two")).await.unwrap();

    let refusal = error(first.cancel(CancelMode::Quick).await);
    assert!(refusal.to_string().contains("is not running"), "{refusal}");
    let running = api.running_operation(stack).await.unwrap().unwrap();
    assert_eq!(running.id(), second.id());
}

async fn planning_and_drift_detection_can_be_cancelled(side: Side) {
    let fixture = Fixture::without_worker(side).await;
    let (api, stack) = (&fixture.api, &fixture.create_directly("one").await);
    let cancel = async |id| {
        let mut cancelled = api.cancel_operation(stack, CancelMode::Safe).await.unwrap();
        assert_eq!(cancelled.id(), id);
        cancelled.wait().await.unwrap();
        let failure = error(cancelled.result().await.unwrap());
        assert!(failure.to_string().contains("cancelled"), "{failure}");
    };
    cancel(api.detect_drift(stack, &[]).await.unwrap().id()).await;
    let target = fixture.target(stack).await;
    let planned = api.create_change_set(&target, request("two"), change_set("next"));
    cancel(planned.await.unwrap().1.id()).await;
    assert_eq!(fixture.status(stack).await, "CREATE_COMPLETE");
}

async fn a_creation_is_continued_from_review_with_its_own_timeout(side: Side) {
    let fixture = Fixture::without_worker(side).await;
    let (api, target) = (&fixture.api, new_stack("web"));
    let planned = api.create_change_set(&target, request("one"), change_set("first"));
    let (set, planning) = planned.await.unwrap();
    planning.cancel(CancelMode::Safe).await.unwrap();
    assert_eq!(fixture.status(&set.stack).await, "REVIEW_IN_PROGRESS");

    for (seconds, minutes) in [(Some(90), 2), (Some(1200), 20), (None, 60)] {
        let mut timed = request("one");
        timed.options.timeout_seconds = seconds;
        let creation = api.deploy(&fixture.target(&set.stack).await, timed).await;
        creation.unwrap().cancel(CancelMode::Safe).await.unwrap();
        let stack = api.get_stack(set.stack.id).await.unwrap();
        assert_eq!(stack.timeout_in_minutes, minutes);
    }
}

async fn diagnostics_and_warnings_point_into_the_packed_files(side: Side) {
    let fixture = Fixture::new(side).await;
    let (api, target) = (&fixture.api, new_stack("web"));
    let packed = |hcl| {
        let mut request = request_for(hcl);
        let origins = &mut request.template.as_mut().unwrap().packed_from;
        origins.set_file("main.tf", "folder/main.tf");
        request
    };
    let failing = packed("\noutput \"o\" { value = [1][length(path.cwd)] }");
    let mut creation = api.deploy(&target, failing).await.unwrap();
    creation.wait().await.unwrap();
    let diagnostic = first_diagnostic(error(creation.result().await.unwrap()));
    assert_eq!(diagnostic["file"], "folder/main.tf");
    assert_eq!(diagnostic["line"], 2);

    let warning = packed(
        r#"check "c" {
  assert {
    condition     = path.cwd == ""
    error_message = "Look here."
  }
}"#,
    );
    let target = fixture.target(creation.stack()).await;
    let expected = json!([{
        "Summary": "Check block assertion failed",
        "Detail": "Look here.",
        "Location": "folder/main.tf:3:21",
    }]);
    let preview = api.preview(&target, warning.clone()).await.unwrap();
    assert_eq!(json!(preview.warnings), expected);
    let mut creation = api.deploy(&target, warning).await.unwrap();
    succeed(&mut *creation).await;
    assert_eq!(json!(creation.warnings().await.unwrap()), expected);
}

async fn values_and_options_arrive_as_they_were_given(side: Side) {
    const HCL: &str = r#"variable "text" {
  type    = string
  default = "default"
}
resource "terraform_data" "it" { input = 123456789012345678901234567890 }
output "is_the_word" { value = var.text == "null" }"#;
    let fixture = Fixture::new(side).await;
    let api = &fixture.api;
    let mut first = request_for(HCL);
    first.values.set("text", Given::Json(Value::Null));
    first.options.resource_group_id = Some("rg-1".into());
    let preview = api.preview(&new_stack("web"), first.clone()).await.unwrap();
    assert_eq!(preview.output_changes[0].after, false);
    let input = &preview.resources[0].change.properties.as_ref().unwrap()["input"];
    assert_eq!(input.to_string(), "123456789012345678901234567890");

    let mut creation = api.deploy(&new_stack("web"), first.clone()).await.unwrap();
    succeed(&mut *creation).await;
    first.options.resource_group_id = Some(String::new());
    let target = fixture.target(creation.stack()).await;
    let preview = api.preview(&target, first).await.unwrap();
    assert_eq!(
        json!(preview.stack_changes),
        json!([{"Type": "Option", "Name": "resource-group", "Action": "Remove", "Before": "rg-1", "After": null}])
    );
}

async fn empty_names_select_nothing(side: Side) {
    let fixture = Fixture::without_worker(side).await;
    let (api, stack) = (&fixture.api, &fixture.create_directly("one").await);
    let mut deletion = DeleteRequest::default();
    deletion.retain = Retain::These(vec![String::new()]);
    error(api.delete_stack(stack, deletion).await);
    error(api.detect_drift(stack, &[String::new()]).await);
    assert_eq!(fixture.status(stack).await, "CREATE_COMPLETE");

    let tags = Tags::new([("team".into(), "db".into())]).unwrap();
    api.update_tags(stack, TagChange::Set(tags)).await.unwrap();
    for (names, value, found) in [
        ("", None, 0),
        ("a,b,c,d,e,web", None, 1),
        ("web", Some(String::new()), 0),
    ] {
        let mut filter = StackFilter::default();
        filter.names = names.split(',').map(Into::into).collect();
        filter.tags = vec![("team".into(), value)];
        assert_eq!(
            api.list_stacks(&filter).await.unwrap().len(),
            found,
            "{names}"
        );
    }
}
