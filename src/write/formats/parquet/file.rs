//! Builds a Parquet file from rows, perhaps beside the columns of a user's own file.
//!
//! Rows are cut into *slices* of about a megabyte, and a helper packs each slice into one page for each
//! column. Where the cuts fall depends on the rows alone, so the bytes are the same at any thread count.
//! A row group ends after some slices, or where that of the user's file does. The user's columns are
//! copied as they are, without being decoded.

use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::sync::Arc;

use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::file::metadata::{
    ColumnChunkMetaData, FileMetaData, KeyValue, ParquetMetaData, ParquetMetaDataWriter,
    RowGroupMetaData,
};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::{SchemaDescPtr, SchemaDescriptor, Type as Node};
use tempfile::SpooledTempFile;

use super::pages::{self, PackedPage};
use crate::error::Error;
use crate::parallel::queue::{Helpers, Queue};
use crate::read::ParquetFile;
use crate::write::columns::Values;
use crate::write::formats::{ColumnValues, Envelope, FileBuilder, RowFormat, Rows, Style};

const MAGIC: &[u8] = b"PAR1";

const SLICE_BYTES: usize = 1 << 20;
const SLICES_IN_A_GROUP: usize = 8;

/// What a row counts for beside its values, so that a slice of nulls ends too.
const ROW_BYTES: usize = 8;

/// The pages of a row group wait in memory up to this many bytes, and then in temporary files.
const WAITING_BYTES: usize = 16 << 20;

/// A file that columns are added to, and the entries of its metadata once those are in it.
pub(in crate::write) struct Original {
    pub(in crate::write) file: ParquetFile,
    pub(in crate::write) entries: Vec<KeyValue>,
}

#[derive(Clone)]
pub(in crate::write) struct Table {
    style: Style,
    schema: SchemaDescPtr,
    original: Option<Arc<Original>>,
}

struct Builder {
    table: Table,
    /// The slice that is being filled, and one that may be used again.
    slice: Rows,
    spare: Rows,
    /// The row group that the slice belongs to, and the slices and rows that it has before that.
    group_number: usize,
    slices_in_group: usize,
    rows_in_group: usize,
    packing: Queue<PackedSlice>,
    /// The packed pages of each new column, until their row group is complete.
    chunks: Vec<Chunk>,
    /// The row groups of the user's file that have any rows.
    original_groups: Vec<RowGroupMetaData>,
    written_groups: Vec<RowGroupMetaData>,
    position: u64,
}

struct PackedSlice {
    pages: Vec<PackedPage>,
    /// If it ends a row group, the number of rows in that.
    ends_group: Option<usize>,
    room: Rows,
}

struct Chunk {
    pages: SpooledTempFile,
    unpacked_length: usize,
    values: usize,
}

impl Table {
    pub(in crate::write) fn new(style: Style, original: Option<Original>) -> Result<Self, Error> {
        let declarations = String::from_iter(style.fields.iter().map(pages::declaration));
        let new = parse_message_type(&format!("message schema {{ {declarations} }}"));
        let new = new.map_err(io::Error::from)?;
        let own = original
            .iter()
            .flat_map(|own| own.file.metadata().file_metadata().schema().get_fields());
        let fields = own.chain(new.get_fields()).cloned().collect();
        let root = Node::group_type_builder("schema").with_fields(fields).build();
        let schema = Arc::new(SchemaDescriptor::new(root.map_err(io::Error::from)?.into()));
        Ok(Self { style, schema, original: original.map(Arc::new) })
    }

    fn empty_chunks(&self) -> Vec<Chunk> {
        let room = WAITING_BYTES / self.style.fields.len();
        let chunk = |_| Chunk { pages: SpooledTempFile::new(room), unpacked_length: 0, values: 0 };
        self.style.fields.iter().map(chunk).collect()
    }
}

impl RowFormat for Table {
    fn envelope(&self) -> Envelope {
        let table = self.clone();
        Envelope::Built(Arc::new(move |helpers| Box::new(Builder::new(table.clone(), helpers))))
    }

    fn add(&self, values: Values, Rows { columns, .. }: &mut Rows) {
        if columns.is_empty() {
            columns.resize_with(self.style.fields.len(), ColumnValues::default);
        }
        for (value, column) in values.zip(columns) {
            pages::add_value(value, self.style.blank, column);
        }
    }
}

