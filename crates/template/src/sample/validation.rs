//! The `validation` blocks that apply to a parameter's value, in the root module and in the modules
//! that receive the value.

use rostf_syntax::hcl::{EvalError, Expr, Type};
use rostf_syntax::source::Span;
use serde_json::{Value, json};

use super::candidates::Hints;
use super::functions;
use crate::check::Compiled;
use crate::language::parameter::Parameter;
use crate::module::{Module, Modules};

/// This limit is needed because module calls may form a cycle or a very large tree.
const MAX_VARIABLES: usize = 64;

pub(super) struct Validation<'a> {
    variable_type: &'a Type,
    /// Each condition, with the name of the variable in the condition's module.
    conditions: Vec<(&'a str, &'a Expr)>,
}

impl<'a> Validation<'a> {
    pub(super) fn of(compiled: &'a Compiled, parameter: &'a Parameter) -> Self {
        let modules = &compiled.template().modules;
        let mut pending = Vec::from_iter(modules.root().map(|root| (root, parameter.name())));
        let mut conditions = Vec::new();
        for _ in 0..MAX_VARIABLES {
            let Some((module, name)) = pending.pop() else {
                break;
            };
            let variable = module.variables.get(name).into_iter();
            let blocks = variable.flat_map(|it| it.block.body.blocks_of("validation"));
            let found = blocks.filter_map(|block| block.body.attribute("condition"));
            conditions.extend(found.map(|condition| (name, &condition.value)));
            pending.extend(receivers(modules, module, name));
        }
        Self {
            variable_type: parameter.variable_type(),
            conditions,
        }
    }

    /// Whether `value` passes all conditions. A condition is ignored if it reads another name or
    /// calls a function that is not implemented here.
    pub(super) fn accepts(&self, value: &Value) -> bool {
        let value = (self.variable_type.convert(value)).unwrap_or_else(|_| value.clone());
        self.conditions.iter().all(|(name, condition)| {
            let mut names_another = false;
            condition.references(&mut |reference| {
                names_another |= reference.attribute(0).is_none_or(|it| it.as_str() != *name);
            });
            let scope = vec![("var", json!({ *name: value }))];
            names_another
                || matches!(
                    condition.evaluate_with(scope, &functions::call),
                    Ok(Value::Bool(true)) | Err(EvalError::Unknown(_))
                )
        })
    }

    /// The items of the constant lists in the conditions, as in `contains(["a", "b"], var.x)`.
    pub(super) fn listed_values(&self) -> Vec<Value> {
        let mut values = Vec::new();
        for (_, condition) in &self.conditions {
            condition.walk(&mut |part| {
                if let Ok(Value::Array(items)) = part.evaluate() {
                    let is_new = |it: &Value| !it.is_null() && !values.contains(it);
                    let new: Vec<_> = items.into_iter().filter(is_new).collect();
                    values.extend(new);
                }
            });
        }
        values
    }

    pub(super) fn spans(&self) -> impl Iterator<Item = Span> {
        self.conditions.iter().map(|(_, condition)| condition.span)
    }

    pub(super) fn hints(&self) -> Hints {
        let mut hints = Hints::default();
        for (_, condition) in &self.conditions {
            condition.walk(&mut |part| part.evaluate().iter().for_each(|it| hints.add(it)));
        }
        hints
    }
}

/// The variables of called modules to which `module` passes `var.NAME` unchanged.
fn receivers<'a>(
    modules: &'a Modules,
    module: &'a Module,
    name: &'a str,
) -> impl Iterator<Item = (&'a Module, &'a str)> {
    let is_the_value = move |value: &Expr| {
        value.as_reference().is_some_and(|reference| {
            (reference.root.as_str(), reference.steps.len()) == ("var", 1)
                && reference.attribute(0).is_some_and(|it| it.as_str() == name)
        })
    };
    module.calls.values().flat_map(move |call| {
        let arguments = call.arguments().filter(move |it| is_the_value(&it.value));
        arguments.filter_map(move |it| Some((modules.called_by(call)?, it.name.as_str())))
    })
}
