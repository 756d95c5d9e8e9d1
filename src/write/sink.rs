//! Takes the encoded rows of one part, and makes a whole file of them.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE};

use super::formats::{Definition, Envelope, FileBuilder, Rows};
use super::output::{Destination, Output, Progress, Writer};
use super::packer::{Gzip, LENGTH_OFFSET, PIECE_BYTES, Packer, ZSTD_JOB_BYTES, Zstd};
use crate::compression::Compression;
use crate::error::{Error, invalid};
use crate::parallel::pipeline;
use crate::parallel::pool::Pool;
use crate::parallel::queue::Helpers;
use crate::platform::memory;
use crate::read::{self, Storage};

/// What is known of an output before its first row.
pub(crate) struct Contents {
    pub(crate) format: &'static Definition,
    pub(crate) envelope: Envelope,
    /// The number of rows in all, and the bytes that each takes, where those are known.
    pub(crate) count: Option<u64>,
    pub(crate) row_length: Option<usize>,
    /// How the input was stored, if the output is that file again.
    pub(crate) kept: Storage,
}

/// A sink for each part of an output.
pub(crate) struct Sinks<'a> {
    pub(crate) parts: Vec<Sink<'a>>,
    pub(crate) progress: Box<dyn FnMut(Progress) + 'a>,
}

pub(crate) struct Sink<'a> {
    envelope: Envelope,
    /// It waits for the first row, so that a run that fails at once has written nothing.
    header: Option<Vec<u8>>,
    late_count: Option<LateCount>,
    builder: Option<Box<dyn FileBuilder>>,
    stream: Stream<'a>,
}

/// How a header gets a count that is known only at the end.
enum LateCount {
    /// It is written again.
    Seek,
    /// The rows wait in a temporary file.
    Spool(File),
}

/// The bytes of a file, on their way through any other encoding and any compression.
struct Stream<'a> {
    writer: Counting<'a>,
    observer: Option<Box<dyn Write + 'a>>,
    packer: Option<Box<dyn Packer>>,
    utf16: Option<&'static Encoding>,
    unpacked_length: u64,
    /// Whether the packed header must get that length at the end.
    has_late_length: bool,
}

struct Counting<'a> {
    writer: Writer<'a>,
    bytes: u64,
}

impl<'a> Sinks<'a> {
    pub(crate) fn open(
        output: Output<'a>,
        contents: &Contents,
        workers: usize,
    ) -> Result<Self, Error> {
        let Output { destinations, split, progress } = output;
        let counts = match (split, contents.count) {
            (Some(split), Some(count)) => split.counts(count).into_iter().map(Some).collect(),
            (split, count) => vec![count; split.map_or(1, |split| split.names().len())],
        };
        if counts.len() != destinations.len() {
            return Err(invalid!("a split needs one output for each of its parts"));
        }
        destinations.iter().try_for_each(|destination| contents.check(destination))?;
        let mut threads = Threads { workers, parts: counts.len(), helpers: None };
        let open = |(destination, count)| Sink::open(destination, contents, count, &mut threads);
        let parts = destinations.into_iter().zip(counts).map(open).collect::<Result<_, _>>()?;
        Ok(Self { parts, progress })
    }

    /// Ends and flushes each part, which has had this many rows. Gives the bytes written in all.
    pub(crate) fn finish(self, rows: &[u64]) -> Result<u64, Error> {
        let parts = self.parts.into_iter().zip(rows);
        Ok(parts.map(|(sink, &rows)| sink.finish(rows)).sum::<io::Result<_>>()?)
    }
}

impl Contents {
    fn check(&self, destination: &Destination) -> Result<(), Error> {
        let name = self.format.name;
        if self.format.is_binary && destination.is_terminal {
            Err(invalid!("" [format] " {name} is binary, not for a terminal: use a file or a pipe"))
        } else if matches!(self.envelope, Envelope::Built(_))
            && destination.compression.flatten().is_some()
        {
            Err(invalid!("Parquet compresses its own pages, and is not packed again"))
        } else {
            Ok(())
        }
    }
}

/// The threads that compress the parts of one output. They are only started if they are needed.
struct Threads {
    workers: usize,
    parts: usize,
    helpers: Option<Helpers>,
}

impl Threads {
    fn helpers(&mut self) -> Result<Helpers, Error> {
        if let Some(helpers) = &self.helpers {
            return Ok(helpers.clone());
        }
        let most_waiting = (2 * self.workers).div_ceil(self.parts);
        self.ensure_room(self.parts * (most_waiting + 2) + 2 * self.workers, self.workers)?;
        let pool = Arc::new(Pool::new(self.workers, "packer")?);
        Ok(self.helpers.insert(Helpers { pool, most_waiting }).clone())
    }

    /// zstd starts its own threads for each part. One of a few parts may well have most of the rows.
    fn for_zstd(&self) -> Result<usize, Error> {
        let threads = (3 * self.workers / self.parts).clamp(1, self.workers);
        self.ensure_room((threads + 4) * ZSTD_JOB_BYTES / PIECE_BYTES, threads).map(|()| threads)
    }

    fn ensure_room(&self, pieces: usize, threads: usize) -> Result<(), Error> {
        memory::ensure_for_run(
            (2 * pieces * PIECE_BYTES) as u64,
            threads + pipeline::threads_for(self.workers),
        )
    }
}

