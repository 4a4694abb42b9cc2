//! Sharing a list of jobs among the processor's cores, and waiting for them.

use std::{
    sync::{
        LazyLock, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

/// What `job` makes of each of `items`, in their order, on `most` threads at most. The caller's is one of those.
pub(crate) fn map_each<T: Sync, R: Send + Sync>(
    items: &[T],
    most: usize,
    job: impl Fn(&T) -> R + Sync,
) -> impl Iterator<Item = R> {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    let (next, done) = (AtomicUsize::new(0), Vec::from_iter(items.iter().map(|_| OnceLock::new())));
    let work = || {
        while let Some((item, slot)) =
            items.iter().zip(&done).nth(next.fetch_add(1, Ordering::Relaxed))
        {
            slot.get_or_init(|| job(item));
        }
    };
    thread::scope(|scope| {
        // One that cannot be started leaves its share to the others.
        for _ in 1..most.min(items.len()).min(*CORES) {
            _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    done.into_iter().filter_map(OnceLock::into_inner)
}
