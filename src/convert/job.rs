//! Reads files of puzzles, solves each, and writes the rows that a [`Task`] makes of it.
//!
//! One worker at a time frames a *group* of records, and claims a batch of its rows. The first worker
//! to need a group parses and solves it. The calling thread writes the batches in order. So the bytes
//! are the same at any thread count, and memory is bounded however many rows a record gives.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::report::SolveReport;
use super::solved::{Solved, SolvedRecord};
use crate::board::grid::Grid;
use crate::board::split::{Part, Split};
use crate::error::{Error, GridError};
use crate::fault::Fault;
use crate::parallel::pipeline::{self, BATCHES_PER_WORKER, Pace, Pipeline};
use crate::platform::memory;
use crate::puzzle::rate::Measures;
use crate::puzzle::solve::Pick;
use crate::read::{Chunk, Inputs, Remarks, Summaries};
use crate::write::encoder::Encoder;
use crate::write::layout::Column;
use crate::write::output::{Output, Progress};
use crate::write::sink::Sinks;

/// Groups start small, so that a short file uses every core, and grow so that lanes seldom idle.
const SMALLEST_GROUP: usize = 128;
const LARGEST_GROUP: usize = 512;

/// The most rows in a batch and between the reader and the writer, and about the memory that each takes.
const LARGEST_BATCH: usize = 1024;
const MOST_IN_FLIGHT: usize = 1 << 15;
const ROW_BYTES: usize = 1024;

/// What is made of each record.
pub(super) trait Task: Sync {
    fn encoder(&self) -> &Encoder;

    /// Refuses an input that does not go with the task.
    fn check(&self, _: &Chunk) -> Result<(), Error> {
        Ok(())
    }

    /// What is wrong with a record's puzzle, if anything, and whether it gives rows all the same.
    fn judge(&self, record: &SolvedRecord) -> (Option<GridError>, bool);

    /// What is worked out once for a record, however many rows it gives.
    fn prepare(&self, _: &SolvedRecord) -> Measures {
        Measures::default()
    }

    /// Adds some of a record's rows.
    fn encode(&self, item: &Item, rows: Range<u64>, bytes: &mut Vec<u8>) -> Result<(), Error>;

    /// Adds what follows the last record of a chunk.
    fn end_chunk(&self, _: &Chunk, _bytes: &mut Vec<u8>) -> Result<(), Error> {
        Ok(())
    }
}

/// A record that gives rows.
pub(super) struct Item<'a> {
    pub(super) record: SolvedRecord<'a>,
    pub(super) prepared: Measures,
    /// Its chunk, and its index in that.
    pub(super) chunk: &'a Chunk,
    pub(super) index: usize,
    /// Its place in the input, and how many rows come before its own.
    pub(super) place: u64,
    pub(super) rows_before: u64,
}

pub(super) struct Job<T> {
    pub(super) task: T,
    pub(super) rows_each: u64,
    pub(super) limit: u64,
    pub(super) pick: Pick,
    pub(super) workers: usize,
}

struct Group {
    chunk: Chunk,
    /// The first record's place in the input.
    first: u64,
    /// How many rows come before its own, and before those of the next group.
    rows_before: [Arc<OnceLock<u64>>; 2],
    outcome: OnceLock<Outcome>,
}

struct Outcome {
    solved: Solved,
    /// For each record that gives rows: how many of the group do so before it, and its part.
    givers: Vec<Option<(u32, Part, Measures)>>,
    findings: Arc<Findings>,
}

/// All that the writer needs of a group.
struct Findings {
    /// Its counts, and the first of its faults.
    report: SolveReport,
    remarks: Remarks,
}

/// Some rows of each of some records of a group.
#[derive(Clone, Default)]
struct Claim {
    group: Option<Arc<Group>>,
    records: Range<usize>,
    rows: Range<u64>,
}

#[derive(Default)]
struct Batch {
    claim: Claim,
    /// For each part.
    bytes: Vec<Vec<u8>>,
    /// The rows of the input that it stands for, and those that had been read by then.
    rows: u64,
    rows_read: u64,
    /// If it is the last of its group: what that showed, and why the run ends there if it does.
    findings: Option<Arc<Findings>>,
    refusal: Option<Error>,
}

