//! The `verify` command.

mod help;
mod json;

use std::path::PathBuf;
use std::time::Instant;

use sudoku_mill::{Distinct, Report, Stats, Verifier};

use crate::cli::choice::Choice;
use crate::cli::inputs::{self, Inputs};
use crate::cli::numbers::{self, counted};
use crate::cli::options::Running;
use crate::cli::{Failure, print, print_json, say};

#[derive(clap::Args)]
#[command(after_long_help = help::ENDING)]
pub struct Args {
    /// Files, or - for stdin [default: sudoku.txt, or puzzles.csv]
    ///
    /// They are checked as one collection. The first 20 faults are shown, each with its place and
    /// cause, and all are counted. Finding repeats takes about 60 bytes a board.
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check that each puzzle has exactly one solution
    ///
    /// If its record has a solution too, it must be that one. Repeats are judged on the solutions.
    /// The k-th full board that stands alone is the solution of the k-th lone puzzle, and whichever
    /// comes first waits in memory.
    #[arg(long)]
    puzzles: bool,
    /// The puzzles' solutions, in order, in a file of their own
    #[arg(long, value_name = "FILE", requires = "puzzles")]
    solutions: Option<PathBuf>,
    /// Count only equal puzzles as repeats
    ///
    /// Lists of 17-clue puzzles need it, as different puzzles there share a solution.
    #[arg(long, requires = "puzzles")]
    shared_solutions: bool,
    /// Also check that there are this many boards
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::count)]
    count: Option<u64>,
    /// Which boards count as repeats
    #[arg(long, value_name = "D", default_value_t, value_parser = Distinct::parser())]
    distinct: Distinct,
    /// Measure the bias too; it never changes the exit code
    #[arg(long, long_help = help::STATS)]
    stats: bool,
    /// Print the result as one JSON object
    #[arg(long, long_help = help::JSON)]
    json: bool,
    /// Go on even if memory seems too small
    #[arg(long, hide_short_help = true)]
    force: bool,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let report = self.check()?;
        let wrong_count = self.count.filter(|&expected| expected != report.boards);
        let is_ok = report.is_ok() && wrong_count.is_none();

        inputs::show_faults(&report.faults, report.invalid + report.duplicates + report.unreadable);
        if let Some(expected) = wrong_count {
            say(format_args!(
                "expected {}, found {}",
                counted(expected, self.noun()),
                report.boards
            ));
        }
        for name in &report.without_puzzles {
            say(format_args!("warning: {name} has no puzzle, only full boards"));
        }
        if !self.running.quiet {
            inputs::show_summaries(&report.inputs);
            let ignored = numbers::passed_over(report.ignored, report.first_ignored.as_ref());
            say(self.summary_line(&report, is_ok, started.elapsed().as_secs_f64()) + &ignored);
        }
        if report.unchecked_puzzles > report.boards / 2 && !(self.running.quiet && is_ok) {
            say(
                "  tip: this looks like a file of puzzles; to check them as puzzles, add --puzzles",
            );
        }
        let printed = match (self.json, self.stats, &report.stats) {
            (true, ..) => print_json(json::Verdict::new(self, &report, is_ok)),
            (_, true, Some(stats)) => print(stats_table(stats)),
            (_, true, None) => print("There are no valid boards to measure."),
            _ => Ok(()),
        };
        // A closed pipe must not turn a failed check into a success.
        if is_ok { printed } else { Err(Failure::FaultsFound) }
    }

    fn check(&self) -> Result<Report, Failure> {
        let default = PathBuf::from(if self.puzzles { "puzzles.csv" } else { "sudoku.txt" });
        let mut paths = if self.files.is_empty() { vec![default] } else { self.files.clone() };
        let reads_stdin = self.solutions.as_ref().is_some_and(|path| path.as_os_str() == "-");
        if self.files.is_empty() && !reads_stdin && inputs::has_piped_stdin() {
            let name = paths[0].display();
            say(format_args!(
                "warning: this checks {name}; standard input is not read unless - is given as the file"
            ));
        }
        if self.solutions.is_some() && paths.len() > 1 {
            return Err(Failure::Usage("--solutions needs just one file of puzzles".into()));
        }
        paths.extend(self.solutions.clone());
        let inputs = Inputs::new(&paths, self.running.quiet)?;
        let verifier = Verifier::new()
            .puzzles(self.puzzles)
            .shared_solutions(self.shared_solutions)
            .distinct(self.distinct)
            .stats(self.stats)
            .force(self.force)
            .threads(self.running.threads);
        let mut opened = inputs.open();
        let report = match self.solutions.as_ref().and_then(|_| opened.next().zip(opened.next())) {
            Some((puzzles, solutions)) => verifier.verify_with_solutions(puzzles, solutions),
            None => verifier.verify(opened),
        };
        if let Some(tip) = inputs.tip(if self.puzzles { "verify --puzzles" } else { "verify" }) {
            say(format_args!("tip: {tip}"));
        }
        let advice = "finding repeats takes up to 100 bytes a board: check fewer boards at a time";
        report.map_err(|cause| {
            let failure = Failure::running(cause, advice);
            if self.force { failure } else { failure.forcible() }
        })
    }

    fn noun(&self) -> &'static str {
        if self.puzzles { "puzzle" } else { "board" }
    }

    fn summary_line(&self, report: &Report, is_ok: bool, seconds: f64) -> String {
        let checked = format!("Checked {} in {seconds:.3} s", counted(report.boards, self.noun()));
        let sense = if self.distinct == Distinct::Symmetry { " up to symmetry" } else { "" };
        if is_ok {
            return format!("{checked}: all valid and distinct{sense}");
        }
        let (invalid, repeats) = (report.invalid, counted(report.duplicates, "repeat"));
        let mut line = format!("{checked}: FAILED, {invalid} invalid, {repeats}{sense}");
        if report.unreadable > 0 {
            line += &format!(", {}", counted(report.unreadable, "unreadable file"));
        }
        line
    }
}

fn stats_table(stats: &Stats) -> String {
    let verdict = match stats.uniform {
        Some(true) => "yes",
        Some(false) => "no",
        None => "unknown: the test needs 1000 boards",
    };
    format!(
        "                 this sample   a uniform sample of this size\n\
         class distance   {:<11.4}   about {:.4}\n\
         rectangles       {:<11.3}   {:.3} +/- {:.3}\n\
         uniform          {verdict}\n\
         The test: chi-square on the 44 classes of each band and stack, and a z-test on the\n\
         rectangles, each at p = 1e-6.",
        stats.class_distance,
        stats.expected_class_distance,
        stats.rectangles,
        stats.expected_rectangles,
        stats.rectangles_standard_error,
    )
}
