use serde_json::{Value, json};

use super::*;
use crate::{Policy, check};

/// A template with one variable for each `(name, type, JSON description)`.
fn template(variables: &[(&str, &str, Value)], interface: Value) -> Compiled {
    let variable = |(name, kind, keys): &(&str, &str, Value)| {
        let description = Value::from(keys.to_string().replace("${", "$${"));
        format!("variable \"{name}\" {{\n type = {kind}\n description = {description}\n}}\n")
    };
    let document = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Metadata": {"ALIYUN::ROS::Interface": interface},
        "Workspace": {"main.tf": variables.iter().map(variable).collect::<String>()},
    });
    let analysis = check(
        "t.json",
        document.to_string().as_bytes(),
        &Policy::default(),
    );
    analysis.compile().unwrap()
}

fn plain(variables: &[(&str, &str, Value)]) -> Compiled {
    template(variables, json!({}))
}

fn fill_after(template: &Compiled, previous: &[ShownParameter], typed: &[(&str, &str)]) -> Form {
    let pickers = json!({"InstanceType": [
        "any", {"value": "big", "label": "Big", "when": {"ZoneId": ["z-2"]}},
    ]});
    let mut stack = StackIdentity::new("id", "web", "north");
    stack.zones = [("north".into(), vec!["z-1".into(), "z-2".into()])].into();
    let context = FormContext {
        language: "zh-cn",
        stack: &stack,
        pickers: &serde_json::from_value(pickers).unwrap(),
        previous,
        preset: None,
    };
    template.form(&typed.iter().copied().collect(), context)
}

fn fill(template: &Compiled, typed: &[(&str, &str)]) -> Form {
    fill_after(template, &[], typed)
}

impl Form {
    fn field(&self, name: &str) -> &Field {
        let mut fields = self.groups.iter().flat_map(|group| &group.fields);
        fields.find(|field| field.name == name).unwrap()
    }

    fn given(&self, name: &str) -> Option<Value> {
        self.values.get(name).map(Given::to_json)
    }

    fn options(&self, name: &str) -> Vec<&str> {
        let Control::Select(choices) = &self.field(name).control else {
            panic!("{name} is no select");
        };
        choices.iter().map(|choice| choice.label.as_str()).collect()
    }
}

fn settings(default: Value, settings: Value) -> Value {
    json!({"Default": default, "AssociationPropertyMetadata": settings})
}

#[test]
fn groups_come_in_order_without_hidden_or_unknown_names() {
    let optional = || json!({"Default": "x"});
    let variables = ["a", "b", "c", "d"].map(|name| (name, "string", optional()));
    let interface = json!({"Hidden": ["c"], "ParameterGroups": [
        {"Label": {"default": {"en": "Net", "zh-cn": "网络"}}, "Parameters": ["d", "gone", "c"]},
        {"Label": {"en": "Again"}, "Parameters": ["d", "b"]},
    ]});
    let form = fill(&template(&variables, interface), &[]);
    let group = |group: &Group| {
        let names: Vec<_> = group.fields.iter().map(|field| &field.name).collect();
        json!([group.label, names])
    };
    assert_eq!(
        form.groups.iter().map(group).collect::<Value>(),
        json!([["网络", ["d"]], ["Again", ["b"]], [null, ["a"]]])
    );
}

#[test]
fn conditions_show_require_and_lock_fields() {
    let on = json!({"Condition": {"Fn::Equals": ["${nat}", true]}});
    let variables = [
        ("nat", "bool", json!({"Default": false})),
        (
            "ip",
            "string",
            settings(json!(""), json!({"Visible": on, "Required": on})),
        ),
        (
            "size",
            "number",
            settings(json!(1), json!({"ReadOnly": {"Condition": "Off"}})),
        ),
    ];
    let off = json!({"Off": {"Fn::Not": on["Condition"]}});
    let template = template(&variables, json!({"Definitions": off}));

    let form = fill(&template, &[("p.ip", "typed earlier")]);
    assert!(!form.field("ip").visible && form.field("size").locked && form.is_valid());
    assert_eq!(
        (form.given("ip"), &form.reset[..]),
        (None, &["ip".to_owned()][..])
    );

    let form = fill(&template, &[("p.nat", "false"), ("p.nat", "true")]);
    assert!(form.field("ip").visible && !form.field("size").locked);
    assert_eq!(form.field("ip").faults, [FieldError::Missing]);
}

#[test]
fn options_bounds_and_values_follow_other_fields() {
    let when =
        |value| json!([{"Condition": {"Fn::Contains": [["prod"], "${stage}"]}, "Value": value}]);
    let mut disk = settings(
        json!("hdd"),
        json!({"AllowedValues": when(json!(["ssd"])), "ValueLabelMapping": {"ssd": {"zh-cn": "固态"}}}),
    );
    disk["AllowedValues"] = json!(["hdd", "ssd"]);
    let template = plain(&[
        (
            "host",
            "string",
            settings(json!(""), json!({"DynamicValue": "${stage}-${!x}"})),
        ),
        ("stage", "string", json!({"Default": "dev"})),
        ("disk", "string", disk),
        (
            "nodes",
            "number",
            settings(json!(1), json!({"MinValue": when(json!(2))})),
        ),
    ]);
    let form = fill(&template, &[]);
    assert_eq!(form.options("disk"), ["hdd", "固态"]);
    assert_eq!(form.given("host"), Some(json!("dev-${x}")));

    let own = [("p.host", "mine"), ("computed.p.host", "dev-${x}")];
    assert_eq!(fill(&template, &own).given("host"), Some(json!("mine")));

    let form = fill(&template, &[own[0], own[1], ("p.stage", "prod")]);
    assert_eq!(form.given("host"), Some(json!("prod-${x}")));
    assert_eq!(form.given("disk"), Some(json!("ssd")));
    let constraint_error = FieldError::Refused("the value must be at least 2".into());
    assert_eq!(form.field("nodes").faults, [constraint_error]);
}

