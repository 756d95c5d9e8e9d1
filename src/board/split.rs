//! Divides grids among the parts of a dataset, so that no part has another's grid in any disguise.
//!
//! ```text
//! draw(grid)          mix(signature(grid) XOR KEY) / 2^64, from 0 to 1, which no symmetry changes
//!
//! generated boards    |------------ train ------------|- valid -|- test -|   fixed: 0.8, 0.1, 0.1
//! records from files  |---- train ---->          <-- valid --<-- test ---|   as wide as the shares
//! ```
//!
//! A generator can leave grids out, so there a part with a *known name* has a fixed *home* on that line,
//! whatever its number. A user's file must be divided whole, so there the homes stretch to the shares.
//! Parts with other names are laid end to end, the largest first and equal ones by name.
//!
//! All that is fixed for every release. It does not matter in which order the parts are given, or
//! whether the shares are 80 and 20, 4 and 1, or 0.8 and 0.2.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use super::grid::Grid;
use super::symmetry::signature::{self, Signature};
use crate::count::parse_count;
use crate::error::{Error, invalid};
use crate::rng::{GOLDEN_STEP, mix};

const KEY: u64 = GOLDEN_STEP;

const MOST_PARTS: usize = 100;

/// A part with a smaller share of the whole would take too long to fill.
const SMALLEST_SHARE: u64 = 1_000_000;

/// The index of a part, in the order in which they were given.
pub(crate) type Part = u8;

/// The part of a generated board whose home is not being written.
pub(crate) const NO_PART: Part = Part::MAX;

/// The known names of the homes for training, validation and testing, in their order on the line.
const HOME_NAMES: [&[&str]; 3] =
    [&["train", "training"], &["valid", "val", "validation", "dev"], &["test", "testing"]];

/// The home of each tenth of the line.
const HOME_OF_TENTH: [usize; 10] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2];

/// The named parts of a dataset, and their shares or counts.
///
/// A record's part depends on its solution's class under symmetry, so no two parts of one split ever
/// have a grid in common, in any disguise. The *known names*, in any letter case, promise more. They are
/// `train` or `training`; `valid`, `val`, `validation` or `dev`; and `test` or `testing`.
///
/// - No generated training set shares a grid with any generated validation or test set, whatever the
///   seeds and the numbers. See [`Split::home_of`].
/// - Records from files are all placed, by [`Split::part_of`]. A training set and a test set are then
///   apart if their two shares come to at most the whole. Generated ones count as 80% and 10%.
///
/// With other names, two runs only agree if their shares are the same.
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
#[derive(Clone, Debug)]
pub struct Split {
    parts: Vec<(String, u64)>,
    total: u64,
    /// Where each share ends when they are laid end to end, and whose it is.
    ends: Vec<(u64, Part)>,
    /// With known names, the part in each home.
    homes: Option<[Part; 3]>,
    /// Whether each number was written as a count would be.
    has_counts: bool,
}

impl PartialEq for Split {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Eq for Split {}

impl Split {
    /// Up to 100 parts. A name is letters, digits, `-` and `_`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`] for a bad or repeated name, two names for one home, a mix of known
    /// names and others, or a share of 0. With other names, a share must be a millionth of the whole.
    pub fn new<Name: Into<String>>(
        parts: impl IntoIterator<Item = (Name, u64)>,
    ) -> Result<Self, Error> {
        let parts: Vec<(String, u64)> =
            parts.into_iter().map(|(name, share)| (name.into(), share)).collect();
        let total = parts.iter().try_fold(0, |total: u64, (_, share)| total.checked_add(*share));
        let (Some(total), 1..=MOST_PARTS) = (total, parts.len()) else {
            return Err(invalid!(
                "a split has from 1 to {MOST_PARTS} parts, with shares below 2^64 in all"
            ));
        };
        check_names(&parts)?;
        let homes = homes_of(&parts)?;
        let is_too_small = |share: u64| {
            share == 0 || homes.is_none() && share.saturating_mul(SMALLEST_SHARE) < total
        };
        if let Some((name, _)) = parts.iter().find(|(_, share)| is_too_small(*share)) {
            return Err(invalid!(
                "the share of {name:?} must be at least a millionth of the whole"
            ));
        }
        let mut order = Vec::from_iter(0..parts.len());
        order.sort_by_key(|&part| {
            (home_named(&parts[part].0), Reverse(parts[part].1), &parts[part].0)
        });
        let ends = order.iter().scan(0, |end, &part| {
            *end += parts[part].1;
            Some((*end, part as Part))
        });
        Ok(Self { ends: ends.collect(), parts, total, homes, has_counts: true })
    }

