//! Reads files of puzzles, solves each, and writes the rows that a [`Task`] makes of it.
//!
//! One worker at a time reads a *group* of records, and claims a batch of its rows. The first worker
//! to need a group solves it, all in lanes. The calling thread writes the batches in order. So the
//! bytes are the same at any thread count, and memory is bounded however many rows a record gives.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::report::SolveReport;
use crate::error::{Error, GridError};
use crate::format::puzzles::{Column, Encoder};
use crate::format::read::record::Wanted;
use crate::format::read::{Place, Reader};
use crate::generate::plan::Progress;
use crate::inputs::{Fault, Inputs, Origin};
use crate::parallel::pipeline::{self, BATCHES_PER_WORKER, Pace, Pipeline};
use crate::platform::memory;
use crate::puzzle::Puzzle;
use crate::puzzle::solve::{Pick, Solutions};

/// Groups start small, so that a short file uses every core, and grow so that lanes seldom idle.
const SMALLEST_BATCH: usize = 128;
const LARGEST_BATCH: usize = 1024;

/// The most rows between the reader and the writer, and about the memory that each takes.
const MOST_IN_FLIGHT: usize = 1 << 15;
const ROW_BYTES: usize = 768;

/// A puzzle and what solving it showed, unless its record has a fault that leaves no puzzle.
pub(super) type Solved<'a> = Option<(&'a Puzzle, &'a Solutions)>;

/// What is made of each record.
pub(super) trait Task: Sync {
    /// What is worked out once for a record, however many rows it gives.
    type Prepared: Send + Sync;

    /// Whether a record with a fault gives its rows too.
    const KEEPS_PLACES: bool;

    /// What is wrong with a puzzle that has so many solutions, if anything is.
    fn flaw(&self, puzzle: &Puzzle, solutions: u64) -> Option<GridError>;

    fn prepare(&self, solved: Solved) -> Self::Prepared;

    /// Adds some of the rows of the record at this place in the input. `id` is that of its first.
    fn encode(
        &self,
        record: (Solved, &Self::Prepared),
        place: u64,
        id: u64,
        rows: Range<u64>,
        bytes: &mut Vec<u8>,
    );
}

pub(super) struct Job<'a> {
    pub(super) encoder: &'a Encoder,
    pub(super) rows_each: u64,
    pub(super) limit: u64,
    pub(super) pick: Pick,
    pub(super) workers: usize,
}

struct Group<Prepared> {
    origin: Origin,
    /// The first record's place in the input.
    first: u64,
    /// Each record's start, and its index among the `puzzles` or why it could not be read.
    records: Vec<(Place, Result<u32, GridError>)>,
    puzzles: Vec<Puzzle>,
    /// How many rows come before its own, and before those of the next group.
    rows_before: [Arc<OnceLock<u64>>; 2],
    outcome: OnceLock<Outcome<Prepared>>,
}

struct Outcome<Prepared> {
    results: Vec<Solutions>,
    /// For each record that gives rows, how many records of the group do so before it.
    prepared: Vec<Option<(u32, Prepared)>>,
    /// Its counts, and the first of its faults.
    report: SolveReport,
    flaws: Vec<(Place, GridError)>,
}

struct Batch<Prepared> {
    group: Option<Arc<Group<Prepared>>>,
    /// It has these rows of each of these records.
    records: Range<usize>,
    rows: Range<u64>,
    /// How many records have been read, in this group and before.
    read: u64,
    bytes: Vec<u8>,
}

impl<Prepared> Default for Batch<Prepared> {
    fn default() -> Self {
        Self { group: None, records: 0..0, rows: 0..0, read: 0, bytes: Vec::new() }
    }
}

