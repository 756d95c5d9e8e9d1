//! Frames the rows of a Parquet file, each as an object of JSON, so that its columns, lists and
//! groups are read by the rules for JSON. It holds a page of each column at a time.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::errors::Result as ParquetResult;
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use parquet::record::reader::RowIter;
use parquet::record::{Field, Row};
use parquet::schema::types::Type;

use super::chunk::Chunk;
use super::framing::{Container, Framing};
use super::input::{Input, LONGEST_HELD, LONGEST_RECORD};
use super::record::Place;
use super::schema::Syntax;
use crate::error::Error;
use crate::platform::memory;

/// A file that several readers share, each at a place of its own.
#[derive(Clone)]
pub(crate) struct Shared {
    content: Arc<Content>,
    length: u64,
    position: u64,
}

enum Content {
    OnDisk(File),
    Held(Vec<u8>),
}

pub(super) struct Parquet {
    file: Shared,
    /// It is only ever borrowed whole. The lock lets a reader be shared, as its other parts can.
    rows: Mutex<RowIter<'static>>,
    index: u64,
    text: Vec<u8>,
}

impl Parquet {
    pub(super) fn open(input: &mut Input, file: Option<File>) -> Result<Self, Error> {
        let (length, content) = match file {
            Some(file) if file.metadata()?.is_file() => {
                (file.metadata()?.len(), Content::OnDisk(file))
            }
            Some(_) => {
                return Err(Error::unreadable(
                    "it is Parquet, which has its index at its end and so cannot be read from a pipe: give the file's name",
                ));
            }
            None if input.peek(LONGEST_HELD + 1).len() > LONGEST_HELD => {
                return Err(Error::unreadable(
                    "it is Parquet, and too long to hold in memory (1 GiB): read it from a plain file",
                ));
            }
            None => {
                memory::ensure(input.at_hand().len() as u64)?;
                (input.at_hand().len() as u64, Content::Held(input.at_hand().into()))
            }
        };
        let file = Shared { content: Arc::new(content), length, position: 0 };
        let rows = guarded(|| {
            let reader = SerializedFileReader::new(file.clone())?;
            let schema = reader.metadata().file_metadata().schema();
            let columns = Vec::from_iter(
                schema.get_fields().iter().filter(|column| may_hold_cells(column)).cloned(),
            );
            let projection =
                Type::group_type_builder(schema.name()).with_fields(columns).build()?;
            RowIter::from_file_into(Box::new(reader)).project(Some(projection))
        })?;
        Ok(Self { file, rows: rows.into(), index: 0, text: Vec::new() })
    }
}

/// The `parquet` crate panics on some damaged files.
fn guarded<T>(work: impl FnOnce() -> ParquetResult<T>) -> Result<T, Error> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::unreadable(format!(
            "it is Parquet that is cut off, damaged or of an unknown kind: {cause}"
        ))
    };
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    result.map_err(|_| damaged(&"a page cannot be decoded"))?.map_err(|cause| damaged(&cause))
}

/// Dates, decimals and maps never do, and not all of them can be decoded.
fn may_hold_cells(column: &Type) -> bool {
    let about = column.get_basic_info();
    if column.is_group() {
        let is_map =
            matches!(about.converted_type(), ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE);
        return !is_map
            && !column.get_fields().is_empty()
            && column.get_fields().iter().all(|field| may_hold_cells(field));
    }
    let is_plain = matches!(
        about.logical_type_ref(),
        None | Some(LogicalType::String | LogicalType::Integer { .. } | LogicalType::Unknown)
    );
    is_plain
        && column.get_physical_type() != Physical::INT96
        && about.converted_type() != ConvertedType::INTERVAL
}

impl Framing for Parquet {
    fn step(&mut self, _: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        let rows = self.rows.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Some(row) = guarded(|| rows.next().transpose())? else { return Ok(false) };
        self.text.clear();
        add_row(&row, &mut self.text)?;
        if self.text.len() > LONGEST_RECORD {
            return Err(Error::unreadable(format!(
                "the row at index {} is longer than 16 MiB",
                self.index
            )));
        }
        chunk.push(Place::Index(self.index), &self.text);
        self.index += 1;
        Ok(true)
    }

    fn form(&self) -> (Syntax, Container) {
        (Syntax::Json(Default::default()), Container::Parquet(self.file.clone()))
    }
}

fn add_row(row: &Row, text: &mut Vec<u8>) -> io::Result<()> {
    text.push(b'{');
    for (number, (name, field)) in row.get_column_iter().enumerate() {
        text.extend((number > 0).then_some(b','));
        serde_json::to_writer(&mut *text, name)?;
        text.push(b':');
        add_field(field, text)?;
    }
    text.write_all(b"}")
}

fn add_field(field: &Field, text: &mut Vec<u8>) -> io::Result<()> {
    match field {
        Field::Str(string) => Ok(serde_json::to_writer(text, string)?),
        Field::Bytes(bytes) => {
            Ok(serde_json::to_writer(text, &String::from_utf8_lossy(bytes.data()))?)
        }
        Field::Float(number) => Ok(serde_json::to_writer(text, number)?),
        Field::Double(number) => Ok(serde_json::to_writer(text, number)?),
        Field::Group(row) => add_row(row, text),
        Field::ListInternal(list) => {
            text.push(b'[');
            for (number, element) in list.elements().iter().enumerate() {
                text.extend((number > 0).then_some(b','));
                add_field(element, text)?;
            }
            text.write_all(b"]")
        }
        Field::Bool(_) | Field::Byte(_) | Field::Short(_) | Field::Int(_) | Field::Long(_) => {
            write!(text, "{field}")
        }
        Field::UByte(_) | Field::UShort(_) | Field::UInt(_) | Field::ULong(_) => {
            write!(text, "{field}")
        }
        _ => text.write_all(b"null"),
    }
}

impl Read for Shared {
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

impl Length for Shared {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Shared {
    type T = BufReader<Self>;

    fn get_read(&self, position: u64) -> ParquetResult<Self::T> {
        Ok(BufReader::new(Self { position, ..self.clone() }))
    }

    /// A length that the file claims is never trusted beyond the file's own.
    fn get_bytes(&self, position: u64, length: usize) -> ParquetResult<Bytes> {
        if position.saturating_add(length as u64) > self.length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut bytes = Vec::new();
        memory::resize(&mut bytes, length, 0).map_err(io::Error::other)?;
        Self { position, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
