//! The main job: writing boards.

use std::io::Write;
use std::path::PathBuf;

use sudoku_mill::{Error, Format, Generator, Progress, Summary};

use crate::cli::Failure;
use crate::cli::choice::Choice;
use crate::cli::dataset::Job;
use crate::cli::manifest::{AnyFormat, Text};
use crate::cli::options::Dataset;

#[derive(clap::Args)]
pub struct Args {
    /// The file, or - for stdout
    #[arg(short, long, value_name = "PATH", default_value = "sudoku.txt")]
    output: PathBuf,
    /// How boards are written; the file's extension never picks it
    #[arg(long, value_name = "F", default_value_t, value_parser = Format::parser())]
    format: Format,
    #[command(flatten)]
    dataset: Dataset,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        self.format.warn_unless_fits(&self.output);
        self.dataset.write(&self.output, AnyFormat::Boards(Text(self.format)), None, |boards| {
            boards.format(self.format)
        })
    }
}

impl Job for Generator {
    const NOUN: &str = "board";

    fn checked_len(&self) -> Result<u128, Error> {
        self.check().map(|()| self.output_len())
    }

    fn write_to(
        &self,
        writer: &mut dyn Write,
        progress: &dyn Fn(Progress),
    ) -> Result<Summary, Error> {
        self.write_with_progress(writer, progress)
    }
}
