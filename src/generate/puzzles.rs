//! The public way to make puzzles.

use std::ops::RangeInclusive;

use super::digging::Digging;
use super::generator::{Generator, Summary};
use super::plan::{Dropped, Event, Plan};
use crate::board::grid::Grid;
use crate::board::split::Split;
use crate::error::Error;
use crate::parallel::pipeline::Pace;
use crate::parallel::stream::Stream;
use crate::puzzle::Puzzle;
use crate::puzzle::dig::symmetry::Symmetry;
use crate::puzzle::dig::{Digger, Recipe};
use crate::puzzle::rate::{Difficulty, Rating};
use crate::read::Storage;
use crate::write::encoder::Encoder;
use crate::write::formats::{PuzzleFormat, Rows};
use crate::write::layout::{PuzzleLayout, Subject};
use crate::write::output::{Output, Progress};
use crate::write::row::Row;
use crate::write::sink::{Contents, Sinks};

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
    /// In place of the recipe's own level.
    levels: Vec<Difficulty>,
    layout: PuzzleLayout,
}

impl PuzzleGenerator {
    /// Makes minimal puzzles, from which no clue can go, and writes them as CSV.
    pub fn new(boards: Generator) -> Self {
        Self {
            boards,
            recipe: Recipe::default(),
            levels: Vec::new(),
            layout: PuzzleLayout::new(PuzzleFormat::Csv),
        }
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
        self.difficulties(difficulty.into())
    }

    /// The boards of the sequence get these levels in turn, and each the puzzle that a run at its
    /// level alone gives it. A level named twice gets two shares. A dropped repeat may skip a turn.
    pub fn difficulties(self, levels: impl IntoIterator<Item = Difficulty>) -> Self {
        Self { levels: levels.into_iter().collect(), ..self }
    }

    /// Each board gives its first puzzle whose [`Puzzle::full_rating`] is in this range.
    ///
    /// The range must have a rating of 9.0 or less that the clues and the symmetry can reach. If it has
    /// none, [`PuzzleGenerator::check`] names the nearest that works. It does not go with a difficulty or
    /// a hardness.
    ///
    /// ```
    /// use sudoku_mill::{Generator, PuzzleGenerator, Rating};
    ///
    /// let x_wing: Rating = "3.2".parse()?;
    /// let dug = PuzzleGenerator::new(Generator::new(42)).rating(x_wing..=x_wing).puzzles()?[0];
    /// assert_eq!(dug.puzzle.full_rating(), Some(x_wing));
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn rating(self, rating: impl Into<Option<RangeInclusive<Rating>>>) -> Self {
        Self { recipe: Recipe { rating: rating.into(), ..self.recipe }, ..self }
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
        self.plan(Some(self.encoder()?), None).map(drop)
    }

    /// How many workers a run starts, as for [`Generator::workers`].
    ///
    /// # Errors
    ///
    /// Those of [`PuzzleGenerator::check`].
    pub fn workers(&self) -> Result<usize, Error> {
        Ok(self.plan(None, None)?.0.workers())
    }

    /// The fewest bytes that [`PuzzleGenerator::write`] can write to one plain writer. It is exact
    /// unless a column, such as the id, varies in width. For Parquet it is 0.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`].
    pub fn least_output_len(&self) -> Result<u128, Error> {
        let (encoder, grid, mut shortest) = (self.encoder()?, Grid::SMALLEST, Rows::default());
        let puzzle = Puzzle::from(grid);
        let facts = encoder.meter.facts(&puzzle, &grid);
        encoder.encode(&Row::solved(self.boards.skip, &puzzle, &grid, &facts), &mut shortest);
        Ok(encoder.envelope().file_len(self.boards.count, shortest.bytes.len()))
    }

    /// Makes the puzzles and returns them.
    ///
    /// # Errors
    ///
    /// Those of [`PuzzleGenerator::check`], and [`Error::NoPuzzle`], which is a last guard against
    /// a run that would never end.
    pub fn puzzles(&self) -> Result<Vec<SolvedPuzzle>, Error> {
        let (plan, digging) = self.plan(None, None)?;
        let mut all = self.boards.room_for_all(&plan)?;
        self.run(&plan, &digging, &mut all, |all, _, row| all.extend(pair(row)), |_, _| Ok(()))?;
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
        let (digging, mut all) = (Digging::new(self.diggers()?, None), Vec::new());
        for (first, grids) in (0..).step_by(AT_A_TIME).zip(grids.chunks(AT_A_TIME)) {
            let mut results = Vec::new();
            digging.dig(first, grids, &|_| true, |index, dug| results.push((index, dug)));
            results.sort_by_key(|&(index, _)| index);
            for (index, dug) in results {
                let failure =
                    Error::NoPuzzle { board: first + index as u64, attempts: dug.attempts };
                all.push(SolvedPuzzle {
                    puzzle: dug.puzzle.ok_or(failure)?,
                    solution: grids[index],
                });
            }
        }
        Ok(all)
    }

