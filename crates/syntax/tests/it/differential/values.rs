//! The evaluator and the engines give the same values for constants and type conversions.

use proptest::sample::select;
use proptest::strategy::Strategy;
use rostf_syntax::hcl::Type;
use rostf_syntax::number;
use serde_json::Value;

use super::generate;
use super::oracle::{Oracle, assert_none};
use crate::harness::{file, samples};

/// An expression and its value as JSON, or `""` if it has none.
const CONSTANTS: &[(&str, &str)] = &[
    ("<<E\nE is here\nE.x\nE", r#""E is here\nE.x\n""#),
    ("<<-E\r\n  a\r\n   b\r\n  E\r", r#""a\r\n b\r\n""#),
    ("<<-E\n    a\n  \n\n      b\n  E", r#""a\n  \n\n  b\n""#),
    ("<<-E\n  a\n${1}\n  E", r#""  a\n1\n""#),
    ("<<E\n%{ if true ~}\n  a\n%{ endif ~}\nE", r#""  a\n""#),
    ("<<E\n${1 ~}\nE", r#""1""#),
    ("<<E\na\\n\"\nE", r#""a\\n\"\n""#),
    (r#""$${a} %%{b} $ % $$ \u00e9""#, r#""${a} %{b} $ % $$ é""#),
    (r#""e\u0301""#, r#""é""#),
    (r#""${[1]}""#, "[1]"),
    (r#""${1}${""}""#, r#""1""#),
    (r#""a${null}""#, ""),
    ("{a = 1, a = 2}", r#"{"a": 2}"#),
    (
        "{null = 1, true = 2, 3 = 4}",
        r#"{"null":1, "true":2, "3":4}"#,
    ),
    ("1e400 / 1e399 > 9", "true"),
    ("1.e3", "1000"),
    ("18446744073709551616 + 1", "18446744073709551617"),
    (
        "0.12345678901234567890123456789",
        "0.12345678901234567890123456789",
    ),
    ("1 + 2 * 3 - 4 / 8 - 1", "5.5"),
    ("2 - 1 - 1 == 0 != false", "true"),
    ("true || false && false", "true"),
    ("!true == false", "true"),
    ("[-7 % 3, 7 % -3, 5.5 % 2, 5 % 0]", "[-1, 1, 1.5, 5]"),
    (r#""2" * "+1.""#, "2"),
    (r#"" 2" * 1"#, ""),
    (r#"1 == "1""#, "false"),
    ("1 + true", ""),
    ("false ? 1 : true ? 2 : 3", "2"),
    (r#"true ? 1 : "a""#, r#""1""#),
    ("true ? 1 : [][0]", "1"),
    ("true ? 1 : false", ""),
    ("true ? 1 : !2", ""),
    ("true ? {a = 1} : {a = {}, b = null}", r#"{"a": 1}"#),
    (r#"true ? 1 : "a${null}""#, r#""1""#),
    ("[for k, v in {b = 1, a = 2} : k]", r#"["a", "b"]"#),
    (r#"{for v in [1, 2] : "k" => v}"#, ""),
    ("[for v in [{a = 1}] : {v.a = 1}]", ""),
    ("[{a = [1]}, {a = [2]}].*.a[0]", "[1]"),
    ("[{a = [1]}, {a = [2]}][*].a[0]", "[1, 2]"),
    ("[null[*], 1[*]]", "[[], [1]]"),
    ("[1][0.5]", ""),
    ("var.x", ""),
    ("upper(\"a\")", ""),
];

/// A type, a default, and what the default becomes, or `""` if either is refused.
const CONVERSIONS: &[(&str, &str, &str)] = &[
    ("string", "1.50", r#""1.5""#),
    ("string", "1e21", r#""1000000000000000000000""#),
    ("string", "[]", ""),
    ("number", r#""1e2""#, "100"),
    ("number", r#""0x10""#, ""),
    ("bool", r#""1""#, "true"),
    ("bool", r#""True""#, ""),
    ("bool", "1", ""),
    ("list", r#"[1, "a"]"#, r#"["1", "a"]"#),
    ("map", "{a = 1, b = true}", ""),
    ("list(any)", "[[], null]", ""),
    ("set(list(number))", "[[], [9], [10]]", "[[10], [9], []]"),
    ("map(any)", "{a = {}, b = null}", r#"{"a": {}, "b": null}"#),
    ("set", "[]", ""),
    ("list(list)", "[]", ""),
    ("set(number)", r#"[10, "9", 9.0]"#, "[9, 10]"),
    (
        "set(string)",
        r#"["b", null, "B", "a"]"#,
        r#"["B", "a", "b", null]"#,
    ),
    ("tuple([string])", "[1, 2]", ""),
    ("object({a = string})", "{a = 1, b = 2}", r#"{"a": "1"}"#),
    ("object({a = string})", "{}", ""),
    (r#"object({"a" = string})"#, "null", ""),
    (
        "object({a = optional(number, 1)})",
        "{a = null}",
        r#"{"a": 1}"#,
    ),
    ("object({a = optional(number, \"x\")})", "null", ""),
    (
        "list(object({a = optional(object({b = optional(bool, true)}), {})}))",
        "[{}, null]",
        r#"[{"a": {"b": true}}, null]"#,
    ),
    ("optional(string)", "null", ""),
    ("(string)", "null", ""),
    ("text", "null", ""),
];

fn variable(index: usize, kind: &str, default: &str) -> String {
    format!("variable \"v{index}\" {{\n  type = {kind}\n  default = {default}\n}}\n")
}

fn our_default(variable: &str) -> Option<Value> {
    let parsed = file(variable);
    let body = &parsed
        .errors
        .is_empty()
        .then(|| &parsed.body.blocks[0])?
        .body;
    let kind = Type::from_expr(&body.attribute("type")?.value).ok()?;
    let default = body.attribute("default")?.value.evaluate().ok()?;
    kind.convert(&default).ok()
}

fn same(left: Option<&Value>, right: Option<&Value>) -> bool {
    match (left, right) {
        (Some(left), Some(right)) => number::equal(left, right),
        _ => left == right,
    }
}

/// Whether this is a case that `Type::convert` documents as accepted although engines refuse it.
fn null_meets_any(kind: &str, default: &str) -> bool {
    let has_null = default.contains("null") || kind.contains("optional");
    has_null && kind.contains("any") && kind != "any"
}

/// Gives the number of cases that have a value.
fn compare(cases: &[(impl AsRef<str>, impl AsRef<str>)]) -> usize {
    let files: Vec<_> = (cases.iter().enumerate())
        .map(|(index, (kind, default))| variable(index, kind.as_ref(), default.as_ref()))
        .collect();
    let ours: Vec<_> = files.iter().map(|text| our_default(text)).collect();
    let mut disagreements = Vec::new();
    for oracle in Oracle::each(&files) {
        let theirs = oracle.defaults(files.len());
        for (((kind, default), ours), theirs) in cases.iter().zip(&ours).zip(&theirs) {
            let (kind, default) = (kind.as_ref(), default.as_ref());
            let is_excused = theirs.is_none() && null_meets_any(kind, default);
            if !same(ours.as_ref(), theirs.as_ref()) && !is_excused {
                let [ours, theirs] = [ours, theirs].map(|v| v.as_ref().map(Value::to_string));
                let engine = oracle.engine.program;
                let case = format!("{default:?} as {kind}");
                disagreements.push(format!("{case}: ours {ours:?}, {engine}'s {theirs:?}"));
            }
        }
    }
    assert_none(disagreements);
    ours.iter().flatten().count()
}

#[test]
fn edge_cases() {
    let constants = CONSTANTS.iter().map(|&(text, value)| ("any", text, value));
    let mut cases = Vec::new();
    for (kind, default, expected) in constants.chain(CONVERSIONS.iter().copied()) {
        let ours = our_default(&variable(0, kind, default));
        let expected = (!expected.is_empty()).then(|| serde_json::from_str(expected).unwrap());
        let agrees = same(ours.as_ref(), expected.as_ref());
        assert!(agrees, "{default:?} as {kind} gave {ours:?}");
        cases.push((kind, default));
    }
    compare(&cases);
}

#[test]
fn generated_templates() {
    let cases = samples(generate::template().prop_map(|text| ("any", text)), 1000);
    assert!(compare(&cases) > 700);
}

#[test]
fn generated_constants() {
    let cases = samples(generate::constant().prop_map(|text| ("any", text)), 1000);
    assert!(compare(&cases) > 250);
}

#[test]
fn generated_conversions() {
    let mut cases = samples((generate::type_constraint(), generate::data()), 1500);
    let open = select(&["list(any)", "set(any)", "map(any)"][..]).prop_map(str::to_owned);
    cases.extend(samples((open, generate::data()), 500));
    assert!(compare(&cases) > 300);
}
