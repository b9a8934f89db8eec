use super::*;
use crate::base::policy::Policy;
use crate::check::check;
use crate::language::identity::StackIdentity;
use crate::language::values::Values;

/// A template with these sections before its Workspace. `hcl` is its `main.tf`.
fn compile(name: &str, sections: &str, hcl: &str) -> Compiled {
    let body: String = hcl.lines().map(|line| format!("    {line}\n")).collect();
    let text = format!(
        "ROSTemplateFormatVersion: '2015-09-01'\nTransform: Aliyun::Terraform-v1.5\n\
         {sections}\nWorkspace:\n  main.tf: |\n{body}"
    );
    let analysis = check(name, text.as_bytes(), &Policy::default());
    analysis.compile().unwrap()
}

fn with_definition(definition: &str) -> Compiled {
    let sections = format!("Parameters: {{p: {{{definition}}}}}");
    compile("app.yml", &sections, "variable \"p\" {}")
}

fn with_variable(body: &str) -> Compiled {
    compile("app.yml", "", &format!("variable \"p\" {{\n{body}\n}}"))
}

fn validated(condition: &str) -> String {
    format!("validation {{\ncondition = {condition}\nerror_message = \"No.\"\n}}")
}

/// Each finding's kind and message, without the words that name the parameter `p`.
fn report(old: &Compiled, new: &Compiled) -> String {
    let line = |it: &Finding| format!("{}: {}", it.kind.name(), it.message);
    let lines: Vec<_> = compare(old, new).iter().map(line).collect();
    lines.join("; ").replace("parameter `p` ", "")
}

#[test]
fn a_stricter_constraint_is_breaking_and_a_looser_one_is_not_reported() {
    for (kind, wide, narrow, change) in [
        (
            "String",
            "AllowedValues: [a, b]",
            "AllowedValues: [a]",
            "no longer accepts `\"b\"`",
        ),
        (
            "String",
            "",
            "AllowedValues: [a]",
            "now accepts only `\"a\"`",
        ),
        (
            "String",
            "MinLength: 0",
            "MinLength: 2",
            "changes its `MinLength` from 0 to 2",
        ),
        ("String", "", "MaxLength: 9", "gets a `MaxLength` of 9"),
        (
            "Number",
            "MinValue: 1",
            "MinValue: 1.5",
            "changes its `MinValue` from 1 to 1.5",
        ),
        (
            "Number",
            "MaxValue: 10",
            "MaxValue: 9",
            "changes its `MaxValue` from 10 to 9",
        ),
        (
            "Boolean",
            "",
            "AllowedValues: [true]",
            "no longer accepts `false`",
        ),
        (
            "CommaDelimitedList",
            "AllowedValues: [a, b]",
            "AllowedValues: [b]",
            "no longer accepts `\"a\"`",
        ),
        (
            "String",
            "AllowedPattern: '[a-z0-9]+'",
            "AllowedPattern: '[a-z]+'",
            "gets another `AllowedPattern`, which refuses `\"0\"`",
        ),
    ] {
        let [wide, narrow] =
            [wide, narrow].map(|it| with_definition(&format!("Type: {kind}, {it}")));
        assert_eq!(
            report(&wide, &narrow),
            format!("parameter-narrowed: {change}")
        );
        assert_eq!(report(&narrow, &wide), "");
    }
}

#[test]
fn a_constraint_that_every_allowed_value_meets_is_not_reported() {
    let old = with_definition("Type: String, AllowedValues: [ab, cd]");
    let new = with_definition("Type: String, AllowedPattern: '[a-d]+', MaxLength: 2");
    assert_eq!(report(&old, &new), "");
}

#[test]
fn a_type_is_breaking_unless_it_takes_every_old_value() {
    for (old, new, kind) in [
        ("string", "number", "parameter-retyped"),
        ("list(string)", "list(number)", "parameter-retyped"),
        ("list(string)", "set(string)", "parameter-retyped"),
        ("list(number)", "list(string)", "type-widened"),
        ("any", "string", ""),
        (
            "object({a=string})",
            "object({a=string, b=bool})",
            "parameter-retyped",
        ),
        (
            "object({a=string, b=bool})",
            "object({a=string})",
            "parameter-retyped",
        ),
        (
            "object({a=string})",
            "object({a=string, b=optional(bool)})",
            "type-widened",
        ),
        (
            "object({a=string, b=bool})",
            "object({b=bool, a=string})",
            "",
        ),
        (
            "object({a=optional(number, 1)})",
            "object({a=optional(number, 2)})",
            "default-changed",
        ),
    ] {
        let [old, new] = [old, new].map(|it| with_variable(&format!("type = {it}")));
        let found = report(&old, &new);
        assert_eq!(found.split(':').next(), Some(kind), "{found}");
    }
}

#[test]
fn a_default_is_compared_as_the_variable_gets_it() {
    let listed = with_definition("Type: Number, Default: '3'");
    assert_eq!(
        report(&listed, &with_variable("type = number\ndefault = 3")),
        ""
    );
    assert_eq!(
        report(&listed, &with_variable("type = number\ndefault = 4")),
        "default-changed: changes its default from `3` to `4`"
    );
    assert_eq!(
        report(&listed, &with_variable("type = number")),
        "parameter-required: no longer has a default"
    );
}

