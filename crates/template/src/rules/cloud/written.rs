//! Applies the constraints to the resource blocks as they are written, with no provider.
//!
//! A constant has its value. A plain reference, such as `var.zone` or `alicloud_vpc.main.id`, has
//! its own text as its value, so that two uses of it are equal. Nothing is known of the rest.

use rostf_syntax::hcl::{Body, Expr, ExprKind, Step};
use rostf_syntax::source::Span;
use serde_json::Value;

use super::evaluation::Evaluation;
use super::object::{Argument, Arguments, Object, Origin};
use crate::base::collections::HashMap;
use crate::diagnostic::DiagnosticSink;
use crate::module::{Repetition, ResourceMode};
use crate::rules::Context;

/// How many local values are followed to find a constant.
const MAX_LOCALS: usize = 8;

#[derive(Clone, Copy)]
struct Written<'a> {
    body: &'a Body,
    locals: &'a HashMap<&'a str, &'a Expr>,
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let resources = context.modules().flat_map(|module| module.resources.keys());
    let types: Vec<_> = resources.map(|(_, name)| name.as_str()).collect();
    for module in context.modules() {
        let locals = module
            .merged_of("locals")
            .flat_map(|it| &it.body.attributes);
        let locals = locals.map(|it| (it.name.as_str(), &it.value)).collect();
        let managed = module.all_resources();
        let managed = managed.filter(|it| it.mode == ResourceMode::Managed);
        let objects: Vec<_> = managed
            .map(|resource| {
                let address = [resource.type_name.as_str(), resource.name.as_str()].join(".");
                Object {
                    type_name: &resource.type_name,
                    id: Some([&address, ".id"].concat()),
                    address,
                    surely_exists: Repetition::of(&resource.block) == Repetition::Once,
                    span: resource.name.span,
                    arguments: Written {
                        body: &resource.block.body,
                        locals: &locals,
                    },
                }
            })
            .collect();
        Evaluation::new(&objects, &types).run(&mut |diagnostic| sink.push(diagnostic));
    }
}

impl<'a> Written<'a> {
    /// Replaces a reference to a local value with that value's expression.
    fn resolve(&self, mut expression: &'a Expr) -> &'a Expr {
        for _ in 0..MAX_LOCALS {
            let reference = expression.as_reference();
            let local = reference.filter(|it| it.root.as_str() == "local" && it.steps.len() == 1);
            match local.and_then(|it| self.locals.get(it.attribute(0)?.as_str())) {
                Some(definition) => expression = definition,
                None => break,
            }
        }
        expression
    }

    fn argument(&self, written: &'a Expr) -> Option<Argument> {
        let expression = self.resolve(written);
        let (value, origin) = match symbol(expression) {
            Some(symbol) => (symbol.clone().into(), Origin::unknown(symbol)),
            None => match expression.evaluate() {
                Ok(Value::Null) => return None,
                Ok(value) => (value, Origin::default()),
                Err(_) => (Value::Null, Origin::opaque()),
            },
        };
        let span = written.span;
        Some(Argument {
            value,
            origin,
            span,
        })
    }
}

/// The text of a reference that consists of names alone.
fn symbol(expression: &Expr) -> Option<String> {
    let reference = expression.as_reference()?;
    let mut text = reference.root.to_string();
    for step in reference.steps {
        let Step::Attribute(name) = step else {
            return None;
        };
        text.extend([".", name.as_str()]);
    }
    Some(text)
}

impl Arguments for Written<'_> {
    fn values(&self, name: &str) -> Vec<Argument> {
        let Some(attribute) = self.body.attribute(name) else {
            return Vec::new();
        };
        match &self.resolve(&attribute.value).kind {
            ExprKind::Tuple(items) => items.iter().filter_map(|it| self.argument(it)).collect(),
            _ => Vec::from_iter(self.argument(&attribute.value)),
        }
    }

    fn blocks(&self, name: &str) -> Result<Vec<Self>, Span> {
        let generated = self.body.blocks_of("dynamic").flat_map(|it| &it.labels);
        let assigned = self.body.attribute(name).map(|it| &it.name);
        if let Some(kind) = generated.chain(assigned).find(|kind| kind.as_str() == name) {
            return Err(kind.span);
        }
        let blocks = self
            .body
            .blocks
            .iter()
            .filter(|it| it.kind.as_str() == name);
        Ok(blocks
            .map(|it| Self {
                body: &it.body,
                ..*self
            })
            .collect())
    }
}
