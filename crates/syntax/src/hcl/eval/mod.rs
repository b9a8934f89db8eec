//! Constant evaluation of HCL expressions.

mod collection;
mod operator;
mod template;
mod traversal;

use serde_json::Value;

use super::ast::{
    BinaryOperator, Call, Conditional, Expr, ExprKind, Ident, Literal, UnaryOperator,
};
use super::types::{self, ConversionError};
use crate::diagnostic::SyntaxError;
use crate::limits::MAX_DEPTH;
use crate::number::Number;
use crate::source::Span;

/// The evaluation budget that every expression gets, counted in values created and copied.
const BASE_BUDGET: usize = 4096;

/// The extra budget for each byte of the expression. Nested `for` expressions multiply their work,
/// so the budget is proportional to the text, which keeps the time for a file linear in its size.
const BUDGET_PER_BYTE: usize = 16;

/// The number of bytes of string content that cost as much of the budget as one value.
const BYTES_PER_VALUE: usize = 16;

/// Why an expression has no constant value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EvalError {
    /// The value depends on the variable or function call at this span.
    #[error("a constant cannot name a variable or call a function")]
    Unknown(Span),
    /// The expression is invalid, like `1 + true`, or its evaluation exceeds a limit.
    #[error(transparent)]
    Invalid(#[from] SyntaxError),
}

impl Expr {
    /// The value that Terraform gives this expression where no variable or function is allowed.
    ///
    /// Numbers are exact decimals where Terraform's have 512 bits, so the two may differ from
    /// about the 150th digit on.
    pub fn evaluate(&self) -> Result<Value, EvalError> {
        self.evaluate_in(Vec::new(), None)
    }

    /// Evaluates the expression with the variables in `scope`. `functions` computes each function
    /// call.
    pub fn evaluate_with<'a>(
        &'a self,
        scope: Vec<(&'a str, Value)>,
        functions: &'a Functions<'a>,
    ) -> Result<Value, EvalError> {
        self.evaluate_in(scope, Some(functions))
    }

    fn evaluate_in<'a>(
        &'a self,
        scope: Vec<(&'a str, Value)>,
        functions: Option<&'a Functions<'a>>,
    ) -> Evaluated {
        let mut evaluator = Evaluator {
            scope,
            functions,
            budget: BASE_BUDGET + BUDGET_PER_BYTE * self.span.range().len(),
            splats: 0,
            whole: self.span,
        };
        evaluator.value(self)
    }
}

/// Computes a function call from the results of its arguments. Failed results are passed too,
/// because `can` and `try` need them.
pub type Functions<'a> =
    dyn Fn(&Call, Vec<Result<Value, EvalError>>) -> Result<Value, EvalError> + 'a;

type Evaluated<T = Value> = Result<T, EvalError>;

struct Evaluator<'a> {
    /// The names that `for` has bound, innermost last.
    scope: Vec<(&'a str, Value)>,
    functions: Option<&'a Functions<'a>>,
    budget: usize,
    /// The number of nested splat expressions that are being evaluated.
    splats: usize,
    whole: Span,
}

impl<'a> Evaluator<'a> {
    fn value(&mut self, expression: &'a Expr) -> Evaluated {
        self.charge(0)?;
        match &expression.kind {
            ExprKind::Null => Ok(Value::Null),
            ExprKind::Bool(value) => Ok(Value::Bool(*value)),
            ExprKind::Number(literal) => self.number(literal),
            ExprKind::Template(template) => self.template(template),
            ExprKind::Variable(name) => self.variable(name),
            ExprKind::Call(call) => self.call(call, expression.span),
            ExprKind::Tuple(items) => self.tuple(items),
            ExprKind::Object(items) => self.object(items),
            ExprKind::For(each) => self.for_expression(each),
            ExprKind::Traversal(base, steps) => self.traversal(base, steps),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Operation(first, rest) => self.operation(first, rest),
            ExprKind::Conditional(conditional) => self.conditional(conditional),
            ExprKind::Parentheses(inner) => self.value(inner),
        }
    }

    /// Evaluates an expression that must give a string, a number or a bool.
    fn primitive<T>(
        &mut self,
        expression: &'a Expr,
        convert: fn(&Value) -> Result<T, ConversionError>,
    ) -> Evaluated<T> {
        convert(&self.value(expression)?).map_err(|error| invalid(expression.span, error))
    }