    /// The same puzzles, as they are made.
    pub fn iter(&self) -> Stream<SolvedPuzzle> {
        let generator = self.clone();
        Stream::spawn(move |send| {
            let (plan, digging) = generator.plan(None, None)?;
            let add = |piece: &mut Vec<_>, _, row: &Row| piece.extend(pair(row));
            generator
                .run(&plan, &digging, &mut Vec::new(), add, |piece, _| send(std::mem::take(piece)))
                .map(drop)
        })
    }

    /// Makes the puzzles and writes them from the calling thread, then flushes.
    ///
    /// # Errors
    ///
    /// Those of [`PuzzleGenerator::puzzles`], and [`Error::Io`] from the writer.
    pub fn write<'a>(&self, output: impl Into<Output<'a>>) -> Result<Summary, Error> {
        self.write_to(output.into())
    }

    fn write_to(&self, output: Output) -> Result<Summary, Error> {
        let encoder = self.encoder()?;
        let (plan, digging) = self.plan(Some(self.encoder()?), output.split.as_ref())?;
        let contents = Contents {
            format: encoder.format.definition(),
            envelope: encoder.envelope(),
            count: Some(self.boards.count),
            row_length: None,
            kept: Storage::default(),
        };
        let mut sinks = Sinks::open(output, &contents, plan.workers())?;
        let mut parts = vec![Rows::default(); sinks.parts.len()];
        let encode =
            |parts: &mut Vec<Rows>, part: usize, row: &Row| encoder.encode(row, &mut parts[part]);
        let dropped = self.run(&plan, &digging, &mut parts, encode, |parts, so_far| {
            for (rows, sink) in parts.iter_mut().zip(&mut sinks.parts) {
                sink.write(rows)?;
                rows.clear();
            }
            (sinks.progress)(so_far);
            Ok(())
        })?;
        Ok(self.boards.summary(sinks.finish(&plan.counts())?, dropped))
    }

    fn encoder(&self) -> Result<Encoder, Error> {
        self.layout.encoder(Subject::Dug, self.boards.crlf, None)
    }

    fn diggers(&self) -> Result<Vec<Digger>, Error> {
        let levels =
            self.levels.iter().copied().map(Some).chain(self.levels.is_empty().then_some(None));
        levels
            .map(|difficulty| {
                Digger::new(self.boards.seed, &Recipe { difficulty, ..self.recipe.clone() })
            })
            .collect()
    }

    fn plan(
        &self,
        encoder: Option<Encoder>,
        split: Option<&Split>,
    ) -> Result<(Plan, Digging), Error> {
        let diggers = self.diggers()?;
        let plan = Plan { pace: Pace::Slow, ..self.boards.plan(split)? };
        self.boards.ensure_memory(&plan, plan.workers() as u64 * DIGGING_BYTES)?;
        Ok((plan, Digging::new(diggers, encoder)))
    }

    /// Has `add` put each row into `rows`, with its part, and calls `end_batch` after each batch.
    fn run<Kept>(
        &self,
        plan: &Plan,
        digging: &Digging,
        rows: &mut Kept,
        add: impl Fn(&mut Kept, usize, &Row),
        mut end_batch: impl FnMut(&mut Kept, Progress) -> Result<(), Error>,
    ) -> Result<Dropped, Error> {
        self.boards.run(plan, digging, |event| match event {
            Event::Progress(so_far) => end_batch(rows, so_far),
            Event::Boards { first, part, grids, products } => {
                for ((board, grid), product) in (first..).zip(grids).zip(products) {
                    let Some((puzzle, facts)) = product else {
                        return Err(Error::NoPuzzle {
                            board,
                            attempts: digging.diggers[0].most_attempts,
                        });
                    };
                    add(rows, part, &Row::solved(board, puzzle, grid, facts));
                }
                Ok(())
            }
        })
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
            (generator.plan(None, None).unwrap().0, Digging::new(vec![digger], None));
        let error =
            generator.run(&plan, &digging, &mut (), |(), _, _| {}, |(), _| Ok(())).unwrap_err();
        assert_eq!(
            error.to_string(),
            "board 70 of the sequence gave no such puzzle in 100 attempts"
        );
    }
}
