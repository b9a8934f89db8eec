use rostf_syntax::diagnostic::Severity;
use rostf_syntax::source::Span;

use crate::diagnostic::{DiagnosticSink, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "workspace-size",
    severity: Severity::Error,
    what: "`Workspace` is missing or empty, or has more than 50 files. Every file counts, \
           `*.debug.tf` too.",
    why: "A stack runs only what is in the Workspace, and 50 files is ROS's limit.",
    example: r"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace: {}
",
    fix: "Add a `main.tf`. If there are too many files, join the `.tf` files of one folder: \
          Terraform reads them as one anyway.",
};

const MAX_FILES: usize = 50;
const EMPTY_HELP: &str =
    "`Workspace` maps the path of each file, such as `main.tf`, to its content";

pub(crate) fn missing(start: Span, sink: &mut DiagnosticSink) {
    sink.push(
        RULE.at(start, "the template has no `Workspace`")
            .with_help(EMPTY_HELP),
    );
}

pub(crate) fn check(key: Option<Span>, files: usize, sink: &mut DiagnosticSink) {
    if files == 0 {
        sink.push(
            RULE.at(key, "the Workspace has no files")
                .with_help(EMPTY_HELP),
        );
    } else if files > MAX_FILES {
        let summary = format!("the Workspace has {files} files, and the limit is {MAX_FILES}");
        sink.push(
            RULE.at(key, summary)
                .with_help("join `.tf` files that share a folder"),
        );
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
    fn debug_files_count() {
        let paths: Vec<_> = (0..50).map(|n| format!("{n}.debug.tf")).collect();
        let debug = paths.iter().map(|path| (path.as_str(), ""));
        let files: Vec<_> = [("main.tf", "")].into_iter().chain(debug).collect();
        assert_files(&files[..50], &[]);
        assert_files(&files, &[RULE.name]);
    }
}
