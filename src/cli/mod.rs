//! The command line: the [`commands`], and the parts that they share.

pub mod allocator;
mod choice;
mod commands;
mod conversion;
mod dataset;
mod digest;
mod failure;
mod help;
mod inputs;
mod manifest;
mod numbers;
mod options;
mod output;
mod patient;
mod progress;
pub mod signals;
mod tips;

use std::fmt::Display;
use std::io::{self, Write};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::commands::{augment, bench, generate, puzzles, solve, verify};
pub use self::failure::Failure;
use self::patient::Patient;

const NAME: &str = env!("CARGO_PKG_NAME");

const EXAMPLES: &str = "\
Examples:
  sudoku-mill -c 1M                        a million boards in sudoku.txt
  sudoku-mill -c 3 --seed 42 -o -          the same three boards every time
  sudoku-mill -c 1e7 --method uniform --format npy -o boards.npy
  sudoku-mill verify --stats boards.npy    check a file and measure its bias
  sudoku-mill puzzles -c 10k               puzzles and solutions in puzzles.csv
  sudoku-mill solve puzzles.csv            a solution on each line
  sudoku-mill augment my.csv --copies 100  each puzzle in 100 disguises
  sudoku-mill bench                        compare thread counts

How every command writes files:
- A file appears whole or not at all. A full disk, a size limit, a panic, Ctrl-C or SIGTERM leaves \
the old file and no temporary one. SIGKILL leaves the old file; off Linux, or on a file system \
without O_TMPFILE, it also leaves a .sudoku-mill-*.tmp.
- The folder must be writable, and have room for both files.
- A new file follows the umask. A replaced one keeps its permissions and ACL, or else gets narrower \
ones. Other hard links keep the old content.
- Symbolic links, FIFOs, devices and inherited descriptors such as /dev/stdout are written through.
- A closed pipe ends the run quietly with exit code 0, or with 1 if a manifest was asked for.
- An extension that names another format gets a warning. npy is refused on a terminal.
- The progress bar and the summary go to standard error, and the bar only to a terminal.

Exit codes: 0 success, 1 the run failed or verify found a fault, 2 bad usage, 3 solve or augment \
has written all it could, but some records have no solution or could not be read.";

/// Writes random, distinct, solved Sudoku boards.
#[derive(Parser)]
#[command(name = NAME, version, after_long_help = EXAMPLES)]
#[command(override_usage = "sudoku-mill [OPTIONS] --count <N>, or sudoku-mill <COMMAND>")]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    generate: generate::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Write puzzles, each with its one solution
    Puzzles(puzzles::Args),
    /// Solve, count and rate the puzzles in files
    Solve(solve::Args),
    /// Write seeded copies of the puzzles in files
    Augment(augment::Args),
    /// Check files of boards or puzzles for faults, repeats and bias
    Verify(verify::Args),
    /// Measure the speed at several thread counts
    Bench(bench::Args),
    /// Print a shell's tab-completion script
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// Exits after printing help, and on bad usage for which there is no tip.
    pub fn from_arguments() -> Result<Self, Failure> {
        let matches = help::shorten(Self::command()).try_get_matches();
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            let arguments = Vec::from_iter(
                std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()),
            );
            tips::on_usage(&Self::command(), &error, &arguments)
                .map_or_else(|| error.exit(), Failure::Usage)
        })
    }

    pub fn run(self) -> Result<(), Failure> {
        match self.command {
            None => self.generate.run(),
            Some(Command::Puzzles(args)) => args.run(),
            Some(Command::Solve(args)) => args.run(),
            Some(Command::Augment(args)) => args.run(),
            Some(Command::Verify(args)) => args.run(),
            Some(Command::Bench(args)) => args.run(),
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), NAME, &mut script);
                print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}

/// Writes a line of results to standard output. `println!` would panic on a closed pipe.
fn print(text: impl Display) -> Result<(), Failure> {
    let stdout = output::stdout().map(Patient);
    stdout
        .and_then(|mut stdout| stdout.write_all(format!("{text}\n").as_bytes()))
        .map_err(|cause| Failure::writing(output::STDOUT, cause))
}

/// The same for a report in JSON.
fn print_json(report: impl serde::Serialize) -> Result<(), Failure> {
    print(serde_json::to_string(&report).expect("every key is a string"))
}

/// Writes a line for people to standard error. If that fails there is nobody to tell.
pub fn say(text: impl Display) {
    let _ = Patient(io::stderr()).write_all(format!("{text}\n").as_bytes());
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        super::help::shorten(<super::Cli as clap::CommandFactory>::command()).debug_assert();
    }
}
