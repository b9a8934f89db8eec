//! The names that are valid in the YAML or JSON sections of a template.

use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Mapping, Node, NodeKind};

use super::draft::Draft;
use super::{CursorWord, Name, NameKind, json_schema};
use crate::language::pseudo::PseudoParameter;
use crate::module::Module;

/// The path segment for any item of a list.
const ITEM: &str = "-";

/// Searches for the cursor in `mapping`, which is at `path` in the template.
pub(super) fn cursor_word<'a>(
    draft: &Draft,
    mapping: &'a Mapping,
    path: &mut Vec<&'a str>,
) -> Option<CursorWord> {
    mapping.iter().find_map(|entry| {
        let key = at_word(draft, entry.key(), entry.key_span(), || {
            let names = keys(draft, path).into_iter();
            let unless_present = |name: Name| {
                let is_new = mapping.entry(&name.text).is_none();
                name.offered_if(is_new)
            };
            names.map(unless_present).collect()
        });
        key.or_else(|| below(draft, entry.key(), entry.value(), path))
    })
}

fn below<'a>(
    draft: &Draft,
    step: &'a str,
    node: &'a Node,
    path: &mut Vec<&'a str>,
) -> Option<CursorWord> {
    path.push(step);
    let found = match node.kind() {
        NodeKind::Mapping(mapping) => cursor_word(draft, mapping, path),
        NodeKind::Sequence(items) => items.iter().find_map(|item| below(draft, ITEM, item, path)),
        NodeKind::Scalar(scalar) => {
            at_word(draft, scalar.text(), node.span(), || values(draft, path))
        }
    };
    path.pop();
    found
}

fn at_word(
    draft: &Draft,
    word: &str,
    span: Span,
    names: impl FnOnce() -> Vec<Name>,
) -> Option<CursorWord> {
    if word.is_empty() || !draft.has_cursor(span) {
        return None;
    }
    // The span may include quotes or a tag. A word written with escapes is not found in it.
    let start = span.start() + draft.sink.sources().slice(span).rfind(word)?;
    let inside = Span::new(span.source(), start..start + word.len());
    Some(CursorWord {
        start: draft.outer_range(inside).start,
        word: word.to_owned(),
        names: names(),
    })
}

fn keys(draft: &Draft, path: &[&str]) -> Vec<Name> {
    match path {
        ["Parameters"] => parameters(draft),
        ["Outputs"] => exposed(draft).flat_map(|it| draft.outputs(it)).collect(),
        _ => json_schema::keys(path),
    }
}

fn values(draft: &Draft, path: &[&str]) -> Vec<Name> {
    match path {
        [_, _, .., "Ref"] => {
            let pseudo = PseudoParameter::ALL
                .iter()
                .filter_map(|pseudo| pseudo.reference);
            let pseudo = pseudo.map(|name| Name::new(name, NameKind::Constant));
            parameters(draft).into_iter().chain(pseudo).collect()
        }
        ["Metadata", _, "Hidden", ITEM]
        | ["Metadata", _, "ParameterGroups", ITEM, "Parameters", ITEM] => parameters(draft),
        ["Rules", _, "RuleCondition"] | ["Rules", _, "Assertions", ITEM, "Assert"] => {
            entries(draft, "Conditions")
        }
        ["Rules" | "Conditions", _, .., "Condition"] => entries(draft, "Conditions"),
        _ => json_schema::values(path),
    }
}

/// The variables that are parameters.
fn parameters(draft: &Draft) -> Vec<Name> {
    let mut names: Vec<Name> = Vec::new();
    let root = draft.template.modules.root();
    for module in exposed(draft) {
        for (name, variable) in &module.variables {
            let is_parameter = if module.directory.is_empty() {
                !name.starts_with(PseudoParameter::PREFIX)
            } else {
                root.is_some_and(|root| !root.variables.contains_key(name))
                    && draft.interface.parameters.get(name).is_some()
            };
            names.extend(is_parameter.then(|| draft.variable(variable)));
        }
    }
    names
}

/// The root module and the modules that it calls directly. ROS sections can refer only to these.
fn exposed(draft: &Draft) -> impl Iterator<Item = &Module> {
    let modules = &draft.template.modules;
    modules.iter().filter(|module| {
        let mut calls = modules.root().into_iter().flat_map(|it| it.calls.values());
        module.directory.is_empty()
            || calls.any(|call| call.source.directory() == Some(&module.directory))
    })
}

/// The keys of a section.
pub(super) fn entries(draft: &Draft, section: &str) -> Vec<Name> {
    let mapping = draft.root.get(section).and_then(Node::as_mapping);
    let entries = mapping.into_iter().flat_map(Mapping::iter);
    entries
        .map(|entry| {
            Name::new(entry.key(), NameKind::Value)
                .detailed(format!("in {section}"))
                .defined_at(Some(draft.outer_range(entry.key_span())))
        })
        .collect()
}
