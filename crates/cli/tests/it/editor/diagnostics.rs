//! Diagnostics and quick fixes.

use std::fs;

use serde_json::json;

use super::client::{CURSOR, Editor, each};
use super::{SHOP, shop_with, template_formats};
use crate::harness::template;

#[test]
fn diagnostics_are_updated_as_the_text_changes() {
    let mut editor = Editor::start();
    assert!(editor.write(SHOP).is_empty());
    for (part, instead, rule) in [
        ("local.name", "local.", "hcl-syntax"),
        ("Default: 2", "Default: [", "document-syntax"),
        ("Type: Number", "Type: Boolean", "parameter-type"),
    ] {
        let found = editor.write(&shop_with(part, instead));
        assert_eq!(each(&found, "code"), [rule]);
    }
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": editor.document() }),
    );
    assert!(editor.diagnostics().is_empty());
}

#[test]
fn an_error_in_hcl_has_the_right_range_in_every_template_format() {
    let mut editor = Editor::start();
    let hcl = "variable \"size\" {}\noutput \"a\" { value = \"商店 🛒 ${var.sise}\" }\n";
    for text in template_formats(hcl) {
        let found = editor.write(&text);
        assert_eq!(each(&found, "code"), ["undeclared"], "{text}");
        assert_eq!(editor.slice(&found[0]["range"]), "sise");
        assert_eq!(found[0]["severity"], 1);
    }
}

#[test]
fn a_duplicate_points_at_the_first() {
    let mut editor = Editor::start();
    let found = editor.write(&template("variable \"a\" {}\nvariable \"a\" {}\n"));
    let first = &found[0]["relatedInformation"][0]["location"]["range"];
    assert_eq!(first["start"]["line"], 4);
    assert_eq!(found[0]["range"]["start"]["line"], 5);
}

#[test]
fn other_yaml_files_get_no_diagnostics_or_completions() {
    let mut editor = Editor::start();
    for text in [
        "‸",
        "services:\n  web: [unclosed\n‸",
        "kind: Pod\nParameters:\n  a:\n    Ty‸",
        "ROSTemplateFormatVersion: '2015-09-01'\nResources: {}\n‸",
    ] {
        assert!(editor.write(&text.replace(CURSOR, "")).is_empty(), "{text}");
        assert!(editor.ask("completion", text).is_null(), "{text}");
    }
}

#[test]
fn the_outline_of_an_unpacked_template_gets_completions_but_no_diagnostics() {
    let mut editor = Editor::start();
    editor.rostf.write("app.yml", SHOP);
    editor.rostf.run(["unpack", "app.yml", "app"]).exits(0);
    let outline = fs::read_to_string(editor.rostf.path("app/rostf.yml")).unwrap();
    editor.uri = editor.uri.replace("app.yml", "rostf.yml");
    assert!(editor.write(&outline).is_empty());
    let items = editor.ask("completion", &format!("{outline}{CURSOR}"));
    assert_eq!(items[0]["label"], "Metadata");
}

#[test]
fn ignored_rules_apply_as_in_check() {
    let mut editor = Editor::start();
    let ignored = shop_with("local.name", "local.gone # rostf: ignore[undeclared]");
    assert!(editor.write(&ignored).is_empty());

    let faulty = shop_with("local.name", "local.gone");
    assert_eq!(each(&editor.write(&faulty), "code"), ["undeclared"]);
    let mut save_settings = |settings: &str| {
        editor.rostf.write("我的 模板/.rostf.toml", settings);
        let params = json!({ "textDocument": editor.document() });
        editor.notify("textDocument/didSave", params);
        editor.diagnostics()
    };
    assert!(save_settings("[check]\nignore = ['undeclared']").is_empty());
    let messages = each(&save_settings("[check]\nignore = ['nothing']"), "message");
    assert!(messages[0].contains(".rostf.toml"), "{messages:?}");
    assert_eq!(messages.len(), 2);
}

/// Applies the only quick fix at the cursor, and asserts that no diagnostic remains.
fn fixed(editor: &mut Editor, marked: &str) -> String {
    let actions = editor.ask("codeAction", marked);
    assert_eq!(actions.as_array().map(Vec::len), Some(1), "{marked}");
    let edits = &actions[0]["edit"]["changes"][&editor.uri];
    let text = editor.edited(&edits[0]);
    assert!(editor.write(&text).is_empty(), "{text}");
    text
}

#[test]
fn a_suggestion_is_a_quick_fix() {
    let mut editor = Editor::with_schema();
    for (right, wrong) in [
        ("${var.size}", "${var.si‸se}"),
        ("Outputs:", "Out‸pts:"),
        ("Default:", "Defa‸lt:"),
        ("vpc_name", "vpc_n‸mae"),
    ] {
        assert_eq!(fixed(&mut editor, &shop_with(right, wrong)), SHOP);
    }
    let elsewhere = shop_with("${var.size}", "${var.sise}").replace("Workspace", "‸Workspace");
    assert_eq!(editor.ask("codeAction", &elsewhere), json!([]));
}

#[test]
fn a_quick_fix_is_quoted_as_the_text_around_it() {
    let mut editor = Editor::start();
    let wrong = template_formats("output \"a\" { value = file(\"main‸.tf\") }\n");
    let right = template_formats("output \"a\" { value = file(\"${path.root}/main.tf\") }\n");
    for (wrong, right) in wrong.iter().zip(right) {
        assert_eq!(fixed(&mut editor, wrong), right);
    }
}
