//! Completion.

use super::client::{CURSOR, Editor, each};
use super::{SHOP, shop_with, template_formats};

fn offered(editor: &mut Editor, marked: &str) -> Vec<String> {
    let items = editor.ask("completion", marked);
    each(items.as_array().into_iter().flatten(), "label")
}

/// The text after the completion item with this label has been accepted.
fn accept(editor: &mut Editor, marked: &str, label: &str) -> String {
    let items = editor.ask("completion", marked);
    let item = (items.as_array().into_iter().flatten()).find(|item| item["label"] == label);
    editor.edited(&item.unwrap_or_else(|| panic!("no {label} in {marked}"))["textEdit"])
}

/// Each case has a part of [`SHOP`], the text that replaces it, a name that must be offered and a
/// name that must not be offered.
fn assert_completions(editor: &mut Editor, cases: &[(&str, &str, &str, &str)]) {
    for (part, typed, expected, unexpected) in cases {
        let names = offered(editor, &shop_with(part, typed));
        let has = |name: &str| names.iter().any(|it| it == name);
        assert!(has(expected) && !has(unexpected), "{typed}: {names:?}");
    }
}

#[test]
fn names_are_completed_after_a_dot_in_a_file_that_does_not_parse() {
    let mut editor = Editor::start();
    let cases: [(&str, &[&str]); 14] = [
        ("var.‸", &["size", "zone"]),
        ("var.z‸", &["size", "zone"]),
        ("\"🛒 ${var.‸", &["size", "zone"]),
        ("upper(join(var.‸", &["size", "zone"]),
        ("[\n        1,\n        -var.‸", &["size", "zone"]),
        ("(\n      tags = local.‸", &["name"]),
        ("<<-E\n        ${local.‸}\n      E", &["name"]),
        ("module.‸", &["net"]),
        ("module.net.‸", &["gateway"]),
        ("alicloud_vpc.‸", &["main"]),
        ("\"var.‸\"", &[]),
        ("\"see var.‸", &[]),
        ("1 # var.‸", &[]),
        ("<<-E\n        var.‸\n      E", &[]),
    ];
    for (typed, names) in cases {
        let marked = shop_with("local.name", typed);
        assert_eq!(offered(&mut editor, &marked), names, "{typed}");
    }
    let in_child = shop_with("var.cidr }", "var.‸");
    assert_eq!(offered(&mut editor, &in_child), ["cidr", "mask"]);
}

#[test]
fn invalid_yaml_elsewhere_does_not_prevent_completion() {
    let marked = shop_with("local.name", "var.‸").replace("Default: 2", "Default 2");
    assert_eq!(offered(&mut Editor::start(), &marked), ["size", "zone"]);
}

#[test]
fn the_typed_prefix_is_replaced_in_every_template_format() {
    let mut editor = Editor::start();
    let with = |name| format!("variable \"size\" {{}}\nlocals {{\n  a = \"区🛒${{var.{name}\n}}\n");
    for (typed, whole) in template_formats(&with("si‸"))
        .iter()
        .zip(template_formats(&with("size")))
    {
        assert_eq!(accept(&mut editor, typed, "size"), whole);
    }
}

#[test]
fn sections_keys_and_their_values_are_completed() {
    let in_description = r#"description = "{\"Label\": \"x\", \"‸\": 1}""#;
    let in_heredoc = "{\n      description = <<E\n    {\n      \"Label\": \"x\",\n      \"No‸\n    }\n    E\n    }";
    let hidden = "Metadata:\n  ALIYUN::ROS::Interface:\n    Hidden:\n      - ‸\nOutputs:";
    assert_completions(
        &mut Editor::start(),
        &[
            ("Outputs:", "Me‸\nOutputs:", "Metadata", "Outputs"),
            ("var.cidr }\n", "var.cidr }\n‸", "Rules", "Workspace"),
            (
                "Aliyun::Terraform-v1.5",
                "‸",
                "Aliyun::OpenTofu-v1.8",
                "Type",
            ),
            ("Default: 2", "‸", "Default", "Type"),
            ("Outputs:", "  zone:\n    Ty‸\nOutputs:", "Type", "Value"),
            ("Outputs:", "  ‸\nOutputs:", "zone", "size"),
            ("Type: Number", "Type: ‸", "CommaDelimitedList", "Default"),
            ("{Value: null}", "{Value: null, ‸}", "Label", "Value"),
            ("{Value: null}", "\n    Value: !Ref ‸", "zone", "cidr"),
            ("Outputs:", hidden, "mask", "cidr"),
            (
                "description = \"可用区\"",
                in_description,
                "NoEcho",
                "Label",
            ),
            (
                "{ description = \"可用区\" }",
                in_heredoc,
                "NoEcho",
                "Label",
            ),
        ],
    );
}

#[test]
fn a_completed_key_includes_its_colon_except_in_quotes() {
    let mut editor = Editor::start();
    assert_eq!(
        accept(&mut editor, &shop_with("Default: 2", "De‸"), "Default"),
        shop_with("Default: 2", "Default: ")
    );
    let version = "ROSTemplateFormatVersion";
    assert_eq!(
        accept(&mut editor, "ROST‸", version),
        format!("{version}: ")
    );
    let json = format!("{{\n  \"{version}\": \"2015-09-01\",\n  \"‸\"\n}}");
    assert_eq!(
        accept(&mut editor, &json, "Transform"),
        json.replace(CURSOR, "Transform")
    );
}

#[test]
fn terraform_blocks_and_arguments_are_completed() {
    assert_completions(
        &mut Editor::start(),
        &[
            ("    locals {", "    res‸\n    locals {", "resource", "var"),
            ("cidr   = var.zone", "‸", "cidr", "source"),
            ("local.name", "lo‸", "lower", "templatefile"),
            (
                "local.name",
                "{\n        a = 1\n        ‸\n      }",
                "var",
                "lifecycle",
            ),
            (
                "variable \"size\" { type = number }",
                "variable \"‸",
                "size",
                "zone",
            ),
        ],
    );
}

#[test]
fn a_schema_adds_types_arguments_and_attributes() {
    let (argument, last) = ("vpc_name = local.name", "    output \"title\"");
    assert_completions(
        &mut Editor::with_schema(),
        &[
            (
                last,
                "    resource \"ali‸\n    output \"title\"",
                "alicloud_vswitch",
                "alicloud_zones",
            ),
            (
                last,
                "    data \"‸\" \"a\" {}\n    output \"title\"",
                "alicloud_zones",
                "alicloud_vpc",
            ),
            (argument, "‸", "cidr_block", "status"),
            (argument, "vpc_name = 1\n      ti‸", "timeouts", "vpc_name"),
            (
                argument,
                "timeouts {\n        ‸\n      }",
                "create",
                "count",
            ),
            (
                argument,
                "dynamic timeouts {\n        content {\n          ‸",
                "create",
                "tags",
            ),
            ("main.id", "main[0].‸", "status", "count"),
            ("main.id", "main.timeouts.‸", "create", "status"),
        ],
    );
    assert!(offered(&mut Editor::start(), &shop_with("main.id", "main.‸")).is_empty());
}

#[test]
fn a_template_can_be_typed_from_start_to_end() {
    let mut editor = Editor::with_schema();
    for (end, _) in SHOP.char_indices().step_by(3) {
        let marked = format!("{}{CURSOR}", &SHOP[..end]);
        let items = editor.ask("completion", &marked);
        for item in items.as_array().into_iter().flatten() {
            assert_eq!(editor.bytes(&item["textEdit"]["range"]).end, end);
        }
        editor.ask("hover", &marked);
    }
}
