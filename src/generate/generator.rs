//! The public way to make boards.

use crate::board::distinct::Distinct;
use crate::board::grid::Grid;
use crate::board::split::Split;
use crate::board::symmetry::ESSENTIALLY_DIFFERENT;
use crate::count::MAX_BOARDS;
use crate::error::{Error, invalid};
use crate::generate::backtrack::Backtracker;
use crate::generate::maker::BoardMaker;
use crate::generate::plan::{Dropped, Event, NoStage, Plan, Stage};
use crate::generate::uniform::Uniform;
use crate::parallel::{
    dedup::Size,
    pipeline::{self, Pace},
    stream::Stream,
};
use crate::platform::memory;
use crate::read::Storage;
use crate::spelling::spell;
use crate::write::board_writer::BoardWriter;
use crate::write::formats::{Format, LineEnd};
use crate::write::output::Output;
use crate::write::sink::{Contents, Sinks};

/// How boards are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// A random search for each board, and a set that drops repeats. It favours some
    /// grids slightly.
    #[default]
    Backtrack,
    /// All grids, by [`Grid::rank`], in a pseudorandom order that is not cryptographic. No grid is
    /// favoured and none repeats, so memory is constant and skipping is free.
    Uniform,
}

spell!(Method {
    Backtrack = "backtrack" => "A random search for each board, slightly biased",
    Uniform = "uniform" => "Exactly uniform, in constant memory, and free to skip",
});

/// Makes random, distinct, solved boards.
///
/// The seed, method, kind of distinctness and first digit define a sequence of boards, which is
/// the same on every CPU, at every thread count and in every release. Skip and count choose a part.
///
/// ```
/// use sudoku_mill::{Format, Generator, Method};
///
/// let generator = Generator::new(42).method(Method::Uniform);
/// let train = generator.count(900).grids()?;
/// let test = generator.skip(900).count(100).grids()?;
/// assert_eq!([train, test].concat(), generator.count(1000).grids()?);
///
/// let mut text = Vec::new();
/// generator.count(3).format(Format::Line).write(&mut text)?;
/// assert_eq!(text.len(), 3 * 82);
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a generator does nothing until `grids`, `iter` or `write` is called"]
pub struct Generator {
    pub(super) seed: u64,
    pub(super) count: u64,
    pub(super) skip: u64,
    method: Method,
    distinct: Distinct,
    first_digit: Option<u8>,
    format: Format,
    pub(super) crlf: bool,
    threads: Option<usize>,
    force: bool,
}

/// What a finished run did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The boards, or puzzles, written.
    pub boards: u64,
    /// The bytes written.
    pub bytes: u64,
    /// The candidates dropped as repeats, including those among the skipped boards.
    pub dropped: u64,
    /// How many of those were among the skipped boards.
    pub dropped_among_skipped: u64,
}

