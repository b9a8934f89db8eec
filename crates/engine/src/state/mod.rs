//! Terraform state files.

mod document;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use self::document::Document;
pub(crate) use self::document::provider_source;
use crate::address::Address;
use crate::marks::Marks;

/// A state file that parses, with its exact bytes. Cheap to clone.
#[derive(Clone)]
pub struct State(Arc<Parsed>);

struct Parsed {
    bytes: Vec<u8>,
    lineage: String,
    serial: u64,
    instances: Vec<Instance>,
    has_deposed: bool,
    outputs: BTreeMap<String, StateOutput>,
    providers: BTreeSet<String>,
    sensitive_values: BTreeSet<String>,
}

/// One object that the state manages.
#[derive(Clone)]
pub struct Instance {
    /// Where the configuration declares it.
    pub address: Address,
    /// Its `id` attribute, if it has one.
    pub id: Option<String>,
    /// Whether its creation failed half-way, so that the next apply replaces it.
    pub tainted: bool,
    /// Its attributes, secrets included.
    pub attributes: Value,
    /// The resource blocks it depends on.
    pub dependencies: Vec<Address>,
    sensitive: Marks,
}

/// An output of the root module.
#[derive(Clone)]
#[non_exhaustive]
pub struct StateOutput {
    /// The value, in clear.
    pub value: Value,
    /// Whether the value must not be shown.
    pub sensitive: bool,
}

/// Why some bytes are not a [`State`]. No message quotes them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// An interrupted engine can leave such a file.
    #[error("the state is empty")]
    Empty,
    /// Windows PowerShell's `>` writes this encoding.
    #[error("the state is in UTF-16; save it as UTF-8")]
    Utf16,
    /// Not JSON, or cut short.
    #[error("the state is not complete, valid JSON (line {line}, column {column})")]
    Syntax {
        /// The line of the fault, from 1.
        line: usize,
        /// Its column, from 1.
        column: usize,
    },
    /// Encrypted by OpenTofu.
    #[error("the state is encrypted; `tofu state pull` prints it decrypted")]
    Encrypted,
    /// Written by Terraform 0.11 or earlier, or by an engine newer than we know.
    #[error("the state has format version {0}; only version 4 (Terraform 0.12 and later) is read")]
    Version(u64),
    /// JSON of another kind.
    #[error("this is not a Terraform state: {0}")]
    Shape(String),
}

impl State {
    /// Reads a state file. A byte order mark is dropped, since the engines refuse one.
    pub fn parse(bytes: impl Into<Vec<u8>>) -> Result<Self, StateError> {
        let mut bytes = bytes.into();
        if bytes.starts_with(b"\xEF\xBB\xBF") {
            bytes.drain(..3);
        }
        let document = Document::parse(&bytes)?;
        document
            .into_parsed(bytes)
            .map(|parsed| Self(Arc::new(parsed)))
    }

    /// The file, secrets included.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The id that all versions of one state share.
    pub fn lineage(&self) -> &str {
        &self.0.lineage
    }

    /// A number that grows with each change within a lineage.
    pub fn serial(&self) -> u64 {
        self.0.serial
    }

    /// The managed objects, by address, without those that only wait to be destroyed.
    pub fn instances(&self) -> &[Instance] {
        &self.0.instances
    }

    /// The managed object at `address`.
    pub fn instance(&self, address: &Address) -> Option<&Instance> {
        let found = self
            .instances()
            .binary_search_by(|each| each.address.cmp(address));
        self.instances().get(found.ok()?)
    }

    /// Whether nothing is left to destroy.
    pub fn is_empty(&self) -> bool {
        self.0.instances.is_empty() && !self.0.has_deposed
    }

    /// The outputs of the root module.
    pub fn outputs(&self) -> &BTreeMap<String, StateOutput> {
        &self.0.outputs
    }

    /// The providers it needs, as `namespace/name`. The built-in one is left out.
    pub fn providers(&self) -> &BTreeSet<String> {
        &self.0.providers
    }

    /// The texts in its sensitive attributes and outputs.
    pub fn sensitive_values(&self) -> BTreeSet<String> {
        self.0.sensitive_values.clone()
    }

    /// The next version of this state, which no longer manages what `addresses` contain.
    pub fn without(&self, addresses: &[Address]) -> Self {
        self.edited(self.serial().saturating_add(1), |address, _| {
            !addresses.iter().any(|dropped| dropped.contains(address))
        })
    }

    /// The next version of this state, without the object at `address` if that is `id`.
    pub(crate) fn without_object(&self, address: &Address, id: &str) -> Option<Self> {
        let is_there = self.instance(address)?.id.as_deref() == Some(id);
        is_there.then(|| {
            self.edited(self.serial().saturating_add(1), |at, object| {
                at != address || object.get("deposed").is_some()
            })
        })
    }

    /// This state under another serial.
    pub fn with_serial(&self, serial: u64) -> Self {
        self.edited(serial, |_, _| true)
    }

    /// This state, under the same serial, with what `addresses` contain marked for replacement.
    pub(crate) fn with_tainted(&self, addresses: &[Address]) -> Self {
        self.edited(self.serial(), |address, object| {
            if addresses.iter().any(|tainted| tainted.contains(address)) {
                object["status"] = "tainted".into();
            }
            true
        })
    }

    fn edited(&self, serial: u64, keep: impl FnMut(&Address, &mut Value) -> bool) -> Self {
        document::edit(self.bytes(), serial, keep)
            .and_then(|bytes| Self::parse(bytes).ok())
            .expect("a state that parsed still parses with objects dropped or tainted")
    }
}

impl Instance {
    /// The attributes, with the mask in place of each secret.
    ///
    /// Secret are those that the state marks and those whose name says so, such as `password`.
    pub fn masked_attributes(&self) -> Value {
        self.sensitive.masked(&self.attributes)
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State")
            .field("lineage", &self.lineage())
            .field("serial", &self.serial())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance")
            .field("address", &self.address)
            .finish_non_exhaustive()
    }
}

/// The `id` among a resource's attributes.
pub(crate) fn id_of(attributes: &Value) -> Option<String> {
    attributes["id"]
        .as_str()
        .filter(|id| !id.is_empty())
        .map(str::to_owned)
}
