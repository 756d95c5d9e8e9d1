//! The library's options as the values of flags.

use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sudoku_mill::internals::Spelled;
use sudoku_mill::{
    Blank, Column, Difficulty, Distinct, Error, Format, Method, PuzzleFormat, Symmetry,
};

pub trait Choice: Spelled + Display + FromStr<Err = Error> + Send + Sync {
    /// For each of [`Spelled::ALL`].
    const HELP: &[&str];

    fn parser() -> impl TypedValueParser<Value = Self> {
        assert_eq!(Self::ALL.len(), Self::HELP.len(), "every value has its help");
        let values = Self::ALL.iter().zip(Self::HELP);
        let values = values.map(|(value, &help)| PossibleValue::new(value.spelling()).help(help));
        PossibleValuesParser::new(values).try_map(|name| name.parse())
    }
}

impl Choice for Method {
    const HELP: &[&str] = &[
        "A random search for each board, slightly biased",
        "Exactly uniform, in constant memory, and free to skip",
    ];
}

impl Choice for Distinct {
    const HELP: &[&str] = &[
        "Those with the same 81 cells",
        "Also relabelled, transposed, or with rows or columns moved",
    ];
}

impl Choice for Format {
    const HELP: &[&str] = &[
        "Nine lines of nine digits, then an empty line: 163 bytes",
        "81 digits on a line: 82 bytes",
        "The boxes drawn in +, - and |, for people: 339 bytes",
        "81 columns, under the header r1c1,...,r9c9: 162 bytes",
        "One column, solution",
        "An object on each line, with the key solution",
        "One list of such objects",
        "One column of strings, solution",
        "A NumPy array of uint8 with shape (N, 9, 9)",
    ];
}

impl Choice for PuzzleFormat {
    const HELP: &[&str] = &[
        "A header, then the columns",
        "The same with tabs",
        "The columns, as a JSON object on each line",
        "One JSON list of such objects",
        "The columns, with boards as strings: the one for data frames",
        "uint8 with shape (N, 2, 9, 9): the puzzle, then its solution",
        "The puzzle alone on a line; for solve, the solution",
        "The same in nine lines",
        "The same with its boxes drawn",
        "For people: the puzzle, its steps in words, and its solution",
    ];
}

impl Choice for Column {
    const HELP: &[&str] = &[
        "From 0: the place in the seed's sequence, the input or the copies",
        "The puzzle's 81 cells",
        "Its solution, or the smallest of several",
        "Its number of clues",
        "Its number of solutions",
        "On Sudoku Explainer 1.2.1's scale; 4.5 means 4.5 or more",
        "easy, medium, hard or expert",
        "0 below a rating of 4.5, and about 170 for the hardest known",
        "For augment: the place of the copy's source in the input, from 0",
        "The same text for all disguises of a puzzle, and for no other",
        "81 numbers: 0 for a clue, then 1, 2, 3 as the steps fill blanks",
        "Its steps as JSON: technique, rating, place or remove, because, house",
    ];
}

impl Choice for Blank {
    const HELP: &[&str] = &["A dot", "A zero"];
}

impl Choice for Symmetry {
    const HELP: &[&str] = &[
        "No pattern",
        "The same after a half turn",
        "The same after a quarter turn",
        "The same left to right",
        "The same top to bottom",
    ];
}

impl Choice for Difficulty {
    const HELP: &[&str] =
        &["Rated up to 1.2", "Rated 1.5 to 2.3", "Rated 2.5 to 4.4", "Rated 4.5 or more"];
}