impl FileBuilder for Builder {
    fn add(&mut self, rows: &Rows, file: &mut dyn Write) -> io::Result<()> {
        let (mut next, end) = (0, count(rows));
        while next < end {
            let left_in_group = self.rows_left_in_group()?;
            let room = SLICE_BYTES - size(&self.slice, 0..count(&self.slice));
            let last = end.min(next.saturating_add(left_in_group));
            let fills = |&row: &usize| size(rows, next..row) >= room;
            let overflow = if fills(&last) { (next + 1..last).find(fills) } else { None };
            let taken = next..overflow.unwrap_or(last);
            append(&mut self.slice, rows, taken.clone());
            let is_full = size(rows, taken.clone()) >= room;
            if is_full || taken.len() == left_in_group {
                let has_all_slices =
                    self.table.original.is_none() && self.slices_in_group + 1 == SLICES_IN_A_GROUP;
                self.start_packing(has_all_slices || taken.len() == left_in_group, file)?;
            }
            next = taken.end;
        }
        Ok(())
    }

    fn finish(&mut self, file: &mut dyn Write) -> io::Result<()> {
        if self.rows_in_group + count(&self.slice) > 0 {
            self.start_packing(true, file)?;
        }
        while let Some(packed) = self.packing.pop()? {
            self.take(packed, file)?;
        }
        self.start_file(file)?;
        let groups = std::mem::take(&mut self.written_groups);
        let rows = groups.iter().map(RowGroupMetaData::num_rows).sum();
        let Table { original, schema, .. } = &self.table;
        // Readers go by the name of a file's writer to work around its faults, so that name stays.
        let (version, writer, entries) = match original.as_deref() {
            Some(Original { file, entries }) => {
                let own = file.metadata().file_metadata();
                (own.version(), own.created_by(), Some(entries.clone()))
            }
            None => (
                1,
                Some(concat!(env!("CARGO_PKG_NAME"), " version ", env!("CARGO_PKG_VERSION"))),
                None,
            ),
        };
        let about = FileMetaData::new(
            version,
            rows,
            writer.map(String::from),
            entries,
            schema.clone(),
            None,
        );
        let mut footer = Vec::new();
        ParquetMetaDataWriter::new(&mut footer, &ParquetMetaData::new(about, groups)).finish()?;
        file.write_all(&footer)
    }
}

impl Builder {
    fn new(table: Table, helpers: Helpers) -> Self {
        let own = table.original.iter().flat_map(|own| own.file.metadata().row_groups());
        Self {
            original_groups: own.filter(|group| group.num_rows() > 0).cloned().collect(),
            chunks: table.empty_chunks(),
            table,
            slice: Rows::default(),
            spare: Rows::default(),
            group_number: 0,
            slices_in_group: 0,
            rows_in_group: 0,
            packing: Queue::new(helpers),
            written_groups: Vec::new(),
            position: 0,
        }
    }

    fn rows_left_in_group(&self) -> io::Result<usize> {
        match (&self.table.original, self.original_groups.get(self.group_number)) {
            (None, _) => Ok(usize::MAX),
            (_, Some(group)) => {
                Ok(group.num_rows() as usize - self.rows_in_group - count(&self.slice))
            }
            (_, None) => Err(io::Error::other("the input has more rows than it says")),
        }
    }

    fn start_packing(&mut self, ends_group: bool, file: &mut dyn Write) -> io::Result<()> {
        let mut slice = std::mem::replace(&mut self.slice, std::mem::take(&mut self.spare));
        self.slices_in_group += 1;
        self.rows_in_group += count(&slice);
        let ends_group = ends_group.then_some(self.rows_in_group);
        if ends_group.is_some() {
            self.group_number += 1;
            (self.slices_in_group, self.rows_in_group) = (0, 0);
        }
        let fields = self.table.style.fields.clone();
        let pack = move || {
            let columns =
                fields.iter().zip(&slice.columns).filter(|(_, column)| !column.ends.is_empty());
            let pages = columns.map(|(field, column)| pages::pack(field.value_type, column));
            let pages = pages.collect::<io::Result<_>>()?;
            slice.clear();
            Ok(PackedSlice { pages, ends_group, room: slice })
        };
        self.packing.push(pack)?.map_or(Ok(()), |packed| self.take(packed, file))
    }

    fn take(&mut self, packed: PackedSlice, file: &mut dyn Write) -> io::Result<()> {
        self.spare = packed.room;
        for (chunk, page) in self.chunks.iter_mut().zip(packed.pages) {
            chunk.pages.write_all(&page.bytes)?;
            chunk.unpacked_length += page.unpacked_length;
            chunk.values += page.values;
        }
        packed.ends_group.map_or(Ok(()), |rows| self.write_group(rows, file))
    }

