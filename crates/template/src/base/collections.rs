//! Hash maps for the code that every check runs.
//!
//! They use foldhash, which is several times faster on short keys than the standard hasher, and is
//! also seeded at random.

use foldhash::fast::RandomState;
pub(crate) use foldhash::{HashMap, HashSet};

pub(crate) type IndexMap<K, V> = indexmap::IndexMap<K, V, RandomState>;
pub(crate) type IndexSet<T> = indexmap::IndexSet<T, RandomState>;
