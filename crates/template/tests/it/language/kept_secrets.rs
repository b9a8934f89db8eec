//! `******` keeps a secret that the stack has, or is refused.

use serde_json::json;

use super::*;

/// The value that the engine gets for `v`, when a stack with the template `before` and the value
/// `earlier` is updated with `after` and `given`. `None` if the update is refused.
fn update(before: &str, earlier: Option<&str>, after: &str, given: &str) -> Option<Value> {
    let (earlier, after) = (
        Values::from_iter(earlier.map(|it| ("v", it))),
        compile(after),
    );
    let mut values = Values::from_iter([("v", given)]);
    assert!(values.has_mask(&after), "{given}");
    values.keep_secrets(&after, &compile(before), &earlier);
    match after.bind(&values, &stack()) {
        Ok(deployment) => Some(variables(&deployment)["v"].clone()),
        Err(refusal) => {
            assert_eq!(rules(&refusal), "value-invalid");
            None
        }
    }
}

#[test]
fn a_whole_secret_is_kept_wherever_it_came_from() {
    let secret = |default| one_parameter(&format!("Type: String, NoEcho: true, {default}"), "");
    let (old, new) = (secret("Default: old"), secret("Default: new"));
    assert_eq!(
        update(&old, Some("given"), &new, "******"),
        Some(json!("given"))
    );
    assert_eq!(update(&old, None, &old, "******"), Some(json!("old")));
    assert_eq!(update(&old, None, &new, "******"), Some(json!("old")));
    assert_eq!(
        update(&old, None, &secret(""), "******"),
        Some(json!("old"))
    );

    let plain = one_parameter("Type: String", "");
    assert_eq!(update(&old, Some("given"), &plain, "******"), None);
    assert_eq!(
        update(&template("", "locals {}"), None, &new, "******"),
        None
    );
}

#[test]
fn an_item_never_gets_the_secret_of_another_item() {
    let text = one_parameter(
        "Type: Json, AssociationPropertyMetadata: {Overwrite: {key: {NoEcho: true}}}",
        "type = list(object({ name = string, key = string }))",
    );
    let users = |pairs: &str| -> Value {
        let pairs = pairs.split(' ').filter_map(|pair| pair.split_once(':'));
        pairs
            .map(|(name, key)| json!({"name": name, "key": key}))
            .collect()
    };
    let earlier = users("ann:a bob:b").to_string();
    for (given, expected) in [
        ("ann:****** bob:******", Some("ann:a bob:b")),
        ("bob:****** ann:******", Some("bob:b ann:a")),
        ("bob:******", Some("bob:b")),
        ("ann:new bob:****** eve:e", Some("ann:new bob:b eve:e")),
        ("eve:****** bob:******", None),
        ("******:a", None),
    ] {
        let found = update(&text, Some(&earlier), &text, &users(given).to_string());
        assert_eq!(found, expected.map(users), "{given}");
    }
}

#[test]
fn a_part_of_a_secret_collection_is_kept() {
    let text = one_parameter("Type: String, NoEcho: true", "type = map(list(string))");
    for (given, expected) in [
        (
            r#"{ a = "******", b = [] }"#,
            Some(json!({"a": ["x", "y"], "b": []})),
        ),
        (r#"{"a": ["******", "z"]}"#, Some(json!({"a": ["x", "z"]}))),
        (r#"{"a": ["******"]}"#, None),
        (r#"{"b": "******"}"#, None),
    ] {
        let found = update(&text, Some(r#"{"a": ["x", "y"]}"#), &text, given);
        assert_eq!(found, expected, "{given}");
    }
}

#[test]
fn a_new_stack_refuses_the_mask_in_any_value() {
    for (keys, given) in [
        ("Type: String", Some("******")),
        ("Type: CommaDelimitedList", Some("a,******")),
        ("Type: Json", Some(r#""******""#)),
        ("Type: Json", Some(r#"{"a": [{"******": 1}]}"#)),
        ("Type: String, NoEcho: true, Default: '******'", None),
    ] {
        let values = Vec::from_iter(given.map(|it| ("v", it)));
        let refusal = bind(&one_parameter(keys, ""), &values).unwrap_err();
        assert!(refusal.to_string().contains("`******`"), "{refusal}");
    }
    assert!(bind(&one_parameter("Type: String", ""), &[("v", "*******")]).is_ok());
}
