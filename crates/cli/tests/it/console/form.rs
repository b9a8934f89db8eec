//! What the parameter form submits, and the secrets that pages must not show.

use rostf_testbed::require;
use serde_json::{Value, json};

use super::access::{Session, between, request};
use super::actions::filled;
use super::{Browser, PICKERS, publish, serve_form};
use crate::harness::{Rostf, template};
use crate::server::{Served, text};

const LOGINS: &str = r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  password:
    Type: String
    AssociationProperty: ALIYUN::ECS::Instance::Password
  token: {Type: String, NoEcho: true, Default: null}
  logins:
    Type: Json
    Default: []
    AssociationPropertyMetadata: {Overwrite: {key: {NoEcho: true}}}
  login:
    Type: Json
    Default: null
    AssociationPropertyMetadata: {Overwrite: {key: {NoEcho: true}}}
Workspace:
  main.tf: |
    variable "password" {}
    variable "token" { default = null }
    variable "logins" { type = list(object({ user = string, key = string })) }
    variable "login" { type = object({ user = string, key = string }) }
    variable "hidden" {
      default   = null
      sensitive = true
    }
    resource "terraform_data" "user" { input = var.password }
"#;

/// Serves the form of `source`, and returns what it exports for each of the submitted `bodies`. If
/// the form has errors, that is the list of the fields that are marked as required.
fn exported<const N: usize>(source: &str, bodies: [&str; N]) -> [Value; N] {
    let rostf = Rostf::new();
    rostf.write("app.yml", source);
    rostf.write("config.toml", PICKERS);
    let (_process, url) = serve_form(&rostf, "app.yml --config config.toml --offline");
    bodies.map(|body| {
        let body = format!("intent=export&{body}");
        let reply = request(&url, "POST /console/form", &[], &body);
        let missing = reply.split(r#"id="faults."#).skip(1).filter_map(|it| {
            let (entry, faults) = it.split_once("</div>")?.0.split_once('"')?;
            faults.contains("This is required.").then_some(entry)
        });
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1)
            .unwrap_or_else(|_| missing.collect())
    })
}

#[test]
fn pickers_lists_and_objects_submit_what_they_show_and_typed_work_is_kept() {
    let browser = require!(Browser::find());
    let served = Served::start(Rostf::new(), PICKERS);
    publish(&served, include_str!("pickers.yml"));
    browser.visit("pickers.js", &served);
}

#[test]
fn an_export_leaves_out_only_the_secret_attributes() {
    let typed = "p.password=s3cr3t&p.login.user=ann&p.login.key=s3cr3t\
                 &p.logins=0&p.logins.0.user=bob&p.logins.0.key=s3cr3t";
    let [public, all] = exported(LOGINS, [typed, &format!("{typed}&secrets=on")]);
    assert_eq!(
        public,
        json!({"login": {"user": "ann"}, "logins": [{"user": "bob"}]})
    );
    assert_eq!(all["login"], json!({"user": "ann", "key": "s3cr3t"}));
}

#[test]
fn a_nested_optional_object_is_left_out_until_it_is_edited() {
    let hcl = r#"variable "disk" {
  type = object({ name = string, copy = optional(object({ days = optional(number, 7) })) })
}"#;
    let bodies = [
        "p.disk.name=a&p.disk.copy.days=7",
        "p.disk.name=a&p.disk.copy.days=8",
    ];
    assert_eq!(
        exported(&template(hcl), bodies).map(|it| it["disk"].clone()),
        [
            json!({"name": "a"}),
            json!({"name": "a", "copy": {"days": 8}})
        ]
    );
}

#[test]
fn check_boxes_keep_the_order_of_a_list_and_a_fixed_value_is_not_submitted() {
    let body = "p.gpu=gpu-1&p.zones=&p.zones=zone-a&p.zones=zone-b&p.tier=tin";
    let [values] = exported(include_str!("pickers.yml"), [body]);
    assert_eq!(values["zones"], json!(["zone-b", "zone-a"]));
    assert_eq!(values.get("tier"), None);
}

#[test]
fn a_zone_of_another_region_is_cleared_unless_it_was_typed_for_this_one() {
    let source = include_str!("pickers.yml").replace("Default: ''", "Default: zone-a");
    let source = source.replacen(
        "::ZoneId\n",
        "::ZoneId\n    AssociationPropertyMetadata: {RegionId: cn-beijing}\n",
        1,
    );
    let bodies = [
        "p.gpu=gpu-1",
        "p.gpu=gpu-1&p.zone=cn-beijing-finance-1a&region.p.zone=cn-beijing-finance-1",
        "p.gpu=gpu-1&p.zone=zone-a&region.p.zone=cn-beijing",
        "p.gpu=gpu-1&p.zone=cn-beijing-a&region.p.zone=cn-hangzhou",
    ];
    let [default, longer, typed, fitting] = exported(&source, bodies);
    assert_eq!([default, longer], [json!(["p.zone"]), json!(["p.zone"])]);
    assert_eq!(
        [&typed["zone"], &fitting["zone"]],
        ["zone-a", "cn-beijing-a"]
    );
}

