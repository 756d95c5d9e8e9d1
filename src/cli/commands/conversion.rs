//! Runs one of the library's jobs that turn files of puzzles into rows, for `solve` and `augment`.

use std::path::PathBuf;
use std::time::Instant;

use sudoku_mill::{Compression, Error, Output};

use super::dataset;
use crate::cli::args::options::{Reading, Running, Writing, headings};
use crate::cli::inputs;
use crate::cli::inputs::Inputs;
use crate::cli::messages::failure::Failure;
use crate::cli::messages::progress::Bar;
use crate::cli::messages::say;
use crate::cli::output::destination::{Destination, Request};
use crate::cli::output::manifest::Manifest;

#[derive(clap::Args)]
pub struct Conversion {
    /// Files of puzzles, or - for stdin
    ///
    /// They may be text, CSV, JSON, .npy, Parquet or a folder of Parquet, as verify --help describes.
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

    /// Whether its output is its input again, with all that this has.
    fn keeps_input(&self) -> bool {
        false
    }

    /// How such an output was packed.
    fn compression(_: &Self::Report) -> Option<Compression> {
        None
    }

    fn check(&self) -> Result<(), Error>;

    /// Whether its progress is better told by the rows that it writes than by the bytes that it reads.
    fn counts_rows(&self) -> bool;

    fn convert(&self, inputs: &Inputs, output: Output) -> Result<Self::Report, Error>;

    /// The rows in each part.
    fn rows(report: &Self::Report) -> &[u64];

    /// Adds its own settings.
    fn describe(&self, report: &Self::Report, manifest: &mut Manifest);
}

impl Conversion {
    pub fn run<C: Converter>(&self, converter: &C) -> Result<C::Report, Failure> {
        let started = Instant::now();
        let explain = |cause| Failure::running(cause, "ask for fewer threads with -j");
        converter.check().map_err(explain)?;
        let mut inputs = Inputs::new(inputs::with_parts(&self.files, false), &self.reading)?;
        let mut destination = Destination::open(Request {
            path: &self.output,
            writing: &self.writing,
            least_bytes: Vec::new(),
            force: false,
            inputs: Some(&inputs),
            keeps_input: converter.keeps_input(),
        })?;
        let hides_bar = self.running.quiet || destination.is_terminal();
        inputs.start(hides_bar || converter.counts_rows(), self.writing.manifest.is_some());

        let bar = Bar::of_boards(hides_bar || !converter.counts_rows());
        // The rest of the input is taken to be like what has been read.
        let output = destination.output().progress(|so_far| {
            bar.show(so_far.done, (so_far.total as f64 / inputs.share_read()) as u64)
        });
        let report = converter.convert(&inputs, output).map_err(|cause| {
            destination.explain(cause, |cause| explain(cause).with_advice(inputs.tip(C::COMMAND)))
        })?;
        let files = dataset::files(&destination.names(), C::rows(&report));
        destination.note_compression(C::compression(&report));
        destination.commit(C::rows(&report), || {
            let mut manifest = Manifest::new(Some(C::COMMAND), started);
            let digests = inputs.digests().into_iter().map(|(name, digest)| Ok((name, digest?)));
            manifest.inputs(digests.collect::<Result<_, Error>>().map_err(explain)?);
            manifest.text("puzzle_column", self.reading.puzzle_column.as_ref());
            manifest.text("solution_column", self.reading.solution_column.as_ref());
            manifest.switch("crlf", self.writing.crlf);
            converter.describe(&report, &mut manifest);
            Ok(manifest)
        })?;
        drop((bar, inputs));
        if self.writing.split.is_some() && !self.running.quiet {
            say(format_args!("Wrote {files}"));
        }
        Ok(report)
    }
}
