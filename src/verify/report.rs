//! What a check found.

use super::bias::Stats;
use crate::board::grid::Grid;
use crate::fault::Fault;
use crate::puzzle::Puzzle;
use crate::read::{InputSummary, Location, Reading};

/// What a [`Verifier`](crate::Verifier) found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The records, valid or not, except those of references.
    pub boards: u64,
    /// The records that are incomplete or break a rule.
    pub invalid: u64,
    /// The valid boards that repeat an earlier one.
    pub duplicates: u64,
    /// The valid records whose solution a [reference](crate::Source::reference) has.
    pub leaks: u64,
    /// The records that should have an answer to their puzzle.
    pub answers: u64,
    /// How many of those are puzzles with one solution, and give it.
    pub solved: u64,
    /// The blank cells in those of their puzzles that have one solution.
    pub blanks: u64,
    /// How many of those the answers fill rightly. An answer that cannot be read fills none.
    pub blanks_right: u64,
    /// The inputs that could not be read to their end.
    pub unreadable: u64,
    /// The lines of text that were passed over, such as titles. They are no fault.
    pub ignored: u64,
    /// Where the first of those is.
    pub first_ignored: Option<Location>,
    /// The puzzles that stood alone where solved boards belong. They are among the invalid.
    pub unchecked_puzzles: u64,
    /// The boards that were neither a puzzle nor a solution, and were not checked. They are no fault.
    pub extras: u64,
    /// What was read from each input.
    pub inputs: Vec<InputSummary>,
    /// In a check of puzzles, the names of the inputs that held only full boards.
    pub without_puzzles: Vec<String>,
    /// The first 20 faults in records, and every fault of a whole input, in the order of the input.
    pub faults: Vec<Fault>,
    /// The bias of the valid boards, if it was asked for and there are any.
    pub stats: Option<Stats>,
}

impl Report {
    /// Whether there is no fault. Bias is not one.
    pub fn is_ok(&self) -> bool {
        self.faults.is_empty()
    }
}

/// How good some answers are. The fields are those of a [`Report`].
#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    pub(super) answers: u64,
    pub(super) solved: u64,
    pub(super) blanks: u64,
    pub(super) blanks_right: u64,
}

impl Score {
    #[inline]
    pub(super) fn add(
        &mut self,
        puzzle: &Puzzle,
        solution: &Grid,
        answer: &Reading,
        is_right: bool,
    ) {
        let blanks = 81 - puzzle.clues() as u64;
        let fills_rightly = |cells: &[u8; 81]| {
            (0..81)
                .filter(|&cell| puzzle.cells()[cell] == 0 && cells[cell] == solution.cells()[cell])
                .count() as u64
        };
        self.solved += u64::from(is_right);
        self.blanks += blanks;
        self.blanks_right +=
            if is_right { blanks } else { answer.as_ref().map_or(0, fills_rightly) };
    }

    pub(super) fn merge(&mut self, more: Self) {
        self.answers += more.answers;
        self.solved += more.solved;
        self.blanks += more.blanks;
        self.blanks_right += more.blanks_right;
    }
}
