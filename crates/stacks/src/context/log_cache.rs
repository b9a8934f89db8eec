//! A cache of the decrypted logs of operations that have ended.
//!
//! Every `GetStack` response has the log of the stack's last change, and clients poll that action.
//! The log of an operation that has ended never changes, and its secrets are already masked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::model::{LogLine, OperationId};

const MAX_BYTES: usize = 4 << 20;
/// A larger log is not cached, because it would push out too many others.
const MAX_LOG_BYTES: usize = MAX_BYTES / 4;
/// The approximate memory of a map entry or of a line, without its text.
const OVERHEAD_BYTES: usize = 128;

#[derive(Default)]
pub(crate) struct LogCache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    logs: HashMap<OperationId, Arc<[LogLine]>>,
    bytes: usize,
}

impl LogCache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get(&self, operation: OperationId) -> Option<Arc<[LogLine]>> {
        self.entries().logs.get(&operation).cloned()
    }

    /// A full cache is emptied first. The next polls fill it again with the logs that are in use.
    pub(crate) fn insert(&self, ended: OperationId, log: &Arc<[LogLine]>) {
        let lines = log.iter().map(|line| line.text.len() + OVERHEAD_BYTES);
        let bytes = lines.sum::<usize>() + OVERHEAD_BYTES;
        if bytes > MAX_LOG_BYTES {
            return;
        }
        let mut entries = self.entries();
        if entries.bytes + bytes > MAX_BYTES {
            *entries = Entries::default();
        }
        entries.bytes += bytes;
        entries.logs.insert(ended, Arc::clone(log));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::LogStream;

    #[test]
    fn the_cache_stays_within_its_limit() {
        let cache = LogCache::default();
        let is_cached = |bytes| {
            let line = LogLine {
                command: "apply".into(),
                stream: LogStream::Stdout,
                text: "x".repeat(bytes),
            };
            let operation = OperationId::random();
            cache.insert(operation, &[line].into());
            cache.get(operation).is_some()
        };
        assert!(!is_cached(MAX_LOG_BYTES));
        assert!((0..10).all(|_| is_cached(MAX_BYTES / 8)));
        assert_eq!(cache.entries().logs.len(), 3);
    }
}
