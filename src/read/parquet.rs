//! Frames the rows of a Parquet file, each as an object of JSON, so that its columns, lists and
//! groups are read by the rules for JSON. It holds a page of each column at a time.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::errors::Result as ParquetResult;
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use parquet::record::{Field, reader::RowIter};
use parquet::schema::types::Type;
use serde::{Serialize, Serializer};

use super::input::{LONGEST_HELD, LONGEST_RECORD};
use super::{Chunk, Form, Frame, Framing, Input, Place, tokens};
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

struct Parquet {
    file: Shared,
    /// It is only ever borrowed whole. The lock lets a reader be shared, as its other parts can.
    rows: Mutex<RowIter<'static>>,
    index: u64,
}

struct AsJson<'a>(&'a Field);

pub(super) fn open(input: &mut Input, file: Option<File>) -> Result<Box<dyn Framing>, Error> {
    let (length, content) = match file {
        Some(file) if file.metadata()?.is_file() => (file.metadata()?.len(), Content::OnDisk(file)),
        Some(_) => refuse!(
            "it is Parquet, which has its index at its end and so cannot be read from a pipe: give the file's name"
        ),
        None => {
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
    let file = Shared { content: Arc::new(content), length, position: 0 };
    let rows = guarded(|| {
        let reader = SerializedFileReader::new(file.clone())?;
        let schema = reader.metadata().file_metadata().schema();
        let columns = schema.get_fields().iter().filter(|column| may_hold_cells(column));
        let projection = Type::group_type_builder(schema.name())
            .with_fields(columns.cloned().collect())
            .build()?;
        RowIter::from_file_into(Box::new(reader)).project(Some(projection))
    })?;
    Ok(Box::new(Parquet { file, rows: rows.into(), index: 0 }))
}

/// The `parquet` crate panics on some damaged files.
fn guarded<T>(work: impl FnOnce() -> ParquetResult<T>) -> Result<T, Error> {
    let cause = match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => return Ok(result),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "a page cannot be decoded".into(),
    };
    refuse!("it is Parquet that is cut off, damaged or of an unknown kind: {cause}")
}

/// Dates, decimals and maps never do, and not all of them can be decoded.
fn may_hold_cells(column: &Type) -> bool {
    let about = column.get_basic_info();
    let is_map =
        matches!(about.converted_type(), ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE);
    if let Type::GroupType { fields, .. } = column {
        return !is_map && !fields.is_empty() && fields.iter().all(|field| may_hold_cells(field));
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
    fn form(&self) -> Form {
        Form::Parquet(self.file.clone())
    }

    fn step(&mut self, _: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        let rows = self.rows.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Some(row) = guarded(|| rows.next().transpose())? else { return Ok(false) };
        let start = chunk.bytes.len();
        serde_json::to_writer(&mut chunk.bytes, &AsJson(&Field::Group(row)))
            .map_err(io::Error::from)?;
        let length = chunk.bytes.len() - start;
        if length > LONGEST_RECORD {
            refuse!("the row at index {} is longer than 16 MiB", self.index);
        }
        chunk.frames.push(Frame::new(Place::Index(self.index), start, length));
        self.index += 1;
        Ok(true)
    }
}

impl Serialize for AsJson<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Field::Group(row) => {
                json.collect_map(row.get_column_iter().map(|(key, field)| (key, Self(field))))
            }
            Field::ListInternal(list) => json.collect_seq(list.elements().iter().map(Self)),
            Field::Str(text) => json.serialize_str(text),
            Field::Bytes(bytes) => json.serialize_str(&tokens::text(bytes.data())),
            Field::Bool(truth) => json.serialize_bool(*truth),
            Field::Int(number) => json.serialize_i32(*number),
            Field::Long(number) => json.serialize_i64(*number),
            Field::UByte(number) => json.serialize_u8(*number),
            other => other.to_string().parse::<serde_json::Number>().ok().serialize(json),
        }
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
