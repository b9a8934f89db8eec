//! Merges override files.
//!
//! An override replaces each argument that it sets, and all nested blocks of each type that it
//! contains. Only `lifecycle` is merged argument by argument. Later files take precedence.

use std::sync::Arc;

use rostf_syntax::hcl::{Attribute, Block, Body, Ident};

use super::Module;
use super::declaration::BlockKey;
use crate::base::builtin_blocks::generated_type;
use crate::base::collections::{HashMap, HashSet};

/// Merges the blocks of a module's override files, in their order, into `module.merged`.
pub(super) fn apply(module: &mut Module, overrides: &[Arc<Block>]) {
    if overrides.is_empty() {
        return;
    }
    let mut by_key = HashMap::<_, Vec<&Block>>::default();
    let mut locals = HashMap::<&str, &Attribute>::default();
    for block in overrides {
        if block.kind.as_str() == "locals" {
            locals.extend(
                block
                    .body
                    .attributes
                    .iter()
                    .map(|local| (local.name.as_str(), local)),
            );
        } else if let Some(key) = BlockKey::of(block) {
            by_key.entry(key).or_default().push(block);
        }
    }

    let bases = std::mem::take(&mut module.merged);
    for base in &bases {
        let mut block = Arc::clone(base);
        if base.kind.as_str() == "locals" && !locals.is_empty() {
            for local in &mut Arc::make_mut(&mut block).body.attributes {
                if let Some(replacement) = locals.remove(local.name.as_str()) {
                    local.value = replacement.value.clone();
                }
            }
        } else if let Some(later) = BlockKey::of(base).and_then(|it| by_key.remove(&it)) {
            block = Arc::new(merged(base, &later));
        }
        module.merged.push(block);
    }

    // The remaining overrides have no base block. That is allowed only for a provider's default
    // configuration.
    let mut orphans: Vec<_> = by_key.into_iter().collect();
    orphans.sort_by_key(|(_, blocks)| blocks[0].span);
    for (key, blocks) in orphans {
        let block = merged(blocks[0], &blocks[1..]);
        let is_default_provider = block.kind.as_str() == "provider" && key.alias.is_none();
        if let Some(name) = block.labels.last().filter(|_| !is_default_provider) {
            record_orphan(module, &block.kind, name);
        }
        module.merged.push(Arc::new(block));
    }
    for local in locals.into_values() {
        record_orphan(module, "local value", &local.name);
        module.unreadable_names.insert(local.name.to_string());
    }
}

fn record_orphan(module: &mut Module, kind: &str, name: &Ident) {
    if !module.may_declare(name) {
        module
            .orphan_overrides
            .push((kind.to_owned(), name.clone()));
    }
}

fn merged(base: &Block, overrides: &[&Block]) -> Block {
    let mut block = base.clone();
    block.body.attributes.clear();
    block.body.blocks.clear();
    let mut lifecycles = Vec::new();
    let mut taken = HashSet::default();
    for layer in overrides.iter().rev().chain([&base]) {
        let Body {
            attributes, blocks, ..
        } = &layer.body;
        let is_free = |name: &str| !taken.contains(name);
        block
            .body
            .attributes
            .extend(attributes.iter().filter(|it| is_free(&it.name)).cloned());
        for nested in blocks {
            if nested.kind.as_str() == "lifecycle" {
                lifecycles.push(nested);
            } else if is_free(generated_type(nested)) {
                block.body.blocks.push(nested.clone());
            }
        }
        taken.extend(attributes.iter().map(|attribute| attribute.name.as_str()));
        taken.extend(blocks.iter().map(generated_type));
    }
    if let Some(first) = lifecycles.pop() {
        lifecycles.reverse();
        block.body.blocks.push(merged(first, &lifecycles));
    }
    block
}