impl Job<'_> {
    /// For a writer that cannot seek.
    pub(super) fn check_streaming(&self) -> Result<(), Error> {
        let reason =
            "format npy starts with its count, which is known only at the end, so it needs a file";
        if self.encoder.needs_count() { Err(Error::setting(&["format"], reason)) } else { Ok(()) }
    }

    /// Has `run` write, and then puts the count into a header that needs it.
    pub(super) fn run_seeking<W: Write + Seek>(
        &self,
        writer: &mut W,
        run: impl FnOnce(&mut W) -> Result<SolveReport, Error>,
    ) -> Result<SolveReport, Error> {
        if !self.encoder.needs_count() {
            return run(writer);
        }
        let start = writer.stream_position()?;
        let report = run(writer)?;
        let end = writer.stream_position()?;
        writer.seek(SeekFrom::Start(start))?;
        writer.write_all(&self.encoder.header(report.rows))?;
        writer.seek(SeekFrom::Start(end))?;
        writer.flush()?;
        Ok(report)
    }

    pub(super) fn run<T: Task, Name: Into<String>, R: Read + Send>(
        &self,
        task: &T,
        inputs: impl Iterator<Item = (Name, io::Result<R>)> + Send,
        writer: &mut impl Write,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<SolveReport, Error> {
        let batches = self.workers * BATCHES_PER_WORKER;
        let largest = (MOST_IN_FLIGHT / batches).clamp(SMALLEST_BATCH, LARGEST_BATCH);
        memory::ensure_for_run(
            (batches * largest * ROW_BYTES) as u64,
            pipeline::threads_for(self.workers),
        )?;

        let (mut inputs, mut last) = (Inputs::new(inputs, Wanted::Puzzles), Batch::default());
        let claim = |batch: &mut Batch<T::Prepared>| {
            if self.ends_its_group(&last) && !self.read_group(&mut inputs, &mut last, largest) {
                return false;
            }
            self.advance(&mut last, largest as u64);
            let bytes = std::mem::take(&mut batch.bytes);
            *batch = Batch {
                group: last.group.clone(),
                records: last.records.clone(),
                rows: last.rows.clone(),
                read: last.read,
                bytes,
            };
            true
        };
        // The header waits for the first record, so that a missing file leaves no output.
        let (mut header, mut report, mut done) =
            (self.encoder.header(0), SolveReport::default(), 0);
        let write = |batch: &mut Batch<T::Prepared>| {
            if !batch.records.is_empty() {
                writer.write_all(&std::mem::take(&mut header))?;
                writer.write_all(&batch.bytes).and_then(|()| writer.flush())?;
                done += batch.records.len() as u64 * (batch.rows.end - batch.rows.start);
                progress(Progress { done, total: batch.read.saturating_mul(self.rows_each) });
            }
            // The batch keeps its group, so that the worker that frees it can use its memory again.
            match &batch.group {
                Some(group) if self.ends_its_group(batch) => group.finish(&mut report),
                _ => Ok(()),
            }
        };
        // Whoever writes the input may be waiting for the results, so none is held back.
        Pipeline::new(self.workers)?.run(
            Pace::Slow,
            claim,
            |batch, ()| self.work(task, batch),
            write,
        )?;
        writer.write_all(&header).and_then(|()| writer.flush())?;
        Ok(report)
    }

    fn ends_its_group<Prepared>(&self, batch: &Batch<Prepared>) -> bool {
        let is_last = |group: &Arc<Group<_>>| {
            batch.records.end == group.records.len() && batch.rows.end == self.rows_each
        };
        batch.group.as_ref().is_none_or(is_last)
    }

    /// Puts `last` just before the rows of the next group. Says whether there is one.
    fn read_group<Prepared, Name: Into<String>, R: Read>(
        &self,
        inputs: &mut Inputs<impl Iterator<Item = (Name, io::Result<R>)>, R>,
        last: &mut Batch<Prepared>,
        largest: usize,
    ) -> bool {
        // A share of what has been read, for each other worker that would have to wait for it.
        let share =
            last.read.checked_div(8 * (self.workers as u64 - 1)).filter(|_| self.rows_each == 1);
        let size = share.unwrap_or(u64::MAX).clamp(SMALLEST_BATCH as u64, largest as u64) as usize;
        let before = last
            .group
            .as_ref()
            .map_or_else(|| Arc::new(0.into()), |group| group.rows_before[1].clone());
        let mut group = Group {
            origin: Origin::default(),
            first: last.read,
            records: Vec::with_capacity(size),
            puzzles: Vec::with_capacity(size),
            rows_before: [before, Arc::default()],
            outcome: OnceLock::new(),
        };
        let Some(origin) = inputs.read(|reader| group.read(reader, size)) else { return false };
        last.read += group.records.len() as u64;
        last.records = 0..0;
        last.rows = 0..self.rows_each;
        last.group = Some(Arc::new(Group { origin, ..group }));
        true
    }

    /// Moves on to at most so many more rows: all those of some records, or some of those of one.
    fn advance<Prepared>(&self, batch: &mut Batch<Prepared>, most: u64) {
        if batch.rows.end == self.rows_each {
            let in_group = batch.group.as_ref().map_or(0, |group| group.records.len());
            let records = (most / self.rows_each).max(1) as usize;
            batch.records = batch.records.end..in_group.min(batch.records.end + records);
            batch.rows = 0..0;
        }
        let most = if batch.records.is_empty() { self.rows_each } else { most };
        batch.rows = batch.rows.end..self.rows_each.min(batch.rows.end + most);
    }

    fn work<T: Task>(&self, task: &T, batch: &mut Batch<T::Prepared>) -> Result<(), Error> {
        let Batch { group: Some(group), records, rows, bytes, .. } = batch else { return Ok(()) };
        let Outcome { results, prepared, .. } =
            group.outcome.get_or_init(|| self.solve(task, group));
        bytes.clear();
        for index in records.clone() {
            let Some((earlier, prepared)) = &prepared[index] else { continue };
            let place = group.first + index as u64;
            let id = match group.rows_before[0].get() {
                Some(before) if !T::KEEPS_PLACES => before + u64::from(*earlier) * self.rows_each,
                _ => place,
            };
            task.encode((group.solved(index, results), prepared), place, id, rows.clone(), bytes);
        }
        Ok(())
    }

    fn solve<T: Task>(&self, task: &T, group: &Group<T::Prepared>) -> Outcome<T::Prepared> {
        let results = Puzzle::solve_picking(&group.puzzles, self.limit, self.pick);
        let (mut report, mut prepared, mut giving) =
            (SolveReport::default(), Vec::with_capacity(group.records.len()), 0);
        let mut flaws = Vec::new();
        for (index, &(start, reading)) in group.records.iter().enumerate() {
            let solved = group.solved(index, &results);
            report.count(solved.map(|(_, result)| result.count));
            let flaw =
                solved.map_or(reading.err(), |(puzzle, result)| task.flaw(puzzle, result.count));
            flaws.extend(flaw.filter(|_| flaws.len() < Fault::KEPT).map(|error| (start, error)));
            let gives_rows = flaw.is_none() || T::KEEPS_PLACES;
            prepared.push(gives_rows.then(|| (giving, task.prepare(solved))));
            giving += u32::from(gives_rows);
        }
        report.rows = u64::from(giving).saturating_mul(self.rows_each);
        if !T::KEEPS_PLACES && self.encoder.writes(Column::Id) {
            // The group before was claimed earlier, so it is solved or being solved.
            let [before, after] = &group.rows_before;
            after.get_or_init(|| before.wait().saturating_add(report.rows));
        }
        Outcome { results, prepared, report, flaws }
    }
}

