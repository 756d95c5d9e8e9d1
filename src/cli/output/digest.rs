//! Hashes the bytes that are written to it.
//!
//! SHA-256 takes longer than the write itself and cannot be split, so it gets a thread of its own.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use sha2::{Digest as _, Sha256};

/// The copies that go to the hashing thread and back. They are large because each that comes back
/// wakes the writer, which may take the hashing thread's core.
const BUFFERS: usize = 3;
const BUFFER_BYTES: usize = 1 << 20;

/// The thread needs next to none.
const STACK_BYTES: usize = 128 << 10;

/// The length of some bytes, and their SHA-256 in hexadecimal.
pub struct Digest {
    pub bytes: u64,
    pub sha256: String,
}

pub struct Hasher {
    bytes: u64,
    filling: Vec<u8>,
    full: Sender<Vec<u8>>,
    spare: Receiver<Vec<u8>>,
    thread: JoinHandle<Sha256>,
}

impl Hasher {
    pub fn new() -> io::Result<Self> {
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
        Ok(Self { bytes: 0, filling: Vec::with_capacity(BUFFER_BYTES), full, spare, thread })
    }

    pub fn finish(self) -> Digest {
        drop(self.full);
        let hasher = self.thread.join().expect("hashing cannot fail");
        Digest {
            bytes: self.bytes,
            sha256: hexadecimal(&hasher.chain_update(self.filling).finalize()),
        }
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.filling.len() == BUFFER_BYTES {
            self.full.send(std::mem::take(&mut self.filling)).map_err(io::Error::other)?;
            self.filling = self.spare.recv().map_err(io::Error::other)?;
        }
        let written = bytes.len().min(BUFFER_BYTES - self.filling.len());
        self.bytes += written as u64;
        self.filling.extend_from_slice(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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
                let mut hashing = Hasher::new().unwrap();
                all[..len].chunks(each).for_each(|bytes| hashing.write_all(bytes).unwrap());
                let Digest { bytes, sha256 } = hashing.finish();
                assert_eq!((bytes, &sha256), (len as u64, &plain), "{each} at a time");
            }
        }
    }
}
