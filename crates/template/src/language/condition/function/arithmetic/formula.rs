//! The formulas of `Fn::Calculate`: `+ - * / // %`, brackets, numbers and `{n}`.

use bigdecimal::BigDecimal;

use super::fraction::Fraction;
use crate::base::json;
use crate::language::condition::call::CallError;

const MAX_LENGTH: usize = 1024;
const MAX_DEPTH: usize = 64;

type Operator = fn(&Fraction, &Fraction) -> Result<Fraction, &'static str>;

/// The binary operators, from the lowest precedence to the highest.
const LEVELS: [&[(&str, Operator)]; 2] = [
    &[("+", Fraction::add), ("-", Fraction::subtract)],
    &[
        ("*", Fraction::multiply),
        ("//", Fraction::divide_floor),
        ("/", Fraction::divide),
        ("%", Fraction::modulo),
    ],
];

pub(super) enum Formula {
    Number(BigDecimal),
    /// `{n}`, which is the item at index `n` of the list of numbers.
    Operand(usize),
    Negated(Box<Formula>),
    /// Operators of equal precedence, applied from left to right.
    Chain(Box<Formula>, Vec<(Operator, Formula)>),
}

impl Formula {
    pub(super) fn parse(text: &str) -> Result<Self, CallError> {
        if text.len() > MAX_LENGTH {
            return Err(format!("the formula is longer than {MAX_LENGTH} bytes").into());
        }
        let mut parser = Parser { rest: text };
        let formula = parser.chain(0, 0).filter(|_| parser.rest.trim().is_empty());
        Ok(formula.ok_or("a formula is made of numbers, `{n}`, brackets and + - * / // %")?)
    }

    pub(super) fn evaluate(&self, operands: &[BigDecimal]) -> Result<Fraction, &'static str> {
        match self {
            Self::Number(number) => Ok(number.into()),
            Self::Operand(index) => Ok(operands
                .get(*index)
                .ok_or("a `{n}` is past the end of the list")?
                .into()),
            Self::Negated(inner) => inner.evaluate(operands)?.negate(),
            Self::Chain(first, rest) => rest
                .iter()
                .try_fold(first.evaluate(operands)?, |left, (operator, right)| {
                    operator(&left, &right.evaluate(operands)?)
                }),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbol: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(symbol);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn digits(&mut self) -> &'a str {
        let start = self.rest.trim_start();
        self.rest = start.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
        &start[..start.len() - self.rest.len()]
    }

    fn chain(&mut self, level: usize, depth: usize) -> Option<Formula> {
        let Some(operators) = LEVELS.get(level) else {
            return self.term(depth);
        };
        let first = self.chain(level + 1, depth)?;
        let mut rest = Vec::new();
        while let Some((_, operator)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            rest.push((*operator, self.chain(level + 1, depth)?));
        }
        Some(Formula::Chain(Box::new(first), rest))
    }

    fn term(&mut self, depth: usize) -> Option<Formula> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat("-") {
            Some(Formula::Negated(Box::new(self.term(depth + 1)?)))
        } else if self.eat("+") {
            self.term(depth + 1)
        } else if self.eat("(") {
            self.chain(0, depth + 1).filter(|_| self.eat(")"))
        } else if self.eat("{") {
            let index = self.digits().parse().ok()?;
            self.eat("}").then_some(Formula::Operand(index))
        } else {
            json::parse_decimal(self.digits()).map(Formula::Number)
        }
    }
}