    /// All the known names, in small letters.
    pub fn known_names() -> impl Iterator<Item = &'static str> {
        HOME_NAMES.into_iter().flatten().copied()
    }

    /// Whether its parts have known names.
    pub fn has_known_names(&self) -> bool {
        self.homes.is_some()
    }

    /// Whether it is one part with a known name, such as `test`. That can be generated alone, and
    /// [`Generator::skip`](crate::Generator::skip) then counts its own boards.
    pub fn is_one_part(&self) -> bool {
        self.has_known_names() && self.parts.len() == 1
    }

    /// The sum of its numbers. With that for a generator's count, each part gets just its own number.
    /// `None` if they were written as shares, such as `0.9` or `90%`, or left out.
    ///
    /// ```
    /// let split: sudoku_mill::Split = "train=1M,test=10k".parse()?;
    /// assert_eq!(split.counts(split.total().unwrap()), [1_000_000, 10_000]);
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn total(&self) -> Option<u64> {
        self.has_counts.then_some(self.total)
    }

    /// The names of the parts, as they were given.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parts.iter().map(|(name, _)| name.as_str())
    }

    /// The part that a generated board goes to, as an index into [`Split::names`]. With known names it
    /// never depends on the numbers, and is `None` if the board's home is not among the parts. With other
    /// names it is [`Split::part_of`].
    pub fn home_of(&self, grid: &Grid) -> Option<usize> {
        Some(self.home_with(Signature::of(grid))).filter(|&part| part != NO_PART).map(usize::from)
    }

    /// The part that a record from a file goes to if this is its solution, as an index into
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

    /// About how many boards must be generated for this many to have their home in a part.
    pub(crate) fn grids_for(&self, part: usize, count: u64) -> u64 {
        let (own, all) = match self.homes {
            Some(homes) => (
                HOME_OF_TENTH.iter().filter(|&&home| usize::from(homes[home]) == part).count()
                    as u64,
                10,
            ),
            None => (self.parts[part].1, self.total),
        };
        (u128::from(count) * u128::from(all)).div_ceil(own.into()).try_into().unwrap_or(u64::MAX)
    }

    /// The fast twin of [`Split::part_of`].
    pub(crate) fn fill_parts(&self, grids: &[Grid], parts: &mut Vec<Part>) {
        parts.clear();
        signature::each(grids, |signature| parts.push(self.part_with(signature)));
    }

    /// The fast twin of [`Split::home_of`].
    pub(crate) fn fill_homes(&self, grids: &[Grid], parts: &mut Vec<Part>) {
        parts.clear();
        signature::each(grids, |signature| parts.push(self.home_with(signature)));
    }

    #[inline]
    fn part_with(&self, signature: Signature) -> Part {
        let draw = draw(signature, self.total);
        self.ends[self.ends.partition_point(|&(end, _)| end <= draw)].1
    }

    #[inline]
    fn home_with(&self, signature: Signature) -> Part {
        match self.homes {
            Some(homes) => homes[HOME_OF_TENTH[draw(signature, 10) as usize]],
            None => self.part_with(signature),
        }
    }
}

/// A grid's draw on a line of this length, rounded down.
#[inline]
fn draw(Signature(signature): Signature, length: u64) -> u64 {
    ((u128::from(mix(signature ^ KEY)) * u128::from(length)) >> 64) as u64
}

