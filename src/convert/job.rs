//! Reads files of puzzles, solves each, and writes the rows that a [`Task`] makes of it.
//!
//! One worker at a time frames a *group* of records, and takes a *portion* of its rows. The first worker
//! to need a group parses and solves it. The calling thread writes the batches in order. So the bytes
//! are the same at any thread count, and memory is bounded however many rows a record gives.

use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::report::SolveReport;
use super::solved::{Solved, SolvedRecord};
use crate::board::grid::Grid;
use crate::board::split::{Part, Split};
use crate::error::{Error, GridError, invalid};
use crate::fault::Fault;
use crate::parallel::pipeline::{self, Pace, Pipeline};
use crate::parallel::stride::Stride;
use crate::platform::memory;
use crate::puzzle::solve::Pick;
use crate::read::{Chunk, Inputs, Remarks, Storage, Summaries};
use crate::write::columns::Column;
use crate::write::encoder::Encoder;
use crate::write::formats::Rows;
use crate::write::output::{Output, Progress};
use crate::write::row::{Measure, Measures};
use crate::write::sink::{Contents, Sinks};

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

    /// Whether the solutions beside the puzzles are answers to be scored, so that a wrong one is no fault.
    fn is_scoring(&self) -> bool {
        false
    }

    /// How the output is stored unless the caller says otherwise, given the input's first chunk.
    fn kept(&self, _: &Chunk) -> Storage {
        Storage::default()
    }

    /// Adds those of a record's rows that have these numbers.
    fn encode(&self, item: &Item, numbers: Range<u64>, rows: &mut Rows) -> Result<(), Error>;
}

/// A record that gives rows.
pub(super) struct Item<'a> {
    pub(super) record: SolvedRecord<'a>,
    /// A place for what is worked out once for a record, however many rows it gives.
    pub(super) measures: &'a OnceLock<Measures>,
    /// Its chunk, and its index in that.
    pub(super) chunk: &'a Chunk,
    pub(super) index: usize,
    /// Its place in the input, and the number of output rows before its first.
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
    /// The number of output rows before this group, and before the next.
    rows_before: [Arc<OnceLock<u64>>; 2],
    outcome: OnceLock<Outcome>,
}

struct Outcome {
    solved: Solved,
    /// For each record, unless it gives no rows.
    placements: Vec<Option<Placement>>,
    findings: Arc<Findings>,
}

/// Where a record's rows go, and what they all share.
struct Placement {
    /// How many records of the group give rows before it.
    earlier: u32,
    part: Part,
    measures: OnceLock<Measures>,
}

/// All that the writer needs of a group.
struct Findings {
    /// Its counts, and the first of its faults.
    report: SolveReport,
    remarks: Remarks,
}

/// The work of one batch. With 3,000 rows to a record, it may be rows 1,024 to 2,047 of record 7. With
/// one row to a record, it is that row of many records.
#[derive(Clone, Default)]
struct Portion {
    group: Option<Arc<Group>>,
    records: Range<usize>,
    rows: Range<u64>,
}

#[derive(Default)]
struct Batch {
    portion: Portion,
    /// What it gives to each part.
    parts: Vec<Rows>,
    /// For the progress bar: the rows of its portion, and those of all records read so far.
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
        // One full rating can take seconds.
        let stride = self.task.encoder().meter.wants(Measure::FullRating).then(Stride::new);
        let pace = match (&stride, inputs.never_waits()) {
            (Some(_), _) => Pace::Uneven,
            (None, true) => Pace::Quick,
            // Whoever writes to a pipe may be waiting for the results, so none is held back.
            (None, false) => Pace::Slow,
        };
        let batches = pace.batches(self.workers);
        let most_rows = (MOST_IN_FLIGHT / batches).clamp(SMALLEST_GROUP, LARGEST_BATCH);
        memory::ensure_for_run(
            (batches * most_rows * ROW_BYTES) as u64,
            pipeline::threads_for(self.workers),
        )?;
        let (split, encoder) = (output.split.clone(), self.task.encoder());
        if split.as_ref().is_some_and(Split::is_one_part) {
            return Err(invalid!(
                "every record of a file must be placed, so " [split] " needs all its parts, as in train=90,test=10"
            ));
        }
        let kept = first.as_ref().map(|chunk| self.task.kept(chunk)).unwrap_or_default();
        let (format, envelope) = (encoder.format.definition(), encoder.envelope());
        let compression = output.compression_or(kept.compression);
        let contents = Contents { format, envelope, count: None, row_length: None, kept };
        let mut sinks = Sinks::open(output, &contents, self.workers)?;

