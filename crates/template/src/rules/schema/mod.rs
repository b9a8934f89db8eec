//! Rules that need a provider's schema, and so run only when one is given.
//!
//! `arguments` holds blocks against their schemas and `references` does so for expressions. Both
//! see a schema through `fields`, and leave the wording to each rule's own file.

mod arguments;
mod deprecated;
mod fields;
mod missing_argument;
mod references;
#[cfg(test)]
mod testing;
mod unknown_argument;
mod unknown_attribute;
mod unknown_type;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use self::arguments::Arguments;
use self::references::References;
use super::Entry;
use crate::diagnostic::DiagnosticSink;
use crate::module::inventory::Inventory;
use crate::module::{Module, Modules, Repetition, ResourceMode};
use crate::schema::{Coverage, ProviderSchema, Schemas, TypeSchema, Unchecked};

pub(super) static RULES: &[Entry] = &[
    Entry::listed(&unknown_type::RULE),
    Entry::listed(&unknown_argument::RULE),
    Entry::listed(&missing_argument::RULE),
    Entry::listed(&unknown_attribute::RULE),
    Entry::listed(&deprecated::RULE),
];

/// A resource whose type is known.
struct Typed<'a> {
    type_name: &'a str,
    repetition: Repetition,
    provider: &'a ProviderSchema,
    schema: Arc<TypeSchema>,
}

/// The resources of a module whose types are known, by mode, type and name.
type Known<'a> = HashMap<(ResourceMode, &'a str, &'a str), Typed<'a>>;

/// Runs the rules over the modules that an engine would load, and tells what they could not judge.
pub(crate) fn run(
    modules: &Modules,
    inventory: &Inventory,
    schemas: &Schemas,
    sink: &mut DiagnosticSink,
) -> Vec<Unchecked> {
    let mut coverage = Coverage::new(inventory, schemas);
    let called = inventory.local_directories();
    for directory in called.chain([""]).collect::<BTreeSet<_>>() {
        if let Some(module) = modules.get(directory) {
            provider_blocks(module, &mut coverage, sink);
            let known = resources(module, &mut coverage, sink);
            References::new(&known, sink).check(module);
        }
    }
    coverage.into_unchecked()
}

fn provider_blocks(module: &Module, coverage: &mut Coverage<'_>, sink: &mut DiagnosticSink) {
    for block in module.merged_of("provider") {
        if let Some(provider) = coverage.schema_of(module, &block.labels[0])
            && let Some(schema) = coverage.loaded(provider, provider.configuration())
        {
            Arguments::new(module, provider, sink).of_provider(block, &schema.block);
        }
    }
}

fn resources<'a>(
    module: &'a Module,
    coverage: &mut Coverage<'a>,
    sink: &mut DiagnosticSink,
) -> Known<'a> {
    let mut known = Known::new();
    for resource in module.all_resources() {
        let (mode, type_name) = (resource.mode, &resource.type_name);
        let Some(provider) = coverage.schema_of(module, resource.provider().0) else {
            continue;
        };
        match coverage.loaded(provider, provider.get(mode, type_name)) {
            Some(Some(schema)) => {
                Arguments::new(module, provider, sink).of_resource(resource, &schema.block);
                let key = (mode, type_name.as_str(), resource.name.as_str());
                let typed = Typed {
                    type_name,
                    repetition: Repetition::of(&resource.block),
                    provider,
                    schema,
                };
                known.insert(key, typed);
            }
            Some(None) => sink.push_with(&unknown_type::RULE, || {
                unknown_type::found(provider, resource)
            }),
            None => {}
        }
    }
    known
}
