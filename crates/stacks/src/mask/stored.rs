//! The part of a mask that is stored with each state.
//!
//! A state can be older than the stack's template and parameters. For example, the plan of the next
//! update shows the old password, which is no longer the value of any parameter.

use std::collections::BTreeSet;

use rostf_engine::State;
use rostf_template::SecretPlaces;
use serde::{Deserialize, Serialize};

use super::knowledge::{MIN_UNIQUE_BYTES, Mask, deployment_secrets};
use super::search::MIN_BYTES_INSIDE_WORD;

/// An operation that fails may put a secret into a real resource but not into the state. So this
/// many of the newest earlier secrets are kept although the state lacks them, until an apply succeeds.
const MAX_ABSENT_SECRETS: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Format")]
pub(crate) struct StoredMask {
    parameters: Vec<String>,
    untraced: Vec<String>,
    places: SecretPlaces,
    salt: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Format {
    /// Version 0.1 stored only a list of texts.
    Texts(Vec<String>),
    Current {
        parameters: Vec<String>,
        untraced: Vec<String>,
        places: SecretPlaces,
        salt: String,
    },
}

impl From<Format> for StoredMask {
    fn from(format: Format) -> Self {
        match format {
            Format::Texts(untraced) => Self {
                untraced,
                ..Self::default()
            },
            Format::Current {
                parameters,
                untraced,
                places,
                salt,
            } => Self {
                parameters,
                untraced,
                places,
                salt,
            },
        }
    }
}

impl StoredMask {
    /// Rebuilds the mask. `state` is the state that it was stored with.
    pub(crate) fn load(&self, state: &State) -> Mask {
        let mut mask = Mask::default();
        mask.parameters.extend(self.parameters.iter().cloned());
        mask.untraced.extend(self.untraced.iter().cloned());
        mask.places = self.places.clone();
        mask.salt.clone_from(&self.salt);
        mask.first_state = Some(state.clone());
        mask.add_state(state);
        mask
    }
}

impl Mask {
    /// What must be stored with `state`, which this mask already knows.
    pub(crate) fn stored(&self, state: &State) -> StoredMask {
        self.stored_with(state, self.places.clone(), MAX_ABSENT_SECRETS)
    }

    /// The mask for a `state` that matches the deployment, as after a successful apply. It forgets
    /// the earlier secrets that the state no longer has.
    pub(crate) fn after_apply(&self, state: &State) -> Self {
        // An attribute that has not changed may still have a value from an earlier template.
        let mut unchanged = BTreeSet::new();
        for new in state.instances() {
            let old = (self.first_state.as_ref()).and_then(|old| old.instance(&new.address));
            let block = new.address.block().to_string();
            let attributes = old.and_then(|old| old.attributes.as_object());
            for (name, value) in attributes.into_iter().flatten() {
                if !value.is_null() && new.attributes[name] == *value {
                    unchanged.insert((block.clone(), name.clone()));
                }
            }
        }
        let places = (self.places)
            .only_attributes(|block, name| unchanged.contains(&(block.into(), name.into())));
        let mut mask = self.stored_with(state, places, 0).load(state);
        if let Some(deployment) = &self.deployment {
            mask.add_deployment(deployment, String::new());
        }
        mask
    }

    fn stored_with(&self, state: &State, places: SecretPlaces, max_absent: usize) -> StoredMask {
        let text = String::from_utf8_lossy(state.bytes());
        let current: BTreeSet<_> = self
            .deployment
            .iter()
            .flat_map(deployment_secrets)
            .collect();
        let earlier: Vec<_> = (self.parameters.secrets())
            .filter(|secret| !current.contains(*secret))
            .collect();
        let mut parameters = Vec::new();
        if !earlier.is_empty() {
            let is_in_state = self.parameters.whole_in(&text);
            // A state contains almost every short text by chance.
            let (present, absent): (Vec<_>, Vec<_>) = (earlier.into_iter())
                .partition(|secret| secret.len() >= MIN_BYTES_INSIDE_WORD && is_in_state(secret));
            let newest_absent = &absent[absent.len().saturating_sub(max_absent)..];
            parameters.extend(newest_absent.iter().copied().chain(present).cloned());
        }
        parameters.extend(current);

        let (is_in_state, sensitive) = (self.untraced.whole_in(&text), state.sensitive_values());
        let untraced = self.untraced.secrets().filter(|secret| {
            secret.len() >= MIN_UNIQUE_BYTES && !sensitive.contains(*secret) && is_in_state(secret)
        });
        StoredMask {
            parameters,
            untraced: untraced.cloned().collect(),
            places,
            salt: self.salt.clone(),
        }
    }
}
