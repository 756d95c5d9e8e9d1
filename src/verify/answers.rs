//! Solutions that have an input of their own, and are matched to the puzzles by their order.

use std::io::{self, Read};

use super::Report;
use super::batch::Batch;
use crate::error::{Error, GridError};
use crate::fault::Fault;
use crate::read::{InputSummary, Location, Record, Records, Source};

pub(super) struct Answers<'a> {
    name: String,
    records: Option<Records<Box<dyn Read + Send + 'a>>>,
    failure: Option<Error>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(name: String, source: io::Result<Source<'a>>) -> Self {
        match source {
            Ok(source) => Self { records: Some(source.into()), name, failure: None },
            Err(error) => Self { name, records: None, failure: Some(error.into()) },
        }
    }

    fn next(&mut self) -> Option<Record> {
        self.records.as_mut()?.next()?.map_err(|error| self.failure = Some(error)).ok()
    }

    /// Gives a batch the answers to its puzzles.
    pub(super) fn fill(&mut self, batch: &mut Batch) {
        let wanted = batch.chunk.len();
        batch.answers = Some((self.name.clone(), (0..wanted).map_while(|_| self.next()).collect()));
    }

    /// Adds the answers that are left when the puzzles have run out, and what was read in all.
    pub(super) fn finish(mut self, mut report: Report) -> Result<Report, Error> {
        while let Some(Record { start, .. }) = self.next() {
            report.boards += 1;
            report.invalid += 1;
            let at = Location { name: self.name.clone(), place: start };
            let fault = Fault::Invalid { at, start, error: GridError::MissingPuzzle };
            report.faults.extend((report.faults.len() < Fault::KEPT).then_some(fault));
        }
        let named =
            |records: Records<_>| InputSummary { name: self.name.clone(), ..records.summary };
        let summary = self.records.map(named);
        match (self.failure, report.inputs.first().zip(summary.as_ref())) {
            (Some(error @ (Error::OutOfMemory { .. } | Error::InvalidSetting { .. })), _) => {
                return Err(error.in_input(&self.name));
            }
            (Some(error), _) => {
                report.unreadable += 1;
                report.faults.insert(0, Fault::Unreadable { name: self.name, error });
            }
            (None, Some((puzzles, solutions)))
                if puzzles.records != solutions.records && report.unreadable == 0 =>
            {
                let (puzzles, solutions) = (puzzles.clone().into(), solutions.clone().into());
                report.faults.insert(0, Fault::Unmatched { puzzles, solutions });
            }
            _ => {}
        }
        if let Some(summary) = summary {
            let first =
                summary.ignored.first.map(|place| Location { name: summary.name.clone(), place });
            report.first_ignored = report.first_ignored.or(first);
            report.ignored += summary.ignored.lines;
            report.extras += summary.extras;
            report.inputs.insert(report.inputs.len().min(1), summary);
        }
        Ok(report)
    }
}
