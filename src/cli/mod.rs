//! The command line: the [`commands`], and the parts that they share.

mod choice;
mod commands;
mod dataset;
mod digest;
mod failure;
mod help;
mod inputs;
mod manifest;
mod numbers;
mod options;
mod output;
mod progress;
pub mod signals;

use std::fmt::Display;
use std::io::{self, Write};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::commands::{bench, generate, puzzles, solve, verify};
pub use self::failure::Failure;

const NAME: &str = env!("CARGO_PKG_NAME");

const EXAMPLES: &str = "\
Examples:
  sudoku-mill -c 1M                        a million boards in sudoku.txt
  sudoku-mill -c 3 --seed 42 -o -          the same three boards every time
  sudoku-mill -c 1e7 --method uniform --format npy -o boards.npy
  sudoku-mill verify --stats boards.npy    check a file and measure its bias
  sudoku-mill puzzles -c 10k               puzzles and solutions in puzzles.csv
  sudoku-mill solve puzzles.csv            a solution on each line
  sudoku-mill bench                        compare thread counts

Exit codes: 0 success, 1 the run failed or verify found a fault, 2 bad usage, 3 solve left some \
puzzles without a solution.";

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
    /// Exits after printing help, or on bad usage.
    pub fn from_arguments() -> Self {
        let matches = help::shorten(Self::command()).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub fn run(self) -> Result<(), Failure> {
        match self.command {
            None => self.generate.run(),
            Some(Command::Puzzles(args)) => args.run(),
            Some(Command::Solve(args)) => args.run(),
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
    writeln!(io::stdout(), "{text}").map_err(|cause| Failure::writing(output::STDOUT, cause))
}

/// Writes a line for people to standard error. If that fails there is nobody to tell.
pub fn say(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        super::help::shorten(<super::Cli as clap::CommandFactory>::command()).debug_assert();
    }
}
