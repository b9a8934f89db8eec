//! The syntax tree of a ROS expression.

use rostf_syntax::source::Span;
use serde_json::Value;

use super::function::{Function, TypeSet};
use crate::language::pseudo::PseudoParameter;

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(super) kind: ExpressionKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum ExpressionKind {
    /// A literal, or the result of a call whose arguments are all constant.
    Constant(Value),
    List(Vec<Expression>),
    Map(Vec<(String, Expression)>),
    Parameter(String),
    PseudoParameter(&'static PseudoParameter),
    /// The index of a named condition.
    Condition(usize),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    Not(Box<Expression>),
    /// The condition and the two branches.
    If(Box<[Expression; 3]>),
    Sub(Substitution),
    Call(&'static Function, Box<Expression>),
    /// Replaces an invalid part, whose error has already been reported.
    Invalid,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Substitution {
    pub(super) pieces: Vec<Piece>,
    pub(super) values: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Text(String),
    /// An index into [`Substitution::values`].
    Value(usize),
}

impl Expression {
    /// Visits this expression and all of its subexpressions.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            ExpressionKind::List(parts)
            | ExpressionKind::And(parts)
            | ExpressionKind::Or(parts)
            | ExpressionKind::Sub(Substitution { values: parts, .. }) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
            ExpressionKind::If(parts) => parts.iter().for_each(|part| part.walk(visit)),
            ExpressionKind::Map(entries) => entries.iter().for_each(|(_, part)| part.walk(visit)),
            ExpressionKind::Not(part) | ExpressionKind::Call(_, part) => part.walk(visit),
            ExpressionKind::Constant(_)
            | ExpressionKind::Parameter(_)
            | ExpressionKind::PseudoParameter(_)
            | ExpressionKind::Condition(_)
            | ExpressionKind::Invalid => {}
        }
    }

    /// The types that the expression's value can have.
    pub(super) fn types(&self) -> TypeSet {
        match &self.kind {
            ExpressionKind::Constant(value) => TypeSet::of(value),
            ExpressionKind::List(_) => TypeSet::LIST,
            ExpressionKind::Map(_) => TypeSet::MAP,
            ExpressionKind::Condition(_)
            | ExpressionKind::And(_)
            | ExpressionKind::Or(_)
            | ExpressionKind::Not(_) => TypeSet::BOOLEAN,
            ExpressionKind::If(parts) => parts[1].types().or(parts[2].types()),
            ExpressionKind::Sub(_) => TypeSet::STRING,
            ExpressionKind::Call(function, _) => function.result,
            ExpressionKind::Parameter(_)
            | ExpressionKind::PseudoParameter(_)
            | ExpressionKind::Invalid => TypeSet::ANY,
        }
    }

    /// The expression's value, if it depends on neither the stack nor a parameter.
    pub(super) fn constant(&self) -> Option<Value> {
        match &self.kind {
            ExpressionKind::Constant(value) => Some(value.clone()),
            ExpressionKind::List(items) => items.iter().map(Self::constant).collect(),
            ExpressionKind::Map(entries) => entries
                .iter()
                .map(|(key, item)| Some((key, item.constant()?)))
                .collect(),
            _ => None,
        }
    }
}
