use rostf_template::{Given, OosValue, OosValues, ValueFaultKind};
use serde_json::json;

use super::*;

#[test]
fn a_value_reaches_terraform_in_its_type() {
    for (kind, variable, given, expected) in [
        ("String", "string", "${1+1} \"", r#""${1+1} \"""#),
        ("String", "list(string)", r#"["${1+1}"]"#, r#"["${1+1}"]"#),
        ("String", "map(number)", "{ a = 1 + 1 }", r#"{"a": 2}"#),
        ("String", "any", "[1]", r#""[1]""#),
        ("Number", "number", " +007 ", "7"),
        (
            "Number",
            "number",
            "36893488147419103233.5",
            "36893488147419103233.5",
        ),
        ("Boolean", "bool", "oFF", "false"),
        (
            "CommaDelimitedList",
            "list(string)",
            "a, b,",
            r#"["a", " b", ""]"#,
        ),
        ("CommaDelimitedList", "list(string)", "", "[]"),
        ("Json", "any", "", r#""""#),
        ("Json", "any", "1", "1"),
        ("Json", "list(string)", "[1.10]", r#"["1.10"]"#),
    ] {
        let text = one_parameter(&format!("Type: {kind}"), &format!("type = {variable}"));
        let deployment = bind(&text, &[("v", given)]).unwrap();
        assert_eq!(
            variables(&deployment)["v"],
            json(expected),
            "{kind} {given}"
        );
    }
}

#[test]
fn an_invalid_value_is_refused_with_the_cause() {
    let backtracking = "a".repeat(64);
    for (keys, variable, given, cause) in [
        ("Type: Number", "number", "NaN", "must be a number"),
        ("Type: Number", "number", "", "must be a number"),
        (
            "Type: Number",
            "number",
            "1e999999999",
            "more than 1000 digits",
        ),
        (
            "Type: Number, MaxValue: 9007199254740992",
            "number",
            "9007199254740993",
            "at most",
        ),
        (
            "Type: Number, MinValue: 0.5",
            "number",
            "0.4",
            "at least 0.5",
        ),
        (
            "Type: Number, AllowedValues: [1, '2']",
            "number",
            "3",
            "one of 1, 2",
        ),
        (
            "Type: Number, AllowedPattern: '.*'",
            "number",
            "3",
            "must be a string",
        ),
        ("Type: Boolean", "bool", "2", "true or false"),
        ("Type: Json", "any", "[Infinity]", "must be JSON"),
        (
            "Type: Json, MaxLength: 1",
            "any",
            "[1, 2]",
            "at most 1 item",
        ),
        ("Type: Json", "list(number)", r#"["a"]"#, "list(number)"),
        (
            "Type: String, MinLength: 3",
            "string",
            "可用",
            "at least 3 characters",
        ),
        ("Type: String", "number", "many", "does not fit"),
        (
            "Type: String",
            "list(string)",
            "[file(\"a\")]",
            "HCL constant",
        ),
        (
            r"Type: String, AllowedPattern: '((?=a)a|a|aa)+\1b'",
            "string",
            &backtracking,
            "backtracks",
        ),
        (
            "Type: CommaDelimitedList, AllowedValues: [a]",
            "any",
            "a,b",
            "items from \"a\"",
        ),
    ] {
        let faults = bind(
            &one_parameter(keys, &format!("type = {variable}")),
            &[("v", given)],
        )
        .unwrap_err();
        assert_eq!(rules(&faults), "value-invalid", "{keys}");
        assert!(faults.to_string().contains(cause), "{keys}: {faults}");
    }
}

#[test]
fn only_ros_values_are_passed_and_the_effective_value_is_shown() {
    let sections =
        "Parameters:\n  listed: {Type: String}\n  emptied: {Type: String, Default: null}";
    let main = r#"
variable "listed" { default = "variable" }
variable "emptied" { default = "variable" }
variable "auto" {}
variable "described" { description = "{\"Default\": \"ros\"}" }
variable "plain" { default = "variable" }"#;
    let text = with_files(
        sections,
        &[
            ("main.tf", main),
            (
                "terraform.tfvars",
                "listed = \"file\"\ndescribed = \"file\"",
            ),
            ("b.auto.tfvars", "auto = \"b\""),
            ("a.auto.tfvars", "auto = \"a\""),
        ],
    );
    let deployment = bind(&text, &[("auto", "user")]).unwrap();
    assert_eq!(
        variables(&deployment),
        json!({"emptied": null, "auto": "user", "described": "ros"})
    );
    let shown: Vec<_> = deployment
        .shown_parameters()
        .iter()
        .map(|it| it.value.as_str())
        .collect();
    assert_eq!(shown, ["file", "", "b", "ros", "variable"]);
}

#[test]
fn all_missing_values_are_listed() {
    let main = "variable \"first\" { default = 1 }\nvariable \"second\" {}";
    let text = template("Parameters: {first: {Type: String}}", main);
    let faults = bind(&text, &[]).unwrap_err();
    assert_eq!(rules(&faults), "value-missing");
    assert!(faults.to_string().contains("`first`, `second`"), "{faults}");
}

#[test]
fn the_stack_fills_the_pseudo_parameters_that_are_declared() {
    let names =
        ["StackName", "NoValue", "Tags"].map(|name| format!("variable \"ALIYUN__{name}\" {{}}"));
    let text = template("", &names.join("\n"));
    let mut stack = stack();
    stack.tags.insert("team".into(), "db".into());
    let deployment = compile(&text).bind(&Values::new(), &stack).unwrap();
    assert_eq!(
        variables(&deployment),
        json!({
            "ALIYUN__StackName": "web", "ALIYUN__NoValue": null, "ALIYUN__Tags": {"team": "db"},
        }),
    );
    assert_eq!(
        rules(&bind(&text, &[("ALIYUN__StackName", "x")]).unwrap_err()),
        "value-unknown"
    );
}

#[test]
fn an_oos_reference_is_resolved_and_only_the_reference_is_shown() {
    let sections = "Parameters:\n  zones: {Type: ALIYUN::OOS::Parameter::Value, Default: zones}\n  \
                    key: {Type: ALIYUN::OOS::SecretParameter::Value}";
    let compiled = compile(&template(
        sections,
        "variable \"zones\" { type = list(string) }\nvariable \"key\" {}",
    ));
    let values = Values::from_iter([("key", "db-key:3")]);
    let [key, zones] = compiled.oos_references(&values).try_into().unwrap();
    assert_eq!(
        (key.name.as_str(), key.version, key.secret),
        ("db-key", Some(3), true)
    );
    assert_eq!(
        rules(&compiled.bind(&values, &stack()).unwrap_err()),
        "value-invalid value-invalid"
    );
    assert!(compiled.review(&values, &stack()).is_empty());

    let store = OosValues::from([
        (key, OosValue::String("canary".into())),
        (zones, OosValue::StringList(vec!["a".into(), "b".into()])),
    ]);
    let deployment = compiled.bind_resolved(&values, &stack(), &store).unwrap();
    assert_eq!(
        variables(&deployment),
        json!({"zones": ["a", "b"], "key": "canary"})
    );
    assert_eq!(deployment.shown_parameters()[1].value, "db-key:3");
    assert_eq!(deployment.secrets(), ["canary".to_owned().into()]);
}

#[test]
fn a_review_checks_the_fields_that_are_filled_in() {
    let sections = "
Parameters:
  size: {Type: Number, MaxValue: 5, ConstraintDescription: {en: Up to five., zh-cn: 最多五个}}
Rules:
  Apart: {Assertions: [{Assert: {Fn::Not: !Equals [!Ref a, !Ref b]}}]}
  Needs: {Assertions: [{Assert: !Equals [!Ref c, !Ref size]}]}";
    let main = ["size", "a", "b", "c"]
        .map(|name| format!("variable \"{name}\" {{}}"))
        .join("\n");
    let values = Values::from_iter([("size", "6"), ("a", "x"), ("b", "x")]);
    let faults = compile(&template(sections, &main)).review(&values, &stack());
    let found: Vec<_> = faults
        .iter()
        .map(|fault| (fault.kind(), fault.parameters().join(" ")))
        .collect();
    assert_eq!(
        found,
        [
            (ValueFaultKind::Invalid, "size".to_owned()),
            (ValueFaultKind::Missing, "c".to_owned()),
            (ValueFaultKind::RuleFailed, "a b".to_owned()),
        ]
    );
    assert_eq!(faults[0].message("zh-cn"), "最多五个");
}

#[test]
fn values_survive_storage_and_fill_an_update() {
    let stored =
        r#"{"kept":{"json":[36893488147419103233]},"changed":{"text":"1"},"gone":{"text":"1"}}"#;
    let previous: Values = serde_json::from_str(stored).unwrap();
    assert_eq!(serde_json::to_string(&previous).unwrap(), stored);

    let mut values = Values::from_iter([("changed", "2")]);
    values.fill_from(
        &previous,
        &compile(&template(
            "",
            "variable \"kept\" {}\nvariable \"changed\" {}",
        )),
    );
    let kept = Given::Json(json("[36893488147419103233]"));
    assert_eq!(
        values,
        Values::from_iter([("changed", "2".into()), ("kept", kept)])
    );
}