#[test]
fn pickers_take_the_operators_options_and_are_plain_without() {
    let picker = |name, settings| json!({"AssociationProperty": name, "AssociationPropertyMetadata": settings});
    let template = plain(&[
        (
            "a",
            "string",
            picker(
                "ALIYUN::ECS::Instance:ZoneId",
                json!({"AutoSelectFirst": true}),
            ),
        ),
        (
            "b",
            "string",
            picker(
                "ZoneId",
                json!({"ExclusiveTo": ["a"], "AutoSelectFirst": true}),
            ),
        ),
        (
            "kind",
            "string",
            picker(
                "ALIYUN::ECS::Instance::InstanceType",
                json!({"ZoneId": "a"}),
            ),
        ),
        (
            "vpc",
            "string",
            picker("ALIYUN::ECS::VPC::VPCId", json!({})),
        ),
    ]);
    assert_eq!(fill(&template, &[]).given("b"), Some(json!("z-2")));
    let form = fill(&template, &[("p.b", "z-1"), ("p.kind", "big")]);
    assert_eq!(form.given("a"), Some(json!("z-1")));
    assert_eq!(form.field("b").faults, [FieldError::SameAs("a".into())]);
    assert_eq!(form.options("kind"), ["", "any"]);
    assert_eq!(form.field("vpc").control, Control::Line(String::new()));
    assert_eq!(
        fill(&template, &[("p.a", "z-2")]).options("kind"),
        ["", "any", "Big"]
    );
}

#[test]
fn an_object_type_becomes_nested_fields_that_keep_every_digit() {
    let kind = "list(object({name = string, id = number, tags = optional(map(string))}))";
    let overwrite = json!({"Overwrite": {"name": {"MaxLength": 3}}});
    let default = json!([{"name": null, "id": 1}]);
    let template = plain(&[("disks", kind, settings(default.clone(), overwrite))]);
    assert_eq!(fill(&template, &[]).given("disks"), Some(default));

    let mut typed = vec![
        ("p.disks", "7"),
        ("p.disks.7.name", "log"),
        ("p.disks.7.id", "12345678901234567890"),
        ("p.disks.7.tags", "0"),
        ("key.p.disks.7.tags.0", "k"),
        ("p.disks.7.tags.0", "v"),
    ];
    let form = fill(&template, &typed);
    assert!(form.is_valid());
    assert_eq!(
        form.given("disks").unwrap().to_string(),
        r#"[{"name":"log","id":12345678901234567890,"tags":{"k":"v"}}]"#
    );
    typed.push(("p.disks.7.name", "long"));
    assert!(!fill(&template, &typed).is_valid());
}

#[test]
fn no_field_holds_a_secret_and_an_empty_one_is_kept() {
    let secret = json!({"NoEcho": true, "Confirm": true, "Default": "default-secret"});
    let echo = settings(json!(""), json!({"DynamicValue": "is ${key}"}));
    let template = plain(&[("key", "string", secret), ("echo", "string", echo)]);
    let typed = [("p.key", "typed-secret"), ("again.p.key", "other-secret")];
    for form in [fill(&template, &[]), fill(&template, &typed)] {
        assert!(!format!("{form:?}").contains("-secret"), "{form:?}");
    }
    assert_eq!(
        fill(&template, &typed).field("key").faults,
        [FieldError::Mistyped]
    );

    let previous = [ShownParameter {
        name: "key".into(),
        value: crate::MASK.into(),
        masked: true,
        exact: None,
    }];
    let form = fill_after(&template, &previous, &[("p.key", "")]);
    assert!(form.is_valid() && form.given("key").is_none());
    assert!(!form.reset.contains(&"key".to_owned()));
}

#[test]
fn cyclic_conditions_and_growing_links_terminate() {
    let doubling = |other: &str| json!({"DynamicValue": format!("${{{other}}}").repeat(40)});
    let variables = [
        ("a", "string", settings(json!("x"), doubling("b"))),
        ("b", "string", settings(json!("y"), doubling("a"))),
        (
            "c",
            "string",
            settings(json!("z"), json!({"Visible": {"Condition": "Loop"}})),
        ),
    ];
    let circle = json!({"Definitions": {"Loop": {"Fn::Or": ["Loop", "Loop", "Loop"]}}});
    assert!(!fill(&template(&variables, circle), &[]).field("c").visible);
}

#[test]
fn a_secret_attribute_that_is_left_empty_is_kept_when_another_changes() {
    let keys = json!({
        "AssociationProperty": "Auto",
        "AssociationPropertyMetadata": {"Overwrite": {"key": {"NoEcho": true}}},
    });
    let kind = "object({ user = string, key = optional(string) })";
    let template = plain(&[("login", kind, keys)]);
    let previous = [ShownParameter {
        name: "login".into(),
        value: r#"{"user": "ann", "key": "old"}"#.into(),
        masked: false,
        exact: None,
    }];
    for (typed, key) in [("", "old"), ("new", "new")] {
        let entries = [("p.login.user", "bob"), ("p.login.key", typed)];
        let form = fill_after(&template, &previous, &entries);
        assert_eq!(
            form.given("login"),
            Some(json!({"user": "bob", "key": key}))
        );
    }
}
