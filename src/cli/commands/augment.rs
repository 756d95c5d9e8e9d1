//! The `augment` command.

use std::ops::RangeInclusive;
use std::time::Instant;

use sudoku_mill::{AugmentReport, Augmenter, Progress, PuzzleFormat};

use crate::cli::choice::Choice;
use crate::cli::conversion::Conversion;
use crate::cli::numbers::{self, counted, rough};
use crate::cli::options::{Details, Running, Seed};
use crate::cli::progress::Bar;
use crate::cli::{Failure, inputs, say};

const EXAMPLES: &str = "\
Examples:
  sudoku-mill augment train.csv --copies 1k --seed 7 -o copies.csv
  sudoku-mill augment 17.txt --copies 4 --clues 17-34 --format npy -o train.npy

A copy is the puzzle and its solution with digits relabelled, with rows, columns, bands and stacks \
moved, and perhaps transposed. The original is not among them. Copies of one puzzle are the same \
puzzle: split a dataset first, and then augment it.

A copy depends only on the seed, its source's place and its own number. So fewer copies are the \
first of more, and a longer input only adds rows.

Exit codes: 0 every record gave its copies, 3 the output is complete but some could not be read, \
have no solution or several, or have too many clues, 1 the run failed, 2 bad usage.";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    conversion: Conversion,
    /// How many of each puzzle: 1000, 1e3 or 1k
    #[arg(long, value_name = "K", default_value = "1", value_parser = numbers::count, allow_hyphen_values = true)]
    copies: u64,
    #[command(flatten)]
    seed: Seed,
    /// Add cells of the solution up to so many clues, or A-B
    ///
    /// From 17 to 81. From a range, each copy draws its number evenly from those that its source allows.
    #[arg(long, value_name = "N", value_parser = numbers::clues, allow_hyphen_values = true)]
    clues: Option<RangeInclusive<u8>>,
    /// How copies are written; line, grid and pretty have the puzzles alone
    #[arg(long, value_name = "F", default_value = "csv", value_parser = PuzzleFormat::parser())]
    format: PuzzleFormat,
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (started, seed) = (Instant::now(), self.seed.get()?);
        let augmenter = Augmenter::new(seed)
            .copies(self.copies)
            .clues(self.clues.clone())
            .layout(self.details.layout(self.format))
            .threads(self.running.threads);
        let report = self.conversion.run(
            ("augment", self.format),
            augmenter.check(),
            true,
            |inputs, output| {
                let bar = Bar::of_boards(self.running.quiet || output.is_terminal());
                // The rest of the input is taken to be like what has been read.
                let show = |Progress { done, total, .. }| {
                    bar.show(done, (total as f64 / inputs.share_read()) as u64)
                };
                augmenter.augment_seekable(inputs.open(), output, show)
            },
        )?;

        inputs::show_faults(&report.faults, report.skipped);
        if !self.running.quiet {
            inputs::show_summaries(&report.inputs);
            say(summary_line(&report, seed, started.elapsed().as_secs_f64()));
        }
        if report.is_ok() { Ok(()) } else { Err(Failure::SomeUnsolved) }
    }
}

fn summary_line(report: &AugmentReport, seed: u64, seconds: f64) -> String {
    let AugmentReport { records, skipped, copies, .. } = *report;
    format!(
        "Wrote {copies} cop{} of {} in {seconds:.3} s ({} copies/s), skipped {skipped}, seed {seed}{}",
        if copies == 1 { "y" } else { "ies" },
        counted(records - skipped, "puzzle"),
        rough(copies as f64 / seconds),
        numbers::passed_over(report.ignored, report.first_ignored.as_ref()),
    )
}
