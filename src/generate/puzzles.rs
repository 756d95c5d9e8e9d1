//! The public way to make puzzles.

use std::io::Write;
use std::ops::RangeInclusive;

use super::digging::Digging;
use super::generator::{Generator, Summary};
use super::plan::{Dropped, Event, Plan, Progress};
use crate::board::grid::Grid;
use crate::error::Error;
use crate::format::puzzles::{Encoder, Job, PuzzleFormat, PuzzleLayout, Row};
use crate::parallel::pipeline::Pace;
use crate::parallel::stream::Stream;
use crate::puzzle::Puzzle;
use crate::puzzle::dig::symmetry::Symmetry;
use crate::puzzle::dig::{Digger, Dug, Recipe};
use crate::puzzle::rate::{Difficulty, Measures, Meter, Rating};

/// About the memory that a worker needs for digging, beside its batches.
const DIGGING_BYTES: u64 = 1 << 19;

/// A puzzle, and its only solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SolvedPuzzle {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// The board that it was dug from.
    pub solution: Grid,
}

/// Digs a puzzle with exactly one solution out of each of a [`Generator`]'s boards.
///
/// A puzzle depends only on the seed, its board, and what is asked of it. So all
/// that the generator promises of its boards holds for the puzzles too. Its threads and line ends
/// apply, and its format does not.
///
/// ```
/// use sudoku_mill::{Difficulty, Generator, PuzzleGenerator};
///
/// let boards = Generator::new(42).count(10);
/// let hard = PuzzleGenerator::new(boards).clues(25..=30).difficulty(Difficulty::Hard);
/// for (dug, board) in hard.puzzles()?.iter().zip(boards.grids()?) {
///     assert_eq!((dug.solution, dug.puzzle.solve()), (board, Some(board)));
///     assert_eq!(dug.puzzle.rating().unwrap().difficulty(), Difficulty::Hard);
/// }
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a generator does nothing until `puzzles`, `iter` or `write` is called"]
pub struct PuzzleGenerator {
    boards: Generator,
    recipe: Recipe,
    layout: PuzzleLayout,
}

impl PuzzleGenerator {
    /// Makes minimal puzzles, from which no clue can go, and writes them as CSV.
    pub fn new(boards: Generator) -> Self {
        Self { boards, recipe: Recipe::default(), layout: PuzzleLayout::new(PuzzleFormat::Csv) }
    }

    /// Each puzzle gets a number of clues drawn evenly from the possible ones in this range. `None`
    /// gives minimal puzzles.
    ///
    /// The most is 80. The fewest is 21 with no symmetry, 26 with a half turn, 28 with a mirror or a
    /// flip, and 32 with a quarter turn, which only allows 4k or 4k + 1.
    pub fn clues(self, clues: impl Into<Option<RangeInclusive<u8>>>) -> Self {
        Self { recipe: Recipe { clues: clues.into(), ..self.recipe }, ..self }
    }

