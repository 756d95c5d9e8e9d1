//! A concurrent set of 81-byte keys in which the earliest position wins, whatever the timing.
//!
//! An entry is a hash and a handle to the key: its position, from which the caller can *recall*
//! the 81 bytes. Hashes only narrow the search. Where two match, both keys are compared in full.
//!
//! When two equal keys meet, the set keeps the lower position and reports the higher as a repeat,
//! even if that one came first and belongs to a later batch. So once a batch and all before it are
//! in, every repeat in it has been reported, by itself or by one of those.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hasher};

use dashmap::{DashMap, SharedValue};

use crate::error::Error;
use crate::grid::Grid;
use crate::memory;

/// A key's place in the input, which is also its handle.
pub(crate) type Position = u64;

type Hash = u64;

/// An entry, and the byte that the table keeps about it.
const SLOT_BYTES: u64 = size_of::<(Hash, Position)>() as u64 + 1;

/// Before a shard grows to this size, it is worth asking whether the memory is there.
const LARGE_TABLE_BYTES: u64 = 1 << 19;

/// Enough that two workers seldom want the same shard, and few enough that a batch still has many
/// keys for each.
const SHARDS_PER_WORKER: usize = 8;

pub(crate) struct FirstSeen<H = foldhash::fast::RandomState> {
    /// Used shard by shard, as entries with equal hashes may hold different keys.
    map: DashMap<Hash, Position>,
    hasher: H,
}

/// A worker's room for sorting a batch by shard.
#[derive(Default)]
pub(crate) struct ByShard(Vec<Vec<(Hash, usize)>>);

fn shard_count(workers: usize) -> usize {
    (workers * SHARDS_PER_WORKER).next_power_of_two().min(1024)
}

/// Room in one shard for its share of the keys, and for six standard deviations more.
fn shard_capacity(keys: u64, workers: usize) -> u64 {
    let share = keys.div_ceil(shard_count(workers) as u64);
    share + 6 * share.isqrt()
}

/// The memory that a set of this many keys takes. Tables are a power of two, at most 7/8 full.
pub(crate) fn bytes_for(keys: u64, workers: usize) -> u64 {
    let slots = (shard_capacity(keys, workers) * 8 / 7).next_power_of_two();
    slots.saturating_mul(SLOT_BYTES * shard_count(workers) as u64)
}

/// Takes the reported repeats before `end` out of `repeats`.
pub(crate) fn take_before(end: Position, repeats: &mut BTreeSet<Position>) -> BTreeSet<Position> {
    let later = repeats.split_off(&end);
    std::mem::replace(repeats, later)
}

impl<H: BuildHasher + Default> FirstSeen<H> {
    /// A set with room for `keys`. It grows if it must.
    pub(crate) fn new(keys: u64, workers: usize) -> Result<Self, Error> {
        let mut map = DashMap::with_shard_amount(shard_count(workers));
        let capacity = usize::try_from(shard_capacity(keys, workers)).unwrap_or(usize::MAX);
        // Despite its documentation, this reserves `capacity` in every shard.
        map.try_reserve(capacity).map_err(|_| Error::refused_memory(bytes_for(keys, workers)))?;
        Ok(Self { map, hasher: H::default() })
    }

    fn hash(&self, key: &Grid) -> Hash {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(key.cells());
        hasher.finish()
    }

