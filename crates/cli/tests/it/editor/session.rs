//! Starting and stopping the language server, and protocol errors.

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::SHOP;
use super::client::Editor;
use crate::harness::Rostf;

#[test]
fn an_invalid_request_gets_an_error_and_the_session_continues() {
    let refused = |code: ErrorCode| Err(code as i32);
    let hover = "textDocument/hover";
    let mut editor = Editor::spawn(Rostf::new(), &["lsp", "--stdio"]);
    assert_eq!(
        editor.request(hover, json!({})),
        refused(ErrorCode::ServerNotInitialized)
    );

    let mut editor = editor.initialized();
    assert_eq!(
        editor.request(hover, json!({})),
        refused(ErrorCode::InvalidParams)
    );
    assert_eq!(
        editor.request("other", json!({})),
        refused(ErrorCode::MethodNotFound)
    );
    let far = json!({
        "textDocument": editor.document(),
        "position": { "line": 900, "character": 900 },
    });
    assert_eq!(editor.request(hover, far.clone()), Ok(Value::Null));
    editor.write(SHOP);
    assert_eq!(editor.request(hover, far.clone()), Ok(Value::Null));

    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(
        editor.request(hover, far),
        refused(ErrorCode::InvalidRequest)
    );
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn the_server_exits_on_closed_input_invalid_input_or_a_missing_schema() {
    let rostf = Rostf::new();
    rostf.run(["lsp"]).exits(1);
    let ran = rostf.run_with_input(["lsp"], "hello\n").exits(1);
    assert!(ran.stderr.contains("cannot talk to the editor"), "{ran:?}");
    let ran = rostf.run(["lsp", "--schema", "absent.json"]).exits(2);
    assert!(ran.stderr.contains("absent.json"), "{ran:?}");
}
