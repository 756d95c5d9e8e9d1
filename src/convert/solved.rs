//! Some records, with their puzzles solved together in vector lanes.

use crate::board::grid::{Cells, Grid};
use crate::error::GridError;
use crate::puzzle::Puzzle;
use crate::puzzle::solve::{Pick, Solutions};
use crate::read::{self, Place, Reading, Record};
use crate::write::row::Score;

#[derive(Default)]
pub(crate) struct Solved {
    /// Each record's start, and its index among the `puzzles` or why it could not be read.
    records: Vec<(Place, Result<u32, GridError>)>,
    /// The solution or the answer beside each. It is empty if none has one.
    answers: Vec<Option<Reading>>,
    puzzles: Vec<Puzzle>,
    results: Vec<Solutions>,
}

/// One of those records.
#[derive(Clone, Copy)]
pub(crate) struct SolvedRecord<'a> {
    pub(crate) start: Place,
    pub(crate) puzzle: Result<(&'a Puzzle, &'a Solutions), GridError>,
    pub(crate) answer: Option<&'a Reading>,
}

impl Solved {
    /// Empties it, and makes room for this many records.
    pub(crate) fn reset(&mut self, records: usize) {
        self.records.clear();
        self.answers.clear();
        self.puzzles.clear();
        self.records.reserve(records);
        self.puzzles.reserve(records);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, record: &Record) {
        if let Some(answer) = &record.solution {
            self.answers.reserve(self.records.capacity() - self.answers.len());
            self.answers.resize(self.records.len(), None);
            match answer {
                Ok(cells) => self.answers.push(Some(Ok(*cells))),
                Err(error) => self.answers.push(Some(Err(*error))),
            }
        }
        match &record.board {
            Ok(cells) => {
                self.records.push((record.start, Ok(self.puzzles.len() as u32)));
                self.puzzles.push(Puzzle::from_digits(*cells));
            }
            Err(error) => self.records.push((record.start, Err(*error))),
        }
    }

    pub(crate) fn solve(&mut self, limit: u64, pick: Pick) {
        self.results = Puzzle::solve_picking(&self.puzzles, limit, pick);
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> SolvedRecord<'_> {
        let (start, puzzle) = self.records[index];
        let puzzle =
            puzzle.map(|index| (&self.puzzles[index as usize], &self.results[index as usize]));
        SolvedRecord { start, puzzle, answer: self.answers.get(index).and_then(Option::as_ref) }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = SolvedRecord<'_>> {
        (0..self.records.len()).map(|index| self.get(index))
    }
}

impl<'a> SolvedRecord<'a> {
    /// Its puzzle and that one's only solution, or why it has no such thing.
    #[inline]
    pub(crate) fn proper(&self) -> Result<(&'a Puzzle, &'a Grid), GridError> {
        match self.puzzle? {
            (puzzle, Solutions { count: 1, smallest: Some(solution) }) => Ok((puzzle, solution)),
            (puzzle, found) => Err(puzzle.flaw(found.count).unwrap_or(GridError::NoSolution)),
        }
    }

    /// How good its answer is, if its puzzle can be read. An answer is correct if it is a solved grid that
    /// keeps the clues. Of any other, a blank is right if the puzzle has just one solution, and that agrees.
    #[inline]
    pub(crate) fn score(&self) -> Option<Score> {
        let (answer, (puzzle, found)) = self.answer.zip(self.puzzle.ok())?;
        let is_correct = found.smallest.is_some() && self.wrong_answer().is_none();
        let blanks_right = match (answer, self.proper()) {
            _ if is_correct => 81 - puzzle.clues(),
            (Ok(cells), Ok((_, solution))) => (0..81)
                .filter(|&at| puzzle.cells()[at] == 0 && cells[at] == solution.cells()[at])
                .count(),
            _ => 0,
        };
        Some(Score { is_correct, blanks_right: blanks_right as u8 })
    }

    /// What is wrong with the solution or the answer beside it, if its puzzle has any.
    #[inline]
    pub(crate) fn wrong_answer(&self) -> Option<GridError> {
        let (answer, (puzzle, found)) = self.answer.zip(self.puzzle.ok())?;
        let solution = found.smallest.as_ref()?;
        if answer.as_ref() == Ok(solution.cells()) {
            return None;
        }
        // Of several solutions, any will do.
        let expected = if found.count == 1 { solution.cells() } else { puzzle.cells() };
        read::solved(*answer).map_or_else(Some, |answer| first_difference(expected, &answer))
    }
}

/// Where a grid first lacks a digit of these cells, if it does.
fn first_difference(expected: &Cells, answer: &Grid) -> Option<GridError> {
    let differs = |(&own, &given): (&u8, &u8)| own != 0 && own != given;
    let cell = expected.iter().zip(answer.cells()).position(differs)? as u8;
    Some(GridError::WrongSolution { row: cell / 9 + 1, column: cell % 9 + 1 })
}
