//! The two parameter types for CloudOps Orchestration Service (OOS), resolved from the built-in
//! store and from the OOS API.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use tiny_http::{Response, Server};
use url::form_urlencoded;

use crate::harness::{Rostf, template};
use crate::stack_support::{fields, files_holding, items, outputs};

fn app() -> Rostf {
    let rostf = Rostf::new();
    let hcl = r#"variable "zones" { type = list(string) }
variable "password" { type = string }
resource "terraform_data" "zones" { input = var.zones }
output "zones" { value = var.zones }
output "echo" { value = "is ${var.password}" }
output "length" { value = length(var.password) }"#;
    let parameters = "Parameters:
  zones: {Type: 'ALIYUN::OOS::Parameter::Value', Default: zones}
  password: {Type: 'ALIYUN::OOS::SecretParameter::Value', Default: db}\n";
    rostf.write("app.yml", template(hcl) + parameters);
    rostf
}

#[test]
fn references_are_resolved_from_the_store_at_each_deployment() {
    let rostf = app();
    assert_eq!(
        rostf.deploy("").exits(1).rules(),
        ["value-invalid", "value-invalid"]
    );
    rostf.result("param put zones a,b --list");
    rostf
        .run_with_input(["param", "put", "db", "--secret"], "CANARY-one\r\n")
        .exits(0);

    let stack = rostf.deploy("").exits(0).json();
    assert_eq!(
        outputs(&stack),
        json!({"zones": ["a", "b"], "echo": "is ******", "length": 10})
    );
    assert_eq!(
        fields(items(&stack, "Parameters"), &["ParameterValue"]),
        ["zones", "db"]
    );

    rostf.result("param put db CANARY-second --secret");
    assert_eq!(outputs(&rostf.deploy("").exits(0).json())["length"], 13);
    assert_eq!(
        outputs(&rostf.deploy("-p password=db:1").exits(0).json())["length"],
        10
    );
    assert_eq!(
        rostf.deploy("-p zones=db").exits(1).rules(),
        ["value-invalid"],
        "a secret is no plain value"
    );
    assert_eq!(files_holding(&rostf.home(), "CANARY").len(), 0);
}

#[test]
fn a_stack_is_managed_with_the_values_that_its_entries_had() {
    let rostf = app();
    rostf.result("param put zones a,b --list");
    rostf.result("param put db CANARY-one --secret");
    rostf.deploy("").exits(0);
    rostf.result("param delete zones");
    rostf.result("param put zones not-a-list");
    rostf.result("param delete db");

    rostf.result("drift web");
    rostf.write("state.json", rostf.line("state pull web").exits(0).stdout);
    rostf.result("state push web state.json");
    assert!(!rostf.result("show web").to_string().contains("CANARY"));
    assert_eq!(
        rostf.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
    assert_eq!(files_holding(&rostf.home(), "CANARY").len(), 0);
}

#[test]
fn the_store_keeps_versions_by_region_and_shows_secrets_only_on_request() {
    let rostf = Rostf::new();
    rostf.result("param put db first --secret");
    rostf.result("param put db second --secret");
    rostf.result("param put size 3");

    let listed = |region: &str| {
        fields(
            items(&rostf.result(&format!("param list {region}")), "Parameters"),
            &["Name", "Type", "Value"],
        )
    };
    assert_eq!(listed(""), ["db Secret ******", "size String 3"]);
    assert_eq!(listed("--region cn-beijing"), [""; 0]);
    assert_eq!(rostf.line("param get db").exits(0).stdout, "******\n");
    assert_eq!(
        rostf.line("param get db:1 --reveal").exits(0).stdout,
        "first\n"
    );
    rostf.line("param put db plain").exits(1);
    rostf.line("param put OOS-x 1").exits(2);
    rostf
        .line(&format!("param put long {}", "x".repeat(4097)))
        .exits(2);
    rostf.result("param delete db");
    rostf.line("param get db:1").exits(1);
}

/// The response of a fake OOS API. It accepts only the key id `id` with the secret `secret`.
fn answer(form: &[u8]) -> (u16, Value) {
    let mut query: BTreeMap<_, _> = form_urlencoded::parse(form).into_owned().collect();
    let given = query.remove("Signature").unwrap_or_default();
    let encode = |text: &str| {
        let form: String = form_urlencoded::byte_serialize(text.as_bytes()).collect();
        form.replace('+', "%20")
            .replace('*', "%2A")
            .replace("%7E", "~")
    };
    let pairs: Vec<_> = query
        .iter()
        .map(|(k, v)| format!("{}={}", encode(k), encode(v)))
        .collect();
    let mac = Hmac::<sha1::Sha1>::new_from_slice(b"secret&").expect("any key will do");
    let mac = mac.chain_update(format!("POST&%2F&{}", encode(&pairs.join("&"))));
    if query["AccessKeyId"] != "id" || given != STANDARD.encode(mac.finalize().into_bytes()) {
        return (400, json!({"Code": "SignatureDoesNotMatch"}));
    }
    let names = [
        "Version",
        "RegionId",
        "Action",
        "Name",
        "ParameterVersion",
        "WithDecryption",
    ];
    let asked: Vec<_> = names
        .iter()
        .filter_map(|&name| query.get(name).map(String::as_str))
        .collect();
    match asked[..] {
        ["2019-06-01", "cn-beijing", "GetParameter", "zones"] => (
            200,
            json!({"Parameter": {"Type": "StringList", "Value": "x,y"}}),
        ),
        [
            "2019-06-01",
            "cn-beijing",
            "GetSecretParameter",
            "db",
            "3",
            "true",
        ] => (
            200,
            json!({"Parameter": {"Type": "Secret", "Value": "CANARY-api"}}),
        ),
        _ => (404, json!({"Code": "EntityNotExists.Parameter"})),
    }
}

#[test]
fn references_are_resolved_from_the_api_with_a_signed_request() {
    let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
    let serving = server.clone();
    std::thread::spawn(move || {
        for mut request in serving.incoming_requests() {
            let mut form = Vec::new();
            request.as_reader().read_to_end(&mut form).unwrap();
            let (status, body) = answer(&form);
            request
                .respond(Response::from_string(body.to_string()).with_status_code(status))
                .unwrap();
        }
    });
    let rostf = app();
    rostf.write(
        ".home/config.toml",
        format!("[oos]\nendpoint = \"http://{}/\"\n", server.server_addr()),
    );
    let values = "--region cn-beijing -p password=db:3";

    assert!(
        rostf
            .deploy(values)
            .exits(1)
            .stdout
            .contains("set ALIBABA_CLOUD_ACCESS_KEY_ID")
    );
    let rostf = rostf
        .with_env("ALIBABA_CLOUD_ACCESS_KEY_ID", "id")
        .with_env("ALIBABA_CLOUD_ACCESS_KEY_SECRET", "wrong");
    assert!(
        rostf
            .deploy(values)
            .exits(1)
            .stdout
            .contains("SignatureDoesNotMatch")
    );
    let rostf = rostf.with_env("ALIBABA_CLOUD_ACCESS_KEY_SECRET", "secret");
    assert_eq!(
        rostf.deploy("--region cn-beijing").exits(1).rules(),
        ["value-invalid"]
    );

    let stack = rostf.deploy(values).exits(0).json();
    assert_eq!(
        outputs(&stack),
        json!({"zones": ["x", "y"], "echo": "is ******", "length": 10})
    );
    assert_eq!(files_holding(&rostf.home(), "CANARY").len(), 0);
    server.unblock();
}
