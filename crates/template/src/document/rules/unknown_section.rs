use rostf_syntax::diagnostic::Severity;
use rostf_syntax::yaml::Mapping;

use crate::diagnostic::suggest::{alternatives, nearest, suggest};
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::document::SECTIONS;

pub(crate) static RULE: Rule = Rule {
    name: "unknown-section",
    severity: Severity::Error,
    what: "The template has a top-level key that is not one of the ten sections. Those are \
           `ROSTemplateFormatVersion`, `Transform`, `Workspace`, `Description`, `Parameters`, \
           `Outputs`, `Metadata`, `Mappings`, `Conditions` and `Rules`.",
    why: "ROS refuses other keys. `Resources` belongs to native ROS templates: a Terraform-type \
          template declares its resources in the files of its Workspace.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Descripton: Says hello.
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
"#,
    fix: "Correct the spelling. Keep data of your own under `Metadata`.",
};

/// Reports unknown sections. Returns the missing sections that those errors already explain, such
/// as a section whose name is misspelled, so that the caller does not also report them as missing.
pub(crate) fn check(root: &Mapping, sink: &mut DiagnosticSink) -> Vec<&'static str> {
    let mut explained = Vec::new();
    for entry in root.iter().filter(|entry| !SECTIONS.contains(&entry.key())) {
        let (key, span) = (entry.key(), entry.key_span());
        if key == "Resources" {
            let summary = "`Resources` makes this a native ROS template, not a Terraform-type one";
            let help =
                "a Terraform-type template has its resources in `.tf` files under `Workspace`";
            sink.push(RULE.at(span, summary).with_help(help));
            if root.get("Transform").is_none() && root.get("Workspace").is_none() {
                explained.extend(["Transform", "Workspace"]);
            }
            continue;
        }
        let diagnostic = RULE
            .at(span, format!("`{key}` is not a section of a template"))
            .with_help(format!("expected {}", alternatives(SECTIONS)));
        sink.push(suggest(diagnostic, span, key, SECTIONS));
        explained
            .extend(nearest(key, SECTIONS).filter(|suggestion| root.get(suggestion).is_none()));
    }
    explained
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
    fn a_misspelled_section_is_not_also_reported_as_missing() {
        let version = "ROSTemplateFormatVersion: 2015-09-01\n";
        for rest in [
            "Resources: {}",
            "Transform: Aliyun::Terraform-v1.5\nworkspace: {a.tf: ''}",
        ] {
            assert_eq!(
                testing::rules(&format!("{version}{rest}")),
                ["unknown-section"]
            );
        }
    }
}
