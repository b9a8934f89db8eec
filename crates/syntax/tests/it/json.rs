use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rostf_syntax::diagnostic::SyntaxError;
use rostf_syntax::yaml::{Document, parse_json};
use serde_json::{Value, json};

use crate::harness::{document, position, samples, source};

fn strict(text: &str) -> Result<Document, SyntaxError> {
    let (sources, id) = source(text);
    parse_json(&sources, id)
}

#[test]
fn json_that_yaml_would_misread_is_read_as_json() {
    let key = "k".repeat(2000);
    let text = format!(
        "\u{feff}{{\r\n\t\"a\"\n:\t[1e3, 1.10, \"\\ud83d\\ude00\\/\u{7f}\"],\"{key}\":0,\"<<\":1}}"
    );
    let root = document(&text).unwrap().root;
    let expected: Value = serde_json::from_str(&text['\u{feff}'.len_utf8()..]).unwrap();
    assert_eq!(root.to_json(), expected);
    let number = &root.get("a").unwrap().as_sequence().unwrap()[1];
    assert!(!number.as_scalar().unwrap().is_ambiguous());
}

#[test]
fn trailing_commas_are_read_and_listed() {
    let text = r#"{"a": [1, ], "b": ",]",}"#;
    let document = strict(text).unwrap();
    assert_eq!(document.root.to_json(), json!({"a": [1], "b": ",]"}));
    let commas = document.trailing_commas.iter().map(|comma| comma.start());
    assert_eq!(commas.collect::<Vec<_>>(), [8, 22]);
    assert!(strict("{Label: A}").is_err());
}

#[test]
fn errors_name_their_cause() {
    let cases = [
        ("{\"a\": \"b\"\n \"c\": 2}", "expected `,` or `}`", (2, 2)),
        ("{\"a\": \"b\" // c\n}", "no comments", (1, 11)),
        ("{\"a\": \"C:\\dir\"}", "escape", (1, 10)),
        ("{\"a\": \"b\n}", "not closed", (1, 7)),
        ("{\"a\": [", "the text ends", (1, 8)),
    ];
    for (text, cause, place) in cases {
        let error = document(text).unwrap_err();
        assert!(error.message().contains(cause), "{text:?}: {error}");
        assert_eq!(position(text, error.span()), place, "{text:?}");
    }
}

#[test]
fn it_agrees_with_serde_json_on_generated_texts() {
    const TOKENS: &[&str] = &[
        "[",
        "]",
        "[]",
        "{}",
        "{\"k\":",
        "}",
        ",",
        ",1",
        ":",
        " ",
        "\t",
        "\u{c}",
        "0",
        "-",
        ".5",
        "e3",
        "null",
        "True",
        "\"",
        "\"é\"",
        "\"\\u00e9\"",
        "\"\\ud83d\"",
        "\\",
    ];
    let texts = vec(select(TOKENS), 0..4).prop_map(|tokens| format!("[{}]", tokens.concat()));
    let mut accepted = 0;
    for text in samples(texts, 5000) {
        let ours = strict(&text).ok().filter(|d| d.trailing_commas.is_empty());
        let theirs = serde_json::from_str::<Value>(&text).ok();
        accepted += usize::from(theirs.is_some());
        assert_eq!(ours.map(|d| d.root.to_json()), theirs, "{text}");
    }
    assert!(accepted > 1000);
}
