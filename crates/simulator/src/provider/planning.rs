//! What an object will be, given its configuration and what it is.
//!
//! The engine proposes an answer, but drops what was computed inside a set of blocks, which would
//! show as a change for ever.

use rostf_template::schema::{Block, NestedBlock, Nesting, ValueType};

use crate::values::Value;

/// The configuration, with each computed attribute that it leaves out as it was, or else unknown.
pub(super) fn plan(block: &Block, config: &Value, prior: &Value) -> Value {
    let mut planned = config.clone();
    for (name, attribute) in &block.attributes {
        if attribute.computed && *config.get(name) == Value::Null {
            let kept = (*prior != Value::Null).then(|| prior.get(name).clone());
            planned.replace(name, kept.unwrap_or_else(Value::unknown));
        }
    }
    for (name, nested) in &block.blocks {
        planned.replace(name, plan_blocks(nested, config.get(name), prior.get(name)));
    }
    planned
}

fn plan_blocks(nested: &NestedBlock, config: &Value, prior: &Value) -> Value {
    let block = &nested.block;
    match (nested.nesting, config) {
        // Such a value is wrapped together with its type.
        _ if nested.value_type() == ValueType::Dynamic => config.clone(),
        (Nesting::Single | Nesting::Group, _) => plan(block, config, prior),
        (Nesting::Map, Value::Map(entries)) => {
            let entry = |(key, it): (&String, _)| (key.clone(), plan(block, it, prior.get(key)));
            Value::Map(entries.iter().map(entry).collect())
        }
        (Nesting::List, Value::List(elements)) => {
            let before = prior
                .elements()
                .iter()
                .chain([&Value::Null].into_iter().cycle());
            let pairs = elements.iter().zip(before);
            Value::List(pairs.map(|(it, before)| plan(block, it, before)).collect())
        }
        (Nesting::Set, Value::List(elements)) => {
            Value::List(plan_set(block, elements, prior.elements()))
        }
        _ => config.clone(),
    }
}

/// An element has no identity. It continues one that it would leave unchanged, or else is new.
fn plan_set(block: &Block, elements: &[Value], prior: &[Value]) -> Vec<Value> {
    let mut unclaimed: Vec<_> = prior.iter().map(|it| (it, it.sorted())).collect();
    // An element that sets less may fit what another needs, so it chooses later.
    let mut elements: Vec<_> = elements.iter().collect();
    elements.sort_by_key(|element| element.count_nulls());
    let continued = |element| {
        let is_unchanged =
            |(before, sorted): &(&Value, Value)| plan(block, element, before).sorted() == *sorted;
        let found = unclaimed.iter().position(is_unchanged);
        let before = found.map_or(&Value::Null, |at| unclaimed.swap_remove(at).0);
        plan(block, element, before)
    };
    elements.into_iter().map(continued).collect()
}
