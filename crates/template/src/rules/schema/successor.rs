//! Finds the attribute that takes the place of a deprecated one.
//!
//! A schema has only a flag for a deprecation. It does not name the successor, and it does not say
//! which changes force a replacement.

use std::str::FromStr;

use crate::module::{Resource, ResourceMode};
use crate::schema::{Attribute, Block};

const ALICLOUD: &str = include_str!("alicloud_successors.txt");

/// What is known about a deprecated attribute and its successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    /// The provider stores one value under both names, and can change it in place.
    Alias,
    /// The provider stores one value under both names, and replaces the resource to change it.
    ForceNew,
    /// The successor has the same purpose. A rename may still show as a change in a plan.
    Similar,
    /// The successor takes other values, so a rename is not enough.
    Different,
    /// Only the names suggest that it is the successor.
    Guessed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Successor<'a> {
    pub(super) name: &'a str,
    pub(super) relation: Relation,
}

impl<'a> Successor<'a> {
    /// The successor of the attribute `old` of `resource`. It is always a field of `schema` that is
    /// not deprecated.
    pub(super) fn of(resource: &Resource, schema: &'a Block, old: &str) -> Option<Self> {
        let attribute = schema.attributes.get(old)?;
        let type_name = resource.type_name.as_str();
        let Self { name, relation } = (resource.mode == ResourceMode::Managed)
            .then(|| listed(type_name, old))
            .flatten()
            .or_else(|| described(attribute, schema))
            .or_else(|| named_after_type(type_name, old, schema))?;
        let relation = match schema.attributes.get(name) {
            Some(new) if new.deprecated => return None,
            Some(new) => confirmed(relation, attribute, new)?,
            None if schema.blocks.get(name)?.block.deprecated => return None,
            None => Relation::Different,
        };
        Some(Self { name, relation })
    }
}

/// Weakens `relation` to what the schema supports, as the schema may be of any release.
fn confirmed(relation: Relation, old: &Attribute, new: &Attribute) -> Option<Relation> {
    let is_renamable =
        old.value_type() == new.value_type() && old.is_read_only() == new.is_read_only();
    match relation {
        Relation::Guessed if !is_renamable => None,
        _ if !is_renamable => Some(Relation::Different),
        // An attribute that is not computed becomes null when it is no longer set.
        Relation::Alias | Relation::ForceNew if !old.computed || !new.computed => {
            Some(Relation::Similar)
        }
        _ => Some(relation),
    }
}

fn listed(type_name: &str, old: &str) -> Option<Successor<'static>> {
    let prefix = format!("{type_name} {old} ");
    let row = ALICLOUD.lines().find_map(|row| row.strip_prefix(&prefix))?;
    let (name, relation) = row.split_once(' ')?;
    let relation = relation.parse().ok()?;
    Some(Successor { name, relation })
}

/// The only attribute that a description quotes after the word "deprecated".
fn described<'a>(old: &Attribute, schema: &'a Block) -> Option<Successor<'a>> {
    let description = old.description.to_lowercase();
    let (_, advice) = description.split_once("deprecated")?;
    let is_quoted = |name: &str| {
        let mut quotes = ['`', '\'', '"'].into_iter();
        quotes.any(|quote| advice.contains(&format!("{quote}{name}{quote}")))
    };
    only(schema, Relation::Similar, is_quoted)
}

/// The only attribute that adds the end of the type's name to `old`, as `role_name` does for `name`
/// of `alicloud_ram_role`.
fn named_after_type<'a>(type_name: &str, old: &str, schema: &'a Block) -> Option<Successor<'a>> {
    let type_name = type_name.replace('_', "");
    only(schema, Relation::Guessed, |name| {
        let mut words = name.split('_');
        name.rsplit_once('_').is_some_and(|(subject, last)| {
            old.rsplit('_').next() == Some(last)
                && old.split('_').all(|word| words.any(|it| it == word))
                && type_name.ends_with(&subject.replace('_', ""))
        })
    })
}

fn only(schema: &Block, relation: Relation, fits: impl Fn(&str) -> bool) -> Option<Successor<'_>> {
    let mut found = (schema.attributes.iter()).filter(|(name, it)| !it.deprecated && fits(name));
    let (name, _) = found.next()?;
    (found.next().is_none()).then_some(Successor { name, relation })
}

impl FromStr for Relation {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, ()> {
        match word {
            "alias" => Ok(Self::Alias),
            "force-new" => Ok(Self::ForceNew),
            "similar" => Ok(Self::Similar),
            "different" => Ok(Self::Different),
            _ => Err(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_table_is_found() {
        for row in ALICLOUD.lines().filter(|row| !row.starts_with('#')) {
            let words: Vec<_> = row.split(' ').collect();
            let found = listed(words[0], words[1]).map(|it| it.name);
            assert_eq!(found, Some(words[2]), "{row}");
        }
    }
}
