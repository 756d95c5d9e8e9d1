//! Takes the encoded rows of one part, and makes a whole file of them.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::Arc;

use super::boards::npy_header;
use super::layout::Column;
use super::output::{Destination, Output, Progress, Writer};
use super::packer::{PIECE_BYTES, Packer};
use crate::error::Error;
use crate::parallel::pipeline;
use crate::platform::memory;

/// What a format has beside its rows.
#[derive(Clone)]
pub(crate) enum Envelope {
    /// This header, which may be empty.
    Text(Vec<u8>),
    /// Each row starts with a comma and a line's end, and the first loses its comma.
    JsonList { line_end: &'static str },
    /// The shape of each row of an array, such as `2, 9, 9`.
    Array(&'static str),
    /// Rows are lines of these columns, with tabs between them and nothing quoted.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    Parquet(Vec<Column>),
    /// The same, to go after the columns of this file.
    #[cfg(feature = "parquet")]
    ParquetAfter(crate::read::parquet::Shared, Vec<Column>),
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
    #[cfg(feature = "parquet")]
    parquet: Option<Box<super::parquet::ParquetWriter>>,
    stream: Stream<'a>,
}

/// How an array gets a count that is known only at the end.
enum LateCount {
    /// Its header, which starts here, is written again.
    Seek(u64),
    /// Its rows wait in a temporary file.
    Spool(File),
}

/// The bytes of a file, on their way through any compression.
struct Stream<'a> {
    writer: Counting<'a>,
    observer: Option<Box<dyn Write + 'a>>,
    packer: Option<Packer>,
}

struct Counting<'a> {
    writer: Writer<'a>,
    bytes: u64,
}

impl Envelope {
    /// What comes before the first of `count` rows.
    pub(crate) fn header(&self, count: u64) -> Vec<u8> {
        match self {
            Self::Text(header) => header.clone(),
            Self::JsonList { .. } => b"[".into(),
            Self::Array(shape) => npy_header(&format!("{count}, {shape}")),
            _ => Vec::new(),
        }
    }

    fn footer(&self) -> String {
        match self {
            Self::JsonList { line_end } => format!("{line_end}]{line_end}"),
            _ => String::new(),
        }
    }

    fn is_parquet(&self) -> bool {
        !matches!(self, Self::Text(_) | Self::JsonList { .. } | Self::Array(_))
    }

    /// The length of a file of `count` rows that are each this long. For Parquet it is not known.
    pub(crate) fn file_len(&self, count: u64, row_len: usize) -> u128 {
        let first_comma = u128::from(count > 0 && matches!(self, Self::JsonList { .. }));
        let around = (self.header(count).len() + self.footer().len()) as u128;
        if self.is_parquet() {
            0
        } else {
            around + u128::from(count) * row_len as u128 - first_comma
        }
    }
}

impl<'a> Sinks<'a> {
    /// `count` is the number of rows in all, if that is known.
    pub(crate) fn open(
        output: Output<'a>,
        envelope: &Envelope,
        count: Option<u64>,
        workers: usize,
    ) -> Result<Self, Error> {
        let Output { destinations, split, progress } = output;
        let counts = split.map_or(vec![count], |split| {
            Vec::from_iter(
                split.counts(count.unwrap_or(0)).into_iter().map(|own| count.and(Some(own))),
            )
        });
        if counts.len() != destinations.len() {
            return Err(Error::setting(&[], "a split needs one output for each of its parts"));
        }
        let most_waiting = (2 * workers).div_ceil(counts.len());
        let mut pool = None;
        if destinations.iter().any(|destination| destination.compression.is_some()) {
            if envelope.is_parquet() {
                return Err(Error::setting(
                    &[],
                    "Parquet compresses its own pages, and is not packed again",
                ));
            }
            let pieces = counts.len() * (most_waiting + 2) + 2 * workers;
            memory::ensure_for_run(
                (2 * pieces * PIECE_BYTES) as u64,
                workers + pipeline::threads_for(workers),
            )?;
            pool = Some(Arc::new(pipeline::pool(workers, "packer")?));
        }
        let open = |(Destination { writer, compression, observer }, count)| {
            let packer = compression
                .zip(pool.clone())
                .map(|(compression, pool)| Packer::new(compression, pool, most_waiting));
            Sink::open(
                Stream { writer: Counting { writer, bytes: 0 }, observer, packer },
                envelope,
                count,
            )
        };
        let parts = destinations.into_iter().zip(counts).map(open).collect::<Result<_, _>>()?;
        Ok(Self { parts, progress })
    }

