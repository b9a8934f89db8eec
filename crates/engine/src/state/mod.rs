//! Terraform state files.

mod document;
mod unparsed;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use self::document::Document;
pub(crate) use self::document::provider_source;
pub use self::unparsed::UnparsedState;
use crate::address::Address;
use crate::marks::Marks;

/// A parsed state file, together with its original bytes. Cheap to clone.
#[derive(Clone)]
pub struct State(Arc<Parsed>);

struct Parsed {
    bytes: Vec<u8>,
    lineage: String,
    serial: u64,
    instances: Vec<Instance>,
    deposed: Vec<Instance>,
    outputs: BTreeMap<String, StateOutput>,
    providers: BTreeSet<String>,
    sensitive_values: BTreeSet<String>,
}

/// A managed resource instance in a state.
#[derive(Clone)]
pub struct Instance {
    /// The address of the instance.
    pub address: Address,
    /// The `id` attribute, if there is one.
    pub id: Option<String>,
    /// Whether the object is tainted, usually because its creation failed partway. The next apply
    /// replaces a tainted object.
    pub tainted: bool,
    /// The attributes, including unmasked secrets.
    pub attributes: Value,
    /// The resource blocks that the instance depends on.
    pub dependencies: Vec<Address>,
    sensitive: Marks,
}

/// An output of the root module.
#[derive(Clone)]
#[non_exhaustive]
pub struct StateOutput {
    /// The unmasked value.
    pub value: Value,
    /// Whether the value must not be shown.
    pub sensitive: bool,
}

/// An error in parsing a [`State`]. The messages quote no attribute values, because those can be
/// secrets.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// The file is empty. An interrupted engine can leave such a file.
    #[error("the state is empty")]
    Empty,
    /// The file is in UTF-16, which the `>` operator of Windows PowerShell writes.
    #[error("the state is in UTF-16; save it as UTF-8")]
    Utf16,
    /// The file is not JSON, or is truncated.
    #[error("the state is not complete, valid JSON (line {line}, column {column})")]
    Syntax {
        /// The line of the error, starting at 1.
        line: usize,
        /// The column of the error, starting at 1.
        column: usize,
    },
    /// The file was encrypted by OpenTofu.
    #[error("the state is encrypted; `tofu state pull` prints it decrypted")]
    Encrypted,
    /// The file has another format version: it comes from Terraform 0.11 or earlier, or from a
    /// future engine.
    #[error("the state has format version {0}; only version 4 (Terraform 0.12 and later) is read")]
    Version(u64),
    /// The file is JSON, but does not have the structure of a state.
    #[error("this is not a Terraform state: {0}")]
    Shape(String),
}

impl State {
    /// Parses a state file. A UTF-8 byte order mark is removed, because the engines reject it.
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

    /// The content of the file, including unmasked secrets.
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

    /// The managed instances, sorted by address. Deposed objects, which a replacement has left to
    /// be destroyed, are not included.
    pub fn instances(&self) -> &[Instance] {
        &self.0.instances
    }

    /// The [instances](Self::instances), followed by the deposed objects.
    pub fn objects(&self) -> impl Iterator<Item = &Instance> + Clone {
        self.0.instances.iter().chain(&self.0.deposed)
    }

    /// The managed object at `address`.
    pub fn instance(&self, address: &Address) -> Option<&Instance> {
        let found = self
            .instances()
            .binary_search_by(|each| each.address.cmp(address));
        self.instances().get(found.ok()?)
    }

    /// Returns true if the state has no managed instances and no deposed objects.
    pub fn is_empty(&self) -> bool {
        self.0.instances.is_empty() && self.0.deposed.is_empty()
    }

    /// The outputs of the root module.
    pub fn outputs(&self) -> &BTreeMap<String, StateOutput> {
        &self.0.outputs
    }

    /// The providers that the state needs, as `namespace/name`. The built-in provider is not
    /// included.
    pub fn providers(&self) -> &BTreeSet<String> {
        &self.0.providers
    }

    /// The unmasked values of the state's sensitive attributes and outputs.
    pub fn sensitive_values(&self) -> BTreeSet<String> {
        self.0.sensitive_values.clone()
    }

    /// Returns a copy with the next serial, without the instances that match `addresses`.
    pub fn without(&self, addresses: &[Address]) -> Self {
        self.edited(self.serial().saturating_add(1), |address, _| {
            !addresses.iter().any(|dropped| dropped.contains(address))
        })
    }

    /// Returns a copy with the same serial, which also has the objects of `source` that match
    /// `addresses`. This reverses [`without`](Self::without). An address that this state already
    /// uses is skipped.
    pub fn with_objects_of(&self, source: Option<&Self>, addresses: &[Address]) -> Self {
        let Some(source) = source.filter(|_| !addresses.is_empty()) else {
            return self.clone();
        };
        let used: BTreeSet<_> = self.objects().map(|it| &it.address).collect();
        let is_wanted =
            |at: &Address| addresses.iter().any(|it| it.contains(at)) && !used.contains(at);
        document::edit(source.bytes(), source.serial(), |at, _| is_wanted(at))
            .and_then(|wanted| document::merge(self.bytes(), &wanted))
            .and_then(|bytes| Self::parse(bytes).ok())
            .unwrap_or_else(|| self.clone())
    }

    /// Returns a copy with the next serial, without the instance at `address`. Returns `None` if
    /// there is no such instance or its id is not `id`.
    pub(crate) fn without_object(&self, address: &Address, id: &str) -> Option<Self> {
        let is_there = self.instance(address)?.id.as_deref() == Some(id);
        is_there.then(|| {
            self.edited(self.serial().saturating_add(1), |at, object| {
                at != address || object.get("deposed").is_some()
            })
        })
    }

    /// Returns a copy with another serial.
    pub fn with_serial(&self, serial: u64) -> Self {
        self.edited(serial, |_, _| true)
    }

    /// Returns a copy with the same serial, in which the instances that match `addresses` are
    /// tainted.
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
    /// Returns the attributes with all secrets masked.
    ///
    /// An attribute is a secret if the state marks it as sensitive, or if it has a name such as
    /// `password`.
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

/// Returns a resource's `id` attribute, unless it is missing or empty.
pub(crate) fn id_of(attributes: &Value) -> Option<String> {
    attributes["id"]
        .as_str()
        .filter(|id| !id.is_empty())
        .map(str::to_owned)
}
