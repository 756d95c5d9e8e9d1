//! Hashes bytes on their way to a writer.
//!
//! SHA-256 takes longer than the write itself and cannot be split, so it gets a thread of its own.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use sha2::{Digest, Sha256};

/// The copies that go to the hashing thread and back. They are large because each that comes back
/// wakes the writer, which may take the hashing thread's core.
const BUFFERS: usize = 3;
const BUFFER_BYTES: usize = 1 << 20;

/// The thread needs next to none.
const STACK_BYTES: usize = 128 << 10;

pub struct Hashing<W> {
    writer: W,
    filling: Vec<u8>,
    full: Sender<Vec<u8>>,
    spare: Receiver<Vec<u8>>,
    thread: JoinHandle<Sha256>,
}

impl<W: Write> Hashing<W> {
    pub fn new(writer: W) -> io::Result<Self> {
        let ((full, to_hash), (hashed, spare)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        (1..BUFFERS).for_each(|_| _ = hashed.send(Vec::with_capacity(BUFFER_BYTES)));
        let hash_all = move || {
            let mut hasher = Sha256::new();
            for mut buffer in to_hash {
                hasher.update(&buffer);
                buffer.clear();
                let _ = hashed.send(buffer);
            }
            hasher
        };
        let thread = thread::Builder::new()
            .name("sha-256".into())
            .stack_size(STACK_BYTES)
            .spawn(hash_all)?;
        Ok(Self { writer, filling: Vec::with_capacity(BUFFER_BYTES), full, spare, thread })
    }

    /// The SHA-256 of all that was written, in hexadecimal.
    pub fn finish(self) -> String {
        drop(self.full);
        let hasher = self.thread.join().expect("hashing cannot fail");
        hexadecimal(&hasher.chain_update(self.filling).finalize())
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.filling.len() == BUFFER_BYTES {
            self.full.send(std::mem::take(&mut self.filling)).map_err(io::Error::other)?;
            self.filling = self.spare.recv().map_err(io::Error::other)?;
        }
        let room = BUFFER_BYTES - self.filling.len();
        let written = self.writer.write(&bytes[..bytes.len().min(room)])?;
        self.filling.extend_from_slice(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_a_plain_hash_wherever_writes_and_buffers_end() {
        let all = Vec::from_iter((0..5 * BUFFER_BYTES).map(|at| (at % 251) as u8));
        for len in [0, 1, BUFFER_BYTES - 1, BUFFER_BYTES, BUFFER_BYTES + 1, all.len()] {
            let plain = hexadecimal(&Sha256::digest(&all[..len]));
            for each in [163, BUFFER_BYTES, all.len()] {
                let mut written = Vec::new();
                let mut hashing = Hashing::new(&mut written).unwrap();
                all[..len].chunks(each).for_each(|bytes| hashing.write_all(bytes).unwrap());
                assert_eq!(hashing.finish(), plain, "{len} bytes, {each} at a time");
                assert!(written == all[..len]);
            }
        }
    }
}
