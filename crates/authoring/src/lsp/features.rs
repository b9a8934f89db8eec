//! Builds the replies for completion, hover and go to definition.
//!
//! All text is sent as plain text, so that an editor never renders a template's text as markup.

use rostf_template::editor::{self, Name, NameKind};
use rostf_template::schema::Schemas;
use serde_json::{Value, json};

use super::document::Document;

pub(super) fn completion(document: &Document, offset: usize, schemas: &Schemas) -> Option<Value> {
    let completion = editor::complete(&document.text, offset, schemas)?;
    let mut rest = document.text[offset..].lines();
    let is_bare_line = rest.next().is_none_or(|line| line.trim().is_empty())
        && !document.text[..completion.typed.start].ends_with(['"', '\'']);
    let range = document.range(completion.typed);
    let item = |name: Name| {
        let colon = match name.kind {
            NameKind::Key if is_bare_line => ": ",
            _ => "",
        };
        let mut item = json!({
            "label": name.text,
            "kind": item_kind(name.kind),
            "textEdit": { "range": range, "newText": format!("{}{colon}", name.text) },
        });
        for (key, text) in [
            ("detail", name.detail),
            ("documentation", name.documentation),
        ] {
            if !text.is_empty() {
                item[key] = text.into();
            }
        }
        if name.is_deprecated {
            item["deprecated"] = true.into();
        }
        item
    };
    Some(completion.names.into_iter().map(item).collect())
}

pub(super) fn hover(document: &Document, offset: usize, schemas: &Schemas) -> Option<Value> {
    let (written, name) = editor::identify(&document.text, offset, schemas)?;
    let mut text = name.text.clone();
    if !name.detail.is_empty() {
        text += &format!(": {}", name.detail);
    }
    if name.is_deprecated {
        text += " (deprecated)";
    }
    if !name.documentation.is_empty() {
        text += &format!("\n\n{}", name.documentation);
    }
    (text != name.text).then(|| {
        json!({
            "contents": { "kind": "plaintext", "value": text },
            "range": document.range(written),
        })
    })
}

pub(super) fn definition(document: &Document, offset: usize, schemas: &Schemas) -> Option<Value> {
    let (_, name) = editor::identify(&document.text, offset, schemas)?;
    Some(json!({ "uri": document.uri, "range": document.range(name.definition?) }))
}

/// The protocol's `CompletionItemKind`.
fn item_kind(kind: NameKind) -> u8 {
    match kind {
        NameKind::Function => 3,
        NameKind::Field => 5,
        NameKind::Value => 6,
        NameKind::Type => 7,
        NameKind::Object => 9,
        NameKind::Key => 10,
        NameKind::Keyword => 14,
        NameKind::Constant => 21,
    }
}
