//! The library's options as the values of flags.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sudoku_mill::internals::Spelled;
use sudoku_mill::{
    Blank, Column, Difficulty, Distinct, Error, Format, Method, PuzzleFormat, Symmetry,
};

use super::{say, tips};

/// Kinds of file that people ask for by their extension, and that no format is.
const FOREIGN_KINDS: [&str; 6] = ["gz", "json", "npz", "parquet", "xlsx", "zip"];

pub trait Choice: Spelled + Display + FromStr<Err = Error> + Send + Sync {
    /// For each of [`Spelled::ALL`].
    const HELP: &[&str];

    /// For a format: warns if the path's extension promises something else.
    fn warn_unless_fits(self, path: &Path) {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let warning = format!("warning: {} gets the {self} format", path.display());
        if extension.parse().is_ok_and(|other: Self| other != self) {
            say(format_args!("{warning}; for {extension}, use --format {extension}"));
        } else if FOREIGN_KINDS.contains(&&*extension) {
            say(format_args!("{warning}, and is not a real .{extension} file"));
            if extension == "gz" {
                say(format_args!(
                    "  tip: to compress it, use -o - | gzip > {}",
                    tips::quoted(&path.to_string_lossy())
                ));
            }
        }
    }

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
        "81 columns, under the header r1c1,...,r9c9: 162 bytes",
        "A NumPy array of uint8 with shape (N, 9, 9); not with --crlf",
        "The boxes drawn in +, - and |, for people: 339 bytes",
    ];
}

impl Choice for PuzzleFormat {
    const HELP: &[&str] = &[
        "A header, then the columns",
        "The columns, as a JSON object on each line",
        "One board alone, on a line",
        "One board alone, in nine lines",
        "A NumPy array of uint8 with shape (N, 2, 9, 9); a blank is 0",
        "One board alone, with its boxes drawn",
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
