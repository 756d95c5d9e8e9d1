//! Divides grids among the parts of a dataset, so that no part has another's grid in any disguise.
//!
//! ```text
//! draw(grid)   mix(signature(grid) XOR KEY) / 2^64, which no symmetry changes
//! part(grid)   lay the shares end to end on 0..1, the largest first and equal ones by name;
//!              the part on which the draw falls
//! ```
//!
//! That is fixed for every release. So it does not matter in which order the parts are given, or
//! whether the shares are 80 and 20, 4 and 1, or 0.8 and 0.2.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use super::grid::Grid;
use super::symmetry::signature::{self, Signature};
use crate::error::Error;
use crate::rng::{GOLDEN_STEP, mix};

const KEY: u64 = GOLDEN_STEP;

const MOST_PARTS: usize = 100;

/// A part with a smaller share of the whole would take too long to fill.
const SMALLEST_SHARE: u64 = 1_000_000;

/// The index of a part, in the order in which they were given.
pub(crate) type Part = u8;

/// The named parts of a dataset, and their shares.
///
/// A record's part depends only on the shares and on its solution's class under symmetry. So with the
/// same shares, no two parts ever have a grid in common, whatever the seed, the file or the disguise.
///
/// ```
/// use sudoku_mill::{Generator, Output, Split, Verifier};
///
/// let split: Split = "train=90,test=10".parse()?;
/// let (mut train, mut test) = (Vec::new(), Vec::new());
/// Generator::new(1).count(1000).write(Output::split(split.clone(), [&mut train, &mut test]))?;
/// assert_eq!(Verifier::new().verify([("test", Ok(&test[..]))])?.boards, 100);
///
/// let grid = Generator::new(2).grids()?[0];
/// assert_eq!(split.part_of(&grid), split.part_of(&grid.minlex()));
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    parts: Vec<(String, u64)>,
    total: u64,
    /// Where each share ends when they are laid end to end, and whose it is.
    ends: Vec<(u64, Part)>,
}

impl Split {
    /// Up to 100 parts. A name is letters, digits, `-` and `_`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`] for a bad or repeated name, or a share under a millionth of the whole.
    pub fn new<Name: Into<String>>(
        parts: impl IntoIterator<Item = (Name, u64)>,
    ) -> Result<Self, Error> {
        let parts: Vec<(String, u64)> =
            parts.into_iter().map(|(name, share)| (name.into(), share)).collect();
        let refuse = |reason: String| Err(Error::setting(&[], reason));
        let total = parts.iter().try_fold(0, |total: u64, (_, share)| total.checked_add(*share));
        let (Some(total), 1..=MOST_PARTS) = (total, parts.len()) else {
            return refuse(format!(
                "a split has from 1 to {MOST_PARTS} parts, with shares below 2^64 in all"
            ));
        };
        for (index, (name, share)) in parts.iter().enumerate() {
            let is_allowed = |symbol: char| symbol.is_ascii_alphanumeric() || "-_".contains(symbol);
            if name.is_empty() || !name.chars().all(is_allowed) {
                return refuse(format!(
                    "a part's name is letters, digits, - and _, and {name:?} is not"
                ));
            }
            // Some file systems do not tell capitals from small letters.
            if parts[..index].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
                return refuse(format!("the part {name:?} is named twice"));
            }
            if *share == 0 || share.saturating_mul(SMALLEST_SHARE) < total {
                return refuse(format!(
                    "the share of {name:?} must be at least a millionth of the whole"
                ));
            }
        }
        let mut order = Vec::from_iter(0..parts.len());
        order.sort_by_key(|&part| (Reverse(parts[part].1), &parts[part].0));
        let ends = order.iter().scan(0, |end, &part| {
            *end += parts[part].1;
            Some((*end, part as Part))
        });
        Ok(Self { ends: ends.collect(), parts, total })
    }

    /// The names of the parts, as they were given.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parts.iter().map(|(name, _)| name.as_str())
    }

    /// The part of a grid, and of every puzzle that has it for its solution, as an index into
    /// [`Split::names`].
    pub fn part_of(&self, grid: &Grid) -> usize {
        self.part_with(Signature::of(grid)).into()
    }

    /// How many of `count` generated boards or puzzles each part gets. What the whole numbers leave
    /// goes to the largest remainders, and of equal ones to the first.
    pub fn counts(&self, count: u64) -> Vec<u64> {
        let exact = |part: usize| u128::from(count) * u128::from(self.parts[part].1);
        let mut order = Vec::from_iter(0..self.parts.len());
        let mut counts =
            Vec::from_iter(order.iter().map(|&part| (exact(part) / u128::from(self.total)) as u64));
        order.sort_by_key(|&part| Reverse(exact(part) % u128::from(self.total)));
        let left = count - counts.iter().sum::<u64>();
        order[..left as usize].iter().for_each(|&part| counts[part] += 1);
        counts
    }

    /// About how many grids it takes for so many to fall in a part.
    pub(crate) fn grids_for(&self, part: usize, count: u64) -> u64 {
        let grids =
            (u128::from(count) * u128::from(self.total)).div_ceil(self.parts[part].1.into());
        grids.try_into().unwrap_or(u64::MAX)
    }

    /// The fast twin of [`Split::part_of`].
    pub(crate) fn fill_parts(&self, grids: &[Grid], parts: &mut Vec<Part>) {
        parts.clear();
        signature::each(grids, |signature| parts.push(self.part_with(signature)));
    }

    #[inline]
    fn part_with(&self, Signature(signature): Signature) -> Part {
        let draw = ((u128::from(mix(signature ^ KEY)) * u128::from(self.total)) >> 64) as u64;
        self.ends[self.ends.partition_point(|&(end, _)| end <= draw)].1
    }
}

