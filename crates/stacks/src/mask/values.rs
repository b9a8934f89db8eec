//! Hides secrets in values, ids and addresses, by where each part came from.

use rostf_engine::{Address, Difference, Drift, Instance, OutputChange, ResourceChange, UNKNOWN};
use rostf_template::{Secrecy, SecrecyTree, inside_typed_value};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::knowledge::{Mask, hide};

/// With this many bytes of a digest, two keys of one stack practically never get the same name.
const KEY_DIGEST_BYTES: usize = 6;

impl Mask {
    /// `address` with each secret key hidden. Different addresses stay different.
    pub fn address(&self, address: &Address) -> Address {
        address.map_text_keys(|owner, key| self.key(key, self.places.keys(owner)))
    }

    /// The provider's id of the resource at `address`.
    pub(crate) fn id(&self, address: &Address, id: &str) -> String {
        let mut secrecy = self.places_of(address).member("id").highest();
        // Until a state has this object, it is unknown whether the id has a copy of an argument.
        let is_copyable = self.places.copyable(&address.block().to_string()) != Secrecy::Plain;
        if is_copyable && !self.plain_ids.contains(id) {
            secrecy = secrecy.max(Secrecy::Possible);
        }
        self.string(id, secrecy)
    }

    /// The attributes of `instance`, with each secret hidden.
    pub fn attributes(&self, instance: &Instance) -> Value {
        self.object(
            &instance.masked_attributes(),
            &self.places_of(&instance.address),
        )
    }

    /// The value of the stack's output `name`.
    pub(crate) fn output(&self, name: &str, value: &Value) -> Value {
        self.value(value, &self.places.output(name))
    }

    pub(crate) fn resource_change(&self, change: &mut ResourceChange) {
        let mut tree = self.places_of(&change.address);
        if let Some(from) = &mut change.moved_from {
            tree = tree.or(&self.places_of(from));
            change.id = change.id.as_deref().map(|id| self.id(from, id));
            *from = self.address(from);
        }
        change.id = change.id.as_deref().map(|id| self.id(&change.address, id));
        change.address = self.address(&change.address);
        self.comparison(
            [&mut change.before, &mut change.after],
            &mut change.differences,
            &tree,
        );
    }

    pub(crate) fn output_change(&self, change: &mut OutputChange) {
        let tree = self.places.output(&change.name);
        change.sensitive |= tree.whole().hides_all();
        change.forwarded = None;
        for value in [&mut change.before, &mut change.after] {
            *value = match change.sensitive && !value.is_null() {
                true => Self::HIDDEN.into(),
                false => self.value(value, &tree),
            };
        }
    }

    /// Masks the values of `drift`, but not its address and its id.
    pub(crate) fn drift(&self, drift: &mut Drift) {
        let tree = self.places_of(&drift.address);
        self.comparison(
            [&mut drift.expected, &mut drift.actual],
            &mut drift.differences,
            &tree,
        );
    }

    /// Masks two versions of an object, and the differences between them.
    fn comparison(
        &self,
        sides: [&mut Value; 2],
        differences: &mut Vec<Difference>,
        tree: &SecrecyTree,
    ) {
        for difference in differences.iter_mut() {
            self.difference(difference, [&*sides[0], &*sides[1]], tree);
        }
        // All differences inside one hidden value now have the same path.
        differences.dedup_by(|later, first| {
            let is_same = later.path == first.path;
            first.unknown |= is_same && later.unknown;
            first.forces_replacement |= is_same && later.forces_replacement;
            is_same
        });
        for side in sides {
            *side = self.object(side, tree);
        }
    }

