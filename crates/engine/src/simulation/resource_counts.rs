//! Counts the simulated and the real objects in a state. Callers use the counts to keep simulated
//! objects out of real stacks, and real objects out of simulated stacks.

use serde_json::Value;

use crate::simulator::is_simulated;
use crate::state::{State, provider_source};

/// The provider private data that the simulator attaches to every object. Engines store it in the
/// state.
pub const PRIVATE_MARK: &[u8] = b"simulated";

/// [`PRIVATE_MARK`] in base64, as it appears in a state file.
const PRIVATE_MARK_BASE64: &str = "c2ltdWxhdGVk";

/// The numbers of simulated and real cloud objects in a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ResourceCounts {
    /// The objects that the simulator created.
    pub simulated: usize,
    /// The objects that a real cloud provider created.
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