impl Generator {
    /// A generator of one board, with every other setting at its default.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            count: 1,
            skip: 0,
            method: Method::default(),
            distinct: Distinct::default(),
            first_digit: None,
            format: Format::default(),
            crlf: false,
            threads: None,
            force: false,
        }
    }

    /// How many boards to make. A smaller count gives a prefix of a larger one.
    pub fn count(self, count: u64) -> Self {
        Self { count, ..self }
    }

    /// How many boards of the sequence to leave out first. This is free with [`Method::Uniform`]
    /// and [`Distinct::Exact`]. Otherwise they are made, and remembered in the set. When
    /// [one part](Split::is_one_part) of a split is written, it counts that part's boards, and all are made.
    pub fn skip(self, skip: u64) -> Self {
        Self { skip, ..self }
    }

    /// How boards are found.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Which boards count as repeats. The earliest is kept, as it was made.
    pub fn distinct(self, distinct: Distinct) -> Self {
        Self { distinct, ..self }
    }

    /// The digit, from 1 to 9, in every board's top-left cell. `None` leaves it random.
    pub fn first_digit(self, digit: impl Into<Option<u8>>) -> Self {
        Self { first_digit: digit.into(), ..self }
    }

    /// The format that [`Generator::write`] uses.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Whether lines end in CR LF instead of LF. It is an error with a binary format.
    pub fn crlf(self, crlf: bool) -> Self {
        Self { crlf, ..self }
    }

    /// The number of workers, from 1 to [`MAX_THREADS`](crate::MAX_THREADS). `None` is one for each
    /// core available. A run too small to occupy them all starts fewer.
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Whether to start even if the estimate of memory says that the run will not fit. The estimate
    /// leaves out swap. If it was right, the run fails later, or the system kills the process.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Exactly how many bytes [`Generator::write`] writes to one plain writer. For Parquet that is not
    /// known ahead, and this is 0.
    pub fn output_len(&self) -> u128 {
        let line_end = LineEnd::of(self.crlf);
        let boards = self.format.definition().boards;
        boards.map_or(0, |boards| {
            (boards.envelope)(line_end).file_len(self.count, (boards.length)(line_end))
        })
    }

    /// Tells whether a run can work, without starting one.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`], [`Error::OutOfMemory`] if the set would not fit, or
    /// [`Error::Threads`] if their stacks would not.
    pub fn check(&self) -> Result<(), Error> {
        self.checked_plan(None).map(drop)
    }

    /// How many workers a run starts: [`Generator::threads`], unless it is too small for this many.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`].
    pub fn workers(&self) -> Result<usize, Error> {
        Ok(self.plan(None)?.workers())
    }

    /// Makes the boards and returns them.
    ///
    /// # Errors
    ///
    /// Those of [`Generator::check`].
    pub fn grids(&self) -> Result<Vec<Grid>, Error> {
        let plan = self.plan(None)?;
        let mut all = self.room_for_all(&plan)?;
        self.run(&plan, &NoStage, |event| {
            if let Event::Boards { grids, .. } = event {
                all.extend_from_slice(grids);
            }
            Ok(())
        })?;
        Ok(all)
    }

    /// The same boards, as they are made. Only the set, if there is one, grows with their number.
    ///
    /// ```
    /// use sudoku_mill::{Generator, MAX_BOARDS, Method};
    ///
    /// for grid in Generator::new(42).method(Method::Uniform).count(MAX_BOARDS).iter() {
    ///     if grid?.rows()[0].starts_with(&[1, 2, 3]) {
    ///         break;
    ///     }
    /// }
    /// assert!(Generator::new(42).first_digit(0).iter().next().unwrap().is_err());
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn iter(&self) -> Stream<Grid> {
        let generator = *self;
        Stream::spawn(move |send| {
            let plan = generator.plan(None)?;
            generator.ensure_memory(&plan, 0)?;
            let listen = |event: Event<()>| match event {
                Event::Boards { grids, .. } => send(grids.into()),
                Event::Progress(_) => send(Vec::new()),
            };
            generator.run(&plan, &NoStage, listen).map(drop)
        })
    }

    /// Makes the boards and writes them from the calling thread, in large pieces, then flushes.
    ///
    /// # Errors
    ///
    /// Those of [`Generator::grids`], and [`Error::Io`] from the writer.
    pub fn write<'a>(&self, output: impl Into<Output<'a>>) -> Result<Summary, Error> {
        self.write_to(output.into())
    }

    fn write_to(&self, output: Output) -> Result<Summary, Error> {
        let plan = self.checked_plan(output.split.as_ref())?;
        let writers = plan.counts().into_iter().map(|_| BoardWriter::new(self.format, self.crlf));
        let (mut writers, format) =
            (writers.collect::<Result<Vec<_>, _>>()?, self.format.definition());
        let contents = Contents {
            format,
            envelope: writers[0].envelope(),
            count: Some(self.count),
            row_length: format.boards.map(|boards| (boards.length)(LineEnd::of(self.crlf))),
            kept: Storage::default(),
        };
        let mut sinks = Sinks::open(output, &contents, plan.workers())?;
        let dropped = self.run(&plan, &NoStage, |event| {
            match event {
                Event::Boards { part, grids, .. } => {
                    writers[part].write(grids, &mut sinks.parts[part])?
                }
                Event::Progress(so_far) => (sinks.progress)(so_far),
            }
            Ok(())
        })?;
        writers
            .into_iter()
            .zip(&mut sinks.parts)
            .try_for_each(|(writer, sink)| writer.finish(sink))?;
        Ok(self.summary(sinks.finish(&plan.counts())?, dropped))
    }
}

