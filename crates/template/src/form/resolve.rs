//! Recomputes the visibility and the computed values of all fields until nothing changes.

use serde_json::Value;

use super::adjust::{Origin, adjust, is_visible};
use super::input::Input;
use super::scope::{FormState, Scope};
use super::spec::FieldSpec;
use super::{Entries, Fallback, FormContext, Listings};
use crate::check::Compiled;
use crate::language::parameter::Parameter;

/// One round resolves every field that depends only on earlier fields. Fields that depend on each
/// other in a cycle keep their values from the last round.
const MAX_ROUNDS: usize = 8;

/// The fields of all parameters in the form.
pub(super) struct ParameterFields<'a> {
    pub(super) list: Vec<ParameterField<'a>>,
    pub(super) state: FormState<'a>,
}

pub(super) struct ParameterField<'a> {
    pub(super) parameter: &'a Parameter,
    pub(super) spec: FieldSpec,
    pub(super) input: Input,
    pub(super) visible: bool,
    pub(super) fallback: Fallback,
    /// Whether a `*.auto.tfvars` file sets the value. The field only shows it.
    pub(super) is_fixed: bool,
    /// The value that the controls produce from the initial value without any edit.
    pub(super) untouched: Option<Value>,
    /// Whether the initial value is the stack's current value.
    pub(super) is_previous: bool,
    /// Whether the stack's own values hide the field, so that the user has not hidden it.
    pub(super) was_hidden: bool,
    origin: Origin,
    /// The preset's value of a secret field. The control cannot show that value, so it is submitted
    /// if the control is left empty.
    pub(super) preset_secret: Option<Value>,
}

impl<'a> ParameterFields<'a> {
    pub(super) fn resolve(
        template: &'a Compiled,
        shown: impl Iterator<Item = &'a Parameter>,
        entries: &Entries,
        context: FormContext<'a>,
        listings: &'a Listings,
    ) -> Self {
        let mut state = FormState::new(template, context, listings);
        for parameter in template.parameters() {
            let spec = FieldSpec::of(parameter);
            let value = (start(parameter, &spec, context), spec.contains_secret());
            state.values.insert(parameter.name(), value);
        }
        let mut list: Vec<_> = shown
            .map(|it| ParameterField::new(it, entries, state.scope()))
            .collect();
        for slot in &list {
            slot.publish(&mut state);
        }
        for _ in 0..MAX_ROUNDS {
            let mut has_changed = false;
            for slot in &mut list {
                match slot.is_fixed {
                    true => slot.input.visible = is_visible(&slot.spec, state.scope()),
                    false => adjust(&mut slot.input, &slot.spec, state.scope(), slot.origin),
                }
                slot.visible = slot.input.visible;
                has_changed |= slot.publish(&mut state);
            }
            if !has_changed {
                break;
            }
        }
        Self { list, state }
    }
}

impl<'a> ParameterField<'a> {
    /// `scope` has the initial values of all parameters.
    fn new(parameter: &'a Parameter, entries: &Entries, scope: Scope<'_>) -> Self {
        let context = scope.state.context;
        let mut spec = FieldSpec::of(parameter);
        let start = start(parameter, &spec, context);
        let is_fixed = parameter.fallbacks.auto_tfvars.is_some();
        let previous = context.previous.iter().find(|it| it.name == spec.name);
        let preset = context.preset.and_then(|it| it.values.get(&spec.name));
        let preset_secret = preset.filter(|_| spec.is_secret && previous.is_none() && !is_fixed);
        spec.default = preset_secret.cloned().or(spec.default);
        let read = |entries| Input::read(&spec, format!("p.{}", spec.name), entries, &start);
        let nothing = Entries::default();
        let mut untouched = read(&nothing).value(&spec);
        let mut input = read(if is_fixed { &nothing } else { entries });
        if is_fixed {
            input.mark_overwritten();
        }
        let is_previous =
            previous.is_some_and(|it| !it.is_ambiguous()) && preset.is_none() && !is_fixed;
        let mut origin = Origin::default();
        if is_previous {
            let is_edited = input.value(&spec) != untouched;
            let opened = |origin| {
                let mut input = read(&nothing);
                adjust(&mut input, &spec, scope, origin);
                input.visible = true;
                input.value(&spec)
            };
            untouched = opened(Origin {
                is_unlisted: true,
                ..Origin::STACK
            });
            let is_unlisted = opened(Origin::STACK) != untouched;
            origin = Origin {
                is_stack: !is_edited,
                is_unlisted,
            };
        }
        Self {
            fallback: match previous {
                _ if is_fixed => Fallback::Nothing,
                Some(previous) if previous.masked || spec.is_secret => Fallback::Kept,
                _ if spec.has_default() => Fallback::Default,
                _ => Fallback::Nothing,
            },
            was_hidden: is_previous && !is_visible(&spec, scope),
            is_previous,
            origin,
            visible: true,
            is_fixed,
            preset_secret: preset_secret.cloned(),
            parameter,
            spec,
            input,
            untouched,
        }
    }

    /// Whether the controls are the same as when the form was opened.
    pub(super) fn is_untouched(&self) -> bool {
        self.input.value(&self.spec) == self.untouched && !self.input.is_edited(&self.spec)
    }

    /// Makes this field's value available to other fields. Returns true if the value changed.
    fn publish(&self, state: &mut FormState<'a>) -> bool {
        let value = match self.was_hidden && !self.visible {
            true => Some(self.input.initial.clone()),
            false => self.input.value(&self.spec).or(self.spec.default.clone()),
        };
        let value = (value.unwrap_or_default(), self.spec.contains_secret());
        state.values.insert(self.parameter.name(), value.clone()) != Some(value)
    }
}

/// A field's initial value: the preset's value, or else the stack's value, or else the default.
fn start(parameter: &Parameter, spec: &FieldSpec, context: FormContext<'_>) -> Value {
    let default = || spec.default.clone().unwrap_or_default();
    let preset = context.preset.and_then(|it| it.values.get(&spec.name));
    let previous = context.previous.iter().find(|it| it.name == spec.name);
    match (preset, previous) {
        _ if parameter.fallbacks.auto_tfvars.is_some() => default(),
        (Some(value), _) => spec.kind.convert(value).unwrap_or_else(|_| value.clone()),
        (None, Some(previous)) => previous.to_value(spec.kind),
        (None, None) => default(),
    }
}
