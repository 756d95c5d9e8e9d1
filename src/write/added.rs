//! Writes an input again, byte for byte, with more columns at the end of each record.

use super::encoder::{Encoder, Style, add_quoted};
use super::layout::{Column, PuzzleFormat};
use super::row::Row;
use super::sink::Envelope;
use crate::error::Error;
use crate::read::{self, Chunk, Form};

/// The format of the input that this is the first chunk of, if columns can be added to it.
pub(super) fn format_of(
    chunk: &Chunk,
    expected: Option<PuzzleFormat>,
) -> Result<PuzzleFormat, Error> {
    let schema = chunk.schema.as_ref().expect("an input that was not refused has a schema");
    let objects =
        chunk.frames.iter().filter(|frame| chunk.text(frame).trim_ascii().starts_with(b"{"));
    let has_objects = 2 * objects.count() >= chunk.frames.len();
    let found = match &schema.form {
        _ if schema.frames_each > 1 => Err("puzzles and solutions in turn"),
        Form::Table(table) => match table.separator {
            _ if table.titles_each > 0 => Err("plain text"),
            None if table.names.len() != 1 => Err("plain text"),
            None if expected == Some(PuzzleFormat::Tsv) => Ok(PuzzleFormat::Tsv),
            Some(b'\t') => Ok(PuzzleFormat::Tsv),
            _ => Ok(PuzzleFormat::Csv),
        },
        Form::Blocks => Err("boards in nine lines"),
        Form::Array { .. } => Err("an array"),
        Form::JsonLines | Form::JsonList if !has_objects => {
            Err("JSON whose records are not objects")
        }
        Form::JsonLines => Ok(PuzzleFormat::Jsonl),
        Form::JsonList => Ok(PuzzleFormat::Json),
        Form::JsonDocument => Err("JSON that is not a list of objects"),
        #[cfg(feature = "parquet")]
        Form::Parquet(_) => Ok(PuzzleFormat::Parquet),
    };
    let reason = match (found, expected) {
        (Err(kind), _) => format!(
            "add needs CSV, TSV, JSON lines, a JSON list of objects or Parquet, and this is {kind}"
        ),
        (Ok(own), Some(other)) if own != other => {
            format!("add keeps its input's format, which is {own}, and so cannot write {other}")
        }
        (Ok(own), _) => return Ok(own),
    };
    Err(Error::setting(&["add"], reason))
}

/// Refuses a column that the file has already.
pub(super) fn check_names<'a>(
    own: impl Iterator<Item = &'a str>,
    columns: &[Column],
) -> Result<(), Error> {
    for name in own.map(|path| path.split('.').next().unwrap_or(path)) {
        if let Some(column) = columns.iter().find(|column| column.name().eq_ignore_ascii_case(name))
        {
            return Err(name_is_taken(*column));
        }
    }
    Ok(())
}

fn name_is_taken(column: Column) -> Error {
    Error::setting(
        &["add"],
        format!("add cannot write \"{column}\", as the input has a column of that name"),
    )
}

impl Encoder {
    /// Takes on the separator and the quoting of the input that this is the first chunk of.
    pub(super) fn following(mut self, chunk: &Chunk) -> Result<Self, Error> {
        let schema = chunk.schema.as_ref().expect("an input that was not refused has a schema");
        check_names(schema.names.iter().map(String::as_str), &self.columns)?;
        self.envelope = Envelope::Text(Vec::new());
        match (&schema.form, self.style) {
            (Form::Table(table), Some(Style::Table { separator: usual, .. })) => {
                let header = table.header.as_deref().unwrap_or_default();
                let quotes_all = matches!(header.as_bytes(), [b'"', .., b'"']);
                self.style =
                    Some(Style::Table { separator: table.separator.unwrap_or(usual), quotes_all });
            }
            #[cfg(feature = "parquet")]
            (Form::Parquet(file), _) => {
                self.envelope = Envelope::ParquetAfter(file.clone(), self.columns.clone())
            }
            _ => {}
        }
        Ok(self)
    }

    /// Adds a chunk's text up to the end of its record with this index, from the end of the one
    /// before. `row` is `None` for an index past the last, which gives the rest of the text.
    pub(crate) fn add_to_record(
        &self,
        chunk: &Chunk,
        index: usize,
        row: Option<&Row>,
        bytes: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if self.style == Some(Style::Bare) {
            row.inspect(|row| self.encode(row, bytes));
            return Ok(());
        }
        let start = index.checked_sub(1).map_or(0, |before| chunk.frames[before].bytes.end);
        let frame = chunk
            .frames
            .get(index)
            .map_or(chunk.bytes.len()..chunk.bytes.len(), |frame| frame.bytes.clone());
        self.add_between(chunk, start..frame.start, bytes);
        let (record, Some(row)) = (&chunk.bytes[frame], row) else { return Ok(()) };
        match (self.style, chunk.schema.as_ref().map(|schema| &schema.form)) {
            // A row of nothing but separators stands between the frames, and stays as it is.
            _ if record.is_empty() => {}
            (Some(Style::Table { separator, .. }), Some(Form::Table(table))) => {
                // The new columns must stand under their names, however many fields the row has.
                let surplus =
                    read::Table::width_of(record, separator) as isize - table.width as isize;
                let padding = record
                    .iter()
                    .rev()
                    .take(surplus.max(0) as usize)
                    .take_while(|&&byte| byte == separator);
                bytes.extend_from_slice(&record[..record.len() - padding.count()]);
                bytes.extend((surplus..0).map(|_| separator));
                self.add_columns(row, Some(separator), bytes);
            }
            _ => self.add_to_object(record, row, bytes)?,
        }
        Ok(())
    }

    /// Copies titles, comments and line ends, and adds the new names to any header.
    fn add_between(&self, chunk: &Chunk, mut between: std::ops::Range<usize>, bytes: &mut Vec<u8>) {
        let first = chunk.header_ends.partition_point(|&end| end <= between.start);
        for &end in chunk.header_ends[first..].iter().take_while(|&&end| end <= between.end) {
            let Some(Style::Table { separator, quotes_all }) = self.style else { break };
            bytes.extend_from_slice(&chunk.bytes[between.start..end]);
            for column in &self.columns {
                bytes.push(separator);
                add_quoted(column.name().as_bytes(), if quotes_all { b"\"" } else { b"" }, bytes);
            }
            between.start = end;
        }
        bytes.extend_from_slice(&chunk.bytes[between]);
    }

    /// A record that is no valid object has no place for more keys, and stays as it is.
    fn add_to_object(&self, record: &[u8], row: &Row, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let mut taken = None;
        let text = String::from_utf8_lossy(record.trim_ascii());
        let members = read::each_member(&text, |member| {
            taken = taken.or(self.columns.iter().find(|column| column.name() == member.name()));
        });
        let is_object = members.is_ok();
        if let Some(&column) = taken {
            return Err(name_is_taken(column));
        }
        let members = record
            .trim_ascii_end()
            .strip_suffix(b"}")
            .filter(|_| is_object)
            .map(<[u8]>::trim_ascii_end);
        bytes.extend_from_slice(members.unwrap_or(record));
        if let Some(members) = members {
            self.add_columns(row, (!members.ends_with(b"{")).then_some(b','), bytes);
            bytes.extend_from_slice(&record[members.len()..]);
        }
        Ok(())
    }
}
