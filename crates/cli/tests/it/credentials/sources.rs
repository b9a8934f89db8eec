//! Each source of credentials, and what happens when one is broken.

use std::thread;

use tiny_http::{Response, Server};

use super::*;

/// Answers every request with `body`. Returns the server's URL.
fn serve(body: Value) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.server_addr());
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let _ = request.respond(Response::from_string(body.to_string()));
        }
    });
    url
}

fn issued_as_json(cloud: &Cloud, seconds: i64) -> Value {
    let key = cloud.mock.issue("vault", seconds);
    json!({"Code": "Success", "AccessKeyId": key.id, "AccessKeySecret": key.secret,
        "SecurityToken": key.token, "Expiration": key.expiration})
}

#[test]
fn the_configured_key_is_used_whole_whatever_the_shell_has() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let shell = [
        ("ALICLOUD_ACCESS_KEY", "STS.shell"),
        ("ALICLOUD_SECRET_KEY", "CANARY-shell"),
        ("ALICLOUD_SECURITY_TOKEN", "CANARY-shell-token"),
        ("ALICLOUD_PROFILE", "absent"),
        ("ALIBABA_CLOUD_ACCOUNT_TYPE", "Domestic"),
    ];
    let (ran, launch) = cloud.deploy(&cloud.user(&base_key_as_toml(), &shell), "");

    assert_eq!(key_of(&launch), [BASE_ID, BASE_SECRET, ""]);
    assert!(!launch.contains_key("ALICLOUD_PROFILE"), "{launch:?}");
    assert_eq!(launch["ALIBABA_CLOUD_ACCOUNT_TYPE"], "Domestic");
    let expected = "Account default, region cn-hangzhou\n\
        Credentials: ALIBABA_CLOUD_ACCESS_KEY_ID in the config file\n\
        Not used: ALICLOUD_ACCESS_KEY in the environment, ALICLOUD_PROFILE in the environment\n";
    assert!(ran.stderr.contains(expected), "{ran:?}");
    assert_eq!(cloud.calls(), [""; 0]);
}

#[test]
fn the_current_profile_gives_the_role_and_the_region() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let arn = cloud.mock.add_role("deployer", 3600);
    let rostf = cloud.user("", NO_VARIABLES);
    write_profiles(&rostf, &json!([role_profile(&arn)]));

    let (ran, launch) = cloud.deploy(&rostf, "");

    cloud.assert_has_only_the_last_token(&launch);
    assert_eq!(launch["ALICLOUD_REGION"], "cn-shanghai");
    let asked = &cloud.mock.calls()[0].parameters;
    assert_eq!(asked["RoleSessionName"], "alice");
    assert_eq!(asked["DurationSeconds"], "3600", "the operation's timeout");
    assert!(ran.stderr.contains(&format!(", as role {arn}")), "{ran:?}");
    assert!(!ran.stderr.contains("security token"), "{ran:?}");

    rostf.write("plain.yml", template(r#"output "a" { value = 1 }"#));
    let plain = rostf.result("deploy plain.yml --name plain");
    assert_eq!(plain["RegionId"], "cn-hangzhou", "it uses no profile");
}

#[test]
fn a_role_in_variables_is_assumed_and_the_base_key_is_withheld() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let arn = cloud.mock.add_role("deployer", 3600);
    let rostf = cloud.user("", &BASE_KEY);
    let (_, launch) = cloud.deploy(&rostf.with_env("ALICLOUD_ASSUME_ROLE_ARN", arn), "");

    cloud.assert_has_only_the_last_token(&launch);
    assert!(!launch.contains_key("ALICLOUD_ASSUME_ROLE_ARN"));
}

#[test]
fn an_oidc_token_file_is_exchanged_outside_the_sandbox() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    cloud.mock.add_oidc_token("CANARY-oidc");
    let arn = cloud.mock.add_role("pod", 3600);
    let credentials = format!(
        "ALIBABA_CLOUD_ROLE_ARN = '{arn}'\nALIBABA_CLOUD_OIDC_TOKEN_FILE = 'token'\n\
         ALIBABA_CLOUD_OIDC_PROVIDER_ARN = 'acs:ram::1:oidc-provider/cluster'"
    );
    let rostf = cloud.user(&credentials, NO_VARIABLES);
    rostf.write(".home/token", "CANARY-oidc\n");

    let (_, launch) = cloud.deploy(&rostf, "");

    cloud.assert_has_only_the_last_token(&launch);
    assert_eq!(cloud.calls(), ["AssumeRoleWithOIDC "]);
}

#[test]
fn oos_and_the_provider_share_the_credential_of_a_uri() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    cloud.mock.add_parameter("greeting", "hello");
    let issued = issued_as_json(&cloud, 7200);
    let uri = serve(issued.clone()) + "/CANARY?token=CANARY";
    let rostf = cloud.user("", &[("ALIBABA_CLOUD_CREDENTIALS_URI", uri)]);
    rostf.write("app.yml", template_with_oos_reference());

    let (_, launch) = cloud.deploy(&rostf, "");

    cloud.assert_has_only_the_last_token(&launch);
    let mut calls = cloud.calls();
    calls.dedup();
    let id = issued["AccessKeyId"].as_str().unwrap();
    assert_eq!(calls, [format!("GetParameter {id}")]);
}

