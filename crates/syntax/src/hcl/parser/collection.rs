//! Tuples, objects and `for` expressions. Each function is called after the opening bracket.

use super::{Newlines, Parsed, Parser};
use crate::hcl::ast::{Expr, ExprKind, For, ForClause, Ident, ObjectItem, ObjectKey};
use crate::hcl::token::Kind;
use crate::source::Span;

impl Parser<'_> {
    pub(super) fn tuple(&mut self, open: Span) -> Parsed<Expr> {
        if self.eat_keyword("for") {
            return self.for_expression(open, Kind::CloseBracket);
        }
        let mut items = Vec::new();
        while !matches!(self.peek().kind, Kind::CloseBracket | Kind::End) {
            items.push(self.expression()?);
            if self.eat(Kind::Comma).is_none() {
                break;
            }
        }
        Ok(Expr {
            span: self.close(Kind::CloseBracket, "`,` or `]`", open)?,
            kind: ExprKind::Tuple(items),
        })
    }

    pub(super) fn object(&mut self, open: Span) -> Parsed<Expr> {
        if self.eat_keyword("for") {
            return self.for_expression(open, Kind::CloseBrace);
        }
        self.newlines = Newlines::Matter;
        let mut items = Vec::new();
        while !matches!(self.peek().kind, Kind::CloseBrace | Kind::End) {
            items.push(self.object_item()?);
            if !matches!(self.peek().kind, Kind::Comma | Kind::Newline) {
                break;
            }
            self.bump();
            self.skip_newlines();
        }
        Ok(Expr {
            span: self.close(Kind::CloseBrace, "`,`, a line break or `}`", open)?,
            kind: ExprKind::Object(items),
        })
    }

    fn object_item(&mut self) -> Parsed<ObjectItem> {
        let key = self.expression()?;
        let key = match key.kind {
            ExprKind::Variable(name) => ObjectKey::Name(name),
            ExprKind::Null | ExprKind::Bool(_) => ObjectKey::Name(Ident {
                text: self.slice(key.span).into(),
                span: key.span,
            }),
            _ => ObjectKey::Expression(key),
        };
        if self.eat(Kind::Colon).is_none() {
            self.expect(Kind::Equals, "`=` after the key")?;
        }
        let value = self.expression()?;
        Ok(ObjectItem { key, value })
    }

    fn for_expression(&mut self, open: Span, closer: Kind) -> Parsed<Expr> {
        let makes_object = closer == Kind::CloseBrace;
        let clause = self.for_clause()?;
        self.expect(Kind::Colon, "`:` after the collection")?;
        let mut key = None;
        if makes_object {
            key = Some(self.expression()?);
            self.expect(Kind::Arrow, "`=>` between the key and the value")?;
        }
        let value = self.expression()?;
        let groups = makes_object && self.eat(Kind::Ellipsis).is_some();
        let condition = self.eat_keyword("if").then(|| self.expression());
        let kind = ExprKind::For(Box::new(For {
            clause,
            key,
            value,
            groups,
            condition: condition.transpose()?,
        }));
        let span = self.close(closer, if makes_object { "`}`" } else { "`]`" }, open)?;
        Ok(Expr { kind, span })
    }

    /// Reads a `for` clause. The caller has already read the word `for`.
    pub(super) fn for_clause(&mut self) -> Parsed<ForClause> {
        let first = self.name("a name after `for`")?;
        let (key, value) = match self.eat(Kind::Comma) {
            Some(_) => (Some(first), self.name("a second name")?),
            None => (None, first),
        };
        if !self.eat_keyword("in") {
            return Err(self.expected("`in`"));
        }
        Ok(ForClause {
            key,
            value,
            collection: self.expression()?,
        })
    }
}
