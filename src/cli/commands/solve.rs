//! The `solve` command.

use std::time::Instant;

use sudoku_mill::{PuzzleFormat, SolveReport, Solver};

use crate::cli::choice::Choice;
use crate::cli::conversion::Conversion;
use crate::cli::inputs;
use crate::cli::numbers::{self, counted, rough};
use crate::cli::options::{Details, Running};
use crate::cli::{Failure, say};

const EXAMPLES: &str = "\
Examples:
  sudoku-mill solve puzzles.txt -o solutions.txt
  sudoku-mill solve --format csv --columns id,clues,rating puzzles.csv

Of several solutions the smallest is written, read as an 81-digit number. Only a puzzle with exactly \
one has a rating and a hardness. One with none, and a record that cannot be read, keep their places: \
blanks, zeros, an empty field or null.

A program may write one puzzle to a line, with no header, and wait for each answer.

Exit codes: 0 every puzzle has a solution, 3 the output is complete but some have none or could \
not be read, 1 the run failed, 2 bad usage.";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    conversion: Conversion,
    /// How results are written; line, grid and pretty have the solutions alone
    #[arg(long, value_name = "F", default_value = "line", value_parser = PuzzleFormat::parser())]
    format: PuzzleFormat,
    #[command(flatten)]
    details: Details,
    /// Stop counting at so many solutions
    #[arg(long, value_name = "N", default_value = "2", value_parser = numbers::count, allow_negative_numbers = true)]
    limit: u64,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let solver = Solver::new()
            .layout(self.details.layout(self.format))
            .limit(self.limit)
            .threads(self.running.threads);
        let job = ("solve", self.format);
        let report =
            self.conversion.run(job, solver.check(), self.running.quiet, |inputs, output| {
                solver.solve_seekable(inputs.open(), output)
            })?;

        inputs::show_faults(&report.faults, report.none + report.unreadable);
        if !self.running.quiet {
            inputs::show_summaries(&report.inputs);
            say(summary_line(&report, started.elapsed().as_secs_f64()));
        }
        if report.is_ok() { Ok(()) } else { Err(Failure::SomeUnsolved) }
    }
}

fn summary_line(report: &SolveReport, seconds: f64) -> String {
    let SolveReport { unique, several, none, unreadable, .. } = report;
    let puzzles = unique + several + none + unreadable;
    format!(
        "Read {} in {seconds:.3} s ({} puzzles/s): {unique} unique, {several} several, {none} none, {unreadable} unreadable{}",
        counted(puzzles, "puzzle"),
        rough(puzzles as f64 / seconds),
        numbers::passed_over(report.ignored, report.first_ignored.as_ref()),
    )
}
