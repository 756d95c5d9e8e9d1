//! A part of one input on its way through a check.

use std::io::Read;

use super::bias::Tally;
use crate::board::grid::Grid;
use crate::board::rules::GridError;
use crate::error::Error;
use crate::format::read::inputs::Origin;
use crate::format::read::record::{self, Reading, Record};
use crate::format::read::{Entry, Place, Reader};
use crate::parallel::dedup::Position;
use crate::platform::memory;
use crate::puzzle::Puzzle;
use crate::puzzle::solve::{Pick, Solutions};

/// The most entries in a batch, and the distance between the first positions of two.
pub(super) const BATCH_ENTRIES: usize = 2048;

/// About the most memory that a batch takes on its way through.
pub(super) const BATCH_BYTES: u64 = BATCH_ENTRIES as u64 * 256;

#[derive(Default)]
pub(super) struct Batch {
    pub(super) origin: Origin,
    /// The position of the first solved board.
    pub(super) first: Position,
    /// Those whose puzzles are still to be solved.
    records: Vec<Record>,
    pub(super) grids: Vec<Grid>,
    /// Where each of those starts.
    pub(super) starts: Vec<Place>,
    /// For each of the others, where it starts, where it is wrong, and how.
    pub(super) invalid: Vec<(Place, Place, GridError)>,
    pub(super) repeats: Vec<Position>,
    pub(super) tally: Option<Tally>,
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.records.clear();
        self.grids.clear();
        self.starts.clear();
        self.invalid.clear();
    }

    /// Says whether the reader may have more.
    pub(super) fn read_boards(&mut self, reader: &mut Reader<impl Read>) -> Result<bool, Error> {
        memory::reserve(&mut self.grids, BATCH_ENTRIES)?;
        while self.grids.len() + self.invalid.len() < BATCH_ENTRIES {
            let Some(entry) = reader.next().transpose()? else { return Ok(false) };
            self.add(entry);
            reader.take_decoded(
                &mut self.grids,
                &mut self.starts,
                BATCH_ENTRIES - self.invalid.len(),
            );
        }
        Ok(true)
    }

    /// The same, but leaves the judging to [`Batch::solve_puzzles`].
    pub(super) fn read_puzzles(&mut self, reader: &mut Reader<impl Read>) -> Result<bool, Error> {
        memory::reserve(&mut self.records, BATCH_ENTRIES)?;
        for _ in 0..BATCH_ENTRIES {
            let Some(record) = reader.next_record().transpose()? else { return Ok(false) };
            self.records.push(record);
        }
        Ok(true)
    }

    /// Puts each sound record's solution in the place of its board.
    pub(super) fn solve_puzzles(&mut self) -> Result<(), Error> {
        let records = std::mem::take(&mut self.records);
        memory::reserve(&mut self.grids, records.len())?;
        let puzzles = Vec::from_iter(
            records.iter().filter_map(|record| record.boards.puzzle_and_solution().0.ok()),
        );
        let mut results = Puzzle::solve_picking(&puzzles, 2, Pick::Any).into_iter();
        for &Record { boards, start, .. } in &records {
            let (puzzle, claimed) = boards.puzzle_and_solution();
            let board = puzzle.and_then(|puzzle| judge(&puzzle, results.next(), claimed));
            self.add(Entry { board, start, place: start });
        }
        self.records = records;
        Ok(())
    }

    #[inline]
    fn add(&mut self, Entry { board, start, place }: Entry) {
        match board {
            Ok(grid) => {
                self.grids.push(grid);
                self.starts.push(start);
            }
            Err(error) => self.invalid.push((start, place, error)),
        }
    }
}

/// The puzzle's one solution, if that is what the record claims.
fn judge(
    puzzle: &Puzzle,
    result: Option<Solutions>,
    claimed: Option<Reading>,
) -> Result<Grid, GridError> {
    let Solutions { count, smallest } = result.expect("each puzzle has a result");
    puzzle.flaw(count).map_or(Ok(()), Err)?;
    let solution = smallest.ok_or(GridError::NoSolution)?;
    let Some(claimed) = claimed.map(record::solved).transpose()? else { return Ok(solution) };
    match (0..81)
        .find(|&cell| claimed.cells()[usize::from(cell)] != solution.cells()[usize::from(cell)])
    {
        Some(cell) => Err(GridError::WrongSolution { row: cell / 9 + 1, column: cell % 9 + 1 }),
        None => Ok(solution),
    }
}
