//! Rates a puzzle on the scale of Sudoku Explainer, up to 4.5.
//!
//! The rating is the lowest step such that the rules up to that step, applied until none applies,
//! solve the puzzle. That needs no order of moves, so the [`fast`] rater, which applies many at
//! once, must agree with the plain one beside it. Seeded puzzles depend on these meanings.
//!
//! A *house* is a row, column or box, and a *line* is a row or column. A *direct* rule places one
//! digit, and keeps none of the eliminations that showed it.
//!
//! | step | rule |
//! |---|---|
//! | 1.0 | The last empty cell of a house. |
//! | 1.2, 1.5 | Hidden single: in a box; in a line. |
//! | 1.7 | Direct pointing: a digit's places in a box lie on one line, and another box on that line has just one place for it off the line. |
//! | 2.0, 2.5 | Direct hidden pair; triple: two (three) digits have just two (three) places in a house between them, and another digit has just one place there outside those. |
//! | 2.3 | Naked single. |
//! | 2.6, 2.8 | Pointing; claiming. |
//! | 3.0, 3.2, 3.4 | Naked pair; X-wing; hidden pair. |
//! | 3.6, 3.8, 4.0 | Naked triple; swordfish; hidden triple. |
//! | 4.2, 4.4 | XY-wing; XYZ-wing. |
//! | 4.5 | Those are not enough. |
//!
//! Direct claiming (1.9) is left out, as a lower step always places the same digit.

pub(super) mod fast;
pub(crate) mod hardness;
pub(crate) mod ladder;
mod locked;
pub(super) mod patterns;
#[cfg(test)]
pub(super) mod plain;
mod subsets;
#[cfg(test)]
mod tests;

use std::fmt;

use super::Puzzle;
use crate::error::{Error, invalid};
use crate::spelling::spell;

/// How hard a puzzle is, from 0.0 for a board with no blanks. [`Puzzle::rating`] stops at 4.5, which
/// there means "4.5 or more", and [`Puzzle::full_rating`] goes on to 11.9.
///
/// It is the step, on Sudoku Explainer's scale, of the hardest technique that the puzzle needs. As
/// text it has one decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(u8);

/// A band of ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// Up to 1.2: hidden singles in boxes.
    Easy,
    /// 1.5 to 2.3: all singles, and simple patterns that lead straight to one.
    Medium,
    /// 2.5 to 4.4: pencil marks, up to XYZ-wings.
    Hard,
    /// 4.5 or more.
    Expert,
}

spell!(Difficulty {
    Easy = "easy" => "Rated up to 1.2",
    Medium = "medium" => "Rated 1.5 to 2.3",
    Hard = "hard" => "Rated 2.5 to 4.4",
    Expert = "expert" => "Rated 4.5 or more",
});

impl Rating {
    pub(crate) const NO_BLANKS: Self = Self(0);
    /// That of a puzzle which the ladder's rules do not solve.
    pub(crate) const HIGHEST: Self = Self(45);

    pub(crate) const fn from_tenths(tenths: u8) -> Self {
        Self(tenths)
    }

    /// The rating times ten: 26 for 2.6.
    pub const fn tenths(self) -> u8 {
        self.0
    }

    /// The level that it falls in.
    pub fn difficulty(self) -> Difficulty {
        let levels = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];
        levels.into_iter().find(|level| self <= level.highest()).unwrap_or(Difficulty::Expert)
    }
}

impl Difficulty {
    fn highest(self) -> Rating {
        match self {
            Self::Easy => Rating(12),
            Self::Medium => Rating(23),
            Self::Hard => Rating(44),
            Self::Expert => Rating::HIGHEST,
        }
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> Self {
        Self::from(rating.0) / 10.0
    }
}

impl std::str::FromStr for Rating {
    type Err = Error;

    /// Reads a number with at most one decimal, such as `7.2` or `9`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (whole, decimal) = text.split_once('.').unwrap_or((text, "0"));
        let is_plain = !whole.is_empty() && decimal.len() == 1 && !whole.starts_with('+');
        let tenths = format!("{whole}{decimal}").parse().ok().filter(|_| is_plain);
        tenths
            .map(Self)
            .ok_or_else(|| invalid!("{text:?} is not a rating with one decimal, such as 7.2"))
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}", self.0 / 10, self.0 % 10))
    }
}

/// The puzzle must have exactly one solution.
pub(crate) fn rate(puzzle: &Puzzle) -> Rating {
    fast::rate(puzzle, Rating::HIGHEST)
}

/// The same as comparing its rating's level, but it tries no rule above that level.
pub(super) fn is_at(puzzle: &Puzzle, level: Difficulty) -> bool {
    match level {
        Difficulty::Expert => fast::is_expert(puzzle),
        _ => fast::rate(puzzle, level.highest()).difficulty() == level,
    }
}
