//! Adds columns to CSV or TSV, with the file's own separator and quoting.

use super::{check_name, text_before};
use crate::error::Error;
use crate::read::{Chunk, Table};
use crate::write::columns::Values;
use crate::write::formats::csv::Delimited;
use crate::write::formats::{PuzzleFormat, Rows, Style};

pub(super) struct Extender {
    new: Delimited,
    /// The fields that the header has, or that most rows do.
    width: usize,
}

impl Extender {
    pub(super) fn new(table: &Table, format: PuzzleFormat, style: Style) -> Result<Self, Error> {
        table.names.iter().try_for_each(|name| check_name(name, &style))?;
        let separator =
            if format == PuzzleFormat::Tsv { b'\t' } else { table.separator.unwrap_or(b',') };
        let quotes_text =
            matches!(table.header.as_deref().unwrap_or_default().as_bytes(), [b'"', .., b'"']);
        Ok(Self { new: Delimited { style, separator, quotes_text }, width: table.width })
    }

    /// Copies the text before a record, and adds the new names to any header in it.
    fn copy_text(&self, chunk: &Chunk, index: usize, bytes: &mut Vec<u8>) {
        let mut text = text_before(chunk, index);
        let first = chunk.header_ends.partition_point(|&end| end <= text.start);
        for &end in chunk.header_ends[first..].iter().take_while(|&&end| end <= text.end) {
            bytes.extend_from_slice(&chunk.bytes[text.start..end]);
            bytes.push(self.new.separator);
            self.new.add_names(bytes);
            text.start = end;
        }
        bytes.extend_from_slice(&chunk.bytes[text]);
    }
}

impl super::Extender for Extender {
    fn add(
        &self,
        chunk: &Chunk,
        index: usize,
        values: Values,
        Rows { bytes, .. }: &mut Rows,
    ) -> Result<(), Error> {
        self.copy_text(chunk, index, bytes);
        let (frame, separator) = (&chunk.frames[index], self.new.separator);
        let mut record = chunk.text(frame);
        // A row of nothing but separators stands between the frames, and stays as it is.
        if record.is_empty() {
            return Ok(());
        }
        // The new values must stand under their names, so empty fields are dropped or added.
        let width = Table::width_of(record, separator);
        for _ in self.width..width {
            let shorter = [&[separator][..], &[separator, b' '], &[separator, b'"', b'"']]
                .into_iter()
                .find_map(|empty_field| record.strip_suffix(empty_field));
            record = shorter.ok_or_else(|| {
                let (place, usual) = (frame.place, self.width);
                Error::unreadable(format!(
                    "{place} has {width} fields and the others have {usual}, so its new values would \
                     stand under the wrong names"
                ))
            })?;
        }
        bytes.extend_from_slice(record);
        bytes.extend((width.min(self.width)..=self.width).map(|_| separator));
        self.new.add_values(values, bytes);
        Ok(())
    }

    fn end_chunk(&self, chunk: &Chunk, rows: &mut Rows) {
        self.copy_text(chunk, chunk.len(), &mut rows.bytes);
    }
}
