//! An output that appears whole or not at all.
//!
//! [`target`] looks at what a path leads to. A pipe or a device is written as it is. A regular file
//! is written as a [`temp_file`] beside its final name, with the old file's [`access`] rights, and
//! takes that name in a [`commit()`] once it is complete.

mod access;
mod commit;
mod system;
mod target;
mod temp_file;

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Write};

pub use self::commit::commit;
pub use self::target::Target;
use self::temp_file::TempFile;

/// What messages call `-`.
pub const STDOUT: &str = "standard output";

/// How much care an output gets.
#[derive(Clone, Copy, Default)]
pub struct Care {
    /// Whether it must be on the disk, with its name, before the run succeeds.
    pub sync: bool,
    /// Whether to start even if the disk seems too full.
    pub force: bool,
}

/// Dropping it without a [`commit()`] leaves an old file as it was, and no new one.
pub struct Output {
    name: String,
    file: File,
    temp_file: Option<TempFile>,
    sync: bool,
}

impl Output {
    pub fn is_terminal(&self) -> bool {
        self.file.is_terminal()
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
