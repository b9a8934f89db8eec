//! What the rules about a path's spelling share.

use crate::report::Report;
use crate::rules::{Context, Rule};
use crate::{PathError, WorkspacePath};

/// Reports under `rule` each fault of a path for which `help` has advice.
pub(super) fn report(
    rule: &Rule,
    context: &Context<'_>,
    report: &mut Report,
    help: fn(&PathError) -> Option<&'static str>,
) {
    for (path, listed) in context.template.workspace.listed() {
        for fault in WorkspacePath::faults(path) {
            if let Some(help) = help(&fault) {
                report.push(
                    rule.at(listed.key, format!("this path {fault}"))
                        .with_help(help),
                );
            }
        }
    }
}
