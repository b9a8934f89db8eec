//! Tests that the mock cloud rejects invalid keys, signatures and sessions.

use rostf_testbed::MockCloud;
use serde_json::Value;

/// A request that was signed with the secret `testsecret` by another implementation.
const SIGNED: &str = "AccessKeyId=testid&Action=GetCallerIdentity&Format=JSON\
    &SignatureMethod=HMAC-SHA1&SignatureNonce=1&SignatureVersion=1.0\
    &Timestamp=2026-01-01T00%3A00%3A00Z&Version=2015-04-01&Signature=Chu7h3CDW00rZ0IFo0fQOzBOLMQ%3D";

fn get(cloud: &MockCloud, query: &str) -> Value {
    let request = ureq::get(format!("{}/?{query}", cloud.url())).config();
    let request = request.http_status_as_error(false).proxy(None).build();
    let mut response = request.call().expect("the mock answers");
    let body = response.body_mut().read_to_vec().expect("a whole body");
    serde_json::from_slice(&body).expect("a JSON body")
}

#[test]
fn a_request_needs_a_known_key_and_its_signature() {
    let cloud = MockCloud::start();
    assert_eq!(get(&cloud, SIGNED)["Code"], "InvalidAccessKeyId.NotFound");
    cloud.add_key("testid", "another secret");
    assert_eq!(get(&cloud, SIGNED)["Code"], "SignatureDoesNotMatch");
    cloud.add_key("testid", "testsecret");
    assert_eq!(get(&cloud, SIGNED)["AccountId"], MockCloud::ACCOUNT_ID);
    let altered = format!("{SIGNED}&RegionId=cn-beijing");
    assert_eq!(get(&cloud, &altered)["Code"], "SignatureDoesNotMatch");
}

#[test]
fn a_temporary_key_needs_its_token_and_expires() {
    let cloud = MockCloud::start();
    let code = |seconds| {
        let key = cloud.issue("deployer", seconds);
        get(&cloud, &SIGNED.replace("testid", &key.id))["Code"].take()
    };
    assert_eq!(code(3600), "MissingSecurityToken");
    assert_eq!(code(0), "InvalidSecurityToken.Expired");
}

#[test]
fn a_role_session_is_limited_to_the_maximum_of_the_role() {
    let cloud = MockCloud::start();
    let arn = cloud.add_role("deployer", 7200);
    cloud.add_oidc_token("jwt");
    let assume = |arn: &str, token, seconds| {
        let query = format!(
            "Action=AssumeRoleWithOIDC&OIDCProviderArn=p&OIDCToken={token}\
             &RoleArn={arn}&RoleSessionName=ci&DurationSeconds={seconds}"
        );
        get(&cloud, &query)
    };
    let refusals = [
        assume(&arn, "jwt", 7201),
        assume(&format!("{arn}2"), "jwt", 900),
        assume(&arn, "forged", 900),
    ];
    assert_eq!(
        refusals.map(|mut answer| answer["Code"].take()),
        [
            "InvalidParameter.DurationSeconds",
            "EntityNotExist.Role",
            "AuthenticationFail.OIDCToken.Invalid"
        ]
    );
    let granted = assume(&arn, "jwt", 7200);
    assert_eq!(granted["Credentials"]["AccessKeyId"], cloud.issued()[0].id);
}
