//! The command line. Its [`args`] choose one of the [`commands`], which reads its [`inputs`], has the
//! library write to an [`output`], and tells the user through [`messages`].

mod args;
mod commands;
mod inputs;
pub mod messages;
mod output;
pub mod system;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::args::{help, tips};
use self::commands::{augment, bench, generate, puzzles, solve, verify};
use self::messages::failure::Failure;
use self::messages::print;

const NAME: &str = env!("CARGO_PKG_NAME");

const EXAMPLES: &str = "\
Examples:
  sudoku-mill -c 1M                        a million boards in sudoku.txt
  sudoku-mill -c 3 --seed 42 -o -          the same three boards every time
  sudoku-mill -c 1e7 --method uniform -o boards.npy
  sudoku-mill verify --stats boards.npy    check a file and measure its bias
  sudoku-mill puzzles -c 10k               puzzles and solutions in puzzles.csv
  sudoku-mill solve puzzles.csv            a solution on each line
  sudoku-mill augment my.csv --copies 100  each puzzle in 100 disguises
  sudoku-mill bench                        compare thread counts";

const NOTES: &str = "\
How every command writes files:
- The extension picks the format: .csv, .tsv, .jsonl, .json, .parquet or .npy. Add .gz or .zst to \
compress. .txt, and any unknown extension, keeps the command's default.
- A file appears whole or not at all, and an input is never replaced, except by solve --add. A full \
disk, Ctrl-C, SIGKILL or a power cut leaves the old file. Off Linux, or without O_TMPFILE, SIGKILL also \
leaves a .sudoku-mill-*.tmp.
- The parts of a split and the manifest appear together. Only SIGKILL or a power cut between their \
renames can leave some new and some old, with the rest in hidden files beside them.
- The folder must be writable, and have room for the old file and the new.
- A new file follows the umask. A replaced one keeps its permissions and ACL, or else gets narrower \
ones. Other hard links keep the old content.
- Symbolic links, FIFOs, devices and inherited descriptors such as /dev/stdout are written through.
- A closed pipe ends the run quietly with exit code 0, or with 1 if a manifest was asked for.
- solve and augment know an array's count only at the end, so they write npy to a file, not a pipe.
- The progress bar and the summary go to standard error, and the bar only to a terminal.

Exit codes: 0 success, 1 the run failed or verify found a fault, 2 bad usage, 3 solve or augment \
has written all it could, but some records have faults.";

/// Writes random, distinct, solved Sudoku boards.
#[derive(Parser)]
#[command(name = NAME, version, before_long_help = EXAMPLES, after_long_help = NOTES)]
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
    /// Solve, rate and explain the puzzles in files
    Solve(solve::Args),
    /// Write seeded copies of the puzzles in files
    Augment(augment::Args),
    /// Check files of boards or puzzles for faults, repeats and leaks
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
        let words = std::env::args_os().skip(1);
        let arguments = Vec::from_iter(words.map(|word| word.to_string_lossy().into_owned()));
        let mut command = help::shorten(Self::command());
        if arguments.iter().any(|word| word == "-h") {
            command = help::without_headings(command);
        }
        let matches = command.try_get_matches();
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        super::help::shorten(<super::Cli as clap::CommandFactory>::command()).debug_assert();
    }
}
