//! Validates each reference to a resource against the resource's schema.

use rostf_syntax::hcl::{ExprKind, Step};

use super::fields::{Element, Fields, Name, Owner, ValueShape};
use super::{TypedResource, TypedResources, deprecated, unknown_attribute};
use crate::diagnostic::DiagnosticSink;
use crate::module::ResourceMode::{Data, Managed};
use crate::module::usage::{Reference, Usage};
use crate::module::{Module, Repetition};

pub(super) struct References<'a> {
    known: &'a TypedResources<'a>,
    sink: &'a mut DiagnosticSink,
}

impl<'a> References<'a> {
    pub(super) fn new(known: &'a TypedResources<'a>, sink: &'a mut DiagnosticSink) -> Self {
        Self { known, sink }
    }

    pub(super) fn check(&mut self, module: &'a Module) {
        if self.known.is_empty() {
            return;
        }
        for reference in &Usage::of(module).references {
            self.reference(module, reference);
        }
    }

    fn reference(&mut self, module: &Module, reference: &Reference<'a>) -> Option<()> {
        let name = |index| Some(reference.name(index)?.as_str());
        let block = reference.site.block;
        let (key, taken) = match (reference.root.as_str(), &block.labels[..]) {
            ("data", _) => ((Data, name(0)?, name(1)?), 2),
            ("resource", _) => ((Managed, name(0)?, name(1)?), 2),
            ("self", [type_name, name]) if reference.site.has_self => {
                let is_data = block.kind.as_str() == "data";
                let mode = if is_data { Data } else { Managed };
                ((mode, type_name.as_str(), name.as_str()), 0)
            }
            (type_name, _) => ((Managed, type_name, name(0)?), 1),
        };
        let typed = self.known.get(&key)?;
        let mut steps = &reference.steps[taken..];
        if reference.site.is_in_try {
            // Engines validate the leading constant steps before evaluation, so `try` catches only
            // errors in later steps.
            steps = &steps[..steps.iter().take_while(|step| is_constant(step)).count()];
        }
        let object = Fields::Block(&typed.schema.block);
        let repetition = match taken {
            0 => Repetition::Once,
            // An unreadable file may be an override that adds `count` or `for_each`.
            _ if !module.is_complete => return None,
            _ => typed.repetition,
        };
        let shape = match (repetition, steps.first()?) {
            (Repetition::Once, Step::Index(_)) => return None,
            (Repetition::Once, _) => ValueShape::Object(object),
            (_, Step::Attribute(name)) => {
                let owner = Owner::new(typed.provider, typed.type_name);
                let diagnostic = unknown_attribute::no_instance(owner, name.into(), repetition);
                self.sink.push(diagnostic);
                return None;
            }
            (Repetition::Count, _) => ValueShape::Sequence(Element::Object(object)),
            (Repetition::ForEach, _) => ValueShape::Map(Element::Object(object)),
        };
        self.follow(typed, shape, steps)
    }

    fn follow(
        &mut self,
        typed: &TypedResource<'_>,
        mut shape: ValueShape<'_>,
        steps: &[Step],
    ) -> Option<()> {
        let mut path = typed.type_name.to_owned();
        // The first index after `.*` applies to the list that the splat produces.
        let mut in_splat = false;
        for step in steps {
            let owner = Owner::new(typed.provider, &path);
            let name = match (step, shape) {
                (_, ValueShape::Unknown) => return None,
                (Step::Index(_) | Step::FullSplat(_), _) if in_splat => {
                    in_splat = false;
                    continue;
                }
                (Step::AttributeSplat(_) | Step::FullSplat(_), _) => {
                    in_splat = matches!(step, Step::AttributeSplat(_));
                    // A splat treats a value that is not a sequence as a list with one element.
                    if let ValueShape::Sequence(element) = shape {
                        shape = element.shape();
                    }
                    continue;
                }
                (_, ValueShape::Map(element))
                | (Step::Index(_) | Step::LegacyIndex(_), ValueShape::Sequence(element)) => {
                    shape = element.shape();
                    continue;
                }
                (Step::Attribute(name), _) => Name::from(name),
                (Step::Index(key), ValueShape::Object(_)) => Name {
                    text: key.as_string()?,
                    span: key.span,
                },
                (Step::Index(_) | Step::LegacyIndex(_), _) => return None,
            };
            let field = match shape {
                ValueShape::Object(fields) => fields.get(name.text),
                _ => None,
            };
            let Some(field) = field else {
                self.sink.push_with(&unknown_attribute::RULE, || {
                    unknown_attribute::diagnostic(owner, name, shape)
                });
                return None;
            };
            if field.is_deprecated {
                self.sink.push(deprecated::field(owner, name));
            }
            shape = field.shape;
            path.extend([".", field.name]);
        }
        Some(())
    }
}

/// Whether a step is constant.
fn is_constant(step: &Step) -> bool {
    match step {
        Step::Attribute(_) | Step::LegacyIndex(_) => true,
        Step::Index(key) => matches!(key.kind, ExprKind::Number(_)) || key.as_string().is_some(),
        Step::AttributeSplat(_) | Step::FullSplat(_) => false,
    }
}
