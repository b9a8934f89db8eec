//! The document for a state version. ROS has no such document.

use serde::{Deserialize, Serialize};

use crate::model::StateVersion;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct StateVersionDocument {
    pub version: u64,
    pub current: bool,
    pub lineage: String,
    pub serial: u64,
    pub resource_count: u64,
    pub origin: String,
    pub create_time: String,
}

impl From<&StateVersion> for StateVersionDocument {
    fn from(version: &StateVersion) -> Self {
        Self {
            version: version.version,
            current: version.current,
            lineage: version.lineage.clone(),
            serial: version.serial,
            resource_count: version.resources,
            origin: version.origin.to_string(),
            create_time: version.created_at.to_string(),
        }
    }
}
