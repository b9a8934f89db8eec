use crate::harness::{expression, file, position};

#[test]
fn one_fault_gives_one_error_at_its_place() {
    let cases = [
        ("a = \"x", "string is not closed", (2, 7)),
        ("a = \"${f(\"x)}", "not closed", (2, 12)),
        ("a = \"${b\"", "expected `}`", (2, 11)),
        ("a = \"\\d\"", "not an escape", (2, 8)),
        ("a = 1 +", "found the end of the line", (2, 10)),
        ("a = [1, 2", "expected `,` or `]`", (3, 3)),
        ("a = {\n    b = *\n    c = 1\n  }", "an expression", (3, 9)),
        ("a = f(1))", "a line break", (2, 11)),
        ("a = 'x'", "`'` cannot stand here", (2, 7)),
        ("a = “x”", "U+201C", (2, 7)),
        ("a = 10.0.0.1", "not a number", (2, 7)),
        ("a = <<E\n${*}\nb = 1\nE", "an expression", (3, 3)),
        ("a = \"%{ if b }\"", "no `%{ endif }`", (2, 8)),
        ("a: 1", "expected `=` or `{`", (2, 4)),
        ("kept = 0", "`kept` is set twice", (3, 3)),
        (
            "c \"${x}\" {\n    d = 1\n  }",
            "label is plain text",
            (2, 6),
        ),
        ("c { d = 1, e = 2 }", "expected `}`", (2, 12)),
    ];
    for (fault, message, place) in cases {
        let text = format!("outer {{\n  {fault}\n  kept = 1\n}}\nnext {{}}\n");
        let parsed = file(&text);
        let [error] = &parsed.errors[..] else {
            panic!("{fault}: {:?}", parsed.errors);
        };
        assert!(error.message().contains(message), "{fault}: {error}");
        assert_eq!(position(&text, error.span()), place, "{fault}");
        assert!(
            parsed.body.blocks[0].body.attribute("kept").is_some(),
            "{fault}"
        );
        assert_eq!(parsed.body.blocks.len(), 2, "{fault}");
    }
}

#[test]
fn every_broken_item_is_reported() {
    let text = "a {\n  b = \"x\n  c = [\n}\nd = = 1\ne {\n  f = 1 2\n}\n";
    let errors = file(text).errors;
    let lines: Vec<_> = errors.iter().map(|e| position(text, e.span()).0).collect();
    assert_eq!(lines, [2, 4, 5, 7]);
    assert_eq!(file(&"= 1\n".repeat(500)).errors.len(), 100);
}

#[test]
fn an_interpolation_left_open_is_one_error_that_points_back() {
    let text = "a {\n  b = \"${f(\"x)}\"\n  c = 1\n}\nd {}\n";
    let mut errors = file(text).errors;
    assert_eq!(errors.len(), 1);
    let labels = errors.remove(0).into_diagnostic("hcl").labels;
    assert_eq!(position(text, labels[1].span), (2, 11));
}

#[test]
fn a_missing_brace_points_at_the_block_that_lacks_it() {
    let text = "a {\n  b {\n    c = 1\n}\nd {\n}\n";
    let mut errors = file(text).errors;
    assert_eq!(errors.len(), 1);
    let labels = errors.remove(0).into_diagnostic("hcl").labels;
    let places: Vec<_> = labels.iter().map(|l| position(text, l.span)).collect();
    assert_eq!(places, [(1, 3), (2, 5)]);
}

#[test]
fn a_heredoc_that_lacks_only_its_last_line_break_says_so() {
    let errors = file("a = <<-E\n  x\n  E").errors;
    assert!(errors[0].help().unwrap().contains("add a line break"));
}

#[test]
fn messages_do_not_quote_what_may_be_a_secret() {
    for text in [
        "[1 hunter2]",
        "[1 \"hunter2\"]",
        "{a = 1}.hunter2",
        "1 + \"hunter2\"",
        "hunter2",
    ] {
        let message = match expression(text) {
            Ok(parsed) => parsed.evaluate().unwrap_err().to_string(),
            Err(error) => error.to_string(),
        };
        assert!(!message.contains("hunter2"), "{message}");
    }
}