#[test]
fn an_export_leaves_out_a_map_of_secrets() {
    let hcl = r#"variable "keys" {
  type        = map(string)
  description = "{\"AssociationPropertyMetadata\": {\"Overwrite\": {\"*\": {\"NoEcho\": true}}}}"
}"#;
    let bodies = ["p.keys=0&key.p.keys.0=a&p.keys.0=s3cr3t", "p.keys="];
    assert_eq!(
        exported(&template(hcl), bodies),
        [json!({}), json!({"keys": {}})]
    );
}

#[test]
fn an_update_keeps_untouched_values_and_explains_a_refusal_in_the_authors_words() {
    let source = r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  names: {Type: CommaDelimitedList}
  taken: {Type: CommaDelimitedList}
  note: {Type: String, Default: none}
  user: {Type: String, Default: ann}
  key: {Type: String, NoEcho: true, MinLength: 1, ConstraintDescription: {en: Short, ja: 短い}}
Rules:
  Differ:
    Assertions:
      - Assert: !Not [!Equals [!Ref key, !Ref user]]
        AssertDescription: {en: Same, ja: 同じ}
Workspace:
  main.tf: |
    variable "names" { type = list(string) }
    variable "taken" { type = list(string) }
    variable "note" {}
    variable "user" {}
    variable "key" {}
    output "all" { value = [var.names, var.taken, var.note, var.user] }
"#;
    let served = Served::start(Rostf::new(), "");
    served.settled(&served.create("base", r#"output "list" { value = ["x,y"] }"#, &[]));
    served.rostf.write("app.yml", source);
    let values = json!({"names": ["a,b", "c"], "note": null, "key": "s3cr3t"});
    served.rostf.write("values.json", values.to_string());
    let deploy = "deploy app.yml --name web --yes --params values.json";
    let deployed = (served.rostf).result(&format!("{deploy} --from-output taken=base.list"));
    let stack = text(&deployed, "StackId");

    let session = Session::open(&served, &served.key);
    let update = |query: &str, user: &str| {
        let path = format!("/deploy?stack={stack}{query}");
        let page = session.get(&served, &path);
        let mut typed = vec![("p.names", "0"), ("p.names", "1"), ("p.taken", "0")];
        for entry in ["p.names.0", "p.names.1", "p.taken.0", "p.note"] {
            let input = between(&page, &format!(r#"id="{entry}""#), ">");
            typed.push((entry, between(input, r#"value=""#, "\"")));
        }
        typed.extend([("p.key", ""), ("p.user", user), ("intent", "deploy")]);
        let (line, body) = (format!("POST /console{path}"), filled(&page, &typed));
        request(
            &served.url,
            &line,
            &[&session.cookie, "Accept-Language: ja"],
            &body,
        )
    };
    let reply = update("", "s3cr3t");
    assert!(reply.contains(": 同じ</p>"), "{reply}");
    let stricter = publish(&served, &source.replace("MinLength: 1", "MinLength: 9"));
    let reply = update(&format!("&template={stricter}&version=v1"), "bob");
    assert!(reply.contains(">短い</p>"), "{reply}");

    let reply = update("", "bob");
    assert!(reply.contains("location: "), "{reply}");
    assert_eq!(
        served.settled(&stack)["Outputs"][0]["OutputValue"],
        json!([["a,b", "c"], ["x,y"], null, "bob"])
    );
    let refused = served.rostf.line("destroy base --yes");
    assert!(
        refused.code != 0 && refused.stderr.contains("web"),
        "{refused:?}"
    );
}

#[test]
fn passwords_and_presets_are_masked_and_a_null_default_can_be_edited() {
    let served = Served::start(Rostf::new(), "");
    let editable = publish(&served, LOGINS);
    let preset = "Metadata:\n  PredefinedParameters:\n  - {Name: A, Parameters: {token: s3cr3t}}\n";
    let with_preset = publish(&served, &format!("{LOGINS}{preset}"));
    let parameters = [
        ("StackName", "web"),
        ("TemplateId", &*with_preset),
        ("Parameters.1.ParameterKey", "password"),
        ("Parameters.1.ParameterValue", "typed-s3cr3t"),
    ];
    let stack = text(&served.call("CreateStack", &parameters), "StackId");
    assert_eq!(served.settled(&stack)["Status"], "CREATE_COMPLETE");

    let reader = Session::open(&served, &served.new_key("--read-only"));
    for path in [
        format!("/stacks/{stack}"),
        format!("/stacks/{stack}/revision?number=1"),
        format!("/templates/{with_preset}"),
    ] {
        let page = reader.get(&served, &path);
        assert!(
            page.contains("******") && !page.contains("s3cr3t"),
            "{page}"
        );
    }
    let editor = Session::open(&served, &served.key);
    let page = editor.get(&served, &format!("/templates/{editable}/edit"));
    assert!(
        between(&page, "<textarea", "</textarea>").contains("Default: null"),
        "{page}"
    );
}
