//! Compresses a stream on several threads.
//!
//! The stream is cut into pieces of one size, and each is packed by itself, as a member of gzip or a
//! frame of zstd. Readers of either take such pieces for one stream. Where the cuts fall depends on
//! the bytes alone, so the output is the same at any thread count.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use flate2::write::GzEncoder;
use rayon::ThreadPool;

use super::output::Compression;

/// Large enough that starting afresh costs little, and small enough to stay in a core's cache.
pub(super) const PIECE_BYTES: usize = 512 << 10;

/// Boards are nearly random, so a longer search for matches finds little.
const GZIP_LEVEL: u32 = 4;
const ZSTD_LEVEL: i32 = 1;

/// A piece's room, to be used again, and its packed bytes.
type Packed = (Vec<u8>, io::Result<Vec<u8>>);

pub(super) struct Packer {
    compression: Compression,
    pool: Arc<ThreadPool>,
    most_waiting: usize,
    piece: Vec<u8>,
    waiting: VecDeque<Receiver<Packed>>,
    has_pieces: bool,
}

impl Packer {
    pub(super) fn new(
        compression: Compression,
        pool: Arc<ThreadPool>,
        most_waiting: usize,
    ) -> Self {
        Self {
            compression,
            pool,
            most_waiting,
            piece: Vec::new(),
            waiting: VecDeque::new(),
            has_pieces: false,
        }
    }

    pub(super) fn write(&mut self, mut bytes: &[u8], writer: &mut dyn Write) -> io::Result<()> {
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(bytes.len().min(PIECE_BYTES - self.piece.len()));
            self.piece.extend_from_slice(now);
            if self.piece.len() == PIECE_BYTES {
                self.start_piece();
                if self.waiting.len() > self.most_waiting {
                    self.write_oldest(writer)?;
                }
            }
            bytes = later;
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, writer: &mut dyn Write) -> io::Result<()> {
        // An empty file is no valid stream, but an empty piece is.
        if !self.piece.is_empty() || !self.has_pieces {
            self.start_piece();
        }
        (0..self.waiting.len()).try_for_each(|_| self.write_oldest(writer))
    }

    fn start_piece(&mut self) {
        let (sender, receiver) = mpsc::sync_channel(1);
        let (compression, piece) = (self.compression, std::mem::take(&mut self.piece));
        self.pool.spawn_fifo(move || {
            let packed = pack(compression, &piece);
            let _ = sender.send((piece, packed));
        });
        self.waiting.push_back(receiver);
        self.has_pieces = true;
    }

    fn write_oldest(&mut self, writer: &mut dyn Write) -> io::Result<()> {
        let Some(oldest) = self.waiting.pop_front() else { return Ok(()) };
        let (room, packed) = oldest.recv().map_err(io::Error::other)?;
        self.piece = room;
        self.piece.clear();
        writer.write_all(&packed?)
    }
}

fn pack(compression: Compression, piece: &[u8]) -> io::Result<Vec<u8>> {
    thread_local! {
        static ZSTD: RefCell<zstd::bulk::Compressor<'static>> = RefCell::default();
    }
    match compression {
        Compression::Gzip => {
            let mut encoder = GzEncoder::new(
                Vec::with_capacity(piece.len() / 2),
                flate2::Compression::new(GZIP_LEVEL),
            );
            encoder.write_all(piece).and_then(|()| encoder.finish())
        }
        Compression::Zstd => ZSTD.with_borrow_mut(|compressor| {
            compressor.set_compression_level(ZSTD_LEVEL)?;
            compressor.include_checksum(true)?;
            compressor.compress(piece)
        }),
    }
}