/// The first chunk, which tells a task what its input is like. If that input is refused, so is the run.
pub(super) fn first_chunk(inputs: &mut Inputs) -> Result<Option<Chunk>, Error> {
    let mut chunk = Chunk::default();
    let has_inputs = inputs.fill(&mut chunk, SMALLEST_GROUP);
    match &chunk.failure {
        Some(error) if chunk.len() == 0 => Err(error.in_input(&chunk.name)),
        _ => Ok(has_inputs.then_some(chunk)),
    }
}

impl<T: Task> Job<T> {
    pub(super) fn run(
        &self,
        mut first: Option<Chunk>,
        mut inputs: Inputs,
        output: Output,
    ) -> Result<SolveReport, Error> {
        let batches = self.workers * BATCHES_PER_WORKER;
        let most_rows = (MOST_IN_FLIGHT / batches).clamp(SMALLEST_GROUP, LARGEST_BATCH);
        memory::ensure_for_run(
            (batches * most_rows * ROW_BYTES) as u64,
            pipeline::threads_for(self.workers),
        )?;
        let (split, encoder) = (output.split.clone(), self.task.encoder());
        let mut sinks = Sinks::open(output, encoder.envelope(), None, self.workers)?;

        // Whoever writes to a pipe may be waiting for the results, so then none is held back.
        let pace = if inputs.never_waits() { Pace::Quick } else { Pace::Slow };
        let mut last = Claim::default();
        let claim = |batch: &mut Batch| {
            if self.ends_its_group(&last) {
                let Some(chunk) = first.take().or_else(|| self.read(&mut inputs, &last, most_rows))
                else {
                    return false;
                };
                last = self.before_group(chunk, &last);
            }
            self.advance(&mut last, most_rows.min(encoder.most_rows()) as u64);
            batch.claim = last.clone();
            true
        };
        let (mut report, mut summaries) =
            (SolveReport::with_parts(split.as_ref()), Summaries::default());
        let mut done = 0;
        let write = |batch: &mut Batch| {
            for (sink, bytes) in sinks.parts.iter_mut().zip(&batch.bytes) {
                sink.write(bytes).and_then(|()| sink.flush())?;
            }
            done += batch.rows;
            (sinks.progress)(Progress { done, total: batch.rows_read });
            if let Some(findings) = batch.findings.take() {
                report.add(&findings.report);
                summaries.add(&findings.remarks);
            }
            batch.refusal.take().map_or(Ok(()), Err)
        };
        Pipeline::new(self.workers)?.run(
            pace,
            claim,
            |batch, ()| self.work(batch, split.as_ref()),
            write,
        )?;
        sinks.finish(&report.parts)?;
        (report.ignored, report.first_ignored) = summaries.ignored();
        Ok(SolveReport { inputs: summaries.finished, ..report })
    }

    fn ends_its_group(&self, claim: &Claim) -> bool {
        let is_last = |group: &Arc<Group>| {
            claim.records.end == group.chunk.len() && claim.rows.end == self.rows_each
        };
        claim.group.as_ref().is_none_or(is_last)
    }

    fn read(&self, inputs: &mut Inputs, last: &Claim, most_rows: usize) -> Option<Chunk> {
        // A share of what has been read, for each other worker that would have to wait for it.
        let read = last.group.as_ref().map_or(0, |group| group.end());
        let share = read.checked_div(8 * (self.workers as u64 - 1)).filter(|_| self.rows_each == 1);
        let largest = most_rows.min(LARGEST_GROUP) as u64;
        let size = share.unwrap_or(u64::MAX).clamp(SMALLEST_GROUP as u64, largest) as usize;
        let mut chunk = Chunk::default();
        if let Some(group) = &last.group {
            chunk.bytes.reserve(group.chunk.bytes.len() * 9 / 8);
            chunk.frames.reserve(size);
        }
        inputs.fill(&mut chunk, size).then_some(chunk)
    }

    /// A claim of nothing, just before the rows of the group that follows `last`.
    fn before_group(&self, chunk: Chunk, last: &Claim) -> Claim {
        let (first, before) = match &last.group {
            Some(group) => (group.end(), group.rows_before[1].clone()),
            None => (0, Arc::new(0.into())),
        };
        let group =
            Group { chunk, first, rows_before: [before, Arc::default()], outcome: OnceLock::new() };
        Claim { group: Some(Arc::new(group)), records: 0..0, rows: 0..self.rows_each }
    }

