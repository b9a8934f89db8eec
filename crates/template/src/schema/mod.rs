//! What providers say of their resources and data sources.
//!
//! A cloud provider's schema has thousands of types, and a template uses a dozen. So a schema is
//! held in an indexed form, and a type is parsed when it is first asked for.

mod block;
mod coverage;
mod document;
mod packed;
mod value_type;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

pub use self::block::{Attribute, Block, NestedBlock, Nesting, Shape};
pub(crate) use self::coverage::Coverage;
pub use self::coverage::{SchemaCheck, Unchecked};
use self::packed::{Key, Packed};
pub use self::value_type::ValueType;
use crate::base::address::ProviderSource;
use crate::base::version::Version;
use crate::module::ResourceMode;
use crate::module::inventory::ProviderRequirement;

/// Why bytes are not a schema.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SchemaError {
    /// They are not what `providers schema -json` prints.
    #[error("it is not the output of `terraform providers schema -json`: {0}")]
    Document(String),
    /// They are not what [`Schemas::pack`] gave.
    #[error("the stored schema is damaged")]
    Damaged,
    /// They could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The schemas of some providers. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub struct Schemas(Vec<ProviderSchema>);

impl Schemas {
    /// Reads the output of `providers schema -json`, which does not tell versions.
    pub fn parse(json: &[u8]) -> Result<Self, SchemaError> {
        document::parse(json).map(Self)
    }

    /// The indexed form, for [`unpack`](Self::unpack) and [`open`](Self::open).
    pub fn pack(&self) -> Result<Vec<u8>, SchemaError> {
        packed::write(&self.0)
    }

    /// Takes the indexed form.
    pub fn unpack(bytes: Vec<u8>) -> Result<Self, SchemaError> {
        packed::read(bytes.len() as u64, &packed::in_memory(bytes)).map(Self)
    }

    /// Takes an indexed form of `size` bytes that lies elsewhere. `read_at` fills a buffer from an
    /// offset. It is called now for the index, and later for each type that is asked for.
    pub fn open(
        size: u64,
        read_at: impl Fn(&mut [u8], u64) -> io::Result<()> + Send + Sync + 'static,
    ) -> Result<Self, SchemaError> {
        packed::read(size, &(Arc::new(read_at) as packed::Storage)).map(Self)
    }

    /// The first schema of that provider.
    ///
    /// Failing that, the first of that name: `hashicorp/alicloud` is `aliyun/alicloud`.
    pub fn get(&self, source: &ProviderSource) -> Option<&ProviderSchema> {
        self.of(source).next()
    }

    /// Like [`get`](Self::get), but passes over a schema whose version the constraint excludes.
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

    /// All of them, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &ProviderSchema> {
        self.0.iter()
    }

    /// Whether there is none.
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

/// A resource type, a data source, or a provider's own configuration.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct TypeSchema {
    /// The version of the form in which its objects are saved.
    #[serde(default)]
    pub version: u64,
    /// What it holds.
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

    /// The same schema, known to be of `version`.
    #[must_use]
    pub fn with_version(mut self, version: Version) -> Self {
        self.version = Some(version);
        self
    }

    /// What a `provider` block may hold.
    pub fn configuration(&self) -> Result<Arc<TypeSchema>, SchemaError> {
        Ok(self.load(Key::configuration())?.unwrap_or_default())
    }

    /// A resource type or a data source. `None` if the provider has no such type.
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
