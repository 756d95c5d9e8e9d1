//! The `sudoku-mill` command.

mod cli;

use std::process::ExitCode;

use crate::cli::Cli;
use crate::cli::messages::failure::Failure;
use crate::cli::messages::say;
use crate::cli::system::{allocator, signals};

fn main() -> ExitCode {
    let cli = Cli::from_arguments();
    // Before the first thread starts.
    allocator::fit_address_cap();
    signals::install();
    match cli.and_then(Cli::run) {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::FaultsFound) => ExitCode::FAILURE,
        Err(Failure::FaultyRecords) => ExitCode::from(3),
        Err(failure) => {
            say(format_args!("error: {failure}"));
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}
