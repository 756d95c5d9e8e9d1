//! The `puzzles` command.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use sudoku_mill::internals::DUG_COLUMNS;
use sudoku_mill::{Difficulty, Error, Progress, PuzzleFormat, PuzzleGenerator, Summary, Symmetry};

use crate::cli::choice::Choice;
use crate::cli::dataset::Job;
use crate::cli::manifest::Content;
use crate::cli::options::{Dataset, Details};
use crate::cli::{Failure, numbers};

const EXAMPLES: &str = "\
Examples:
  sudoku-mill puzzles -c 10k --clues 24-30 --difficulty hard
  sudoku-mill puzzles -c 1M --seed 7 --format npy --manifest puzzles.json
  sudoku-mill puzzles -c 1 --symmetry rotate180 --format grid -o -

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
    /// So many clues, or A-B [default: minimal puzzles]
    ///
    /// From a range, each puzzle draws its own number. The most is 80. The fewest is 21, or 26 with
    /// rotate180, 28 with mirror or flip, and 32 with rotate90, in counts of 4k or 4k + 1.
    /// --difficulty narrows that.
    #[arg(long, value_name = "N", value_parser = numbers::span(0..=u64::MAX), allow_hyphen_values = true)]
    clues: Option<RangeInclusive<u64>>,
    /// The pattern of the clues
    #[arg(long, value_name = "S", value_parser = Symmetry::parser())]
    symmetry: Option<Symmetry>,
    /// Take each board's first puzzle at this level
    #[arg(long, value_name = "L", value_parser = Difficulty::parser())]
    difficulty: Option<Difficulty>,
    #[arg(long)]
    min_hardness: Option<u32>,
    /// How they are written; line and grid have the puzzles alone
    #[arg(long, value_name = "F", default_value = "csv", value_parser = PuzzleFormat::parser())]
    format: PuzzleFormat,
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    dataset: Dataset,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let is_plain = matches!(self.format, PuzzleFormat::Line | PuzzleFormat::Grid);
        let default = || {
            PathBuf::from("puzzles").with_extension(if is_plain {
                "txt"
            } else {
                self.format.name()
            })
        };
        let output = self.output.clone().unwrap_or_else(default);
        self.format.warn_unless_fits(PuzzleFormat::ALL, &output);
        // The library says what is possible, however far off a number is.
        let narrow = |&clues: &u64| u8::try_from(clues).unwrap_or(u8::MAX);
        let clues = self.clues.as_ref().map(|clues| narrow(clues.start())..=narrow(clues.end()));
        self.dataset.write(&output, self.content(), |boards| {
            let puzzles = PuzzleGenerator::new(boards)
                .clues(clues)
                .symmetry(self.symmetry.unwrap_or_default());
            puzzles
                .difficulty(self.difficulty)
                .min_hardness(self.min_hardness)
                .layout(self.details.layout(self.format))
        })
    }

    fn content(&self) -> Content {
        let clues = self.clues.clone().map(|clues| match clues.into_inner() {
            (fewest, most) if fewest == most => fewest.to_string(),
            (fewest, most) => format!("{fewest}-{most}"),
        });
        let has_columns = matches!(self.format, PuzzleFormat::Csv | PuzzleFormat::Jsonl);
        let columns = self.details.columns.as_deref().unwrap_or(&DUG_COLUMNS);
        let columns = Vec::from_iter(columns.iter().map(|column| column.name())).join(",");
        let options = vec![
            ("clues", clues.into()),
            ("symmetry", self.symmetry.unwrap_or_default().name().into()),
            ("difficulty", self.difficulty.map(Choice::name).into()),
            ("columns", has_columns.then_some(columns).into()),
            ("blank", self.details.blank.name().into()),
            ("no_header", self.details.no_header.into()),
        ];
        Content { command: Some("puzzles"), format: self.format.name(), options }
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
