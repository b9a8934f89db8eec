use rostf_syntax::diagnostic::Severity;

use super::path_errors;
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;
use crate::workspace::PathError;

pub(crate) static RULE: Rule = Rule {
    name: "path-form",
    severity: Severity::Error,
    what: "A path is not a plain relative path. It may not start with `/`, have a name that is \
           empty, `.` or `..`, or have characters other than ASCII letters, digits and \
           punctuation. It also may not be the folder of another path, or be under `.terraform/` \
           or under a folder of the root that is named like one of the engine's files, such as \
           `terraform.tfstate/`.",
    why: "Each file is written below the stack's own folder and must stay there. Files in \
          `.terraform/` would change where the engine finds its state, modules and providers.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
  ./scripts/init.sh: echo hello
"#,
    fix: "Write the path from the root of the Workspace, without spaces: `scripts/init.sh`.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    path_errors::report_matching(&RULE, context, sink, |_, error| match error {
        PathError::Absolute | PathError::EmptyName | PathError::DotName => {
            Some("write it from the root of the Workspace, like `modules/vpc/main.tf`")
        }
        PathError::Character(_) => Some("use only ASCII letters, digits and punctuation"),
        PathError::EngineFolder => Some("leave it out: the engine's folder is made for each run"),
        PathError::EngineFile => Some("rename the folder"),
        _ => None,
    });
    files_that_are_folders(context, sink);
}

fn files_that_are_folders(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let workspace = &context.template.workspace;
    let listed = workspace.listed();
    for path in workspace.files().map(|file| file.path.as_str()) {
        for folder in path.match_indices('/').map(|(slash, _)| &path[..slash]) {
            if let Some(file) = listed.get(folder) {
                let diagnostic = RULE
                    .diagnostic(format!("`{folder}` is both a file and a folder"))
                    .with_label(listed[path].key, "a folder here")
                    .with_label(file.key, "a file here");
                sink.push(diagnostic.with_help("rename one of them"));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::assert_files;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn an_invalid_path_causes_no_further_diagnostics() {
        assert_files(&[("./main.tf", "not HCL")], &[RULE.name]);
        assert_files(
            &[("a.tf", "module m { source = \"./m\" }"), ("m/a b.tf", "")],
            &[RULE.name],
        );
    }

    #[test]
    fn a_folder_of_the_root_cannot_have_the_name_of_an_engine_s_file() {
        for folder in [
            "terraform.tfstate",
            "errored.tfstate",
            "Terraform.tfvars",
            "terraform.tfvars.json",
            "a.auto.tfvars",
            "a.auto.tfvars.json",
            ".terraform.lock.hcl",
        ] {
            let main = ("main.tf", "");
            assert_files(&[main, (&format!("{folder}/a"), "")], &[RULE.name]);
            assert_files(&[main, (&format!("a/{folder}/a"), "")], &[]);
        }
    }

    #[test]
    fn a_file_cannot_be_a_folder_at_any_depth() {
        assert_files(
            &[("a/b/c/d", ""), ("a/b", ""), ("main.tf", "")],
            &[RULE.name],
        );
        assert_files(&[("a/bc/d", ""), ("a/b", ""), ("main.tf", "")], &[]);
    }
}
