//! Adds up the batches of a check, in order.

use std::collections::HashMap;

use super::batch::Batch;
use super::bias::Tally;
use super::board_store::{BOARD_BYTES, BoardStore, ClueCells};
use super::{Report, Verifier};
use crate::board::distinct::Distinct;
use crate::error::Error;
use crate::inputs::{Fault, Origin};
use crate::parallel::dedup::{FirstSeen, PendingRepeats, Position};
use crate::platform::memory::Budget;

/// About the memory that a puzzle takes in [`Totals::siblings`], while that grows.
const SIBLING_BYTES: u64 = 128;

/// The boards so far.
pub(super) struct Seen {
    pub(super) set: FirstSeen,
    pub(super) board_store: BoardStore,
}

pub(super) struct Totals<'a> {
    verifier: &'a Verifier,
    seen: &'a Seen,
    report: Report,
    tally: Tally,
    pending: PendingRepeats,
    /// The puzzles that share a solution with an earlier one, by that one's position and their clues.
    siblings: HashMap<(Position, Option<ClueCells>), Position>,
    budget: Budget,
}

impl<'a> Totals<'a> {
    pub(super) fn new(verifier: &'a Verifier, seen: &'a Seen) -> Self {
        Self {
            verifier,
            seen,
            report: Report::default(),
            tally: Tally::default(),
            pending: PendingRepeats::default(),
            siblings: HashMap::new(),
            budget: Budget::new(verifier.force),
        }
    }

    pub(super) fn finish(self) -> Report {
        Report { stats: self.tally.stats(), ..self.report }
    }

    pub(super) fn add(&mut self, batch: &mut Batch) -> Result<(), Error> {
        self.report.boards += (batch.grids.len() + batch.invalid) as u64;
        self.report.invalid += batch.invalid as u64;
        batch.tally.iter().for_each(|more| self.tally.add(more));

        let room = Fault::KEPT.saturating_sub(self.report.faults.len());
        let mut faults = Vec::from_iter(batch.named_faults());
        let end = batch.first + batch.grids.len() as Position;
        let duplicates_before = self.report.duplicates;
        for position in self.pending.settle(&mut batch.repeats, end) {
            let is_shown = self.report.duplicates - duplicates_before < room as u64;
            if is_shown || self.verifier.shared_solutions {
                let Some(first) = self.original(position)? else { continue };
                faults.extend(is_shown.then(|| self.repeat(position, first)));
            }
            self.report.duplicates += 1;
        }
        faults.sort_by_key(|fault| {
            fault.location().map(|location| (location.place.line(), location.place.index()))
        });
        self.report.faults.extend(faults.into_iter().take(room));

        let Origin { name, summary, puzzles, failure } = &batch.origin;
        let has_records = summary.as_ref().is_some_and(|summary| summary.records > 0);
        if !self.verifier.puzzles {
            self.report.unchecked_puzzles += puzzles;
        } else if *puzzles == 0 && has_records && self.report.is_ok() && failure.is_none() {
            self.report.without_puzzles.push(name.to_string());
        }
        self.add_input(&mut batch.origin)?;
        batch.solutions.iter_mut().try_for_each(|(origin, _)| self.add_input(origin))?;
        self.budget.spend(batch.grids.len() as u64 * BOARD_BYTES)
    }

    /// Adds what is known at the end of an input.
    fn add_input(&mut self, origin: &mut Origin) -> Result<(), Error> {
        let report = &mut self.report;
        origin.add_ignored(&mut report.ignored, &mut report.first_ignored);
        report.extras += origin.summary.as_ref().map_or(0, |summary| summary.extras);
        report.inputs.extend(origin.summary.take());
        match origin.failure.take() {
            Some(error @ Error::OutOfMemory { .. }) => return Err(error),
            Some(error) => {
                report.unreadable += 1;
                report.faults.push(Fault::Unreadable { name: origin.name.to_string(), error });
            }
            None => {}
        }
        Ok(())
    }

    /// What the board at this position repeats. `None` if it only shares a solution, and may.
    fn original(&mut self, position: Position) -> Result<Option<Position>, Error> {
        let Seen { set, board_store } = self.seen;
        let recall = |position| board_store.grid(position);
        let first = set.earliest(&recall(position), recall).expect("a repeat has an original");
        let clues = board_store.clues(position);
        if !self.verifier.shared_solutions || clues == board_store.clues(first) {
            return Ok(Some(first));
        }
        self.budget.spend(SIBLING_BYTES)?;
        let needed = self.siblings.len() as u64 * SIBLING_BYTES;
        self.siblings.try_reserve(1).map_err(|_| Error::refused_memory(needed))?;
        let first = *self.siblings.entry((first, clues)).or_insert(position);
        Ok((first != position).then_some(first))
    }

    fn repeat(&self, position: Position, first: Position) -> Fault {
        let boards = &self.seen.board_store;
        let is_exact = self.verifier.distinct == Distinct::Exact;
        Fault::Repeat {
            at: boards.location(position),
            first: boards.location(first),
            only_solution: is_exact && boards.clues(position) != boards.clues(first),
        }
    }
}
