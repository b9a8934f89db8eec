//! The form for an update changes only what the user has edited.

use rostf_template::form::{Control, Field, Form, FormContext};
use rostf_template::{Given, ShownParameter};
use serde_json::json;

use super::*;

/// A stack that was deployed with the values of a file.
struct Deployed {
    template: Compiled,
    values: Values,
    shown: Vec<ShownParameter>,
}

impl Deployed {
    fn new(text: &str, values: &Value) -> Self {
        let values = Values::from_file("values.json", values.to_string().as_bytes());
        let (template, values) = (compile(text), values.expect("the file is valid"));
        let deployment = template.bind(&values, &stack()).expect("the values fit");
        let mut shown = deployment.shown_parameters().to_vec();
        template.add_exact_values(&mut shown, &values);
        Self {
            template,
            values,
            shown,
        }
    }

    fn form(&self, entries: Vec<(String, String)>) -> Form {
        let pickers = json!({"Type": ["small", {"value": "big", "when": {"Zone": ["b"]}}]});
        let context = FormContext {
            language: "en",
            stack: &stack(),
            pickers: &serde_json::from_value(pickers).expect("they are valid"),
            previous: &self.shown,
            preset: None,
        };
        self.template.form(&entries.into_iter().collect(), context)
    }

    /// The form after it has been opened and edited.
    fn edited(&self, edits: &[(&str, &str)]) -> Form {
        let (opened, mut entries) = (self.form(Vec::new()), Vec::new());
        for field in opened.groups.iter().flat_map(|group| &group.fields) {
            assert_eq!(field.recipe, None, "the browser would fill it in");
            send(field, &mut entries);
        }
        entries.retain(|(name, _)| edits.iter().all(|(edited, _)| edited != name));
        entries.extend(edits.iter().map(|&(name, it)| (name.into(), it.into())));
        self.form(entries)
    }

    /// The variables after the form has been opened, edited and submitted.
    #[track_caller]
    fn updated(&self, edits: &[(&str, &str)]) -> Value {
        let form = self.edited(edits);
        assert!(form.is_valid(), "{form:#?}");

        let (mut values, mut kept) = (form.values, self.values.clone());
        values.keep_secrets(&self.template, &self.template, &self.values);
        for name in &form.reset {
            kept.remove(name);
        }
        values.fill_from(&kept, &self.template);
        variables(&self.template.bind(&values, &stack()).expect("they fit"))
    }
}

/// Adds the entries that a browser sends for `field`.
fn send(field: &Field, entries: &mut Vec<(String, String)>) {
    let entry = &field.entry;
    let texts = match &field.control {
        Control::Line(text) | Control::Number { text, .. } => vec![text.clone()],
        Control::Area { text, .. } => vec![text.replace('\n', "\r\n")],
        Control::Secret { .. } => vec![String::new()],
        Control::Switch(is_on) => vec![is_on.to_string()],
        Control::Select(choices) | Control::Several(choices) => {
            let chosen = choices.iter().filter(|it| it.chosen);
            chosen.map(|it| it.value.clone()).collect()
        }
        Control::Record(parts) => {
            parts.iter().for_each(|part| send(part, entries));
            field.is_set.iter().map(bool::to_string).collect()
        }
        Control::Rows(rows) => {
            for row in rows {
                let name = format!("key.{}", row.field.entry);
                entries.extend(row.key.clone().map(|key| (name, key)));
                send(&row.field, entries);
            }
            let ids = rows.iter().map(|row| row.id.to_string());
            ids.chain([String::new()]).collect()
        }
    };
    entries.extend(texts.into_iter().map(|text| (entry.clone(), text)));
    let computed = field.computed.clone();
    entries.extend(computed.map(|text| (format!("computed.{entry}"), text)));
}