    fn call(&mut self, call: &'a Call, span: Span) -> Evaluated {
        let functions = self.functions.ok_or(EvalError::Unknown(span))?;
        let arguments = call.arguments.iter().map(|it| self.value(it)).collect();
        self.charged(functions(call, arguments)?)
    }

    fn number(&mut self, literal: &Literal) -> Evaluated {
        match literal.parse::<Number>() {
            Ok(number) => self.charged(number.to_json()),
            Err(error) => Err(SyntaxError::limit(literal.span, format!("this is {error}")).into()),
        }
    }

    fn variable(&mut self, name: &Ident) -> Evaluated {
        let mut scope = self.scope.iter().rev();
        match scope.find(|(bound, _)| *bound == name.as_str()) {
            Some((_, value)) => self.charged(value.clone()),
            None => Err(EvalError::Unknown(name.span)),
        }
    }

    /// Evaluates a conditional. An error in the unselected branch is ignored, but that branch still
    /// affects the type of the result.
    fn conditional(&mut self, conditional: &'a Conditional) -> Evaluated {
        let (taken, other) = if self.primitive(&conditional.condition, types::to_bool)? {
            (&conditional.then, &conditional.otherwise)
        } else {
            (&conditional.otherwise, &conditional.then)
        };
        let value = self.value(taken)?;
        let other_value = match self.value(other) {
            Err(EvalError::Invalid(error)) if !error.is_limit() => placeholder(other),
            result => result?,
        };
        types::unify_with(&value, &other_value).ok_or_else(|| {
            let message = "the two results of a condition must have the same type";
            invalid(taken.span.to(other.span), message)
        })
    }

    /// Deducts the cost of one value with `bytes` of string content from the budget.
    fn charge(&mut self, bytes: usize) -> Evaluated<()> {
        let left = self.budget.checked_sub(1 + bytes / BYTES_PER_VALUE);
        self.budget = left.ok_or_else(|| self.limit_error("takes too much work to compute"))?;
        Ok(())
    }

    /// Deducts the cost of a computed value from the budget, and returns the value.
    fn charged(&mut self, value: Value) -> Evaluated {
        self.charge_for(&value, 0)?;
        Ok(value)
    }

    fn charge_for(&mut self, value: &Value, depth: usize) -> Evaluated<()> {
        if depth > MAX_DEPTH {
            return Err(self.too_deep());
        }
        match value {
            Value::Null | Value::Bool(_) => self.charge(0),
            Value::Number(number) => self.charge(number.as_str().len()),
            Value::String(text) => self.charge(text.len()),
            Value::Array(items) => items.iter().try_for_each(|item| {
                self.charge(0)?;
                self.charge_for(item, depth + 1)
            }),
            Value::Object(entries) => entries.iter().try_for_each(|(key, item)| {
                self.charge(key.len())?;
                self.charge_for(item, depth + 1)
            }),
        }
    }

    fn too_deep(&self) -> EvalError {
        self.limit_error(&format!("nests more than {MAX_DEPTH} deep"))
    }

    fn limit_error(&self, how: &str) -> EvalError {
        SyntaxError::limit(self.whole, format!("this constant {how}")).into()
    }
}

/// A placeholder for an expression that failed to evaluate. It has the type that the expression's
/// syntax implies, or is null.
fn placeholder(expression: &Expr) -> Value {
    let is_arithmetic = |(operator, _): &(BinaryOperator, Expr)| {
        operator.precedence() >= BinaryOperator::Add.precedence()
    };
    match &expression.without_parentheses().kind {
        ExprKind::Unary(UnaryOperator::Negate, _) => 0.into(),
        ExprKind::Operation(_, rest) if rest.iter().all(is_arithmetic) => 0.into(),
        ExprKind::Unary(..) | ExprKind::Operation(..) => false.into(),
        ExprKind::Template(template) if !template.passes_through => "".into(),
        _ => Value::Null,
    }
}

fn invalid(span: Span, message: impl ToString) -> EvalError {
    SyntaxError::new(span, message.to_string()).into()
}