    /// Ends and flushes each part, which has had so many rows. Gives the bytes written in all.
    pub(crate) fn finish(self, rows: &[u64]) -> Result<u64, Error> {
        Ok(self
            .parts
            .into_iter()
            .zip(rows)
            .map(|(sink, &rows)| sink.finish(rows))
            .sum::<io::Result<_>>()?)
    }
}

impl<'a> Sink<'a> {
    fn open(
        mut stream: Stream<'a>,
        envelope: &Envelope,
        count: Option<u64>,
    ) -> Result<Self, Error> {
        let is_transformed = stream.packer.is_some() || stream.observer.is_some();
        let late_count = match (envelope, count, &mut stream.writer.writer) {
            (Envelope::Array(_), None, _) if is_transformed => {
                Some(LateCount::Spool(tempfile::tempfile()?))
            }
            (Envelope::Array(_), None, Writer::Seekable(writer)) => {
                Some(LateCount::Seek(writer.stream_position()?))
            }
            (Envelope::Array(_), None, Writer::Plain(_)) => {
                let reason = "format npy starts with its count, which is known only at the end, so it needs a file and not a pipe";
                return Err(Error::setting(&["format"], reason));
            }
            _ => None,
        };
        Ok(Self {
            header: Some(envelope.header(count.unwrap_or(0))),
            envelope: envelope.clone(),
            late_count,
            #[cfg(feature = "parquet")]
            parquet: super::parquet::ParquetWriter::new(envelope)?.map(Box::new),
            stream,
        })
    }

    /// Takes the next bytes of rows, which need not end with a row.
    pub(crate) fn write(&mut self, mut rows: &[u8]) -> io::Result<()> {
        #[cfg(feature = "parquet")]
        if let Some(parquet) = &mut self.parquet {
            return parquet.write(rows, &mut self.stream);
        }
        if let Some(LateCount::Spool(file)) = &mut self.late_count {
            return file.write_all(rows);
        }
        if let Some(header) = self.header.take_if(|_| !rows.is_empty()) {
            self.stream.write_all(&header)?;
            rows = &rows[usize::from(matches!(self.envelope, Envelope::JsonList { .. }))..];
        }
        self.stream.write_all(rows)
    }

    /// Hands on all that is not waiting to be compressed or to fill a row group.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }

    fn finish(mut self, rows: u64) -> io::Result<u64> {
        #[cfg(feature = "parquet")]
        if let Some(parquet) = self.parquet {
            parquet.finish(&mut self.stream)?;
        }
        let header = self.envelope.header(rows);
        if self.header.is_some() {
            self.stream.write_all(&header)?;
        }
        match (self.late_count, &mut self.stream.writer.writer) {
            (Some(LateCount::Spool(mut file)), _) => {
                file.rewind()?;
                io::copy(&mut io::BufReader::with_capacity(PIECE_BYTES, file), &mut self.stream)?;
            }
            (Some(LateCount::Seek(start)), Writer::Seekable(writer)) => {
                let end = writer.stream_position()?;
                writer.seek(SeekFrom::Start(start))?;
                writer.write_all(&header)?;
                writer.seek(SeekFrom::Start(end))?;
            }
            _ => {}
        }
        self.stream.write_all(self.envelope.footer().as_bytes())?;
        if let Some(packer) = &mut self.stream.packer {
            packer.finish(&mut self.stream.writer)?;
        }
        self.stream.flush().map(|()| self.stream.writer.bytes)
    }
}

impl Write for Stream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(observer) = &mut self.observer {
            observer.write_all(bytes)?;
        }
        match &mut self.packer {
            Some(packer) => packer.write(bytes, &mut self.writer)?,
            None => self.writer.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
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
