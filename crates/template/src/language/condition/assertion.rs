//! The `Rules` section: assertions about a stack's values.

use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Entry, Node};

use super::{Expression, Scope};
use crate::base::text::Text;
use crate::diagnostic::DiagnosticSink;
use crate::diagnostic::suggest::suggest;
use crate::document::rules::section_shape;

const MAX_ASSERTIONS: usize = 100;

#[derive(Debug)]
pub(crate) struct ValueRule {
    pub(crate) name: String,
    /// The `RuleCondition`. The assertions apply if it is absent or truthy.
    pub(crate) condition: Option<Expression>,
    pub(crate) assertions: Vec<Assertion>,
}

#[derive(Debug)]
pub(crate) struct Assertion {
    /// The assertion fails only if this evaluates to the Boolean `false`.
    pub(crate) test: Expression,
    pub(crate) description: Option<Text>,
}

impl ValueRule {
    pub(super) fn read(
        entry: &Entry,
        scope: &Scope<'_>,
        sink: &mut DiagnosticSink,
    ) -> Option<Self> {
        let (name, written) = (entry.key(), entry.value());
        let condition = present(written, "RuleCondition").map(|node| scope.test(node, sink));
        let Some(items) = written.get("Assertions").and_then(Node::as_sequence) else {
            let problem = "must be a mapping with a list under `Assertions`";
            report_shape_error(name, problem, entry.key_span(), sink);
            return None;
        };
        warn_of_unknown_keys(written, ["RuleCondition", "Assertions"], sink);
        if let Some(excess) = items.get(MAX_ASSERTIONS) {
            let problem = format!("has more than {MAX_ASSERTIONS} assertions");
            report_shape_error(name, &problem, excess.span(), sink);
        }
        let assertions = items.iter().filter_map(|item| {
            let Some(test) = present(item, "Assert") else {
                report_shape_error(name, "has an assertion without `Assert`", item.span(), sink);
                return None;
            };
            warn_of_unknown_keys(item, ["Assert", "AssertDescription"], sink);
            let description = item.get("AssertDescription").map(Node::to_json);
            Some(Assertion {
                test: scope.test(test, sink),
                description: description.as_ref().and_then(Text::from_json),
            })
        });
        Some(Self {
            name: name.to_owned(),
            condition,
            assertions: assertions.collect(),
        })
    }
}

fn present<'a>(mapping: &'a Node, key: &str) -> Option<&'a Node> {
    mapping.get(key).filter(|value| !value.is_null())
}

fn report_shape_error(name: &str, problem: &str, span: Span, sink: &mut DiagnosticSink) {
    sink.push(section_shape::RULE.at(span, format!("rule `{name}` {problem}")));
}

fn warn_of_unknown_keys(written: &Node, known: [&str; 2], sink: &mut DiagnosticSink) {
    for entry in written.as_mapping().iter().flat_map(|keys| keys.iter()) {
        let (key, span) = (entry.key(), entry.key_span());
        if !known.contains(&key) {
            let summary = format!("`{key}` is not a key of a rule and is ignored");
            sink.push(suggest(
                section_shape::RULE.warning_at(span, summary),
                span,
                key,
                known,
            ));
        }
    }
}
