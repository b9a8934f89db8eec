//! Evaluates expressions with a stack's values.

use std::collections::HashMap;

use rostf_syntax::source::Span;
use serde_json::Value;

use super::ExpressionSections;
use super::call::CallError;
use super::expression::{Expression, ExpressionKind, Piece, Substitution};
use super::function::{self, Context, TypeSet};
use crate::base::budget::Budget;
use crate::base::json;
use crate::language::identity::StackIdentity;

/// Why an expression has no value.
#[derive(Clone, Debug)]
pub(crate) enum EvaluationError {
    /// The expression needs a parameter that has no value yet.
    Unknown,
    Failed(Failure),
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) span: Span,
    cause: String,
    /// Extra text that may quote a value, and so must be omitted if the value is secret.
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
    /// The result of each named condition. An error is reported only when an expression uses that
    /// condition.
    conditions: Vec<Result<bool, EvaluationError>>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(
        expressions: &'a ExpressionSections,
        values: &'a HashMap<String, Value>,
        stack: &'a StackIdentity,
        budget: &'a Budget,
    ) -> Self {
        let mut evaluator = Self {
            context: Context {
                mappings: &expressions.mappings,
                stack: Some(stack),
                budget,
            },
            stack,
            values,
            conditions: vec![Err(EvaluationError::Unknown); expressions.conditions.len()],
        };
        for &index in &expressions.order {
            evaluator.conditions[index] = evaluator.boolean(&expressions.conditions[index]);
        }
        evaluator
    }

    pub(crate) fn value(&self, expression: &Expression) -> Result<Value, EvaluationError> {
        let call_error = |name: &str, error| call_error(name, error, expression.span);
        Ok(match &expression.kind {
            ExpressionKind::Constant(value) => value.clone(),
            ExpressionKind::List(items) => self.values(items)?.into(),
            ExpressionKind::Map(entries) => {
                let entry = |(key, item): &(String, _)| Ok((key.clone(), self.value(item)?));
                entries
                    .iter()
                    .map(entry)
                    .collect::<Result<_, EvaluationError>>()?
            }
            ExpressionKind::Parameter(name) => {
                let value = self.values.get(name).ok_or(EvaluationError::Unknown)?;
                let spent = self.context.budget.spend(json::estimated_size(value));
                spent.map_err(|error| call_error("Ref", error.into()))?;
                value.clone()
            }
            ExpressionKind::PseudoParameter(pseudo) => (pseudo.value)(self.stack),
            ExpressionKind::Condition(index) => self.conditions[*index].clone()?.into(),
            ExpressionKind::And(operands) => (!self.any_is(false, operands)?).into(),
            ExpressionKind::Or(operands) => self.any_is(true, operands)?.into(),
            ExpressionKind::Not(operand) => (!self.boolean(operand)?).into(),
            ExpressionKind::If(parts) => {
                let [test, then, otherwise] = &**parts;
                self.value(if self.boolean(test)? { then } else { otherwise })?
            }
            ExpressionKind::Sub(substitution) => {
                let values = self.values(&substitution.values)?;
                substitute(substitution, &values).map_err(|error| call_error("Fn::Sub", error))?
            }
            ExpressionKind::Call(function, arguments) => function
                .call(&self.value(arguments)?, self.context)
                .map_err(|error| call_error(&format!("Fn::{}", function.name), error))?,
            ExpressionKind::Invalid => return Err(EvaluationError::Unknown),
        })
    }

    fn values(&self, expressions: &[Expression]) -> Result<Vec<Value>, EvaluationError> {
        expressions
            .iter()
            .map(|expression| self.value(expression))
            .collect()
    }

    /// Evaluates a condition. Null, which is the value of an empty parameter, counts as false.
    fn boolean(&self, condition: &Expression) -> Result<bool, EvaluationError> {
        match self.value(condition)? {
            Value::Bool(flag) => Ok(flag),
            Value::Null => Ok(false),
            other => Err(EvaluationError::Failed(Failure {
                span: condition.span,
                cause: format!(
                    "a condition must give a Boolean, not {}",
                    TypeSet::of(&other)
                ),
                detail: None,
            })),
        }
    }

    /// Whether any operand evaluates to `wanted`. Later operands are not evaluated.
    fn any_is(&self, wanted: bool, operands: &[Expression]) -> Result<bool, EvaluationError> {
        for operand in operands {
            if self.boolean(operand)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn call_error(function: &str, error: CallError, span: Span) -> EvaluationError {
    match error {
        CallError::Unknown => EvaluationError::Unknown,
        CallError::Invalid { cause, detail } => EvaluationError::Failed(Failure {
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
        function::check_result_size(result.len())?;
    }
    Ok(result.into())
}
