//! A concurrent set of boards in which the earliest position wins, whatever the timing.
//!
//! An [`entry`] is one word: part of a hash, and a handle to the board. The handle is the board's
//! position, from which the caller can *recall* the 81 bytes. Hashes only narrow the search. Where
//! two match, the canonical 81-byte encodings of both boards are compared in full.
//!
//! When two equal boards meet, the set keeps the lower position and reports the higher as a repeat,
//! even if that one came first and belongs to a later batch. So once a batch and all before it are
//! in, every repeat in it has been reported, by itself or by one of those.

mod entry;
mod shards;
mod size;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hasher};

use self::entry::{Entry, ShortEntry};
use self::shards::{Boards, Shards};
pub(crate) use self::size::Size;
use crate::board::distinct::Distinct;
use crate::board::grid::Grid;
use crate::board::symmetry::signature::{self, Signature};
use crate::error::Error;

/// A board's place in the input, which is also its handle.
pub(crate) type Position = u64;

pub(crate) struct FirstSeen<H = foldhash::fast::RandomState> {
    distinct: Distinct,
    hasher: H,
    size: Size,
    tables: Tables,
}

enum Tables {
    Short(Shards<ShortEntry>),
    Long(Shards<Entry>),
}

/// A worker's room for sorting a batch by shard.
#[derive(Default)]
pub(crate) struct ByShard(Vec<Vec<Entry>>);

impl<H: BuildHasher + Default> FirstSeen<H> {
    /// The set grows past its size if it must.
    pub(crate) fn new(distinct: Distinct, size: Size) -> Self {
        let tables = if size.has_short_entries {
            Tables::Short(Shards::new(size))
        } else {
            Tables::Long(Shards::new(size))
        };
        Self { distinct, hasher: H::default(), size, tables }
    }

    /// Inserts boards that have consecutive positions from `first`, and adds to `repeats` each
    /// position that loses.
    pub(crate) fn insert(
        &self,
        first: Position,
        grids: &[Grid],
        recall: impl Fn(Position) -> Grid,
        ByShard(by_shard): &mut ByShard,
        repeats: &mut Vec<Position>,
    ) -> Result<(), Error> {
        by_shard.resize_with(self.size.shards, Vec::new);
        // A call that failed may have left some behind.
        by_shard.iter_mut().for_each(Vec::clear);
        let (mut positions, end) = (first.., first + grids.len() as Position);
        match self.distinct {
            Distinct::Exact => {
                // Hashing apart from sorting lets the CPU work on several hashes at once.
                let mut hashes = [0; 64];
                for grids in grids.chunks(hashes.len()) {
                    hashes
                        .iter_mut()
                        .zip(grids)
                        .for_each(|(hash, grid)| *hash = self.hash_cells(grid));
                    for (&hash, position) in hashes[..grids.len()].iter().zip(&mut positions) {
                        self.sort_in(by_shard, hash, position);
                    }
                }
            }
            Distinct::Symmetry => signature::each(grids, |signature| {
                self.sort_in(by_shard, self.hash_signature(signature), positions.start);
                positions.start += 1;
            }),
        }
        let board = |position: Position| {
            let in_batch = position.checked_sub(first).and_then(|index| grids.get(index as usize));
            in_batch.copied().unwrap_or_else(|| recall(position))
        };
        let boards = Boards {
            are_same: &|a, b| self.distinct.are_same(&board(a), &board(b)),
            entry: &|position| Entry::new(self.hash(&board(position)), position),
        };
        match &self.tables {
            Tables::Short(shards) => shards.insert(by_shard, end, &boards, repeats),
            Tables::Long(shards) => shards.insert(by_shard, end, &boards, repeats),
        }
    }

    /// The lowest position so far of a board.
    pub(crate) fn earliest(
        &self,
        grid: &Grid,
        recall: impl Fn(Position) -> Grid,
    ) -> Option<Position> {
        let hash = self.hash(grid);
        let (shard, entry) = (self.shard(hash), Entry::new(hash, 0));
        let is_same = |position| self.distinct.are_same(&recall(position), grid);
        match &self.tables {
            Tables::Short(shards) => shards.find(shard, entry, is_same),
            Tables::Long(shards) => shards.find(shard, entry, is_same),
        }
    }

    /// It is equal for boards that count as the same.
    fn hash(&self, grid: &Grid) -> u64 {
        match self.distinct {
            Distinct::Exact => self.hash_cells(grid),
            Distinct::Symmetry => self.hash_signature(Signature::of(grid)),
        }
    }

    #[inline(always)]
    fn hash_cells(&self, grid: &Grid) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        // Only a handful of grids share their first seven rows.
        grid.cells()[..64]
            .as_chunks()
            .0
            .iter()
            .for_each(|&cells| hasher.write_u128(u128::from_le_bytes(cells)));
        hasher.finish()
    }

    /// Signatures are far from random, so they are mixed well first.
    #[inline]
    fn hash_signature(&self, signature: Signature) -> u64 {
        self.hasher.hash_one(crate::rng::mix(signature.0))
    }

    #[inline(always)]
    fn sort_in(&self, by_shard: &mut [Vec<Entry>], hash: u64, position: Position) {
        by_shard[self.shard(hash)].push(Entry::new(hash, position));
    }

    /// Uses the high bits, which an entry leaves out.
    #[inline]
    fn shard(&self, hash: u64) -> usize {
        (((hash >> 32) * self.size.shards as u64) >> 32) as usize
    }
}

/// The repeats that batches have reported, until the batch that each belongs to has its turn.
#[derive(Default)]
pub(crate) struct PendingRepeats(BTreeSet<Position>);

impl PendingRepeats {
    /// Call it for each batch in order, with what it reported and where it ends. Gives the repeats
    /// in that batch, whichever reported them.
    pub(crate) fn settle(
        &mut self,
        reported: &mut Vec<Position>,
        end: Position,
    ) -> BTreeSet<Position> {
        self.0.extend(reported.drain(..));
        let later = self.0.split_off(&end);
        std::mem::replace(&mut self.0, later)
    }
}
