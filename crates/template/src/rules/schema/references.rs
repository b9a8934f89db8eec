//! Validates each reference to a resource against the resource's schema.

use rostf_syntax::hcl::{ExprKind, Step};

use super::fields::{Element, Fields, Name, Owner, ValueShape};
use super::rename::Renames;
use super::{TypedResource, TypedResources, deprecated, unknown_attribute};
use crate::diagnostic::DiagnosticSink;
use crate::module::usage::Reference;
use crate::module::{Module, Repetition};

pub(super) struct References<'a, 'm> {
    known: &'a TypedResources<'m>,
    renames: &'a mut Renames<'m>,
    sink: &'a mut DiagnosticSink,
}

impl<'a, 'm> References<'a, 'm> {
    pub(super) fn new(
        known: &'a TypedResources<'m>,
        renames: &'a mut Renames<'m>,
        sink: &'a mut DiagnosticSink,
    ) -> Self {
        Self {
            known,
            renames,
            sink,
        }
    }

    pub(super) fn check(&mut self, module: &Module, references: &[Reference<'m>]) {
        for reference in references {
            self.reference(module, reference);
        }
    }

    fn reference(&mut self, module: &Module, reference: &Reference<'m>) -> Option<()> {
        let (key, taken) = reference.resource()?;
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
            _ => Repetition::of(&typed.resource.block),
        };
        let shape = match (repetition, steps.first()?) {
            (Repetition::Once, Step::Index(_)) => return None,
            (Repetition::Once, _) => ValueShape::Object(object),
            (_, Step::Attribute(name)) => {
                let owner = Owner::new(typed.provider, &typed.resource.type_name);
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
        let mut path = typed.resource.type_name.to_string();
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
                self.sink.push_with(&deprecated::RULE, || {
                    let diagnostic = deprecated::field(owner, name);
                    if path != typed.resource.type_name.as_str() {
                        return diagnostic;
                    }
                    (self.renames).advise(
                        diagnostic,
                        typed.resource,
                        &typed.schema.block,
                        name.text,
                    )
                });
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
