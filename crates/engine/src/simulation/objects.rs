//! Tells the simulated objects in a state from the real ones, by the private data that the
//! simulator attaches to every object.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rostf_template::SimulatedObject;
use serde_json::Value;

use crate::json;
use crate::simulator::is_simulated;
use crate::state::{Instance, State, provider_source};

/// The start of the provider private data of every simulated object. Engines store that data in the
/// state. The names of the object's invented attributes follow, each after a space. Later lines
/// are only for the simulator.
pub const PRIVATE_MARK: &[u8] = b"simulated";

/// The invented attributes of an `instance` in a state file. `None` if the object is real.
fn invented_attributes(instance: &Value) -> Option<Vec<String>> {
    let private = STANDARD.decode(instance["private"].as_str()?).ok()?;
    let names = str::from_utf8(private.strip_prefix(PRIVATE_MARK)?).ok()?;
    let names = names.lines().next().unwrap_or_default();
    Some(names.split_whitespace().map(str::to_owned).collect())
}

/// The managed objects of a simulated stack's `state`, including those of the providers that are
/// never simulated.
pub fn simulated_objects(state: &State) -> Vec<SimulatedObject> {
    let document: Value = json::from_slice(state.bytes()).unwrap_or_default();
    let resources = document["resources"].as_array().into_iter().flatten();
    let stored = resources.flat_map(|it| it["instances"].as_array().into_iter().flatten());
    let invented: HashMap<_, _> = stored
        .filter_map(|it| Some((it["attributes"]["id"].as_str()?, invented_attributes(it)?)))
        .collect();
    let object = |Instance {
                      address,
                      id,
                      attributes,
                      ..
                  }: &Instance| SimulatedObject {
        address: address.to_string(),
        module: address.module_key(),
        type_name: address.resource_type().to_owned(),
        name: address.name().to_owned(),
        attributes: attributes.clone(),
        invented: id
            .as_deref()
            .and_then(|id| invented.get(id).cloned())
            .unwrap_or_default(),
    };
    state.instances().iter().map(object).collect()
}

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
        let document: Value = json::from_slice(state.bytes()).unwrap_or_default();
        let mut counts = Self::default();
        for resource in document["resources"].as_array().into_iter().flatten() {
            let provider = resource["provider"].as_str().and_then(provider_source);
            let source = provider.and_then(|source| source.parse().ok());
            if resource["mode"] != "managed" || !source.is_some_and(|it| is_simulated(&it)) {
                continue;
            }
            for instance in resource["instances"].as_array().into_iter().flatten() {
                match invented_attributes(instance).is_some() {
                    true => counts.simulated += 1,
                    false => counts.real += 1,
                }
            }
        }
        counts
    }
}
