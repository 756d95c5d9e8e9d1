//! The `puzzles` command.

use std::path::PathBuf;

use sudoku_mill::internals::{Extension, Subject};
use sudoku_mill::{
    Error, Generator, Output, PuzzleFormat, PuzzleGenerator, Split, Summary, Symmetry,
};

use super::dataset::Product;
use crate::cli::args::choice::Choice;
use crate::cli::args::numbers;
use crate::cli::args::options::{Dataset, Details, Digging, headings};
use crate::cli::messages::failure::Failure;
use crate::cli::output::extension;
use crate::cli::output::manifest::Manifest;

const EXAMPLES: &str = "\
Examples:
  sudoku-mill puzzles -c 10k --clues 24-30 --difficulty hard -o hard.csv
  sudoku-mill puzzles --split train=1M,test=10k -o 'data/{split}.parquet'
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
        let name = format!(
            "puzzles.{}",
            Extension::usual(self.details.format.unwrap_or(PuzzleFormat::Csv))
        );
        let is_one_file = self.dataset.writing.split.as_ref().is_none_or(Split::is_one_part);
        if std::fs::symlink_metadata(&name).is_ok() && is_one_file {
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

    fn checked_len(&self, boards: Generator) -> Result<u128, Error> {
        let puzzles = self.generator(boards);
        puzzles.check().and_then(|()| puzzles.least_output_len())
    }

    fn write(&self, boards: Generator, output: Output) -> Result<Summary, Error> {
        self.generator(boards).write(output)
    }

    fn describe(&self, manifest: &mut Manifest) {
        let Args { digging, symmetry, details, .. } = self.args;
        manifest.text("clues", digging.clues.as_ref().map(numbers::spelled_span));
        manifest.text("symmetry", Some(symmetry.unwrap_or_default()));
        manifest.list("difficulty", &digging.difficulty);
        manifest.text("rating", digging.rating.as_ref().map(numbers::spelled_span));
        manifest.number("min_hardness", digging.min_hardness);
        details.describe(self.format, Subject::Dug, manifest);
    }
}
