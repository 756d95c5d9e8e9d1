//! Writes rows as Parquet, a row group at a time.
//!
//! Rows come as lines with tabs between their columns, so the workers encode them as for any table.
//! Columns that are added to a user's file follow its row groups, and its own columns are copied
//! without being decoded.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, ZstdLevel};
use parquet::column::writer::ColumnCloseResult;
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int32Type, Int64Type};
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::Type;

use super::added;
use super::layout::Column;
use super::sink::Envelope;
use crate::error::Error;
use crate::platform::memory::{self, Budget};
use crate::read::parquet::Shared;

/// A row group ends with the row that takes its text past this.
const GROUP_BYTES: usize = 8 << 20;

/// So many values are handed to the encoder at a time.
const VALUES_AT_A_TIME: usize = 1024;

/// Entries in a file's metadata that list its columns, and so would be wrong once some are added.
const STALE_METADATA: [&str; 2] = ["ARROW:schema", "huggingface"];

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Integer,
    Decimal,
    List,
}

pub(super) struct ParquetWriter {
    writer: SerializedFileWriter<Vec<u8>>,
    columns: Vec<Column>,
    /// The lines that are in no row group yet, and how many of them are whole.
    text: Vec<u8>,
    rows: usize,
    original: Option<(Shared, ParquetMetaData)>,
    budget: Budget,
}

impl Kind {
    fn of(column: Column) -> Self {
        match column {
            Column::Puzzle
            | Column::Solution
            | Column::Canonical
            | Column::Difficulty
            | Column::Steps => Self::Text,
            Column::Id
            | Column::Source
            | Column::Clues
            | Column::SolutionCount
            | Column::Hardness => Self::Integer,
            Column::Rating => Self::Decimal,
            Column::Order => Self::List,
        }
    }
}

fn declaration(column: &Column) -> String {
    match Kind::of(*column) {
        Kind::Text => format!("optional binary {column} (STRING);"),
        Kind::Integer => format!("optional int64 {column};"),
        Kind::Decimal => format!("optional double {column};"),
        Kind::List => format!(
            "optional group {column} (LIST) {{ repeated group list {{ optional int32 element; }} }}"
        ),
    }
}

impl ParquetWriter {
    /// `None` for any other format.
    pub(super) fn new(envelope: &Envelope) -> Result<Option<Self>, Error> {
        let (columns, original) = match envelope {
            Envelope::Parquet(columns) => (columns, None),
            Envelope::ParquetAfter(file, columns) => {
                let metadata =
                    ParquetMetaDataReader::new().parse_and_finish(file).map_err(io::Error::from)?;
                let own =
                    metadata.file_metadata().schema().get_fields().iter().map(|field| field.name());
                added::check_names(own, columns)?;
                (columns, Some((file.clone(), metadata)))
            }
            _ => return Ok(None),
        };
        let writer = file_writer(columns, original.as_ref().map(|(_, metadata)| metadata))
            .map_err(io::Error::from)?;
        Ok(Some(Self {
            writer,
            columns: columns.clone(),
            text: Vec::new(),
            rows: 0,
            original,
            budget: Budget::default(),
        }))
    }

    pub(super) fn write(&mut self, rows: &[u8], output: &mut dyn Write) -> io::Result<()> {
        if self.text.len() > 2 * GROUP_BYTES {
            self.budget.spend(rows.len() as u64).map_err(io::Error::other)?;
        }
        memory::reserve(&mut self.text, rows.len()).map_err(io::Error::other)?;
        self.text.extend_from_slice(rows);
        self.rows += memchr::memchr_iter(b'\n', rows).count();
        while let Some(length) = self.whole_group() {
            self.write_group(length, output)?;
        }
        Ok(())
    }

    pub(super) fn finish(mut self, output: &mut dyn Write) -> io::Result<()> {
        self.write(&[], output)?;
        if !self.text.is_empty() {
            self.write_group(self.text.len(), output)?;
        }
        output.write_all(&self.writer.into_inner()?)
    }

    /// The length of the text of the next row group, if all of it has come.
    fn whole_group(&self) -> Option<usize> {
        let Some((_, metadata)) = &self.original else {
            return memchr::memchr(b'\n', self.text.get(GROUP_BYTES..)?)
                .map(|end| GROUP_BYTES + end + 1);
        };
        let rows =
            metadata.row_groups().get(self.writer.flushed_row_groups().len())?.num_rows() as usize;
        let line_ends = memchr::memchr_iter(b'\n', &self.text).map(|end| end + 1);
        (rows <= self.rows).then(|| line_ends.take(rows).last().unwrap_or(0))
    }

