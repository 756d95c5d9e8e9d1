//! Hashes bytes on their way to a writer.

use std::io::{self, Write};

use sha2::{Digest, Sha256};

pub struct Hashing<W> {
    writer: W,
    hasher: Sha256,
}

impl<W: Write> Hashing<W> {
    pub fn new(writer: W) -> Self {
        Self { writer, hasher: Sha256::new() }
    }

    /// The SHA-256 of all that was written, in hexadecimal.
    pub fn finish(self) -> String {
        self.hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
