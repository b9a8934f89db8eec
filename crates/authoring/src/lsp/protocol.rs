//! The few LSP message types that the server reads and writes.
//!
//! A crate with all LSP types would take longer to compile than the rest of the language server.

use lsp_server::Notification;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(super) const QUICK_FIX: &str = "quickfix";
pub(super) const FIX_ALL: &str = "source.fixAll.rostf";

/// Both fields start at 0. `character` counts UTF-16 code units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(super) struct Position {
    pub(super) line: usize,
    pub(super) character: usize,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(super) struct Range {
    pub(super) start: Position,
    pub(super) end: Position,
}

impl Range {
    /// Whether the ranges have a position in common. Their ends count.
    pub(super) fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

#[derive(Deserialize)]
pub(super) struct TextDocument {
    pub(super) uri: String,
    pub(super) version: Option<i64>,
    pub(super) text: Option<String>,
}

/// The parameters of every `textDocument/did…` notification.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DocumentChange {
    pub(super) text_document: TextDocument,
    #[serde(default)]
    pub(super) content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
pub(super) struct ContentChange {
    pub(super) text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DocumentPosition {
    pub(super) text_document: TextDocument,
    pub(super) position: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CodeActionParams {
    pub(super) text_document: TextDocument,
    pub(super) range: Range,
    #[serde(default)]
    context: CodeActionContext,
}

#[derive(Default, Deserialize)]
struct CodeActionContext {
    only: Option<Vec<String>>,
}

impl CodeActionParams {
    /// Whether the editor asks for actions of `kind`, or of a more general kind such as `source`.
    /// `None` if it names no kinds.
    pub(super) fn asks_for(&self, kind: &str) -> Option<bool> {
        let includes = |general: &String| {
            let rest = kind.strip_prefix(general.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        Some(self.context.only.as_ref()?.iter().any(includes))
    }
}

/// The reply to `initialize`.
pub(super) fn initialize_result() -> Value {
    /// The editor sends the whole text with every change. That is cheap, because a template is at
    /// most half a megabyte.
    const FULL_SYNC: u8 = 1;
    json!({
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": FULL_SYNC, "save": true },
            "completionProvider": { "triggerCharacters": [".", "\""] },
            "hoverProvider": true,
            "definitionProvider": true,
            "codeActionProvider": { "codeActionKinds": [QUICK_FIX, FIX_ALL] },
        },
        "serverInfo": { "name": "rostf", "version": env!("CARGO_PKG_VERSION") },
    })
}

pub(super) fn diagnostics(uri: &str, version: Option<i64>, all: &[&Value]) -> Notification {
    let mut params = json!({ "uri": uri, "diagnostics": all });
    if let Some(version) = version {
        params["version"] = version.into();
    }
    Notification::new("textDocument/publishDiagnostics".to_owned(), params)
}
