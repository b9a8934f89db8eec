//! A secret is hidden wherever the template holds it.

use rostf_template::form::{Entries, FormContext, Pickers};
use rostf_template::{Given, MASK, ShownParameter};
use serde_json::json;

use super::*;

const USERS: &str = "type = list(object({ name = string, key = optional(string) }))";

/// Everything about the template that a user without write access can see.
fn everything_visible(text: &str) -> String {
    let analysis = check("app.yml", text.as_bytes(), &Policy::default());
    let source = analysis.shown_text().expect("it parses").to_owned();
    let compiled = compile(text);
    let parameters = compiled.parameters().iter();
    let definitions: Vec<_> = parameters.map(|it| it.shown_definition()).collect();
    let deployment = compiled.bind(&Values::new(), &stack());
    let values = deployment.as_ref().map(Deployment::shown_parameters);
    let (metadata, form) = (compiled.shown_metadata(), form(&compiled).groups);
    format!("{source}{definitions:?}{metadata:?}{values:?}{form:?}")
}

/// The form with the first preset, if there is one, and with nothing typed.
fn form(compiled: &Compiled) -> rostf_template::form::Form {
    let presets = compiled.presets();
    let context = FormContext {
        language: "en",
        stack: &stack(),
        pickers: &Pickers::default(),
        previous: &[],
        preset: presets.first(),
    };
    compiled.form(&Entries::default(), context)
}

#[test]
fn a_secret_is_hidden_in_every_place_and_for_every_reason() {
    let presets = "PredefinedParameters: [{Name: a, Parameters: {v: canary, plain: visible}}]";
    let in_file = r#"{"PredefinedParameters": [{"Name": "b", "Parameters": {"v": "canary"}}]}"#;
    for (keys, argument) in [
        ("NoEcho: true", ""),
        ("AssociationProperty: Password", ""),
        (
            "AssociationProperty: 'ALIYUN::RDS::Instance::AccountPassword'",
            "",
        ),
        ("Label: Key", "sensitive = true"),
    ] {
        let sections = format!(
            "Parameters:\n  v: {{Type: String, {keys}, Default: canary-1, \
             AllowedValues: [canary-1, canary-2], AssociationPropertyMetadata: \
             {{Value: canary, ValueLabelMapping: {{canary-1: First}}}}}}\n\
             Metadata:\n  {presets}\n  ALIYUN::ROS::Interface: {{{presets}}}"
        );
        let main = format!(
            "variable v {{\n{argument}\ndefault = \"canary\"\n}}\nvariable plain {{ default = 1 }}"
        );
        let files = [
            ("main.tf", main.as_str()),
            ("override.tf", "variable v { default = \"canary\" }"),
            (
                "terraform.tfvars",
                "v = \"canary\"\nmisspelled = \"canary\"",
            ),
            (".metadata", in_file),
            (
                "m/a.tf",
                "variable w {\nsensitive = true\ndefault = \"canary\"\n}",
            ),
        ];
        let visible = everything_visible(&with_files(&sections, &files));
        assert!(!visible.contains("canary"), "{keys}: {visible}");
        assert!(visible.contains("plain: visible"), "{visible}");
    }
}

