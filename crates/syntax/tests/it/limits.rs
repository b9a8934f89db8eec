//! Input that exceeds a limit is refused with a limit error, and input at a limit fits a small
//! stack.

use rostf_syntax::MAX_DEPTH;
use rostf_syntax::hcl::{EvalError, Type};
use serde_json::{Value, json};

use crate::harness::{document, expression, file};

/// Runs `work` with a 2 MiB stack, the default for a thread that Rust or Tokio spawns.
fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    let builder = std::thread::Builder::new().stack_size(2 << 20);
    builder
        .spawn(work)
        .expect("a thread")
        .join()
        .expect("no panic");
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

fn is_past_limit(result: Result<Value, EvalError>) -> bool {
    matches!(result, Err(EvalError::Invalid(error)) if error.is_limit())
}

#[test]
fn hcl_nests_to_the_limit_and_no_further() {
    on_a_small_stack(|| {
        let shapes = [
            ("[", "]"),
            ("(", ")"),
            ("{a = ", "}"),
            ("f(", ")"),
            ("-", ""),
            ("false ? 1 : ", ""),
            ("[0, 1][", "]"),
            ("\"a${", "}\""),
            ("<<E\n${", "}\nE\n"),
            ("[for a in ", " : a][*]"),
            ("{for a in b : ", " => 1}"),
            ("true || true && 1 == 1 < 1 + 1 * (", ")[*][0]"),
        ];
        for (open, close) in shapes {
            let attribute = |depth| format!("a = {}\n", nest(open, "1", close, depth));
            let parsed = file(&nest("b {\n", &attribute(MAX_DEPTH), "}\n", MAX_DEPTH));
            assert_eq!(parsed.errors, [], "{open}");
            let mut outermost = None;
            (parsed.body.clone()).walk_expressions(&mut |inner| {
                if outermost.is_none() {
                    inner.references(&mut |_| {});
                    outermost = Some(inner.evaluate());
                }
            });
            assert!(outermost.is_some());

            for depth in [MAX_DEPTH + 1, 20_000] {
                let errors = file(&attribute(depth)).errors;
                assert!(matches!(&errors[..], [error] if error.is_limit()), "{open}");
            }
        }
        let directives = |depth| format!("\"{}\"", nest("%{if true}", "x", "%{endif}", depth));
        let parsed = expression(&directives(MAX_DEPTH - 1)).unwrap();
        assert_eq!(parsed.evaluate(), Ok(json!("x")));
        assert!(expression(&directives(20_000)).unwrap_err().is_limit());
        let errors = file(&"b {\n".repeat(20_000)).errors;
        assert!(matches!(&errors[..], [error] if error.is_limit()));
    });
}

#[test]
fn chains_have_no_limit() {
    on_a_small_stack(|| {
        let sum = expression(&format!("0{}", "+1*1".repeat(20_000))).unwrap();
        assert_eq!(sum.evaluate(), Ok(json!(20_000)));
        let path = expression(&format!("a{}", ".b[0]".repeat(50_000))).unwrap();
        assert_eq!(path.as_reference().unwrap().steps.len(), 100_000);
        let splats = expression(&format!("1{}", "[*]".repeat(50_000))).unwrap();
        assert!(is_past_limit(splats.evaluate()));
    });
}

#[test]
fn constants_that_would_explode_are_refused() {
    on_a_small_stack(|| {
        let deepened = format!(" : {}]", nest("[", "a", "]", 90));
        let texts = [
            "1e999999999".to_owned(),
            "1e999 * 1e999".to_owned(),
            nest("[for a in [1, 2, 3, 4] : ", "a", "]", 30),
            nest("[for a in ", "[\"x\"]", " : \"${a}${a}\"]", 60),
            nest("[for a in ", "[1]", &deepened, 90),
        ];
        for text in texts {
            assert!(
                is_past_limit(expression(&text).unwrap().evaluate()),
                "{text}"
            );
        }
        let defaults = nest("list(object({a = optional(", "any", ", [{}, {}])}))", 40);
        let error = Type::from_expr(&expression(&defaults).unwrap()).unwrap_err();
        assert!(error.message().contains("more than 1 MiB"), "{error}");
    });
}

#[test]
fn deep_values_convert() {
    on_a_small_stack(|| {
        let kind = expression(&nest("set(", "any", ")", MAX_DEPTH / 2)).unwrap();
        let value = expression(&nest("[[], ", "[]", "]", MAX_DEPTH - 1)).unwrap();
        let converted = Type::from_expr(&kind)
            .unwrap()
            .convert(&value.evaluate().unwrap());
        assert!(converted.unwrap().is_array());
    });
}

#[test]
fn yaml_and_json_nest_to_the_limit_and_no_further() {
    on_a_small_stack(|| {
        for (open, close) in [("[", "]"), ("{\"a\":", "}"), ("{a: ", "}"), ("- ", "")] {
            let root = document(&nest(open, "1", close, MAX_DEPTH)).unwrap().root;
            assert!(!root.to_json().is_null());
            for depth in [MAX_DEPTH + 1, 100_000] {
                let error = document(&nest(open, "1", close, depth)).unwrap_err();
                assert!(error.is_limit(), "{open}: {error}");
            }
        }
        let [deep, deeper] = ["1", "*a"].map(|middle| nest("[", middle, "]", 150));
        let through_alias = format!("a: &a {deep}\nb: {deeper}\n");
        let through_tags = nest("!Not [", "1", "]", 150);
        for text in [through_alias, through_tags] {
            assert!(document(&text).unwrap_err().is_limit());
        }
    });
}

#[test]
fn aliases_expand_only_so_far() {
    let doubled = |seed: &str, levels: usize| {
        let level = |n: usize| format!("a{}: &a{0} [*a{n}, *a{n}]\n", n + 1);
        format!(
            "a0: &a0 {seed}\n{}",
            (0..levels).map(level).collect::<String>()
        )
    };
    let kibibyte = "x".repeat(1024);
    assert!(document(&doubled(&kibibyte, 13)).is_ok());
    for (text, limit) in [
        (doubled(&kibibyte, 14), "16 MiB"),
        (doubled("[]", 60), "values"),
    ] {
        let error = document(&text).unwrap_err();
        assert!(
            error.is_limit() && error.message().contains(limit),
            "{error}"
        );
    }
}
