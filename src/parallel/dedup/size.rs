//! How many shards a set has, and how large they are.
//!
//! Most of a set's cost is touching its pages for the first time. A table's size is a power of two,
//! so the number of shards is chosen to leave their tables well filled.

use super::entry::{Entry, ShortEntry, Stored};
use crate::error::Error;

/// Enough that two workers seldom want the same shard, and few enough that a batch still has many
/// boards for each. Filling the tables takes up to twice as many.
const SHARDS_PER_WORKER: u64 = 6;

/// In a much larger shard, 28 bits of hash would match too often.
const BOARDS_PER_SHARD: u64 = 1 << 20;

const MOST_SHARDS: u64 = 1024;

/// A table smaller than this is not worth filling.
const FEWEST_SLOTS: u64 = 1 << 13;

/// Short entries must have positions to spare for the repeats.
const MOST_SHORT_ENTRIES: u64 = (1 << ShortEntry::POSITION_BITS) / 16 * 15;

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(super) shards: usize,
    /// The boards that a shard has room for from the start.
    pub(super) capacity: u64,
    pub(super) has_short_entries: bool,
    /// Whether it grows even if memory seems too small.
    pub(super) is_forced: bool,
}

impl Size {
    /// For about this many boards.
    pub(crate) fn of(boards: u64, workers: usize) -> Self {
        let fewest =
            (workers as u64 * SHARDS_PER_WORKER).max(boards / BOARDS_PER_SHARD).min(MOST_SHARDS);
        let slots = 1 << (boards / fewest / 4 * 5).max(FEWEST_SLOTS).ilog2();
        let shards = boards.div_ceil(slots / 5 * 4).max(fewest);
        // Room for a shard's share, and for six standard deviations more.
        let share = boards.div_ceil(shards);
        let has_short_entries = boards <= MOST_SHORT_ENTRIES;
        Self {
            shards: shards as usize,
            capacity: share + 6 * share.isqrt(),
            has_short_entries,
            is_forced: false,
        }
    }

    /// For any number of boards, with room at first for as many as are `expected`. That may be wrong,
    /// so it is believed only so far.
    pub(crate) fn growing(expected: u64, workers: usize) -> Self {
        Self { has_short_entries: false, ..Self::of(expected.min(1 << 24), workers) }
    }

    pub(crate) fn force(self, is_forced: bool) -> Self {
        Self { is_forced, ..self }
    }

    /// The memory that the set takes. A table is at most 7/8 full, and keeps a byte on each slot.
    pub(crate) fn bytes(self) -> u64 {
        let entry =
            if self.has_short_entries { size_of::<ShortEntry>() } else { size_of::<Entry>() };
        let slots = (self.capacity * 8 / 7).next_power_of_two();
        slots.saturating_mul(((entry + 1) * self.shards) as u64)
    }

    /// Fails if no set can tell this many positions apart.
    pub(crate) fn check(positions: u64) -> Result<(), Error> {
        check_positions::<Entry>(positions)
    }
}

pub(super) fn check_positions<E: Stored>(positions: u64) -> Result<(), Error> {
    if positions <= 1 << E::POSITION_BITS {
        return Ok(());
    }
    let bits = E::POSITION_BITS;
    Err(
        crate::error::invalid!("the set holds at most 2^{bits} boards; " [method] " uniform needs no set"),
    )
}
