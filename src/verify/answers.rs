//! Answers that have an input of their own, and are matched to the puzzles by their order.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Report;
use super::batch::{BATCH_ENTRIES, Batch};
use crate::error::{Error, GridError};
use crate::fault::Fault;
use crate::read::{Chunk, InputSummary, Inputs, Location, Place, Record, Summaries};

pub(super) struct Answer {
    pub(super) record: Record,
    pub(super) id: Option<String>,
    /// The name of its file.
    name: Arc<str>,
}

pub(super) struct Answers<'a> {
    inputs: Inputs<'a>,
    chunk: Chunk,
    parsed: VecDeque<Answer>,
    summaries: Summaries,
    failure: Option<Error>,
    /// The first record of either input that has no partner in the other.
    first_alone: Option<Location>,
}

impl Answer {
    pub(super) fn locate(&self, place: Place) -> Location {
        Location { name: self.name.to_string(), place }
    }
}

impl<'a> Answers<'a> {
    pub(super) fn new(inputs: Inputs<'a>) -> Self {
        let (chunk, parsed, summaries) = Default::default();
        Self { inputs, chunk, parsed, summaries, failure: None, first_alone: None }
    }

    fn next(&mut self) -> Option<Answer> {
        while self.parsed.is_empty()
            && self.failure.is_none()
            && self.inputs.fill(&mut self.chunk, BATCH_ENTRIES)
        {
            let answer =
                |&record: &Record| Answer { record, id: None, name: self.chunk.name.clone() };
            let mut remarks = self.chunk.parse(|record| self.parsed.push_back(answer(record)));
            self.parsed
                .iter_mut()
                .zip(remarks.ids.drain(..))
                .for_each(|(answer, id)| answer.id = id);
            self.summaries.add(&remarks);
            self.failure = remarks.refusal.or(self.chunk.failure.take());
        }
        self.parsed.pop_front()
    }

    /// Gives a batch the answers to its puzzles.
    pub(super) fn fill(&mut self, batch: &mut Batch) {
        let answers = Vec::from_iter((0..batch.chunk.len()).map_while(|_| self.next()));
        if self.first_alone.is_none() && answers.len() < batch.chunk.len() {
            self.first_alone = Some(batch.chunk.locate(batch.chunk.place_of(answers.len())));
        }
        batch.answers = Some(answers);
    }

    /// Adds the answers that are left when the puzzles have run out, and what was read in all.
    pub(super) fn finish(mut self, mut report: Report) -> Result<Report, Error> {
        while let Some(answer) = self.next() {
            report.boards += 1;
            report.invalid += 1;
            let start = answer.record.start;
            self.first_alone.get_or_insert_with(|| answer.locate(start));
            let fault = || Fault::Invalid {
                at: answer.locate(start),
                start,
                error: GridError::MissingPuzzle,
            };
            report.faults.extend((report.faults.len() < Fault::KEPT).then(fault));
        }
        let name = self.chunk.name.to_string();
        match (self.failure, self.first_alone) {
            (Some(error @ (Error::OutOfMemory { .. } | Error::InvalidSetting { .. })), _) => {
                return Err(error.in_input(&name));
            }
            (Some(error), _) => {
                report.unreadable += 1;
                report.faults.insert(0, Fault::Unreadable { name, error });
            }
            (None, Some(first_alone)) if report.unreadable == 0 => {
                let [puzzles, solutions] =
                    [&report.inputs, &self.summaries.finished].map(|parts| whole(parts));
                report.faults.insert(0, Fault::Unmatched { puzzles, solutions, first_alone });
            }
            _ => {}
        }
        report.add_inputs(self.summaries);
        Ok(report)
    }
}

/// The summary of one input, which may have been a folder of parts.
fn whole(parts: &[InputSummary]) -> Box<InputSummary> {
    let records = parts.iter().map(|part| part.records).sum();
    Box::new(InputSummary { records, ..parts.first().cloned().unwrap_or_default() })
}
