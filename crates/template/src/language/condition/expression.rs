//! The tree of a ROS expression.

use rostf_syntax::source::Span;
use serde_json::Value;

use super::function::{Function, Kinds};
use crate::language::pseudo::Pseudo;

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(super) form: Form,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    /// A literal, or the result of a call whose arguments are all constant.
    Constant(Value),
    List(Vec<Expression>),
    Map(Vec<(String, Expression)>),
    Parameter(String),
    Pseudo(&'static Pseudo),
    /// The index of a named condition.
    Condition(usize),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    Not(Box<Expression>),
    /// The condition and the two branches.
    If(Box<[Expression; 3]>),
    Sub(Substitution),
    Call(&'static Function, Box<Expression>),
    /// Stands for a part whose fault has been reported.
    Faulty,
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
    /// Visits this expression and all inside it.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.form {
            Form::List(parts)
            | Form::And(parts)
            | Form::Or(parts)
            | Form::Sub(Substitution { values: parts, .. }) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
            Form::If(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Form::Map(entries) => entries.iter().for_each(|(_, part)| part.walk(visit)),
            Form::Not(part) | Form::Call(_, part) => part.walk(visit),
            Form::Constant(_)
            | Form::Parameter(_)
            | Form::Pseudo(_)
            | Form::Condition(_)
            | Form::Faulty => {}
        }
    }

    /// The types that its value can have.
    pub(super) fn kinds(&self) -> Kinds {
        match &self.form {
            Form::Constant(value) => Kinds::of(value),
            Form::List(_) => Kinds::LIST,
            Form::Map(_) => Kinds::MAP,
            Form::Condition(_) | Form::And(_) | Form::Or(_) | Form::Not(_) => Kinds::BOOLEAN,
            Form::If(parts) => parts[1].kinds().or(parts[2].kinds()),
            Form::Sub(_) => Kinds::STRING,
            Form::Call(function, _) => function.result,
            Form::Parameter(_) | Form::Pseudo(_) | Form::Faulty => Kinds::ANY,
        }
    }

    /// Its value, if no stack and no parameter can change it.
    pub(super) fn constant(&self) -> Option<Value> {
        match &self.form {
            Form::Constant(value) => Some(value.clone()),
            Form::List(items) => items.iter().map(Self::constant).collect(),
            Form::Map(entries) => entries
                .iter()
                .map(|(key, item)| Some((key, item.constant()?)))
                .collect(),
            _ => None,
        }
    }
}
