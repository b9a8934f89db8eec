//! Provider schemas, which describe a provider's resources and data sources.
//!
//! A cloud provider has thousands of types, and a template uses about a dozen. So a schema is
//! stored with an index, and each type is parsed when it is first needed.

mod block;
mod coverage;
mod document;
mod origins;
mod packed;
mod value_type;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use rostf_syntax::source::DecodeError;

pub use self::block::{Attribute, Block, NestedBlock, Nesting, Shape};
pub(crate) use self::coverage::Coverage;
pub use self::coverage::{SchemaCheck, Unchecked};
pub use self::origins::{ArgumentOrigins, BlockOrigins, InventedSource};
use self::packed::{Key, Packed};
pub use self::value_type::ValueType;
use crate::base::address::ProviderSource;
use crate::base::parse_error::ParseError;
use crate::base::version::Version;
use crate::module::ResourceMode;
use crate::module::inventory::ProviderRequirement;

const NOT_A_SCHEMA: &str = "it is not the output of `terraform providers schema -json`";

/// Why a schema could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SchemaError {
    /// The input is not the output of `providers schema -json`.
    #[error("{NOT_A_SCHEMA}: {0}")]
    Document(String),
    /// The input is not UTF-8 text.
    #[error("{NOT_A_SCHEMA}: {0}")]
    Encoding(#[source] DecodeError),
    /// The input is not JSON of the expected structure.
    #[error("{NOT_A_SCHEMA}: {0}")]
    Json(#[source] serde_json::Error),
    /// The input has an invalid provider address.
    #[error("{NOT_A_SCHEMA}: {0}")]
    ProviderSource(#[source] ParseError),
    /// The input is not the output of [`Schemas::pack`].
    #[error("the stored schema is damaged")]
    Damaged,
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The schemas of several providers. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Schemas(Vec<ProviderSchema>);

impl Schemas {
    /// Parses the output of `providers schema -json`. That output has no provider versions.
    pub fn parse(json: &[u8]) -> Result<Self, SchemaError> {
        document::parse(json).map(Self)
    }

    /// Serializes the schemas in the indexed format that [`unpack`](Self::unpack) and
    /// [`open`](Self::open) read.
    pub fn pack(&self) -> Result<Vec<u8>, SchemaError> {
        packed::write(&self.0)
    }

    /// Reads the indexed format from memory.
    pub fn unpack(bytes: Vec<u8>) -> Result<Self, SchemaError> {
        packed::read(bytes.len() as u64, &packed::in_memory(bytes)).map(Self)
    }

    /// Reads `size` bytes of the indexed format from other storage, such as a file. `read_at` fills
    /// a buffer from an offset. It is called now for the index, and later for each type that is
    /// needed.
    pub fn open(
        size: u64,
        read_at: impl Fn(&mut [u8], u64) -> io::Result<()> + Send + Sync + 'static,
    ) -> Result<Self, SchemaError> {
        packed::read(size, &(Arc::new(read_at) as packed::Storage)).map(Self)
    }

    /// The first schema for `source`.
    ///
    /// If there is none, the first schema with the same name in another namespace, because
    /// `hashicorp/alicloud` and `aliyun/alicloud` are the same provider.
    pub fn get(&self, source: &ProviderSource) -> Option<&ProviderSchema> {
        self.of(source).next()
    }

    /// Like [`get`](Self::get), but skips a schema whose version does not meet the constraint.
    pub fn matching(&self, required: &ProviderRequirement) -> Option<&ProviderSchema> {
        let fits = |version| required.constraint.allows(version);
        (self.of(&required.source)).find(|schema| schema.version().is_none_or(fits))
    }

    fn of(&self, source: &ProviderSource) -> impl Iterator<Item = &ProviderSchema> {
        let named = move |same_namespace| {
            self.iter().filter(move |it| {
                it.source.name() == source.name()
                    && (it.source.namespace() == source.namespace()) == same_namespace
            })
        };
        named(true).chain(named(false))
    }

    /// All schemas, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &ProviderSchema> {
        self.0.iter()
    }

    /// Whether there are no schemas.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Extend<ProviderSchema> for Schemas {
    fn extend<I: IntoIterator<Item = ProviderSchema>>(&mut self, schemas: I) {
        self.0.extend(schemas);
    }
}

impl FromIterator<ProviderSchema> for Schemas {
    fn from_iter<I: IntoIterator<Item = ProviderSchema>>(schemas: I) -> Self {
        Self(schemas.into_iter().collect())
    }
}

impl IntoIterator for Schemas {
    type Item = ProviderSchema;
    type IntoIter = std::vec::IntoIter<ProviderSchema>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// One provider's schema. Clones share the types that have been parsed.
#[derive(Clone)]
pub struct ProviderSchema {
    source: ProviderSource,
    version: Option<Version>,
    packed: Arc<Packed>,
    parsed: Arc<Mutex<HashMap<Key, Arc<TypeSchema>>>>,
}

/// The schema of a resource type, a data source or a provider's configuration.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct TypeSchema {
    /// The schema version with which objects of this type are stored in state.
    #[serde(default)]
    pub version: u64,
    /// The attributes and nested blocks.
    #[serde(default)]
    pub block: Block,
}

impl ProviderSchema {
    fn new(source: ProviderSource, version: Option<Version>, packed: Packed) -> Self {
        Self {
            source,
            version,
            packed: Arc::new(packed),
            parsed: Arc::default(),
        }
    }

    /// The provider's address.
    pub fn source(&self) -> &ProviderSource {
        &self.source
    }

    /// The provider's version, if that is known.
    pub fn version(&self) -> Option<&Version> {
        self.version.as_ref()
    }

    /// Sets the provider's version.
    #[must_use]
    pub fn with_version(mut self, version: Version) -> Self {
        self.version = Some(version);
        self
    }

    /// The schema of the `provider` block.
    pub fn configuration(&self) -> Result<Arc<TypeSchema>, SchemaError> {
        Ok(self.load(Key::configuration())?.unwrap_or_default())
    }

    /// The schema of a resource type or a data source. `None` if the provider has no such type.
    pub fn get(
        &self,
        mode: ResourceMode,
        name: &str,
    ) -> Result<Option<Arc<TypeSchema>>, SchemaError> {
        self.load(Key::of(mode, name))
    }

    /// The names of all resource types, or of all data sources, sorted.
    pub fn type_names(&self, mode: ResourceMode) -> impl Iterator<Item = &str> {
        self.packed.names(mode)
    }

    fn load(&self, key: Key) -> Result<Option<Arc<TypeSchema>>, SchemaError> {
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = parsed.get(&key) {
            return Ok(Some(Arc::clone(known)));
        }
        let loaded = self.packed.load(&key)?.map(Arc::new);
        parsed.extend(loaded.clone().map(|loaded| (key, loaded)));
        Ok(loaded)
    }
}

/// The provider's name, and its version if that is known: `alicloud 1.246.0`.
impl fmt::Display for ProviderSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.source.name())?;
        self.version.iter().try_for_each(|it| write!(f, " {it}"))
    }
}

impl fmt::Debug for ProviderSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProviderSchema({self})")
    }
}

#[cfg(test)]
mod tests;
