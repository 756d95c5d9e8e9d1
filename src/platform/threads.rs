//! The threads that this crate starts outside Rayon.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Rust's default, stated so that it can be counted against a limit on address space.
pub(crate) const STACK_BYTES: usize = 2 << 20;

/// The cores available to this process.
pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn builder() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Maps items in order, on the calling thread and as many of `threads - 1` more as will start.
///
/// It is for tables that are built once, under a lock. Rayon will not do there: a thread that waits
/// for it may steal a job of the caller's that wants the same lock.
pub(crate) fn map<T: Sync, U: Send + Sync>(
    items: &[T],
    threads: usize,
    job: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let results = Vec::from_iter(items.iter().map(|_| OnceLock::new()));
    let next = AtomicUsize::new(0);
    let work = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for claim in claims.take_while(|&claim| claim < items.len()) {
            results[claim].get_or_init(|| job(&items[claim]));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(items.len()) {
            let _ = builder().spawn_scoped(scope, work);
        }
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_equals_a_plain_map_at_any_thread_count() {
        let items = Vec::from_iter(0..1_000_u64);
        let plain = Vec::from_iter(items.iter().copied().map(crate::rng::mix));
        for threads in [1, 2, 9] {
            assert_eq!(super::map(&items, threads, |&item| crate::rng::mix(item)), plain);
        }
    }
}
