//! The `verify` command.

mod delivery;
mod help;
mod json;

use std::path::PathBuf;
use std::time::Instant;

use sudoku_mill::{Distinct, Fault, Report, Source, Stats, Verifier};

use self::delivery::Mismatch;
use crate::cli::args::choice::Choice;
use crate::cli::args::numbers;
use crate::cli::args::numbers::counted;
use crate::cli::args::options::{Reading, Running, headings};
use crate::cli::inputs;
use crate::cli::inputs::Inputs;
use crate::cli::messages::failure::Failure;
use crate::cli::messages::{findings, print, print_json, say};

#[derive(clap::Args)]
#[command(before_long_help = help::EXAMPLES, after_long_help = help::NOTES)]
pub struct Args {
    /// Files, or - for stdin [default: a pipe, sudoku.txt or puzzles.csv]
    ///
    /// They are checked as one collection. A board must be solved, and a puzzle must have exactly the
    /// solution beside it. The first 20 faults are shown, and all are counted. Finding repeats takes
    /// about 50 bytes a board.
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// The puzzles' solutions, in order, in a file of their own
    ///
    /// --solution-column then names a field of this file.
    #[arg(long, value_name = "FILE", help_heading = headings::INPUT)]
    solutions: Option<PathBuf>,
    /// A board that stands alone must be a puzzle with one solution
    #[arg(long, help_heading = headings::CHECKS)]
    puzzles: bool,
    /// Fail for each solution that this file has in any disguise
    ///
    /// It may be given several times. These files are streamed, and may have repeats of their own.
    #[arg(long, value_name = "FILE", conflicts_with = "solutions", help_heading = headings::CHECKS)]
    against: Vec<PathBuf>,
    /// The files must be just those that this manifest lists
    ///
    /// It may be given several times. Each file or part that the manifests list must be among the
    /// files, by its SHA-256 and its count, and each file must be listed. They may have been moved,
    /// renamed or unpacked.
    #[arg(long, value_name = "PATH", conflicts_with = "solutions", help_heading = headings::CHECKS)]
    manifest: Vec<PathBuf>,
    /// Also check that there are this many records
    ///
    /// A file with no records is a fault, unless this is 0.
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::count, help_heading = headings::CHECKS)]
    count: Option<u64>,
    /// Which boards or solutions count as repeats
    ///
    /// Without it, equal ones do, and so does a puzzle that an earlier file has in any disguise.
    #[arg(long, value_name = "D", value_parser = Distinct::parser(), help_heading = headings::CHECKS)]
    distinct: Option<Distinct>,
    /// Let different puzzles have the same solution
    ///
    /// Lists of 17-clue puzzles need it.
    #[arg(long, hide_short_help = true, help_heading = headings::CHECKS)]
    shared_solutions: bool,
    /// Measure the bias too; it never changes the exit code
    #[arg(long, long_help = help::STATS, help_heading = headings::CHECKS)]
    stats: bool,
    /// Print the result as one JSON object
    #[arg(long, long_help = help::JSON, help_heading = headings::RUNNING)]
    json: bool,
    /// Go on even if memory seems too small
    #[arg(long, hide_short_help = true, help_heading = headings::RUNNING)]
    force: bool,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let (report, mismatches) = self.check()?;
        let wrong_count = self.count.filter(|&expected| expected != report.boards);
        let is_ok = report.is_ok() && wrong_count.is_none() && mismatches.is_empty();

        findings::show_faults(&report.faults, report.invalid + report.duplicates + report.leaks);
        mismatches.iter().for_each(|mismatch| say(&mismatch.message));
        if let Some(expected) = wrong_count {
            say(format_args!(
                "expected {}, found {}",
                counted(expected, self.noun(&report)),
                report.boards
            ));
        }
        for name in &report.without_puzzles {
            say(format_args!("{name} has no puzzle, only full boards"));
        }
        findings::show_summaries(&report.inputs, self.running.quiet);
        if !self.running.quiet {
            let ignored = numbers::passed_over(report.ignored, report.first_ignored.as_ref());
            say(self.summary_line(&report, is_ok, started.elapsed().as_secs_f64()) + &ignored);
            score_line(&report).into_iter().for_each(say);
        }
        if let Some(reason) = self.why_no_score(&report) {
            say(format_args!("There is no score, as {reason}."));
        }
        if report.unchecked_puzzles > report.boards / 2 {
            say(
                "  tip: this looks like a file of puzzles; to check them as puzzles, add --puzzles",
            );
        }
        let printed = match (self.json, self.stats, &report.stats) {
            (true, ..) => print_json(json::Verdict::new(self, &report, &mismatches, is_ok)),
            (_, true, Some(stats)) => print(stats_table(stats)),
            (_, true, None) => print("There are no valid boards to measure."),
            _ => Ok(()),
        };
        // A closed pipe must not turn a failed check into a success.
        if is_ok { printed } else { Err(Failure::FaultsFound) }
    }

    /// The files to check, which are a pipe or a default one if none is named.
    fn checked_files(&self) -> Result<Vec<PathBuf>, Failure> {
        let has_puzzles = self.puzzles || self.solutions.is_some();
        let (default, flag) =
            if has_puzzles { ("puzzles.csv", " --puzzles") } else { ("sudoku.txt", "") };
        let is_stdin_taken =
            self.solutions.iter().chain(&self.against).any(|path| inputs::is_stdin(path));
        match (&self.files[..], inputs::has_piped_stdin() && !is_stdin_taken) {
            ([_, _, ..], _) if self.solutions.is_some() => {
                Err(Failure::Usage("--solutions needs just one file of puzzles".into()))
            }
            ([], true) if std::fs::exists(default).unwrap_or(true) => Err(Failure::Usage(format!(
                "no file is named, and both standard input and {default} are there to check\n  \
                 tip: say which, with verify -{flag} or verify {default}{flag}"
            ))),
            ([], is_piped) => Ok(vec![if is_piped { "-" } else { default }.into()]),
            (files, _) => Ok(files.into()),
        }
    }

    /// If answers were named, and have no score.
    fn why_no_score(&self, report: &Report) -> Option<&'static str> {
        let is_named = self.solutions.is_some() || self.reading.solution_column.is_some();
        let is_unmatched =
            |fault: &Fault| matches!(fault, Fault::Unmatched { .. } | Fault::OtherId { .. });
        if !is_named || report.has_score() || report.unreadable > 0 {
            None
        } else if report.faults.iter().any(is_unmatched) {
            Some("the answers do not line up with the puzzles")
        } else {
            Some("there is no puzzle to score the answers by")
        }
    }

    fn check(&self) -> Result<(Report, Vec<Mismatch>), Failure> {
        let has_manifests = !self.manifest.is_empty();
        // With --solutions each of the two is one input, even if it is a folder.
        let files = match self.solutions {
            Some(_) => self.checked_files()?,
            None => inputs::with_parts(&self.checked_files()?, has_manifests),
        };
        let others = self.solutions.iter().cloned().chain(inputs::with_parts(&self.against, false));
        let mut inputs = Inputs::new(files.iter().cloned().chain(others).collect(), &self.reading)?;
        inputs.start(self.running.quiet, has_manifests);
        let verifier = self.distinct.into_iter().fold(Verifier::new(), Verifier::distinct);
        let verifier = verifier
            .puzzles(self.puzzles)
            .shared_solutions(self.shared_solutions)
            .allow_empty(self.count == Some(0))
            .stats(self.stats)
            .force(self.force)
            .threads(self.running.threads);
        let report = if self.solutions.is_some() {
            let Reading { puzzle_column, solution_column } = self.reading.clone();
            verifier.verify_with_solutions(
                inputs.open(0, &Reading { puzzle_column, solution_column: None }),
                inputs.open(1, &Reading { puzzle_column: None, solution_column }),
            )
        } else {
            let mark = |(index, (name, source)): (usize, (String, std::io::Result<_>))| {
                (name, if index < files.len() { source } else { source.map(Source::reference) })
            };
            verifier.verify(inputs.open_all().enumerate().map(mark))
        };
        if let Some(tip) = inputs.tip(if self.puzzles { "verify --puzzles" } else { "verify" }) {
            say(format_args!("tip: {tip}"));
        }
        let advice = "finding repeats takes up to 100 bytes a board: check fewer boards at a time";
        let mut report = report.map_err(|cause| {
            let failure = Failure::running(cause, advice);
            if self.force { failure } else { failure.forcible() }
        })?;
        let digests = inputs.digests().into_iter().take(files.len()).collect();
        let mismatches = delivery::check(&self.manifest, digests, &mut report);
        Ok((report, mismatches))
    }

    fn noun(&self, report: &Report) -> &'static str {
        if self.puzzles || report.answers > 0 { "puzzle" } else { "board" }
    }

    fn summary_line(&self, report: &Report, is_ok: bool, seconds: f64) -> String {
        let checked =
            format!("Checked {} in {seconds:.3} s", counted(report.boards, self.noun(report)));
        let sense = if self.distinct == Some(Distinct::Symmetry) { " up to symmetry" } else { "" };
        let leaks = if self.against.is_empty() {
            String::new()
        } else {
            format!(", {}", counted(report.leaks, "leak"))
        };
        if is_ok {
            return format!("{checked}: all valid and distinct{sense}{leaks}")
                + if self.manifest.is_empty() { "" } else { ", and as listed" };
        }
        let (invalid, repeats) = (report.invalid, counted(report.duplicates, "repeat"));
        let mut line = format!("{checked}: FAILED, {invalid} invalid, {repeats}{sense}{leaks}");
        if report.unreadable > 0 {
            line += &format!(", {}", counted(report.unreadable, "unreadable file"));
        }
        line
    }
}

/// How good the answers are, unless all are plain boards and right.
fn score_line(report: &Report) -> Option<String> {
    let Report { answers, solved, blanks, blanks_right, .. } = *report;
    // Rounded down, so that one wrong answer never shows as 100%.
    let percent =
        |part: u64, whole: u64| (1000 * part).checked_div(whole).unwrap_or(0) as f64 / 10.0;
    (report.has_score() && (solved < answers || report.answers_in_prose > 0)).then(|| {
        format!(
            "Solved {solved} of {} ({:.1}%), and filled {blanks_right} of {} rightly ({:.1}%)",
            counted(answers, "puzzle"),
            percent(solved, answers),
            counted(blanks, "blank"),
            percent(blanks_right, blanks)
        )
    })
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