        let mut last = Portion::default();
        let claim = |batch: &mut Batch| {
            if self.ends_its_group(&last) {
                let Some(chunk) = first.take().or_else(|| self.read(&mut inputs, &last, most_rows))
                else {
                    return false;
                };
                last = self.before_group(chunk, &last);
            }
            let timely = stride
                .as_ref()
                .map_or(u64::MAX, |records| records.get().saturating_mul(self.rows_each));
            self.advance(&mut last, timely.min(most_rows.min(encoder.most_rows()) as u64));
            batch.portion = last.clone();
            true
        };
        let (mut report, mut summaries) =
            (SolveReport::with_parts(split.as_ref()), Summaries::default());
        let mut done = 0;
        let write = |batch: &mut Batch| {
            for (sink, rows) in sinks.parts.iter_mut().zip(&batch.parts) {
                sink.write(rows).and_then(|()| sink.flush())?;
            }
            done += batch.rows;
            (sinks.progress)(Progress { done, total: batch.rows_read });
            if let Some(findings) = batch.findings.take() {
                report.add(&findings.report);
                summaries.add(&findings.remarks);
            }
            batch.refusal.take().map_or(Ok(()), Err)
        };
        let work = |batch: &mut Batch, _: &mut ()| {
            let (start, records) = (Instant::now(), batch.portion.records.len() as u64);
            self.work(batch, split.as_ref())?;
            stride.iter().for_each(|stride| stride.note(records, start.elapsed()));
            Ok(())
        };
        Pipeline::new(self.workers)?.run(pace, claim, work, write)?;
        sinks.finish(&report.parts)?;
        (report.ignored, report.first_ignored) = summaries.ignored();
        Ok(SolveReport {
            inputs: summaries.finished,
            format: Some(encoder.format),
            compression,
            ..report
        })
    }

    fn ends_its_group(&self, portion: &Portion) -> bool {
        let is_last = |group: &Arc<Group>| {
            portion.records.end == group.chunk.len() && portion.rows.end == self.rows_each
        };
        portion.group.as_ref().is_none_or(is_last)
    }

    fn read(&self, inputs: &mut Inputs, last: &Portion, most_rows: usize) -> Option<Chunk> {
        // A share of what has been read, for each other worker that would have to wait for it.
        let read = last.group.as_ref().map_or(0, |group| group.end());
        let share = read.checked_div(8 * (self.workers as u64 - 1)).filter(|_| self.rows_each == 1);
        let largest = most_rows.min(LARGEST_GROUP) as u64;
        let size = share.unwrap_or(u64::MAX).clamp(SMALLEST_GROUP as u64, largest) as usize;
        let mut chunk = last.group.as_ref().map(|group| group.chunk.like(size)).unwrap_or_default();
        inputs.fill(&mut chunk, size).then_some(chunk)
    }

    /// Makes the chunk the group after that of `last`. Gives an empty portion at its start, from which
    /// [`Job::advance`] finds the first real one.
    fn before_group(&self, chunk: Chunk, last: &Portion) -> Portion {
        let (first, before) = match &last.group {
            Some(group) => (group.end(), group.rows_before[1].clone()),
            None => (0, Arc::new(0.into())),
        };
        let group =
            Group { chunk, first, rows_before: [before, Arc::default()], outcome: OnceLock::new() };
        Portion { group: Some(Arc::new(group)), records: 0..0, rows: 0..self.rows_each }
    }

    /// Turns a portion into the next, of at most `most` rows. That is several whole records if they
    /// fit, and else the next rows of one.
    fn advance(&self, portion: &mut Portion, most: u64) {
        if portion.rows.end == self.rows_each {
            let in_group = portion.group.as_ref().map_or(0, |group| group.chunk.len());
            let records = (most / self.rows_each).max(1) as usize;
            portion.records = portion.records.end..in_group.min(portion.records.end + records);
            portion.rows = 0..0;
        }
        let most = if portion.records.is_empty() { self.rows_each } else { most };
        portion.rows = portion.rows.end..self.rows_each.min(portion.rows.end + most);
    }

    /// A batch lets go of its group before it waits for the writer, so that few groups are in memory.
    fn work(&self, batch: &mut Batch, split: Option<&Split>) -> Result<(), Error> {
        let (portion, parts) = (std::mem::take(&mut batch.portion), &mut batch.parts);
        let Some(group) = &portion.group else { return Ok(()) };
        let (chunk, outcome) =
            (&group.chunk, group.outcome.get_or_init(|| self.solve(group, split)));
        let Findings { report, remarks } = &*outcome.findings;
        let in_input = |error: Error| error.in_input(&chunk.name);
        self.task.check(chunk).map_err(in_input)?;
        parts.resize_with(report.parts.len(), Rows::default);
        parts.iter_mut().for_each(Rows::take_back);
        let group_rows_before = group.rows_before[0].get().copied().unwrap_or(0);
        for index in portion.records.clone() {
            let Some(&Some(Placement { earlier, part, ref measures })) =
                outcome.placements.get(index)
            else {
                continue;
            };
            let (record, place) = (outcome.solved.get(index), group.first + index as u64);
            let rows_before = group_rows_before + u64::from(earlier) * self.rows_each;
            let item = Item { record, measures, chunk, index, place, rows_before };
            self.task
                .encode(&item, portion.rows.clone(), &mut parts[usize::from(part)])
                .map_err(in_input)?;
        }
        if self.ends_its_group(&portion) {
            if remarks.refusal.is_none() {
                self.task.encoder().end_chunk(chunk, &mut parts[0]);
            }
            let refusal = remarks.refusal.as_ref().or(chunk.failure.as_ref());
            batch.refusal = refusal.map(|error| error.in_input(&chunk.name));
            batch.findings = Some(outcome.findings.clone());
        }
        batch.rows = portion.records.len() as u64 * (portion.rows.end - portion.rows.start);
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

        let (mut report, mut placements, mut giving) =
            (SolveReport::with_parts(split), Vec::with_capacity(chunk.len()), 0);
        for (record, part) in solved.iter().zip(parts) {
            let (flaw, gives_rows) = match split.and_then(|_| record.proper().err()) {
                None => self.task.judge(&record),
                flaw => (flaw, false),
            };
            // A solution that is left empty is not a wrong one.
            let wrong_answer =
                record.wrong_answer().filter(|&error| error != GridError::MissingSolution);
            report.count(&record, wrong_answer.is_some());
            if let Some(error) = flaw.or(wrong_answer.filter(|_| !self.task.is_scoring())) {
                report.note(|| Fault::Invalid {
                    at: chunk.locate(record.start),
                    start: record.start,
                    error,
                });
            }
            let place = || Placement { earlier: giving, part, measures: OnceLock::new() };
            placements.push(gives_rows.then(place));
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
        Outcome { solved, placements, findings: Arc::new(Findings { report, remarks }) }
    }
}

impl Group {
    /// How many records have been read, in this group and before.
    fn end(&self) -> u64 {
        self.first + self.chunk.len() as u64
    }
}