    fn write_group(&mut self, length: usize, output: &mut dyn Write) -> io::Result<()> {
        let mut text = std::mem::take(&mut self.text);
        self.text = Vec::with_capacity(text.capacity().min(2 * GROUP_BYTES));
        self.text.extend(text.drain(length..));
        let text = Bytes::from(text);
        // Where the next value of each row starts.
        let mut starts = Vec::from_iter(
            [0].into_iter().chain(memchr::memchr_iter(b'\n', &text).map(|end| end + 1)),
        );
        starts.pop();
        self.rows -= starts.len();

        let number = self.writer.flushed_row_groups().len();
        let mut group = self.writer.next_row_group()?;
        if let Some((file, metadata)) = &self.original {
            let own = metadata
                .row_groups()
                .get(number)
                .ok_or(io::Error::other("the file has more rows than it says"))?;
            for column in own.columns() {
                let (bytes_written, rows_written) =
                    (column.compressed_size() as u64, own.num_rows() as u64);
                let (bloom_filter, column_index, offset_index) = (None, None, None);
                let metadata = column.clone();
                group.append_column(
                    file,
                    ColumnCloseResult {
                        bytes_written,
                        rows_written,
                        metadata,
                        bloom_filter,
                        column_index,
                        offset_index,
                    },
                )?;
            }
        }
        for &column in &self.columns {
            let mut writer = group.next_column()?.expect("the schema has every column");
            for starts in starts.chunks_mut(VALUES_AT_A_TIME) {
                let values =
                    Vec::from_iter(starts.iter_mut().map(|start| next_value(&text, start)));
                write_values(Kind::of(column), values, &mut writer)?;
            }
            writer.close()?;
        }
        group.close()?;
        self.writer.flush()?;
        output.write_all(self.writer.inner_mut())?;
        self.writer.inner_mut().clear();
        Ok(())
    }
}

fn file_writer(
    columns: &[Column],
    original: Option<&ParquetMetaData>,
) -> ParquetResult<SerializedFileWriter<Vec<u8>>> {
    let added = parse_message_type(&format!(
        "message schema {{ {} }}",
        String::from_iter(columns.iter().map(declaration))
    ))?;
    let original = original.map(ParquetMetaData::file_metadata);
    let own = original.iter().flat_map(|file| file.schema().get_fields());
    let schema = Type::group_type_builder("schema")
        .with_fields(own.chain(added.get_fields()).cloned().collect())
        .build()?;
    let entries = original.and_then(|file| file.key_value_metadata()).map(|entries| {
        entries
            .iter()
            .filter(|entry| !STALE_METADATA.contains(&entry.key.as_str()))
            .cloned()
            .collect()
    });
    let properties = WriterProperties::builder()
        .set_created_by(
            concat!(env!("CARGO_PKG_NAME"), " version ", env!("CARGO_PKG_VERSION")).into(),
        )
        .set_key_value_metadata(entries)
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(1)?))
        // No two boards are equal, and nobody asks for those between two others.
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))
}

fn next_value(text: &Bytes, start: &mut usize) -> Bytes {
    let end = *start
        + memchr::memchr2(b'\t', b'\n', &text[*start..]).expect("every row has its line's end");
    text.slice(std::mem::replace(start, end + 1)..end)
}

/// An empty value is null.
fn write_values(
    kind: Kind,
    mut values: Vec<Bytes>,
    writer: &mut SerializedColumnWriter,
) -> ParquetResult<usize> {
    if let Kind::List = kind {
        const ELEMENT: i16 = 3;
        let (mut numbers, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
        for list in &values {
            for (index, element) in list.split(|&byte| byte == b' ').enumerate() {
                numbers.extend((!list.is_empty()).then(|| number::<i32>(element)));
                definitions.push(if list.is_empty() { 0 } else { ELEMENT });
                repetitions.push(i16::from(index > 0));
            }
        }
        return writer.typed::<Int32Type>().write_batch(
            &numbers,
            Some(&definitions),
            Some(&repetitions),
        );
    }
    let definitions = Vec::from_iter(values.iter().map(|value| i16::from(!value.is_empty())));
    let definitions = Some(&definitions[..]);
    values.retain(|value| !value.is_empty());
    let texts = values.iter().map(|value| &value[..]);
    match kind {
        Kind::Integer => writer.typed::<Int64Type>().write_batch(
            &Vec::from_iter(texts.map(number)),
            definitions,
            None,
        ),
        Kind::Decimal => writer.typed::<DoubleType>().write_batch(
            &Vec::from_iter(texts.map(number)),
            definitions,
            None,
        ),
        _ => writer.typed::<ByteArrayType>().write_batch(
            &Vec::from_iter(values.into_iter().map(ByteArray::from)),
            definitions,
            None,
        ),
    }
}

fn number<T: std::str::FromStr>(text: &[u8]) -> T {
    str::from_utf8(text)
        .ok()
        .and_then(|text| text.parse().ok())
        .expect("the encoder wrote a number")
}
