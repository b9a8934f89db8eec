use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rostf_syntax::hcl::{EvalError, ExprKind, Type, is_identifier, quote};
use serde_json::json;

use crate::harness::{expression, file, runner};

#[test]
fn blocks_keep_labels_spans_and_comments() {
    let text =
        "# one\r\nresource \"a\\\"b\" c { // two\n  d = (1 + 2) * e[0].f /* 3 */\n  g {}\n}\n";
    let parsed = file(text);
    let comments: Vec<_> = parsed.comments.iter().map(|c| &text[c.range()]).collect();
    assert_eq!(comments, ["# one", "// two", "/* 3 */"]);

    let block = parsed.body.blocks_of("resource").next().unwrap();
    let labels: Vec<_> = block.labels.iter().map(|label| label.as_str()).collect();
    assert_eq!(labels, ["a\"b", "c"]);
    assert_eq!(&text[block.span.range()], text[7..].trim_end());

    let mut kinds = Vec::new();
    parsed
        .body
        .walk_blocks(&mut |b| kinds.push(b.kind.as_str()));
    assert_eq!(kinds, ["resource", "g"]);
    let mut seen = Vec::new();
    (parsed.body).walk_expressions(&mut |e| seen.push(&text[e.span.range()]));
    let expected = [
        "(1 + 2) * e[0].f",
        "(1 + 2)",
        "1 + 2",
        "1",
        "2",
        "e[0].f",
        "e",
        "0",
    ];
    assert_eq!(seen, expected);
}

#[test]
fn the_walk_reaches_every_place_where_a_call_can_stand() {
    let text = r#"[f(), {(f()) = f(), "${f()}" = 1}, g(f()...), f()[f()].a[*][f()], -f() + f(),
        f() ? f() : (f()), {for a in f() : f() => f() if f()},
        "%{ if f() }${f()}%{ else }${f()}%{ endif }", <<E
%{ for a in f() }${f()}%{ endfor }
E
    ]"#;
    let mut calls = 0;
    expression(text).unwrap().walk(&mut |inner| {
        calls += usize::from(matches!(&inner.kind, ExprKind::Call(call) if &*call.name == "f"));
    });
    assert_eq!(calls, text.matches("f()").count());
}

#[test]
fn references_leave_out_the_names_of_for() {
    let text =
        r#"[[for k, v in v.a : v[var.b][k]], k, {key = "%{ for x in y }${x.c}%{ endfor }${x}"}]"#;
    let mut seen = Vec::new();
    let parsed = expression(text).unwrap();
    parsed.references(&mut |reference| seen.push(&text[reference.span.range()]));
    assert_eq!(seen, ["v.a", "var.b", "k", "y", "x"]);
}

#[test]
fn what_is_not_constant_is_unknown() {
    for (text, cause) in [("[1, var.a]", "var"), ("true ? 1 : f(2)", "f(2)")] {
        let Err(EvalError::Unknown(span)) = expression(text).unwrap().evaluate() else {
            panic!("{text} has a value");
        };
        assert_eq!(&text[span.range()], cause);
    }
}

#[test]
fn types_print_and_say_where_a_value_does_not_fit() {
    let kind = |text| Type::from_expr(&expression(text).unwrap()).unwrap();
    let text = "map(object({a = tuple([bool, set(number)]), b = optional(any)}))";
    assert_eq!(kind(text).to_string(), text);
    assert_eq!(kind("\"list\""), kind("list(any)"));

    let value = json!({"secret": {"a": [true, [1, "secret"]]}});
    assert_eq!(
        kind(text).convert(&value).unwrap_err().to_string(),
        "item 1: attribute `a`: item 2: item 2: expected a number, found a string"
    );
}

#[test]
fn quoted_text_reads_back_as_itself() {
    const PIECES: &[&str] = &[
        "$", "%", "{", "}", "~", "\"", "\\", "\n", "\r", "\0", "n", "é",
    ];
    let texts = vec(select(PIECES), 0..8).prop_map(|pieces| pieces.concat());
    let property = |text: String| {
        let parsed = expression(&quote(&text)).unwrap();
        prop_assert_eq!(parsed.as_string(), Some(text.as_str()));
        Ok(())
    };
    runner(1000).run(&texts, property).unwrap();
    assert!(is_identifier("名-1") && !is_identifier("1a") && !is_identifier(""));
}
