use std::collections::BTreeMap;

use serde_json::json;

use super::*;

#[test]
fn a_description_gives_the_label_and_description() {
    for (description, expected) in [
        ("Plain", json!({"Value": null, "Description": "Plain"})),
        (
            r#"{"Label": "L", "Condition": "C", "Value": 1}"#,
            json!({"Value": null, "Label": "L"}),
        ),
        (
            r#"{"en": "E", "zh-cn": "中"}"#,
            json!({"Value": null, "Description": {"en": "E", "zh-cn": "中"}}),
        ),
        (r#"{"Other": "x"}"#, json!({"Value": null})),
    ] {
        let main = format!("output \"o\" {{\nvalue = 1\ndescription = {description:?}\n}}");
        assert_eq!(
            compile(&template("", &main)).inspect()["Outputs"]["o"],
            expected
        );
    }
}

#[test]
fn a_child_output_must_come_from_one_instance() {
    let call = |name, extra| format!("module \"{name}\" {{\nsource = \"./m\"\n{extra}\n}}\n");
    for (main, expected) in [
        (call("a", ""), ""),
        (call("a", "count = 1"), "output-undefined"),
        (call("a", "for_each = {}"), "output-undefined"),
        (call("a", "") + &call("b", ""), "output-undefined"),
        ("locals {}".to_owned(), "output-undefined"),
    ] {
        let files = [
            ("main.tf", main.as_str()),
            ("m/main.tf", "output \"o\" { value = 1 }"),
        ];
        assert_rules(&with_files("Outputs: {o: {Label: L}}", &files), expected);
    }
}

#[test]
fn an_output_has_its_own_value_or_else_terraforms() {
    let sections = "
Outputs:
  a: {Value: !Sub ['${x}-${!y}-${size}@${ALIYUN::StackName}', {x: web}]}
  b: {Value: [!Ref size, false]}
  c: {Value: !Select [!Ref size, [], '', Out of range]}
  d: {Description: D}";
    let outputs =
        ["a", "b", "c", "d", "unset"].map(|name| format!("output \"{name}\" {{ value = 0 }}"));
    let main = format!(
        "variable \"size\" {{ type = number }}\n{}",
        outputs.join("\n")
    );
    let state: BTreeMap<_, _> =
        serde_json::from_str(r#"{"a": {"value": 0}, "d": {"value": 4}}"#).unwrap();
    let outputs = bind(&template(sections, &main), &[("size", "3")])
        .unwrap()
        .outputs(&state);
    let values: Value = outputs.iter().map(|output| output.value.clone()).collect();
    assert_eq!(values, json!(["web-${y}-3@web", [3, false], null, 4, null]));
    assert!(outputs[2].error.as_ref().unwrap().contains("Out of range"));

    for value in ["!Sub '${nope}'", "!Sub [a, b]", "!Sub [1]"] {
        assert_rules(
            &template(&format!("Outputs: {{a: {{Value: {value}}}}}"), &main),
            "expression",
        );
    }
}

#[test]
fn an_output_may_come_from_the_only_registry_module() {
    let call = |name, extra| {
        format!("module \"{name}\" {{\nsource = \"alibaba/{name}/alicloud\"\n{extra}\n}}\n")
    };
    for (name, main, expected) in [
        ("o", call("a", ""), ""),
        ("o", call("a", "count = 1"), "output-undefined"),
        ("o", call("a", "") + &call("b", ""), "output-undefined"),
        ("not a name", call("a", ""), "output-undefined"),
    ] {
        let sections = format!("Outputs: {{{name}: {{}}}}");
        assert_rules(&template(&sections, &main), expected);
    }
}