#[test]
fn a_sign_in_or_a_command_in_a_profile_gives_a_token() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let sign_in = json!({
        "name": "sso", "mode": "CloudSSO", "access_token": "CANARY-sso",
        "cloud_sso_sign_in_url": serve(json!({"CloudCredential": issued_as_json(&cloud, 7200)})),
        "cloud_sso_account_id": "1", "cloud_sso_access_config": "ac-1",
        "cloud_sso_access_token_expire": 4_000_000_000_u32,
    });
    let command = json!({"name": "tool", "mode": "External", "process_command": "cat 'my key'"});
    let rostf = cloud.user("", NO_VARIABLES);
    write_profiles(&rostf, &json!([sign_in, command]));
    cloud.assert_has_only_the_last_token(&cloud.deploy(&rostf, "").1);

    let key = json!({"mode": "AK", "access_key_id": "tool", "access_key_secret": "CANARY-tool"});
    rostf.write("my key", key.to_string());
    let (_, launch) = cloud.deploy(&rostf.with_env("ALIBABA_CLOUD_PROFILE", "tool"), "");
    assert_eq!(key_of(&launch), ["tool", "CANARY-tool", ""]);
}

#[test]
fn a_provider_block_that_assumes_its_own_role_keeps_its_variables() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let arn = cloud.mock.add_role("deployer", 3600);
    let with_block = |rostf: &Rostf, block: &str| {
        let hcl = format!("provider \"alicloud\" {{\n{block} {{}}\n}}\n{VPC}");
        rostf.write("app.yml", template(&hcl));
        write_profiles(rostf, &json!([role_profile(&arn)]));
    };
    let rostf = (cloud.user("", &BASE_KEY)).with_env("ALIBABA_CLOUD_ROLE_ARN", &arn);
    with_block(&rostf, "assume_role");
    let (_, launch) = cloud.deploy(&rostf, "");
    assert_eq!(key_of(&launch), [BASE_ID, BASE_SECRET, ""]);
    assert_eq!(launch["ALIBABA_CLOUD_ROLE_ARN"], arn);

    let rostf = cloud.user("ALIBABA_CLOUD_OIDC_TOKEN_FILE = 'token'", NO_VARIABLES);
    rostf.write(".home/token", "CANARY-oidc");
    with_block(&rostf, "assume_role_with_oidc");
    let (_, launch) = cloud.deploy(&rostf, "");
    assert_eq!(key_of(&launch), [""; 3], "a key would overrule the block");
    assert_eq!(launch["OIDC_FILE_IS_READABLE"], "true");
    assert_eq!(cloud.calls(), [""; 0]);
}

#[test]
fn a_broken_source_is_named_and_no_other_identity_is_used() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let expired = serve(issued_as_json(&cloud, -60));
    let refusing = serve(json!({"Code": "Denied", "AccessKeySecret": "CANARY"}));
    let absent_role = format!("acs:ram::{}:role/absent", MockCloud::ACCOUNT_ID);
    let wrong_secret = base_key_as_toml().replace("base-secret", "wrong");
    let in_toml = |name: &str, value: &str| format!("ALIBABA_CLOUD_{name} = '{value}'\n");
    for (credentials, expected) in [
        (
            in_toml("PROFILE", "absent"),
            ".aliyun/config.json: there is no profile named `absent`",
        ),
        (
            in_toml("CREDENTIALS_FILE", "broken.json") + &in_toml("PROFILE", "ops"),
            "broken.json: the text is not valid JSON at line 1",
        ),
        (
            in_toml("ACCESS_KEY_ID", "half"),
            "ALIBABA_CLOUD_ACCESS_KEY_SECRET is not",
        ),
        (
            in_toml("ECS_METADATA", "web"),
            "ALIBABA_CLOUD_ECS_METADATA_DISABLED forbids",
        ),
        (
            in_toml("CREDENTIALS_URI", &expired),
            "the security token expired at",
        ),
        (
            in_toml("CREDENTIALS_URI", &refusing),
            "its Code is not Success",
        ),
        (in_toml("ROLE_ARN", &absent_role), "EntityNotExist.Role"),
        (
            wrong_secret + &in_toml("ROLE_ARN", &absent_role),
            "SignatureDoesNotMatch",
        ),
    ] {
        let rostf = cloud.user(&credentials, &BASE_KEY);
        write_profiles(&rostf, &json!([role_profile(&absent_role)]));
        rostf.write(".home/broken.json", r#"{"access_key_secret": CANARY}"#);
        let ran = rostf.line("deploy app.yml --name web");
        let asks_the_cloud = credentials.contains("_URI") || credentials.contains("_ROLE_ARN");
        let ran = ran.exits(if asks_the_cloud { 1 } else { 2 });
        let text = ran.stdout + &ran.stderr;
        assert!(text.contains(expected), "{credentials}: {text}");
        cloud.assert_no_secret(&text);
        assert_eq!(cloud.launches(), []);
    }
}

#[test]
fn a_broken_profile_does_not_stop_what_needs_no_credentials() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let rostf = cloud.user("", &BASE_KEY);
    cloud.deploy(&rostf, "");
    let rostf =
        (rostf.with_env("ALIBABA_CLOUD_ACCESS_KEY_SECRET", "")).with_env("ALICLOUD_PROFILE", "x");

    rostf.line("deploy app.yml --name second").exits(2);
    rostf.line("show second").exits(1);
    rostf.result("destroy web --yes");
    rostf.write("app.yml", template(r#"output "a" { value = 1 }"#));
    rostf.deploy("").exits(0);
}

#[test]
fn the_account_and_region_stand_just_above_the_question() {
    let rostf = Rostf::with_app(crate::stack_support::SIZED);
    rostf.write(".home/config.toml", "accounts.default.id = '1234'");
    rostf.deploy("--region cn-beijing").exits(0);
    for (line, question) in [
        ("deploy app.yml --name web -p size=2", "Apply these"),
        ("destroy web", "Delete stack"),
    ] {
        let ran = rostf.run_with_input(line.split(' '), "n\n").exits(1);
        let expected = format!("Account default (1234), region cn-beijing\n{question}");
        assert!(ran.stderr.contains(&expected), "{ran:?}");
    }
}
