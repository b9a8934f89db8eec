//! Follows each reference to a resource through the resource's schema.

use rostf_syntax::hcl::{ExprKind, Step};

use super::fields::{Element, Fields, Form, Name, Owner};
use super::{Known, Typed, deprecated, unknown_attribute};
use crate::diagnostic::DiagnosticSink;
use crate::module::ResourceMode::{Data, Managed};
use crate::module::usage::{Reference, Usage};
use crate::module::{Module, Repetition};

pub(super) struct References<'a> {
    known: &'a Known<'a>,
    sink: &'a mut DiagnosticSink,
}

impl<'a> References<'a> {
    pub(super) fn new(known: &'a Known<'a>, sink: &'a mut DiagnosticSink) -> Self {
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
        if reference.site.is_tried {
            // Engines check the fixed steps beforehand, so `try` catches only what follows them.
            steps = &steps[..steps.iter().take_while(|step| is_fixed(step)).count()];
        }
        let object = Fields::Block(&typed.schema.block);
        let repetition = match taken {
            0 => Repetition::Once,
            // A file that could not be read may be an override that repeats the resource.
            _ if !module.complete => return None,
            _ => typed.repetition,
        };
        let form = match (repetition, steps.first()?) {
            (Repetition::Once, Step::Index(_)) => return None,
            (Repetition::Once, _) => Form::Object(object),
            (_, Step::Attribute(name)) => {
                let owner = Owner::new(typed.provider, typed.type_name);
                let diagnostic = unknown_attribute::no_instance(owner, name.into(), repetition);
                self.sink.push(diagnostic);
                return None;
            }
            (Repetition::Count, _) => Form::Sequence(Element::Object(object)),
            (Repetition::ForEach, _) => Form::Map(Element::Object(object)),
        };
        self.follow(typed, form, steps)
    }

    fn follow(&mut self, typed: &Typed<'_>, mut form: Form<'_>, steps: &[Step]) -> Option<()> {
        let mut path = typed.type_name.to_owned();
        // The first bracket after `.*` applies to the list that the splat makes.
        let mut in_splat = false;
        for step in steps {
            let owner = Owner::new(typed.provider, &path);
            let name = match (step, form) {
                (_, Form::Unknown) => return None,
                (Step::Index(_) | Step::FullSplat(_), _) if in_splat => {
                    in_splat = false;
                    continue;
                }
                (Step::AttributeSplat(_) | Step::FullSplat(_), _) => {
                    in_splat = matches!(step, Step::AttributeSplat(_));
                    // A splat takes any other value as a list of one.
                    if let Form::Sequence(element) = form {
                        form = element.form();
                    }
                    continue;
                }
                (_, Form::Map(element))
                | (Step::Index(_) | Step::LegacyIndex(_), Form::Sequence(element)) => {
                    form = element.form();
                    continue;
                }
                (Step::Attribute(name), _) => Name::from(name),
                (Step::Index(key), Form::Object(_)) => Name {
                    text: key.as_string()?,
                    span: key.span,
                },
                (Step::Index(_) | Step::LegacyIndex(_), _) => return None,
            };
            let field = match form {
                Form::Object(fields) => fields.get(name.text),
                _ => None,
            };
            let Some(field) = field else {
                self.sink.push_with(&unknown_attribute::RULE, || {
                    unknown_attribute::found(owner, name, form)
                });
                return None;
            };
            if field.is_deprecated {
                self.sink.push(deprecated::field(owner, name));
            }
            form = field.form;
            path.extend([".", field.name]);
        }
        Some(())
    }
}

/// Whether a step is written out, with nothing to evaluate.
fn is_fixed(step: &Step) -> bool {
    match step {
        Step::Attribute(_) | Step::LegacyIndex(_) => true,
        Step::Index(key) => matches!(key.kind, ExprKind::Number(_)) || key.as_string().is_some(),
        Step::AttributeSplat(_) | Step::FullSplat(_) => false,
    }
}
