//! Reads a conda channel's index, which has hundreds of megabytes, as a stream.

use std::fmt;
use std::io::{BufReader, Read};

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::name::PACKAGE_PREFIXES;

/// One package file in a channel.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Build {
    /// The file name. In the index, it is the key of the record.
    #[serde(default)]
    pub(super) file: String,
    pub(super) name: String,
    pub(super) version: String,
    #[serde(default)]
    pub(super) build_number: u64,
    pub(super) sha256: Option<String>,
}

#[derive(Deserialize)]
struct Repodata {
    #[serde(default)]
    packages: Builds,
    #[serde(default, rename = "packages.conda")]
    conda_packages: Builds,
}

#[derive(Default)]
struct Builds(Vec<Build>);

/// The builds of engines and providers. Every other record is skipped without being stored.
pub(super) fn read(json: &mut dyn Read) -> Result<Vec<Build>, serde_json::Error> {
    let repodata: Repodata = serde_json::from_reader(BufReader::with_capacity(1 << 16, json))?;
    Ok([repodata.packages.0, repodata.conda_packages.0].concat())
}

impl<'de> Deserialize<'de> for Builds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Builds {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from file names to packages")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(file) = map.next_key::<String>()? {
            if PACKAGE_PREFIXES.iter().any(|it| file.starts_with(it)) {
                let build = map.next_value()?;
                self.0.push(Build { file, ..build });
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(self)
    }
}
