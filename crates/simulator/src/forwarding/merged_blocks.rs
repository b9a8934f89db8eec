//! Corrects a plan in which the provider has merged several blocks of a set into one.
//!
//! The plugin SDK identifies the blocks of a set by a hash, in which all unknown values are equal.
//! Once the values are known there are more blocks than were planned, which the engine refuses.

use rostf_template::schema::{Block, Nesting};

use crate::value::Value;

/// Makes each set of blocks unknown that has fewer elements in `planned` than in `config`.
pub(super) fn hide_merged_blocks(block: &Block, config: &Value, planned: &mut Value) {
    for (name, nested) in &block.blocks {
        let written = config.get(name);
        let Some(planned) = planned.get_mut(name).filter(|_| written.has_unknown()) else {
            continue;
        };
        let is_set = nested.nesting == Nesting::Set;
        match planned {
            Value::List(elements) if is_set && elements.len() < written.elements().len() => {
                *planned = Value::unknown();
            }
            // The elements of a larger set cannot be paired with those of the configuration.
            Value::List(elements) if !is_set || elements.len() == 1 => {
                for (written, planned) in written.elements().iter().zip(elements) {
                    hide_merged_blocks(&nested.block, written, planned);
                }
            }
            single => hide_merged_blocks(&nested.block, written, single),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_set_that_has_lost_elements_becomes_unknown() {
        let servers = json!({"nesting_mode": "set", "block": {}});
        let block = json!({"block_types": {"servers": servers}});
        let block: Block = serde_json::from_value(block).unwrap();
        let object = |name: &str, value| Value::Map([(name.to_owned(), value)].into());
        let group = |size| {
            let server = object("id", Value::unknown());
            object("servers", Value::List(vec![server; size]))
        };
        for (size, expected) in [(2, group(2)), (1, object("servers", Value::unknown()))] {
            let mut planned = group(size);
            hide_merged_blocks(&block, &group(2), &mut planned);
            assert_eq!(planned, expected);
        }
    }
}
