//! Rules that need a provider's schema, and so run only when one is given.
//!
//! `arguments` validates blocks and `references` validates expressions. Both read the schema
//! through `fields`. Each rule's file has the rule's messages. `successor` and `rename` make the
//! fix for a deprecated attribute.

mod arguments;
mod deprecated;
mod fields;
mod missing_argument;
mod references;
mod rename;
mod successor;
#[cfg(test)]
mod testing;
mod unknown_argument;
mod unknown_attribute;
mod unknown_type;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use self::arguments::Arguments;
use self::references::References;
use self::rename::Renames;
use super::Entry;
use crate::diagnostic::DiagnosticSink;
use crate::module::inventory::Inventory;
use crate::module::usage::Usage;
use crate::module::{Module, Modules, Resource, ResourceMode};
use crate::schema::{Coverage, ProviderSchema, Schemas, TypeSchema, Unchecked};

pub(super) static RULES: &[Entry] = &[
    Entry::listed(&unknown_type::RULE),
    Entry::listed(&unknown_argument::RULE),
    Entry::listed(&missing_argument::RULE),
    Entry::listed(&unknown_attribute::RULE),
    Entry::listed(&deprecated::RULE),
];

/// A resource whose type has a schema.
struct TypedResource<'a> {
    resource: &'a Resource,
    provider: &'a ProviderSchema,
    schema: Arc<TypeSchema>,
}

/// The resources of a module whose types have schemas, by mode, type and name.
type TypedResources<'a> = HashMap<(ResourceMode, &'a str, &'a str), TypedResource<'a>>;

/// Runs the schema rules on the modules that an engine would load. Returns the providers and
/// modules that could not be checked.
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
            let references = Usage::of(module).references;
            let mut renames = Renames::new(module, &references);
            let known = resources(module, &mut coverage, &mut renames, sink);
            References::new(&known, &mut renames, sink).check(module, &references);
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
    renames: &mut Renames<'_>,
    sink: &mut DiagnosticSink,
) -> TypedResources<'a> {
    let mut known = TypedResources::new();
    for resource in module.all_resources() {
        let (mode, type_name) = (resource.mode, &resource.type_name);
        let Some(provider) = coverage.schema_of(module, resource.provider().0) else {
            continue;
        };
        match coverage.loaded(provider, provider.get(mode, type_name)) {
            Some(Some(schema)) => {
                let mut advise =
                    |found, old: &str| renames.advise(found, resource, &schema.block, old);
                Arguments::new(module, provider, sink).of_resource(
                    resource,
                    &schema.block,
                    &mut advise,
                );
                let key = (mode, type_name.as_str(), resource.name.as_str());
                let typed = TypedResource {
                    resource,
                    provider,
                    schema,
                };
                known.insert(key, typed);
            }
            Some(None) => sink.push_with(&unknown_type::RULE, || {
                unknown_type::diagnostic(provider, resource)
            }),
            None => {}
        }
    }
    known
}