    /// Inserts keys that have consecutive positions from `first`, and adds to `repeats` each
    /// position that loses. Takes each shard's lock once.
    pub(crate) fn insert(
        &self,
        first: Position,
        keys: &[Grid],
        recall: impl Fn(Position) -> Grid,
        ByShard(by_shard): &mut ByShard,
        repeats: &mut Vec<Position>,
    ) -> Result<(), Error> {
        let shards = self.map.shards();
        by_shard.resize_with(shards.len(), Vec::new);
        for (index, key) in keys.iter().enumerate() {
            let hash = self.hash(key);
            by_shard[self.map.determine_shard(hash as usize)].push((hash, index));
        }
        // Pass over busy shards at first. Their holder may be waiting for a core.
        for patient in [false, true] {
            for (shard, waiting) in
                shards.iter().zip(&mut *by_shard).filter(|(_, keys)| !keys.is_empty())
            {
                let Some(mut table) =
                    (if patient { Some(shard.write()) } else { shard.try_write() })
                else {
                    continue;
                };
                if table.capacity() < table.len() + waiting.len() {
                    let doubled = 2 * table.buckets() as u64 * SLOT_BYTES;
                    if doubled >= LARGE_TABLE_BYTES {
                        memory::ensure(2 * doubled)?;
                    }
                    let grown = table.try_reserve(waiting.len(), |entry| entry.0);
                    grown.map_err(|_| Error::refused_memory(doubled))?;
                }
                for (hash, index) in waiting.drain(..) {
                    let position = first + index as Position;
                    match table.get_mut(hash, |(other, at)| {
                        *other == hash && recall(*at.get()) == keys[index]
                    }) {
                        Some((_, kept)) => {
                            repeats.push(position.max(*kept.get()));
                            *kept.get_mut() = position.min(*kept.get());
                        }
                        None => drop(table.insert(
                            hash,
                            (hash, SharedValue::new(position)),
                            |entry| entry.0,
                        )),
                    }
                }
            }
        }
        Ok(())
    }

    /// The lowest position so far of a key.
    pub(crate) fn earliest(
        &self,
        key: &Grid,
        recall: impl Fn(Position) -> Grid,
    ) -> Option<Position> {
        let hash = self.hash(key);
        let table = self.map.shards()[self.map.determine_shard(hash as usize)].read();
        table
            .get(hash, |(other, at)| *other == hash && recall(*at.get()) == *key)
            .map(|(_, at)| *at.get())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::hash::BuildHasherDefault;

    use super::*;
    use crate::testing::TestRng;

    /// Gives every key the same hash.
    #[derive(Default)]
    struct Colliding;

    impl Hasher for Colliding {
        fn write(&mut self, _: &[u8]) {}
        fn finish(&self) -> u64 {
            0
        }
    }

    fn assert_agrees_with_a_plain_map<H: BuildHasher + Default>(seed: u64) {
        let mut rng = TestRng::new(seed);
        let pool: Vec<Grid> = (0..200).map(|_| rng.disguise(&Grid::SMALLEST)).collect();
        let keys: Vec<Grid> = (0..1_000).map(|_| pool[rng.below(pool.len())]).collect();
        let recall = |position: Position| keys[position as usize];
        let mut plain = HashMap::new();
        let expected: Vec<Position> =
            (0..1_000).filter(|&at| *plain.entry(recall(at)).or_insert(at) != at).collect();

        let (set, mut repeats) = (FirstSeen::<H>::new(0, 2).unwrap(), Vec::new());
        let mut batches: Vec<_> = (0..).step_by(50).zip(keys.chunks(50)).collect();
        while !batches.is_empty() {
            let (first, batch) = batches.swap_remove(rng.below(batches.len()));
            set.insert(first, batch, recall, &mut ByShard::default(), &mut repeats).unwrap();
        }
        repeats.sort_unstable();
        assert_eq!(repeats, expected);
        for (key, position) in plain {
            assert_eq!(set.earliest(&key, recall), Some(position));
        }
    }

    #[test]
    fn the_earliest_wins_in_any_order_of_batches() {
        (0..50).for_each(assert_agrees_with_a_plain_map::<foldhash::fast::RandomState>);
    }

    #[test]
    fn equal_hashes_do_not_make_keys_equal() {
        (0..3).for_each(assert_agrees_with_a_plain_map::<BuildHasherDefault<Colliding>>);
    }

    #[test]
    fn the_memory_estimate_matches_the_tables() {
        for keys in [10_000, 900_000, 1_000_000] {
            let set = <FirstSeen>::new(keys, 2).unwrap();
            let slots: usize = set.map.shards().iter().map(|shard| shard.read().buckets()).sum();
            assert_eq!(slots as u64 * SLOT_BYTES, bytes_for(keys, 2));
        }
    }
}
