use serde_json::json;

use super::*;
use crate::{Policy, check};

/// Generates values for `template`. Returns the engine's variables and the names of the generated
/// parameters.
fn generate(mut template: Value, given: &[(&str, &str)]) -> (Value, Vec<String>) {
    template["ROSTemplateFormatVersion"] = "2015-09-01".into();
    template["Transform"] = "Aliyun::Terraform-v1.5".into();
    let text = template.to_string();
    let compiled = check("t.json", text.as_bytes(), &Policy::default()).compile();
    let compiled = compiled.unwrap();
    let (given, stack) = (given.iter().copied().collect(), StackIdentity::default());
    let samples = compiled.sample_values(&given, &stack, &|_, n| format!("text-{n}"));
    let bound = compiled.bind_resolved(&samples.values, &stack, &samples.stored);
    let variables = serde_json::from_str(bound.unwrap().variables().expose()).unwrap();
    (variables, samples.invented)
}

fn validated(kind: &str, condition: &str) -> Value {
    let main = format!(
        "variable \"v\" {{\n type = {kind}\n validation {{\n condition = {condition}\n \
         error_message = \"No.\"\n }}\n}}"
    );
    generate(json!({"Workspace": {"main.tf": main}}), &[]).0["v"].clone()
}

#[test]
fn only_missing_values_are_generated_and_they_differ() {
    let main = r#"
        variable "given" {}
        variable "preset" { default = "x" }
        variable "blank" { default = null }
        variable "a" {}
        variable "b" { type = list(string) }
        variable "c" { type = map(object({ size = number, on = bool, note = optional(string) })) }
    "#;
    let template = json!({"Workspace": {"main.tf": main}});
    let (values, invented) = generate(template, &[("given", "mine")]);
    assert_eq!(invented, ["a", "b", "c"]);
    assert_eq!(values["given"], "mine");
    assert_eq!(values["a"], "text-0");
    assert_eq!(values["b"], json!(["text-1", "text-2"]));
    assert_eq!(values["c"]["key2"]["size"], 2);
}

/// `generate` binds the values, which checks them against the constraints.
#[test]
fn constraints_are_met() {
    for definition in [
        json!({"Type": "String", "AllowedValues": ["a", "b"]}),
        json!({"Type": "String", "AllowedPattern": r"ecs\.g\d+\.[a-z]+", "MaxLength": 12}),
        json!({"Type": "String", "AllowedPattern": "[A-Z]+", "MinLength": 40}),
        json!({"Type": "String", "MaxLength": 2}),
        json!({"Type": "Number", "MinValue": 1000.5}),
        json!({"Type": "Number", "MaxValue": -3}),
        json!({"Type": "CommaDelimitedList", "AllowedValues": ["a", "b", "c"], "MinLength": 3}),
        json!({"Type": "Json", "MinLength": 5}),
        json!({"Type": "Boolean"}),
        json!({"Type": "ALIYUN::OOS::SecretParameter::Value"}),
    ] {
        let workspace = json!({"main.tf": "variable \"v\" {}"});
        let template = json!({"Parameters": {"v": definition}, "Workspace": workspace});
        assert!(!generate(template, &[]).0["v"].is_null(), "{definition}");
    }
}

#[test]
fn validation_blocks_are_met() {
    let text = |condition| validated("string", condition);
    assert_eq!(text(r#"contains(["Month", "Year"], var.v)"#), "Month");
    assert_eq!(text(r#"can(regex("^i-[0-9]{3}$", var.v))"#), "i-111");
    assert_eq!(text(r#"length(regexall("[A-Z]", var.v)) > 1"#), "[A-Z]");
    assert_eq!(text("length(var.v) == 20").as_str().unwrap().len(), 20);
    assert_eq!(text("sha1(var.v) != \"\""), "text-0");
    assert_eq!(validated("number", "var.v > 20 && var.v % 5 == 0"), 25);
    let all = r#"length(var.v) > 0 && alltrue([for it in var.v : startswith(it, "sg-")])"#;
    assert_eq!(validated("set(string)", all), json!(["sg-"]));
}

#[test]
fn a_called_modules_validation_is_met() {
    let child = r#"variable "w" {
      validation {
        condition     = var.w == "only"
        error_message = "No."
      }
    }"#;
    let main = "variable \"v\" {}\nmodule \"m\" {\n source = \"./m\"\n w = var.v\n}";
    let template = json!({"Workspace": {"main.tf": main, "m/main.tf": child}});
    assert_eq!(generate(template, &[]).0["v"], "only");
}

#[test]
fn rules_are_met_without_touching_given_values() {
    let assert = |test: Value| json!({"Assertions": [{"Assert": test}]});
    let template = json!({
        "Parameters": {
            "tier": {"Type": "String"},
            "size": {"Type": "String", "AllowedValues": ["small", "large"]},
            "again": {"Type": "String"},
        },
        "Rules": {
            "Sized": {
                "RuleCondition": {"Fn::Equals": [{"Ref": "tier"}, "prod"]},
                "Assertions": [{"Assert": {"Fn::Equals": [{"Ref": "size"}, "large"]}}],
            },
            "Same": assert(json!({"Fn::Equals": [{"Ref": "again"}, {"Ref": "size"}]})),
        },
        "Workspace": {"main.tf": "variable tier {}\nvariable size {}\nvariable again {}"},
    });
    let (values, _) = generate(template, &[("tier", "prod")]);
    let expected = json!({"tier": "prod", "size": "large", "again": "large"});
    assert_eq!(values, expected);
}
