use rostf_syntax::yaml::Style;
use serde_json::{Value, json};

use crate::harness::{document, position};

fn value(text: &str) -> Value {
    document(text).expect("a document").root.to_json()
}

#[test]
fn plain_scalars_follow_yaml_1_1() {
    // Each case has the text, its value, and whether converting that value to a string changes the
    // text.
    let cases = [
        ("", "null", false),
        ("~", "null", false),
        ("Null", "null", false),
        ("true", "true", false),
        ("True", "true", true),
        ("NO", "false", true),
        ("on", "true", true),
        ("y", "\"y\"", false),
        ("3", "3", false),
        ("-3", "-3", false),
        ("+3", "3", true),
        ("1_000", "1000", true),
        ("00731", "473", true),
        ("089", "\"089\"", false),
        ("0x1F", "31", true),
        ("0b101", "5", true),
        ("1:30", "90", true),
        ("1:60", "\"1:60\"", false),
        ("1:30.5", "90.5", true),
        ("1.5", "1.5", false),
        ("1.0", "1.0", false),
        ("1.10", "1.10", true),
        (".5", "0.5", true),
        ("1e3", "\"1e3\"", false),
        ("1.0e+3", "1.0e+3", true),
        ("36893488147419103233", "36893488147419103233", false),
        ("10.0.0.1", "\"10.0.0.1\"", false),
        ("2015-09-01", "\"2015-09-01\"", false),
        (".inf", "\".inf\"", false),
        ("'no'", "\"no\"", false),
        ("!!str 010", "\"010\"", false),
        ("!!int '7'", "7", false),
        ("!!timestamp 2015-09-01", "\"2015-09-01\"", false),
        ("! 7", "\"7\"", false),
    ];
    for (spelling, expected, is_ambiguous) in cases {
        let root = document(&format!("a: {spelling}\n")).unwrap().root;
        let node = root.get("a").unwrap();
        assert_eq!(node.to_json().to_string(), expected, "{spelling}");
        let scalar = node.as_scalar().unwrap();
        assert_eq!(scalar.is_ambiguous(), is_ambiguous, "{spelling}");
    }
}

#[test]
fn scalars_and_keys_keep_their_spelling_and_style() {
    let text = "on: 010\nb: 'x'\nc: \"x\"\nd: |\n  x\ne: >\n  x";
    let root = document(text).unwrap().root;
    let found: Vec<_> = (root.as_mapping().unwrap().iter())
        .map(|entry| (entry.key(), entry.value().as_scalar().unwrap()))
        .map(|(key, scalar)| (key, scalar.text(), scalar.style()))
        .collect();
    let expected = [
        ("on", "010", Style::Plain),
        ("b", "x", Style::SingleQuoted),
        ("c", "x", Style::DoubleQuoted),
        ("d", "x\n", Style::Literal),
        ("e", "x", Style::Folded),
    ];
    assert_eq!(found, expected);
}

#[test]
fn short_forms_become_calls() {
    assert_eq!(
        value("a: !Equals [!Ref on, prod]\nb: !Not {Condition: c}\nc: !If\n  - x\n"),
        json!({
            "a": {"Fn::Equals": [{"Ref": "on"}, "prod"]},
            "b": {"Fn::Not": {"Condition": "c"}},
            "c": {"Fn::If": ["x"]},
        })
    );
}

#[test]
fn merges_yield_to_own_keys_and_to_earlier_mappings() {
    let text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b], '<<': 4}\n";
    assert_eq!(value(text)["c"], json!({"x": 3, "y": 1, "z": 2, "<<": 4}));
    assert_eq!(document(text).unwrap().duplicates, []);
}

#[test]
fn a_repeated_key_is_reported_with_both_places_and_the_last_wins() {
    let text = "a:\n  k: 1\n  'k': 2\n";
    let document = document(text).unwrap();
    assert_eq!(document.root.to_json(), json!({"a": {"k": 2}}));
    let [duplicate] = &document.duplicates[..] else {
        panic!("{:?}", document.duplicates);
    };
    assert_eq!(duplicate.key, "k");
    assert_eq!(position(text, duplicate.first), (2, 3));
    assert_eq!(position(text, duplicate.second), (3, 3));
}

#[test]
fn spans_cover_their_values_and_no_more() {
    let text = "é:\n  b: [1, 'x'] # note\n  c: |\n    text\n\n  d:\n\ne: !Ref f\n";
    let document = document(text).unwrap();
    let slice = |path: &[&str]| {
        let node = path
            .iter()
            .fold(&document.root, |n, key| n.get(key).unwrap());
        &text[node.span().range()]
    };
    assert_eq!(slice(&["é", "b"]), "[1, 'x']");
    assert_eq!(slice(&["é", "c"]), "text");
    assert_eq!(slice(&["é", "d"]), "d");
    assert!(slice(&["é"]).starts_with("b: [") && slice(&["é"]).ends_with("\n  d"));
    assert_eq!(slice(&["e"]), "!Ref f");
    assert_eq!(&text[document.comments[0].range()], "# note");
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_value() {
    let clean = "a: 中文 é\nb: |\n  x\n  \ty\n";
    let variants = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        format!("%YAML 1.1\n---\n{clean}...\n"),
        format!("--- # start\n{}{clean}", "# note\n".repeat(2000)),
        clean.replace(": ", ":\t"),
        "{a: 中文 é, \"b\": \"x\\n\\ty\\n\",} # flow".to_owned(),
    ];
    for variant in variants {
        assert_eq!(value(&variant), value(clean), "{variant:?}");
    }
    assert_eq!(value("# nothing\n"), Value::Null);
}

#[test]
fn errors_name_their_cause() {
    let cases = [
        ("a:\n\tb: 1\n", "a tab", (2, 1)),
        ("a:\n  b: 1\n\tc: 2\n", "a tab", (3, 1)),
        ("a: |\n\tx\n", "a tab", (2, 1)),
        ("a:\n  b: |\n    x\n\ty\n", "a tab", (4, 1)),
        ("a: 1\n---\nb: 2\n", "more than one YAML document", (2, 1)),
        ("a: &x [*x]\n", "alias stands inside", (1, 8)),
        ("a: *x\n", "anchor", (1, 4)),
        ("a: {{ x }}\n", "a key must be text", (1, 5)),
        ("<<: 1\n", "`<<` merges a mapping", (1, 5)),
        ("a: !!binary eA==\n", "`!!binary` is not supported", (1, 4)),
        ("a: !!int x\n", "no `!!int`", (1, 4)),
        ("a: 1\0\nb: 2\n", "NUL", (1, 5)),
        ("a:\u{a0}1\nb: 2\n", "no-break space", (1, 3)),
        ("```yaml\na: 1\n```\n", "code fence", (1, 1)),
        ("// saved\n{\n  \"a\": 1\n}\n", "kind of comment", (1, 1)),
        ("é: b: c\n", "invalid YAML", (1, 5)),
    ];
    for (text, cause, place) in cases {
        let error = document(text).unwrap_err();
        assert!(error.message().contains(cause), "{text:?}: {error}");
        assert_eq!(position(text, error.span()), place, "{text:?}");
        assert!(!error.is_limit());
    }
}
