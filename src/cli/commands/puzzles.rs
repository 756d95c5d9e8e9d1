//! The `puzzles` command.

use std::io::Write;
use std::path::PathBuf;

use sudoku_mill::internals::DUG_COLUMNS;
use sudoku_mill::{Error, Progress, PuzzleFormat, PuzzleGenerator, Summary, Symmetry};

use crate::cli::Failure;
use crate::cli::choice::Choice;
use crate::cli::dataset::Job;
use crate::cli::manifest::{AnyFormat, Columns, PuzzleOptions, Text};
use crate::cli::options::{Dataset, Details, Digging};

const EXAMPLES: &str = "\
Examples:
  sudoku-mill puzzles -c 10k --clues 24-30 --difficulty hard
  sudoku-mill puzzles -c 1M --seed 7 --format npy --manifest puzzles.json
  sudoku-mill puzzles -c 1k --min-hardness 100 --columns puzzle,hardness
  sudoku-mill puzzles -c 1 --symmetry rotate180 --format pretty -o -

Every puzzle has exactly one solution: the board that the main job gives for the same options. \
So two runs with one seed share their solutions, unless --skip parts them.";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// The file, or - for stdout [default: puzzles.csv]
    ///
    /// The default's extension follows the format: .csv, .jsonl, .npy or .txt.
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    digging: Digging,
    /// The pattern of the clues
    #[arg(long, value_name = "S", value_parser = Symmetry::parser())]
    symmetry: Option<Symmetry>,
    /// How they are written; line, grid and pretty have the puzzles alone
    #[arg(long, value_name = "F", default_value = "csv", value_parser = PuzzleFormat::parser())]
    format: PuzzleFormat,
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    dataset: Dataset,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let extension = match self.format {
            PuzzleFormat::Csv | PuzzleFormat::Jsonl | PuzzleFormat::Npy => self.format.to_string(),
            _ => "txt".into(),
        };
        let output = self.output.clone().unwrap_or(format!("puzzles.{extension}").into());
        self.format.warn_unless_fits(&output);
        let format = AnyFormat::Puzzles(Text(self.format));
        self.dataset.write(&output, format, Some(self.options()), |boards| {
            let puzzles =
                self.digging.generator(boards).symmetry(self.symmetry.unwrap_or_default());
            puzzles.layout(self.details.layout(self.format))
        })
    }

    fn options(&self) -> PuzzleOptions {
        let has_columns = matches!(self.format, PuzzleFormat::Csv | PuzzleFormat::Jsonl);
        let columns = self.details.columns.clone().unwrap_or(DUG_COLUMNS.into());
        PuzzleOptions {
            clues: self.digging.spelled_clues(),
            symmetry: Text(self.symmetry.unwrap_or_default()),
            difficulty: self.digging.difficulty.map(Text),
            min_hardness: self.digging.min_hardness,
            columns: has_columns.then_some(Text(Columns(columns))),
            blank: Text(self.details.blank),
            no_header: self.details.no_header,
        }
    }
}

impl Job for PuzzleGenerator {
    const NOUN: &str = "puzzle";

    fn checked_len(&self) -> Result<u128, Error> {
        self.check().and_then(|()| self.least_output_len())
    }

    fn write_to(
        &self,
        writer: &mut dyn Write,
        progress: &dyn Fn(Progress),
    ) -> Result<Summary, Error> {
        self.write_with_progress(writer, progress)
    }
}
