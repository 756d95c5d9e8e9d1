//! Keeps every board and where it came from, so that a position in the set can be turned back into
//! both. A file cannot be asked again, as a generator can.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use super::batch::{BATCH_ENTRIES, Batch};
use crate::board::grid::Grid;
use crate::error::Error;
use crate::format::read::Place;
use crate::inputs::Location;
use crate::parallel::dedup::Position;
use crate::platform::memory;
use crate::puzzle::Puzzle;

/// The most memory that one board takes here.
pub(super) const BOARD_BYTES: u64 =
    (size_of::<Packed>() + size_of::<Place>() + size_of::<ClueCells>()) as u64;

/// The first 40 cells in the low halves of bytes, and the next 40 in the high halves. The rules
/// give the last.
type Packed = [u8; 40];

/// One for each batch, by its first position.
#[derive(Default)]
pub(super) struct BoardStore(RwLock<BTreeMap<Position, StoredBatch>>);

/// A bit for each cell that is a clue. With the solution, that is the whole puzzle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ClueCells([u8; 11]);

impl ClueCells {
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        let cells = puzzle.clue_cells().to_le_bytes();
        Self(std::array::from_fn(|byte| cells[byte]))
    }
}

struct StoredBatch {
    name: Arc<str>,
    boards: Vec<Packed>,
    /// Just the first two, if all are lines or indices at even steps.
    starts: Vec<Place>,
    clues: Vec<ClueCells>,
}

impl BoardStore {
    pub(super) fn add(&self, batch: &Batch) -> Result<(), Error> {
        let is_even = |(index, &start)| even_step(&batch.starts, index) == Some(start);
        let kept = if batch.starts.iter().enumerate().all(is_even) { 2 } else { usize::MAX };
        let stored = StoredBatch {
            name: batch.origin.name.clone(),
            boards: collect(batch.grids.iter().map(pack))?,
            starts: collect(batch.starts.iter().copied().take(kept))?,
            clues: collect(batch.clues.iter().copied())?,
        };
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(batch.first, stored);
        Ok(())
    }

    pub(super) fn grid(&self, position: Position) -> Grid {
        self.with(position, |batch, index| unpack(&batch.boards[index]))
    }

    /// `None` unless it was a puzzle.
    pub(super) fn clues(&self, position: Position) -> Option<ClueCells> {
        self.with(position, |batch, index| batch.clues.get(index).copied())
    }

    pub(super) fn location(&self, position: Position) -> Location {
        self.with(position, |StoredBatch { name, starts, .. }, index| {
            let place = starts.get(index).copied().or(even_step(starts, index));
            Location { name: name.to_string(), place: place.expect("every board has a start") }
        })
    }

    fn with<T>(&self, position: Position, look: impl FnOnce(&StoredBatch, usize) -> T) -> T {
        let index = position % BATCH_ENTRIES as Position;
        let batches = self.0.read().unwrap_or_else(PoisonError::into_inner);
        look(&batches[&(position - index)], index as usize)
    }
}

/// The place that is so many steps on, if each is like the first.
#[inline]
fn even_step(starts: &[Place], steps: usize) -> Option<Place> {
    let after = |first: u64, second: u64| Some(first + second.checked_sub(first)? * steps as u64);
    match *starts {
        [Place::Line(first), Place::Line(second), ..] => after(first, second).map(Place::Line),
        [Place::Index(first), Place::Index(second), ..] => after(first, second).map(Place::Index),
        _ => None,
    }
}

fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut all = Vec::new();
    memory::reserve(&mut all, items.len())?;
    all.extend(items);
    Ok(all)
}

fn pack(grid: &Grid) -> Packed {
    std::array::from_fn(|cell| grid.cells()[cell] | grid.cells()[40 + cell] << 4)
}

fn unpack(packed: &Packed) -> Grid {
    const ROW_SUM: u8 = 45;
    let mut cells = [0; 81];
    for (cell, pair) in packed.iter().enumerate() {
        cells[cell] = pair & 15;
        cells[40 + cell] = pair >> 4;
    }
    cells[80] = ROW_SUM - cells[72..80].iter().sum::<u8>();
    Grid::from_solved(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn packing_loses_nothing() {
        let mut rng = TestRng::new(11);
        for grid in (0..1_000).map(|_| rng.equivalent(&Grid::SMALLEST)) {
            assert_eq!(unpack(&pack(&grid)), grid);
        }
    }
}