impl FromStr for Split {
    type Err = Error;

    /// Reads `train=80,valid=10,test=10`. A share may have up to nine decimals, or a `%`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let part = |part: &str| {
            let (name, share) = part.split_once('=')?;
            let share = share.trim().trim_end_matches('%');
            let (whole, fraction) = share.split_once('.').unwrap_or((share, ""));
            let digits = format!("{whole}{fraction:0<9}");
            let is_number = !share.is_empty()
                && fraction.len() <= 9
                && digits.bytes().all(|byte| byte.is_ascii_digit());
            Some((name.trim().to_owned(), digits.parse::<u64>().ok().filter(|_| is_number)?))
        };
        let expected = "expected names with their shares, such as train=80,valid=10,test=10";
        let mut parts: Vec<_> = text
            .split(',')
            .map(part)
            .collect::<Option<_>>()
            .ok_or(Error::setting(&[], expected))?;
        for _decimal in 0..9 {
            if parts.iter().all(|(_, share)| share % 10 == 0) {
                parts.iter_mut().for_each(|(_, share)| *share /= 10);
            }
        }
        Self::new(parts)
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.parts.iter().map(|(name, share)| format!("{name}={share}"));
        f.write_str(&Vec::from_iter(parts).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn no_disguise_order_or_scale_changes_a_part() {
        let mut rng = TestRng::new(32);
        let grids = Vec::from_iter((0..5_000).map(|_| rng.grid()));
        let disguised = Vec::from_iter(grids.iter().map(|grid| rng.equivalent(grid)));
        let [split, other] =
            ["a=80,b=10,c=10", "c=0.1,a=.8,b=0.10"].map(|text| text.parse::<Split>().unwrap());
        let mut parts = Vec::new();
        other.fill_parts(&disguised, &mut parts);
        for (grid, part) in grids.iter().zip(parts) {
            assert_eq!(split.names().nth(split.part_of(grid)), other.names().nth(part.into()));
        }
    }

    #[test]
    fn counts_go_by_largest_remainder() {
        let counts = |text: &str, count| text.parse::<Split>().unwrap().counts(count);
        assert_eq!(counts("a=80,b=10,c=10", 1000), [800, 100, 100]);
        assert_eq!(counts("a=80,b=10,c=10", 7), [5, 1, 1]);
        assert_eq!(counts("a=1,b=1,c=1", 10), [4, 3, 3]);
        assert_eq!(
            counts("a=1,b=2", 10_u64.pow(18)),
            [333_333_333_333_333_333, 666_666_666_666_666_667]
        );
    }

    #[test]
    fn each_kind_of_bad_split_has_its_cause() {
        for (text, cause) in [
            ("train", "expected names"),
            ("a=1,b=-1", "expected names"),
            ("a=1,b=", "expected names"),
            ("a=1,../b=1", "letters, digits"),
            ("a=1,A=1", "named twice"),
            ("a=1,b=0", "at least a millionth"),
            ("a=9999999,b=1", "at least a millionth"),
        ] {
            assert!(text.parse::<Split>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
