//! Puzzles: solving them, digging them out of grids, and rating them. No threads and no files.
//!
//! [`solve`] and [`dig`] both keep one [`search`] in work, which has a puzzle in every vector lane.
//! [`rate`] solves as a person would, and [`full`] goes on where that stops.
//! [`steps`] explains how, and [`copies`] disguises a puzzle.

mod candidates;
mod cell_set;
pub(crate) mod copies;
pub(crate) mod dig;
pub(crate) mod full;
pub(crate) mod rate;
mod search;
pub(crate) mod solve;
pub(crate) mod steps;

use std::fmt;
use std::str::FromStr;

use self::dig::{Digger, Recipe};
use self::rate::Rating;
use self::solve::{Pick, Solutions};
use crate::board::grid::{Cells, Grid};
use crate::board::rules;
use crate::error::GridError;
use crate::platform::simd::best_level;

/// 81 cells, each a clue or a blank. It may have any number of solutions, and its clues may clash.
///
/// As text it is 81 characters, with `.` for a blank.
///
/// ```
/// use sudoku_mill::{Generator, Puzzle};
///
/// let grid = Generator::new(42).grids()?[0];
/// let puzzle: Puzzle = grid.to_string().replace('5', "0").parse()?;
/// assert_eq!((puzzle.clues(), puzzle.count_solutions(2)), (72, 1));
/// assert_eq!(puzzle.solve(), Some(grid));
/// assert!(puzzle.to_string().starts_with(".74328619"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Puzzle(Cells);

impl Puzzle {
    /// The cells row by row: a clue's digit, or 0 for a blank.
    pub fn cells(&self) -> &[u8; 81] {
        &self.0
    }

    /// The nine rows, top to bottom.
    pub fn rows(&self) -> &[[u8; 9]; 9] {
        self.0.as_chunks().0.try_into().expect("81 cells are nine rows of nine")
    }

    /// The minimal puzzle that a [`PuzzleGenerator`](crate::PuzzleGenerator) with this seed digs out
    /// of this grid. For other kinds, and for many grids, see
    /// [`PuzzleGenerator::dig`](crate::PuzzleGenerator::dig).
    ///
    /// ```
    /// use sudoku_mill::{Grid, Puzzle};
    ///
    /// let grid = Grid::from_rank(2026)?;
    /// let puzzle = Puzzle::dig(&grid, 7);
    /// assert_eq!((puzzle.count_solutions(2), puzzle.solve()), (1, Some(grid)));
    /// assert!(puzzle.clues() < 30 && puzzle.rows().as_flattened() == puzzle.cells());
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn dig(grid: &Grid, seed: u64) -> Self {
        let dug = Digger::unchecked(seed, &Recipe::default(), Vec::new()).dig(&[*grid]);
        dug[0].puzzle.expect("every grid has a minimal puzzle")
    }

    /// Wraps cells that are known to be from 0 to 9.
    pub(crate) fn from_digits(cells: Cells) -> Self {
        Self(cells)
    }

    /// A bit for each cell that is not blank.
    pub(crate) fn clue_cells(&self) -> u128 {
        const EACH_BYTE: u64 = u64::MAX / 255;
        // A digit carries into its byte's top bit, and a product gathers those in the top byte.
        let clues = |eight: &[u8; 8]| {
            let tops = (u64::from_le_bytes(*eight) + 0x7F * EACH_BYTE) & (0x80 * EACH_BYTE);
            tops.wrapping_mul(0x0002_0408_1020_4081) >> 56
        };
        let eights = self.0.as_chunks().0.iter();
        eights.rfold(u128::from(self.0[80] != 0), |later, eight| {
            later << 8 | u128::from(clues(eight))
        })
    }

    /// How many cells are not blank.
    pub fn clues(&self) -> usize {
        self.0.iter().map(|&cell| u8::from(cell != 0)).sum::<u8>().into()
    }

    /// The solution, or of several the smallest, read as an 81-digit number.
    pub fn solve(&self) -> Option<Grid> {
        Self::solve_all(&[*self], 2)[0].smallest
    }

    /// The number of solutions, or `limit` if there are more.
    pub fn count_solutions(&self, limit: u64) -> u64 {
        Self::solve_picking(&[*self], limit, Pick::Any)[0].count
    }

    /// Solves many puzzles on the calling thread, and counts the solutions of each up to `limit`.
    ///
    /// Each vector lane takes a puzzle, so this is several times as fast as one at a time. A few
    /// hundred keep the lanes busy.
    pub fn solve_all(puzzles: &[Self], limit: u64) -> Vec<Solutions> {
        Self::solve_picking(puzzles, limit, Pick::Smallest)
    }

    pub(crate) fn solve_picking(puzzles: &[Self], limit: u64, pick: Pick) -> Vec<Solutions> {
        let mut results = solve::solve_all(best_level(), puzzles, limit.max(2), pick);
        if limit < 2 {
            results.iter_mut().for_each(|result| result.count = result.count.min(limit));
        }
        results
    }

