//! What solving some files found.

use crate::error::GridError;
use crate::format::read::Place;
use crate::inputs::{Fault, InputSummary, Location, Origin};

/// What a [`Solver`](crate::Solver) found. Each record is in one of the four counts.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SolveReport {
    /// The puzzles with exactly one solution.
    pub unique: u64,
    /// Those with more.
    pub several: u64,
    /// Those with none.
    pub none: u64,
    /// The records that could not be read as a puzzle.
    pub unreadable: u64,
    /// The first 20 of those with none, or unreadable.
    pub faults: Vec<Fault>,
    /// The lines of text that were passed over, such as titles.
    pub ignored: u64,
    /// Where the first of those is.
    pub first_ignored: Option<Location>,
    /// What was read from each input.
    pub inputs: Vec<InputSummary>,
    /// The rows written.
    pub(super) rows: u64,
}

/// What an [`Augmenter`](crate::Augmenter) did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct AugmentReport {
    /// The records read.
    pub records: u64,
    /// Those that gave no copies.
    pub skipped: u64,
    /// The copies written.
    pub copies: u64,
    /// Why the first 20 were skipped.
    pub faults: Vec<Fault>,
    /// The lines of text that were passed over, such as titles.
    pub ignored: u64,
    /// Where the first of those is.
    pub first_ignored: Option<Location>,
    /// What was read from each input.
    pub inputs: Vec<InputSummary>,
}

impl AugmentReport {
    /// Whether every record gave its copies.
    pub fn is_ok(&self) -> bool {
        self.skipped == 0
    }

    pub(super) fn new(report: SolveReport, copies_each: u64) -> Self {
        let SolveReport {
            unique,
            several,
            none,
            unreadable,
            faults,
            ignored,
            first_ignored,
            inputs,
            rows,
        } = report;
        let records = unique + several + none + unreadable;
        Self {
            records,
            skipped: records - rows / copies_each,
            copies: rows,
            faults,
            ignored,
            first_ignored,
            inputs,
        }
    }
}

impl SolveReport {
    /// Whether every record is a puzzle with a solution.
    pub fn is_ok(&self) -> bool {
        self.faults.is_empty()
    }

    /// Counts a record with so many solutions, or one that cannot be read.
    #[inline]
    pub(super) fn count(&mut self, solutions: Option<u64>) {
        match solutions {
            None => self.unreadable += 1,
            Some(0) => self.none += 1,
            Some(1) => self.unique += 1,
            Some(_) => self.several += 1,
        }
    }

    /// Adds the counts and the faults of the next group.
    pub(super) fn add(&mut self, more: &Self, flaws: &[(Place, GridError)], origin: &Origin) {
        self.rows += more.rows;
        self.unique += more.unique;
        self.several += more.several;
        self.none += more.none;
        self.unreadable += more.unreadable;
        let fault = |&(start, error): &(Place, _)| Fault::invalid(origin, start, start, error);
        self.faults.extend(flaws.iter().take(Fault::KEPT - self.faults.len()).map(fault));
        origin.add_ignored(&mut self.ignored, &mut self.first_ignored);
        self.inputs.extend(origin.summary.clone());
    }
}