    /// The pattern of the clues. A puzzle is then minimal if no clue can go with all its images.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { recipe: Recipe { symmetry, ..self.recipe }, ..self }
    }

    /// Each board gives its first puzzle at this level. That narrows the clues that are possible,
    /// and [`PuzzleGenerator::check`] says how.
    pub fn difficulty(self, difficulty: impl Into<Option<Difficulty>>) -> Self {
        Self { recipe: Recipe { difficulty: difficulty.into(), ..self.recipe }, ..self }
    }

    /// Each board gives a minimal puzzle with at least this [`Puzzle::hardness`], from 1 to 120. It is
    /// the board's usual one if that is hard enough, and else the end of a climb from it. After
    /// 1,000,000 digs on one board the run ends with [`Error::NoPuzzle`].
    ///
    /// It does not go with clues, a symmetry, or a level below expert.
    pub fn min_hardness(self, hardness: impl Into<Option<u32>>) -> Self {
        Self { recipe: Recipe { min_hardness: hardness.into(), ..self.recipe }, ..self }
    }

    /// How [`PuzzleGenerator::write`] writes. It never changes which puzzles are made.
    pub fn layout(self, layout: PuzzleLayout) -> Self {
        Self { layout, ..self }
    }

    /// Tells whether a run can work, without starting one.
    ///
    /// # Errors
    ///
    /// Those of [`Generator::check`].
    pub fn check(&self) -> Result<(), Error> {
        self.encoder()?;
        self.plan(Meter::default()).map(drop)
    }

    /// How many workers a run starts, as for [`Generator::workers`].
    ///
    /// # Errors
    ///
    /// Those of [`PuzzleGenerator::check`].
    pub fn workers(&self) -> Result<usize, Error> {
        Ok(self.plan(Meter::default())?.0.workers())
    }

    /// The fewest bytes that [`PuzzleGenerator::write`] can write. It is exact unless a column, such
    /// as the id, varies in width.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`].
    pub fn least_output_len(&self) -> Result<u128, Error> {
        let (encoder, grid, mut shortest) = (self.encoder()?, Grid::SMALLEST, Vec::new());
        let (puzzle, measures) =
            (Puzzle::from(grid), Measures { rating: Some(Rating::NO_BLANKS), hardness: Some(0) });
        encoder.encode(&row(self.boards.skip, &puzzle, &grid, measures), &mut shortest);
        let count = self.boards.count;
        Ok(encoder.header(count).len() as u128 + u128::from(count) * shortest.len() as u128)
    }

    /// Makes the puzzles and returns them.
    ///
    /// # Errors
    ///
    /// Those of [`PuzzleGenerator::check`], and [`Error::NoPuzzle`], which is a last guard against
    /// a run that would never end.
    pub fn puzzles(&self) -> Result<Vec<SolvedPuzzle>, Error> {
        let (plan, digging) = self.plan(Meter::default())?;
        let mut all = self.boards.room_for_all(&plan)?;
        self.run(&plan, &digging, |rows, _| {
            all.extend(rows.iter().filter_map(pair));
            Ok(())
        })?;
        Ok(all)
    }

    /// Digs a puzzle of the kind asked for out of each of the caller's own grids, on the calling
    /// thread. Of the [`Generator`], only the seed applies.
    ///
    /// ```
    /// use sudoku_mill::{Generator, PuzzleGenerator};
    ///
    /// let boards = Generator::new(7).count(3);
    /// let generator = PuzzleGenerator::new(boards).clues(30..=30);
    /// assert_eq!(generator.dig(&boards.grids()?)?, generator.puzzles()?);
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`], and [`Error::NoPuzzle`] with the grid's index.
    pub fn dig(&self, grids: &[Grid]) -> Result<Vec<SolvedPuzzle>, Error> {
        /// Enough to fill the lanes, and few enough to bound what is remembered of each.
        const AT_A_TIME: usize = 64;
        let digger = Digger::new(self.boards.seed, &self.recipe)?;
        let dug = grids.chunks(AT_A_TIME).flat_map(|grids| digger.dig(grids));
        let pair = |(board, (Dug { puzzle, attempts }, &solution))| {
            Ok(SolvedPuzzle {
                puzzle: puzzle.ok_or(Error::NoPuzzle { board, attempts })?,
                solution,
            })
        };
        (0..).zip(dug.zip(grids)).map(pair).collect()
    }

    /// The same puzzles, as they are made.
    pub fn iter(&self) -> Stream<SolvedPuzzle> {
        let generator = self.clone();
        Stream::spawn(move |send| {
            let (plan, digging) = generator.plan(Meter::default())?;
            generator
                .run(&plan, &digging, |rows, _| send(rows.iter().filter_map(pair).collect()))
                .map(drop)
        })
    }

    /// Makes the puzzles and writes them from the calling thread, then flushes.
    ///
    /// # Errors
    ///
    /// Those of [`PuzzleGenerator::puzzles`], and [`Error::Io`] from the writer.
    pub fn write(&self, writer: impl Write) -> Result<Summary, Error> {
        self.write_with_progress(writer, |_| {})
    }

    /// Like [`PuzzleGenerator::write`], and calls `progress` after each batch.
    ///
    /// # Errors
    ///
    /// Those of [`PuzzleGenerator::write`].
    pub fn write_with_progress(
        &self,
        mut writer: impl Write,
        mut progress: impl FnMut(Progress),
    ) -> Result<Summary, Error> {
        let encoder = self.encoder()?;
        let (plan, digging) = self.plan(encoder.meter())?;
        let mut bytes = encoder.header(self.boards.count);
        writer.write_all(&bytes)?;
        let mut written = bytes.len() as u64;
        let dropped = self.run(&plan, &digging, |rows, so_far| {
            bytes.clear();
            rows.iter().for_each(|row| encoder.encode(row, &mut bytes));
            written += bytes.len() as u64;
            so_far.into_iter().for_each(&mut progress);
            Ok(writer.write_all(&bytes)?)
        })?;
        writer.flush()?;
        Ok(self.boards.summary(written, dropped))
    }

    fn encoder(&self) -> Result<Encoder, Error> {
        self.layout.encoder(Job::Digging, self.boards.layout.crlf)
    }

    fn plan(&self, meter: Meter) -> Result<(Plan, Digging), Error> {
        let digger = Digger::new(self.boards.seed, &self.recipe)?;
        let plan = Plan { pace: Pace::Slow, ..self.boards.plan()? };
        self.boards.ensure_memory(&plan, plan.workers() as u64 * DIGGING_BYTES)?;
        Ok((plan, Digging::new(digger, meter)))
    }

    /// Tells `listen` of the next rows, or of progress.
    fn run(
        &self,
        plan: &Plan,
        digging: &Digging,
        mut listen: impl FnMut(&[Row], Option<Progress>) -> Result<(), Error>,
    ) -> Result<Dropped, Error> {
        self.boards.run(plan, digging, |event| match event {
            Event::Progress(so_far) => listen(&[], Some(so_far)),
            Event::Boards { first, grids, products } => {
                let rows =
                    (first..).zip(grids).zip(products).map(
                        |((board, grid), product)| match product {
                            Some((puzzle, measures)) => Ok(row(board, puzzle, grid, *measures)),
                            None => Err(Error::NoPuzzle {
                                board,
                                attempts: digging.digger.most_attempts,
                            }),
                        },
                    );
                listen(&rows.collect::<Result<Vec<_>, _>>()?, None)
            }
        })
    }
}

fn row<'a>(id: u64, puzzle: &'a Puzzle, solution: &'a Grid, measures: Measures) -> Row<'a> {
    Row {
        id,
        source: 0,
        puzzle: Some(puzzle),
        solution: Some(solution),
        solution_count: Some(1),
        measures,
    }
}

fn pair(row: &Row) -> Option<SolvedPuzzle> {
    Some(SolvedPuzzle { puzzle: *row.puzzle?, solution: *row.solution? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_on_which_every_attempt_fails_ends_the_run_and_is_named() {
        let generator = PuzzleGenerator::new(Generator::new(1).skip(70).count(5));
        let mut digger = Digger::unchecked(1, &Recipe::default(), vec![17]);
        digger.most_attempts = 100;
        let (plan, digging) =
            (generator.plan(Meter::default()).unwrap().0, Digging::new(digger, Meter::default()));
        let error = generator.run(&plan, &digging, |_, _| Ok(())).unwrap_err();
        assert_eq!(
            error.to_string(),
            "board 70 of the sequence gave no such puzzle in 100 attempts"
        );
    }
}
