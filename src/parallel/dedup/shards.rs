//! The set's tables, each behind its own lock.

use dashmap::{DashMap, SharedValue};

use super::Position;
use super::entry::{Entry, Stored};
use super::size::{Size, check_positions};
use crate::error::Error;
use crate::platform::memory;
use crate::platform::prefetch::prefetch_to_write;

/// Before a shard gets a table of this size, it is worth asking whether the memory is there.
const LARGE_TABLE_BYTES: u64 = 1 << 19;

/// Nearly all of an insertion's time is two cache misses, so they start this many entries ahead.
const LOOK_AHEAD: usize = 16;

/// What the tables, now and then, must know of the boards behind the handles.
pub(super) struct Boards<'a> {
    pub(super) are_same: &'a dyn Fn(Position, Position) -> bool,
    pub(super) entry: &'a dyn Fn(Position) -> Entry,
}

impl Boards<'_> {
    /// Hashes seldom match, and the loop that inserts is faster if the compiler knows it.
    #[cold]
    fn compare(&self, a: Position, b: Position) -> bool {
        (self.are_same)(a, b)
    }
}

pub(super) struct Shards<E> {
    /// Used shard by shard, as only the boards can tell whether two entries are equal.
    pub(super) map: DashMap<E, ()>,
    capacity: usize,
    is_forced: bool,
}

impl<E: Stored> Shards<E> {
    /// An entry, and the byte that the table keeps about it.
    const SLOT_BYTES: u64 = size_of::<E>() as u64 + 1;

    /// Each shard gets its memory from the first worker to use it, so that this cost is not serial.
    pub(super) fn new(size: Size) -> Self {
        let map = DashMap::with_shard_amount(size.shards.next_power_of_two());
        Self {
            map,
            capacity: size.capacity.try_into().unwrap_or(usize::MAX),
            is_forced: size.is_forced,
        }
    }

    /// Inserts each shard's entries, whose positions are below `end`. Takes each lock once.
    pub(super) fn insert(
        &self,
        by_shard: &mut [Vec<Entry>],
        end: Position,
        boards: &Boards,
        repeats: &mut Vec<Position>,
    ) -> Result<(), Error> {
        check_positions::<E>(end)?;
        let rehash = |(old, _): &(E, _)| {
            old.whole().unwrap_or_else(|| (boards.entry)(old.position())).table_hash()
        };
        // Pass over busy shards at first. Their holder may be waiting for a core.
        for patient in [false, true] {
            for (shard, waiting) in self.map.shards().iter().zip(&mut *by_shard) {
                let lock = || if patient { Some(shard.write()) } else { shard.try_write() };
                let Some(mut table) = (!waiting.is_empty()).then(lock).flatten() else { continue };
                if table.capacity() < table.len() + waiting.len() {
                    let wanted = self.capacity.max(table.len() + waiting.len());
                    let (more, bytes) = (wanted - table.len(), wanted as u64 * Self::SLOT_BYTES);
                    ensure_room(table.buckets() as u64 * Self::SLOT_BYTES, bytes, self.is_forced)?;
                    table.try_reserve(more, rehash).map_err(|_| Error::refused_memory(bytes))?;
                }
                let (middle, slots) = (table.data_end().as_ptr(), table.buckets());
                waiting
                    .iter()
                    .take(LOOK_AHEAD)
                    .for_each(|&entry| prefetch_slot(middle, slots, entry));
                for (index, &entry) in waiting.iter().enumerate() {
                    if let Some(&later) = waiting.get(index + LOOK_AHEAD) {
                        prefetch_slot(middle, slots, later);
                    }
                    let new = E::from(entry);
                    let is_equal = |(old, _): &(E, _)| {
                        old.has_hash_of(new) && boards.compare(old.position(), new.position())
                    };
                    if let Some((kept, _)) = table.get_mut(entry.table_hash(), is_equal) {
                        repeats.push(new.max(*kept).position());
                        *kept = new.min(*kept);
                    } else {
                        table.insert(entry.table_hash(), (new, SharedValue::new(())), rehash);
                    }
                }
                waiting.clear();
            }
        }
        Ok(())
    }

    pub(super) fn find(
        &self,
        shard: usize,
        entry: Entry,
        is_same: impl Fn(Position) -> bool,
    ) -> Option<Position> {
        let is_equal = |(old, _): &(E, _)| old.has_hash_of(entry.into()) && is_same(old.position());
        self.map.shards()[shard]
            .read()
            .get(entry.table_hash(), is_equal)
            .map(|(old, _)| old.position())
    }
}

/// Fails if a table is known not to fit in place of an old one. The first tables were in the run's
/// estimate, so only a hard limit stops them.
fn ensure_room(old_bytes: u64, bytes: u64, is_forced: bool) -> Result<(), Error> {
    // A table may be twice the size asked for, and another worker may be growing one too.
    if 2 * old_bytes >= LARGE_TABLE_BYTES {
        if is_forced {
            memory::ensure_mappable(4 * old_bytes)
        } else {
            memory::ensure(4 * old_bytes)
        }
    } else if bytes >= LARGE_TABLE_BYTES {
        memory::ensure_mappable(bytes)
    } else {
        Ok(())
    }
}

/// A table's bytes about its slots run up from its middle, and the slots run down.
#[inline(always)]
fn prefetch_slot<Slot>(middle: *const Slot, slots: usize, entry: Entry) {
    let slot = entry.table_hash() as usize & (slots - 1);
    prefetch_to_write(middle.cast::<u8>().wrapping_add(slot));
    // A look-up reads 16 of those bytes, which may reach into the next cache line.
    prefetch_to_write(middle.cast::<u8>().wrapping_add(slot + 15));
    prefetch_to_write(middle.wrapping_sub(slot + 1));
    // In a well-filled table, the free slot is often some way on.
    prefetch_to_write(middle.wrapping_sub(slot + 8));
}
