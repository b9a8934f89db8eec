use std::io::{Seek, Write};
use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rostf_testbed::{python_env, require};
use serde_json::{Value, json};

use super::*;

/// Each template has the files `a`, `b` and `c`, and a `Description` that no edit may change.
const TEMPLATES: [&str; 12] = [
    "Description: d\nWorkspace:\n  a: |\n    A\n  b: |-\n    B\n\n  # c\n  c: |+\n    C\n\n",
    "Workspace:\n    a: | # one\n        A\n\n    b: |2-\n       B\n    c: C c\nDescription: d",
    "\u{feff}Description: d\r\nWorkspace:\r\n  a: |\r\n    A\r\n  b: 'B''s'\r\n  c: \"C\\r\\n\"\r\n",
    "Description: d\nWorkspace:\n  a: >\n    A\n    a\n  b: B\n    b\n  c: \"\\x43\n    c\" # three\n",
    "Description: d\nWorkspace:\n  a: ''\n      # deep\n  b: \"\"\n     \n  c: |\n    C",
    "Description: d\nWorkspace:\n  a: &x !!str |\n    A\n  b: *x\n  c: *x # same\n...\n",
    "Description: d\nWorkspace:\n  ? a\n  : |\n    A\n    \n    a\n  'b':\n    B\n  \"c\": |\n\n",
    "Description: d\nWorkspace: {a: A, b: 'B', c: \"C\"} # flow\n",
    "---\n  Description: d\n  Workspace:\n    <<: {a: A}\n    b: B\n    c: C\n",
    "Description: d\nWorkspace:\n  a: old\n  b: B\n  a: |\n    A\n  c: |\n    C\n      \n",
    "{\n  \"Workspace\": {\n    \"a\": \"\\u00c5\\/\",\n    \"b\": \"B\\n\",\n    \"c\": \"\"\n  },\n  \"Description\": \"d\"\n}\n",
    r#"{"Description":"d","Workspace":{"a":"A","b":"B","c":"C"}}"#,
];

fn files_of(template: &TemplateText) -> Files {
    template
        .texts()
        .map(|(k, v)| (k.into(), v.into()))
        .collect()
}

/// Unpacks `template`, applies `change` to its files, and packs the files again.
fn repacked(template: &str, change: impl FnOnce(&mut Files)) -> (TemplateText, Files) {
    let original = TemplateText::parse(template).unwrap();
    let mut files = files_of(&original);
    let outline = original.outline(&files).expect(template);
    let parsed = TemplateText::parse(&outline.text).unwrap();
    assert!(parsed.files().all(|entry| is_placeholder(entry.value())));
    change(&mut files);
    let mut removed: Vec<_> = parsed.files().map(|it| it.key().to_owned()).collect();
    removed.retain(|path| !files.contains_key(path));
    let original = outline.needs_original.then_some(&original);
    match parsed.pack(&files, &removed, original) {
        Ok(packed) => (packed, files),
        Err(EditError) => panic!("cannot put {files:?} into {template:?}"),
    }
}

#[test]
fn every_style_round_trips_byte_for_byte() {
    for template in TEMPLATES {
        assert_eq!(repacked(template, |_| {}).0.text(), template);
    }
}

#[test]
fn ordinary_styles_need_no_copy_of_the_original() {
    for template in [0, 1, 2, 5, 7, 11].map(|index| TEMPLATES[index]) {
        let parsed = TemplateText::parse(template).unwrap();
        let outline = parsed.outline(&files_of(&parsed)).unwrap();
        assert!(!outline.needs_original, "{template}");
    }
}

#[test]
fn only_the_changed_entry_differs() {
    // Each case has a template's index, a path, the new content, and the text before and after.
    for (index, path, content, before, after) in [
        (0, "b", Some("X\n"), "|-\n    B", "|\n    X"),
        (0, "b", Some(" X"), "|-\n    B", "|2-\n     X"),
        (0, "b", None, "  b: |-\n    B\n", ""),
        (0, "d", Some("D\n"), "C\n\n", "C\n\n  d: |\n    D\n"),
        (1, "a", Some("X\n"), "     A", "     X"),
        (
            1,
            "a",
            Some("X\r\n Y"),
            "| # one\n        A",
            "\"X\\r\\n\\\n        \\ Y\" # one",
        ),
        (1, "c", Some("yes"), "C c", "|-\n      yes"),
        (2, "a", Some("X\nY\n"), "    A", "    X\r\n    Y"),
        (2, "b", Some("X's"), "'B''s'", "'X''s'"),
        (3, "b", Some("X"), "B\n    b", "X"),
        (4, "a", Some("X\n"), "''", "\"X\\n\""),
        (5, "b", Some("X\n"), "b: *x", "b: |\n    X"),
        (7, "a", None, "a: A, ", ""),
        (7, "c", None, ", c: \"C\"", ""),
        (10, "b", Some("X\t"), "B\\n", "X\\t"),
        (10, "d", Some("D"), "\"\"\n", "\"\",\n    \"d\": \"D\"\n"),
    ] {
        let (packed, _) = repacked(TEMPLATES[index], |files| match content {
            Some(content) => _ = files.insert(path.into(), content.into()),
            None => _ = files.remove(path),
        });
        assert_eq!(packed.text(), TEMPLATES[index].replacen(before, after, 1));
    }
}

