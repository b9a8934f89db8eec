//! A parallel `map`. It is too small to justify a dependency on a thread pool crate.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// The stack size of the main thread. The parsers' depth limits are chosen for this size.
const STACK_BYTES: usize = 8 << 20;

/// Applies `map` to `items` on all cores. The results are in the order of `items`.
pub(super) fn map_in_parallel<T: Sync, R: Send>(
    items: &[T],
    map: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let cores = match items.len() {
        0 | 1 => 1,
        many => thread::available_parallelism()
            .map_or(1, NonZero::get)
            .min(many),
    };
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = indices.map_while(|index| Some((index, map(items.get(index)?))));
        results.collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // If a thread cannot be started, the remaining threads process its items.
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .ok()
        };
        let threads: Vec<_> = (1..cores).filter_map(spawn).collect();
        let mut results = work();
        for thread in threads {
            results.extend(
                thread
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            );
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
