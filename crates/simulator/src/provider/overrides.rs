//! The delays, failures and fixed values that the user has configured for one resource or data
//! source.

use std::time::Duration;

use rostf_engine::simulation::{ProviderCall, SELECTORS_ATTRIBUTE, Selector, SimulatedBehaviour};
use rostf_template::ResourceMode;
use rostf_template::schema::Block;

use crate::fixed_value::parse_fixed_value;
use crate::value::Value;

pub(super) struct Overrides<'a> {
    behaviour: &'a SimulatedBehaviour,
    matched: Vec<&'a Selector>,
}

impl<'a> Overrides<'a> {
    pub(super) fn for_object(
        behaviour: &'a SimulatedBehaviour,
        kind: (ResourceMode, &str),
        object: &Value,
    ) -> Self {
        let addresses = object.get(SELECTORS_ATTRIBUTE).elements();
        let is_match = |selector: &&Selector| match selector {
            Selector::Type(..) => selector.selected_type() == kind,
            Selector::Address(_) => addresses.contains(&Value::String(selector.to_string())),
        };
        Self {
            behaviour,
            matched: behaviour.selectors().filter(is_match).collect(),
        }
    }

    pub(super) fn delay(&self) -> Option<Duration> {
        let delays = self.behaviour.delays.iter();
        let last = delays
            .rev()
            .find(|it| self.matched.contains(&&it.selector))?;
        Some(Duration::from_millis(last.milliseconds))
    }

    /// The selector that makes `step` fail, if any. A failure that names no step applies to every
    /// step except deletion.
    pub(super) fn failure(&self, step: ProviderCall) -> Option<&'a Selector> {
        let failures = self.behaviour.faults.iter();
        failures
            .filter(|it| {
                it.step
                    .map_or(step != ProviderCall::Delete, |only| only == step)
            })
            .map(|failure| &failure.selector)
            .find(|selector| self.matched.contains(selector))
    }

    /// Sets the fixed values in `object`, except for attributes that `config` sets.
    pub(super) fn apply_fixed_values(&self, block: &Block, config: &Value, object: &mut Value) {
        for fixed in &self.behaviour.fixed {
            if self.matched.contains(&&fixed.selector)
                && *config.get(&fixed.attribute) == Value::Null
                && let Ok(value) = parse_fixed_value(block, fixed)
            {
                object.replace(&fixed.attribute, value);
            }
        }
    }
}
