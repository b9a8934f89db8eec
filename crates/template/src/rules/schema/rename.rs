//! The fix that renames a deprecated attribute of one resource to its successor.
//!
//! One fix renames the argument, its entry in `ignore_changes` and every reference to it. If only
//! the argument were renamed, a reference would read a value that is unknown until the apply.

use std::collections::HashMap;
use std::sync::Arc;

use rostf_syntax::diagnostic::{Applicability, Diagnostic, Fix};
use rostf_syntax::hcl::{Block, Expr, ExprKind, Ident, Step, TemplatePart};
use rostf_syntax::source::Span;

use super::successor::{Relation, Successor};
use crate::base::builtin_blocks::with_escapes;
use crate::module::usage::Reference;
use crate::module::{Module, Repetition, Resource};
use crate::schema;

/// Finds the renames in one module. It does no work until a deprecated attribute is used.
pub(super) struct Renames<'a> {
    module: &'a Module,
    references: &'a [Reference<'a>],
    /// By the span of the resource's name, and the attribute.
    found: HashMap<(Span, String), Option<Advice>>,
}

/// What every diagnostic about one attribute of one resource gets.
struct Advice {
    help: String,
    fix: Option<Arc<Fix>>,
}

/// The places that read one attribute of one resource.
#[derive(Default)]
struct Reads {
    spans: Vec<Span>,
    /// Whether an expression takes the resource as a whole, and so may read the attribute later.
    may_be_more: bool,
}

impl<'a> Renames<'a> {
    pub(super) fn new(module: &'a Module, references: &'a [Reference<'a>]) -> Self {
        Self {
            module,
            references,
            found: HashMap::new(),
        }
    }

    /// Adds the successor of the attribute `old`, and the fix if there is one, to `diagnostic`.
    pub(super) fn advise(
        &mut self,
        diagnostic: Diagnostic,
        resource: &Resource,
        schema: &schema::Block,
        old: &str,
    ) -> Diagnostic {
        let key = (resource.name.span, old.to_owned());
        if !self.found.contains_key(&key) {
            let advice = self.advice(resource, schema, old);
            self.found.insert(key.clone(), advice);
        }
        match &self.found[&key] {
            Some(Advice { help, fix }) => {
                (fix.iter().cloned()).fold(diagnostic.with_help(help), Diagnostic::with_fix)
            }
            None => diagnostic,
        }
    }

    fn advice(&self, resource: &Resource, schema: &schema::Block, old: &str) -> Option<Advice> {
        let Successor {
            name: new,
            relation,
        } = Successor::of(resource, schema, old)?;
        let blocks = self.written_blocks(resource);
        let mut spans: Vec<_> = (arguments(&blocks).filter(|name| name.as_str() == old))
            .map(|name| name.span)
            .collect();
        let is_set = !spans.is_empty();
        let sets_successor = |other: &&Ident| {
            let is_deprecated =
                (schema.attributes.get(other.as_str())).is_some_and(|it| it.deprecated);
            let successor = || Successor::of(resource, schema, other).map(|it| it.name);
            other.as_str() == new
                || other.as_str() != old && is_deprecated && successor() == Some(new)
        };
        let without_fix = |help| Some(Advice { help, fix: None });
        if relation == Relation::Different {
            return without_fix(format!("use `{new}`, which takes other values"));
        }
        if is_set && let Some(other) = arguments(&blocks).find(sets_successor) {
            return without_fix(format!(
                "the block sets `{old}` and `{other}`; set only `{new}`"
            ));
        }

        let ignored = |name| ignored_changes(&blocks, name);
        let ignores_successor = ignored(new).next().is_some();
        let reads = self.reads(resource, old);
        let risk = match relation {
            Relation::Guessed => Some("only its name suggests it"),
            Relation::Similar => Some("the rename may change or replace a deployed resource"),
            Relation::ForceNew if is_set => Some("a change of it replaces a deployed resource"),
            _ if !self.module.is_complete => Some("a file that has errors may use the old name"),
            _ if is_set && reads.may_be_more => {
                Some("the resource is also used as a whole, which may read the old name")
            }
            _ if is_set && ignores_successor && ignored(old).next().is_none() => {
                Some("`ignore_changes` would then apply to it")
            }
            _ => None,
        };
        if is_set && !ignores_successor {
            spans.extend(ignored(old));
        }
        spans.extend(reads.spans);

        let (help, title) = (format!("use `{new}`"), format!("Rename {old} to {new}"));
        let (applicability, help, title) = match risk {
            None => (Applicability::Automatic, help, title),
            Some(risk) => (
                Applicability::Offered,
                format!("{help}; `--fix` does not rename it, because {risk}"),
                format!("{title} ({risk})"),
            ),
        };
        let fix = Some(Arc::new(Fix::new(applicability, title, spans, new)));
        Some(Advice { help, fix })
    }

    /// The block that declares `resource`, and those that override it.
    fn written_blocks(&self, resource: &Resource) -> Vec<&'a Block> {
        let labels = [resource.type_name.as_str(), resource.name.as_str()];
        let is_same = |block: &Block| block.labels.iter().map(Ident::as_str).eq(labels);
        (self.module.written_resources())
            .filter(|(mode, block)| *mode == resource.mode && is_same(block))
            .map(|(_, block)| block)
            .collect()
    }

