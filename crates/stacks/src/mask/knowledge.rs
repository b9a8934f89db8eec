//! The secrets that a mask knows, how it learns them, and how it hides them in text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use rostf_engine::{Address, Drift, ResourceChange, State};
use rostf_template::{
    Deployment, ResourceObject, ResourceObjects, Secrecy, SecrecyTree, SecretPlaces,
    inside_typed_value,
};
use serde_json::Value;

use super::search::{MIN_BYTES_INSIDE_WORD, Search};

/// A shorter value of a secret attribute is not searched for in other text, because a secret object
/// also holds ordinary values such as `true` and `admin`. A shorter credential is not searched for
/// in plain values.
pub(super) const MIN_UNIQUE_BYTES: usize = 8;

/// Replaces secrets with `******`.
#[derive(Clone, Default)]
pub struct Mask {
    /// The values of the secret parameters, now and earlier.
    pub(super) parameters: Search,
    /// The values that the engine or a provider has computed from secrets, or has generated.
    derived: Search,
    /// The secrets that cannot be traced through the template, so every value is searched for
    /// them. These are the credentials, and the secrets that version 0.1 stored.
    pub(super) untraced: Search,
    pub(super) places: SecretPlaces,
    /// The ids that are known to contain no secret.
    pub(super) plain_ids: BTreeSet<String>,
    /// Makes the digest of a hidden key useless for guessing the key.
    pub(super) salt: String,
    pub(super) deployment: Option<Deployment>,
    /// The stored state that the mask was loaded with.
    pub(super) first_state: Option<State>,
    newest_state: Option<State>,
}

impl Mask {
    /// The text that replaces a secret.
    pub const HIDDEN: &str = rostf_template::MASK;

    /// `text` with every secret hidden, in each spelling that an engine or a provider may print.
    pub fn text(&self, text: &str) -> String {
        hide(text, self.hits(text))
    }

    pub(super) fn hits(&self, text: &str) -> Vec<Range<usize>> {
        [&self.parameters, &self.derived, &self.untraced]
            .iter()
            .flat_map(|search| search.hits(text))
            .collect()
    }

    /// Adds values of secret parameters.
    pub(crate) fn add(&mut self, secrets: impl IntoIterator<Item = String>) {
        self.parameters.extend(secrets);
    }

    pub(crate) fn add_credentials(&mut self, secrets: impl IntoIterator<Item = String>) {
        let (long, short): (Vec<_>, Vec<_>) =
            (secrets.into_iter()).partition(|secret| secret.len() >= MIN_UNIQUE_BYTES);
        self.untraced.extend(long);
        self.derived.extend(short);
    }

    /// Adds the secret parameters of `deployment`, and every place that they reach. `salt` is used
    /// only if none is stored with the stack's state.
    pub(crate) fn add_deployment(&mut self, deployment: &Deployment, salt: String) {
        let secrets: BTreeSet<_> = deployment_secrets(deployment).collect();
        self.untraced.retain(|secret| !secrets.contains(secret));
        self.parameters.extend(secrets);
        self.deployment = Some(deployment.clone());
        self.add_salt(salt);
        match self.newest_state.clone() {
            Some(state) => self.add_state(&state),
            None => self.trace([]),
        }
    }

    pub(crate) fn add_salt(&mut self, salt: String) {
        if self.salt.is_empty() {
            self.salt = salt;
        }
    }

    /// Adds everything that `other` knows.
    pub(crate) fn include(&mut self, other: &Self) {
        self.parameters.extend(other.parameters.secrets().cloned());
        self.derived.extend(other.derived.secrets().cloned());
        self.places.include(&other.places);
        match &other.deployment {
            Some(deployment) => self.add_deployment(deployment, other.salt.clone()),
            None => self.add_salt(other.salt.clone()),
        }
        self.untraced.extend(other.untraced.secrets().cloned());
    }

    pub(crate) fn add_state(&mut self, state: &State) {
        if self.deployment.is_some() {
            let masked: Vec<_> = state.objects().map(|it| it.masked_attributes()).collect();
            let objects = state.objects().zip(&masked);
            self.trace(objects.map(|(it, masked)| (&it.address, &it.attributes, masked)));
        }
        // The plain ids come first, because a secret object may contain the id of another resource.
        for object in state.objects() {
            self.add_address(&object.address);
            if let Some(id) = &object.id {
                match self.places_of(&object.address).member("id").is_plain() {
                    true => _ = self.plain_ids.insert(id.clone()),
                    false => self.add_id(&object.address, id),
                }
            }
        }
        self.add_derived(state.sensitive_values());
        for object in state.objects() {
            self.add_values(&object.address, &object.attributes);
        }
        self.newest_state = Some(state.clone());
    }