#[test]
fn a_validation_is_breaking_if_a_value_that_it_refuses_is_found() {
    let [wide, narrow] = [r#"["a", "b"]"#, r#"["a"]"#]
        .map(|list| with_variable(&validated(&format!("contains({list}, var.p)"))));
    assert_eq!(
        report(&wide, &narrow),
        "parameter-narrowed: has a `validation` that now refuses `\"b\"`"
    );
    assert!(report(&narrow, &wide).starts_with("validation-changed"));
    assert_eq!(report(&wide, &wide), "");
}

#[test]
fn a_value_that_either_version_calls_secret_is_not_shown() {
    let secret =
        with_definition("Type: String, NoEcho: true, Default: s1, AllowedValues: [s1, s2]");
    let plain = with_definition("Type: String, Default: s3, AllowedValues: [s3]");
    let found = report(&secret, &plain) + &report(&plain, &secret);
    for part in ["2 of its values", "changes its default", "no longer secret"] {
        assert!(found.contains(part), "{found}");
    }
    assert!(
        !["s1", "s2", "s3"].iter().any(|it| found.contains(it)),
        "{found}"
    );
}

#[test]
fn a_rule_is_reported_if_its_test_changes() {
    let with_rule = |value: &str, text: &str| {
        let assertion = format!("Assert: {{Fn::Equals: [{{Ref: p}}, {value}]}}");
        let rules =
            format!("Rules: {{r: {{Assertions: [{{{assertion}, AssertDescription: {text}}}]}}}}");
        compile("app.yml", &rules, "variable \"p\" {}")
    };
    assert_eq!(report(&with_rule("a", "one"), &with_rule("a", "two")), "");
    assert_eq!(
        report(&with_rule("a", "one"), &with_rule("b", "one")),
        "validation-changed: rule `r` changes, and may refuse a stack's values"
    );
}

#[test]
fn a_removed_block_is_reported_unless_a_moved_block_names_it() {
    let old = compile("old.yml", "", "resource \"random_pet\" \"a\" {}");
    let renamed = "resource \"random_pet\" \"b\" {}\n";
    let new = compile("new.yml", "", renamed);
    let [finding] = &compare(&old, &new)[..] else {
        panic!("one finding is expected");
    };
    let position = finding.position.as_ref().unwrap();
    assert_eq!((position.file.as_str(), position.line), ("old.yml", 6));

    let text = source_with_moved_blocks(&new, &finding.moved).unwrap();
    let moved = check("new.yml", text.as_bytes(), &Policy::default());
    assert_eq!(report(&old, &moved.compile().unwrap()), "");
}

#[test]
fn moved_blocks_can_be_added_to_a_json_template() {
    let text = r#"{"ROSTemplateFormatVersion": "2015-09-01", "Transform": "Aliyun::Terraform-v1.5",
        "Workspace": {"main.tf": "resource \"random_pet\" \"b\" { for_each = {k = 1} }"}}"#;
    let compile = |text: &str| check("app.json", text.as_bytes(), &Policy::default()).compile();
    let block = MovedBlock {
        from: "random_pet.a[0]".into(),
        to: "random_pet.b[\"k\"]".into(),
    };
    let text = source_with_moved_blocks(&compile(text).unwrap(), [&block]).unwrap();
    let expected = block.to_string();
    assert!(
        compile(&text)
            .unwrap()
            .files()
            .any(|(_, it)| it == expected)
    );
}

#[test]
fn both_versions_get_the_same_sample_values() {
    let variables = "variable \"size\" {}\nvariable \"zone\" {}\nvariable \"lost\" {}";
    let old = compile(
        "old.yml",
        "Parameters: {size: {Type: String, AllowedValues: [s, m]}, lost: {Type: String, Default: x}}",
        variables,
    );
    // The first parameter would otherwise take the text that `zone` has in the old version.
    let new = compile(
        "new.yml",
        "Parameters: {first: {Type: String}, size: {Type: String, AllowedValues: [l, m]},\n  \
         picked: {Type: String, Default: '', AssociationProperty: ALIYUN::ECS::ZoneId}}",
        &format!("variable \"first\" {{}}\nvariable \"picked\" {{}}\n{variables}"),
    );
    let stack = StackIdentity::new("", "web", "cn-hangzhou");
    let generate = |_: &str, number| format!("text{number}");
    let values = UpgradeValues::new([&old, &new], &Values::new(), &stack, &generate);

    let (before, after) = (&values.old.values, &values.new.values);
    assert_eq!(before.get("size"), Some(&"m".into()));
    for name in ["size", "zone"] {
        assert_eq!(before.get(name), after.get(name));
        assert!(values.new.invented.iter().any(|it| it == name));
    }
    assert_eq!(after.get("lost"), Some(&"x".into()));
    assert_eq!(after.get("picked"), None);
    assert_eq!(values.unmatched, ["first"]);
}