    fn reads(&self, resource: &Resource, attribute: &str) -> Reads {
        let key = (resource.mode, &*resource.type_name, &*resource.name);
        let mut reads = Reads::default();
        for reference in self.references {
            let Some((_, taken)) = reference.resource().filter(|(found, _)| *found == key) else {
                continue;
            };
            let repetition = match taken {
                0 => Repetition::Once,
                _ => Repetition::of(&resource.block),
            };
            match first_attribute(&reference.steps[taken..], repetition) {
                Some((name, span)) if name == attribute => reads.spans.push(span),
                Some(_) => {}
                None => reads.may_be_more |= reference.site.argument != Some("depends_on"),
            }
        }
        reads
    }
}

/// The names of the arguments that `blocks` set.
fn arguments<'a>(blocks: &'a [&Block]) -> impl Iterator<Item = &'a Ident> {
    let bodies = blocks.iter().flat_map(|block| with_escapes(&block.body));
    bodies.flat_map(|body| &body.attributes).map(|it| &it.name)
}

/// The places at which the `ignore_changes` of `blocks` name `attribute`.
fn ignored_changes(blocks: &[&Block], attribute: &str) -> impl Iterator<Item = Span> {
    (blocks.iter().flat_map(|it| it.body.blocks_of("lifecycle")))
        .filter_map(|it| it.body.attribute("ignore_changes")?.value.as_tuple())
        .flatten()
        .filter_map(root_name)
        .filter_map(move |(name, span)| (name == attribute).then_some(span))
}

/// The first name of an address such as `tags["a"]`. Older templates quote it.
fn root_name(address: &Expr) -> Option<(&str, Span)> {
    match &address.kind {
        ExprKind::Variable(name) => Some((name, name.span)),
        ExprKind::Traversal(base, _) => root_name(base),
        _ => quoted_name(address),
    }
}

/// The attribute that `steps` read from the instances of a resource. `None` if they read whole
/// instances, or an attribute whose name is computed.
fn first_attribute(steps: &[Step], repetition: Repetition) -> Option<(&str, Span)> {
    let step = match (repetition, steps) {
        (Repetition::Once, [Step::AttributeSplat(_) | Step::FullSplat(_), step, ..])
        | (Repetition::Once, [step, ..])
        | (Repetition::Count | Repetition::ForEach, [Step::Index(_), step, ..])
        | (
            Repetition::Count,
            [
                Step::LegacyIndex(_) | Step::AttributeSplat(_) | Step::FullSplat(_),
                step,
                ..,
            ],
        ) => step,
        _ => return None,
    };
    match step {
        Step::Attribute(name) => Some((name, name.span)),
        Step::Index(key) => quoted_name(key),
        _ => None,
    }
}

