//! The `augment` command.

use std::ops::RangeInclusive;
use std::time::Instant;

use sudoku_mill::internals::Subject;
use sudoku_mill::{AugmentReport, Augmenter, Error, Output, PuzzleFormat};

use super::conversion::{Conversion, Converter};
use crate::cli::args::numbers;
use crate::cli::args::numbers::{counted, rough};
use crate::cli::args::options::{Details, Seed, headings};
use crate::cli::inputs::Inputs;
use crate::cli::messages::failure::Failure;
use crate::cli::messages::{findings, say};
use crate::cli::output::extension;
use crate::cli::output::manifest::Manifest;

const EXAMPLES: &str = "\
Examples:
  sudoku-mill augment train.csv --copies 1k --seed 7 -o copies.csv
  sudoku-mill augment 17.txt --copies 4 --clues 17-34 \\
      --split train=90,test=10 -o 'data/{split}.npy'";

const NOTES: &str = "\
A copy is the puzzle and its solution with digits relabelled, with rows, columns, bands and stacks \
moved, and perhaps transposed. The original is not among them. --split keeps all copies of a puzzle \
in one part.

A copy depends only on the seed, its original's place and its own number. So with the same seed, \
--copies 10 gives the first ten of --copies 100, and a longer input only adds rows.

Exit code 3 means that the output is complete, but some records gave no copies or have a wrong \
solution. A record gives none if it cannot be read, has no solution or several, or has too many clues.";

#[derive(clap::Args)]
#[command(before_long_help = EXAMPLES, after_long_help = NOTES, next_help_heading = headings::COPIES)]
pub struct Args {
    /// How many of each puzzle: 1000, 1e3 or 1k
    ///
    /// With the same seed, --copies 10 gives the first ten of --copies 100.
    #[arg(long, value_name = "K", default_value = "1", value_parser = numbers::count, allow_hyphen_values = true)]
    copies: u64,
    #[command(flatten)]
    seed: Seed,
    /// Add cells of the solution up to so many clues, or A-B
    ///
    /// From 17 to 81. From a range, each copy draws its number evenly from those that its original allows.
    #[arg(long, value_name = "N", value_parser = numbers::clues, allow_hyphen_values = true)]
    clues: Option<RangeInclusive<u8>>,
    #[command(flatten, next_help_heading = None)]
    conversion: Conversion,
    #[command(flatten)]
    details: Details,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (started, seed) = (Instant::now(), self.seed.get()?);
        let Conversion { output, writing, running, .. } = &self.conversion;
        let format = extension::format(self.details.format, output)?.unwrap_or(PuzzleFormat::Csv);
        let augmenter = Augmenter::new(seed)
            .copies(self.copies)
            .clues(self.clues.clone())
            .layout(self.details.layout(format))
            .crlf(writing.crlf)
            .threads(running.threads);
        let report = self.conversion.run(&Copying { args: self, seed, format, augmenter })?;
        findings::show_faults(&report.faults, report.faulty);
        findings::show_summaries(&report.inputs, running.quiet);
        if !running.quiet {
            say(summary_line(&report, seed, started.elapsed().as_secs_f64()));
        }
        if report.is_ok() { Ok(()) } else { Err(Failure::FaultyRecords) }
    }
}

struct Copying<'a> {
    args: &'a Args,
    seed: u64,
    format: PuzzleFormat,
    augmenter: Augmenter,
}

impl Converter for Copying<'_> {
    const COMMAND: &'static str = "augment";

    type Report = AugmentReport;

    fn check(&self) -> Result<(), Error> {
        self.augmenter.check()
    }

    fn counts_rows(&self) -> bool {
        true
    }

    fn convert(&self, inputs: &Inputs, output: Output) -> Result<AugmentReport, Error> {
        self.augmenter.augment(inputs.open_all(), output)
    }

    fn rows(report: &AugmentReport) -> &[u64] {
        &report.parts
    }

    fn describe(&self, _: &AugmentReport, manifest: &mut Manifest) {
        manifest.number("copies", Some(self.args.copies));
        manifest.text("seed", Some(self.seed));
        manifest.text("clues", self.args.clues.as_ref().map(numbers::spelled_span));
        self.args.details.describe(self.format, Subject::Copied, manifest);
    }
}

fn summary_line(report: &AugmentReport, seed: u64, seconds: f64) -> String {
    let AugmentReport { records, skipped, copies, .. } = *report;
    format!(
        "Wrote {copies} cop{} of {} in {seconds:.3} s ({} copies/s), skipped {skipped}, seed {seed}{}{}",
        if copies == 1 { "y" } else { "ies" },
        counted(records - skipped, "puzzle"),
        rough(copies as f64 / seconds),
        numbers::wrong_solutions(report.wrong_solutions),
        numbers::passed_over(report.ignored, report.first_ignored.as_ref()),
    )
}
