//! Which puzzles can be asked for, so that no run spins for ever.
//!
//! Every board must give a puzzle, so the bounds come from the worst grids and not from the mean.
//! Some grids have no puzzle at all a little below them. `benches/README.md` has the measurements.

use std::ops::RangeInclusive;

use super::Recipe;
use super::symmetry::Symmetry;
use crate::error::{Error, invalid};
use crate::puzzle::rate::Difficulty;

/// McGuire, Tugemann and Civario proved that no proper puzzle has fewer.
pub(crate) const FEWEST_CLUES: u8 = 17;

const MOST_CLUES: u8 = 80;

/// Every climb to this was seen to end. Most to 160 did not.
pub const MOST_HARDNESS: u32 = 120;

impl Symmetry {
    fn fewest_clues(self) -> u8 {
        match self {
            Self::None => 21,
            Self::Rotate180 => 26,
            Self::Mirror | Self::Flip => 28,
            Self::Rotate90 => 32,
        }
    }

    /// The clues that can be asked for beside a level. Minimal puzzles come at every level.
    fn clues_at(self, level: Difficulty) -> Option<RangeInclusive<u8>> {
        let fewest = match self {
            Self::None => 24,
            Self::Rotate180 => 28,
            Self::Mirror | Self::Flip => 30,
            // It has so few patterns that a grid may have no harder puzzle with a given count.
            Self::Rotate90 if level > Difficulty::Easy => return None,
            Self::Rotate90 => 32,
        };
        Some(match level {
            Difficulty::Easy => fewest..=MOST_CLUES,
            Difficulty::Medium => fewest..=40,
            Difficulty::Hard | Difficulty::Expert => fewest..=36,
        })
    }
}

impl Recipe {
    pub(super) fn check_hardness(&self) -> Result<(), Error> {
        let Some(hardness) = self.min_hardness else { return Ok(()) };
        Err(if !(1..=MOST_HARDNESS).contains(&hardness) {
            invalid!("" [min_hardness] " can be from 1 to {MOST_HARDNESS}")
        } else if self.clues.is_some() {
            invalid!("" [min_hardness] " gives minimal puzzles, so it does not go with " [clues] "")
        } else if self.symmetry != Symmetry::None {
            invalid!("" [min_hardness] " moves single clues, so it needs " [symmetry] " none")
        } else if self.difficulty.is_some_and(|level| level < Difficulty::Expert) {
            invalid!(
                "" [min_hardness] " gives expert puzzles, so it does not go with a lower " [difficulty] ""
            )
        } else {
            return Ok(());
        })
    }

    /// The numbers of clues to draw from, which are none for minimal puzzles.
    pub(super) fn targets(&self) -> Result<Vec<u8>, Error> {
        let Some(asked) = &self.clues else { return Ok(Vec::new()) };
        let symmetry = self.symmetry;
        let possible = self
            .difficulty
            .map_or(Some(symmetry.fewest_clues()..=MOST_CLUES), |level| symmetry.clues_at(level));
        let Some(possible) = possible else {
            return Err(invalid!(
                "at this " [difficulty] " and with this " [symmetry]
                ", only minimal puzzles are possible: leave out " [clues] ""
            ));
        };
        let targets = Vec::from_iter(asked.clone().filter(|&clues| symmetry.allows(clues)));
        if possible.contains(asked.start()) && possible.contains(asked.end()) && !targets.is_empty()
        {
            return Ok(targets);
        }
        let mut reason = format!("can be from {} to {}", possible.start(), possible.end());
        if symmetry == Symmetry::Rotate90 {
            reason += ", in counts of 4k or 4k + 1";
        }
        if *asked.start() < FEWEST_CLUES {
            reason += &format!(
                "; no puzzle with one solution and fewer than {FEWEST_CLUES} clues exists"
            );
        }
        Err(match (symmetry, self.difficulty) {
            (Symmetry::None, None) => invalid!("" [clues] " {reason}"),
            (Symmetry::None, Some(_)) => invalid!("at this " [difficulty] ", " [clues] " {reason}"),
            (_, None) => invalid!("with this " [symmetry] ", " [clues] " {reason}"),
            (_, Some(_)) => {
                invalid!("at this " [difficulty] " and with this " [symmetry] ", " [clues] " {reason}")
            }
        })
    }
}
