//! What solving some files found.

use crate::error::GridError;
use crate::format::read::Place;
use crate::inputs::{Fault, InputSummary, Location, Origin};
use crate::puzzle::Puzzle;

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
}

impl SolveReport {
    /// Whether every record is a puzzle with a solution.
    pub fn is_ok(&self) -> bool {
        self.faults.is_empty()
    }

    pub(super) fn note_unreadable(&mut self, origin: &Origin, place: Place, error: GridError) {
        self.unreadable += 1;
        self.note_fault(origin, place, || Some(error));
    }

    #[inline]
    pub(super) fn note_solved(
        &mut self,
        origin: &Origin,
        place: Place,
        puzzle: &Puzzle,
        solutions: u64,
    ) {
        match solutions {
            0 => {
                self.none += 1;
                self.note_fault(origin, place, || puzzle.flaw(0));
            }
            1 => self.unique += 1,
            _ => self.several += 1,
        }
    }

    fn note_fault(
        &mut self,
        origin: &Origin,
        place: Place,
        error: impl FnOnce() -> Option<GridError>,
    ) {
        if self.faults.len() < Fault::KEPT {
            self.faults.extend(error().map(|error| Fault::invalid(origin, place, place, error)));
        }
    }

    /// Adds the report on the next batch.
    pub(super) fn add(&mut self, more: Self, origin: &Origin) {
        self.unique += more.unique;
        self.several += more.several;
        self.none += more.none;
        self.unreadable += more.unreadable;
        self.faults.extend(more.faults.into_iter().take(Fault::KEPT - self.faults.len()));
        origin.add_ignored(&mut self.ignored, &mut self.first_ignored);
        self.inputs.extend(origin.summary.clone());
    }
}
