//! Chooses each field's control, and finds the errors that only the form can detect.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::choice::OptionList;
use super::input::{Content, Input, InputRow, text_of};
use super::layout::items;
use super::resolve::{ParameterField, ParameterFields};
use super::scope::{Scope, control_text};
use super::spec::{FieldSpec, Shape};
use super::{Control, Entries, Fallback, Field, FieldError, Listing, Picker, Row, recipe};
use crate::base::json::integer;
use crate::base::text::Text;
use crate::language::parameter::Constraints;
use crate::language::parameter_type::{ParameterType, boolean};

pub(super) fn field(
    slot: &ParameterField<'_>,
    slots: &ParameterFields<'_>,
    entries: &Entries,
) -> Field {
    let builder = FieldBuilder {
        scope: slots.state.scope(),
        entries,
        fallback: Some(slot.fallback),
        locked: slot.is_fixed,
        is_fixed: slot.is_fixed,
        is_previous: slot.is_previous,
        is_stored: slot.is_previous && slot.is_untouched(),
        is_in_edited_list: false,
        is_left_out: false,
        is_hidden: false,
        list: None,
    };
    builder.field(&slot.input, &slot.spec)
}

/// Whether an empty field is an error. `is_whole` is false for a nested field.
fn needs_value(spec: &FieldSpec, is_whole: bool) -> bool {
    match spec.shape {
        // A change of region clears a default zone, and empty text cannot take its place.
        Shape::Leaf if spec.widget_name() == "ZoneId" && spec.has_default() => true,
        _ if spec.default.is_some() => false,
        // A nested string may be empty, unless it is secret: a secret field can look empty while it
        // has a value.
        Shape::Leaf => is_whole || spec.is_secret || spec.kind != ParameterType::String,
        Shape::Record(_) => false,
        Shape::Several | Shape::List(_) | Shape::Map(_) => {
            spec.keys.get("MinLength").and_then(integer) > Some(0)
        }
    }
}

/// Whether the field started with a value that is neither empty nor its default.
fn has_own_initial(input: &Input, spec: &FieldSpec) -> bool {
    let initial = &input.initial;
    !initial.is_null() && initial != "" && spec.default.as_ref() != Some(initial)
}

/// Builds a [`Field`], with the state that the field inherits from its parent fields.
#[derive(Clone, Copy)]
struct FieldBuilder<'a> {
    scope: Scope<'a>,
    entries: &'a Entries,
    /// `Some` for a parameter's own field, and `None` for a nested field.
    fallback: Option<Fallback>,
    locked: bool,
    is_fixed: bool,
    /// Whether the parameter started with the stack's value.
    is_previous: bool,
    /// Whether it still has that value, in which an empty part is not missing.
    is_stored: bool,
    /// Whether the field is inside a list that was edited, and whose secrets are therefore not kept.
    is_in_edited_list: bool,
    /// Whether the field is inside an optional object that is still empty.
    is_left_out: bool,
    is_hidden: bool,
    /// For an item, its list. A list that is a picker offers its choices for each item.
    list: Option<&'a FieldSpec>,
}

