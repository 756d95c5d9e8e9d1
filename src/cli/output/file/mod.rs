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
use std::io::{self, IsTerminal, Seek, SeekFrom, Write};

pub use self::commit::commit;
pub use self::system::{stdout, sync};
pub use self::target::Target;
use self::temp_file::TempFile;
use crate::cli::system::pipes::Blocking;

/// What messages call `-`.
pub const STDOUT: &str = "standard output";

/// Linux caches a write in pages as large as the write. Large ones are quicker, but scarce, and a
/// virtual machine may have to fetch them from its host. So past this length, a file is written in
/// small pieces.
const LARGE_FILE_BYTES: u64 = 256 << 20;
const SMALL_WRITE_BYTES: usize = 32 << 10;

/// A file that must reach the disk is sent on its way whenever so much more has been written, so that
/// the disk works while the workers do.
const WRITE_BACK_BYTES: u64 = 4 << 20;

/// What must be on the disk before a run succeeds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// The file's content, if it replaces another. A power cut must never cost both.
    IfReplacing,
    /// Its content, as a manifest vouches for that.
    Content,
    /// Its content and its name.
    WithName,
}

/// Dropping it without a [`commit()`] leaves an old file as it was, and no new one.
pub struct OutputFile {
    name: String,
    file: File,
    temp_file: Option<TempFile>,
    must_sync: bool,
    written: u64,
    /// How much of that has been sent to the disk.
    written_back: u64,
}

impl OutputFile {
    pub fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    /// Whether what has been written can be changed.
    pub fn can_go_back(&self) -> bool {
        !self.is_terminal() && system::can_go_back(&self.file)
    }

    /// Gives all that has been written to `reader`. It must be a new file.
    pub fn read_back(&mut self, reader: &mut impl Write) -> io::Result<()> {
        self.file.rewind()?;
        io::copy(&mut self.file, reader).map(drop)
    }

    /// Whether it is a new file, and not a pipe, a device or a descriptor that was handed down.
    pub fn is_new_file(&self) -> bool {
        self.temp_file.is_some()
    }

    /// Whether it is a new file that takes memory, and no disk.
    pub fn is_in_memory(&self) -> bool {
        self.temp_file.is_some() && system::is_in_memory(&self.file)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_large_file = self.temp_file.is_some() && self.written >= LARGE_FILE_BYTES;
        let piece = if is_large_file { bytes.get(..SMALL_WRITE_BYTES) } else { None };
        let length = Blocking(&self.file).write(piece.unwrap_or(bytes))?;
        self.written += length as u64;
        let whole_steps = self.written - self.written % WRITE_BACK_BYTES;
        if self.must_sync && self.temp_file.is_some() && whole_steps > self.written_back {
            system::start_write_back(&self.file, self.written_back..whole_steps);
            self.written_back = whole_steps;
        }
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for OutputFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl fmt::Display for OutputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gets_every_byte_in_small_writes_once_it_is_large() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("boards");
        let bytes = Vec::from_iter((0..3 * SMALL_WRITE_BYTES + 7).map(|at| (at % 251) as u8));
        let mut output =
            Target::find(&path).unwrap().open(0, Durability::IfReplacing, false).unwrap();
        output.written = LARGE_FILE_BYTES - 1;

        assert_eq!(output.write(&bytes).unwrap(), bytes.len());
        assert_eq!(output.write(&bytes).unwrap(), SMALL_WRITE_BYTES);
        output.write_all(&bytes[SMALL_WRITE_BYTES..]).unwrap();
        assert!(commit([output]).is_ok());
        assert!(std::fs::read(path).unwrap() == bytes.repeat(2));
    }
}
