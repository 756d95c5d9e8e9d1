//! Reads one column of a Parquet file through its row groups, within limits on what a page may ask for.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::Result as ParquetResult;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::decode::{Decoded, Decoder};
use super::file::{FileBytes, ParquetFile, carried, damage, guarded};
use crate::error::Error;
use crate::platform::memory;

/// The most bytes in a page once it is unpacked, and the most values in the pages of one block.
const LARGEST_PAGE: u64 = 256 << 20;
const MOST_VALUES: u64 = 1 << 25;

/// Above this many bytes, it is worth asking whether the memory is there.
const MUCH_MEMORY: u64 = 32 << 20;

pub(super) struct ColumnCursor {
    file: ParquetFile,
    column: usize,
    next_group: usize,
    /// The reader of the current row group, and the rows that it has left.
    current: Option<(ColumnReader, usize)>,
    decoder: Decoder,
    values_in_block: Arc<AtomicU64>,
}

impl ColumnCursor {
    pub(super) fn new(file: &ParquetFile, column: usize, is_cell: bool) -> Self {
        let descriptor = file.metadata().file_metadata().schema_descr().column(column);
        let decoder = Decoder::new(&file.leaves()[column], &descriptor, is_cell);
        Self {
            file: file.clone(),
            column,
            next_group: 0,
            current: None,
            decoder,
            values_in_block: Arc::default(),
        }
    }

    /// The file must have this many more rows.
    pub(super) fn read(&mut self, rows: usize) -> Result<Decoded, Error> {
        self.values_in_block.store(0, Relaxed);
        let (mut decoded, mut missing) = (self.decoder.empty(rows), rows);
        while missing > 0 {
            let (mut reader, left) =
                self.current.take().map_or_else(|| self.open_next_group(), Ok)?;
            let (wanted, name) = (
                missing.min(left).min(self.decoder.rows_at_a_time()),
                &self.file.leaves()[self.column].name,
            );
            guarded(|| {
                let has_too_few = self.decoder.read(&mut reader, wanted, &mut decoded)? < wanted;
                if has_too_few
                    || wanted == left && self.decoder.read(&mut reader, 1, &mut decoded)? > 0
                {
                    return Err(damage(format!(
                        "{name:?} has another number of rows than its row group says"
                    )));
                }
                Ok(())
            })?;
            missing -= wanted;
            self.current = (wanted < left).then_some((reader, left - wanted));
        }
        Ok(decoded)
    }

    fn open_next_group(&mut self) -> Result<(ColumnReader, usize), Error> {
        let groups = self.file.metadata().row_groups();
        self.next_group +=
            groups[self.next_group..].iter().take_while(|group| group.num_rows() == 0).count() + 1;
        let group = &groups[self.next_group - 1];
        let (chunk, rows) = (group.column(self.column), group.num_rows() as usize);
        match chunk.compression() {
            Compression::BROTLI(_) => refuse!("it is Parquet packed by brotli, {OTHER_CODEC}"),
            Compression::LZO => refuse!("it is Parquet packed by LZO, {OTHER_CODEC}"),
            _ => {}
        }
        let bytes = Arc::new(PageBytes(self.file.bytes_from(0)));
        let pages = Pages {
            pages: guarded(|| SerializedPageReader::new(bytes, chunk, rows, None))?,
            values_in_block: (chunk.column_descr().max_rep_level() > 0)
                .then(|| self.values_in_block.clone()),
            value_bytes: self.decoder.value_bytes(),
        };
        Ok((get_column_reader(chunk.column_descr_ptr(), Box::new(pages)), rows))
    }
}

const OTHER_CODEC: &str = "which is not read: save it with zstd, snappy, gzip or lz4";

/// Fails if a page would take more than the limit, or than the memory that is left.
fn check_room(amount: u64, limit: u64, bytes: u64, refusal: &str) -> ParquetResult<()> {
    match amount {
        _ if amount > limit => Err(carried(Error::unreadable(refusal))),
        _ if bytes > MUCH_MEMORY => memory::ensure(bytes).map_err(carried),
        _ => Ok(()),
    }
}

/// The file, as a reader of pages sees it. That reader sets aside whatever a page's header asks for.
struct PageBytes(FileBytes);

impl Length for PageBytes {
    fn len(&self) -> u64 {
        self.0.len()
    }
}

impl ChunkReader for PageBytes {
    type T = <FileBytes as ChunkReader>::T;

    /// It is only called for a page's header, which starts with its type and its unpacked size.
    fn get_read(&self, position: u64) -> ParquetResult<Self::T> {
        const NEXT_INTEGER: u8 = 0x15;
        let mut start = Vec::new();
        self.0.get_read(position)?.take(8).read_to_end(&mut start)?;
        if let [NEXT_INTEGER, _, NEXT_INTEGER, size @ ..] = &start[..] {
            // Seven bits to a byte, the lowest first, and the lowest bit of all for the sign.
            let length =
                size.iter().position(|byte| byte & 0x80 == 0).map_or(size.len(), |last| last + 1);
            let size =
                size[..length].iter().rfold(0, |size, byte| size << 7 | u64::from(byte & 0x7F)) / 2;
            check_room(size, LARGEST_PAGE, size, "it is Parquet with a page of more than 256 MiB")?;
        }
        self.0.get_read(position)
    }

    fn get_bytes(&self, position: u64, length: usize) -> ParquetResult<Bytes> {
        self.0.get_bytes(position, length)
    }
}

/// A column's pages. A few bytes can stand for one list with any number of values, so those are counted.
struct Pages {
    pages: SerializedPageReader<PageBytes>,
    /// `None` unless the column has lists.
    values_in_block: Option<Arc<AtomicU64>>,
    value_bytes: u64,
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        let page = self.pages.get_next_page()?;
        let own = page.as_ref().map_or(0, |page| u64::from(page.num_values()));
        let values = match (&page, &self.values_in_block) {
            (Some(Page::DictionaryPage { .. }), _) => own,
            (_, Some(count)) => count.fetch_add(own, Relaxed) + own,
            (_, None) => 0,
        };
        // A vector may have grown to twice what it holds.
        let refusal = "it is Parquet with more than 33,554,432 values in a page or a list";
        check_room(values, MOST_VALUES, 2 * values * self.value_bytes, refusal).map(|()| page)
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.pages.skip_next_page()
    }

    fn at_record_boundary(&mut self) -> ParquetResult<bool> {
        self.pages.at_record_boundary()
    }
}

impl Iterator for Pages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
