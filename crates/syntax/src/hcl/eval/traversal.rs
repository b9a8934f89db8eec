use serde_json::Value;

use super::template::normalized;
use super::{Evaluated, Evaluator, invalid};
use crate::hcl::ast::{Expr, Ident, Step};
use crate::hcl::types::{describe, to_number, to_string};
use crate::limits::MAX_DEPTH;
use crate::source::Span;

impl<'a> Evaluator<'a> {
    pub(super) fn traversal(&mut self, base: &'a Expr, steps: &'a [Step]) -> Evaluated {
        let value = self.value(base)?;
        self.follow(value, steps)
    }

    fn follow(&mut self, mut value: Value, mut steps: &'a [Step]) -> Evaluated {
        while let Some((step, rest)) = steps.split_first() {
            self.charge(0)?;
            let is_dotted =
                |step: &&Step| matches!(step, Step::Attribute(_) | Step::LegacyIndex(_));
            let reach = match step {
                Step::FullSplat(_) => rest.len(),
                Step::AttributeSplat(_) => rest.iter().take_while(is_dotted).count(),
                _ => 0,
            };
            value = match step {
                Step::Attribute(name) => attribute(value, name),
                Step::Index(key) => index(value, &self.value(key)?, key.span),
                Step::LegacyIndex(key) => index(value, &self.number(key)?, key.span),
                Step::FullSplat(_) | Step::AttributeSplat(_) => self.splat(value, &rest[..reach]),
            }?;
            steps = &rest[reach..];
        }
        Ok(value)
    }

    /// Applies a splat. Null is treated as an empty list, and any other non-list value as a list of
    /// one.
    fn splat(&mut self, value: Value, steps: &'a [Step]) -> Evaluated {
        let items = match value {
            Value::Null => Vec::new(),
            Value::Array(items) => items,
            single => vec![single],
        };
        if self.splats == MAX_DEPTH {
            return Err(self.too_deep());
        }
        self.splats += 1;
        let results: Evaluated = items.into_iter().map(|v| self.follow(v, steps)).collect();
        self.splats -= 1;
        self.charged(results?)
    }
}

fn attribute(value: Value, name: &Ident) -> Evaluated {
    if !value.is_object() {
        let message = format!("{} has no attributes", describe(&value));
        return Err(invalid(name.span, message));
    }
    index(value, &normalized(name.to_string()).into(), name.span)
}

fn index(mut value: Value, key: &Value, span: Span) -> Evaluated {
    let element = match &mut value {
        Value::Array(items) => {
            let position = to_number(key).map_err(|error| invalid(span, error))?;
            let position = position.to_i64().and_then(|at| usize::try_from(at).ok());
            position.and_then(|at| items.get_mut(at))
        }
        Value::Object(entries) => {
            entries.get_mut(&to_string(key).map_err(|error| invalid(span, error))?)
        }
        other => {
            let message = format!("{} has no elements", describe(other));
            return Err(invalid(span, message));
        }
    };
    let element = element.ok_or_else(|| invalid(span, "there is no such element"))?;
    Ok(element.take())
}
