//! The indexed form of schemas. Caches and databases hold it, so it must stay readable.
//!
//! Each provider has a header, an index sorted by key, and a body of JSON documents:
//!
//! ```text
//! rostf-schema-1 SOURCE VERSION-or-dash INDEX-BYTES BODY-BYTES
//! d:NAME OFFSET BYTES      a data source
//! p: OFFSET BYTES          the provider's configuration
//! r:NAME OFFSET BYTES      a resource type
//! {"version":0,"block":…}{"version":0,"block":…}
//! ```

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::io;
use std::sync::Arc;

use super::{ProviderSchema, SchemaError, TypeSchema};
use crate::module::ResourceMode;

const MAGIC: &str = "rostf-schema-1";
const MAX_HEADER_BYTES: u64 = 1024;

/// Fills a buffer from an offset.
pub(super) type Storage = Arc<dyn Fn(&mut [u8], u64) -> io::Result<()> + Send + Sync>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(String);

impl Key {
    pub(super) fn configuration() -> Self {
        Self("p:".to_owned())
    }

    pub(super) fn of(mode: ResourceMode, name: &str) -> Self {
        Self(match mode {
            ResourceMode::Managed => format!("r:{name}"),
            ResourceMode::Data => format!("d:{name}"),
        })
    }
}

/// One provider's index, and the location of its body in the storage.
pub(super) struct Packed {
    index: String,
    storage: Storage,
    body_start: u64,
    body_size: u64,
}

impl Packed {
    pub(super) fn new(types: &BTreeMap<Key, TypeSchema>) -> Self {
        let (mut index, mut body) = (String::new(), Vec::new());
        for (Key(key), schema) in types {
            let start = body.len();
            serde_json::to_writer(&mut body, schema).expect("a schema's keys are strings");
            let _ = writeln!(index, "{key} {start} {}", body.len() - start);
        }
        Self {
            index,
            body_start: 0,
            body_size: body.len() as u64,
            storage: in_memory(body),
        }
    }

    pub(super) fn names(&self, mode: ResourceMode) -> impl Iterator<Item = &str> {
        let Key(prefix) = Key::of(mode, "");
        (self.index.lines()).filter_map(move |line| line.strip_prefix(&prefix)?.split(' ').next())
    }

    pub(super) fn load(&self, key: &Key) -> Result<Option<TypeSchema>, SchemaError> {
        let Some(place) = self.find(key) else {
            return Ok(None);
        };
        let (offset, size) = (place.split_once(' '))
            .and_then(|(offset, size)| Some((offset.parse::<u64>().ok()?, size.parse().ok()?)))
            .filter(|(offset, size)| offset.saturating_add(*size) <= self.body_size)
            .ok_or(SchemaError::Damaged)?;
        let json = fetch(&self.storage, self.body_start + offset, size)?;
        serde_json::from_slice(&json).map_err(|_| SchemaError::Damaged)
    }

    /// Does a binary search directly on the index text. Splitting it into lines first would take
    /// longer than a whole check.
    fn find(&self, Key(key): &Key) -> Option<&str> {
        let mut lines = self.index.as_str();
        while !lines.is_empty() {
            let middle = lines.floor_char_boundary(lines.len() / 2);
            let start = lines[..middle].rfind('\n').map_or(0, |end| end + 1);
            let (line, after) = lines[start..].split_once('\n')?;
            let (candidate, place) = line.split_once(' ')?;
            lines = match key.as_str().cmp(candidate) {
                Ordering::Equal => return Some(place),
                Ordering::Less => &lines[..start],
                Ordering::Greater => after,
            };
        }
        None
    }
}

pub(super) fn in_memory(bytes: Vec<u8>) -> Storage {
    Arc::new(move |buffer, offset| {
        let mut rest = (usize::try_from(offset).ok())
            .and_then(|offset| bytes.get(offset..))
            .unwrap_or_default();
        io::Read::read_exact(&mut rest, buffer)
    })
}

pub(super) fn write(schemas: &[ProviderSchema]) -> Result<Vec<u8>, SchemaError> {
    let mut bytes = Vec::new();
    for schema in schemas {
        let packed = &schema.packed;
        let version = schema.version().map_or("-".to_owned(), ToString::to_string);
        let (source, index, size) = (schema.source(), &packed.index, packed.body_size);
        let head = format!("{MAGIC} {source} {version} {} {size}\n{index}", index.len());
        bytes.extend(head.as_bytes());
        bytes.extend(fetch(&packed.storage, packed.body_start, size)?);
    }
    Ok(bytes)
}

pub(super) fn read(size: u64, storage: &Storage) -> Result<Vec<ProviderSchema>, SchemaError> {
    let (mut schemas, mut offset) = (Vec::new(), 0);
    while offset < size {
        let head = fetch(storage, offset, MAX_HEADER_BYTES.min(size - offset))?;
        let header = Header::parse(&head).ok_or(SchemaError::Damaged)?;
        let index_start = offset + header.size;
        let body_start = index_start.saturating_add(header.index_size);
        offset = body_start.saturating_add(header.body_size);
        if offset > size {
            return Err(SchemaError::Damaged);
        }
        let index = fetch(storage, index_start, header.index_size)?;
        let packed = Packed {
            index: String::from_utf8(index).map_err(|_| SchemaError::Damaged)?,
            storage: Arc::clone(storage),
            body_start,
            body_size: header.body_size,
        };
        schemas.push(ProviderSchema::new(header.source, header.version, packed));
    }
    Ok(schemas)
}

struct Header {
    size: u64,
    source: crate::base::address::ProviderSource,
    version: Option<crate::base::version::Version>,
    index_size: u64,
    body_size: u64,
}

impl Header {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let end = bytes.iter().position(|byte| *byte == b'\n')?;
        let fields: Vec<_> = str::from_utf8(&bytes[..end]).ok()?.split(' ').collect();
        let [MAGIC, source, version, index_size, body_size] = fields[..] else {
            return None;
        };
        Some(Self {
            size: end as u64 + 1,
            source: source.parse().ok()?,
            version: version.parse().ok(),
            index_size: index_size.parse().ok()?,
            body_size: body_size.parse().ok()?,
        })
    }
}

fn fetch(storage: &Storage, offset: u64, size: u64) -> Result<Vec<u8>, SchemaError> {
    let mut buffer = vec![0; usize::try_from(size).map_err(|_| SchemaError::Damaged)?];
    storage(&mut buffer, offset)?;
    Ok(buffer)
}
