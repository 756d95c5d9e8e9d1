//! Keeps every board and where it came from, so that a position in the set can be turned back into
//! both. A file cannot be asked again, as a generator can.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use super::batch::{BATCH_ENTRIES, Batch};
use crate::board::grid::Grid;
use crate::error::Error;
use crate::parallel::dedup::Position;
use crate::platform::memory;
use crate::puzzle::Puzzle;
use crate::read::{Location, Place};

/// The most memory that one board takes here.
pub(super) const BOARD_BYTES: u64 =
    (size_of::<Packed>() + size_of::<Place>() + size_of::<ClueCells>()) as u64;

/// Eight cells of each of four rows in the low halves of bytes, and those of the next four rows in
/// the high halves. The rules give the last row and the last column.
type Packed = [u64; 4];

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

    pub(super) fn count(self) -> u32 {
        self.0.iter().map(|byte| byte.count_ones()).sum()
    }

    fn has(self, cell: usize) -> bool {
        self.0[cell / 8] >> (cell % 8) & 1 == 1
    }
}

/// Where a batch is among the positions and the inputs.
pub(super) struct Extent {
    pub(super) first: Position,
    pub(super) boards: usize,
    pub(super) input: usize,
    pub(super) has_puzzles: bool,
}

struct StoredBatch {
    /// Its input's name and number.
    name: Arc<str>,
    input: usize,
    boards: Vec<Packed>,
    /// Just the first two, if all are lines or indices at even steps.
    starts: Vec<Place>,
    clues: Vec<ClueCells>,
}

impl BoardStore {
    pub(super) fn add(&self, Batch { found, chunk, first, .. }: &Batch) -> Result<(), Error> {
        let is_even = |(index, &start)| even_step(&found.starts, index) == Some(start);
        let kept = if found.starts.iter().enumerate().all(is_even) { 2 } else { usize::MAX };
        let stored = StoredBatch {
            name: chunk.name.clone(),
            input: chunk.input,
            boards: collect(found.grids.iter().map(pack))?,
            starts: collect(found.starts.iter().copied().take(kept))?,
            clues: collect(found.clues.iter().copied())?,
        };
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(*first, stored);
        Ok(())
    }

    pub(super) fn grid(&self, position: Position) -> Grid {
        self.with(position, |batch, index| unpack(&batch.boards[index]))
    }

    /// `None` unless it was a puzzle.
    pub(super) fn clues(&self, position: Position) -> Option<ClueCells> {
        self.with(position, |batch, index| batch.clues.get(index).copied())
    }

    /// Its puzzle and solution, if it was a puzzle.
    pub(super) fn puzzle(&self, position: Position) -> Option<(Puzzle, Grid)> {
        let (clues, grid) = (self.clues(position)?, self.grid(position));
        let cells =
            std::array::from_fn(|cell| if clues.has(cell) { grid.cells()[cell] } else { 0 });
        Some((Puzzle::from_digits(cells), grid))
    }

    /// The number of the input that it came from.
    pub(super) fn input(&self, position: Position) -> usize {
        self.with(position, |batch, _| batch.input)
    }

    /// The batches that have any boards, in order.
    pub(super) fn batches(&self) -> Vec<Extent> {
        let batches = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let extents = batches.iter().map(|(&first, batch)| Extent {
            first,
            boards: batch.boards.len(),
            input: batch.input,
            has_puzzles: !batch.clues.is_empty(),
        });
        extents.filter(|extent| extent.boards > 0).collect()
    }

    /// The boards of the batch that starts at this position, and their clues if they were puzzles.
    pub(super) fn batch(&self, first: Position) -> (Vec<Grid>, Vec<ClueCells>) {
        self.with(first, |batch, _| {
            (batch.boards.iter().map(unpack).collect(), batch.clues.clone())
        })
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

/// The place that is this many steps on, if each is like the first.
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

#[inline]
fn pack(grid: &Grid) -> Packed {
    let rows = grid.cells().as_chunks::<9>().0;
    let eight = |row: usize| {
        let [cells @ .., _] = rows[row];
        u64::from_le_bytes(cells)
    };
    std::array::from_fn(|row| eight(row) | eight(row + 4) << 4)
}

fn unpack(packed: &Packed) -> Grid {
    const HOUSE_SUM: u64 = 45;
    const EACH_BYTE: u64 = u64::MAX / 255;
    let mut rows = [HOUSE_SUM * EACH_BYTE; 9];
    for row in 0..8 {
        rows[row] = packed[row % 4] >> (row / 4 * 4) & (15 * EACH_BYTE);
        rows[8] -= rows[row];
    }
    let mut cells = [0; 81];
    for ([first @ .., last], eight) in cells.as_chunks_mut::<9>().0.iter_mut().zip(rows) {
        *first = eight.to_le_bytes();
        // The product's top byte is the sum of the eight.
        *last = (HOUSE_SUM - (eight.wrapping_mul(EACH_BYTE) >> 56)) as u8;
    }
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
