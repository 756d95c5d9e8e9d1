//! The `solve` command.

use std::path::PathBuf;
use std::time::Instant;

use sudoku_mill::{Error, PuzzleFormat, SolveReport, Solver};

use crate::cli::choice::Choice;
use crate::cli::inputs::{self, Inputs};
use crate::cli::numbers::{self, counted, rough};
use crate::cli::options::{Details, Running};
use crate::cli::output::{self, Care, Target};
use crate::cli::{Failure, say};

const EXAMPLES: &str = "\
Examples:
  sudoku-mill solve puzzles.txt -o solutions.txt
  sudoku-mill solve --format csv --columns id,clues,rating puzzles.csv

Of several solutions the smallest is written. A puzzle with none, and a record that cannot be read, \
keep their places.

Exit codes: 0 every puzzle has a solution, 3 the output is complete but some have none or could \
not be read, 1 the run failed, 2 bad usage.";

/// All but npy, which is last, and must know its count before it starts.
const FORMATS: &[(PuzzleFormat, &str, &str)] = PuzzleFormat::ALL.split_last().unwrap().1;

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// Files of puzzles, or - for stdin
    ///
    /// They may be text, CSV, JSON or .npy. A record that has a solution too gives its puzzle.
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// The file, or - for stdout
    #[arg(short, long, value_name = "PATH", default_value = "-")]
    output: PathBuf,
    /// How results are written; line and grid have the solutions alone
    #[arg(long, value_name = "F", default_value = "line", value_parser = PuzzleFormat::parser_among(FORMATS))]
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
        let explain = |cause| Failure::running(cause, "ask for fewer threads with -j");
        solver.check().map_err(explain)?;
        self.format.warn_unless_fits(FORMATS, &self.output);
        let mut output = Target::find(&self.output)?.open(0, Care::default())?;

        let inputs = Inputs::new(&self.files, self.running.quiet || output.is_terminal())?;
        inputs.check_apart_from(&output)?;
        let report = solver.solve(inputs.open(), &mut output).map_err(|cause| match cause {
            Error::Io(cause) => Failure::writing(&output, cause),
            cause => explain(cause),
        })?;
        output::commit([output])?;
        drop(inputs);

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
