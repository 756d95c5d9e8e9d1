//! The `puzzles` command.

use std::path::PathBuf;

use sudoku_mill::internals::Subject;
use sudoku_mill::{Error, Generator, Output, PuzzleFormat, PuzzleGenerator, Summary, Symmetry};

use crate::cli::choice::Choice;
use crate::cli::dataset::Product;
use crate::cli::manifest::Manifest;
use crate::cli::options::{Dataset, Details, Digging, headings};
use crate::cli::{Failure, extension};

const EXAMPLES: &str = "\
Examples:
  sudoku-mill puzzles -c 10k --clues 24-30 --difficulty hard -o hard.csv
  sudoku-mill puzzles -c 1M --split train=90,test=10 -o 'data/{split}.parquet'
  sudoku-mill puzzles -c 1k --columns puzzle,solution,steps -o steps.jsonl
  sudoku-mill puzzles -c 1 --symmetry rotate180 --format pretty -o -";

const NOTES: &str = "\
Every puzzle has exactly one solution: the board that the main job gives for the same options. \
So two runs with one seed share their solutions. To keep sets apart, use --split.";

#[derive(clap::Args)]
#[command(before_long_help = EXAMPLES, after_long_help = NOTES)]
pub struct Args {
    #[command(flatten)]
    digging: Digging,
    /// The pattern of the clues
    #[arg(long, value_name = "S", value_parser = Symmetry::parser(), help_heading = headings::PUZZLES)]
    symmetry: Option<Symmetry>,
    #[command(flatten)]
    dataset: Dataset,
    /// The file, or - for stdout [default: a new puzzles.csv]
    ///
    /// Its extension picks the format. The default's extension follows --format, and a file of that
    /// name is never replaced.
    #[arg(short, long, value_name = "PATH", help_heading = headings::OUTPUT)]
    output: Option<PathBuf>,
    #[command(flatten)]
    details: Details,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let output = self.output.clone().map_or_else(|| self.default_output(), Ok)?;
        let format = extension::format(self.details.format, &output)?.unwrap_or(PuzzleFormat::Csv);
        self.dataset.write(&output, &Puzzles { args: self, format })
    }

    /// The name is so common that a file which has it may well be the user's own.
    fn default_output(&self) -> Result<PathBuf, Failure> {
        let name = match self.details.format.unwrap_or(PuzzleFormat::Csv) {
            format if format.has_columns() || format == PuzzleFormat::Npy => {
                format!("puzzles.{format}")
            }
            _ => "puzzles.txt".into(),
        };
        if std::fs::symlink_metadata(&name).is_ok() && self.dataset.writing.split.is_none() {
            return Err(Failure::Usage(format!(
                "{name} exists, and is only replaced if you name it\n  \
                 tip: use -o {name} to replace it, or -o - to print the puzzles"
            )));
        }
        Ok(name.into())
    }
}

struct Puzzles<'a> {
    args: &'a Args,
    format: PuzzleFormat,
}

impl Puzzles<'_> {
    fn generator(&self, boards: Generator) -> PuzzleGenerator {
        let Args { digging, symmetry, details, .. } = self.args;
        digging
            .generator(boards)
            .symmetry(symmetry.unwrap_or_default())
            .layout(details.layout(self.format))
    }
}

impl Product for Puzzles<'_> {
    const COMMAND: Option<&'static str> = Some("puzzles");
    const NOUN: &'static str = "puzzle";

    fn binary_format(&self) -> Option<String> {
        matches!(self.format, PuzzleFormat::Npy | PuzzleFormat::Parquet)
            .then(|| self.format.to_string())
    }

    fn checked_len(&self, boards: Generator) -> Result<u128, Error> {
        let puzzles = self.generator(boards);
        puzzles.check().and_then(|()| puzzles.least_output_len())
    }

    fn write(&self, boards: Generator, output: Output) -> Result<Summary, Error> {
        self.generator(boards).write(output)
    }

    fn describe(&self, manifest: &mut Manifest) {
        let Args { digging, symmetry, details, .. } = self.args;
        manifest.text("clues", digging.clues.as_ref().map(crate::cli::numbers::spelled_span));
        manifest.text("symmetry", Some(symmetry.unwrap_or_default()));
        manifest.list("difficulty", &digging.difficulty);
        manifest.number("min_hardness", digging.min_hardness);
        details.describe(self.format, Subject::Dug, manifest);
    }
}
