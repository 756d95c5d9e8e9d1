//! The names that the options have in flags and in JSON, as `Display` and `FromStr`.

use std::fmt;
use std::str::FromStr;

use crate::{
    Blank, Column, Compression, Difficulty, Distinct, Error, Format, Method, PuzzleFormat,
    Symmetry, Technique,
};

/// An enum of options, each with its one name.
pub trait Spelled: Copy + PartialEq + 'static {
    /// Every option, in the order in which they are listed to users.
    const ALL: &[Self];

    /// Its name.
    fn spelling(self) -> &'static str;
}

fn parse<T: Spelled>(text: &str) -> Result<T, Error> {
    T::ALL.iter().copied().find(|option| option.spelling() == text).ok_or_else(|| {
        let names = Vec::from_iter(T::ALL.iter().map(|option| option.spelling()));
        Error::setting(&[], format!("{text:?} is not one of {}", names.join(", ")))
    })
}

macro_rules! spell {
    ($($options:ty { $($option:ident = $name:expr),+ })+) => {$(
        impl Spelled for $options {
            const ALL: &[Self] = &[$(Self::$option),+];

            fn spelling(self) -> &'static str {
                match self { $(Self::$option => $name),+ }
            }
        }

        impl fmt::Display for $options {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.spelling())
            }
        }

        impl FromStr for $options {
            type Err = Error;

            /// Reads the name that the command line and `Display` use.
            fn from_str(text: &str) -> Result<Self, Error> {
                parse(text)
            }
        }
    )+};
}

spell! {
    Method { Backtrack = "backtrack", Uniform = "uniform" }
    Distinct { Exact = "exact", Symmetry = "symmetry" }
    Compression { Gzip = "gzip", Zstd = "zstd" }
    Format {
        Grid = "grid", Line = "line", Pretty = "pretty", Csv = "csv", Tsv = "tsv", Jsonl = "jsonl",
        Json = "json", Parquet = "parquet", Npy = "npy"
    }
    PuzzleFormat {
        Csv = "csv", Tsv = "tsv", Jsonl = "jsonl", Json = "json", Parquet = "parquet", Npy = "npy",
        Line = "line", Grid = "grid", Pretty = "pretty", Steps = "steps"
    }
    Technique {
        FullHouse = "full_house", HiddenSingle = "hidden_single", NakedSingle = "naked_single",
        DirectPointing = "direct_pointing", DirectHiddenPair = "direct_hidden_pair",
        DirectHiddenTriple = "direct_hidden_triple", Pointing = "pointing", Claiming = "claiming",
        NakedPair = "naked_pair", XWing = "x_wing", HiddenPair = "hidden_pair",
        NakedTriple = "naked_triple", Swordfish = "swordfish", HiddenTriple = "hidden_triple",
        XyWing = "xy_wing", XyzWing = "xyz_wing", Contradiction = "contradiction", Guess = "guess"
    }
    Blank { Dot = ".", Zero = "0" }
    Symmetry {
        None = "none", Rotate180 = "rotate180", Rotate90 = "rotate90", Mirror = "mirror", Flip = "flip"
    }
    Difficulty { Easy = "easy", Medium = "medium", Hard = "hard", Expert = "expert" }
    Column {
        Id = Self::Id.name(),
        Puzzle = Self::Puzzle.name(),
        Solution = Self::Solution.name(),
        Clues = Self::Clues.name(),
        SolutionCount = Self::SolutionCount.name(),
        Rating = Self::Rating.name(),
        Difficulty = Self::Difficulty.name(),
        Hardness = Self::Hardness.name(),
        Source = Self::Source.name(),
        Canonical = Self::Canonical.name(),
        Order = Self::Order.name(),
        Steps = Self::Steps.name()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names<T: Spelled + fmt::Display + FromStr<Err = Error>>() -> String {
        assert!(
            T::ALL
                .iter()
                .all(|option| option.to_string().parse::<T>().is_ok_and(|again| again == *option))
        );
        "other".parse::<T>().err().unwrap().to_string().replace("\"other\" is not one of ", "")
    }

    #[test]
    fn every_option_has_the_name_of_its_flag_and_comes_back_from_it() {
        assert_eq!(names::<Method>(), "backtrack, uniform");
        assert_eq!(names::<Distinct>(), "exact, symmetry");
        assert_eq!(names::<Format>(), "grid, line, pretty, csv, tsv, jsonl, json, parquet, npy");
        assert_eq!(
            names::<PuzzleFormat>(),
            "csv, tsv, jsonl, json, parquet, npy, line, grid, pretty, steps"
        );
        assert_eq!(names::<Blank>(), "., 0");
        assert_eq!(names::<Symmetry>(), "none, rotate180, rotate90, mirror, flip");
        assert_eq!(names::<Difficulty>(), "easy, medium, hard, expert");
        let columns = "id, puzzle, solution, clues, solution_count, rating, difficulty, hardness, source, \
             canonical, order, steps";
        assert_eq!(names::<Column>(), columns);
    }
}