impl<Prepared> Group<Prepared> {
    /// Stops early if the source has no more ready. Says whether the reader may have more.
    fn read(&mut self, reader: &mut Reader<impl Read>, size: usize) -> Result<bool, Error> {
        while self.records.len() < size {
            let Some(record) = reader.next_record(self.records.is_empty())? else {
                return Ok(!reader.has_ended());
            };
            let puzzle = record.boards.puzzle();
            self.records.push((record.start, puzzle.map(|_| self.puzzles.len() as u32)));
            self.puzzles.extend(puzzle);

            let (boards, starts) = reader.take_run(size - self.records.len());
            self.records.extend(starts.zip((self.puzzles.len() as u32..).map(Ok)));
            self.puzzles.extend(boards.iter().map(|&cells| Puzzle::from_digits(cells)));
        }
        Ok(true)
    }

    #[inline]
    fn solved<'a>(&'a self, record: usize, results: &'a [Solutions]) -> Solved<'a> {
        let index = self.records[record].1.ok()? as usize;
        Some((&self.puzzles[index], &results[index]))
    }

    /// Adds to the report, once all its rows are written. An input that ends early ends the run.
    fn finish(&self, report: &mut SolveReport) -> Result<(), Error> {
        let Origin { name, failure, .. } = &self.origin;
        self.outcome
            .get()
            .inspect(|outcome| report.add(&outcome.report, &outcome.flaws, &self.origin));
        failure
            .as_ref()
            .map_or(Ok(()), |error| Err(Error::unreadable(format!("cannot read {name}: {error}"))))
    }
}
