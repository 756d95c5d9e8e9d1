//! An output that appears whole or not at all.
//!
//! [`target`] looks at what a path leads to. A pipe or a device is written as it is. A regular file
//! is [`staged`] beside its final name, and takes that name only when it is complete.

mod staged;
mod system;
mod target;

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Write};

use self::staged::Staged;
pub use self::target::Target;
use super::{Failure, signals};

/// What messages call `-`.
pub const STDOUT: &str = "standard output";

/// Dropping it without [`Output::commit`] leaves an old file as it was, and no new one.
pub struct Output {
    name: String,
    file: File,
    staged: Option<Staged>,
}

impl Output {
    pub fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    /// Gives files their names, in order. No signal that can be caught comes between two.
    pub fn commit<const N: usize>(outputs: [Self; N]) -> Result<(), Failure> {
        let _signals_wait = signals::hold();
        outputs.into_iter().try_for_each(|Self { name, file, staged }| {
            let result = staged.map_or(Ok(()), |staged| staged.commit(file));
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
