//! A concurrent set of 81-byte keys in which the earliest position wins, whatever the timing.
//!
//! An entry is one word: part of a hash, and a handle to the key. The handle is the key's position,
//! from which the caller can *recall* the 81 bytes. Hashes only narrow the search. Where two match,
//! both keys are compared in full.
//!
//! When two equal keys meet, the set keeps the lower position and reports the higher as a repeat,
//! even if that one came first and belongs to a later batch. So once a batch and all before it are
//! in, every repeat in it has been reported, by itself or by one of those.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hasher};

use dashmap::{DashMap, SharedValue};

use crate::board::grid::Grid;
use crate::error::Error;
use crate::platform::memory;
use crate::platform::prefetch::prefetch;
use crate::rng::GOLDEN_STEP;

/// A key's place in the input, which is also its handle.
pub(crate) type Position = u64;

/// Enough for a set of over a terabyte. The other 28 bits of an entry are hash.
const POSITION_BITS: u32 = 36;

/// An entry, and the byte that the table keeps about it.
const SLOT_BYTES: u64 = size_of::<Slot>() as u64 + 1;

/// Enough that two workers seldom want the same shard, and few enough that a batch still has many
/// keys for each.
const SHARDS_PER_WORKER: u64 = 8;

/// In a much larger shard, 28 bits of hash would match too often.
const KEYS_PER_SHARD: u64 = 1 << 20;

const MOST_SHARDS: u64 = 1024;

/// Before a shard grows to this size, it is worth asking whether the memory is there.
const LARGE_TABLE_BYTES: u64 = 1 << 19;

/// Entries with the same hash compare as their positions do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Entry(u64);

impl Entry {
    fn position(self) -> Position {
        self.0 % (1 << POSITION_BITS)
    }

    /// Spread over a whole word, as the table uses both ends of it.
    fn table_hash(self) -> u64 {
        (self.0 >> POSITION_BITS).wrapping_mul(GOLDEN_STEP)
    }

    fn has_hash_of(self, other: Self) -> bool {
        self.0 >> POSITION_BITS == other.0 >> POSITION_BITS
    }
}

/// What a table holds.
type Slot = (Entry, SharedValue<()>);

fn slot_hash((entry, _): &Slot) -> u64 {
    entry.table_hash()
}

pub(crate) struct FirstSeen<H = foldhash::fast::RandomState> {
    /// Used shard by shard, as only `recall` can tell whether two entries are equal.
    map: DashMap<Entry, ()>,
    shard_capacity: usize,
    hasher: H,
}

/// A worker's room for sorting a batch by shard.
#[derive(Default)]
pub(crate) struct ByShard(Vec<Vec<Entry>>);

fn shard_count(keys: u64, workers: usize) -> u64 {
    let wanted = (workers as u64 * SHARDS_PER_WORKER).max(keys / KEYS_PER_SHARD);
    wanted.min(MOST_SHARDS).next_power_of_two()
}

/// Room in one shard for its share of the keys, and for six standard deviations more.
fn shard_capacity(keys: u64, workers: usize) -> u64 {
    let share = keys.div_ceil(shard_count(keys, workers));
    share + 6 * share.isqrt()
}

/// The memory that a set of this many keys takes. Tables are a power of two, at most 7/8 full.
pub(crate) fn bytes_for(keys: u64, workers: usize) -> u64 {
    let slots = (shard_capacity(keys, workers) * 8 / 7).next_power_of_two();
    slots.saturating_mul(SLOT_BYTES * shard_count(keys, workers))
}

