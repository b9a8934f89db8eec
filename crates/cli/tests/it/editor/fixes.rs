//! The fixes of `check --fix` as code actions.

use serde_json::{Value, json};

use super::client::{Editor, each};
use super::template_formats;
use crate::fixes::{SCHEMA, SWITCH, before_and_after};
use crate::harness::{Rostf, template};

fn editor() -> Editor {
    let rostf = Rostf::new();
    rostf.write("alicloud.json", SCHEMA);
    Editor::spawn(rostf, &["lsp", "--schema", "alicloud.json"]).initialized()
}

/// The actions of one kind for the whole of `text`.
fn actions(editor: &mut Editor, text: &str, kind: &str) -> Vec<Value> {
    editor.write(text);
    let at = |line| json!({ "line": line, "character": 0 });
    let params = json!({
        "textDocument": editor.document(),
        "range": { "start": at(0), "end": at(99) },
        "context": { "diagnostics": [], "only": [kind] },
    });
    let answer = editor.request("textDocument/codeAction", params);
    serde_json::from_value(answer.expect("an answer")).expect("a list")
}

fn applied(editor: &Editor, action: &Value) -> String {
    let edits = action["edit"]["changes"][&editor.uri].as_array();
    let mut text = editor.text.clone();
    for edit in edits.expect("a list").iter().rev() {
        let new_text = edit["newText"].as_str().expect("a text");
        text.replace_range(editor.bytes(&edit["range"]), new_text);
    }
    text
}

#[test]
fn a_rename_is_one_action_and_a_risky_one_is_not_preferred() {
    let mut editor = editor();
    for format in template_formats(SWITCH) {
        let [before, after] = before_and_after(&format);
        let found = actions(&mut editor, &before, "quickfix");
        let titles = [
            "Rename name to vswitch_name",
            "Rename availability_zone to zone_id (a change of it replaces a deployed resource)",
        ];
        assert_eq!(each(&found, "title"), titles);
        assert_eq!(
            [&found[0]["isPreferred"], &found[1]["isPreferred"]],
            [true, false]
        );
        assert_eq!(applied(&editor, &found[0]), after);
        let offered = before.replace("availability_zone", "zone_id");
        assert_eq!(applied(&editor, &found[1]), offered);
    }
}

#[test]
fn fix_all_does_what_the_command_does() {
    let mut editor = editor();
    let texts = before_and_after(&format!("\u{feff}{}", template(SWITCH)));
    let before = texts[0].replace("2015-09-01", "2024-05-17");
    for kind in ["source.fixAll", "source.fixAll.rostf"] {
        let found = actions(&mut editor, &before, kind);
        assert_eq!(each(&found, "kind"), ["source.fixAll.rostf"]);
        assert_eq!(applied(&editor, &found[0]), texts[1]);
        assert!(actions(&mut editor, &texts[1], kind).is_empty());
    }
    assert!(actions(&mut editor, &before, "refactor").is_empty());
}
