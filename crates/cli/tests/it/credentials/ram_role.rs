//! `RamRoleName`, and the credentials of a server.

use rostf_engine::State;

use super::*;
use crate::server::{Served, outcome, text};
use crate::stack_support::{fields, items};

/// A server whose own environment and home folder have credentials that it must not use.
fn serve(cloud: &Cloud, credentials: &str) -> Served {
    let rostf = Rostf::new()
        .with_env("ALICLOUD_ACCESS_KEY", "of-the-shell")
        .with_env("ALICLOUD_SECRET_KEY", "CANARY-shell");
    let profile = json!({"name": "p", "access_key_id": "of-a-profile", "access_key_secret": "s"});
    write_profiles(&rostf, &json!([profile]));
    Served::start(rostf, &cloud.config(credentials))
}

/// The role that was last assumed, after checking that the provider got its token and no other.
#[track_caller]
fn role_of_launch(cloud: &Cloud) -> String {
    cloud.assert_has_only_the_last_token(&cloud.launch());
    let mut calls = cloud.mock.calls().into_iter().rev();
    let call = calls.find(|call| call.action == "AssumeRole").unwrap();
    let prefix = format!("acs:ram::{}:role/", MockCloud::ACCOUNT_ID);
    call.parameters["RoleArn"].replacen(&prefix, "", 1)
}

/// A state with one VPC, so that a deletion has to start the provider.
fn state_with_vpc() -> String {
    let provider = r#"provider["registry.terraform.io/hashicorp/alicloud"]"#;
    let state = json!({
        "version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "test", "outputs": {},
        "resources": [{"mode": "managed", "type": "alicloud_vpc", "name": "main",
            "provider": provider,
            "instances": [{"schema_version": 0, "attributes": {"id": "vpc-1"}}]}],
    });
    assert!(State::parse(state.to_string()).is_ok());
    state.to_string()
}

#[test]
fn every_action_assumes_the_role_that_it_names_or_else_the_stacks() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    for role in ["create", "plan", "retry", "update", "delete"] {
        cloud.mock.add_role(role, 3600);
    }
    let served = serve(&cloud, &base_key_as_toml());
    let id = served.create("web", VPC, &[("RamRoleName", "create")]);
    let stack = ("StackId", &*id);
    assert_eq!(served.settled(&id)["RamRoleName"], "create");
    assert_eq!(role_of_launch(&cloud), "create");

    served.call("ContinueCreateStack", &[stack]);
    served.settled(&id);
    assert_eq!(role_of_launch(&cloud), "create");

    served.call_as(&served.key, "PreviewStack", &[stack]);
    assert_eq!(role_of_launch(&cloud), "create");

    let set = [
        stack,
        ("ChangeSetName", "try"),
        ("ChangeSetType", "CREATE"),
        ("RamRoleName", "plan"),
    ];
    let set = text(&served.call("CreateChangeSet", &set), "ChangeSetId");
    served.polled("GetChangeSet", ("ChangeSetId", &set), "Status");
    assert_eq!(role_of_launch(&cloud), "plan");
    assert_eq!(served.settled(&id)["RamRoleName"], "create", "not executed");

    served.call("ContinueCreateStack", &[stack, ("RamRoleName", "retry")]);
    assert_eq!(served.settled(&id)["RamRoleName"], "retry");
    assert_eq!(role_of_launch(&cloud), "retry");

    served.rostf.write("state.json", state_with_vpc());
    served.rostf.result("state push web state.json");
    served.call("DeleteStack", &[stack, ("RamRoleName", "delete")]);
    let failed = served.settled(&id);
    assert_eq!(role_of_launch(&cloud), "delete");
    cloud.assert_no_secret(&format!("{failed}{}", served.log()));

    // An update that changes only the role is accepted. The new role is also used to look up an OOS
    // parameter.
    let plain = served.create("plain", r#"output "a" { value = 1 }"#, &[]);
    served.settled(&plain);
    let update = [("StackId", &*plain), ("RamRoleName", "update")];
    served.call("UpdateStack", &update);
    assert_eq!(served.settled(&plain)["RamRoleName"], "update");
    cloud.mock.add_parameter("greeting", "hello");
    let body = template_with_oos_reference();
    served.call("UpdateStack", &[update[0], ("TemplateBody", &body)]);
    served.settled(&plain);
    assert_eq!(role_of_launch(&cloud), "update");
    let calls = cloud.calls();
    let look_ups: Vec<_> = calls.iter().filter(|it| it.starts_with("GetP")).collect();
    assert!(!look_ups.is_empty(), "{calls:?}");
    assert!(look_ups.iter().all(|it| it.contains(" STS.")), "{calls:?}");
}