impl FieldBuilder<'_> {
    fn field(mut self, input: &Input, spec: &FieldSpec) -> Field {
        let scope = self.scope;
        let flag = |key| scope.flag(spec.setting(key)).unwrap_or(spec.is_set(key));
        self.locked |= flag("ReadOnly");
        self.is_hidden |= !input.visible;
        let is_whole = self.fallback.is_some();
        let fallback = self.fallback(input, spec);
        let is_kept = fallback == Fallback::Kept;
        let is_covered = is_kept || (spec.is_secret && fallback == Fallback::Default);
        let is_needed = flag("Required")
            || (needs_value(spec, is_whole) && !self.is_stored)
            || self.loses_secret(input, spec);
        let required = is_needed && !is_covered && !self.is_left_out && !self.is_fixed;
        let stays_empty = is_kept || self.is_fixed || (self.is_stored && input.is_blank());

        let limits = self.limits(spec);
        let (mut faults, mut authored_faults) = (Vec::new(), Vec::new());
        let is_typed = !input.is_blank() && !self.is_fixed;
        if required && (input.is_blank() || input.is_left_out(spec)) {
            faults.push(FieldError::Missing);
        } else if let Some(value) = input.value(spec).filter(|_| is_typed) {
            if let Some(problem) = self.constraint_problem(input, spec, &limits, &value) {
                let advice = self.text(spec, "ConstraintDescription");
                authored_faults.extend(advice.clone());
                let message = advice.unwrap_or_else(|| format!("the value {problem}"));
                faults.push(FieldError::Refused(message));
            }
            faults.extend(self.exclusion_error(spec, &value));
            faults.extend(self.confirmation(input, spec));
        }
        let text = |key| self.text(spec, key);
        let default = spec
            .default
            .as_ref()
            .filter(|_| spec.kind == ParameterType::Number);
        let control = self.control(input, spec, &limits, required);
        let listing = self.listing(spec, &control);
        let own_default = spec.default.as_ref().filter(|_| listing.is_some());
        let has_defaults = Input::of_absent_object(spec).is_some_and(|it| !it.is_blank());
        let mut captions = spec.captions(self.language());
        if let Some(list) = self.list.filter(|_| captions.is_empty()) {
            captions = list.captions(self.language());
        }
        let locale_key = spec.locale_key().or_else(|| self.list?.locale_key());
        Field {
            locale_key: locale_key.unwrap_or_default().to_owned(),
            captions,
            default_choice: (own_default.map(|it| text_of(spec, it))).filter(|it| !it.is_empty()),
            listing,
            region: input.region.clone(),
            is_set: has_defaults.then_some(input.is_set),
            is_fixed: self.is_fixed && is_whole,
            entry: input.entry.clone(),
            name: spec.name.clone(),
            label: text("Label").unwrap_or_else(|| spec.name.clone()),
            description: text("Description"),
            placeholder: text("Placeholder")
                .or(default.map(|default| text_of(spec, default)))
                .unwrap_or_default(),
            visible: input.visible,
            required,
            locked: self.locked,
            control,
            faults,
            authored_faults,
            overwritten: input.overwritten,
            computed: input.computed.clone(),
            recipe: recipe::of(spec, scope).filter(|_| !stays_empty),
        }
    }

    /// Whether the field is a secret that must be typed again, because its list was edited.
    fn loses_secret(&self, input: &Input, spec: &FieldSpec) -> bool {
        self.is_in_edited_list && spec.is_secret && has_own_initial(input, spec)
    }

    /// What applies if the field is left empty. A nested secret keeps its initial value.
    fn fallback(&self, input: &Input, spec: &FieldSpec) -> Fallback {
        let has_initial = has_own_initial(input, spec);
        match self.fallback {
            Some(own) => own,
            None if !spec.is_secret || self.loses_secret(input, spec) => Fallback::Nothing,
            None if self.is_stored || (self.is_previous && has_initial) => Fallback::Kept,
            None if has_initial || spec.has_default() => Fallback::Default,
            None => Fallback::Nothing,
        }
    }

    fn listing(&self, spec: &FieldSpec, control: &Control) -> Option<Listing> {
        if !matches!(control, Control::Line(_)) || self.is_hidden || self.locked {
            return None;
        }
        let (scope, state) = (self.scope, self.scope.state);
        let picker = Picker::live(spec, scope).or_else(|| Picker::live(self.list?, scope))?;
        let unanswered = picker.query().filter(|it| !state.listings.contains_key(it));
        state.unanswered.borrow_mut().extend(unanswered.cloned());
        picker.choices_in(state)
    }

    fn language(&self) -> &str {
        self.scope.state.context.language
    }

    fn text(&self, spec: &FieldSpec, key: &str) -> Option<String> {
        let text = Text::from_json(spec.keys.get(key)?)?;
        Some(text.get(self.language()).to_owned()).filter(|text| !text.trim().is_empty())
    }

    /// The field's definition, with the `MinValue` and `MaxValue` that currently apply.
    fn limits(&self, spec: &FieldSpec) -> Map<String, Value> {
        let bound = |key: &str| Some((key.to_owned(), self.scope.selected(spec.setting(key))?));
        let mut limits = spec.keys.clone();
        limits.extend(["MinValue", "MaxValue"].into_iter().filter_map(bound));
        limits
    }

    /// Applies the constraints that `Compiled::review` does not know: those of nested fields, and
    /// computed bounds. The result completes the sentence "the value …".
    fn constraint_problem(
        &self,
        input: &Input,
        spec: &FieldSpec,
        limits: &Map<String, Value>,
        value: &Value,
    ) -> Option<String> {
        if self.fallback.is_some() && *limits == spec.keys {
            return None;
        }
        let typed = match &input.content {
            Content::Text(text) => Value::from(text.as_str()),
            _ => value.clone(),
        };
        Constraints::check_definition(limits, spec.kind, &typed, spec.is_secret).err()
    }

    fn exclusion_error(&self, spec: &FieldSpec, value: &Value) -> Option<FieldError> {
        let other = self.scope.conflicting_parameter(spec, value)?;
        let parameter = self.scope.state.template.parameter(other);
        let label = parameter.and_then(|parameter| parameter.label());
        let label = label.as_ref().map_or(other, |it| it.get(self.language()));
        Some(FieldError::SameAs(label.to_owned()))
    }

    fn confirmation(&self, input: &Input, spec: &FieldSpec) -> Option<FieldError> {
        if !spec.is_secret || !spec.is_set("Confirm") {
            return None;
        }
        match self.entries.get_prefixed("again", &input.entry) {
            None | Some("") => Some(FieldError::Unconfirmed),
            again => (again != self.entries.get(&input.entry)).then_some(FieldError::Mistyped),
        }
    }

    fn control(
        self,
        input: &Input,
        spec: &FieldSpec,
        limits: &Map<String, Value>,
        required: bool,
    ) -> Control {
        let inner = FieldBuilder {
            fallback: None,
            list: matches!(spec.shape, Shape::List(_)).then_some(spec),
            ..self
        };
        match (&input.content, &spec.shape) {
            (Content::Text(text), _) => self.text_control(input, text, spec, limits, required),
            (Content::Several(chosen), _) => {
                let option_list = OptionList::of(spec, self.scope);
                let choices = option_list
                    .map(|option_list| option_list.choices(spec, chosen, self.language()));
                Control::Several(choices.unwrap_or_default())
            }
            (Content::Record(parts), Shape::Record(fields)) => {
                let whole = input.content_value(spec);
                let inner = FieldBuilder {
                    is_left_out: self.is_left_out || !input.visible || input.is_left_out(spec),
                    scope: self
                        .scope
                        .within(whole.as_ref().unwrap_or(&Value::Null), spec),
                    ..inner
                };
                let parts = parts.iter().zip(fields);
                Control::Record(parts.map(|(part, spec)| inner.field(part, spec)).collect())
            }
            (Content::Rows(rows), Shape::List(item)) => {
                // An item that has come from a file can have a comma, and may keep it.
                let has_new_comma = |text: &str| {
                    spec.kind == ParameterType::CommaDelimitedList
                        && text.contains(',')
                        && !self.is_stored
                        && !items(Some(&input.initial)).iter().any(|it| it == text)
                };
                let inner = FieldBuilder {
                    is_in_edited_list: self.is_in_edited_list || input.is_edited(spec),
                    ..inner
                };
                (self.check_boxes(rows, spec))
                    .unwrap_or_else(|| inner.rows(rows, item, false, &has_new_comma))
            }
            (Content::Rows(rows), Shape::Map(item)) => inner.rows(rows, item, true, &|_| false),
            _ => Control::Record(Vec::new()),
        }
    }

    /// A multiple choice, if the list is a picker for which the operator has options.
    fn check_boxes(&self, rows: &[InputRow], spec: &FieldSpec) -> Option<Control> {
        if !spec.is_list_picker() {
            return None;
        }
        let texts = rows.iter().filter_map(|row| row.input.text());
        let chosen: Vec<_> = (texts.filter(|it| !it.is_empty()).map(str::to_owned)).collect();
        let option_list = OptionList::of(spec, self.scope)?;
        (option_list.check_boxes(spec, &chosen, self.language())).map(Control::Several)
    }

    fn rows(
        self,
        rows: &[InputRow],
        item: &FieldSpec,
        is_keyed: bool,
        has_new_comma: &dyn Fn(&str) -> bool,
    ) -> Control {
        let mut keys = HashSet::new();
        let row = |row: &InputRow| {
            let mut field = self.field(&row.input, item);
            if row.input.text().is_some_and(has_new_comma) {
                let message = "an item cannot contain a comma; add a row for each item";
                field.faults.push(FieldError::Refused(message.into()));
            }
            if is_keyed && row.key.is_empty() {
                field.faults = vec![FieldError::Missing];
            } else if is_keyed && !keys.insert(row.key.clone()) {
                field.faults.push(FieldError::RepeatedKey);
            }
            Row {
                id: row.id,
                key: is_keyed.then(|| row.key.clone()),
                field,
            }
        };
        Control::Rows(rows.iter().map(row).collect())
    }

    fn text_control(
        &self,
        input: &Input,
        text: &str,
        spec: &FieldSpec,
        limits: &Map<String, Value>,
        required: bool,
    ) -> Control {
        let widget = spec.widget();
        let is_code = spec.kind == ParameterType::Json || matches!(widget, "Json" | "Code");
        let is_long =
            is_code || spec.is_set("TextArea") || matches!(widget, "TextArea" | "FileContent");
        if spec.is_secret {
            return Control::Secret {
                confirm: spec.is_set("Confirm"),
                is_long,
                fallback: self.fallback(input, spec),
            };
        }
        let mut option_list = OptionList::of(spec, self.scope).filter(|it| it.is_usable(spec));
        if spec.kind == ParameterType::Boolean {
            let is_free = option_list
                .as_ref()
                .is_none_or(|it| it.has("true") && it.has("false"));
            let is_plain = is_free && !self.locked && spec.setting("ValueLabelMapping").is_none();
            match boolean(&text.into()) {
                Some(is_on) if is_plain && spec.has_default() => return Control::Switch(is_on),
                _ => option_list = option_list.or(Some(OptionList::of_booleans())),
            }
        }
        if let Some(option_list) = option_list {
            let mut chosen = vec![text.to_owned()];
            // Add an empty option, so that the user can clear an optional field.
            if !required && !spec.has_default() && !text.is_empty() {
                chosen.insert(0, String::new());
            }
            let mut choices = option_list.choices(spec, &chosen, self.language());
            choices
                .iter_mut()
                .for_each(|it| it.chosen = it.value == text);
            choices.retain(|choice| choice.chosen || !self.locked);
            return Control::Select(choices);
        }
        let bound = |key| limits.get(key).filter(|it| !it.is_null()).map(control_text);
        let text = text.to_owned();
        if spec.kind == ParameterType::Number {
            let (min, max) = (bound("MinValue"), bound("MaxValue"));
            return Control::Number { text, min, max };
        }
        let had_lines = (spec.default.as_ref()).is_some_and(|it| control_text(it).contains('\n'));
        if !is_long && !had_lines && !text.contains('\n') {
            return Control::Line(text);
        }
        let suffixes = spec.setting("AcceptFileSuffixes").map(control_text);
        Control::Area {
            text,
            is_code,
            file: (widget == "FileContent").then(|| suffixes.unwrap_or_default()),
        }
    }
}
