//! Checks that any text parses without a panic, and that every span in the tree is correct.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rostf_syntax::hcl::{self, Body, Expr, ExprKind, Type};
use rostf_syntax::source::Sources;

fuzz_target!(|text: &str| {
    let mut sources = Sources::default();
    let id = sources.add_file("main.tf", text);
    let file = hcl::parse(&sources, id);
    for span in file.errors.iter().map(|error| error.span()) {
        assert!(text.get(span.range()).is_some());
        sources.locate(span);
    }
    file.body.walk_expressions(&mut |parent| {
        assert!(text.get(parent.span.range()).is_some());
        parent.for_each_child(&mut |child| assert_eq!(parent.span.to(child.span), parent.span));
    });
    try_attributes(&file.body, &mut sources);
    (file.body).walk_blocks(&mut |block| try_attributes(&block.body, &mut sources));
});

fn try_attributes(body: &Body, sources: &mut Sources) {
    let kind = body
        .attribute("type")
        .map(|kind| Type::from_expr(&kind.value));
    for attribute in &body.attributes {
        let expression = &attribute.value;
        expression.references(&mut |_| {});
        let value = expression.evaluate().ok();
        assert_eq!(reparsed(expression, sources).evaluate().ok(), value);
        if let (Some(Ok(kind)), Some(value)) = (&kind, &value) {
            drop(kind.convert(value));
        }
        if let (ExprKind::Template(_), Some(text)) = (&expression.kind, expression.as_string()) {
            let inner = expression.embed(sources, text);
            let outer = sources.outermost(sources.span(inner));
            assert_eq!(expression.span.to(outer), expression.span);
            sources.innermost(outer.source(), outer.end());
        }
    }
}

/// Parses the text at an expression's span again. The result must be the same expression.
fn reparsed(expression: &Expr, sources: &Sources) -> Expr {
    let text = sources.slice(expression.span);
    // A heredoc's last line needs its line break, which is not part of the span.
    let mut alone = Sources::default();
    let id = alone.add_file("expression", format!("{text}\n"));
    hcl::parse_expression(&alone, id).expect("an expression")
}
