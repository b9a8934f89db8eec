//! Which parts of one value come from a secret.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The limits of one [`SecrecyTree`]. Local values can double a structure at each step, so a larger
/// description is replaced with a simpler one that hides more.
const MAX_DEPTH: usize = 12;
const MAX_SIZE: usize = 4096;

/// How a value depends on secrets. A later variant hides more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Secrecy {
    /// The value comes from no secret.
    #[default]
    Plain,
    /// The value may contain a secret, so it must be searched.
    Possible,
    /// The value is text with unchanged secrets inside it, which a search can find.
    Embedded,
    /// The value is the unchanged value of a secret parameter.
    Parameter,
    /// The value is a secret that a search may not find.
    Derived,
}

impl Secrecy {
    /// Whether all of the value must be hidden.
    pub fn hides_all(self) -> bool {
        self >= Self::Parameter
    }

    /// The secrecy of text that has this value inside it.
    pub(super) fn interpolated(self) -> Self {
        match self {
            Self::Parameter => Self::Embedded,
            other => other,
        }
    }

    /// The secrecy of a result that is computed from this value in an unknown way.
    pub(super) fn transformed(self) -> Self {
        match self {
            Self::Plain | Self::Possible => self,
            _ => Self::Derived,
        }
    }
}

/// The secrecy of each part of a value. The default says that no part is secret.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SecrecyTree {
    /// Applies to the value and to everything inside it.
    #[serde(skip_serializing_if = "is_default")]
    whole: Secrecy,
    /// Applies to the keys of a map, and to the elements of a set when they are used as keys.
    #[serde(skip_serializing_if = "is_default")]
    keys: Secrecy,
    /// The members that are known by their key or index. None of them is plain.
    #[serde(skip_serializing_if = "is_default")]
    members: BTreeMap<String, Self>,
    /// Applies to each element of a list or a set.
    #[serde(skip_serializing_if = "is_default")]
    items: Option<Box<Self>>,
    /// Applies to each value of a map.
    #[serde(skip_serializing_if = "is_default")]
    values: Option<Box<Self>>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_index(key: &str) -> bool {
    key.parse::<usize>().is_ok()
}

impl From<Secrecy> for SecrecyTree {
    fn from(whole: Secrecy) -> Self {
        Self {
            whole,
            ..Self::default()
        }
    }
}

/// Builds an object or a tuple from its members.
impl FromIterator<(String, Self)> for SecrecyTree {
    fn from_iter<I: IntoIterator<Item = (String, Self)>>(members: I) -> Self {
        let mut parts = Self::default();
        for (key, member) in members {
            parts.add_member(key, &member);
        }
        parts
    }
}

impl SecrecyTree {
    /// Whether no part is secret.
    pub fn is_plain(&self) -> bool {
        is_default(self)
    }

    /// The secrecy that applies to the value as a whole.
    pub fn whole(&self) -> Secrecy {
        self.whole
    }

    /// The secrecy of the value's keys.
    pub fn keys(&self) -> Secrecy {
        self.keys.max(self.whole.transformed())
    }

    /// The highest secrecy of any part.
    pub fn highest(&self) -> Secrecy {
        let inner = self.children().map(Self::highest);
        inner.fold(self.whole.max(self.keys), Secrecy::max)
    }

    /// Whether the keys of any map inside the value may be secret.
    pub fn has_secret_keys(&self) -> bool {
        self.keys != Secrecy::Plain
            || self.whole.hides_all()
            || self.children().any(Self::has_secret_keys)
    }

    /// The member with this key, or the element with this index.
    pub fn member(&self, key: &str) -> Self {
        let items = self.items.as_deref().filter(|_| is_index(key));
        let applicable = [self.members.get(key), self.values.as_deref(), items];
        (applicable.into_iter().flatten()).fold(self.whole.into(), Self::or)
    }

    /// A value that is either this one or `other`.
    #[must_use]
    pub fn or(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    pub(super) fn list_of(item: Self) -> Self {
        Self {
            items: (!item.is_plain()).then(|| Box::new(item)),
            ..Self::default()
        }
    }

    pub(super) fn map_of(keys: Secrecy, value: Self) -> Self {
        Self {
            keys,
            values: (!value.is_plain()).then(|| Box::new(value)),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.whole = self.whole.max(other.whole);
        self.keys = self.keys.max(other.keys);
        for (key, member) in &other.members {
            self.add_member(key.clone(), member);
        }
        for (own, other) in [
            (&mut self.items, &other.items),
            (&mut self.values, &other.values),
        ] {
            if let Some(other) = other {
                own.get_or_insert_default().add(other);
            }
        }
        if self.whole != Secrecy::Plain && self.whole == self.highest() {
            *self = self.whole.into();
        }
    }

    pub(super) fn add_member(&mut self, key: String, member: &Self) {
        if !member.is_plain() {
            self.members.entry(key).or_default().add(member);
        }
    }

    /// Removes the members for which `keep` returns false.
    pub(super) fn retain_members(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.members.retain(|key, _| keep(key));
    }

    /// Any one member or element.
    pub(super) fn element(&self) -> Self {
        self.children().fold(self.whole.into(), Self::or)
    }

    /// Any one element if the value is a list, and otherwise the value itself. A splat and
    /// `flatten` read their argument in this way.
    pub(super) fn item_or_self(mut self) -> Self {
        let item = self.take_items();
        // The keys of a set only repeat its elements.
        if self.keys <= item.highest() && self.values.is_none() && self.members.is_empty() {
            self.keys = Secrecy::Plain;
        }
        self.or(&item)
    }

    /// The same value after each list in it may have become a set. A set sorts its elements, and
    /// each element is its own key.
    pub(super) fn with_sets(mut self) -> Self {
        if self.children().next().is_none() {
            return self;
        }
        let item = self.take_items().with_sets();
        self.keys = self.keys.max(item.highest());
        for child in (self.members.values_mut()).chain(self.values.as_deref_mut()) {
            *child = std::mem::take(child).with_sets();
        }
        self.or(&Self::list_of(item))
    }

    /// The same structure with `change` applied to each secrecy in it.
    pub(super) fn map(mut self, change: fn(Secrecy) -> Secrecy) -> Self {
        (self.whole, self.keys) = (change(self.whole), change(self.keys));
        for child in self.children_mut() {
            *child = std::mem::take(child).map(change);
        }
        self
    }

    /// Simplifies the description until it is within the limits.
    pub(super) fn bounded(mut self) -> Self {
        let mut depth = MAX_DEPTH;
        self.truncate(depth);
        while self.size() > MAX_SIZE {
            depth /= 2;
            self.truncate(depth);
        }
        self
    }

    fn truncate(&mut self, depth: usize) {
        match depth.checked_sub(1) {
            Some(left) => self.children_mut().for_each(|child| child.truncate(left)),
            None => *self = self.highest().into(),
        }
    }

    fn size(&self) -> usize {
        1 + self.children().map(Self::size).sum::<usize>()
    }

    /// Removes everything that describes the elements of a list, and returns any one of them.
    fn take_items(&mut self) -> Self {
        let item = self.items.take().map(|item| *item).unwrap_or_default();
        let members = std::mem::take(&mut self.members).into_iter();
        let (indexed, named): (BTreeMap<_, _>, _) = members.partition(|(key, _)| is_index(key));
        self.members = named;
        indexed.values().fold(item, Self::or)
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        (self.members.values())
            .chain(self.items.as_deref())
            .chain(self.values.as_deref())
    }

    fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        (self.members.values_mut())
            .chain(self.items.as_deref_mut())
            .chain(self.values.as_deref_mut())
    }
}
