use rostf_template::MASK;
use serde_json::json;

use super::*;

const CANARY: &str = "canary-7141";

#[track_caller]
fn assert_hidden(diagnostics: &Diagnostics, expected: &str) {
    assert_eq!(rules(diagnostics), expected);
    assert!(
        !everything_shown(diagnostics).contains(CANARY),
        "{}",
        everything_shown(diagnostics)
    );
}

#[test]
fn no_source_line_shows_a_secret_default() {
    let listed = one_parameter(
        &format!("Type: String, NoEcho: true, MaxLength: 3, Default: {CANARY}"),
        "",
    );
    assert_hidden(&diagnostics(&listed), "parameter-definition");

    let one_line = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Workspace": {
            "v.tf": format!("variable \"v\" {{\nsensitive = true\ndefault = \"{CANARY}\"\n}}"),
            "w.tf": "variable \"w\" {}",
            "terraform.tfvars": format!("v = \"{CANARY}\""),
        },
    });
    assert_hidden(
        &bind(&one_line.to_string(), &[]).unwrap_err(),
        "value-missing",
    );
}

#[test]
fn no_diagnostic_quotes_a_secret() {
    let object = format!("{{\"{CANARY}\": []}}");
    for (keys, variable, given) in [
        ("Type: String, AllowedValues: [a]", "", CANARY),
        ("Type: Number", "", CANARY),
        ("Type: Json", "", CANARY),
        ("Type: Json", "type = map(string)", &object),
        ("Type: ALIYUN::OOS::Parameter::Value", "", CANARY),
    ] {
        let text = one_parameter(&format!("{keys}, NoEcho: true"), variable);
        assert_hidden(&bind(&text, &[("v", given)]).unwrap_err(), "value-invalid");
    }
    let sections = "Mappings: {M: {a: {b: true}}}\nConditions: {C: !FindInMap [M, !Ref v, b]}\n\
                    Rules: {R: {Assertions: [{Assert: C}]}}";
    let text = template(sections, "variable \"v\" { sensitive = true }");
    assert_hidden(&bind(&text, &[("v", CANARY)]).unwrap_err(), "expression");
}

#[test]
fn a_deployment_shows_no_secret() {
    let sections = "Parameters: {v: {Type: String}}\n\
                    Outputs: {derived: {Value: !Length [!Ref v]}, quiet: {NoEcho: true}}";
    let outputs = ["derived", "quiet", "marked", "inside"]
        .map(|name| format!("output \"{name}\" {{ value = 0 }}"));
    let main = format!(
        "variable \"v\" {{ sensitive = true }}\n{}",
        outputs.join("\n")
    );
    let deployment = bind(&template(sections, &main), &[("v", CANARY)]).unwrap();
    assert_eq!(deployment.shown_parameters()[0].value, MASK);
    assert_eq!(deployment.secrets(), [CANARY.to_owned().into()]);
    assert!(!format!("{deployment:?}{:?}", deployment.variables()).contains(CANARY));

    let state = json!({
        "quiet": {"value": 1},
        "marked": {"value": 1, "sensitive": true},
        "inside": {"value": {"url": format!("db://root:{CANARY}@host"), "port": 1}},
    });
    let outputs = deployment.outputs(&serde_json::from_value(state).unwrap());
    let values: Value = outputs.into_iter().map(|output| output.value).collect();
    assert_eq!(
        values,
        json!([MASK, MASK, MASK, {"url": "db://root:******@host", "port": 1}])
    );
}
