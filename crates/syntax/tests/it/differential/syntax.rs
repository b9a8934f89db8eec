//! The parser and the engines accept the same files.

use rostf_syntax::hcl::ExprKind;
use rostf_testbed::Engine;

use super::generate;
use super::oracle::{Oracle, assert_none};
use crate::harness::{file, position, samples};

const VALID: &[&str] = &[
    "",
    "a = 1",
    "\u{feff}a = 1\n",
    "a = <<E\nE is here\nE.x\nE\n",
    "a = <<E\r\nx\r\nE\r\n",
    "a = <<E\nE\n",
    "a = <<E\nx\n \t\u{2000}E \n",
    "a = <<é-1\n${<<E\nx\nE\n}\né-1\n",
    "a = <<E\n$\nE\n",
    "a = <<E\n${1}E\nE\n",
    "a = {a = 1, a = 2}\n",
    "a = [1e400, 1.e3, 18446744073709551616, 1e999999999]\n",
    "a = x.0 .0\n",
    "a = x.1e2\n",
    "a = x.*.y[0].*.z\n",
    "a = (x\n.y\n[\n*\n])\n",
    "a = f([1]...)\nb = true(1,)\n",
    "a = \"${\n1 # c\n}\"\n",
    "a = [for for in in : if if if]\n",
    "a = {(for) = 1, if = 2}\n",
    "名前 = _a-b\n",
    "b \"$${x}\\n\" bare \"\" { a = 1 }\n",
    "b { a = [\n1\n] }\n",
    "a = 1 /* c\n */ + 2 # c\r d\n",
    "a = - - !1\n",
];

const INVALID: &[&str] = &[
    "a = (<<E\nx\nE)\n",
    "a = <<E\nx\nE",
    "a = <<E \nx\nE\n",
    "a = <<\"E\"\nx\nE\n",
    "a = <<E\nx\ry\nE\n",
    "a = \"x\ny\"\n",
    "a = \"\\q\"\n",
    "a = \"\\$\"\n",
    "a = \"\\ud83d\"\n",
    "a = \"\\u+123\"\n",
    "a = \"${}\"\n",
    "a = \"%{ if a }\"\n",
    "a = \"%{ if a }%{ else }%{ else }%{ endif }\"\n",
    "a = \"%{ for a in b }%{ endif }\"\n",
    "a = x.0.0\n",
    "a = x.*.y.*.z\n",
    "a = x[\n*]\n",
    "a = 1.2.3\n",
    "a = 1e3e3\n",
    "a = 1e99999999999\n",
    "a = .5\n",
    "a = +1\n",
    "a = 1\na = 2\n",
    "a = 1,\n",
    "a = 1\rb = 2\n",
    "a = 1 +\n2\n",
    "a = 'x'\n",
    "a = [1\n2]\n",
    "a = {for = 1}\n",
    "a = {b = 1\n, c = 2}\n",
    "a = [for a in b : a => b]\n",
    "a = f(a..., b)\n",
    "a = 1\n\u{feff}b = 1\n",
    "\"a\" = 1\n",
    "b \"${x}\" {}\n",
    "b\n{\n}\n",
    "b { a = 1\n}\n",
    "b {\na = 1 }\n",
    "b { c {} }\n",
    "b {} c {}\n",
    "/* open\n",
];

fn compare(files: &[String]) {
    let mut disagreements = Vec::new();
    for oracle in Oracle::each(files) {
        let refused = oracle.unparsable();
        for (index, text) in files.iter().enumerate() {
            let parsed = file(text);
            // The parser always accepts `a::b()`. Its caller checks whether the engine's version
            // does.
            let mut is_too_new = false;
            parsed.body.walk_expressions(&mut |expression| {
                is_too_new |= oracle.engine == Engine::TERRAFORM_1_5
                    && matches!(&expression.kind, ExprKind::Call(call) if !call.namespace.is_empty());
            });
            if refused.contains(&index) != (is_too_new || !parsed.errors.is_empty()) {
                let ours = parsed.errors.first().map(ToString::to_string);
                disagreements.push(format!("{}: {text:?}: {ours:?}", oracle.engine.program));
            }
        }
    }
    assert_none(disagreements);
}

#[test]
fn edge_cases() {
    for text in VALID {
        assert_eq!(file(text).errors, [], "{text:?}");
    }
    for text in INVALID {
        assert_ne!(file(text).errors, [], "{text:?}");
    }
    let nested = format!("a = {}{}\n", "[".repeat(200), "]".repeat(200));
    let chained = format!("a = 1{}\n", " + 1".repeat(1000));
    let more = ["a = provider::x::f()\n", "a = a::b\n", &nested, &chained];
    let all = VALID.iter().chain(INVALID).chain(&more);
    compare(&all.map(ToString::to_string).collect::<Vec<_>>());
}

#[test]
fn generated_files() {
    let files = samples(generate::damaged_file(), 2000);
    let valid = files.iter().filter(|text| file(text).errors.is_empty());
    assert!(
        (400..1600).contains(&valid.count()),
        "both verdicts are tried"
    );
    compare(&files);
}

/// A parser that ends the heredoc at `E /*` takes the provisioner for part of a comment.
#[test]
fn a_heredoc_does_not_hide_a_provisioner() {
    let text = r#"resource "terraform_data" "x" {
  input = <<E
text
E /*
E
  provisioner "local-exec" {}
  # */
}
"#;
    let parsed = file(text);
    assert_eq!(parsed.errors, []);
    let provisioner = &parsed.body.blocks[0].body.blocks[0];
    assert_eq!(provisioner.kind.as_str(), "provisioner");

    // The engine reports the missing `command`, which proves that it also sees the block.
    for oracle in Oracle::each(&[text.to_owned()]) {
        let errors = oracle.errors();
        assert_eq!(errors[0]["summary"], "Missing required argument");
        let (line, _) = position(text, provisioner.span);
        assert_eq!(errors[0]["range"]["start"]["line"], line);
    }
}
