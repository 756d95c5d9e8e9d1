//! The record of a run, from which its bytes can be checked and rebuilt.
//!
//! The keys come in the order of the fields. Both are promises to users.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::{Serialize, Serializer};
use sudoku_mill::{
    Blank, Column, Difficulty, Distinct, Format, Generator, Method, PuzzleFormat, Summary, Symmetry,
};

/// Everything that decides the bytes of a run.
#[derive(Serialize)]
pub struct Recipe {
    pub count: u64,
    /// Many JSON readers round numbers past 2^53.
    pub seed: Text<u64>,
    pub skip: u64,
    pub method: Text<Method>,
    pub distinct: Text<Distinct>,
    pub format: AnyFormat,
    pub first_digit: Option<u8>,
    pub crlf: bool,
    /// `None` for the main job.
    #[serde(flatten)]
    pub puzzles: Option<PuzzleOptions>,
}

#[derive(Serialize)]
pub struct PuzzleOptions {
    pub clues: Option<String>,
    pub symmetry: Text<Symmetry>,
    pub difficulty: Option<Text<Difficulty>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_hardness: Option<u32>,
    pub columns: Option<Text<Columns>>,
    pub blank: Text<Blank>,
    pub no_header: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum AnyFormat {
    Boards(Text<Format>),
    Puzzles(Text<PuzzleFormat>),
}

pub struct Columns(pub Vec<Column>);

/// A value that JSON holds as the text of its flag.
#[derive(Clone, Copy)]
pub struct Text<T>(pub T);

#[derive(Serialize)]
struct Manifest<'a> {
    version: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<&'a str>,
    #[serde(flatten)]
    recipe: &'a Recipe,
    bytes: u64,
    sha256: &'a str,
    seconds: f64,
    args: Vec<String>,
}

impl Recipe {
    pub fn generator(&self) -> Generator {
        let generator = Generator::new(self.seed.0).method(self.method.0).distinct(self.distinct.0);
        generator.count(self.count).skip(self.skip).first_digit(self.first_digit).crlf(self.crlf)
    }

    pub fn manifest(&self, summary: &Summary, sha256: &str, time: Duration) -> String {
        let manifest = Manifest {
            version: env!("CARGO_PKG_VERSION"),
            command: self.command(),
            recipe: self,
            bytes: summary.bytes,
            sha256,
            seconds: time.as_micros() as f64 / 1e6,
            args: self.args(),
        };
        serde_json::to_string_pretty(&manifest).expect("every key is a string") + "\n"
    }

    fn command(&self) -> Option<&'static str> {
        self.puzzles.as_ref().map(|_| "puzzles")
    }

    /// Defaults are spelled out, so that the list reads the same to anyone.
    fn args(&self) -> Vec<String> {
        let mut args = Args(self.command().into_iter().map(String::from).collect());
        args.value("--count", Some(self.count));
        args.value("--seed", Some(self.seed));
        args.value("--skip", Some(self.skip));
        args.value("--method", Some(self.method));
        args.value("--distinct", Some(self.distinct));
        args.value("--format", Some(self.format));
        args.value("--first-digit", self.first_digit);
        args.switch("--crlf", self.crlf);
        if let Some(puzzles) = &self.puzzles {
            args.value("--clues", puzzles.clues.as_ref());
            args.value("--symmetry", Some(puzzles.symmetry));
            args.value("--difficulty", puzzles.difficulty);
            args.value("--min-hardness", puzzles.min_hardness);
            args.value("--columns", puzzles.columns.as_ref());
            args.value("--blank", Some(puzzles.blank));
            args.switch("--no-header", puzzles.no_header);
        }
        args.0
    }
}

struct Args(Vec<String>);

impl Args {
    fn value(&mut self, flag: &str, value: Option<impl Display>) {
        self.0.extend(value.into_iter().flat_map(|value| [flag.into(), value.to_string()]));
    }

    fn switch(&mut self, flag: &str, is_on: bool) {
        self.0.extend(is_on.then(|| flag.into()));
    }
}

impl AnyFormat {
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Boards(Text(Format::Npy)) | Self::Puzzles(Text(PuzzleFormat::Npy)))
    }
}

impl Display for AnyFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boards(format) => format.fmt(f),
            Self::Puzzles(format) => format.fmt(f),
        }
    }
}

impl Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Column::to_string)).join(","))
    }
}

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
