//! Operators, traversals, calls and the simple terms.

use super::{Newlines, Parsed, Parser};
use crate::diagnostic::SyntaxError;
use crate::hcl::ast::{
    BinaryOperator, Call, Conditional, Expr, ExprKind, Ident, Literal, Step, UnaryOperator,
};
use crate::hcl::token::Kind;
use crate::number::{Number, NumberError, is_digits};
use crate::source::Span;

const STAR: Kind = Kind::Operator(BinaryOperator::Multiply);

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let mut expression = self.operand()?;
        if let Kind::Operator(_) = self.peek().kind {
            expression = self.operation(expression)?;
        }
        if self.eat(Kind::Question).is_some() {
            return self.nested(self.newlines, |parser| parser.conditional(expression));
        }
        Ok(expression)
    }

    fn operation(&mut self, first: Expr) -> Parsed<Expr> {
        let mut span = first.span;
        let mut rest = Vec::new();
        while let Kind::Operator(operator) = self.peek().kind {
            self.bump();
            let operand = self.operand()?;
            span = span.to(operand.span);
            rest.push((operator, operand));
        }
        let kind = ExprKind::Operation(Box::new(first), rest);
        Ok(Expr { kind, span })
    }

    fn conditional(&mut self, condition: Expr) -> Parsed<Expr> {
        let then = self.expression()?;
        self.expect(Kind::Colon, "`:` and the value for a false condition")?;
        let otherwise = self.expression()?;
        let span = condition.span.to(otherwise.span);
        let kind = ExprKind::Conditional(Box::new(Conditional {
            condition,
            then,
            otherwise,
        }));
        Ok(Expr { kind, span })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let term = self.term()?;
        match self.peek().kind {
            Kind::Dot | Kind::OpenBracket => self.traversal(term),
            _ => Ok(term),
        }
    }

    fn term(&mut self) -> Parsed<Expr> {
        match self.peek().kind {
            Kind::Name => self.word(),
            Kind::OpenQuote | Kind::OpenHeredoc => self.template(),
            Kind::OpenBracket => self.bracketed(Self::tuple),
            Kind::OpenBrace => self.bracketed(Self::object),
            Kind::OpenParenthesis => self.bracketed(Self::parentheses),
            Kind::Operator(BinaryOperator::Subtract) => self.unary(UnaryOperator::Negate),
            Kind::Bang => self.unary(UnaryOperator::Not),
            Kind::Number => self.number().map(|number| Expr {
                span: number.span,
                kind: ExprKind::Number(number),
            }),
            _ => Err(self.expected("an expression")),
        }
    }

    fn bracketed(&mut self, inside: fn(&mut Self, Span) -> Parsed<Expr>) -> Parsed<Expr> {
        let open = self.bump();
        self.nested(Newlines::Skip, |parser| inside(parser, open))
    }

    fn parentheses(&mut self, open: Span) -> Parsed<Expr> {
        let kind = ExprKind::Parentheses(Box::new(self.expression()?));
        let span = self.close(Kind::CloseParenthesis, "`)`", open)?;
        Ok(Expr { kind, span })
    }

    fn unary(&mut self, operator: UnaryOperator) -> Parsed<Expr> {
        let sign = self.bump();
        let operand = self.nested(self.newlines, Self::operand)?;
        Ok(Expr {
            span: sign.to(operand.span),
            kind: ExprKind::Unary(operator, Box::new(operand)),
        })
    }

    fn number(&mut self) -> Parsed<Literal> {
        let span = self.peek().span;
        let text = self.slice(span);
        if !is_digits(text) {
            let exponent = text.split_once(['e', 'E']).map_or("0", |(_, after)| after);
            if text.parse::<Number>() == Err(NumberError::Malformed) {
                return Err(SyntaxError::new(span, "this is not a number")
                    .with_help("put quotes around an address or a version"));
            }
            if exponent.parse::<i32>().is_err() {
                return Err(SyntaxError::new(span, "this exponent is too large"));
            }
        }
        self.bump();
        let text = text.into();
        Ok(Literal { text, span })
    }

    fn word(&mut self) -> Parsed<Expr> {
        let name = self.name("a name")?;
        if let Kind::OpenParenthesis | Kind::DoubleColon = self.peek().kind {
            return self.call(name);
        }
        let span = name.span;
        let kind = match name.as_str() {
            "null" => ExprKind::Null,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            _ => ExprKind::Variable(name),
        };
        Ok(Expr { kind, span })
    }

    fn call(&mut self, name: Ident) -> Parsed<Expr> {
        let start = name.span;
        let mut call = Box::new(Call {
            namespace: Vec::new(),
            name,
            arguments: Vec::new(),
            expands_last: false,
        });
        while self.eat(Kind::DoubleColon).is_some() {
            let inner = self.name("a function's name after `::`")?;
            call.namespace
                .push(std::mem::replace(&mut call.name, inner));
        }
        let open = self.expect(Kind::OpenParenthesis, "`(` after the function's name")?;
        let end = self.nested(Newlines::Skip, |parser| parser.arguments(&mut call, open))?;
        Ok(Expr {
            kind: ExprKind::Call(call),
            span: start.to(end),
        })
    }

    fn arguments(&mut self, call: &mut Call, open: Span) -> Parsed<Span> {
        while !matches!(self.peek().kind, Kind::CloseParenthesis | Kind::End) {
            call.arguments.push(self.expression()?);
            if self.eat(Kind::Ellipsis).is_some() {
                call.expands_last = true;
                return self.close(Kind::CloseParenthesis, "`)` after `...`", open);
            }
            if self.eat(Kind::Comma).is_none() {
                break;
            }
        }
        self.close(Kind::CloseParenthesis, "`,` or `)`", open)
    }

    fn traversal(&mut self, base: Expr) -> Parsed<Expr> {
        let mut steps = Vec::new();
        let mut span = base.span;
        let mut in_attribute_splat = false;
        loop {
            let step = if let Some(dot) = self.eat(Kind::Dot) {
                let step = self.dotted_step(dot, in_attribute_splat)?;
                in_attribute_splat |= matches!(step, Step::AttributeSplat(_));
                step
            } else if let Some(open) = self.eat(Kind::OpenBracket) {
                in_attribute_splat = false;
                self.bracketed_step(open)?
            } else {
                let kind = ExprKind::Traversal(Box::new(base), steps);
                return Ok(Expr { kind, span });
            };
            steps.push(step);
            span = span.to(self.tokens[self.at - 1].span);
        }
    }

    fn dotted_step(&mut self, dot: Span, in_attribute_splat: bool) -> Parsed<Step> {
        let token = self.peek();
        let refuse = |message, help| Err(SyntaxError::new(token.span, message).with_help(help));
        match token.kind {
            Kind::Number if self.slice(token.span).contains('.') => refuse(
                "indexes written with a dot cannot follow each other",
                "use brackets, as in `x[0][0]`",
            ),
            Kind::Number => self.number().map(Step::LegacyIndex),
            STAR if in_attribute_splat => refuse("`.*` cannot follow `.*`", "use `[*]`"),
            STAR => Ok(Step::AttributeSplat(dot.to(self.bump()))),
            _ => self.name("a name after `.`").map(Step::Attribute),
        }
    }

    fn bracketed_step(&mut self, open: Span) -> Parsed<Step> {
        if self.eat(STAR).is_some() {
            let span = self.close(Kind::CloseBracket, "`]` after `[*`", open)?;
            return Ok(Step::FullSplat(span));
        }
        self.nested(Newlines::Skip, |parser| {
            let key = parser.expression()?;
            parser.close(Kind::CloseBracket, "`]`", open)?;
            Ok(Step::Index(key))
        })
    }
}
