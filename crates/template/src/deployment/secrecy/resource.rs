//! Finds the secret attributes of one resource block.
//!
//! The template shows which arguments are secret. It does not show what a provider computes from
//! them, so the block's objects are searched for copies of those arguments.

use std::collections::BTreeMap;

use rostf_syntax::hcl::{Block, Body};
use serde_json::Value;

use super::expression::Scope;
use super::tree::{Secrecy, SecrecyTree};
use crate::base::builtin_blocks::{generated_type, iterator_of, with_escapes};
use crate::base::secret::MASK;
use crate::base::secret_attribute::{inside_typed_value, secret_attributes};
use crate::module::{Resource, ResourceMode};

/// A shorter value of a secret attribute is not searched for, because a secret object also has
/// ordinary values such as `default`.
const MIN_COPY_BYTES: usize = 8;

const META_ARGUMENTS: [&str; 5] = ["count", "depends_on", "for_each", "lifecycle", "provider"];

/// By convention, a provider only compares these arguments with their earlier values.
const TRIGGERS: [&str; 3] = ["keepers", "triggers", "triggers_replace"];

/// The objects of a state or of a plan.
pub struct ResourceObjects<'a> {
    /// The objects of each block.
    pub by_block: BTreeMap<String, Vec<ResourceObject<'a>>>,
    /// Whether a text contains the value of a secret parameter, in any encoding.
    pub contains_secret: &'a dyn Fn(&str) -> bool,
}

/// The attributes of one object.
pub struct ResourceObject<'a> {
    /// The attributes, unmasked as far as they are known.
    pub attributes: &'a Value,
    /// The attributes with [`MASK`] in place of each value that the engine treats as sensitive.
    pub masked: &'a Value,
}

pub(super) struct ResourceSecrets {
    pub(super) attributes: SecrecyTree,
    pub(super) copyable: Secrecy,
}

/// For a type whose behaviour is known: the arguments that it copies, and the attributes that it
/// copies them into.
fn known_copies(resource_type: &str) -> Option<(&[&str], &[&str])> {
    Some(match resource_type {
        "random_id" => (&["prefix"], &["b64_std", "b64_url", "dec", "hex"]),
        "random_integer" => (&["max", "min", "seed"], &["id", "result"]),
        "random_pet" => (&["prefix", "separator"], &["id"]),
        "random_shuffle" => (&["input", "seed"], &["result"]),
        _ => return None,
    })
}

pub(super) fn trace<'a>(
    scope: &mut Scope<'a>,
    resource: &'a Resource,
    objects: &[ResourceObject<'_>],
    contains_secret: &dyn Fn(&str) -> bool,
) -> ResourceSecrets {
    let (resource_type, body) = (resource.type_name.as_str(), &resource.block.body);
    let mut attributes = content(scope, body);
    attributes.retain_members(|name| !META_ARGUMENTS.contains(&name));
    if resource.mode == ResourceMode::Data {
        // A data source such as a policy document computes its result from its arguments.
        attributes = attributes.highest().transformed().into();
    } else if resource_type != "terraform_data" {
        attributes = attributes.with_sets();
    }
    for object in objects {
        attributes.add(&find_in_attributes(
            object.masked,
            |_| true,
            &secret_if_masked,
        ));
    }
    for name in secret_attributes(resource_type) {
        attributes.add_member((*name).to_owned(), &Secrecy::Derived.into());
    }

    let mut copyable = Secrecy::Plain;
    if resource_type == "terraform_data" {
        attributes.add_member("output".into(), &attributes.member("input"));
    } else if let Some((arguments, copies)) = known_copies(resource_type) {
        let given = arguments.iter().map(|it| attributes.member(it).highest());
        let copy = given.max().unwrap_or_default().interpolated().into();
        for name in copies {
            attributes.add_member((*name).to_owned(), &copy);
        }
    } else {
        let arguments = (body.attributes.iter().map(|it| it.name.as_str()))
            .chain(body.blocks.iter().map(generated_type))
            .filter(|name| !TRIGGERS.contains(name));
        let given = arguments.map(|name| attributes.member(name).highest());
        copyable = given.max().unwrap_or_default();
        let is_given = |text: &str| copyable != Secrecy::Plain && contains_secret(text);
        let copies = objects.iter().fold(SecrecyTree::default(), |all, object| {
            all.or(&find_copies(object.attributes, body, &attributes, is_given))
        });
        attributes.add(&copies);
    }
    ResourceSecrets {
        attributes,
        copyable,
    }
}

