//! A part of one input on its way through a check.

use std::io::Read;

use super::bias::Tally;
use super::board_store::ClueCells;
use crate::board::grid::{Cells, Grid};
use crate::error::{Error, GridError};
use crate::format::read::record::{self, Reading, Record};
use crate::format::read::{Entry, Place, Reader};
use crate::inputs::{Fault, Origin};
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
    pub(super) records: Vec<Record>,
    /// If the solutions have a file of their own: that file, and its boards for these records.
    pub(super) solutions: Option<(Origin, Vec<Entry>)>,
    pub(super) grids: Vec<Grid>,
    /// Where each of those starts, and which of its cells are clues if it was a puzzle.
    pub(super) starts: Vec<Place>,
    pub(super) clues: Vec<ClueCells>,
    /// How many others there are, and the first of their faults.
    pub(super) invalid: usize,
    pub(super) faults: Vec<Flaw>,
    pub(super) repeats: Vec<Position>,
    pub(super) tally: Option<Tally>,
}

/// A fault that does not know the name of its file yet.
pub(super) struct Flaw {
    start: Place,
    place: Place,
    error: GridError,
    is_in_solutions: bool,
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.records.clear();
        self.solutions = None;
        self.grids.clear();
        self.starts.clear();
        self.clues.clear();
        self.invalid = 0;
        self.faults.clear();
    }

    /// Says whether the reader may have more.
    pub(super) fn read_boards(&mut self, reader: &mut Reader<impl Read>) -> Result<bool, Error> {
        memory::reserve(&mut self.grids, BATCH_ENTRIES)?;
        while self.grids.len() + self.invalid < BATCH_ENTRIES {
            let Some(entry) = reader.next().transpose()? else { return Ok(false) };
            self.add(entry, false);
            let (boards, starts) = reader.take_run(BATCH_ENTRIES - self.grids.len() - self.invalid);
            self.grids.extend(boards.iter().map(|&cells| Grid::from_solved(cells)));
            self.starts.extend(starts);
        }
        Ok(true)
    }

    /// The same, but leaves the judging to [`Batch::solve_puzzles`].
    pub(super) fn read_puzzles(&mut self, reader: &mut Reader<impl Read>) -> Result<bool, Error> {
        memory::reserve(&mut self.records, BATCH_ENTRIES)?;
        for _ in 0..BATCH_ENTRIES {
            let Some(record) = reader.next_record(true)? else { return Ok(false) };
            self.records.push(record);
        }
        Ok(true)
    }

    /// The same for solutions that are left when the puzzles have run out.
    pub(super) fn read_strays(&mut self, reader: &mut Reader<impl Read>) -> Result<bool, Error> {
        for entry in reader.take(BATCH_ENTRIES) {
            self.add(Entry { board: Err(GridError::MissingPuzzle), ..entry? }, false);
        }
        Ok(self.invalid == BATCH_ENTRIES)
    }

    /// Puts each sound record's solution in the place of its board.
    pub(super) fn solve_puzzles(&mut self) -> Result<(), Error> {
        let (records, solutions) = (std::mem::take(&mut self.records), self.solutions.take());
        memory::reserve(&mut self.grids, records.len())?;
        let mut puzzles = Vec::with_capacity(records.len());
        puzzles.extend(records.iter().filter_map(|record| record.boards.puzzle().ok()));
        let results = Puzzle::solve_picking(&puzzles, 2, Pick::Any);
        let mut solved = puzzles.iter().zip(&results);
        for (index, &Record { ref boards, start, .. }) in records.iter().enumerate() {
            let result = boards.puzzle().map(|_| solved.next().expect("each puzzle has a result"));
            let mut board = result.and_then(|(puzzle, found)| only_solution(puzzle, found));
            if let (Ok(solution), Some(claimed)) = (&board, boards.solution()) {
                board = compare(solution, claimed);
            }
            match (&board, solutions.as_ref().map(|(_, entries)| entries.get(index))) {
                (Ok(_), Some(Some(&entry))) if entry.board.is_err() => {
                    self.add(entry, true);
                    continue;
                }
                (Ok(solution), Some(Some(entry))) => {
                    board = compare(solution, entry.board.map(Cells::from))
                }
                (Ok(_), Some(None)) => board = Err(GridError::MissingSolution),
                _ => {}
            }
            self.clues.extend(board.and(result).map(|(puzzle, _)| ClueCells::of(puzzle)));
            self.add(Entry { board, start, place: start }, false);
        }
        self.records = records;
        self.solutions = solutions;
        Ok(())
    }

    #[inline]
    pub(super) fn add(&mut self, Entry { board, start, place }: Entry, is_in_solutions: bool) {
        match board {
            Ok(grid) => {
                self.grids.push(grid);
                self.starts.push(start);
            }
            Err(error) => {
                self.invalid += 1;
                if self.faults.len() < Fault::KEPT {
                    self.faults.push(Flaw { start, place, error, is_in_solutions });
                }
            }
        }
    }

    pub(super) fn named_faults(&self) -> impl Iterator<Item = Fault> {
        self.faults.iter().map(|&Flaw { start, place, error, is_in_solutions }| {
            let solutions = self.solutions.as_ref().filter(|_| is_in_solutions);
            Fault::invalid(
                solutions.map_or(&self.origin, |(origin, _)| origin),
                start,
                place,
                error,
            )
        })
    }
}

fn only_solution(puzzle: &Puzzle, found: &Solutions) -> Result<Grid, GridError> {
    puzzle.flaw(found.count).map_or(found.smallest.ok_or(GridError::NoSolution), Err)
}

/// The solution, if it is the one that is claimed. Only a claim that differs is judged by the rules.
fn compare(solution: &Grid, claimed: Reading) -> Result<Grid, GridError> {
    if claimed.as_ref() == Ok(solution.cells()) {
        return Ok(*solution);
    }
    let claimed = record::solved(claimed)?;
    let cell =
        claimed.cells().iter().zip(solution.cells()).take_while(|(a, b)| a == b).count() as u8;
    Err(GridError::WrongSolution { row: cell / 9 + 1, column: cell % 9 + 1 })
}
