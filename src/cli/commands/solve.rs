//! The `solve` command.

use std::time::Instant;

use sudoku_mill::internals::{Extension, Subject};
use sudoku_mill::{
    Column, Compression, Error, Output, PuzzleFormat, PuzzleLayout, SolveReport, Solver,
};

use super::conversion::{Conversion, Converter};
use crate::cli::args::choice::Choice;
use crate::cli::args::numbers;
use crate::cli::args::numbers::{counted, rough};
use crate::cli::args::options::{Details, headings};
use crate::cli::inputs::Inputs;
use crate::cli::messages::failure::Failure;
use crate::cli::messages::{findings, say};
use crate::cli::output::extension;
use crate::cli::output::manifest::Manifest;

const EXAMPLES: &str = "\
Examples:
  sudoku-mill solve puzzles.txt -o solutions.txt
  sudoku-mill solve mine.csv --add rating,hardness -o mine.csv
  sudoku-mill solve puzzles.txt --columns puzzle,clues,rating
  sudoku-mill solve runs.jsonl --solution-column response --add correct
  sudoku-mill solve one.txt --format steps";

const NOTES: &str = "\
Each record gets one result, in order. Of several solutions the smallest is written, read as an \
81-digit number. A record with no solution, or that cannot be read, keeps its place: blanks, zeros, \
an empty field or null. Only a puzzle with exactly one solution has a rating, a hardness and steps.

With the column correct or blanks_right, the solution beside each puzzle is an answer to be scored, \
and a wrong or missing one is no fault. verify --help says how answers are found in prose.

A program may write one puzzle to a line, and wait for each answer. If later lines show that an early \
answer took the input for another form, the run ends with exit code 1.

Exit code 3 means that the output is complete, but some records cannot be read, have no solution or \
several, or have a wrong one beside them.";

#[derive(clap::Args)]
#[command(before_long_help = EXAMPLES, after_long_help = NOTES)]
pub struct Args {
    /// Count solutions up to so many [default: 2]
    ///
    /// With this, or with solution_count in --columns or --add, a puzzle with several is no fault.
    #[arg(long, value_name = "N", value_parser = numbers::count, allow_negative_numbers = true)]
    #[arg(help_heading = headings::PUZZLES)]
    limit: Option<u64>,
    #[command(flatten)]
    conversion: Conversion,
    #[command(flatten)]
    details: Details,
    /// Write the input as it is, with these columns added
    ///
    /// It takes one file: CSV, TSV, JSON lines, a JSON list of objects, or Parquet. The columns are
    /// those of --columns, and a faulty record gets empty values. -o may be the input. The file keeps its
    /// encoding, and its packing unless the output's name asks otherwise.
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Column::parser())]
    #[arg(conflicts_with_all = ["columns", "no_header", "crlf", "split"], hide_possible_values = true)]
    #[arg(help_heading = headings::OUTPUT)]
    add: Vec<Column>,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (started, running) = (Instant::now(), &self.conversion.running);
        let report = self.conversion.run(&self.solving()?)?;
        findings::show_faults(&report.faults, report.faulty);
        findings::show_summaries(&report.inputs, running.quiet);
        if !running.quiet {
            say(summary_line(&report, started.elapsed().as_secs_f64()));
        }
        if report.is_ok() { Ok(()) } else { Err(Failure::FaultyRecords) }
    }

    fn solving(&self) -> Result<Solving<'_>, Failure> {
        let Conversion { files, output, writing, running, .. } = &self.conversion;
        let asked = extension::format(self.details.format, output)?;
        let (format, layout) = match &files[..] {
            _ if self.add.is_empty() => {
                let usual = if self.details.columns.is_some() {
                    PuzzleFormat::Csv
                } else {
                    PuzzleFormat::Line
                };
                (Some(asked.unwrap_or(usual)), self.details.layout(asked.unwrap_or(usual)))
            }
            [input] if !input.is_dir() => {
                // A name like the input's asks for whatever that really is.
                let is_alike = Extension::of(input).format() == Extension::of(output).format();
                let layout = PuzzleLayout::adding(self.add.clone()).blank(self.details.blank);
                (
                    None,
                    if is_alike { self.details.format } else { asked }
                        .into_iter()
                        .fold(layout, PuzzleLayout::format),
                )
            }
            _ => {
                return Err(Failure::Usage(
                    "--add writes one file again, so it takes just one input, and no folder".into(),
                ));
            }
        };
        let solver = Solver::new().layout(layout).crlf(writing.crlf).threads(running.threads);
        Ok(Solving {
            args: self,
            format,
            solver: self.limit.into_iter().fold(solver, Solver::limit),
        })
    }
}

struct Solving<'a> {
    args: &'a Args,
    format: Option<PuzzleFormat>,
    solver: Solver,
}

impl Converter for Solving<'_> {
    const COMMAND: &'static str = "solve";

    type Report = SolveReport;

    fn keeps_input(&self) -> bool {
        self.format.is_none()
    }

    fn compression(report: &SolveReport) -> Option<Compression> {
        report.compression
    }

    fn check(&self) -> Result<(), Error> {
        self.solver.check()
    }

    fn counts_rows(&self) -> bool {
        false
    }

    fn convert(&self, inputs: &Inputs, output: Output) -> Result<SolveReport, Error> {
        self.solver.solve(inputs.open_all(), output)
    }

    fn rows(report: &SolveReport) -> &[u64] {
        &report.parts
    }

    fn describe(&self, report: &SolveReport, manifest: &mut Manifest) {
        let Args { limit, add, details, .. } = self.args;
        manifest.number("limit", *limit);
        manifest.list("add", add);
        match self.format {
            Some(format) => details.describe(format, Subject::Solved, manifest),
            None => {
                manifest.text("format", report.format);
                manifest.text("blank", Some(details.blank));
            }
        }
    }
}

fn summary_line(report: &SolveReport, seconds: f64) -> String {
    let SolveReport { unique, several, none, unreadable, .. } = report;
    format!(
        "Read {} in {seconds:.3} s ({} puzzles/s): {unique} unique, {several} several, {none} none, {unreadable} unreadable{}{}",
        counted(report.records(), "puzzle"),
        rough(report.records() as f64 / seconds),
        numbers::wrong_solutions(report.wrong_solutions),
        numbers::passed_over(report.ignored, report.first_ignored.as_ref()),
    )
}