fn content() -> impl Strategy<Value = String> {
    const PIECES: [&str; 30] = [
        "\n", "\n", "\n", "\n\n", " ", " ", "    ", "\t", "\r\n", "a", "b c", "#", " #", ": ",
        "- ", "'", "\"", "\\", "|", "---", "...", "yes", "1e3", "~", "杭州", "🚀", "{", ",", "&a",
        "(file)",
    ];
    const RARE: [&str; 9] = [
        "\r", "\0", "\u{1b}", "\u{7f}", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}", "\u{ffff}",
    ];
    let piece = prop_oneof![
        40 => prop::sample::select(&PIECES[..]).prop_map(String::from),
        1 => prop::sample::select(&RARE[..]).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..9).prop_map(|pieces| pieces.concat())
}

#[test]
fn pyyaml_reads_back_any_content() {
    const READER: &str = "import json, sys, yaml
texts = json.load(sys.stdin.buffer)
json.dump([yaml.safe_load(text) for text in texts], sys.stdout)";
    let python = require!(python_env("pyyaml", &["PyYAML==6.0.3"])).join("bin/python");
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(1),
        ..Config::default()
    });
    let path = prop::sample::select(&["a", "b", "c", "d/e.tf", ".f", "no", "1.5", "#"][..]);
    let changes = prop::collection::vec((path, prop::option::weighted(0.85, content())), 1..4);

    let (mut texts, mut expected) = (Vec::new(), Vec::new());
    for template in TEMPLATES.iter().cycle().take(600) {
        let changes = changes.new_tree(&mut runner).unwrap().current();
        let (packed, files) = repacked(template, |files| {
            for (path, content) in changes {
                match content {
                    Some(content) => _ = files.insert(path.into(), content),
                    // Skip the removal if the template uses a YAML merge (`<<`) or has only one
                    // file. The last key of a merged mapping or of a Workspace cannot be removed.
                    None if template.contains("<<") || files.len() == 1 => {}
                    None => _ = files.remove(path),
                }
            }
        });
        assert_eq!(repacked(&packed.text(), |_| {}).0.text(), packed.text());
        let converted =
            [FileFormat::Yaml, FileFormat::Json].map(|it| packed.converted(it).unwrap());
        for template in converted.iter().chain([&packed]) {
            texts.push(template.text());
            expected.push(json!({ "Description": "d", "Workspace": files }));
        }
    }

    let mut input = tempfile::tempfile().unwrap();
    write!(input, "{}", json!(texts)).unwrap();
    input.rewind().unwrap();
    let mut command = Command::new(python);
    let ran = command.args(["-c", READER]).stdin(input).output().unwrap();
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
    let read: Vec<Value> = serde_json::from_slice(&ran.stdout).unwrap();
    assert_eq!(read.len(), texts.len());
    for ((read, expected), text) in read.iter().zip(&expected).zip(&texts) {
        assert_eq!(read, expected, "{text:?}");
    }
}

#[test]
fn missing_sections_are_added_and_existing_text_is_kept() {
    const HEAD: &str =
        "ROSTemplateFormatVersion: '2015-09-01'\nTransform: Aliyun::Terraform-v1.5\n";
    const FILES: &str = "Workspace:\n  a: |\n    A\n";
    let transform = "Aliyun::Terraform-v1.5".parse().unwrap();
    let files = Files::from([("a".into(), "A\n".into())]);
    for (sections, expected) in [
        ("", format!("{HEAD}{FILES}")),
        ("# only", format!("# only\n{HEAD}{FILES}")),
        (
            "---\nRules: {}\n...\n",
            format!("---\n{HEAD}Rules: {{}}\n{FILES}...\n"),
        ),
        ("Workspace: {}\nRules:", format!("{HEAD}{FILES}Rules:")),
        ("Workspace:\n  a:\n", format!("{HEAD}{FILES}")),
    ] {
        let template = TemplateText::parse(sections)
            .unwrap()
            .with_header(transform)
            .unwrap();
        assert_eq!(template.pack(&files, &[], None).unwrap().text(), expected);
    }
}

#[test]
fn conversion_keeps_exact_numbers_and_ambiguous_strings() {
    let yaml = "Parameters:\n  a: {Type: String, Default: 00731, AllowedValues: [00731, NO]}\n  \
                b: {Type: Number, Default: 36893488147419103233}\nRules: !Ref a\n";
    let json = TemplateText::parse(yaml)
        .unwrap()
        .converted(FileFormat::Json)
        .unwrap();
    let back = json.converted(FileFormat::Yaml).unwrap();
    assert_eq!(
        back.root.to_json().to_string(),
        concat!(
            r#"{"Parameters":{"a":{"Type":"String","Default":"00731","#,
            r#""AllowedValues":["00731","NO"]},"#,
            r#""b":{"Type":"Number","Default":36893488147419103233}},"Rules":{"Ref":"a"}}"#
        )
    );
}
