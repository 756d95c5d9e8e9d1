//! Adds up the batches of a check, in order.

use std::collections::HashMap;

use super::batch::Batch;
use super::bias::Tally;
use super::board_store::{BOARD_BYTES, BoardStore, ClueCells};
use super::report::Scores;
use super::{Report, Verifier, disguises};
use crate::board::distinct::Distinct;
use crate::error::Error;
use crate::fault::Fault;
use crate::parallel::dedup::{FirstSeen, PendingRepeats, Position};
use crate::platform::memory::Budget;
use crate::read::{Location, Place, Summaries};

/// About the memory that a puzzle takes in [`Totals::siblings`], while that grows.
const SIBLING_BYTES: u64 = 128;

/// The boards so far.
pub(super) struct Seen {
    pub(super) set: FirstSeen,
    pub(super) board_store: BoardStore,
}

/// A fault's place in the order of the inputs.
type Order = (usize, Option<u64>, Option<u64>);

pub(super) struct Totals<'a> {
    verifier: &'a Verifier,
    seen: &'a Seen,
    report: Report,
    score: Scores,
    tally: Tally,
    summaries: Summaries,
    /// The first faults in records, and all those of whole inputs.
    in_records: Vec<(Order, Fault)>,
    in_inputs: Vec<(Order, Fault)>,
    other_id: Option<Fault>,
    /// Of the input being added: whether it has been refused, and its full boards that are no puzzles.
    is_refused: bool,
    full_boards: u64,
    pending: PendingRepeats,
    /// The puzzles that were counted as repeats, in order.
    repeated_puzzles: Vec<Position>,
    /// The puzzles that share a solution with an earlier one, by that one's position and their clues.
    siblings: HashMap<(Position, Option<ClueCells>), Position>,
    budget: Budget,
}

fn order(input: usize, place: Place) -> Order {
    (input, place.line(), place.index())
}

impl<'a> Totals<'a> {
    pub(super) fn new(verifier: &'a Verifier, seen: &'a Seen) -> Self {
        Self {
            verifier,
            seen,
            report: Report::default(),
            score: Scores::default(),
            tally: Tally::default(),
            summaries: Summaries::default(),
            in_records: Vec::new(),
            in_inputs: Vec::new(),
            other_id: None,
            is_refused: false,
            full_boards: 0,
            pending: PendingRepeats::default(),
            repeated_puzzles: Vec::new(),
            siblings: HashMap::new(),
            budget: Budget::new(verifier.force),
        }
    }

    pub(super) fn finish(mut self) -> Report {
        self.keep_first_faults();
        let mut faults = Vec::from_iter(self.in_records.into_iter().chain(self.in_inputs));
        faults.sort_by_key(|(order, _)| *order);
        let Scores { answers, solved, blanks, blanks_right } = self.score;
        let faults =
            self.other_id.into_iter().chain(faults.into_iter().map(|(_, fault)| fault)).collect();
        let stats = self.tally.stats();
        let mut report =
            Report { faults, stats, answers, solved, blanks, blanks_right, ..self.report };
        report.add_inputs(self.summaries);
        report
    }

    pub(super) fn add(&mut self, batch: &mut Batch) -> Result<(), Error> {
        let (found, input) = (&mut batch.found, batch.chunk.input);
        self.report.invalid += found.invalid;
        self.other_id = self.other_id.take().or(found.other_id.take());
        self.in_records
            .extend(found.faults.drain(..).map(|(start, fault)| (order(input, start), fault)));
        if !batch.chunk.is_reference {
            self.report.boards += found.grids.len() as u64 + found.invalid;
            self.report.unchecked_puzzles += found.unchecked_puzzles;
            self.score.merge(found.score);
            batch.tally.iter().for_each(|more| self.tally.add(more));
            self.add_repeats(batch)?;
            self.budget.spend(batch.found.grids.len() as u64 * BOARD_BYTES)?;
        }
        self.keep_first_faults();
        self.add_to_input(batch)
    }

    fn add_repeats(&mut self, batch: &mut Batch) -> Result<(), Error> {
        let end = batch.first + batch.found.grids.len() as Position;
        for position in self.pending.settle(&mut batch.repeats, end) {
            let is_shown = self.report.duplicates < Fault::KEPT as u64;
            if is_shown || self.verifier.shared_solutions {
                let Some(first) = self.original(position)? else { continue };
                if is_shown {
                    self.note_repeat(position, first, false);
                }
            }
            self.report.duplicates += 1;
            self.repeated_puzzles.extend((!batch.found.clues.is_empty()).then_some(position));
        }
        Ok(())
    }

    /// Adds the puzzles that an earlier input has in disguise, once all inputs are in.
    pub(super) fn add_disguises(&mut self, workers: usize) -> Result<(), Error> {
        let mut copies = disguises::find(&self.seen.board_store, workers)?;
        copies.retain(|(position, _)| self.repeated_puzzles.binary_search(position).is_err());
        self.report.duplicates += copies.len() as u64;
        copies
            .iter()
            .take(Fault::KEPT)
            .for_each(|&(position, first)| self.note_repeat(position, first, true));
        Ok(())
    }

    pub(super) fn add_leak(&mut self, position: Position, first: &Location) {
        self.report.leaks += 1;
        if self.report.leaks <= Fault::KEPT as u64 {
            let (at, input) =
                (self.seen.board_store.location(position), self.seen.board_store.input(position));
            self.in_records
                .push((order(input, at.place), Fault::Leak { at, first: first.clone() }));
        }
    }

    fn keep_first_faults(&mut self) {
        self.in_records.sort_by_key(|(order, _)| *order);
        self.in_records.truncate(Fault::KEPT);
    }

    /// Adds what a batch shows of its input as a whole.
    fn add_to_input(
        &mut self,
        Batch { chunk, remarks, found, .. }: &mut Batch,
    ) -> Result<(), Error> {
        let (name, at_end) = (|| chunk.name.to_string(), (chunk.input, Some(u64::MAX), None));
        self.summaries.add(remarks);
        self.full_boards += found.full_boards;
        match remarks.refusal.take().or(chunk.failure.take()) {
            Some(error @ (Error::OutOfMemory { .. } | Error::InvalidSetting { .. })) => {
                return Err(error.in_input(&name()));
            }
            Some(error) if !self.is_refused => {
                self.is_refused = true;
                self.report.unreadable += 1;
                self.in_inputs.push((at_end, Fault::Unreadable { name: name(), error }));
            }
            _ => {}
        }
        if chunk.is_last {
            let (is_refused, full_boards) =
                (std::mem::take(&mut self.is_refused), std::mem::take(&mut self.full_boards));
            match self.summaries.finished.last().filter(|_| !is_refused).map(|input| input.records)
            {
                Some(0) if !self.verifier.allow_empty => {
                    self.in_inputs.push((at_end, Fault::Empty { name: name() }))
                }
                Some(records @ 1..) if records == full_boards => {
                    self.report.without_puzzles.push(name())
                }
                _ => {}
            }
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

    fn note_repeat(&mut self, position: Position, first: Position, is_disguised: bool) {
        let boards = &self.seen.board_store;
        let is_exact = self.verifier.distinct != Some(Distinct::Symmetry) && !is_disguised;
        let only_solution = is_exact && boards.clues(position) != boards.clues(first);
        let is_disguised = boards.grid(position) != boards.grid(first) || is_disguised;
        let (at, first) = (boards.location(position), boards.location(first));
        let order = order(boards.input(position), at.place);
        self.in_records.push((order, Fault::Repeat { at, first, only_solution, is_disguised }));
    }
}
