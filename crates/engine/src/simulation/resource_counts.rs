//! Tells simulated objects from real ones, so that neither gets into the other's stack.

use serde_json::Value;

use crate::simulator::is_simulated;
use crate::state::{State, provider_source};

/// The private data of every simulated object, which engines keep in the state.
pub const PRIVATE_MARK: &[u8] = b"simulated";

/// [`PRIVATE_MARK`] as a state spells it.
const PRIVATE_MARK_BASE64: &str = "c2ltdWxhdGVk";

/// How many objects of cloud providers a state has, of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ResourceCounts {
    /// Made by a stand-in.
    pub simulated: usize,
    /// Made by anything else.
    pub real: usize,
}

impl ResourceCounts {
    /// Counts the managed objects of `state`.
    pub fn of(state: &State) -> Self {
        let document: Value = serde_json::from_slice(state.bytes()).unwrap_or_default();
        let mut counts = Self::default();
        for resource in document["resources"].as_array().into_iter().flatten() {
            let provider = resource["provider"].as_str().and_then(provider_source);
            let source = provider.and_then(|source| source.parse().ok());
            if resource["mode"] != "managed" || !source.is_some_and(|it| is_simulated(&it)) {
                continue;
            }
            for instance in resource["instances"].as_array().into_iter().flatten() {
                match instance["private"] == PRIVATE_MARK_BASE64 {
                    true => counts.simulated += 1,
                    false => counts.real += 1,
                }
            }
        }
        counts
    }
}
