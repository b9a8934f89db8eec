//! Collects all function calls and references of a module in one traversal, for the rules to share.

use std::sync::Arc;

use rostf_syntax::hcl::{
    Attribute, Block, Body, Call, Expr, ExprKind, ForClause, Ident, Step, TemplatePart,
};
use rostf_syntax::source::Span;

use super::{Module, ResourceMode};
use crate::base::builtin_blocks::iterator_of;

/// The function calls and references in a module's expressions.
#[derive(Default)]
pub(crate) struct Usage<'a> {
    /// All calls, including those in overridden arguments, because no file may contain a forbidden
    /// call.
    pub(crate) calls: Vec<FunctionCall<'a>>,
    /// The references that remain after overrides are merged, except references to `for` and
    /// `dynamic` variables.
    pub(crate) references: Vec<Reference<'a>>,
}

pub(crate) struct FunctionCall<'a> {
    pub(crate) call: &'a Call,
    pub(crate) span: Span,
    pub(crate) site: Site<'a>,
    pub(crate) shadowed: Shadowed,
}

/// Whether a `for` or `dynamic` variable shadows the built-in name `path` or `terraform`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shadowed {
    pub(crate) path: bool,
    pub(crate) terraform: bool,
}

impl Shadowed {
    pub(crate) fn by(names: &[&str]) -> Self {
        Self {
            path: names.contains(&"path"),
            terraform: names.contains(&"terraform"),
        }
    }
}

impl<'a> FunctionCall<'a> {
    /// The name of the built-in function, without any `core::` prefix. `None` for a provider's
    /// function.
    pub(crate) fn builtin_name(&self) -> Option<&'a str> {
        match &self.call.namespace[..] {
            [] => Some(&self.call.name),
            [namespace] if namespace.as_str() == "core" => Some(&self.call.name),
            _ => None,
        }
    }
}

/// A name and the steps after it, such as `var.zones[0]`.
pub(crate) struct Reference<'a> {
    pub(crate) root: &'a Ident,
    pub(crate) steps: &'a [Step],
    pub(crate) site: Site<'a>,
}

impl<'a> Reference<'a> {
    /// The step at `index`, if it has the form `.name`.
    pub(crate) fn name(&self, index: usize) -> Option<&'a Ident> {
        match self.steps.get(index)? {
            Step::Attribute(name) => Some(name),
            _ => None,
        }
    }

    /// The mode, type and name of the resource that this would refer to, and the number of steps
    /// that name it. That number is 0 for `self`. The resource need not exist.
    pub(crate) fn resource(&self) -> Option<((ResourceMode, &'a str, &'a str), usize)> {
        use ResourceMode::{Data, Managed};

        let name = |index| Some(self.name(index)?.as_str());
        let block = self.site.block;
        Some(match (self.root.as_str(), &block.labels[..]) {
            ("data", _) => ((Data, name(0)?, name(1)?), 2),
            ("resource", _) => ((Managed, name(0)?, name(1)?), 2),
            ("self", [type_name, name]) if self.site.has_self => {
                let is_data = block.kind.as_str() == "data";
                let mode = if is_data { Data } else { Managed };
                ((mode, type_name.as_str(), name.as_str()), 0)
            }
            (type_name, _) => ((Managed, type_name, name(0)?), 1),
        })
    }
}

/// The context of an expression.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    /// The top-level block.
    pub(crate) block: &'a Block,
    /// The name of the argument, if that is directly in the top-level block.
    pub(crate) argument: Option<&'a str>,
    pub(crate) mode: EvaluationMode,
    pub(crate) has_count: bool,
    pub(crate) has_each: bool,
    pub(crate) has_self: bool,
    /// Whether the expression is inside `try` or `can`.
    pub(crate) is_in_try: bool,
}

/// How an engine reads an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EvaluationMode {
    /// The argument is evaluated.
    Value,
    /// The argument is an address, a type or a constant. Names in it are not references.
    Static,
}

impl<'a> Usage<'a> {
    pub(crate) fn of(module: &'a Module) -> Self {
        let written = Walk::over(&module.written);
        let is_same = |(a, b): (&Arc<Block>, &Arc<Block>)| Arc::ptr_eq(a, b);
        if module.written.len() == module.merged.len()
            && module.written.iter().zip(&module.merged).all(is_same)
        {
            return written;
        }
        Self {
            calls: written.calls,
            references: Walk::over(&module.merged).references,
        }
    }
}

#[derive(Default)]
struct Walk<'a> {
    usage: Usage<'a>,
    /// The variables that enclosing `for` expressions and `dynamic` blocks bind.
    bound: Vec<&'a str>,
}

