//! An output that appears whole or not at all.
//!
//! [`target`] looks at what a path leads to. A pipe or a device is written as it is. A regular file
//! is written as a [`temp_file`] beside its final name, and takes that name once it is complete.

mod system;
mod target;
mod temp_file;

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Write};

pub use self::target::Target;
use self::temp_file::TempFile;
use super::{Failure, signals};

/// What messages call `-`.
pub const STDOUT: &str = "standard output";

/// Dropping it without [`Output::commit`] leaves an old file as it was, and no new one.
pub struct Output {
    name: String,
    file: File,
    temp_file: Option<TempFile>,
}

impl Output {
    pub fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    /// Gives files their names, in order. No signal that can be caught comes between two.
    pub fn commit<const N: usize>(outputs: [Self; N]) -> Result<(), Failure> {
        let _signals_wait = signals::hold();
        outputs.into_iter().try_for_each(|Self { name, file, temp_file }| {
            let result = temp_file.map_or(Ok(()), |temp_file| temp_file.commit(file));
            result.map_err(|cause| Failure::writing(name, cause))
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
