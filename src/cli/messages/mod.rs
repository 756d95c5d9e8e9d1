//! All that the tool tells its user: results, [`findings`], [`progress`] and [`failure`].

pub mod failure;
pub mod findings;
pub mod progress;

use std::fmt::Display;
use std::io::{self, Write};

use self::failure::Failure;
use super::output::file::{STDOUT, stdout};
use super::system::pipes::Blocking;

/// Writes a line of results to standard output. `println!` would panic on a closed pipe.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let stdout = stdout().map(Blocking);
    stdout
        .and_then(|mut stdout| stdout.write_all(format!("{text}\n").as_bytes()))
        .map_err(|cause| Failure::writing(STDOUT, cause))
}

/// The same for a report in JSON.
pub fn print_json(report: impl serde::Serialize) -> Result<(), Failure> {
    print(serde_json::to_string(&report).expect("every key is a string"))
}

/// Writes a line for people to standard error. If that fails there is nobody to tell.
pub fn say(text: impl Display) {
    let _ = Blocking(io::stderr()).write_all(format!("{text}\n").as_bytes());
}
