//! A value reaches its variable as it would under Terraform, or it is refused.

use rostf_template::Given;
use serde_json::json;

use super::*;

fn null() -> Values {
    Values::from_iter([("v", Given::Json(Value::Null))])
}

#[test]
fn a_collection_is_refused_only_where_it_would_become_text() {
    for (name, file) in [
        ("a.tfvars", "v = [\"a\"]"),
        ("a.tfvars.json", r#"{"//": "a comment", "v": {"a": 1}}"#),
        ("a.yml", "v: []"),
    ] {
        let values = Values::from_file(name, file.as_bytes()).unwrap();
        assert_eq!(values.len(), 1);
        let given =
            |arguments| compile(&one_parameter("Type: String", arguments)).check_given(&values);
        for arguments in ["", "type = any", "type = string", "default = null"] {
            let refusal = given(arguments).unwrap_err();
            assert_eq!(rules(&refusal), "value-invalid");
            assert!(everything_shown(&refusal).contains("`type = "), "{refusal}");
        }
        assert!(given("default = []").is_ok());
    }
    let twice = Values::from_file("a.tfvars.json", br#"{"v": 1, "v": 2}"#);
    assert_eq!(rules(&twice.unwrap_err()), "document-syntax");
}

#[test]
fn a_value_past_a_limit_is_refused() {
    let compiled = compile(&one_parameter("Type: Json", ""));
    let is_accepted = |given: Given| {
        compiled
            .check_given(&Values::from_iter([("v", given)]))
            .is_ok()
    };
    let nested = |depth| Given::Json((0..depth).fold(json!(1), |inner, _| json!([inner])));
    assert!(is_accepted("1".repeat(262_144).into()));
    assert!(!is_accepted("1".repeat(262_145).into()));
    assert!(is_accepted(nested(100)));
    assert!(!is_accepted(nested(101)));
}

#[test]
fn null_for_a_variable_that_is_not_nullable_gives_its_default_or_is_refused() {
    let defaulted = one_parameter("Type: Number", "nullable = false\ndefault = 3");
    let deployment = compile(&defaulted).bind(&null(), &stack()).unwrap();
    assert_eq!(deployment.shown_parameters()[0].value, "3");

    let required = compile(&one_parameter("Type: Number", "nullable = false"));
    let refusal = required.bind(&null(), &stack()).unwrap_err();
    assert!(
        refusal.to_string().contains("must not be null"),
        "{refusal}"
    );
}

#[test]
fn only_the_tfvars_value_that_the_engine_uses_must_fit_its_variable() {
    let main = (
        "main.tf",
        "variable v {\ntype = number\nnullable = false\n}",
    );
    let (bad, good) = ("v = \"several\"", "v = 1");
    for (first, second, expected) in [
        (
            ("a.auto.tfvars", good),
            ("b.auto.tfvars", bad),
            "value-invalid",
        ),
        (
            ("a.auto.tfvars", "v = null"),
            ("terraform.tfvars", good),
            "value-invalid",
        ),
        (("b.auto.tfvars", good), ("a.auto.tfvars", bad), ""),
        (("a.auto.tfvars", good), ("terraform.tfvars", bad), ""),
        (
            ("a.auto.tfvars", ""),
            ("terraform.tfvars", bad),
            "value-invalid?",
        ),
    ] {
        assert_rules(&with_files("", &[main, first, second]), expected);
    }
    let text = with_files("", &[main, ("terraform.tfvars", bad)]);
    assert_eq!(rules(&bind(&text, &[]).unwrap_err()), "value-invalid");
    assert!(bind(&text, &[("v", "2")]).is_ok());
}

#[test]
fn a_value_without_effect_causes_a_warning() {
    let main = ("main.tf", "variable v {}");
    let listed = "Parameters: {v: {Type: String, Default: '1'}}";
    assert_rules(
        &with_files(listed, &[main, ("terraform.tfvars", "v = 2")]),
        "value-unused?",
    );
    assert_rules(
        &with_files(listed, &[main, ("terraform.tfvars", "v = 1")]),
        "",
    );

    let compiled = compile(&with_files("", &[main, ("a.auto.tfvars", "v = 1")]));
    let warnings = |given| {
        rules(
            &compiled
                .check_given(&Values::from_iter([("v", given)]))
                .unwrap(),
        )
    };
    assert_eq!([warnings("1"), warnings("2")], ["", "value-unused?"]);
}