/// The parts of `value` that are [`MASK`].
pub(super) fn masked_parts(value: &Value) -> SecrecyTree {
    find(value, &secret_if_masked)
}

/// The arguments and nested blocks of a body, as one object.
fn content<'a>(scope: &mut Scope<'a>, body: &'a Body) -> SecrecyTree {
    let mut object = SecrecyTree::default();
    for body in with_escapes(body) {
        for argument in &body.attributes {
            object.add_member(argument.name.to_string(), &scope.evaluate(&argument.value));
        }
        for block in body.blocks.iter().filter(|it| it.kind.as_str() != "_") {
            object.add_member(generated_type(block).to_owned(), &nested(scope, block));
        }
    }
    object
}

fn nested<'a>(scope: &mut Scope<'a>, block: &'a Block) -> SecrecyTree {
    let (one, has_labels) = if block.kind.as_str() == "dynamic" {
        let (_, one) = scope.for_each(block, iterator_of(block), |scope| {
            let bodies = block.body.blocks_of("content");
            bodies.fold(SecrecyTree::default(), |all, it| {
                all.or(&content(scope, &it.body))
            })
        });
        (one, block.body.attribute("labels").is_some())
    } else {
        (content(scope, &block.body), !block.labels.is_empty())
    };
    match has_labels {
        true => SecrecyTree::map_of(Secrecy::Plain, one),
        // Only the provider's schema says whether the blocks make a list or a single object.
        false => SecrecyTree::list_of(one.clone()).or(&one),
    }
}

/// The texts that the provider has computed for `object` and that contain one of its secrets.
fn find_copies(
    object: &Value,
    body: &Body,
    secret: &SecrecyTree,
    is_given: impl Fn(&str) -> bool,
) -> SecrecyTree {
    if secret.is_plain() {
        return SecrecyTree::default();
    }
    let mut secrets = Vec::new();
    for (name, value) in attributes_of(object) {
        collect_secrets(value, &secret.member(name), &mut secrets);
    }
    let is_computed = |name: &str| body.attribute(name).is_none();
    find_in_attributes(object, is_computed, &|text| {
        let is_copy = is_given(text) || secrets.iter().any(|secret| text.contains(secret));
        secret_if(is_copy, Secrecy::Embedded)
    })
}

fn collect_secrets<'a>(value: &'a Value, parts: &SecrecyTree, found: &mut Vec<&'a str>) {
    match value {
        _ if parts.is_plain() => {}
        Value::String(text) if text.len() >= MIN_COPY_BYTES => {
            found.extend((parts.highest() >= Secrecy::Embedded).then_some(text.as_str()));
        }
        _ => {
            for (key, member) in members(value) {
                collect_secrets(member, &parts.member(&key), found);
            }
        }
    }
}

/// The secrecy that `judge` gives to each text inside the `wanted` attributes of `object`.
fn find_in_attributes(
    object: &Value,
    wanted: impl Fn(&str) -> bool,
    judge: &dyn Fn(&str) -> Secrecy,
) -> SecrecyTree {
    (attributes_of(object).filter(|(name, _)| wanted(name)))
        .map(|(name, value)| (name.to_owned(), find(value, judge)))
        .collect()
}

fn find(value: &Value, judge: &dyn Fn(&str) -> Secrecy) -> SecrecyTree {
    if let Value::String(text) = value {
        return judge(text).into();
    }
    let keys = value.as_object().into_iter().flat_map(|map| map.keys());
    let keys = keys.map(|key| judge(key)).max().unwrap_or_default();
    let found: SecrecyTree = (members(value).into_iter())
        .map(|(key, member)| (key, find(member, judge)))
        .collect();
    found.or(&SecrecyTree::map_of(keys, SecrecyTree::default()))
}

fn secret_if_masked(text: &str) -> Secrecy {
    secret_if(text == MASK, Secrecy::Derived)
}

fn secret_if(is_secret: bool, secrecy: Secrecy) -> Secrecy {
    if is_secret { secrecy } else { Secrecy::Plain }
}

fn attributes_of(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let attributes = object.as_object().into_iter().flatten();
    attributes.map(|(name, value)| (name.as_str(), inside_typed_value(value).unwrap_or(value)))
}

fn members(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Object(map) => map.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => (0..).map(|at: usize| at.to_string()).zip(items).collect(),
        _ => Vec::new(),
    }
}