impl<'a> Sink<'a> {
    fn open(
        destination: Destination<'a>,
        contents: &Contents,
        count: Option<u64>,
        threads: &mut Threads,
    ) -> Result<Self, Error> {
        let envelope = contents.envelope.clone();
        let length =
            count.zip(contents.row_length).map(|(count, each)| envelope.file_len(count, each));
        let stream = Stream::open(destination, contents.kept, length, threads)?;
        let is_transformed = stream.packer.is_some() || stream.observer.is_some();
        let late_count = match (&envelope, count, &stream.writer.writer) {
            (Envelope::Counted(_), None, _) if is_transformed => {
                Some(LateCount::Spool(tempfile::tempfile()?))
            }
            (Envelope::Counted(_), None, Writer::Seekable(_)) => Some(LateCount::Seek),
            (Envelope::Counted(_), None, Writer::Plain(_)) => {
                let name = contents.format.name;
                return Err(invalid!(
                    "" [format] " {name} starts with its count, which is known only at the end, so it \
                    needs a file and not a pipe"
                ));
            }
            _ => None,
        };
        let builder = match &envelope {
            Envelope::Built(start) => Some(start(threads.helpers()?)),
            _ => None,
        };
        Ok(Self {
            header: Some(envelope.start(count.unwrap_or(0))),
            envelope,
            late_count,
            builder,
            stream,
        })
    }

    pub(crate) fn write(&mut self, rows: &Rows) -> io::Result<()> {
        match &mut self.builder {
            Some(builder) => builder.add(rows, &mut self.stream),
            None => self.write_bytes(&rows.bytes),
        }
    }

    /// Takes the next bytes of a format that stores one row after another. They need not end with a row.
    pub(crate) fn write_bytes(&mut self, mut rows: &[u8]) -> io::Result<()> {
        if let Some(LateCount::Spool(file)) = &mut self.late_count {
            return file.write_all(rows);
        }
        if let Some(header) = self.header.take_if(|_| !rows.is_empty()) {
            self.stream.write_all(&header)?;
            if let Envelope::Around { lead, .. } = self.envelope {
                rows = &rows[lead..];
            }
        }
        self.stream.write_all(rows)
    }

    /// Hands on all that is not waiting to be compressed or to fill a row group.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }

    fn finish(mut self, rows: u64) -> io::Result<u64> {
        if let Some(builder) = &mut self.builder {
            builder.finish(&mut self.stream)?;
        }
        let header = self.envelope.start(rows);
        if self.header.is_some() {
            self.stream.write_all(&header)?;
        }
        match self.late_count {
            Some(LateCount::Spool(mut file)) => {
                file.rewind()?;
                io::copy(&mut io::BufReader::with_capacity(PIECE_BYTES, file), &mut self.stream)?;
            }
            Some(LateCount::Seek) => self.stream.writer.overwrite(0, &header)?,
            None => {}
        }
        if let Envelope::Around { footer, .. } = &self.envelope {
            self.stream.write_all(footer)?;
        }
        self.stream.finish()
    }
}

impl<'a> Stream<'a> {
    fn open(
        Destination { writer, compression, observer, is_terminal }: Destination<'a>,
        kept: Storage,
        length: Option<u128>,
        threads: &mut Threads,
    ) -> Result<Self, Error> {
        let compression = compression.unwrap_or(kept.compression);
        let length = length.and_then(|length| length.try_into().ok());
        let has_late_length = compression == Some(Compression::Zstd)
            && length.is_none()
            && matches!(writer, Writer::Seekable(_));
        let packer: Option<Box<dyn Packer>> = match compression {
            Some(Compression::Gzip) => Some(Box::new(Gzip::new(threads.helpers()?))),
            Some(Compression::Zstd) => Some(Box::new(Zstd::new(
                threads.for_zstd()?,
                length.or(has_late_length.then_some(0)),
            )?)),
            None => None,
        };
        let (writer, utf16) = (Counting { writer, bytes: 0 }, kept.utf16.filter(|_| !is_terminal));
        Ok(Self { writer, observer, packer, utf16, unpacked_length: 0, has_late_length })
    }

    /// Gives the bytes that the file has in the end.
    fn finish(mut self) -> io::Result<u64> {
        if let Some(packer) = &mut self.packer {
            packer.finish(&mut self.writer)?;
        }
        if self.has_late_length {
            self.writer.overwrite(LENGTH_OFFSET, &self.unpacked_length.to_le_bytes())?;
        }
        self.writer.flush().map(|()| self.writer.bytes)
    }

    fn hand_on(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unpacked_length += bytes.len() as u64;
        if let Some(observer) = &mut self.observer {
            observer.write_all(bytes)?;
        }
        match &mut self.packer {
            Some(packer) => packer.write(bytes, &mut self.writer),
            None => self.writer.write_all(bytes),
        }
    }
}

impl Write for Stream<'_> {
    /// Text that becomes UTF-16 comes in whole records, so no character is ever cut in two.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.utf16 {
            Some(encoding) => {
                let in_order =
                    if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
                let (mark, text) =
                    ((self.unpacked_length == 0).then_some(0xFEFF), read::utf8(bytes));
                let units = mark.into_iter().chain(text.encode_utf16());
                self.hand_on(&Vec::from_iter(units.flat_map(in_order)))?;
            }
            None => self.hand_on(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Counting<'_> {
    /// Writes over some of the bytes that have been written. The writer must be seekable.
    fn overwrite(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let Writer::Seekable(writer) = &mut self.writer else {
            return Err(io::ErrorKind::NotSeekable.into());
        };
        let end = writer.stream_position()?;
        writer.seek(SeekFrom::Start(end.saturating_sub(self.bytes) + offset))?;
        writer.write_all(bytes)?;
        writer.seek(SeekFrom::Start(end)).map(drop)
    }
}

impl Write for Counting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.get().write(bytes).inspect(|&length| self.bytes += length as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.get().flush()
    }
}