    /// Adds what a plan shows. `sensitive` has the values that are masked in `changes` and `drift`.
    pub(crate) fn add_plan(
        &mut self,
        changes: &[ResourceChange],
        drift: &[Drift],
        sensitive: &BTreeSet<String>,
    ) {
        let planned = changes
            .iter()
            .map(|it| (&it.address, [&it.before, &it.after]));
        let drifted = drift
            .iter()
            .map(|it| (&it.address, [&it.expected, &it.actual]));
        let objects: Vec<_> = (planned.chain(drifted))
            .flat_map(|(address, sides)| sides.map(|side| (address, side)))
            .collect();
        self.trace(objects.iter().map(|&(address, side)| (address, side, side)));
        self.add_derived(sensitive.iter().cloned());
        for (address, attributes) in objects {
            self.add_address(address);
            self.add_values(address, attributes);
        }
    }

    /// Adds the keys of `address` that were computed from a secret, because the log repeats them.
    pub(crate) fn add_address(&mut self, address: &Address) {
        for (owner, key) in address.text_keys() {
            if self.places.keys(&owner) == Secrecy::Derived {
                self.derived.extend([key.to_owned()]);
            }
        }
    }

    /// Adds an id that the engine has reported, if it was computed from a secret.
    pub(crate) fn add_id(&mut self, address: &Address, id: &str) {
        if self.is_new_secret(id, self.places_of(address).member("id").highest()) {
            self.derived.extend([id.to_owned()]);
        }
    }

    /// Whether the provider may copy a computed secret into the id of the resource at `address`.
    /// The mask learns such a secret only from the state.
    pub(crate) fn needs_state_for_id(&self, address: &Address) -> bool {
        self.places.copyable(&address.block().to_string()) == Secrecy::Derived
    }

    pub(super) fn places_of(&self, address: &Address) -> SecrecyTree {
        self.places.attributes(&address.block().to_string())
    }

    /// Follows the template's references again. Each object is an address, attributes, and the same
    /// attributes as the engine masks them.
    fn trace<'a>(
        &mut self,
        objects: impl IntoIterator<Item = (&'a Address, &'a Value, &'a Value)>,
    ) {
        let Some(deployment) = &self.deployment else {
            return;
        };
        let mut by_block = BTreeMap::<_, Vec<_>>::new();
        for (address, attributes, masked) in objects {
            let object = ResourceObject { attributes, masked };
            by_block
                .entry(address.block().to_string())
                .or_default()
                .push(object);
        }
        // A short secret inside an address such as `10.0.0.1` is there by chance.
        let contains_secret = &|text: &str| {
            let shortest = MIN_BYTES_INSIDE_WORD.min(text.len());
            (self.parameters.hits(text).iter()).any(|hit| hit.len() >= shortest)
        };
        let objects = ResourceObjects {
            by_block,
            contains_secret,
        };
        self.places = deployment.secret_places(std::mem::take(&mut self.places), &objects);
    }

    /// Adds the secret texts in the attributes of one object.
    fn add_values(&mut self, address: &Address, attributes: &Value) {
        let tree = self.places_of(address);
        let mut waiting = Vec::new();
        for (name, value) in attributes.as_object().into_iter().flatten() {
            waiting.push((
                inside_typed_value(value).unwrap_or(value),
                tree.member(name),
            ));
        }
        while let Some((value, tree)) = waiting.pop() {
            match value {
                _ if tree.highest() < Secrecy::Embedded => {}
                Value::String(text) if self.is_new_secret(text, tree.highest()) => {
                    self.add_derived([text.clone()]);
                }
                Value::Array(items) => {
                    let items = items.iter().enumerate();
                    waiting.extend(items.map(|(at, item)| (item, tree.member(&at.to_string()))));
                }
                Value::Object(map) => {
                    waiting.extend(map.iter().map(|(key, item)| (item, tree.member(key))));
                }
                _ => {}
            }
        }
    }

    /// Whether `text` is secret, and a search would not hide enough of it yet.
    fn is_new_secret(&self, text: &str, secrecy: Secrecy) -> bool {
        match secrecy {
            Secrecy::Plain | Secrecy::Possible => false,
            Secrecy::Embedded => self.hits(text).is_empty(),
            Secrecy::Parameter | Secrecy::Derived => !self.parameters.contains(text),
        }
    }

    pub(crate) fn add_derived(&mut self, values: impl IntoIterator<Item = String>) {
        self.derived.extend(values.into_iter().filter(|value| {
            value.len() >= MIN_UNIQUE_BYTES
                && !self.plain_ids.contains(value)
                && !self.parameters.contains(value)
                && value != rostf_engine::UNKNOWN
        }));
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mask").finish_non_exhaustive()
    }
}

/// `text` with [`Mask::HIDDEN`] in place of each run of `hits` that overlap or touch.
pub(super) fn hide(text: &str, mut hits: Vec<Range<usize>>) -> String {
    hits.sort_by_key(|hit| hit.start);
    let mut shown = String::new();
    let mut copied = 0;
    for hit in hits {
        if hit.start > copied || shown.is_empty() {
            shown.push_str(&text[copied..hit.start]);
            shown.push_str(Mask::HIDDEN);
        }
        copied = copied.max(hit.end);
    }
    shown + &text[copied..]
}

/// The values of a deployment's secret parameters.
pub(crate) fn deployment_secrets(deployment: &Deployment) -> impl Iterator<Item = String> {
    deployment
        .secrets()
        .iter()
        .map(|secret| secret.expose().clone())
}