#[test]
fn a_secret_field_is_hidden_and_the_rest_of_the_value_is_not() {
    let user = r#"{"name": "ann", "key": "canary"}"#;
    let shown = r#"{"name":"ann","key":"******"}"#;
    let (list, map) = (format!("[{user}]"), format!("{{\"a\": {user}}}"));
    let (shown_list, shown_map) = (format!("[{shown}]"), format!("{{\"a\":{shown}}}"));
    let by_key = "Overwrite: {key: {NoEcho: true, Default: canary}}";
    let by_star = "Overwrite: {'*.key': {AssociationProperty: Password}}";
    let by_name = "Parameters: {name: {Type: String}, key: {NoEcho: true}}";
    let by_item = "Parameter: {AssociationPropertyMetadata: {Parameters: {key: {NoEcho: true}}}}";
    let object = "object({ name = string, key = optional(string, \"canary\") })";
    for (settings, kind, default, expected) in [
        (by_key, object.to_owned(), user, shown),
        (by_key, format!("map({object})"), &map, &shown_map),
        (by_star, format!("list({object})"), &list, &shown_list),
        (by_star, "any".into(), &map, &shown_map),
        (by_name, "list(any)".into(), &list, &shown_list),
        (by_item, "any".into(), &list, &shown_list),
        (
            "Overwrite: {'*': {NoEcho: true}}",
            "list(string)".into(),
            r#"["canary"]"#,
            r#"["******"]"#,
        ),
    ] {
        for widget in ["Auto", "Json"] {
            let keys = format!(
                "Type: Json, Default: {default}, AssociationProperty: {widget}, \
                 AssociationPropertyMetadata: {{{settings}}}"
            );
            let text = one_parameter(&keys, &format!("type = {kind}"));
            let visible = everything_visible(&text);
            assert!(!visible.contains("canary"), "{visible}");

            let deployment = bind(&text, &[("v", default)]).unwrap();
            assert_eq!(deployment.shown_parameters()[0].value, expected, "{text}");
            assert_eq!(deployment.secrets(), ["canary".to_owned().into()]);
        }
    }
}

#[test]
fn a_null_or_empty_default_is_not_hidden() {
    for (keys, argument) in [
        ("Default: null", "default = null"),
        ("Default: ''", "default = \"\""),
        ("Default:", ""),
    ] {
        let text = one_parameter(&format!("Type: String, NoEcho: true, {keys} "), argument);
        let analysis = check("app.yml", text.as_bytes(), &Policy::default());
        assert_eq!(analysis.shown_text(), Some(&*text));
        assert_ne!(
            compile(&text).parameters()[0].shown_default(),
            Some(MASK.into())
        );
    }
}

#[test]
fn an_empty_default_of_an_optional_attribute_is_not_hidden() {
    let kind = r#"type = object({ key = optional(string, ""), ids = optional(list(string), []) })"#;
    let text = one_parameter("Type: Json, NoEcho: true", kind);
    let analysis = check("app.yml", text.as_bytes(), &Policy::default());
    assert_eq!(analysis.shown_text(), Some(&*text));
}

#[test]
fn the_form_submits_the_secret_of_a_preset_and_not_the_default() {
    let sections = "Parameters: {v: {Type: String, NoEcho: true, Default: usual}}\n\
                    Metadata: {PredefinedParameters: [{Name: a, Parameters: {v: chosen}}]}";
    let form = form(&compile(&template(sections, "variable v {}")));
    assert!(form.is_valid());
    assert_eq!(form.values.get("v"), Some(&Given::Json(json!("chosen"))));
}

#[test]
fn an_untouched_form_gives_back_the_masks_of_secret_fields() {
    let keys = "Type: Json, AssociationPropertyMetadata: {Overwrite: {key: {NoEcho: true}}}";
    let text = one_parameter(keys, USERS);
    let deployment = bind(&text, &[("v", r#"[{"name": "ann", "key": "canary"}]"#)]).unwrap();
    let context = FormContext {
        language: "en",
        stack: &stack(),
        pickers: &Pickers::default(),
        previous: deployment.shown_parameters(),
        preset: None,
    };
    let form = compile(&text).form(&Entries::default(), context);
    assert!(form.is_valid(), "{form:?}");
    let expected = Given::Json(json!([{"name": "ann", "key": MASK}]));
    assert_eq!(form.values.get("v"), Some(&expected));
}

#[test]
fn a_value_that_was_stored_unmasked_is_masked_again() {
    let nested = "Type: Json, AssociationPropertyMetadata: {Overwrite: {key: {NoEcho: true}}}";
    for (keys, expected) in [
        ("Type: Json, AssociationProperty: Password", MASK),
        (nested, r#"[{"key":"******"}]"#),
        ("Type: Json", r#"[{"key":"k"}]"#),
    ] {
        let stored = json!({"name": "v", "value": r#"[{"key":"k"}]"#, "masked": false});
        let mut shown: ShownParameter = serde_json::from_value(stored).unwrap();
        shown.mask_again(&compile(&one_parameter(keys, USERS)));
        assert_eq!((&*shown.value, shown.masked), (expected, expected == MASK));
    }
}
