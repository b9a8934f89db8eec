//! Visiting every block and expression.

use super::ast::{Block, Body, Expr, ExprKind, ForClause, Ident, ObjectKey, Step, TemplatePart};
use crate::source::Span;

/// A variable and the steps after it, such as `var.zones[0]`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reference<'a> {
    /// The first name.
    pub root: &'a Ident,
    /// The steps after the first name.
    pub steps: &'a [Step],
    /// The position of the whole reference.
    pub span: Span,
}

impl<'a> Reference<'a> {
    /// The name in the step at `index`, if that step is `.name`.
    pub fn attribute(&self, index: usize) -> Option<&'a Ident> {
        match self.steps.get(index)? {
            Step::Attribute(name) => Some(name),
            _ => None,
        }
    }
}

impl Body {
    /// Visits the blocks at every depth, each before those inside it.
    pub fn walk_blocks<'a>(&'a self, visit: &mut impl FnMut(&'a Block)) {
        for block in &self.blocks {
            visit(block);
            block.body.walk_blocks(visit);
        }
    }

    /// Visits every expression of every attribute, in blocks at every depth.
    pub fn walk_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        for attribute in &self.attributes {
            attribute.value.walk(visit);
        }
        for block in &self.blocks {
            block.body.walk_expressions(visit);
        }
    }
}

impl Expr {
    /// Visits this expression, then all those inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.for_each_child(&mut |child| child.walk(visit));
    }

    /// Visits the expressions directly inside this one, in source order.
    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        children(self, &mut |event| {
            if let Event::Child(child) = event {
                visit(child);
            }
        });
    }

    /// This expression as a reference, if it is only a variable and its steps.
    pub fn as_reference(&self) -> Option<Reference<'_>> {
        let (base, steps) = match &self.kind {
            ExprKind::Traversal(base, steps) => (&**base, steps.as_slice()),
            _ => (self, &[][..]),
        };
        let ExprKind::Variable(root) = &base.kind else {
            return None;
        };
        let span = self.span;
        Some(Reference { root, steps, span })
    }

    /// Visits each reference to a variable that no `for` inside this expression introduces.
    pub fn references<'a>(&'a self, visit: &mut impl FnMut(Reference<'a>)) {
        free_references(self, &mut Vec::new(), visit);
    }
}

fn free_references<'a>(
    expression: &'a Expr,
    scopes: &mut Vec<&'a ForClause>,
    visit: &mut impl FnMut(Reference<'a>),
) {
    if let Some(reference) = expression.as_reference() {
        let mut bound = scopes.iter().flat_map(|s| s.key.iter().chain([&s.value]));
        if bound.all(|name| name.text != reference.root.text) {
            visit(reference);
        }
        for key in index_keys(reference.steps) {
            free_references(key, scopes, visit);
        }
        return;
    }
    children(expression, &mut |event| match event {
        Event::Child(child) => free_references(child, scopes, visit),
        Event::Enter(clause) => scopes.push(clause),
        Event::Leave => drop(scopes.pop()),
    });
}

enum Event<'a> {
    Child(&'a Expr),
    /// The names that a `for` binds are in scope from this event to the matching `Leave`.
    Enter(&'a ForClause),
    Leave,
}

fn children<'a>(expression: &'a Expr, emit: &mut impl FnMut(Event<'a>)) {
    let mut child = |child| emit(Event::Child(child));
    match &expression.kind {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Variable(_) => {}
        ExprKind::Unary(_, inner) | ExprKind::Parentheses(inner) => child(inner),
        ExprKind::Tuple(items) => items.iter().for_each(child),
        ExprKind::Call(call) => call.arguments.iter().for_each(child),
        ExprKind::Object(items) => {
            for item in items {
                if let ObjectKey::Expression(key) = &item.key {
                    child(key);
                }
                child(&item.value);
            }
        }
        ExprKind::Traversal(base, steps) => {
            child(base);
            index_keys(steps).for_each(child);
        }
        ExprKind::Operation(first, rest) => {
            child(first);
            rest.iter().for_each(|(_, operand)| child(operand));
        }
        ExprKind::Conditional(conditional) => {
            child(&conditional.condition);
            child(&conditional.then);
            child(&conditional.otherwise);
        }
        ExprKind::For(each) => {
            child(&each.clause.collection);
            emit(Event::Enter(&each.clause));
            for inner in each.key.iter().chain([&each.value]).chain(&each.condition) {
                emit(Event::Child(inner));
            }
            emit(Event::Leave);
        }
        ExprKind::Template(template) => template_children(&template.parts, emit),
    }
}

fn template_children<'a>(parts: &'a [TemplatePart], emit: &mut impl FnMut(Event<'a>)) {
    for part in parts {
        match part {
            TemplatePart::Literal(_) => {}
            TemplatePart::Interpolation(value, _) => emit(Event::Child(value)),
            TemplatePart::If(directive) => {
                emit(Event::Child(&directive.condition));
                template_children(&directive.then, emit);
                template_children(&directive.otherwise, emit);
            }
            TemplatePart::For(directive) => {
                emit(Event::Child(&directive.clause.collection));
                emit(Event::Enter(&directive.clause));
                template_children(&directive.body, emit);
                emit(Event::Leave);
            }
        }
    }
}

fn index_keys(steps: &[Step]) -> impl Iterator<Item = &Expr> {
    steps.iter().filter_map(|step| match step {
        Step::Index(key) => Some(key),
        _ => None,
    })
}
