//! The two checks that engines leave to the provider: a required argument must not be null, and a
//! read-only attribute must not be set.

use rostf_template::schema::{Block, Nesting, ValueType};

use crate::protocol::messages::{Diagnostic, PathStep};
use crate::value::Value;

pub(super) fn validate(block: &Block, config: &Value) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    check(block, config, &[], &mut diagnostics);
    diagnostics
}

fn check(block: &Block, config: &Value, path: &[PathStep], diagnostics: &mut Vec<Diagnostic>) {
    if !matches!(config, Value::Map(_)) {
        return;
    }
    let path_to = |name: &String| with_step(path, |step| step.name = Some(name.clone()));
    for (name, attribute) in &block.attributes {
        let (summary, detail) = match config.get(name) {
            Value::Null if attribute.required => {
                ("Missing required argument", "is required, but it is null")
            }
            Value::Null => continue,
            _ if attribute.is_read_only() => ("Read-only attribute", "is set by the provider"),
            _ => continue,
        };
        let detail = format!("`{name}` {detail}.");
        diagnostics.push(Diagnostic::error(summary, detail, &path_to(name)));
    }
    for (name, nested) in &block.blocks {
        let (path, block) = (path_to(name), &nested.block);
        match (nested.nesting, config.get(name)) {
            _ if nested.value_type() == ValueType::Dynamic => {}
            (Nesting::Map, Value::Map(entries)) => {
                for (key, entry) in entries {
                    let path = with_step(&path, |step| step.key = Some(key.clone()));
                    check(block, entry, &path, diagnostics);
                }
            }
            (Nesting::List, Value::List(elements)) => {
                for (element, index) in elements.iter().zip(0..) {
                    let path = with_step(&path, |step| step.index = Some(index));
                    check(block, element, &path, diagnostics);
                }
            }
            // A protocol path cannot name an element of a set. The engine reports the error at the
            // first block of the set.
            (_, Value::List(elements)) => {
                (elements.iter()).for_each(|element| check(block, element, &path, diagnostics));
            }
            (_, single) => check(block, single, &path, diagnostics),
        }
    }
}

fn with_step(path: &[PathStep], set: impl FnOnce(&mut PathStep)) -> Vec<PathStep> {
    let mut step = PathStep::default();
    set(&mut step);
    [path, &[step]].concat()
}
