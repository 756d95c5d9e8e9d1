//! The names that the library's choices have in flags and in JSON.

use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sudoku_mill::{Blank, Column, Difficulty, Distinct, Format, Method, PuzzleFormat, Symmetry};

use super::say;

pub trait Choice: Copy + PartialEq + Send + Sync + 'static {
    /// Each value, its name, and its help.
    const ALL: &[(Self, &str, &str)];

    fn name(self) -> &'static str {
        Self::ALL.iter().find(|(value, ..)| *value == self).expect("every value has a name").1
    }

    /// For a format: warns if the path's extension is the name of another that is offered.
    fn warn_unless_fits(self, offered: &[(Self, &str, &str)], path: &Path) {
        let extension = path.extension().unwrap_or_default();
        let is_other = |(value, name, _): &&(Self, &str, _)| {
            *value != self && extension.eq_ignore_ascii_case(name)
        };
        if let Some((_, other, _)) = offered.iter().find(is_other) {
            let (path, format) = (path.display(), self.name());
            say(format_args!(
                "warning: {path} gets the {format} format; for {other}, use --format {other}"
            ));
        }
    }

    fn parser() -> impl TypedValueParser<Value = Self> {
        Self::parser_among(Self::ALL)
    }

    fn parser_among(
        offered: &[(Self, &'static str, &'static str)],
    ) -> impl TypedValueParser<Value = Self> {
        let names = offered.iter().map(|&(_, name, help)| PossibleValue::new(name).help(help));
        PossibleValuesParser::new(names).map(|given| {
            Self::ALL.iter().find(|(_, name, _)| *name == given).expect("clap checks the name").0
        })
    }
}

impl Choice for Method {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Backtrack, "backtrack", "A random search for each board, slightly biased"),
        (Self::Uniform, "uniform", "Exactly uniform, in constant memory, and free to skip"),
    ];
}

impl Choice for Distinct {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Exact, "exact", "Those with the same 81 cells"),
        (Self::Symmetry, "symmetry", "Also relabelled, transposed, or with rows or columns moved"),
    ];
}

impl Choice for Format {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Grid, "grid", "Nine lines of nine digits, then an empty line"),
        (Self::Line, "line", "81 digits on a line"),
        (Self::Csv, "csv", "A header, then 81 columns"),
        (Self::Npy, "npy", "A NumPy array of uint8 with shape (N, 9, 9)"),
    ];
}

impl Choice for PuzzleFormat {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Csv, "csv", "A header, then the columns"),
        (Self::Jsonl, "jsonl", "The columns, as a JSON object on each line"),
        (Self::Line, "line", "One board alone, on a line"),
        (Self::Grid, "grid", "One board alone, in nine lines"),
        (Self::Npy, "npy", "A NumPy array of uint8 with shape (N, 2, 9, 9)"),
    ];
}

impl Choice for Column {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Id, Self::Id.name(), "The place in the input, or in the seed's sequence, from 0"),
        (Self::Puzzle, Self::Puzzle.name(), "The puzzle's 81 cells"),
        (Self::Solution, Self::Solution.name(), "Its solution, or the smallest of several"),
        (Self::Clues, Self::Clues.name(), "Its number of clues"),
        (Self::SolutionCount, Self::SolutionCount.name(), "Its number of solutions"),
        (Self::Rating, Self::Rating.name(), "On Sudoku Explainer's scale; 4.5 means 4.5 or more"),
        (Self::Difficulty, Self::Difficulty.name(), "easy, medium, hard or expert"),
        (Self::Hardness, Self::Hardness.name(), "0 below a rating of 4.5, to about 180"),
    ];
}

impl Choice for Blank {
    const ALL: &[(Self, &str, &str)] = &[(Self::Dot, ".", "A dot"), (Self::Zero, "0", "A zero")];
}

impl Choice for Symmetry {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::None, "none", "No pattern"),
        (Self::Rotate180, "rotate180", "The same after a half turn"),
        (Self::Rotate90, "rotate90", "The same after a quarter turn"),
        (Self::Mirror, "mirror", "The same left to right"),
        (Self::Flip, "flip", "The same top to bottom"),
    ];
}

impl Choice for Difficulty {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Easy, "easy", "Rated up to 1.2"),
        (Self::Medium, "medium", "Rated 1.5 to 2.3"),
        (Self::Hard, "hard", "Rated 2.5 to 4.4"),
        (Self::Expert, "expert", "Rated 4.5 or more"),
    ];
}