/// The text of a literal string, and its span without the quotes.
fn quoted_name(string: &Expr) -> Option<(&str, Span)> {
    match &string.kind {
        ExprKind::Template(template) => match &template.parts[..] {
            [TemplatePart::Literal(text)] => Some((text, text.span)),
            _ => None,
        },
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::schema::testing::{fix_in, fixed_files};

    /// Expands `ACL`, and writes the old and the new name in place of `@`.
    fn before_and_after(text: &str) -> (String, String) {
        let text = text.replace("ACL", "alicloud_network_acl");
        (
            text.replace('@', "name"),
            text.replace('@', "network_acl_name"),
        )
    }

    fn applicability(text: &str) -> Option<Applicability> {
        fix_in(&[("main.tf", &before_and_after(text).0)])
    }

    #[test]
    fn one_fix_renames_every_use() {
        for text in [
            "resource ACL a {\n @ = 1\n lifecycle { ignore_changes = [tags, @, \"@\"] }\n}",
            "resource ACL a {\n _ { @ = 1 }\n}\nresource ACL b { depends_on = [ACL.a] }",
            "resource ACL a {}\nlocals { b = [ACL.a.@, ACL.a[*].@, resource.ACL.a[\"@\"]] }",
            "resource ACL a { network_acl_name = 1 }\nlocals { b = ACL.a.@ }",
            "resource ACL a {\n count = 1\n @ = 1\n}\n\
             locals { b = [ACL.a[0].@, ACL.a.0.@, ACL.a.*.@, try(ACL.a[1 + 0].@)] }",
            "resource ACL a {\n for_each = {}\n @ = 1\n}\nlocals { b = ACL.a[\"name\"].@ }",
            "resource ACL a {\n count = 1\n @ = 1\n \
             lifecycle {\n postcondition { condition = self.@ }\n}\n}",
            "resource ACL a { @ = \"name\" } # name\n\
             locals { b = [for ACL in [] : ACL.a.name] }",
            "resource ACL a {\n @ = 1\n lifecycle { ignore_changes = [name, network_acl_name] }\n}",
        ] {
            let (before, after) = before_and_after(text);
            let files = [("main.tf", &*before)];
            assert_eq!(fix_in(&files), Some(Applicability::Automatic), "{text}");
            assert_eq!(fixed_files(&files), [after]);
        }
    }

    #[test]
    fn an_override_is_renamed_with_its_base() {
        let (before, after) = before_and_after("resource ACL a { @ = 1 }");
        let files = [("main.tf", &*before), ("override.tf", &*before)];
        assert_eq!(fixed_files(&files), [&*after, &*after]);
    }

    #[test]
    fn a_rename_that_may_change_something_is_only_offered() {
        for text in [
            "resource alicloud_ecs_disk a { availability_zone = 1 }",
            // In this schema, `name` is listed as an alias but is not computed.
            "resource alicloud_ecs_disk a { name = 1 }",
            "resource alicloud_data_base a { name = 1 }",
            "resource alicloud_data_base a { number = true }",
            "resource ACL a { name = 1 }\nlocals { b = ACL.a }",
            "resource ACL a { name = 1 }\nlocals { b = ACL.a[lower(\"NAME\")] }",
            "resource ACL a {\n for_each = {}\n name = 1\n}\nlocals { b = ACL.a[\"x\"] }",
            "resource ACL a {\n name = 1\n lifecycle { ignore_changes = [network_acl_name] }\n}",
        ] {
            assert_eq!(applicability(text), Some(Applicability::Offered), "{text}");
        }
        let (text, _) = before_and_after("resource ACL a { @ = 1 }");
        let files = [("main.tf", &*text), ("broken.tf", "{")];
        assert_eq!(fix_in(&files), Some(Applicability::Offered));
    }

    #[test]
    fn reading_the_successor_replaces_nothing() {
        let text = "resource alicloud_ecs_disk a { zone_id = 1 }\n\
                    locals { b = alicloud_ecs_disk.a.availability_zone }";
        assert_eq!(applicability(text), Some(Applicability::Automatic));
    }

    #[test]
    fn there_is_no_fix_if_a_rename_is_not_enough() {
        for text in [
            "resource ACL a {\n name = 1\n network_acl_name = null\n}",
            "resource alicloud_data_base a {\n number = true\n digits = true\n}",
            "resource alicloud_data_base a { size = 1 }",
            "resource alicloud_vpc a { name = 1 }",
        ] {
            assert_eq!(applicability(text), None, "{text}");
        }
    }
}