    /// How hard it is for a person, unless it has no solution or several.
    ///
    /// ```
    /// use sudoku_mill::{Difficulty, Generator, Puzzle};
    ///
    /// let grid = Generator::new(42).grids()?[0];
    /// let rating = grid.to_string().replace('5', ".").parse::<Puzzle>()?.rating().unwrap();
    /// assert_eq!((rating.to_string(), rating.difficulty()), ("1.0".into(), Difficulty::Easy));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rating(&self) -> Option<Rating> {
        (self.count_solutions(2) == 1).then(|| rate::rate(self))
    }

    /// Sudoku Explainer 1.2.1's rating of its [canonical](Puzzle::canonical) form, up to 11.9, unless it
    /// has no solution or several. Below 4.5 it is its [`Puzzle::rating`].
    ///
    /// Most puzzles take well under a millisecond, and the hardest known take seconds.
    ///
    /// ```
    /// use sudoku_mill::{Generator, PuzzleGenerator};
    ///
    /// let puzzle = PuzzleGenerator::new(Generator::new(42)).min_hardness(80).puzzles()?[0].puzzle;
    /// assert_eq!(puzzle.rating(), Some("4.5".parse()?));
    /// assert!(puzzle.full_rating() > Some("8.0".parse()?));
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn full_rating(&self) -> Option<Rating> {
        self.only_solution().map(|solution| full::of(self, &solution, rate::rate(self)))
    }

    /// How far it is beyond the rules of the [`Rating`], unless it has no solution or several.
    ///
    /// It is 0 for a puzzle rated below 4.5. For any other it counts the wrong candidates that are
    /// left once those rules run out, and that singles, pointing and claiming cannot refute if they
    /// are tried. It is this crate's own measure. The hardest known puzzles have about 170.
    ///
    /// ```
    /// use sudoku_mill::{Generator, PuzzleGenerator};
    ///
    /// let dug = PuzzleGenerator::new(Generator::new(42)).min_hardness(80).puzzles()?[0];
    /// assert!(dug.puzzle.hardness() >= Some(80));
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn hardness(&self) -> Option<u32> {
        self.only_solution().map(|solution| rate::hardness::of(self, &solution))
    }

    /// A form that all its disguises share and no other puzzle has, unless it has no solution or
    /// several. It is its smallest image under the symmetries that take its solution to
    /// [minlex](Grid::minlex) form, with a blank smaller than any digit.
    ///
    /// ```
    /// use sudoku_mill::{Grid, Puzzle};
    ///
    /// let grid = Grid::from_rank(2026)?;
    /// let puzzle = Puzzle::dig(&grid, 7);
    /// let relabelled = Puzzle::try_from(puzzle.cells().map(|digit| (10 - digit) % 10))?;
    /// assert_eq!(relabelled.canonical(), puzzle.canonical());
    /// assert_eq!(puzzle.canonical().unwrap().solve(), Some(grid.minlex()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn canonical(&self) -> Option<Self> {
        self.only_solution().map(|solution| self.canonical_with(&solution))
    }

    /// `solution` must be its only one.
    pub(crate) fn canonical_with(&self, solution: &Grid) -> Self {
        Self(solution.smallest_images(&self.0).0)
    }

    fn only_solution(&self) -> Option<Grid> {
        let Solutions { count, smallest } = Self::solve_picking(&[*self], 2, Pick::Any)[0];
        smallest.filter(|_| count == 1)
    }

    /// Why a puzzle with this many solutions is not a proper one.
    pub(crate) fn flaw(&self, solutions: u64) -> Option<GridError> {
        match solutions {
            0 => Some(rules::check_clues(&self.0).err().unwrap_or(GridError::NoSolution)),
            1 => None,
            _ => Some(GridError::SeveralSolutions),
        }
    }
}

impl TryFrom<[u8; 81]> for Puzzle {
    type Error = GridError;

    /// Takes 81 cells, row by row, with 0 for a blank.
    #[inline]
    fn try_from(cells: [u8; 81]) -> Result<Self, GridError> {
        if cells.iter().fold(0, |largest, &cell| largest.max(cell)) <= 9 {
            return Ok(Self(cells));
        }
        let cell = cells.iter().take_while(|&&cell| cell <= 9).count() as u8;
        Err(GridError::OutOfRange { row: cell / 9 + 1, column: cell % 9 + 1 })
    }
}

impl From<Grid> for Puzzle {
    fn from(grid: Grid) -> Self {
        Self(grid.into())
    }
}

impl From<Puzzle> for [u8; 81] {
    fn from(puzzle: Puzzle) -> Self {
        puzzle.0
    }
}

impl FromStr for Puzzle {
    type Err = GridError;

    /// Reads 81 cells. A blank is `0`, `.`, `_`, `-`, `*`, `?`, `x` or `X`. White space is ignored.
    fn from_str(text: &str) -> Result<Self, GridError> {
        rules::cells_from_text(text).map(Self)
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = |&cell| if cell == 0 { '.' } else { char::from(b'0' + cell) };
        f.pad(&self.0.iter().map(symbol).collect::<String>())
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Puzzle({self})")
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRng;

    #[test]
    fn the_clue_cells_are_those_with_a_digit() {
        let mut rng = TestRng::new(34);
        for puzzle in (0..1_000).map(|trial| rng.puzzle(trial % 82, false)) {
            let clues = (0..81).filter(|&cell| puzzle.cells()[cell] != 0);
            assert_eq!(puzzle.clue_cells(), clues.map(|cell| 1 << cell).sum());
        }
    }
}
