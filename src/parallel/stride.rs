//! Sizes batches by the clock, for work whose cost cannot be foreseen. It never changes a result.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Long enough that handing a batch over costs little, and short enough to share out slow items.
const BATCH_TIME: Duration = Duration::from_millis(4);

/// How many items the next batch should have. It starts at one.
pub(crate) struct Stride(AtomicU64);

impl Stride {
    pub(crate) fn new() -> Self {
        Self(1.into())
    }

    pub(crate) fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// Learns from a batch. It shrinks at once, and grows by at most a quarter.
    pub(crate) fn note(&self, items: u64, took: Duration) {
        let fitting = items as f64 * BATCH_TIME.div_duration_f64(took);
        let most = self.get().saturating_add(self.get() / 4 + 1);
        self.0.store((fitting as u64).clamp(1, most), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_on_quick_items_and_drops_to_one_on_a_slow_one() {
        let stride = Stride::new();
        (0..50).for_each(|_| stride.note(stride.get(), BATCH_TIME / 100 * stride.get() as u32));
        assert!((99..=100).contains(&stride.get()));
        stride.note(100, Duration::from_secs(1));
        assert_eq!(stride.get(), 1);
    }
}
