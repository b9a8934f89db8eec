//! The secrets of a template and of its values, through the command line and a server.

use serde_json::{Value, json};

use crate::harness::{Rostf, template};
use crate::server::{Served, text};

const MAIN: &str = r#"variable "password" {}
variable "login" { type = object({ user = string, key = string }) }
resource "terraform_data" "account" { input = [var.password, var.login.user, var.login.key] }"#;

const SECTIONS: &str = "Parameters:
  password:
    Type: String
    AssociationProperty: ALIYUN::ECS::Instance::Password
    Default: canary-default
    AllowedValues: [canary-default, canary-given]
  login:
    Type: Json
    AssociationPropertyMetadata: {Overwrite: {key: {NoEcho: true}}}
    Default: {user: ann, key: canary-key}
Metadata:
  ALIYUN::ROS::Interface:
    PredefinedParameters: [{Name: small, Parameters: {password: canary-given}}]
";

fn input(rostf: &Rostf) -> Value {
    let mut state = rostf.result("state pull web");
    state["resources"][0]["instances"][0]["attributes"]["input"]["value"].take()
}

#[test]
fn shown_values_that_are_given_back_keep_the_secrets() {
    let rostf = Rostf::new();
    rostf.write("app.yml", template(MAIN) + SECTIONS);
    assert_eq!(
        rostf.deploy("-p password=******").exits(1).rules(),
        ["value-invalid"]
    );

    rostf.deploy("-p password=canary-given").exits(0);
    let shown = ["show web --format json", "docs app.yml", "inspect app.yml"];
    let shown = shown.map(|line| rostf.line(line).exits(0).stdout);
    assert!(!shown.concat().contains("canary"), "{shown:?}");

    rostf.write("saved.json", shown[0].replace("ann", "bob"));
    rostf.deploy("--params saved.json").exits(0);
    assert_eq!(input(&rostf), json!(["canary-given", "bob", "canary-key"]));

    let stored = rostf.run_with_input(["param", "put", "key", "--secret"], "******");
    assert!(
        stored.code != 0 && stored.stderr.contains("never a value"),
        "{stored:?}"
    );
}

#[test]
fn a_read_only_key_gets_no_secret_from_the_api() {
    let served = Served::start(Rostf::new(), "");
    let body = template(MAIN) + SECTIONS;
    served.rostf.write("app.yml", &body);
    let stack = served.rostf.deploy("").exits(0).json();
    let id = text(&stack, "StackId");
    let stack = [("StackId", id.as_str())];

    let reader = served.new_key("--read-only");
    for action in [
        "GetStack",
        "GetTemplate",
        "GetTemplateSummary",
        "GetTemplateParameterConstraints",
    ] {
        let (status, reply) = served.call_as(&reader, action, &stack);
        let reply = reply.to_string();
        assert!(
            status == 200 && reply.contains("password"),
            "{action}: {reply}"
        );
        assert!(!reply.contains("canary"), "{action}: {reply}");
    }
    assert_eq!(served.call("GetTemplate", &stack)["TemplateBody"], body);

    let masked = [
        stack[0],
        ("TemplateBody", &body),
        ("Parameters.1.ParameterKey", "password"),
        ("Parameters.1.ParameterValue", "******"),
    ];
    let (_, reply) = served.call_as(&served.key, "UpdateStack", &masked);
    assert!(text(&reply, "Message").contains("same"), "{reply}");
}