/// The steps of a run, which the puzzle generator shares.
impl Generator {
    pub(super) fn run<S: Stage>(
        &self,
        plan: &Plan,
        stage: &S,
        listen: impl FnMut(Event<S::Product>) -> Result<(), Error>,
    ) -> Result<Dropped, Error> {
        let maker: &dyn BoardMaker = match self.method {
            Method::Backtrack => &Backtracker::new(self.seed, self.first_digit),
            Method::Uniform => &Uniform::new(self.seed, self.first_digit, self.table_threads(plan)),
        };
        plan.run(maker, stage, listen)
    }

    pub(super) fn summary(&self, bytes: u64, dropped: Dropped) -> Summary {
        Summary {
            boards: self.count,
            bytes,
            dropped: dropped.in_all,
            dropped_among_skipped: dropped.among_skipped,
        }
    }

    /// The plan of a run that writes, once everything has been checked.
    fn checked_plan(&self, split: Option<&Split>) -> Result<Plan, Error> {
        BoardWriter::new(self.format, self.crlf)?;
        let plan = self.plan(split)?;
        self.ensure_memory(&plan, 0).map(|()| plan)
    }

    /// Checks the settings of the sequence.
    pub(crate) fn plan(&self, split: Option<&Split>) -> Result<Plan, Error> {
        if split.is_some_and(|split| !split.is_one_part()) && self.skip > 0 {
            return Err(invalid!(
                "" [skip] " counts the records of one part, so " [split] " must name just train, valid or test"
            ));
        }
        if let Some(digit) = self.first_digit.filter(|digit| !(1..=9).contains(digit)) {
            return Err(invalid!("the first digit must be from 1 to 9, not {digit}"));
        }
        let end = self.skip.saturating_add(self.count);
        if end > MAX_BOARDS {
            return Err(invalid!("" [skip] " plus " [count] " must be at most 10^18"));
        }
        let never_repeats = (self.method, self.distinct) == (Method::Uniform, Distinct::Exact);
        let plan = Plan {
            boards: self.skip..end,
            distinct: (!never_repeats).then_some(self.distinct),
            split: split.cloned(),
            pace: Pace::Quick,
            threads: pipeline::thread_count(self.threads)?,
        };
        let end = if split.is_some() { plan.candidates() } else { end };
        if self.distinct == Distinct::Symmetry && end > ESSENTIALLY_DIFFERENT {
            return Err(invalid!(
                "only {ESSENTIALLY_DIFFERENT} boards are distinct up to symmetry"
            ));
        }
        if plan.distinct.is_some() && self.count > 0 {
            Size::check(end)?;
        }
        Ok(plan)
    }

    /// Checks that there is memory for the run, and `extra` bytes besides.
    pub(super) fn ensure_memory(&self, plan: &Plan, extra: u64) -> Result<(), Error> {
        let estimate = if self.force { 0 } else { plan.memory().saturating_add(extra) };
        let threads = pipeline::threads_for(plan.workers()) + self.table_threads(plan) - 1;
        memory::ensure_for_run(estimate.saturating_add(self.table_bytes()), threads)
    }

    /// An empty vector with room for an item for each board, if the run has room beside it.
    pub(super) fn room_for_all<T>(&self, plan: &Plan) -> Result<Vec<T>, Error> {
        self.ensure_memory(plan, self.count.saturating_mul(size_of::<T>() as u64))?;
        let mut all = Vec::new();
        memory::reserve(&mut all, usize::try_from(self.count).unwrap_or(usize::MAX)).map(|()| all)
    }

    /// About the memory of the tables that are built once.
    fn table_bytes(&self) -> u64 {
        let numbering = if self.method == Method::Uniform { 10 << 20 } else { 0 };
        numbering + if self.distinct == Distinct::Symmetry { 4 << 20 } else { 0 }
    }

    /// The threads that build those tables, with the calling one.
    fn table_threads(&self, plan: &Plan) -> usize {
        const MOST: usize = 8;
        if self.method == Method::Uniform { plan.threads.min(MOST) } else { 1 }
    }
}
