//! Security tokens that could expire before their operation ends.

use super::*;

#[test]
fn a_role_session_is_as_long_as_the_timeout_if_the_role_allows_it() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let rostf = cloud.user("", NO_VARIABLES);
    let arn = cloud.mock.add_role("long", 43_200);
    write_profiles(&rostf, &json!([role_profile(&arn)]));

    let (ran, _) = cloud.deploy(&rostf, "--timeout 5h");

    assert_eq!(cloud.mock.calls()[0].parameters["DurationSeconds"], "18000");
    assert!(!ran.stderr.contains("security token"), "{ran:?}");
}

#[test]
fn a_token_that_cannot_be_renewed_draws_a_warning() {
    let cloud = Cloud::with_provider(OLD_PROVIDER);
    let rostf = cloud.user("", NO_VARIABLES);
    let arn = cloud.mock.add_role("short", 3600);
    write_profiles(&rostf, &json!([role_profile(&arn)]));
    let (ran, launch) = cloud.deploy(&rostf, "--timeout 5h");
    cloud.assert_has_only_the_last_token(&launch);
    let logs = rostf.line("logs web").stdout;
    for text in [ran.stderr, logs] {
        assert!(text.contains("the operation may run for 5h"), "{text}");
        assert!(
            text.contains("alicloud 1.265.0 cannot take a new"),
            "{text}"
        );
    }

    let cloud = Cloud::with_provider(NEW_PROVIDER);
    let key = cloud.mock.issue("other", 7200);
    let shell = [
        ("ALICLOUD_ACCESS_KEY", key.id),
        ("ALICLOUD_SECRET_KEY", key.secret),
        ("ALICLOUD_SECURITY_TOKEN", key.token),
    ];
    let (ran, launch) = cloud.deploy(&cloud.user("", &shell), "");
    cloud.assert_has_only_the_last_token(&launch);
    let expected = "does not say when it expires, and its source cannot give a new one";
    assert!(ran.stderr.contains(expected), "{ran:?}");
}

#[test]
fn a_new_provider_reads_renewed_tokens_in_the_sandbox_without_the_base_key() {
    let cloud = Cloud::with_provider(NEW_PROVIDER);
    let rostf = cloud.user("ALICLOUD_TEST_TOKENS = '2'", NO_VARIABLES);
    // Each run of the command gives another token, which expires in eight seconds.
    let script = r#"import datetime, json, uuid
expiry = datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(seconds=8)
print(json.dumps({"mode": "StsToken", "access_key_id": "STS.short",
    "access_key_secret": f"CANARY-{uuid.uuid4()}", "sts_token": f"CANARY-{uuid.uuid4()}",
    "expiration": expiry.strftime("%Y-%m-%dT%H:%M:%SZ")}))"#;
    rostf.write("token_source.py", script);
    let command = "python3 token_source.py";
    write_profiles(
        &rostf,
        &json!([{"name": "tool", "mode": "External", "process_command": command}]),
    );

    let (ran, launch) = cloud.deploy(&rostf, "");

    assert_eq!(key_of(&launch), [""; 3]);
    let [first, second] =
        ["OUTPUT_1", "OUTPUT_2"].map(|name| serde_json::from_str::<Value>(&launch[name]).unwrap());
    assert_eq!(second["mode"], "StsToken");
    assert_ne!(first["sts_token"], second["sts_token"]);
    assert!(first["expiration"].as_str() < second["expiration"].as_str());
    assert!(!ran.stderr.contains("security token"), "{ran:?}");

    let arn = cloud.mock.add_role("short", 3600);
    let rostf = cloud.user("", NO_VARIABLES);
    write_profiles(&rostf, &json!([role_profile(&arn)]));
    let (_, launch) = cloud.deploy(&rostf, "--timeout 5h");
    assert!(launch["OUTPUT_1"].contains(&cloud.mock.issued()[0].id));
    assert!(!format!("{launch:?}").contains(BASE_SECRET));
}