impl<'a> Walk<'a> {
    fn over(blocks: &'a [Arc<Block>]) -> Usage<'a> {
        let mut walk = Self::default();
        blocks.iter().for_each(|block| walk.top_level(block));
        walk.usage
    }

    fn top_level(&mut self, block: &'a Block) {
        let kind = block.kind.as_str();
        let repeats = matches!(kind, "resource" | "data" | "module" | "import" | "provider");
        let site = Site {
            block,
            argument: None,
            mode: if kind == "terraform" {
                EvaluationMode::Static
            } else {
                EvaluationMode::Value
            },
            has_count: repeats && block.body.attribute("count").is_some(),
            has_each: repeats && block.body.attribute("for_each").is_some(),
            has_self: false,
            is_in_try: false,
        };
        for Attribute { name, value, .. } in &block.body.attributes {
            let mut site = Site {
                argument: Some(name),
                ..site
            };
            match (kind, name.as_str()) {
                ("variable" | "moved" | "removed", _)
                | ("resource" | "data" | "import", "provider")
                | ("module", "source" | "version" | "providers")
                | ("output", "description" | "sensitive") => site.mode = EvaluationMode::Static,
                ("import", "to") => {
                    self.address_keys(value, site);
                    continue;
                }
                (_, "count" | "for_each") => (site.has_count, site.has_each) = (false, false),
                _ => {}
            }
            self.expression(value, site);
        }
        block
            .body
            .blocks
            .iter()
            .for_each(|nested| self.nested(nested, block, site));
    }

    fn nested(&mut self, block: &'a Block, parent: &'a Block, mut site: Site<'a>) {
        let kind = block.kind.as_str();
        site.has_self |= matches!(kind, "postcondition" | "connection" | "provisioner");
        if kind == "dynamic" {
            return self.dynamic(block, site);
        }
        let is_address = |name: &str| {
            matches!(
                (parent.kind.as_str(), kind, name),
                ("resource" | "data", "lifecycle", "ignore_changes")
                    | ("check", "data", "provider")
            )
        };
        for Attribute { name, value, .. } in &block.body.attributes {
            let mode = if is_address(name) {
                EvaluationMode::Static
            } else {
                site.mode
            };
            self.expression(value, Site { mode, ..site });
        }
        block
            .body
            .blocks
            .iter()
            .for_each(|nested| self.nested(nested, block, site));
    }

    fn dynamic(&mut self, block: &'a Block, site: Site<'a>) {
        let Body {
            attributes, blocks, ..
        } = &block.body;
        if let Some(for_each) = block.body.attribute("for_each") {
            self.expression(&for_each.value, site);
        }
        self.bound.push(iterator_of(block));
        for attribute in attributes
            .iter()
            .filter(|it| it.name.as_str() != "for_each")
        {
            self.expression(&attribute.value, site);
        }
        blocks
            .iter()
            .for_each(|nested| self.nested(nested, block, site));
        self.bound.pop();
    }

    /// Visits a resource address. The address is not evaluated, but its index keys are.
    fn address_keys(&mut self, address: &'a Expr, site: Site<'a>) {
        let ExprKind::Traversal(base, steps) = &address.kind else {
            return self.expression(
                address,
                Site {
                    mode: EvaluationMode::Static,
                    ..site
                },
            );
        };
        self.address_keys(base, site);
        self.keys(steps, site);
    }

    fn keys(&mut self, steps: &'a [Step], site: Site<'a>) {
        for step in steps {
            if let Step::Index(key) = step {
                self.expression(key, site);
            }
        }
    }

    fn expression(&mut self, expression: &'a Expr, mut site: Site<'a>) {
        match &expression.kind {
            ExprKind::Variable(root) => self.reference(root, &[], site),
            ExprKind::Traversal(base, steps) => {
                match &base.kind {
                    ExprKind::Variable(root) => self.reference(root, steps, site),
                    _ => self.expression(base, site),
                }
                self.keys(steps, site);
            }
            ExprKind::Template(template) => self.template(&template.parts, site),
            ExprKind::For(each) => self.within(&each.clause, site, |walk| {
                let parts = each.key.iter().chain([&each.value]).chain(&each.condition);
                parts.for_each(|part| walk.expression(part, site));
            }),
            ExprKind::Call(call) => {
                let found = FunctionCall {
                    call,
                    span: expression.span,
                    site,
                    shadowed: Shadowed::by(&self.bound),
                };
                site.is_in_try |= matches!(found.builtin_name(), Some("try" | "can"));
                self.usage.calls.push(found);
                call.arguments
                    .iter()
                    .for_each(|argument| self.expression(argument, site));
            }
            _ => expression.for_each_child(&mut |child| self.expression(child, site)),
        }
    }

    fn template(&mut self, parts: &'a [TemplatePart], site: Site<'a>) {
        for part in parts {
            match part {
                TemplatePart::Literal(_) => {}
                TemplatePart::Interpolation(expression, _) => self.expression(expression, site),
                TemplatePart::If(choice) => {
                    self.expression(&choice.condition, site);
                    self.template(&choice.then, site);
                    self.template(&choice.otherwise, site);
                }
                TemplatePart::For(each) => {
                    self.within(&each.clause, site, |walk| walk.template(&each.body, site));
                }
            }
        }
    }

    fn within(&mut self, clause: &'a ForClause, site: Site<'a>, body: impl FnOnce(&mut Self)) {
        self.expression(&clause.collection, site);
        let outer = self.bound.len();
        self.bound
            .extend(clause.key.iter().chain([&clause.value]).map(Ident::as_str));
        body(self);
        self.bound.truncate(outer);
    }

    fn reference(&mut self, root: &'a Ident, steps: &'a [Step], site: Site<'a>) {
        if site.mode == EvaluationMode::Value && !self.bound.contains(&root.as_str()) {
            self.usage.references.push(Reference { root, steps, site });
        }
    }
}
