//! What solving some files found.

use super::solved::SolvedRecord;
use crate::board::split::Split;
use crate::compression::Compression;
use crate::fault::Fault;
use crate::read::{InputSummary, Location};
use crate::write::formats::PuzzleFormat;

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
    /// The records that came with a wrong solution.
    pub wrong_solutions: u64,
    /// The records with a fault: those that are unreadable, have no solution or a wrong one, or have
    /// several when the solver is not counting them. An answer that is being scored is never a fault.
    pub faulty: u64,
    /// The first 20 of those.
    pub faults: Vec<Fault>,
    /// The lines of text that were passed over, such as titles.
    pub ignored: u64,
    /// Where the first one is.
    pub first_ignored: Option<Location>,
    /// What was read from each input.
    pub inputs: Vec<InputSummary>,
    /// The rows written to each part of a split, or to the one output.
    pub parts: Vec<u64>,
    /// The format that was written. Where columns are added, it is the input's own.
    pub format: Option<PuzzleFormat>,
    /// The same for the compression.
    pub compression: Option<Compression>,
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
    /// The copies in each part of a split, or in the one output.
    pub parts: Vec<u64>,
    /// The records whose own solution is wrong. Their copies have the true one.
    pub wrong_solutions: u64,
    /// The records that were skipped, or have a wrong solution.
    pub faulty: u64,
    /// The first 20 of those.
    pub faults: Vec<Fault>,
    /// The lines of text that were passed over, such as titles.
    pub ignored: u64,
    /// Where the first one is.
    pub first_ignored: Option<Location>,
    /// What was read from each input.
    pub inputs: Vec<InputSummary>,
}

impl AugmentReport {
    /// Whether every record gave its copies, and none had a wrong solution.
    pub fn is_ok(&self) -> bool {
        self.faulty == 0
    }

    pub(super) fn new(report: SolveReport, copies_each: u64) -> Self {
        let (records, copies) = (report.records(), report.parts.iter().sum::<u64>());
        Self {
            records,
            skipped: records - copies / copies_each,
            copies,
            parts: report.parts,
            wrong_solutions: report.wrong_solutions,
            faulty: report.faulty,
            faults: report.faults,
            ignored: report.ignored,
            first_ignored: report.first_ignored,
            inputs: report.inputs,
        }
    }
}

impl SolveReport {
    /// Whether no record has a fault.
    pub fn is_ok(&self) -> bool {
        self.faulty == 0
    }

    /// The records read.
    pub fn records(&self) -> u64 {
        self.unique + self.several + self.none + self.unreadable
    }

    pub(super) fn with_parts(split: Option<&Split>) -> Self {
        Self { parts: vec![0; split.map_or(1, |split| split.names().len())], ..Self::default() }
    }

    #[inline]
    pub(super) fn count(&mut self, record: &SolvedRecord, has_wrong_solution: bool) {
        match record.puzzle.map(|(_, found)| found.count) {
            Err(_) => self.unreadable += 1,
            Ok(0) => self.none += 1,
            Ok(1) => self.unique += 1,
            Ok(_) => self.several += 1,
        }
        self.wrong_solutions += u64::from(has_wrong_solution);
    }

    pub(super) fn note(&mut self, fault: impl FnOnce() -> Fault) {
        self.faulty += 1;
        self.faults.extend((self.faults.len() < Fault::KEPT).then(fault));
    }

    /// Adds the counts and the faults of the next group.
    pub(super) fn add(&mut self, more: &Self) {
        self.unique += more.unique;
        self.several += more.several;
        self.none += more.none;
        self.unreadable += more.unreadable;
        self.wrong_solutions += more.wrong_solutions;
        self.faulty += more.faulty;
        self.parts.iter_mut().zip(&more.parts).for_each(|(rows, more)| *rows += more);
        for fault in more.faults.iter().take(Fault::KEPT - self.faults.len()) {
            if let Fault::Invalid { at, start, error } = fault {
                self.faults.push(Fault::Invalid { at: at.clone(), start: *start, error: *error });
            }
        }
    }
}
