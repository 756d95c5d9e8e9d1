//! Compresses a stream on several threads, as one member of gzip or one frame of zstd.
//!
//! Many readers stop after the first member or frame, without a word, so there is never a second. For
//! gzip the stream is cut into pieces, each of which is packed by itself and ends on a whole byte, so
//! that they join into one. zstd does the same with threads of its own. Either way the cuts depend on
//! the bytes alone, so the output is the same at any thread count.

use std::io::{self, Write};

use flate2::{Compress, Crc, FlushCompress};
use zstd::stream::raw::{CParameter, Encoder, InBuffer, Operation, OutBuffer};
use zstd::zstd_safe::ParamSwitch;

use crate::parallel::queue::{Helpers, Queue};

/// Large enough that starting afresh costs little, and small enough to stay in a core's cache.
pub(super) const PIECE_BYTES: usize = 512 << 10;

/// zstd's threads wait for each other between jobs, so theirs are longer.
pub(super) const ZSTD_JOB_BYTES: usize = 2 << 20;

/// Boards are nearly random, so a longer search for matches finds little. Level 1 has fixed codes, which
/// nearly double the size.
const GZIP_LEVEL: u32 = 2;

/// Deflate, with no name and no time, from an unknown system.
const GZIP_HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];

/// A last block of deflate with nothing in it.
const LAST_BLOCK: [u8; 2] = [3, 0];

/// A frame starts with its magic number, a byte of flags and a byte for its window.
const FRAME_START: usize = 6;
const FLAGS: usize = 4;

/// The flags which say that the unpacked length follows that start, in eight bytes.
const HAS_LENGTH: u8 = 0xC0;

/// Where that length is in a frame.
pub(super) const LENGTH_OFFSET: u64 = FRAME_START as u64;

pub(super) trait Packer {
    fn write(&mut self, bytes: &[u8], file: &mut dyn Write) -> io::Result<()>;

    fn finish(&mut self, file: &mut dyn Write) -> io::Result<()>;
}

pub(super) struct Gzip {
    piece: Vec<u8>,
    packing: Queue<PackedPiece>,
    /// Of the pieces that have been written, or `None` before the header.
    crc: Option<Crc>,
}

struct PackedPiece {
    bytes: Vec<u8>,
    crc: Crc,
    room: Vec<u8>,
}

impl Gzip {
    pub(super) fn new(helpers: Helpers) -> Self {
        Self { piece: Vec::new(), packing: Queue::new(helpers), crc: None }
    }

    fn start_piece(&mut self, file: &mut dyn Write) -> io::Result<()> {
        let piece = std::mem::take(&mut self.piece);
        self.packing.push(|| deflate(piece))?.map_or(Ok(()), |packed| self.take(packed, file))
    }

    fn take(&mut self, packed: PackedPiece, file: &mut dyn Write) -> io::Result<()> {
        if self.crc.is_none() {
            file.write_all(&GZIP_HEADER)?;
        }
        self.crc.get_or_insert_default().combine(&packed.crc);
        self.piece = packed.room;
        file.write_all(&packed.bytes)
    }
}

impl Packer for Gzip {
    fn write(&mut self, mut bytes: &[u8], file: &mut dyn Write) -> io::Result<()> {
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(bytes.len().min(PIECE_BYTES - self.piece.len()));
            self.piece.extend_from_slice(now);
            if self.piece.len() == PIECE_BYTES {
                self.start_piece(file)?;
            }
            bytes = later;
        }
        Ok(())
    }

    fn finish(&mut self, file: &mut dyn Write) -> io::Result<()> {
        self.start_piece(file)?;
        while let Some(packed) = self.packing.pop()? {
            self.take(packed, file)?;
        }
        let crc = self.crc.take().unwrap_or_default();
        file.write_all(
            &[&LAST_BLOCK[..], &crc.sum().to_le_bytes(), &crc.amount().to_le_bytes()].concat(),
        )
    }
}

fn deflate(mut piece: Vec<u8>) -> io::Result<PackedPiece> {
    // Deflate never makes a piece a quarter longer.
    let (mut bytes, mut crc) = (Vec::with_capacity(piece.len() * 5 / 4 + 1024), Crc::new());
    let mut compressor = Compress::new(flate2::Compression::new(GZIP_LEVEL), false);
    compressor.compress_vec(&piece, &mut bytes, FlushCompress::Sync)?;
    crc.update(&piece);
    piece.clear();
    Ok(PackedPiece { bytes, crc, room: piece })
}

/// zstd's fastest level. Among random digits a match costs more than it saves, so there the search takes
/// very long strides, and leaves the work to the Huffman codes. A stride of 0 is the level's own.
pub(super) fn zstd_parameters(is_random: bool) -> [CParameter; 3] {
    [
        CParameter::CompressionLevel(1),
        CParameter::TargetLength(if is_random { 1 << 12 } else { 0 }),
        CParameter::LiteralCompressionMode(ParamSwitch::Enable),
    ]
}

pub(super) struct Zstd {
    encoder: Encoder<'static>,
    packed: Vec<u8>,
    /// The unpacked length, until it has been put into the frame's header.
    length: Option<u64>,
}

impl Zstd {
    pub(super) fn new(threads: usize, length: Option<u64>) -> io::Result<Self> {
        let mut encoder = Encoder::new(1)?;
        let framing = [
            CParameter::NbWorkers(threads as u32),
            CParameter::JobSize(ZSTD_JOB_BYTES as u32),
            CParameter::OverlapSizeLog(1),
            CParameter::ChecksumFlag(true),
            CParameter::ContentSizeFlag(false),
        ];
        for parameter in zstd_parameters(false).into_iter().chain(framing) {
            encoder.set_parameter(parameter)?;
        }
        Ok(Self { encoder, packed: Vec::with_capacity(PIECE_BYTES), length })
    }

    /// zstd wants to know a length before it starts, so the header gets it here instead.
    fn hand_on(&mut self, file: &mut dyn Write) -> io::Result<()> {
        let has_start = self.packed.len() >= FRAME_START;
        if let Some(length) = self.length.take_if(|_| has_start) {
            self.packed[FLAGS] |= HAS_LENGTH;
            self.packed.splice(FRAME_START..FRAME_START, length.to_le_bytes());
        }
        if self.length.is_none() {
            file.write_all(&self.packed)?;
            self.packed.clear();
        }
        Ok(())
    }

    fn room(packed: &mut Vec<u8>) -> OutBuffer<'_, Vec<u8>> {
        let filled = packed.len();
        OutBuffer::around_pos(packed, filled)
    }
}

impl Packer for Zstd {
    fn write(&mut self, bytes: &[u8], file: &mut dyn Write) -> io::Result<()> {
        let mut bytes = InBuffer::around(bytes);
        while bytes.pos() < bytes.src.len() {
            self.encoder.run(&mut bytes, &mut Self::room(&mut self.packed))?;
            self.hand_on(file)?;
        }
        Ok(())
    }

    fn finish(&mut self, file: &mut dyn Write) -> io::Result<()> {
        while self.encoder.finish(&mut Self::room(&mut self.packed), true)? > 0 {
            self.hand_on(file)?;
        }
        self.hand_on(file)
    }
}
