//! Code shared by the rules about invalid paths.

use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;
use crate::workspace::{PathError, WorkspacePath};

/// Reports under `rule` each path error for which `help`, given the path, returns a message.
pub(super) fn report_matching(
    rule: &Rule,
    context: &Context<'_>,
    sink: &mut DiagnosticSink,
    help: fn(&str, &PathError) -> Option<&'static str>,
) {
    for (path, listed) in context.template.workspace.listed() {
        for error in WorkspacePath::errors(path) {
            if let Some(help) = help(path, &error) {
                sink.push(
                    rule.at(listed.key, format!("this path {error}"))
                        .with_help(help),
                );
            }
        }
    }
}
