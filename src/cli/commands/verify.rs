//! The `verify` command.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value, json};
use sudoku_mill::{Distinct, Fault, Location, Report, Stats, Verifier};

use crate::cli::choice::Choice;
use crate::cli::failure::is_a_folder;
use crate::cli::numbers::{self, counted};
use crate::cli::progress::Bar;
use crate::cli::{Failure, Running, print, say};

const EXAMPLES: &str = "\
Examples:
  sudoku-mill verify --count 1M
  sudoku-mill verify --distinct symmetry train.npy test.npy
  zcat boards.csv.gz | sudoku-mill verify --json --stats -

Exit codes: 0 all is well, 1 a fault or an unreadable file, 2 bad usage.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files to check as one collection, in any common layout; - is standard input
    #[arg(value_name = "FILE", default_value = "sudoku.txt")]
    files: Vec<PathBuf>,
    /// Also check that there are this many boards
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::count)]
    count: Option<u64>,
    /// Which boards count as repeats
    #[arg(long, default_value = Distinct::default().name(), value_parser = Distinct::parser())]
    distinct: Distinct,
    /// Measure the bias too; it never changes the exit code
    #[arg(long)]
    stats: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let report = self.check()?;
        let wrong_count = self.count.filter(|&expected| expected != report.boards);
        let is_ok = report.is_ok() && wrong_count.is_none();

        report.faults.iter().for_each(say);
        let faults = report.invalid + report.duplicates + report.unreadable;
        if let unshown @ 1.. = faults - report.faults.len() as u64 {
            say(format_args!("... and {}", counted(unshown, "more fault")));
        }
        if let Some(expected) = wrong_count {
            say(format_args!("expected {}, found {}", counted(expected, "board"), report.boards));
        }
        if !self.running.quiet {
            let ignored = numbers::passed_over(report.ignored, report.first_ignored.as_ref());
            say(self.summary_line(&report, is_ok, started.elapsed().as_secs_f64()) + &ignored);
        }
        let printed = match (self.json, self.stats, &report.stats) {
            (true, ..) => print(self.to_json(&report, is_ok)),
            (_, true, Some(stats)) => print(stats_table(stats)),
            (_, true, None) => print("There are no valid boards to measure."),
            _ => Ok(()),
        };
        // A closed pipe must not turn a failed check into a success.
        if is_ok { printed } else { Err(Failure::FaultsFound) }
    }

    fn check(&self) -> Result<Report, Failure> {
        if self.files.iter().filter(|path| is_stdin(path)).count() > 1 {
            return Err(Failure::Usage("standard input (-) can be read only once".into()));
        }
        let is_typed = self.files.iter().any(|path| is_stdin(path)) && io::stdin().is_terminal();
        let bar = Bar::of_bytes(
            self.running.quiet || is_typed,
            self.files.iter().map(|path| size(path)).sum(),
        );
        let inputs = self.files.iter().map(|path| {
            let name =
                if is_stdin(path) { "standard input".into() } else { path.to_string_lossy() };
            (name, open(path).map(|source| bar.track(source)))
        });
        let verifier =
            Verifier::new().distinct(self.distinct).stats(self.stats).threads(self.running.threads);
        let advice = "finding repeats takes up to 100 bytes a board: check fewer boards at a time";
        verifier.verify(inputs).map_err(|cause| Failure::running(cause, advice))
    }

    fn summary_line(&self, report: &Report, is_ok: bool, seconds: f64) -> String {
        let checked = format!("Checked {} in {seconds:.3} s", counted(report.boards, "board"));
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

    fn to_json(&self, report: &Report, is_ok: bool) -> Value {
        let mut object = json!({
            "ok": is_ok,
            "boards": report.boards,
            "invalid": report.invalid,
            "duplicates": report.duplicates,
            "unreadable": report.unreadable,
            "ignored": report.ignored,
            "distinct": self.distinct.name(),
            "expected_boards": self.count,
            "faults": report.faults.iter().map(fault_json).collect::<Value>(),
        });
        if self.stats {
            let figure = |of: fn(Stats) -> f64| report.stats.map(of).into();
            object["class_distance"] = figure(|stats| stats.class_distance);
            object["expected_class_distance"] = figure(|stats| stats.expected_class_distance);
            object["rectangles"] = figure(|stats| stats.rectangles);
            object["expected_rectangles"] = figure(|stats| stats.expected_rectangles);
            object["rectangles_standard_error"] = figure(|stats| stats.rectangles_standard_error);
            object["uniform"] = report.stats.and_then(|stats| stats.uniform).into();
        }
        object
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(|file| file.is_file() && !is_stdin(path)).map(|file| file.len())
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    match path {
        _ if is_stdin(path) => Ok(Box::new(io::stdin())),
        _ if path.is_dir() => Err(is_a_folder()),
        _ => Ok(Box::new(File::open(path)?)),
    }
}

fn fault_json(fault: &Fault) -> Value {
    let (kind, mut object) = match fault {
        Fault::Repeat { at, first, .. } => {
            let mut object = location_json(at);
            object["first"] = location_json(first);
            ("duplicate", object)
        }
        Fault::Unreadable { name, .. } => ("unreadable", json!({ "file": name })),
        _ => ("invalid", fault.location().map(location_json).unwrap_or_default()),
    };
    object["kind"] = kind.into();
    object["message"] = fault.to_string().into();
    object
}

fn location_json(location: &Location) -> Value {
    let mut object = json!({ "file": location.name });
    for (key, number) in [("line", location.place.line()), ("index", location.place.index())] {
        number.inspect(|&number| object[key] = number.into());
    }
    object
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