fn check_names(parts: &[(String, u64)]) -> Result<(), Error> {
    for (index, (name, _)) in parts.iter().enumerate() {
        let is_allowed = |symbol: char| symbol.is_ascii_alphanumeric() || "-_".contains(symbol);
        if name.is_empty() || !name.chars().all(is_allowed) {
            return Err(invalid!("a part's name is letters, digits, - and _, and {name:?} is not"));
        }
        // Some file systems do not tell capitals from small letters.
        if parts[..index].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
            return Err(invalid!("the part {name:?} is named twice"));
        }
    }
    Ok(())
}

fn home_named(name: &str) -> Option<usize> {
    HOME_NAMES.iter().position(|names| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
}

/// The part in each home, or `None` if no name is known.
fn homes_of(parts: &[(String, u64)]) -> Result<Option<[Part; 3]>, Error> {
    let mut names = parts.iter().map(|(name, _)| name);
    let Some(known) = names.clone().find(|name| home_named(name).is_some()) else {
        return Ok(None);
    };
    let mut homes = [NO_PART; 3];
    for (part, name) in (0..).zip(&mut names) {
        let Some(home) = home_named(name) else {
            return Err(invalid!(
                "{known:?} has a fixed home and {name:?} has none, so they do not go together: use only \
                 train, valid and test, or only other names"
            ));
        };
        if let Some((first, _)) = parts.get(usize::from(std::mem::replace(&mut homes[home], part)))
        {
            return Err(invalid!(
                "{first:?} and {name:?} are two names for one home: keep one of them, or use only other \
                 names, such as fold1 and fold2"
            ));
        }
    }
    Ok(Some(homes))
}

/// A share is held in billionths.
const UNIT: u128 = 1_000_000_000;

/// Reads a number with up to nine decimals, and perhaps a `%`.
fn parse_share(text: &str) -> Option<u128> {
    let text = text.trim_end_matches('%');
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = format!("{whole}{fraction:0<9}");
    let is_number =
        !text.is_empty() && fraction.len() <= 9 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_number)
}

impl FromStr for Split {
    type Err = Error;

    /// Reads `train=80,valid=10,test=10`. A number may be a count such as `10k`, or have up to nine
    /// decimals or a `%`. One known name may stand alone, as in `test`.
    fn from_str(text: &str) -> Result<Self, Error> {
        if home_named(text.trim()).is_some() {
            return Ok(Self { has_counts: false, ..Self::new([(text.trim(), 1)])? });
        }
        let expected = || {
            invalid!(
                "expected names with their numbers, such as train=80,valid=10,test=10, or one of those names"
            )
        };
        let (mut parts, mut has_counts) = (Vec::new(), true);
        for part in text.split(',') {
            let (name, number) = part.split_once('=').ok_or_else(expected)?;
            let count = parse_count(number.trim()).ok();
            has_counts &= count.is_some();
            let share = count.map(|count| u128::from(count) * UNIT).or(parse_share(number.trim()));
            parts.push((name.trim(), share.ok_or_else(expected)?));
        }
        let mut unit = UNIT;
        while parts.iter().any(|(_, share)| share % unit != 0) {
            unit /= 10;
        }
        let parts = parts
            .into_iter()
            .map(|(name, share)| (name, (share / unit).try_into().unwrap_or(u64::MAX)));
        Ok(Self { has_counts, ..Self::new(parts)? })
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
    fn no_disguise_spelling_or_number_changes_a_home() {
        let mut rng = TestRng::new(35);
        let grids = Vec::from_iter((0..5_000).map(|_| rng.grid()));
        let disguised = Vec::from_iter(grids.iter().map(|grid| rng.equivalent(grid)));
        let [usual, other, alone] =
            ["train=80,valid=10,test=10", "Training=1,DEV=7k,testing=3", "test"]
                .map(|text| text.parse::<Split>().unwrap());
        let mut homes = Vec::new();
        other.fill_homes(&disguised, &mut homes);
        for (grid, home) in grids.iter().zip(homes) {
            assert_eq!(
                (usual.part_of(grid), usual.home_of(grid)),
                (home.into(), Some(home.into()))
            );
            assert_eq!(alone.home_of(grid), (home == 2).then_some(0));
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
            ("fold1", "expected names"),
            ("train,test", "expected names"),
            ("train=9,holdout=1", "only other names"),
            ("train=8,val=1,DEV=1", "two names for one home"),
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