    fn difference(&self, difference: &mut Difference, mut sides: [&Value; 2], tree: &SecrecyTree) {
        let (mut tree, mut shown_path) = (tree.clone(), String::new());
        for step in difference.path.split('/').skip(1) {
            if tree.whole().hides_all() {
                [difference.before, difference.after] = sides.map(Value::clone);
                break;
            }
            let key = step.replace("~1", "/").replace("~0", "~");
            let shown = match sides.iter().any(|side| side.is_array()) {
                true => key.clone(),
                false => self.key(&key, tree.keys()),
            };
            shown_path += &format!("/{}", shown.replace('~', "~0").replace('/', "~1"));
            sides = sides.map(|side| side.pointer(&format!("/{step}")).unwrap_or(&Value::Null));
            tree = tree.member(&key);
        }
        difference.path = shown_path;
        difference.before = self.value(&difference.before, &tree);
        difference.after = self.value(&difference.after, &tree);
        difference.sensitive |= tree.whole().hides_all();
    }

    /// Masks the attributes of one object. Their names are never secret.
    fn object(&self, object: &Value, tree: &SecrecyTree) -> Value {
        let Value::Object(attributes) = object else {
            return self.value(object, tree);
        };
        let masked = attributes.iter().map(|(name, value)| {
            let tree = tree.member(name);
            let shown = match inside_typed_value(value).filter(|_| !tree.is_plain()) {
                None => self.value(value, &tree),
                Some(inner) => {
                    // The object could also be an ordinary one that has these two keys.
                    let tree = tree.member("value").or(&tree);
                    // The type of an object repeats its keys.
                    let kind = match tree.has_secret_keys() && value["type"].is_array() {
                        true => Self::HIDDEN.into(),
                        false => value["type"].clone(),
                    };
                    json!({"value": self.value(inner, &tree), "type": kind})
                }
            };
            (name.clone(), shown)
        });
        masked.collect()
    }

    fn value(&self, value: &Value, tree: &SecrecyTree) -> Value {
        match value {
            Value::Null => Value::Null,
            Value::String(text) => self.string(text, tree.highest()).into(),
            _ if tree.whole().hides_all() => Self::HIDDEN.into(),
            Value::Array(items) => (items.iter().enumerate())
                .map(|(index, item)| self.value(item, &tree.member(&index.to_string())))
                .collect(),
            Value::Object(map) => (map.iter())
                .map(|(key, item)| {
                    (
                        self.key(key, tree.keys()),
                        self.value(item, &tree.member(key)),
                    )
                })
                .collect(),
            Value::Bool(_) | Value::Number(_) => {
                let text = value.to_string();
                match tree.is_plain() || self.string(&text, tree.highest()) == text {
                    true => value.clone(),
                    false => Self::HIDDEN.into(),
                }
            }
        }
    }

    fn string(&self, text: &str, secrecy: Secrecy) -> String {
        let hits = match secrecy {
            _ if matches!(text, "" | UNKNOWN) => return text.to_owned(),
            Secrecy::Plain => self.untraced.hits(text),
            Secrecy::Possible | Secrecy::Embedded => self.hits(text),
            Secrecy::Parameter | Secrecy::Derived => return Self::HIDDEN.to_owned(),
        };
        match hits.is_empty() && secrecy == Secrecy::Embedded {
            // The text may have a secret that this mask does not know, such as an earlier value.
            true => Self::HIDDEN.to_owned(),
            false => hide(text, hits),
        }
    }

    /// A key of a map or of an instance. A digest follows a hidden key, so that it stays unique.
    fn key(&self, key: &str, secrecy: Secrecy) -> String {
        let shown = match secrecy {
            Secrecy::Plain | Secrecy::Derived => self.string(key, secrecy),
            // The other keys of the same collection may be plain.
            Secrecy::Possible | Secrecy::Embedded | Secrecy::Parameter => self.text(key),
        };
        if shown == key {
            return shown;
        }
        let digest = Sha256::new_with_prefix(&self.salt)
            .chain_update(key)
            .finalize();
        format!("{shown}-{}", hex::encode(&digest[..KEY_DIGEST_BYTES]))
    }
}
