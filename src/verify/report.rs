//! What a check found.

use super::bias::Stats;
use crate::inputs::{Fault, InputSummary, Location};

/// What a [`Verifier`](crate::Verifier) found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Everything that looked like a board, valid or not.
    pub boards: u64,
    /// The boards that are incomplete or break a rule.
    pub invalid: u64,
    /// The valid boards that repeat an earlier one.
    pub duplicates: u64,
    /// The inputs that could not be read to their end.
    pub unreadable: u64,
    /// The lines of text that were passed over, such as titles. They are no fault.
    pub ignored: u64,
    /// Where the first of those is.
    pub first_ignored: Option<Location>,
    /// The records with a puzzle that was not checked as one.
    pub unchecked_puzzles: u64,
    /// The boards that were neither a puzzle nor a solution, and were not checked. They are no fault.
    pub extras: u64,
    /// What was read from each input.
    pub inputs: Vec<InputSummary>,
    /// In a check of puzzles, the names of the inputs that held only full boards.
    pub without_puzzles: Vec<String>,
    /// The first 20 faults in the order of the input, and every unreadable input after those.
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