#[test]
fn a_role_that_cannot_be_assumed_fails_the_operation_before_the_provider_starts() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let served = serve(&cloud, &base_key_as_toml());

    let stack = served.settled(&served.create("web", VPC, &[("RamRoleName", "absent")]));

    let reason = text(&stack, "StatusReason");
    assert!(
        reason.contains("cannot assume role absent: EntityNotExist.Role"),
        "{reason}"
    );
    assert_eq!(cloud.launches(), []);
    let other_account = [
        ("StackId", &*text(&stack, "StackId")),
        ("RamRoleName", "acs:ram::9:role/admin"),
    ];
    for action in ["ContinueCreateStack", "DeleteStack"] {
        let refusal = served.call_as(&served.key, action, &other_account);
        assert_eq!(outcome(refusal), "400 InvalidParameter");
    }
}

#[test]
fn a_server_uses_no_credential_from_its_environment_or_home_folder() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let served = serve(&cloud, "");

    served.settled(&served.create("web", VPC, &[]));
    assert_eq!(key_of(&cloud.launch()), [""; 3]);

    let stack = served.settled(&served.create("role", VPC, &[("RamRoleName", "any")]));
    let reason = text(&stack, "StatusReason");
    assert!(reason.contains("the config file: none are set"), "{reason}");
    assert_eq!(cloud.launches(), []);
}

#[test]
fn the_command_line_names_a_role_locally_and_through_a_server() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    cloud.mock.add_role("local", 3600);
    cloud.mock.add_role("remote", 3600);
    let rostf = cloud.user("", &BASE_KEY);
    cloud.deploy(&rostf, "--ram-role local");
    let (ran, launch) = cloud.deploy(&rostf, "");
    cloud.assert_has_only_the_last_token(&launch);
    assert!(ran.stderr.contains("role local, assumed with"), "{ran:?}");

    let served = serve(&cloud, &base_key_as_toml());
    let client = Rostf::with_app(VPC)
        .with_env("ROSTF_ENDPOINT", &served.url)
        .with_env("ROSTF_ACCESS_KEY_ID", &served.key.id)
        .with_env("ROSTF_ACCESS_KEY_SECRET", &served.key.secret);
    let ran = client.deploy("--ram-role remote --timeout 2h").exits(1);
    assert_eq!(role_of_launch(&cloud), "remote");
    let expected = "Warning: the operation may run for 2h";
    assert!(ran.stderr.contains(expected), "{ran:?}");
    let events = client.result("events web");
    let reasons = fields(items(&events, "Events"), &["StatusReason"]);
    assert!(
        reasons.iter().any(|it| it.starts_with(expected)),
        "{events}"
    );
}

#[test]
fn an_unknown_key_fails_before_the_provider_refreshes_the_state() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let rostf = cloud.user("", &BASE_KEY);
    cloud.deploy(&rostf, "");
    rostf.write("state.json", state_with_vpc());
    rostf.line("state push web state.json --force").exits(0);

    let rostf = rostf.with_env("ALIBABA_CLOUD_ACCESS_KEY_ID", "LTAI-deleted");
    for line in ["preview app.yml --name web", "destroy web --yes"] {
        let ran = rostf.line(line).exits(1);
        let shown = ran.stdout + &ran.stderr;
        assert!(shown.contains("InvalidAccessKeyId.NotFound"), "{shown}");
    }
    assert_eq!(cloud.launches().len(), 0);
}
