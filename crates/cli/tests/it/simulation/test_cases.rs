//! `rostf test`.

use std::fs;

use rostf_testbed::{Provider, SMALL_ALICLOUD_SCHEMA, python_env, require};
use serde_json::{Value, json};

use crate::clouds::pinned;
use crate::harness::{Ran, Rostf, repository, template};
use crate::tooling::PYTHON_TOOLS;

const SERVERS: &str = r#"variable "size" {
  type    = number
  default = 1
}
variable "name" { default = "web" }
variable "ALIYUN__Region" {}
data "alicloud_zones" "all" {}
resource "alicloud_vpc" "main" {
  vpc_name = var.name
  tags     = { region = var.ALIYUN__Region }
}
resource "alicloud_instance" "web" {
  count         = var.size
  instance_type = "small"
  instance_name = "web-${count.index}"
  depends_on    = [alicloud_vpc.main]
}
resource "random_pet" "host" { prefix = var.name }
output "zone" { value = data.alicloud_zones.all.ids[0] }"#;

impl Rostf {
    fn with_cases(hcl: &str, cases: &str) -> Self {
        let rostf = Self::with_cloud_app(hcl);
        rostf.write("app.test.yml", cases);
        rostf
    }

    fn test(&self, options: &str) -> Ran {
        self.line(&format!("test --schema schema.json {options}"))
    }
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    let items = list.as_array().expect("a list").iter();
    items.map(|item| &item[field]).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn the_starter_tests_and_the_example_pass() {
    let rostf = Rostf::new();
    rostf.line("init").exits(0);
    rostf
        .line("init app --transform Aliyun::OpenTofu-v1.8")
        .exits(0);
    for name in ["hello.yml", "hello.test.yml"] {
        fs::copy(repository("examples").join(name), rostf.path(name)).unwrap();
    }
    let report = rostf.result("test");
    assert_eq!(
        each(&report["Suites"], "Name"),
        ["app", "hello.yml", "template.yml"]
    );
    let cases = each(&report["Suites"], "Cases").into_iter();
    assert_eq!(
        cases.flat_map(|it| each(it, "Passed")).collect::<Vec<_>>(),
        [true; 9]
    );
}

#[test]
fn fixed_values_failures_and_updates_meet_their_expectations() {
    let cases = "
fix:
  data.alicloud_zones: {ids: [zone-k]}
cases:
  update:
    region: cn-beijing
    steps:
      - parameters: {size: 2}
        expect:
          outputs: {zone: zone-k}
          resources:
            alicloud_instance: 2
            alicloud_vpc.main: {tags: {region: cn-beijing}}
      - parameters: {name: api}
        fail: {alicloud_vpc.main: delete, alicloud_instance.web: create}
        expect:
          changes:
            update: [alicloud_vpc.main]
            replace: [random_pet.host]
            delete: ['alicloud_instance.web[1]']
  a failed creation is continued:
    steps:
      - parameters: {size: 2}
        fail: {alicloud_instance.web: create}
        expect:
          error: {rule: engine, message: Simulated failure}
          resources: {alicloud_vpc.main: 1, alicloud_instance.web: 0}
      - expect:
          changes: {create: ['alicloud_instance.web[0]']}
  a rule of the cloud:
    parameters: {name: 'http://a'}
    expect:
      error: {rule: cloud-name}
";
    let ran = Rostf::with_cases(SERVERS, cases).test("").exits(0);
    assert_has(&ran.stdout, &["Depth: schema", "3 passed, 0 failed"]);
}

#[test]
fn the_real_provider_gives_defaults_refusals_and_replacements() {
    let hcl = r#"variable "name" { default = "web" }
variable "kind" { default = "NodePort" }
resource "kubernetes_service" "web" {
  metadata { name = var.name }
  spec { type = var.kind }
}"#;
    let cases = "cases:
  refusal:
    parameters: {kind: Balancer}
    expect: {error: {rule: engine, message: got Balancer}}
  replacement:
    steps:
      - expect:
          resources: {kubernetes_service.web: {spec: [{session_affinity: None}]}}
      - parameters: {name: api}
        expect: {changes: {replace: [kubernetes_service.web]}}
";
    let rostf = Rostf::with_app(&(pinned(&[Provider::KUBERNETES]) + hcl));
    rostf.write("app.test.yml", cases);
    let suite = &rostf.result("test")["Suites"][0];
    assert_eq!(
        json!([suite["Depth"], suite["Fallbacks"]]),
        json!(["provider", []])
    );
    assert_eq!(each(&suite["Cases"], "Passed"), [true, true]);
    assert_has(
        &rostf.line("test --depth schema").exits(1).stdout,
        &["Depth: schema", "0 passed, 2 failed"],
    );
}

#[test]
fn unmet_expectations_are_reported_at_their_lines_in_every_format() {
    let cases = "cases:
  <values> & more:
    expect:
      outputs: {zone: {$matches: ^eu}}
      resources:
        alicloud_instance.web: 2
        alicloud_vpc.main: {tags: {region: eu}, vpc_nam: null}
  changes:
    steps:
      - {}
      - parameters: {name: api}
        expect:
          changes: {update: [random_pet.host], create: [alicloud_instance]}
  no error:
    expect: {error: {rule: engine}}
  another error:
    parameters: {size: many}
    expect: {error: {rule: engine}}
";
    let rostf = Rostf::with_cases(SERVERS, cases);
    let text = rostf.test("--junit report.xml").exits(1).stdout;
    assert_has(
        &text,
        &[
            "app.test.yml:4:23: output `zone` is not as expected",
            "app.test.yml:6:9: the number of instances of alicloud_instance.web is not as expected",
            "app.test.yml:7:44: `tags.region` of alicloud_vpc.main is not as expected\n  \
         expected: \"eu\"\n     found: \"cn-hangzhou\"",
            "has no attribute `vpc_nam`\n  help: did you mean `vpc_name`?",
            "In step 2:\napp.test.yml:13:11: the step updates alicloud_vpc.main, which is not in",
            "the step replaces random_pet.host, but it must update it\n  \
         help: the cause is a change of `prefix`",
            "the step does not create alicloud_instance",
            "app.test.yml:15:28: the deployment must fail with `engine`, but it succeeded",
            "error[value-invalid]",
            "--> app.test.yml:17:18",
            "0 passed, 4 failed",
        ],
    );

    let report = rostf.test("--format json --filter values").exits(1).json();
    let cases = &report["Suites"][0]["Cases"];
    assert_eq!(each(cases, "Line"), [2]);
    let count = &cases[0]["diagnostics"][1];
    assert_eq!(
        json!([count["line"], count["expected"], count["found"]]),
        json!([6, 2, 1])
    );

    let python = require!(python_env("tooling", &PYTHON_TOOLS)).join("bin/python");
    let script = "import xml.etree.ElementTree as x
root = x.parse('report.xml').getroot()
print(root.get('failures'), [c.get('name') for c in root.iterfind('*/testcase[failure]')][0])";
    let parsed = Ran::of(rostf.program(python).args(["-c", script])).exits(0);
    assert_eq!(parsed.stdout, "4 <values> & more\n");
}

#[test]
fn no_report_shows_a_secret() {
    let hcl = r#"variable "token" { sensitive = true }
variable "size" {
  type    = number
  default = 1
}
resource "alicloud_vpc" "main" { description = "a ${nonsensitive(var.token)}" }
resource "random_pet" "host" { keepers = { token = var.token } }
output "token" {
  value     = var.token
  sensitive = true
}"#;
    let cases = "parameters: {token: Hush-1234}
cases:
  right: {expect: {outputs: {token: Hush-1234}, resources: {alicloud_vpc: {description: a Hush-1234}}}}
  hidden: {expect: {outputs: {token: '******'}}}
  wrong:
    expect:
      outputs: {token: Hush-5678}
      resources:
        alicloud_vpc: {description: b Hush-5678, id: Hush-1234}
        random_pet: {keepers: {token: Hush-5678}}
  refused: {parameters: {token: Hush-1234, size: many}}
";
    let rostf = Rostf::with_cases(hcl, cases);
    let text = rostf.test("--junit report.xml").exits(1);
    assert_has(&text.stdout, &["2 passed, 2 failed", "found: \"a ******\""]);
    let json = rostf.test("--format json --filter wrong").exits(1);
    let mut printed = format!("{text:?} {json:?} {}", rostf.text_of("report.xml"));
    for faulty in [
        "{paramters: {token: Hush-1}}",
        "{parameters: {token:Hush-1}}",
        "{token: Hush-1",
    ] {
        rostf.write("app.test.yml", format!("cases:\n  a: {faulty}"));
        printed += &format!("{:?}", rostf.test("").exits(1));
    }
    assert!(!printed.contains("Hush"), "{printed}");
}

#[test]
fn names_that_the_template_lacks_are_errors_of_the_file() {
    let cases = "cases:
  a:
    parameters: {sise: 1}
    expect:
      outputs: {zones: a}
      resources: {alicloud_instance.wbe: 0}
      error: {rule: value-invald}
";
    let rostf = Rostf::with_cases(SERVERS, cases);
    let faults = || rostf.test("--format json").exits(1).json()["Suites"][0]["diagnostics"].take();
    let found = faults();
    assert_eq!(each(&found, "line"), [3, 5, 6, 7]);
    let meant = ["size", "zone", "alicloud_instance.web", "value-invalid"];
    assert_eq!(
        each(&found, "help"),
        meant
            .map(|it| json!(format!("did you mean `{it}`?")))
            .each_ref()
    );

    let cases = "cases:\n  a:\n    fix: {alicloud_instance: {cpu: many}}\n    fail: {alicloud_vpc.x: create}";
    rostf.write("app.test.yml", cases);
    assert_eq!(each(&faults(), "line"), [3, 4]);

    rostf.write("app.test.yml", "case:\n  a:\n");
    assert_has(
        &rostf.test("").exits(1).stdout,
        &["app.test.yml:1:1: a test file has no key `case`"],
    );
    fs::remove_file(rostf.path("app.test.yml")).unwrap();
    assert_has(&rostf.test("").exits(2).stderr, &["found no test file"]);
}

#[test]
fn branches_are_tried_and_resources_that_none_creates_are_named() {
    let hcl = r#"variable "stage" {}
variable "size" {
  type    = number
  default = 1
}
variable "spare" { default = false }
resource "alicloud_vpc" "spare" { count = var.spare ? 1 : 0 }
resource "alicloud_vpc" "large" { count = var.size == 7 ? 1 : 0 }
resource "alicloud_vpc" "both" { count = var.spare && var.size == 7 ? 1 : 0 }
output "letter" { value = { dev = "d", prod = "p" }[var.stage] }"#;
    let sections = "
Parameters:
  stage: {Type: String, Default: dev, AllowedValues: [dev, prod, typo]}
Conditions:
  Large: !Equals [!Ref size, 7]
  Never: !Equals [!Ref stage, none]
Rules:
  ProductionHasASpare:
    RuleCondition: !Equals [!Ref stage, prod]
    Assertions: [{Assert: !Equals [!Ref spare, true]}]
Metadata:
  PredefinedParameters: [{Name: Small, Parameters: {size: 2}}]
";
    let rostf = Rostf::new();
    rostf.write("schema.json", SMALL_ALICLOUD_SCHEMA);
    rostf.write("app.yml", template(hcl) + sections);
    let report = rostf
        .test("app.yml --branches --format json")
        .exits(1)
        .json();
    let suite = &report["Suites"][0];
    let cases = suite["Cases"].as_array().unwrap().iter();
    let results: Value = cases
        .map(|it| (it["Name"].as_str().unwrap(), it["Passed"].clone()))
        .collect();
    let expected = json!({
        "default values": true,
        "preset Small": true,
        "spare=true": true,
        "stage=prod": true,
        "stage=typo": false,
        "condition Large is true": true,
    });
    assert_eq!(results, expected);
    let both = json!([{"Address": "alicloud_vpc.both", "File": "app.yml", "Line": 13}]);
    assert_eq!(suite["UncreatedResources"], both);
    assert_eq!(
        each(&suite["UntriedBranches"], "Name"),
        ["condition Never is true"]
    );
}

#[test]
fn an_iact3_configuration_gives_one_case_for_each_test_and_region() {
    let hcl = r#"variable "zone_id" { default = "" }
variable "region" {}
variable "size" { type = number }
output "zone" {
  value = var.zone_id
  precondition {
    condition     = startswith(var.zone_id, var.region) && var.size < 3
    error_message = "Too large, or in another region."
  }
}"#;
    let rostf = Rostf::with_app(hcl);
    let configuration = "
project:
  regions: [cn-beijing, cn-qingdao]
  template_config: {template_location: app.yml}
  parameters: {zone_id: '$[iact3-auto]', region: '$[iact3-current-region]'}
  hooks: {before: {execute_time: PreCreate, execute_command: [touch, ran]}}
tests:
  small: {parameters: {size: 1}}
  large: {parameters: {size: 3}, regions: [all]}
";
    rostf.write(".iact3.yml", configuration);
    let report = rostf.json(["test"]).exits(1).json();
    let cases = &report["Suites"][0]["Cases"];
    assert_eq!(
        each(cases, "Name"),
        ["small in cn-beijing", "small in cn-qingdao", "large"]
    );
    assert_eq!(each(cases, "Passed"), [true, true, false]);
    assert!(!rostf.path("ran").exists());
}

#[test]
fn check_and_pack_skip_test_files() {
    let rostf = Rostf::new();
    rostf.line("init").exits(0);
    rostf.line("init app").exits(0);
    rostf.write(
        "app/all.tf",
        "locals { files = fileset(\"${path.module}/data\", \"*\") }",
    );
    rostf.write("app/data/a.txt", "a");
    rostf.write("app/data/a.test.yml", "cases: {a: {}}");
    // A template for a test environment is still a template.
    fs::copy(rostf.path("template.yml"), rostf.path("web.test.yml")).unwrap();

    let checked = rostf.line("check . template.test.yml").exits(0);
    assert_has(&checked.stdout, &["Checked 3 templates"]);
    let packed = rostf.line("pack app -o packed.yml").exits(0);
    assert!(!packed.stderr.contains("rostf.test.yml"), "{packed:?}");
    assert!(!rostf.text_of("packed.yml").contains("cases:"));
}

#[test]
fn the_json_schema_accepts_the_example_and_reports_errors() {
    let validator = require!(python_env("tooling", &PYTHON_TOOLS)).join("bin/check-jsonschema");
    let rostf = Rostf::new();
    rostf.line("init").exits(0);
    rostf.write(
        "schema.json",
        rostf.line("json-schema test").exits(0).stdout,
    );
    rostf.write(
        "wrong.yml",
        "cases: {a: {expct: {}}, b: {expect: {outputs: {x: [{$size: 1}]}}}}",
    );
    let mut command = rostf.program(&validator);
    command.args(["--schemafile", "schema.json", "template.test.yml"]);
    Ran::of(command.arg(repository("examples/hello.test.yml"))).exits(0);
    assert_has(
        &Ran::of(command.arg("wrong.yml")).exits(1).stdout,
        &["'expct'", "'$size'"],
    );
}