    fn start_file(&mut self, file: &mut dyn Write) -> io::Result<()> {
        if self.position == 0 {
            self.position = MAGIC.len() as u64;
            file.write_all(MAGIC)?;
        }
        Ok(())
    }

    fn write_group(&mut self, rows: usize, file: &mut dyn Write) -> io::Result<()> {
        self.start_file(file)?;
        let own_group = self.original_groups.get(self.written_groups.len()).cloned();
        let (start, mut columns) = (self.position, Vec::new());
        if let Some((group, own)) = own_group.as_ref().zip(self.table.original.clone()) {
            for column in group.columns() {
                let (first, length) = column.byte_range();
                columns.push(moved(column, self.position as i64 - first as i64)?);
                self.position += copy(own.file.bytes_from(first).take(length), file)?;
            }
        }
        for chunk in &mut self.chunks {
            let column = ColumnChunkMetaData::builder(self.table.schema.column(columns.len()))
                .set_encodings(vec![Encoding::PLAIN, Encoding::RLE])
                .set_compression(Compression::ZSTD(ZstdLevel::default()))
                .set_num_values(std::mem::take(&mut chunk.values) as i64)
                .set_data_page_offset(self.position as i64)
                .set_total_uncompressed_size(std::mem::take(&mut chunk.unpacked_length) as i64)
                .set_total_compressed_size(chunk.pages.stream_position()? as i64);
            columns.push(column.build()?);
            chunk.pages.rewind()?;
            self.position += copy(&mut chunk.pages, file)?;
            // Its memory serves the next row group too, which saves faulting it in again.
            chunk.pages.rewind()?;
            chunk.pages.set_len(0)?;
        }
        let group = RowGroupMetaData::builder(self.table.schema.clone())
            .set_num_rows(rows as i64)
            .set_file_offset(start as i64)
            .set_sorting_columns(own_group.and_then(|group| group.sorting_columns().cloned()))
            .set_total_byte_size(
                columns
                    .iter()
                    .fold(0, |sum, column| column.uncompressed_size().saturating_add(sum)),
            )
            .set_column_metadata(columns);
        self.written_groups.push(group.build()?);
        Ok(())
    }
}

fn copy(bytes: impl Read, file: &mut dyn Write) -> io::Result<u64> {
    io::copy(&mut io::BufReader::with_capacity(SLICE_BYTES / 4, bytes), file)
}

/// The metadata of a column whose pages lie this many bytes further on, without its indexes and filters.
fn moved(column: &ColumnChunkMetaData, shift: i64) -> io::Result<ColumnChunkMetaData> {
    let builder = (column.clone().into_builder())
        .set_data_page_offset(column.data_page_offset().saturating_add(shift))
        .set_dictionary_page_offset(column.dictionary_page_offset().map(|offset| offset + shift))
        .set_index_page_offset(None)
        .set_bloom_filter_offset(None)
        .set_bloom_filter_length(None)
        .set_column_index_offset(None)
        .set_column_index_length(None)
        .set_offset_index_offset(None)
        .set_offset_index_length(None);
    Ok(builder.build()?)
}

fn count(rows: &Rows) -> usize {
    rows.columns.first().map_or(0, |column| column.ends.len())
}

/// Where some rows lie among a column's bytes.
#[inline]
fn span(column: &ColumnValues, rows: &Range<usize>) -> Range<usize> {
    let start_of = |row: usize| row.checked_sub(1).map_or(0, |before| column.ends[before]);
    start_of(rows.start)..start_of(rows.end)
}

#[inline]
fn size(rows: &Rows, some: Range<usize>) -> usize {
    rows.columns.iter().map(|column| span(column, &some).len()).sum::<usize>()
        + ROW_BYTES * some.len()
}

fn append(slice: &mut Rows, rows: &Rows, some: Range<usize>) {
    slice.columns.resize_with(rows.columns.len(), ColumnValues::default);
    for (own, column) in slice.columns.iter_mut().zip(&rows.columns) {
        let (bytes, offset) = (span(column, &some), own.bytes.len());
        own.ends.extend(column.ends[some.clone()].iter().map(|end| end - bytes.start + offset));
        own.bytes.extend_from_slice(&column.bytes[bytes]);
    }
}
