use rostf_syntax::diagnostic::Severity;
use rostf_syntax::yaml::Entry;

use crate::diagnostic::{DiagnosticSink, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "section-shape",
    severity: Severity::Error,
    what: "A section, or an entry in one, has the wrong shape. `Description` is text or a map \
           from languages to text, the other optional sections and `Workspace` are mappings, and \
           the content of a file is text.",
    why: "ROS cannot read it.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
  packages.txt:
    - nginx
"#,
    fix: "Give it the shape that the message names. Write a file's content after `|`, so that \
          YAML takes it as text.",
};

/// Whether the entry's value is a mapping. Reports an error if not.
pub(crate) fn expect_mapping(entry: &Entry, sink: &mut DiagnosticSink) -> bool {
    expect(
        entry,
        "a mapping",
        entry.value().as_mapping().is_some(),
        sink,
    )
}

/// Whether the entry's value is text, or a map from languages to text. Reports an error if not.
pub(crate) fn expect_text(entry: &Entry, sink: &mut DiagnosticSink) -> bool {
    let fits = match entry.value().as_mapping() {
        Some(languages) => languages.iter().all(|it| it.value().as_scalar().is_some()),
        None => entry.value().as_scalar().is_some(),
    };
    expect(entry, "text, or a map from languages to text", fits, sink)
}

/// Whether the value of a Workspace entry is text. Reports an error if not.
pub(crate) fn expect_file(entry: &Entry, sink: &mut DiagnosticSink) -> bool {
    let (path, content) = (entry.key(), entry.value());
    if content.as_str().is_some() {
        return true;
    }
    let help = if content.is_null() {
        "write an empty file as `''`"
    } else if content.as_scalar().is_some() {
        "put it in quotes"
    } else {
        "write `|` after the path to make the lines below it text; a folder is part of the path"
    };
    let summary = format!(
        "the content of `{path}` must be text, but is {}",
        content.describe()
    );
    sink.push(RULE.at(entry.key_span(), summary).with_help(help));
    false
}

fn expect(entry: &Entry, shape: &str, fits: bool, sink: &mut DiagnosticSink) -> bool {
    if !fits {
        let found = entry.value().describe();
        let summary = format!("`{}` must be {shape}, but is {found}", entry.key());
        sink.push(RULE.at(entry.key_span(), summary));
    }
    fits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn a_malformed_section_causes_no_further_diagnostics() {
        let head = "ROSTemplateFormatVersion: 2015-09-01\nTransform: Aliyun::Terraform-v1.5\n";
        for rest in [
            "Workspace: [main.tf]",
            "Workspace: {main.tf: [x]}",
            "Workspace: {a.tf: 'locals { a = var.b }', b.tf: {}}",
            "Workspace: {a.tf: ''}\nParameters: [a]",
            "Workspace: {a.tf: ''}\nDescription: [a]",
        ] {
            assert_eq!(
                testing::rules(&format!("{head}{rest}")),
                ["section-shape"],
                "{rest}"
            );
        }
    }
}
