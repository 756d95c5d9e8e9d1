//! The main job: writing boards.

use std::path::PathBuf;

use sudoku_mill::{Error, Format, Generator, Output, Summary};

use super::dataset::Product;
use crate::cli::args::choice::Choice;
use crate::cli::args::options::{Dataset, headings};
use crate::cli::messages::failure::Failure;
use crate::cli::output::extension;
use crate::cli::output::manifest::Manifest;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    dataset: Dataset,
    /// The file, or - for stdout
    ///
    /// Its extension picks the format.
    #[arg(short, long, value_name = "PATH", default_value = "sudoku.txt", help_heading = headings::OUTPUT)]
    output: PathBuf,
    /// How boards are written, whatever the extension [default: grid]
    #[arg(long, value_name = "F", value_parser = Format::parser(), help_heading = headings::OUTPUT)]
    format: Option<Format>,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let format = extension::format(self.format, &self.output)?.unwrap_or_default();
        self.dataset.write(&self.output, &Boards(format))
    }
}

struct Boards(Format);

impl Product for Boards {
    const COMMAND: Option<&str> = None;
    const NOUN: &str = "board";

    fn checked_len(&self, boards: Generator) -> Result<u128, Error> {
        let boards = boards.format(self.0);
        boards.check().map(|()| boards.output_len())
    }

    fn write(&self, boards: Generator, output: Output) -> Result<Summary, Error> {
        boards.format(self.0).write(output)
    }

    fn describe(&self, manifest: &mut Manifest) {
        manifest.text("format", Some(self.0));
    }
}
