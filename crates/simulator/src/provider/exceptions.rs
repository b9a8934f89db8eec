//! The part of a simulation's behaviour that concerns one object.

use std::time::Duration;

use rostf_engine::simulation::{Behaviour, SELECTORS_ATTRIBUTE, Selector, Step};
use rostf_template::ResourceMode;
use rostf_template::schema::Block;

use crate::values::{Value, fixed_value};

pub(super) struct Exceptions<'a> {
    behaviour: &'a Behaviour,
    met: Vec<&'a Selector>,
}

impl<'a> Exceptions<'a> {
    pub(super) fn of(behaviour: &'a Behaviour, kind: (ResourceMode, &str), object: &Value) -> Self {
        let addresses = object.get(SELECTORS_ATTRIBUTE).elements();
        let is_met = |selector: &&Selector| match selector {
            Selector::Type(..) => selector.selected_type() == kind,
            Selector::Address(_) => addresses.contains(&Value::String(selector.to_string())),
        };
        Self {
            behaviour,
            met: behaviour.selectors().filter(is_met).collect(),
        }
    }

    pub(super) fn delay(&self) -> Option<Duration> {
        let delays = self.behaviour.delays.iter();
        let last = delays.rev().find(|it| self.met.contains(&&it.selector))?;
        Some(Duration::from_millis(last.milliseconds))
    }

    pub(super) fn fault(&self, step: Step) -> Option<&'a Selector> {
        let faults = self.behaviour.faults.iter();
        faults
            .filter(|it| it.step.map_or(step != Step::Delete, |only| only == step))
            .map(|fault| &fault.selector)
            .find(|selector| self.met.contains(selector))
    }

    /// Sets the fixed values in `object`, but for those that its configuration sets.
    pub(super) fn fix(&self, block: &Block, config: &Value, object: &mut Value) {
        for fixed in &self.behaviour.fixed {
            if self.met.contains(&&fixed.selector)
                && *config.get(&fixed.attribute) == Value::Null
                && let Ok(value) = fixed_value(block, fixed)
            {
                object.replace(&fixed.attribute, value);
            }
        }
    }
}
