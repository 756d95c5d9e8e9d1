//! Finds the puzzles that an earlier input has in disguise.
//!
//! Disguises of one puzzle have the same number of clues, and solutions with the same signature. So
//! the puzzles are sorted by those, and only the few that meet one of another input are brought to
//! their canonical form.

use std::collections::HashMap;

use super::board_store::{BoardStore, Extent};
use crate::board::symmetry::signature;
use crate::error::Error;
use crate::parallel::dedup::Position;
use crate::platform::{memory, threads};
use crate::rng;

/// Each such puzzle's position, and that of its first original, in order.
pub(super) fn find(store: &BoardStore, workers: usize) -> Result<Vec<(Position, Position)>, Error> {
    let batches = Vec::from_iter(store.batches().into_iter().filter(|batch| batch.has_puzzles));
    if batches.iter().all(|batch| batch.input == batches[0].input) {
        return Ok(Vec::new());
    }
    let count: usize = batches.iter().map(|batch| batch.boards).sum();
    memory::ensure_for_run((2 * count * size_of::<(u64, Position)>()) as u64, workers)?;
    let keys_of_batch = |&Extent { first, .. }: &Extent| {
        let ((grids, clues), mut keys) = (store.batch(first), Vec::new());
        signature::each(&grids, |signature| {
            let index = keys.len();
            keys.push((signature.0 << 7 | u64::from(clues[index].count()), first + index as u64));
        });
        keys
    };
    let mut keys = perhaps_shared(&threads::map(&batches, workers, keys_of_batch), count);
    keys.sort_unstable();

    let spans_inputs = |alike: &&[(u64, Position)]| {
        alike.len() > 1 && store.input(alike[0].1) != store.input(alike[alike.len() - 1].1)
    };
    let suspects = Vec::from_iter(keys.chunk_by(|a, b| a.0 == b.0).filter(spans_inputs));
    let copies_among = |alike: &&[(u64, Position)]| {
        let mut originals = HashMap::new();
        let copies = alike.iter().filter_map(|&(_, position)| {
            let (puzzle, solution) = store.puzzle(position)?;
            let original = *originals.entry(puzzle.canonical_with(&solution)).or_insert(position);
            (store.input(original) != store.input(position)).then_some((position, original))
        });
        Vec::from_iter(copies)
    };
    let mut copies = threads::map(&suspects, workers, copies_among).concat();
    copies.sort_unstable();
    Ok(copies)
}

/// Drops most of the keys that occur just once, which is far quicker than sorting them.
fn perhaps_shared(batches: &[Vec<(u64, Position)>], count: usize) -> Vec<(u64, Position)> {
    // For each hash, a bit that says that a key has it, and one that says that several do.
    let mut marks = vec![(0_u64, 0_u64); count.div_ceil(8).next_power_of_two()];
    let last_word = marks.len() - 1;
    let place = |key| {
        let hash = rng::mix(key);
        ((hash >> 6) as usize & last_word, 1 << (hash % 64))
    };
    for &(key, _) in batches.iter().flatten() {
        let (word, bit) = place(key);
        let (once, twice) = &mut marks[word];
        *twice |= *once & bit;
        *once |= bit;
    }
    let is_marked_twice = |&(key, _): &(u64, Position)| {
        let (word, bit) = place(key);
        marks[word].1 & bit != 0
    };
    batches.iter().flatten().copied().filter(is_marked_twice).collect()
}