/// Fails if a set cannot tell so many positions apart.
pub(crate) fn check_size(positions: u64) -> Result<(), Error> {
    if positions > 1 << POSITION_BITS {
        return Err(Error::setting(
            &["method"],
            format!("the set holds at most 2^{POSITION_BITS} boards; method uniform needs no set"),
        ));
    }
    Ok(())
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

/// Fails if a table with twice the slots is known not to fit.
fn ensure_room_to_double(slots: usize) -> Result<(), Error> {
    let doubled = 2 * slots as u64 * SLOT_BYTES;
    // Another worker may be growing a shard too.
    if doubled < LARGE_TABLE_BYTES { Ok(()) } else { memory::ensure(2 * doubled) }
}

/// Nearly all of an insertion's time is two cache misses, so this starts many at once. A table's
/// bytes about its slots run up from its middle, and the slots run down.
fn prefetch_slots(middle: *const Slot, slots: usize, entries: &[Entry]) {
    for entry in entries {
        let slot = entry.table_hash() as usize & (slots - 1);
        prefetch(middle.cast::<u8>().wrapping_add(slot));
        // A look-up reads 16 of those bytes, which may reach into the next cache line.
        prefetch(middle.cast::<u8>().wrapping_add(slot + 15));
        prefetch(middle.wrapping_sub(slot + 1));
    }
}

impl<H: BuildHasher + Default> FirstSeen<H> {
    /// A set that expects so many keys, and grows if it must. Each shard gets its memory from the
    /// first worker to use it, so that this cost is not serial.
    pub(crate) fn new(keys: u64, workers: usize) -> Self {
        Self {
            map: DashMap::with_shard_amount(shard_count(keys, workers) as usize),
            shard_capacity: usize::try_from(shard_capacity(keys, workers)).unwrap_or(usize::MAX),
            hasher: H::default(),
        }
    }

    /// A key's shard and its entry, which use different bits of its hash.
    fn locate(&self, key: &Grid, position: Position) -> (usize, Entry) {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(key.cells());
        let hash = hasher.finish();
        let shard = (hash >> POSITION_BITS) as usize & (self.map.shards().len() - 1);
        (shard, Entry(hash << POSITION_BITS | position))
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
        check_size(first + keys.len() as u64)?;
        let shards = self.map.shards();
        by_shard.resize_with(shards.len(), Vec::new);
        // A call that failed may have left some behind.
        by_shard.iter_mut().for_each(Vec::clear);
        for (position, key) in (first..).zip(keys) {
            let (shard, entry) = self.locate(key, position);
            by_shard[shard].push(entry);
        }
        // Pass over busy shards at first. Their holder may be waiting for a core.
        for patient in [false, true] {
            for (shard, waiting) in shards.iter().zip(&mut *by_shard) {
                let lock = || if patient { Some(shard.write()) } else { shard.try_write() };
                let Some(mut table) = (!waiting.is_empty()).then(lock).flatten() else { continue };
                if table.capacity() < table.len() + waiting.len() {
                    ensure_room_to_double(table.buckets())?;
                    let wanted = self.shard_capacity.max(table.len() + waiting.len());
                    let (more, bytes) = (wanted - table.len(), wanted as u64 * SLOT_BYTES);
                    if bytes >= LARGE_TABLE_BYTES {
                        memory::ensure_mappable(bytes)?;
                    }
                    table.try_reserve(more, slot_hash).map_err(|_| Error::refused_memory(bytes))?;
                }
                prefetch_slots(table.data_end().as_ptr(), table.buckets(), waiting);
                for entry in waiting.drain(..) {
                    let key = &keys[(entry.position() - first) as usize];
                    let is_equal =
                        |(old, _): &Slot| old.has_hash_of(entry) && recall(old.position()) == *key;
                    if let Some((kept, _)) = table.get_mut(entry.table_hash(), is_equal) {
                        repeats.push(entry.max(*kept).position());
                        *kept = entry.min(*kept);
                    } else {
                        table.insert(entry.table_hash(), (entry, SharedValue::new(())), slot_hash);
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
        let (shard, entry) = self.locate(key, 0);
        let is_equal = |(old, _): &Slot| old.has_hash_of(entry) && recall(old.position()) == *key;
        self.map.shards()[shard]
            .read()
            .get(entry.table_hash(), is_equal)
            .map(|(old, _)| old.position())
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
        let pool: Vec<Grid> = (0..200).map(|_| rng.equivalent(&Grid::SMALLEST)).collect();
        let keys: Vec<Grid> = (0..1_000).map(|_| pool[rng.below(pool.len())]).collect();
        let recall = |position: Position| keys[position as usize];
        let mut plain = HashMap::new();
        let expected: Vec<Position> =
            (0..1_000).filter(|&at| *plain.entry(recall(at)).or_insert(at) != at).collect();

        let (set, mut repeats) = (FirstSeen::<H>::new(0, 2), Vec::new());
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
    fn a_worker_can_go_on_after_a_lack_of_memory() {
        let (mut set, mut by_shard) = (<FirstSeen>::new(0, 2), ByShard::default());
        set.shard_capacity = 1 << 55;
        for first in [0, 1_000] {
            let keys = [Grid::SMALLEST; 2];
            let result = set.insert(first, &keys, |_| keys[0], &mut by_shard, &mut Vec::new());
            assert!(matches!(result, Err(Error::OutOfMemory { .. })));
        }
        set.shard_capacity = 0;
        let (keys, mut repeats) = ([Grid::SMALLEST; 2], Vec::new());
        set.insert(2_000, &keys, |_| keys[0], &mut by_shard, &mut repeats).unwrap();
        assert_eq!(repeats, [2_001]);
    }

    #[test]
    fn the_memory_estimate_matches_the_tables() {
        for keys in [10_000, 900_000, 1_000_000] {
            let (set, mut rng) = (<FirstSeen>::new(keys, 2), TestRng::new(keys));
            let batch: Vec<Grid> = (0..1_000).map(|_| rng.equivalent(&Grid::SMALLEST)).collect();
            let recall = |position| batch[position as usize];
            set.insert(0, &batch, recall, &mut ByShard::default(), &mut Vec::new()).unwrap();
            let slots: usize = set.map.shards().iter().map(|shard| shard.read().buckets()).sum();
            assert_eq!(slots as u64 * SLOT_BYTES, bytes_for(keys, 2));
        }
    }
}
