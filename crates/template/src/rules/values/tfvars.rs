//! Checks the values in a Workspace's `.tfvars` files against the variables that they set.

use super::{value_invalid, value_unused};
use crate::base::collections::{HashMap, HashSet};
use crate::diagnostic::DiagnosticSink;
use crate::language::parameter::Parameters;
use crate::template::Template;

/// The engine converts only the value with the highest precedence, so the others are not checked.
pub(crate) fn check(template: &Template, parameters: &Parameters, sink: &mut DiagnosticSink) {
    let files = template.workspace.values_files();
    let Some(root) = template.modules.root().filter(|_| !files.is_empty()) else {
        return;
    };
    let by_name: HashMap<_, _> = parameters.list.iter().map(|it| (it.name(), it)).collect();
    let mut already_set = HashSet::default();
    for file in files.iter().rev() {
        for setting in file.body.iter().flat_map(|body| &body.attributes) {
            let name = &setting.name;
            if !root.may_declare(name) && !root.variables.contains_key(name.as_str()) {
                sink.push_with(&value_unused::RULE, || value_unused::undeclared(name, root));
                continue;
            }
            let parameter = by_name.get(name.as_str());
            let Some(parameter) = parameter.filter(|_| already_set.insert(name.as_str())) else {
                continue;
            };
            let Ok(value) = setting.value.evaluate() else {
                continue;
            };
            let default = parameter.fallbacks.ros_default.as_ref();
            if let Some(default) = default.filter(|_| !file.is_auto) {
                if parameter.kind().convert(default) != parameter.kind().convert(&value) {
                    sink.push(value_unused::overridden_by_default(name));
                }
            } else if let Err(problem) = parameter.check_for_variable(&value) {
                let (rule, span) = (&value_invalid::RULE, setting.value.span);
                let summary = format!("the value of `{name}` {problem}");
                sink.push(match file.is_auto {
                    true => rule.at(span, summary),
                    false => (rule.warning_at(span, summary))
                        .with_help("a deployment is refused unless it gives another value"),
                });
            }
        }
    }
}