#[test]
fn an_untouched_field_keeps_its_value() {
    let with = |keys: &str, settings: &str| {
        format!("Type: String, {keys} AssociationPropertyMetadata: {{{settings}}}")
    };
    let list = "Type: CommaDelimitedList";
    for (keys, value) in [
        (list.into(), json!(["a,b", "c"])),
        (list.into(), json!([""])),
        (format!("{list}, Default: [a, b]"), json!(["a,b"])),
        (format!("{list}, Default: ['a,b']"), json!(["a", "b"])),
        (format!("{list}, Default: null"), json!([])),
        (
            format!("{list}, AssociationProperty: TextArea"),
            json!(["a,b"]),
        ),
        (with("", ""), json!("")),
        (with("", ""), json!(null)),
        (with("", ""), json!("one\r\ntwo\rthree\n")),
        (with("Default: x,", ""), json!(null)),
        (with("Default: null,", ""), json!("")),
        ("Type: Number, Default: 5".into(), json!(null)),
        ("Type: Boolean, Default: true".into(), json!(null)),
        ("Type: Json".into(), json!("\"123\"")),
        (with("Default: x,", "Visible: false"), json!("y")),
        (with("", "Visible: false"), json!("y")),
        (with("NoEcho: true,", "Visible: false"), json!("y")),
        (with("", "DynamicValue: x"), json!("y")),
        (with("", "AllowedValues: [x]"), json!("y")),
        (with("AssociationProperty: Type,", "Zone: a"), json!("big")),
        (
            with("AssociationProperty: Type,", "AutoSelectFirst: true"),
            json!(""),
        ),
        (
            with("AssociationProperty: AutoCompleteInput,", ""),
            json!(""),
        ),
    ] {
        let deployed = Deployed::new(&one_parameter(&keys, ""), &json!({"v": value}));
        let before = deployed.template.bind(&deployed.values, &stack()).unwrap();
        assert_eq!(deployed.updated(&[]), variables(&before), "{keys}: {value}");
    }
}

#[test]
fn an_edit_of_one_part_keeps_the_others() {
    let text = one_parameter("Type: CommaDelimitedList", "");
    let deployed = Deployed::new(&text, &json!({"v": ["a,b", "c"]}));
    assert_eq!(
        deployed.updated(&[("p.v.1", "d")])["v"],
        json!(["a,b", "d"])
    );

    let kind = "type = list(object({ name = string, note = string, script = string }))";
    let item = |name| json!({"name": name, "note": null, "script": "a\r\nb"});
    let text = one_parameter("Type: Json", kind);
    let deployed = Deployed::new(&text, &json!({"v": [item("x"), item("y")]}));
    let renamed = deployed.updated(&[("p.v.1.name", "z")]);
    assert_eq!(renamed["v"], json!([item("x"), item("z")]));
    assert_eq!(deployed.updated(&[("p.v", "1")])["v"], json!([item("y")]));

    // A row is added as `y` is renamed, and then as `x` is removed.
    let added = json!({"name": "w", "note": "", "script": ""});
    let edits = [
        ("p.v", "0"),
        ("p.v", "1"),
        ("p.v", "2"),
        ("p.v.2.name", "w"),
        ("p.v.1.name", "z"),
    ];
    assert_eq!(
        deployed.updated(&edits)["v"],
        json!([item("x"), item("z"), added])
    );
    assert_eq!(
        deployed.updated(&edits[1..4])["v"],
        json!([item("y"), added])
    );
}

#[test]
fn an_edit_of_one_part_keeps_another_that_the_form_does_not_offer() {
    let size = "{AssociationPropertyMetadata: {AllowedValues: [a, b]}}";
    let keys = format!("Type: Json, AssociationPropertyMetadata: {{Overwrite: {{size: {size}}}}}");
    let text = one_parameter(&keys, "type = object({ name = string, size = string })");
    let deployed = Deployed::new(&text, &json!({"v": {"name": "x", "size": "c"}}));
    let updated = deployed.updated(&[("p.v.name", "y")]);
    assert_eq!(updated["v"], json!({"name": "y", "size": "c"}));

    let keys = "Type: CommaDelimitedList, AssociationPropertyMetadata: {AllowedValues: [a, b]}";
    let deployed = Deployed::new(&one_parameter(keys, ""), &json!({"v": ["c"]}));
    let updated = deployed.updated(&[("p.v", "a"), ("p.v", "c")]);
    assert_eq!(updated["v"], json!(["c", "a"]));
}