    /// Moves on to at most so many more rows: all those of some records, or some of those of one.
    fn advance(&self, claim: &mut Claim, most: u64) {
        if claim.rows.end == self.rows_each {
            let in_group = claim.group.as_ref().map_or(0, |group| group.chunk.len());
            let records = (most / self.rows_each).max(1) as usize;
            claim.records = claim.records.end..in_group.min(claim.records.end + records);
            claim.rows = 0..0;
        }
        let most = if claim.records.is_empty() { self.rows_each } else { most };
        claim.rows = claim.rows.end..self.rows_each.min(claim.rows.end + most);
    }

    /// A batch lets go of its group before it waits for the writer, so that few groups are in memory.
    fn work(&self, batch: &mut Batch, split: Option<&Split>) -> Result<(), Error> {
        let (claim, bytes) = (std::mem::take(&mut batch.claim), &mut batch.bytes);
        let Some(group) = &claim.group else { return Ok(()) };
        let (chunk, outcome) =
            (&group.chunk, group.outcome.get_or_init(|| self.solve(group, split)));
        let Findings { report, remarks } = &*outcome.findings;
        let in_input = |error: Error| error.in_input(&chunk.name);
        self.task.check(chunk).map_err(in_input)?;
        bytes.resize_with(report.parts.len(), Vec::new);
        bytes.iter_mut().for_each(Vec::clear);
        let group_rows_before = group.rows_before[0].get().copied().unwrap_or(0);
        for index in claim.records.clone() {
            let Some(&Some((earlier, part, prepared))) = outcome.givers.get(index) else {
                continue;
            };
            let (record, place) = (outcome.solved.get(index), group.first + index as u64);
            let rows_before = group_rows_before + u64::from(earlier) * self.rows_each;
            let item = Item { record, prepared, chunk, index, place, rows_before };
            self.task
                .encode(&item, claim.rows.clone(), &mut bytes[usize::from(part)])
                .map_err(in_input)?;
        }
        if self.ends_its_group(&claim) {
            if remarks.refusal.is_none() {
                self.task.end_chunk(chunk, &mut bytes[0])?;
            }
            let refusal = remarks.refusal.as_ref().or(chunk.failure.as_ref());
            batch.refusal = refusal.map(|error| error.in_input(&chunk.name));
            batch.findings = Some(outcome.findings.clone());
        }
        batch.rows = claim.records.len() as u64 * (claim.rows.end - claim.rows.start);
        batch.rows_read = group.end().saturating_mul(self.rows_each);
        Ok(())
    }

    fn solve(&self, Group { chunk, rows_before, .. }: &Group, split: Option<&Split>) -> Outcome {
        let mut solved = Solved::default();
        solved.reset(chunk.len());
        let remarks = chunk.parse(|record| solved.push(record));
        solved.solve(self.limit, self.pick);
        let mut parts = vec![0; chunk.len()];
        if let Some(split) = split {
            let solution =
                |record: SolvedRecord| record.proper().map_or(Grid::SMALLEST, |(_, grid)| *grid);
            split.fill_parts(&Vec::from_iter(solved.iter().map(solution)), &mut parts);
        }

        let (mut report, mut givers, mut giving) =
            (SolveReport::with_parts(split), Vec::with_capacity(chunk.len()), 0);
        for (record, part) in solved.iter().zip(parts) {
            let (flaw, gives_rows) = match split.and_then(|_| record.proper().err()) {
                None => self.task.judge(&record),
                flaw => (flaw, false),
            };
            // A solution that is left empty claims nothing.
            let wrong_claim =
                record.wrong_claim().filter(|&error| error != GridError::MissingSolution);
            report.count(&record, wrong_claim.is_some());
            if let Some(error) = flaw.or(wrong_claim) {
                report.note(|| Fault::Invalid {
                    at: chunk.locate(record.start),
                    start: record.start,
                    error,
                });
            }
            givers.push(gives_rows.then(|| (giving, part, self.task.prepare(&record))));
            giving += u32::from(gives_rows);
            let rows = &mut report.parts[usize::from(part)];
            *rows = rows.saturating_add(u64::from(gives_rows) * self.rows_each);
        }
        if self.task.encoder().writes(Column::Id) {
            // The group before was claimed earlier, so it is solved or being solved.
            let [before, after] = rows_before;
            after.get_or_init(|| {
                before.wait().saturating_add(u64::from(giving).saturating_mul(self.rows_each))
            });
        }
        Outcome { solved, givers, findings: Arc::new(Findings { report, remarks }) }
    }
}

impl Group {
    /// How many records have been read, in this group and before.
    fn end(&self) -> u64 {
        self.first + self.chunk.len() as u64
    }
}
