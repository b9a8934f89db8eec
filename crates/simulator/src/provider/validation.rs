//! The two faults that engines leave for the provider to find.

use rostf_template::schema::{Block, Nesting, ValueType};

use crate::protocol::messages::{Diagnostic, PathStep};
use crate::values::Value;

pub(super) fn faults(block: &Block, config: &Value) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    check(block, config, &[], &mut faults);
    faults
}

fn check(block: &Block, config: &Value, path: &[PathStep], faults: &mut Vec<Diagnostic>) {
    if !matches!(config, Value::Map(_)) {
        return;
    }
    let to = |name: &String| extended(path, |step| step.name = Some(name.clone()));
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
        faults.push(Diagnostic::error(summary, detail, &to(name)));
    }
    for (name, nested) in &block.blocks {
        let (path, block) = (to(name), &nested.block);
        match (nested.nesting, config.get(name)) {
            _ if nested.value_type() == ValueType::Dynamic => {}
            (Nesting::Map, Value::Map(entries)) => {
                for (key, entry) in entries {
                    let path = extended(&path, |step| step.key = Some(key.clone()));
                    check(block, entry, &path, faults);
                }
            }
            (Nesting::List, Value::List(elements)) => {
                for (element, index) in elements.iter().zip(0..) {
                    let path = extended(&path, |step| step.index = Some(index));
                    check(block, element, &path, faults);
                }
            }
            // The protocol has no step into a set, and the engine takes the first block for it.
            (_, Value::List(elements)) => {
                (elements.iter()).for_each(|element| check(block, element, &path, faults));
            }
            (_, single) => check(block, single, &path, faults),
        }
    }
}

fn extended(path: &[PathStep], set: impl FnOnce(&mut PathStep)) -> Vec<PathStep> {
    let mut step = PathStep::default();
    set(&mut step);
    [path, &[step]].concat()
}
