//! Plans the new state of an object from its configuration and its prior state.
//!
//! The state that the engine proposes is not used. It drops the computed values inside a set of
//! blocks, so every later plan would show a change.

use std::collections::BTreeSet;

use rostf_template::schema::{Block, NestedBlock, Nesting, ValueType};

use crate::value::Value;

/// Returns the configuration with its unset computed attributes filled in. Each keeps its prior
/// value, or is unknown if the object is new.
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

/// The computed attributes that `config` leaves unset, in the resource and in its nested blocks. An
/// attribute of a nested block is named `block.attribute`.
pub(super) fn unset_computed(
    block: &Block,
    config: &Value,
    is_unset: fn(&Value) -> bool,
) -> BTreeSet<String> {
    let attributes = block.attributes.iter();
    let unset = attributes.filter(|(name, it)| it.computed && is_unset(config.get(name)));
    let mut names: BTreeSet<_> = unset.map(|(name, _)| name.clone()).collect();
    for (kind, nested) in &block.blocks {
        let elements = config.get(kind).elements().iter();
        let inner = elements.flat_map(|element| unset_computed(&nested.block, element, is_unset));
        names.extend(inner.map(|name| format!("{kind}.{name}")));
    }
    names
}

fn plan_blocks(nested: &NestedBlock, config: &Value, prior: &Value) -> Value {
    let block = &nested.block;
    match (nested.nesting, config) {
        // A value of dynamic type is wrapped with its type, so it does not have the structure of
        // the block.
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

/// Plans a set, whose elements have no key. A configured element is matched with a prior element if
/// the plan for that pair equals the prior element. A configured element without a match is new.
fn plan_set(block: &Block, elements: &[Value], prior: &[Value]) -> Vec<Value> {
    let mut unmatched: Vec<_> = prior.iter().map(|it| (it, it.sorted())).collect();
    // An element with more unset attributes can match more prior elements, so it is matched later.
    let mut elements: Vec<_> = elements.iter().collect();
    elements.sort_by_key(|element| element.count_nulls());
    let plan_element = |element| {
        let is_unchanged =
            |(before, sorted): &(&Value, Value)| plan(block, element, before).sorted() == *sorted;
        let found = unmatched.iter().position(is_unchanged);
        let before = found.map_or(&Value::Null, |at| unmatched.swap_remove(at).0);
        plan(block, element, before)
    };
    elements.into_iter().map(plan_element).collect()
}
