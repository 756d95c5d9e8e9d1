//! Opens a Parquet file, and checks that its footer adds up.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};

use super::leaves;
use super::leaves::Leaf;
use crate::error::Error;
use crate::platform::memory;
use crate::read::fields::slots::MOST_FIELDS;
use crate::read::frames::input::{Input, LONGEST_HELD};

#[derive(Clone)]
pub(crate) struct ParquetFile {
    bytes: FileBytes,
    metadata: Arc<ParquetMetaData>,
    leaves: Arc<[Leaf]>,
}

/// The bytes of a file that several readers share, each at a place of its own.
#[derive(Clone)]
pub(crate) struct FileBytes {
    content: Arc<Content>,
    length: u64,
    position: u64,
}

enum Content {
    OnDisk(File),
    Held(Vec<u8>),
}

impl ParquetFile {
    pub(super) fn open(input: &mut Input, file: Option<File>) -> Result<Self, Error> {
        let bytes = FileBytes::open(input, file)?;
        let metadata = guarded(|| ParquetMetaDataReader::new().parse_and_finish(&bytes))?;
        if metadata.file_metadata().schema_descr().num_columns() > MOST_FIELDS {
            refuse!("its rows have more than 16,384 fields");
        }
        guarded(|| check(&metadata, bytes.length))?;
        Ok(Self { bytes, leaves: leaves::of(&metadata).into(), metadata: metadata.into() })
    }

    pub(crate) fn metadata(&self) -> &ParquetMetaData {
        &self.metadata
    }

    pub(crate) fn bytes_from(&self, position: u64) -> FileBytes {
        FileBytes { position, ..self.bytes.clone() }
    }

    pub(super) fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    pub(crate) fn rows(&self) -> u64 {
        self.metadata.file_metadata().num_rows() as u64
    }

    pub(super) fn length(&self) -> u64 {
        self.bytes.length
    }

    /// Whether a file is Parquet with no rows. One that cannot be read is not.
    pub(crate) fn is_empty(file: &File) -> bool {
        let metadata = guarded(|| ParquetMetaDataReader::new().parse_and_finish(file));
        metadata.is_ok_and(|metadata| {
            metadata.file_metadata().num_rows() == 0
                && metadata.row_groups().iter().all(|group| group.num_rows() == 0)
        })
    }
}

/// The counts of rows must agree, and every column must lie within the file.
fn check(metadata: &ParquetMetaData, file_length: u64) -> ParquetResult<()> {
    let mut rows = 0_i128;
    for (number, group) in
        metadata.row_groups().iter().enumerate().filter(|(_, group)| group.num_rows() != 0)
    {
        rows += i128::from(group.num_rows());
        for column in group.columns() {
            let start = column.dictionary_page_offset().unwrap_or(column.data_page_offset());
            let end = start.saturating_add(column.compressed_size());
            let is_list = column.column_descr().max_rep_level() > 0;
            let (name, values) = (column.column_path(), column.num_values());
            if start < 0 || end < start || end as u64 > file_length || column.file_path().is_some()
            {
                return Err(damage(format!("{name} of row group {number} lies outside the file")));
            } else if group.num_rows() < 0
                || values < group.num_rows()
                || !is_list && values > group.num_rows()
            {
                let rows = group.num_rows();
                return Err(damage(format!(
                    "row group {number} says {rows} rows, but {name} has {values} values"
                )));
            }
        }
    }
    match metadata.file_metadata().num_rows() {
        said if i128::from(said) == rows => Ok(()),
        said => Err(damage(format!("its footer says {said} rows, but its row groups have {rows}"))),
    }
}

pub(super) fn damage(problem: String) -> ParquetError {
    ParquetError::General(problem)
}

/// Lets one of our own errors pass through the `parquet` crate.
pub(super) fn carried(error: Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}

/// The `parquet` crate panics on some damaged files.
pub(super) fn guarded<T>(work: impl FnOnce() -> ParquetResult<T>) -> Result<T, Error> {
    let cause = match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => return Ok(result),
        Ok(Err(ParquetError::External(cause))) => match cause.downcast::<Error>() {
            Ok(own) => return Err(*own),
            Err(cause) => cause.to_string(),
        },
        Ok(Err(ParquetError::General(cause))) => cause,
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "a page cannot be decoded".into(),
    };
    refuse!("it is Parquet that is cut off, damaged or of an unknown kind: {cause}")
}

impl FileBytes {
    fn open(input: &mut Input, file: Option<File>) -> Result<Self, Error> {
        let length = file.as_ref().and_then(crate::platform::files::length_on_disk);
        let (length, content) = match (file, length) {
            (Some(file), Some(length)) => (length, Content::OnDisk(file)),
            (Some(_), None) => refuse!(
                "it is Parquet, which has its index at its end and so cannot be read from a pipe: \
                 give the file's name"
            ),
            (None, _) => {
                let bytes = input.peek(LONGEST_HELD + 1)?;
                if bytes.len() > LONGEST_HELD {
                    refuse!(
                        "it is Parquet, and too long to hold in memory (1 GiB): read it from a plain file"
                    );
                }
                memory::ensure(bytes.len() as u64)?;
                (bytes.len() as u64, Content::Held(bytes.into()))
            }
        };
        Ok(Self { content: Arc::new(content), length, position: 0 })
    }
}

impl Read for FileBytes {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let length = match &*self.content {
            #[cfg(unix)]
            Content::OnDisk(file) => {
                std::os::unix::fs::FileExt::read_at(file, bytes, self.position)
            }
            #[cfg(windows)]
            Content::OnDisk(file) => {
                std::os::windows::fs::FileExt::seek_read(file, bytes, self.position)
            }
            Content::Held(held) => {
                held.get(self.position as usize..).unwrap_or_default().read(bytes)
            }
        }?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Length for FileBytes {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for FileBytes {
    type T = BufReader<Self>;

    fn get_read(&self, position: u64) -> ParquetResult<Self::T> {
        Ok(BufReader::with_capacity(1024, Self { position, ..self.clone() }))
    }

    /// A length that the file gives is never trusted beyond the file's own.
    fn get_bytes(&self, position: u64, length: usize) -> ParquetResult<Bytes> {
        if position.saturating_add(length as u64) > self.length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut bytes = Vec::new();
        memory::resize(&mut bytes, length, 0).map_err(carried)?;
        Self { position, ..self.clone() }
            .read_exact(&mut bytes)
            .map_err(|cause| carried(cause.into()))?;
        Ok(bytes.into())
    }
}
