//! Hashes bytes on their way to a writer.
//!
//! SHA-256 takes longer than the write itself and cannot be split, so it gets a thread of its own.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use sha2::{Digest, Sha256};

/// The copies that may wait for the hashing thread, and the most that each holds.
const BUFFERS: usize = 8;
const BUFFER_BYTES: usize = 256 << 10;

/// The thread needs next to none.
const STACK_BYTES: usize = 128 << 10;

pub struct Hashing<W> {
    writer: W,
    full: Sender<Vec<u8>>,
    spare: Receiver<Vec<u8>>,
    thread: JoinHandle<Sha256>,
}

impl<W: Write> Hashing<W> {
    pub fn new(writer: W) -> io::Result<Self> {
        let ((full, to_hash), (hashed, spare)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        (0..BUFFERS).for_each(|_| _ = hashed.send(Vec::with_capacity(BUFFER_BYTES)));
        let hash_all = move || {
            let mut hasher = Sha256::new();
            for buffer in to_hash {
                hasher.update(&buffer);
                let _ = hashed.send(buffer);
            }
            hasher
        };
        let thread = thread::Builder::new()
            .name("sha-256".into())
            .stack_size(STACK_BYTES)
            .spawn(hash_all)?;
        Ok(Self { writer, full, spare, thread })
    }

    /// The SHA-256 of all that was written, in hexadecimal.
    pub fn finish(self) -> String {
        drop(self.full);
        let hasher = self.thread.join().expect("hashing cannot fail");
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(&bytes[..bytes.len().min(BUFFER_BYTES)])?;
        let mut buffer = self.spare.recv().map_err(io::Error::other)?;
        bytes[..written].clone_into(&mut buffer);
        self.full.send(buffer).map_err(io::Error::other).map(|()| written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
