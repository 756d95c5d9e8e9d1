//! What the set keeps for a board: part of its hash, and its position.

use std::hash::Hash;

use super::Position;
use crate::rng::GOLDEN_STEP;

/// An entry as a table holds it. Those with the same hash compare as their positions do.
pub(super) trait Stored: Copy + Ord + Hash + From<Entry> {
    /// The other bits are hash.
    const POSITION_BITS: u32;

    fn bits(self) -> u64;

    /// The whole entry, unless some of its hash was cut off.
    fn whole(self) -> Option<Entry>;

    fn position(self) -> Position {
        self.bits() % (1 << Self::POSITION_BITS)
    }

    fn has_hash_of(self, other: Self) -> bool {
        (self.bits() ^ other.bits()) >> Self::POSITION_BITS == 0
    }
}

/// Has positions for a set of over a terabyte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Entry(u64);

impl Entry {
    /// Keeps the low bits of the hash.
    pub(super) fn new(hash: u64, position: Position) -> Self {
        Self(hash << Self::POSITION_BITS | position)
    }

    /// Spread over a whole word, as the table uses both ends of it.
    pub(super) fn table_hash(self) -> u64 {
        (self.0 >> Self::POSITION_BITS).wrapping_mul(GOLDEN_STEP)
    }
}

impl Stored for Entry {
    const POSITION_BITS: u32 = 36;

    fn bits(self) -> u64 {
        self.0
    }

    fn whole(self) -> Option<Entry> {
        Some(self)
    }
}

/// Half an entry, for a set of some millions. Its place in the table stands for most of the hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ShortEntry(u32);

impl From<Entry> for ShortEntry {
    fn from(entry: Entry) -> Self {
        let top_of_hash = (entry.0 >> 32) as u32 & u32::MAX << Self::POSITION_BITS;
        Self(top_of_hash | entry.position() as u32)
    }
}

impl Stored for ShortEntry {
    const POSITION_BITS: u32 = 24;

    fn bits(self) -> u64 {
        self.0.into()
    }

    fn whole(self) -> Option<Entry> {
        None
    }
}
