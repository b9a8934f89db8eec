use serde_json::{Map, Value};

use super::template::normalized;
use super::{Evaluated, Evaluator, invalid};
use crate::hcl::ast::{Expr, ExprKind, For, ForClause, ObjectItem, ObjectKey};
use crate::hcl::types::{describe, to_bool, to_string};

impl<'a> Evaluator<'a> {
    pub(super) fn tuple(&mut self, items: &'a [Expr]) -> Evaluated {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.push(self.value(item)?);
        }
        Ok(Value::Array(values))
    }

    /// Evaluates an object. If two items have the same key, the later one is kept.
    pub(super) fn object(&mut self, items: &'a [ObjectItem]) -> Evaluated {
        let mut entries = Map::new();
        for item in items {
            let key = self.key(&item.key)?;
            entries.insert(key, self.value(&item.value)?);
        }
        Ok(Value::Object(entries))
    }

    fn key(&mut self, key: &'a ObjectKey) -> Evaluated<String> {
        match key {
            ObjectKey::Name(name) => {
                self.charge(name.len())?;
                Ok(normalized(name.to_string()))
            }
            ObjectKey::Expression(key) => {
                let text = self.primitive(key, to_string)?;
                if key.as_reference().is_some() && matches!(key.kind, ExprKind::Traversal(..)) {
                    let message = "a key that is a reference must stand in parentheses";
                    return Err(invalid(key.span, message));
                }
                Ok(text)
            }
        }
    }

    pub(super) fn for_expression(&mut self, each: &'a For) -> Evaluated {
        let mut items = Vec::new();
        let mut entries = Map::new();
        self.repeat(&each.clause, &mut |evaluator| {
            if let Some(condition) = &each.condition
                && !evaluator.primitive(condition, to_bool)?
            {
                return Ok(());
            }
            let value = evaluator.value(&each.value)?;
            match &each.key {
                Some(key) => evaluator.enter(&mut entries, key, value, each.groups)?,
                None => items.push(value),
            }
            Ok(())
        })?;
        Ok(match each.key {
            Some(_) => Value::Object(entries),
            None => Value::Array(items),
        })
    }

    fn enter(
        &mut self,
        entries: &mut Map<String, Value>,
        key: &'a Expr,
        value: Value,
        groups: bool,
    ) -> Evaluated<()> {
        let name = self.primitive(key, to_string)?;
        match entries.get_mut(&name) {
            Some(Value::Array(group)) if groups => group.push(value),
            Some(_) => {
                let message = "two elements give the same key; `...` after the value groups them";
                return Err(invalid(key.span, message));
            }
            None => {
                entries.insert(name, if groups { vec![value].into() } else { value });
            }
        }
        Ok(())
    }

    /// Runs `body` once for each element, with the clause's names bound to that element. An
    /// object's elements are visited in the order of their keys.
    pub(super) fn repeat(
        &mut self,
        clause: &'a ForClause,
        body: &mut dyn FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        for (key, value) in self.elements(&clause.collection)? {
            let outer = self.scope.len();
            self.scope
                .extend(clause.key.as_deref().map(|name| (name, key)));
            self.scope.push((&clause.value, value));
            let result = body(self);
            self.scope.truncate(outer);
            result?;
        }
        Ok(())
    }

    fn elements(&mut self, collection: &'a Expr) -> Evaluated<Vec<(Value, Value)>> {
        match self.value(collection)? {
            Value::Array(items) => Ok((0_usize..).map(Value::from).zip(items).collect()),
            Value::Object(mut entries) => {
                entries.sort_keys();
                Ok(entries.into_iter().map(|(k, v)| (k.into(), v)).collect())
            }
            other => {
                let message = format!("`for` needs a list or a map, not {}", describe(&other));
                Err(invalid(collection.span, message))
            }
        }
    }
}
