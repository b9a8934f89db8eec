use serde_json::Value;

use super::{Evaluated, Evaluator, invalid};
use crate::diagnostic::SyntaxError;
use crate::hcl::ast::{BinaryOperator, Expr, UnaryOperator};
use crate::hcl::types::{to_bool, to_number};
use crate::number::{self, NumberError};
use crate::source::Span;

struct Operand {
    value: Value,
    span: Span,
}

impl<'a> Evaluator<'a> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &'a Expr) -> Evaluated {
        Ok(match operator {
            UnaryOperator::Negate => (-self.primitive(operand, to_number)?).to_json(),
            UnaryOperator::Not => Value::Bool(!self.primitive(operand, to_bool)?),
        })
    }

    pub(super) fn operation(
        &mut self,
        first: &'a Expr,
        rest: &'a [(BinaryOperator, Expr)],
    ) -> Evaluated {
        // The left operands whose right operand is not evaluated yet, in order of rising
        // precedence.
        let mut waiting = Vec::new();
        let mut current = self.operand(first)?;
        for (operator, next) in rest {
            let left = self.reduce(&mut waiting, current, operator.precedence())?;
            waiting.push((left, *operator));
            current = self.operand(next)?;
        }
        Ok(self.reduce(&mut waiting, current, 0)?.value)
    }

    fn operand(&mut self, expression: &'a Expr) -> Evaluated<Operand> {
        let span = expression.span;
        self.value(expression).map(|value| Operand { value, span })
    }

    /// Applies each pending operator whose precedence is at least `precedence`.
    fn reduce(
        &mut self,
        waiting: &mut Vec<(Operand, BinaryOperator)>,
        mut right: Operand,
        precedence: u8,
    ) -> Evaluated<Operand> {
        while let Some((left, operator)) = waiting.pop_if(|(_, o)| o.precedence() >= precedence) {
            right = Operand {
                value: self.charged(apply(&left, operator, &right)?)?,
                span: left.span.to(right.span),
            };
        }
        Ok(right)
    }
}

fn apply(left: &Operand, operator: BinaryOperator, right: &Operand) -> Evaluated {
    use BinaryOperator as Binary;

    let bool = |side: &Operand| to_bool(&side.value).map_err(|error| invalid(side.span, error));
    let number = |side: &Operand| to_number(&side.value).map_err(|error| invalid(side.span, error));
    let result = match operator {
        Binary::Or => return Ok((bool(left)? | bool(right)?).into()),
        Binary::And => return Ok((bool(left)? & bool(right)?).into()),
        Binary::Equal => return Ok(number::equal(&left.value, &right.value).into()),
        Binary::NotEqual => return Ok((!number::equal(&left.value, &right.value)).into()),
        Binary::Less => return Ok((number(left)? < number(right)?).into()),
        Binary::LessOrEqual => return Ok((number(left)? <= number(right)?).into()),
        Binary::Greater => return Ok((number(left)? > number(right)?).into()),
        Binary::GreaterOrEqual => return Ok((number(left)? >= number(right)?).into()),
        Binary::Add => number(left)?.checked_add(&number(right)?),
        Binary::Subtract => number(left)?.checked_sub(&number(right)?),
        Binary::Multiply => number(left)?.checked_mul(&number(right)?),
        Binary::Divide if number(right)?.is_zero() => {
            return Err(invalid(right.span, "this divides by zero"));
        }
        Binary::Divide => number(left)?.checked_div(&number(right)?),
        // In Terraform, the remainder of a division by zero is the left operand.
        Binary::Remainder if number(right)?.is_zero() => Some(number(left)?),
        Binary::Remainder => number(left)?.checked_rem(&number(right)?),
    };
    result.map(|number| number.to_json()).ok_or_else(|| {
        let message = format!("this gives {}", NumberError::OutOfRange);
        SyntaxError::limit(left.span.to(right.span), message).into()
    })
}
