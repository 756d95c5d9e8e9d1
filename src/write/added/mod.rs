//! Writes a user's file again as it was, with more columns at the end of each record.

mod json;
#[cfg(feature = "parquet")]
mod metadata;
#[cfg(feature = "parquet")]
mod parquet;
mod table;

use std::ops::Range;

use super::columns::Values;
use super::formats::{Envelope, Extension, PuzzleFormat, Rows, Style};
use crate::error::{Error, invalid};
use crate::read::{Chunk, Form, Schema};

/// Adds columns to the records of one kind of file.
pub(crate) trait Extender: Send + Sync {
    fn envelope(&self) -> Envelope {
        Envelope::NONE
    }

    /// Adds the chunk's record with this index, the text between it and the one before, and the values.
    fn add(
        &self,
        chunk: &Chunk,
        index: usize,
        values: Values,
        rows: &mut Rows,
    ) -> Result<(), Error>;

    /// Adds the text that follows the chunk's last record.
    fn end_chunk(&self, chunk: &Chunk, rows: &mut Rows);
}

/// The format of the input that starts with this chunk, and what adds to it. `asked` is the format
/// that the caller expects, if any.
pub(super) fn extender(
    chunk: &Chunk,
    asked: Option<PuzzleFormat>,
    style: Style,
) -> Result<(PuzzleFormat, Box<dyn Extender>), Error> {
    let schema = chunk.schema.as_ref().expect("an input that was not refused has a schema");
    let format = format_of(chunk, schema, asked).map_err(|kind| {
        invalid!("" [add] " needs CSV, TSV, JSON lines, a JSON list of objects or Parquet, and this is {kind}")
    })?;
    if let Some(other) = asked.filter(|&asked| asked != format) {
        return Err(
            invalid!("" [add] " keeps its input's format, which is {format}, and so cannot write {other}"),
        );
    }
    let extender: Box<dyn Extender> = match &schema.form {
        Form::Table(own) => Box::new(table::Extender::new(own, format, style)?),
        #[cfg(feature = "parquet")]
        Form::Parquet(file) => Box::new(parquet::extender(file, style)?),
        _ => Box::new(json::Extender::new(style)),
    };
    Ok((format, extender))
}

/// The error says what the input is instead.
fn format_of(
    chunk: &Chunk,
    schema: &Schema,
    asked: Option<PuzzleFormat>,
) -> Result<PuzzleFormat, &'static str> {
    let objects =
        chunk.frames.iter().filter(|frame| chunk.text(frame).trim_ascii().starts_with(b"{"));
    let has_objects = 2 * objects.count() >= chunk.frames.len();
    match &schema.form {
        _ if schema.frames_each > 1 => Err("puzzles and solutions in turn"),
        Form::Table(table) if table.titles_each > 0 => Err("plain text"),
        Form::Table(table) if table.separator.is_none() && table.names.len() != 1 => {
            Err("plain text")
        }
        // A single column shows no separator, so its name decides.
        Form::Table(table) if table.width == 1 => {
            let is_tsv = asked.or(Extension::of(&*chunk.name).format()) == Some(PuzzleFormat::Tsv);
            Ok(if is_tsv { PuzzleFormat::Tsv } else { PuzzleFormat::Csv })
        }
        Form::Table(table) if table.separator == Some(b'\t') => Ok(PuzzleFormat::Tsv),
        Form::Table(_) => Ok(PuzzleFormat::Csv),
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
    }
}

/// Refuses to add a column under a name that the file has already, in any letter case.
fn check_name(own: &str, style: &Style) -> Result<(), Error> {
    match style.fields.iter().map(|field| field.name).find(|name| name.eq_ignore_ascii_case(own)) {
        Some(name) => {
            Err(invalid!("" [add] " cannot write {name:?}, as the input has a column of that name"))
        }
        None => Ok(()),
    }
}

/// Where a chunk has the titles, comments and line ends that come before the record with this index,
/// or after the last record.
fn text_before(chunk: &Chunk, index: usize) -> Range<usize> {
    let start =
        index.checked_sub(1).map_or(chunk.handed_out, |before| chunk.frames[before].bytes.end);
    start..chunk.frames.get(index).map_or(chunk.bytes.len(), |frame| frame.bytes.start)
}
