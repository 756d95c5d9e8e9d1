//! Which puzzles can be asked for, so that no run spins for ever.
//!
//! Every board must give a puzzle, so the bounds come from the worst grids and not from the mean.
//! Some grids have no puzzle at all a little below them. `benches/README.md` has the measurements.

use std::ops::RangeInclusive;

use super::Recipe;
use super::symmetry::Symmetry;
use crate::count::spelled_span;
use crate::error::{Error, invalid};
use crate::puzzle::rate::{Difficulty, Rating};

/// McGuire, Tugemann and Civario proved that no proper puzzle has fewer.
pub(crate) const FEWEST_CLUES: u8 = 17;

const MOST_CLUES: u8 = 80;

/// Every climb to this was seen to end. Most to 160 did not.
pub const MOST_HARDNESS: u32 = 120;

/// Full ratings in tenths, each beside the most clues with which it can be asked for. The rarest come
/// once in about 100,000 attempts. Those that are not here come less often still, or do not exist.
const RATINGS_BY_CLUES: [(u8, &[u8]); 6] = [
    (70, &[12]),
    (40, &[15, 20, 42, 44, 45, 56, 66, 71]),
    (36, &[17, 23, 25, 26, 28, 30, 32, 34, 46, 57, 67, 68, 72]),
    (30, &[36, 38, 40, 62, 65, 69, 70, 73, 76, 77, 78, 83, 84, 85]),
    (28, &[74, 75, 82, 88, 89, 90]),
    (26, &[47, 50, 52, 54, 58, 59, 79, 80, 86, 87]),
];

/// From this many clues on, a puzzle may need only the last cells of houses, which is rated 1.0.
const NEARLY_FULL: u8 = 66;

impl Symmetry {
    /// The full ratings in tenths that puzzles with this many clues, or minimal ones, are sure to reach.
    fn ratings(self, clues: Option<u8>) -> Vec<u8> {
        let as_with = match (self, clues) {
            (Self::Rotate90, None) => return vec![12, 15, 20],
            (Self::Rotate90, Some(clues)) => clues.max(NEARLY_FULL - 1),
            (Self::None, None) => 26,
            (_, None) => 28,
            (_, Some(clues)) => clues,
        };
        let rows = RATINGS_BY_CLUES.iter().filter(|&&(most, _)| as_with <= most);
        let lowest = (as_with >= NEARLY_FULL).then_some(10);
        rows.flat_map(|(_, ratings)| ratings.iter().copied()).chain(lowest).collect()
    }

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

    /// Every one of the `targets` must be able to reach some rating of the range.
    pub(super) fn check_rating(&self, targets: &[u8]) -> Result<(), Error> {
        let Some(asked) = &self.rating else { return Ok(()) };
        if self.difficulty.is_some() {
            return Err(
                invalid!("" [rating] " and " [difficulty] " both choose a level: give one"),
            );
        } else if self.min_hardness.is_some() {
            return Err(invalid!("" [rating] " does not go with " [min_hardness] ""));
        } else if asked.is_empty() {
            return Err(invalid!("" [rating] " must start with its smaller end"));
        }
        let (first, last) = (asked.start().tenths(), asked.end().tenths());
        let distance = |&tenths: &u8| (tenths.abs_diff(tenths.clamp(first, last)), tenths);
        let all_clues = targets.iter().copied().map(Some).chain(targets.is_empty().then_some(None));
        let mut nearest = Vec::from_iter(
            all_clues
                .filter_map(|clues| self.symmetry.ratings(clues).into_iter().min_by_key(distance)),
        );
        if nearest.iter().all(|tenths| (first..=last).contains(tenths)) {
            return Ok(());
        }
        if first < last {
            nearest.extend([first, last]);
        }
        nearest.sort_unstable();
        let nearest =
            Rating::from_tenths(nearest[0])..=Rating::from_tenths(nearest[nearest.len() - 1]);
        let (asked, nearest) = (spelled_span(asked), spelled_span(&nearest));
        let reason = format!(
            "{asked} is too rare to be reached, or does not exist; the nearest that works is {nearest}"
        );
        Err(match (self.symmetry, &self.clues) {
            (Symmetry::None, None) => invalid!("" [rating] " {reason}"),
            (Symmetry::None, Some(_)) => invalid!("with these " [clues] ", " [rating] " {reason}"),
            (_, None) => invalid!("with this " [symmetry] ", " [rating] " {reason}"),
            (_, Some(_)) => {
                invalid!("with these " [clues] " and this " [symmetry] ", " [rating] " {reason}")
            }
        })
    }

    /// The numbers of clues to draw from, which are none for minimal puzzles.
    pub(super) fn targets(&self) -> Result<Vec<u8>, Error> {
        let Some(asked) = &self.clues else { return Ok(Vec::new()) };
        let symmetry = self.symmetry;
        // How many clues a rating allows is checked with the rating.
        let level = self.difficulty.or(self.rating.as_ref().map(|_| Difficulty::Easy));
        let possible = level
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
        if self.rating.is_some() {
            return Err(invalid!("with a " [rating] ", " [clues] " {reason}"));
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