#[test]
fn an_attribute_that_was_hidden_can_be_shown_and_cleared() {
    let visible = "{Visible: {Condition: {Fn::Equals: ['${.name}', y]}}}";
    let note = format!("{{AssociationPropertyMetadata: {visible}}}");
    let keys = format!("Type: Json, AssociationPropertyMetadata: {{Overwrite: {{note: {note}}}}}");
    let text = one_parameter(&keys, "type = object({ name = string, note = string })");
    let deployed = Deployed::new(&text, &json!({"v": {"name": "x", "note": "old"}}));
    assert_eq!(deployed.updated(&[("p.v.name", "z")])["v"]["note"], "old");
    let cleared = deployed.updated(&[("p.v.name", "y"), ("p.v.note", "")]);
    assert_eq!(cleared["v"]["note"], "");
}

#[test]
fn an_edit_of_a_list_or_a_map_drops_no_secret() {
    let keys = "Type: Json, AssociationPropertyMetadata: {Overwrite: {key: {NoEcho: true}}}";
    let login = |user, key| json!({"user": user, "key": key});
    for key in ["string", "optional(string)"] {
        let item = format!("object({{ user = string, key = {key} }})");
        let text = one_parameter(keys, &format!("type = list({item})"));
        let list = Deployed::new(&text, &json!({"v": [login("ann", "1"), login("bob", "2")]}));
        let edits = [
            ("p.v.0.user", "amy"),
            ("p.v.0.key", "3"),
            ("p.v.1.key", "4"),
        ];
        assert!(!list.edited(&edits[..2]).is_valid(), "{key}");
        let updated = list.updated(&edits);
        assert_eq!(updated["v"], json!([login("amy", "3"), login("bob", "4")]));

        let text = one_parameter(keys, &format!("type = map({item})"));
        let map = Deployed::new(&text, &json!({"v": {"a": login("ann", "1")}}));
        let updated = map.updated(&[("p.v.0.user", "amy")]);
        assert_eq!(updated["v"], json!({"a": login("amy", "1")}));
    }
}

#[test]
fn a_required_secret_attribute_need_not_be_typed_again() {
    let key = "{NoEcho: true, AssociationProperty: AutoCompleteInput}";
    let keys = format!("Type: Json, AssociationPropertyMetadata: {{Overwrite: {{key: {key}}}}}");
    let (kind, login) = (
        "object({ user = string, key = string })",
        json!({"user": "ann", "key": "old"}),
    );

    let text = one_parameter(&keys, &format!("type = {kind}"));
    let updated = Deployed::new(&text, &json!({"v": login})).updated(&[("p.v.user", "bob")]);
    assert_eq!(updated["v"], json!({"user": "bob", "key": "old"}));

    let text = one_parameter(&keys, &format!("type = list({kind})"));
    let deployed = Deployed::new(&text, &json!({"v": [login]}));
    assert_eq!(deployed.updated(&[])["v"], json!([login]));
    let renamed = [("p.v", "0"), ("p.v.0.user", "bob"), ("p.v.0.key", "")];
    let form = deployed.form(renamed.map(|(name, it)| (name.into(), it.into())).into());
    assert!(!form.is_valid());
}

#[test]
fn an_edit_still_corrects_and_hides_the_fields_that_follow_it() {
    let sections = "Parameters:
  zone: {Type: String}
  machine:
    Type: String
    AssociationProperty: Type
    AssociationPropertyMetadata: {Zone: zone, AutoSelectFirst: true}
  extra:
    Type: String
    Default: none
    AssociationPropertyMetadata: {Visible: {Condition: {Fn::Equals: ['${zone}', b]}}}";
    let text = template(
        sections,
        "variable zone {}\nvariable machine {}\nvariable extra {}",
    );
    let values = json!({"zone": "b", "machine": "big", "extra": "some"});
    let deployed = Deployed::new(&text, &values);
    assert_eq!(deployed.updated(&[]), values);
    assert_eq!(
        deployed.updated(&[("p.zone", "a")]),
        json!({"zone": "a", "machine": "small", "extra": "none"})
    );
}

#[test]
fn a_value_that_a_new_template_forbids_is_shown_with_an_error() {
    let mut deployed = Deployed::new(&one_parameter("Type: String", ""), &json!({"v": "y"}));
    deployed.template = compile(&one_parameter("Type: String, AllowedValues: [x]", ""));
    let form = deployed.form(Vec::new());
    assert_eq!(form.values.get("v"), Some(&Given::from("y")));
    assert!(!form.is_valid());
}
