//! Runs one of the library's jobs that turn files of puzzles into rows, for `solve` and `augment`.

use std::path::PathBuf;
use std::time::Instant;

use sudoku_mill::{Error, Output, PuzzleFormat};

use super::destination::{Destination, Request};
use super::inputs::Inputs;
use super::manifest::Manifest;
use super::options::{Reading, Running, Writing, headings};
use super::{Failure, dataset, say};

#[derive(clap::Args)]
pub struct Conversion {
    /// Files of puzzles, or - for stdin
    ///
    /// They may be text, CSV, JSON, .npy or Parquet, as verify --help describes.
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// The file, or - for stdout
    ///
    /// Its extension picks the format.
    #[arg(short, long, value_name = "PATH", default_value = "-", help_heading = headings::OUTPUT)]
    pub output: PathBuf,
    #[command(flatten)]
    pub writing: Writing,
    #[command(flatten)]
    pub running: Running,
}

/// What `solve` or `augment` does with its inputs.
pub trait Converter {
    const COMMAND: &str;

    type Report;

    /// `None` if it keeps the format of its input, and all else that the input has.
    fn format(&self) -> Option<PuzzleFormat>;

    fn check(&self) -> Result<(), Error>;

    /// Whether its progress is better told by the rows that it writes than by the bytes that it reads.
    fn counts_rows(&self) -> bool;

    fn convert(&self, inputs: &Inputs, output: Output) -> Result<Self::Report, Error>;

    /// The rows in each part.
    fn rows(report: &Self::Report) -> &[u64];

    /// Adds its own settings.
    fn describe(&self, manifest: &mut Manifest);
}

impl Conversion {
    pub fn run<C: Converter>(&self, converter: &C) -> Result<C::Report, Failure> {
        let (started, format) = (Instant::now(), converter.format());
        let explain = |cause| Failure::running(cause, "ask for fewer threads with -j");
        converter.check().map_err(explain)?;
        let mut inputs = Inputs::new(&self.files, &self.reading)?;
        let mut destination = Destination::open(Request {
            path: &self.output,
            writing: &self.writing,
            binary_format: format
                .filter(|format| matches!(format, PuzzleFormat::Npy | PuzzleFormat::Parquet))
                .map(|format| format.to_string()),
            least_bytes: Vec::new(),
            force: false,
            inputs: Some(&inputs),
            keeps_input: format.is_none(),
        })?;
        let hides_bar = self.running.quiet || destination.is_terminal();
        inputs.start(hides_bar || converter.counts_rows(), self.writing.manifest.is_some());

        let bar = super::progress::Bar::of_boards(hides_bar || !converter.counts_rows());
        // The rest of the input is taken to be like what has been read.
        let output = destination.output().progress(|so_far| {
            bar.show(so_far.done, (so_far.total as f64 / inputs.share_read()) as u64)
        });
        let report = converter.convert(&inputs, output).map_err(|cause| {
            destination.explain(cause, |cause| explain(cause).with_advice(inputs.tip(C::COMMAND)))
        })?;
        let files = dataset::files(&destination.names(), C::rows(&report));
        destination.commit(C::rows(&report), || {
            let mut manifest = Manifest::new(Some(C::COMMAND), started);
            manifest.inputs(inputs.digests()?);
            manifest.text("puzzle_column", self.reading.puzzle_column.as_ref());
            manifest.text("solution_column", self.reading.solution_column.as_ref());
            manifest.switch("crlf", self.writing.crlf);
            converter.describe(&mut manifest);
            Ok(manifest)
        })?;
        drop((bar, inputs));
        if self.writing.split.is_some() && !self.running.quiet {
            say(format_args!("Wrote {files}"));
        }
        Ok(report)
    }
}
