//! Evaluates expressions with a stack's values.

use std::collections::HashMap;

use rostf_syntax::source::Span;
use serde_json::Value;

use super::Logic;
use super::call::CallError;
use super::expression::{Expression, Form, Piece, Substitution};
use super::function::{self, Context, Kinds};
use crate::base::budget::Budget;
use crate::base::json;
use crate::language::identity::StackIdentity;

/// Why an expression has no value.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    /// It needs a parameter that has no value yet.
    Undecided,
    Failed(Failure),
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) span: Span,
    cause: String,
    /// May quote a value.
    detail: Option<String>,
}

impl Failure {
    pub(crate) fn message(&self, involves_secret: bool) -> String {
        match &self.detail {
            Some(detail) if !involves_secret => format!("{}: {detail}", self.cause),
            _ => self.cause.clone(),
        }
    }
}

pub(crate) struct Evaluator<'a> {
    context: Context<'a>,
    stack: &'a StackIdentity,
    values: &'a HashMap<String, Value>,
    /// A condition that fails matters only to an expression that asks for it.
    conditions: Vec<Result<bool, Halt>>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(
        logic: &'a Logic,
        values: &'a HashMap<String, Value>,
        stack: &'a StackIdentity,
        budget: &'a Budget,
    ) -> Self {
        let mut evaluator = Self {
            context: Context {
                mappings: &logic.mappings,
                stack: Some(stack),
                budget,
            },
            stack,
            values,
            conditions: vec![Err(Halt::Undecided); logic.conditions.len()],
        };
        for &index in &logic.order {
            evaluator.conditions[index] = evaluator.boolean(&logic.conditions[index]);
        }
        evaluator
    }

    pub(crate) fn value(&self, expression: &Expression) -> Result<Value, Halt> {
        let halt = |name: &str, error| halt(name, error, expression.span);
        Ok(match &expression.form {
            Form::Constant(value) => value.clone(),
            Form::List(items) => self.values(items)?.into(),
            Form::Map(entries) => {
                let entry = |(key, item): &(String, _)| Ok((key.clone(), self.value(item)?));
                entries.iter().map(entry).collect::<Result<_, Halt>>()?
            }
            Form::Parameter(name) => {
                let value = self.values.get(name).ok_or(Halt::Undecided)?;
                let spent = self.context.budget.spend(json::weight(value));
                spent.map_err(|error| halt("Ref", error.into()))?;
                value.clone()
            }
            Form::Pseudo(pseudo) => (pseudo.value)(self.stack),
            Form::Condition(index) => self.conditions[*index].clone()?.into(),
            Form::And(operands) => (!self.any_is(false, operands)?).into(),
            Form::Or(operands) => self.any_is(true, operands)?.into(),
            Form::Not(operand) => (!self.boolean(operand)?).into(),
            Form::If(parts) => {
                let [test, then, otherwise] = &**parts;
                self.value(if self.boolean(test)? { then } else { otherwise })?
            }
            Form::Sub(substitution) => {
                let values = self.values(&substitution.values)?;
                substitute(substitution, &values).map_err(|error| halt("Fn::Sub", error))?
            }
            Form::Call(function, arguments) => function
                .call(&self.value(arguments)?, self.context)
                .map_err(|error| halt(&format!("Fn::{}", function.name), error))?,
            Form::Faulty => return Err(Halt::Undecided),
        })
    }

    fn values(&self, expressions: &[Expression]) -> Result<Vec<Value>, Halt> {
        expressions
            .iter()
            .map(|expression| self.value(expression))
            .collect()
    }

    /// Null, the value of a parameter that is left empty, counts as false.
    fn boolean(&self, condition: &Expression) -> Result<bool, Halt> {
        match self.value(condition)? {
            Value::Bool(flag) => Ok(flag),
            Value::Null => Ok(false),
            other => Err(Halt::Failed(Failure {
                span: condition.span,
                cause: format!("a condition must give a Boolean, not {}", Kinds::of(&other)),
                detail: None,
            })),
        }
    }

    /// Stops at the first operand that settles the matter.
    fn any_is(&self, wanted: bool, operands: &[Expression]) -> Result<bool, Halt> {
        for operand in operands {
            if self.boolean(operand)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn halt(function: &str, error: CallError, span: Span) -> Halt {
    match error {
        CallError::Undecided => Halt::Undecided,
        CallError::Wrong { cause, detail } => Halt::Failed(Failure {
            span,
            cause: format!("`{function}`: {cause}"),
            detail,
        }),
    }
}

fn substitute(substitution: &Substitution, values: &[Value]) -> Result<Value, CallError> {
    let mut result = String::new();
    for piece in &substitution.pieces {
        match piece {
            Piece::Text(text) => result.push_str(text),
            Piece::Value(index) if values[*index].is_null() => {}
            Piece::Value(index) => result.push_str(&function::display(&values[*index])),
        }
        function::reserve(result.len())?;
    }
    Ok(result.into())
}
