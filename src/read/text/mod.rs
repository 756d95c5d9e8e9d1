//! Plain text: a record in each of the [`rows`] of a table, or [`blocks`] of nine lines.
//!
//! One board to a line is a [`table`] too. A [`survey`] of the sample finds a table's dialect and
//! header. [`line`](mod@line) and [`tokens`] say what a line of text holds.

mod blocks;
mod line;
mod rows;
mod survey;
mod table;
pub(super) mod tokens;

use self::{blocks::Blocks, survey::Survey};
pub(crate) use self::{line::Line, rows::RowKind, rows::Rows, table::Table};
use super::framer::{Form, Framing, NO_BOARDS, SAMPLE_FRAMES};
use super::slots::MOST_FIELDS;
use crate::error::Error;

/// Unless the sample `is_final`, an error asks for a longer one.
pub(super) fn choose(
    sample: &str,
    is_whole: bool,
    is_final: bool,
) -> Result<Box<dyn Framing>, Error> {
    // One control character may be a damaged cell, and an escape starts a colour.
    let is_control = |&byte: &u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != 0x1B;
    if sample.bytes().take(64).filter(is_control).count() > 1 {
        refuse!("it is neither text, an .npy array nor Parquet (UTF-16 needs its byte order mark)");
    }
    let Survey { table, records, whole_records, has_tall_records } = Survey::best(sample);
    if sample.trim_start().starts_with('<') && sample.contains("</") && records < 2 {
        refuse!("it is XML or HTML: save the boards as text, CSV or JSON");
    }
    if table.width > MOST_FIELDS {
        refuse!("its rows have more than 16,384 fields");
    }
    let is_surely_a_table = has_tall_records || whole_records == SAMPLE_FRAMES;
    if !is_surely_a_table && let Some(blocks) = Blocks::recognise(sample, records)? {
        return Ok(Box::new(blocks));
    }
    let is_enough = records > 2 || is_final && (records > 0 || table.names_boards());
    match (1..).zip(sample.lines()).find(|(_, line)| !tokens::is_empty(line)) {
        Some((number, line)) if !is_enough => {
            refuse!("{NO_BOARDS}: line {number} starts {:?}", format!("{line:.40}"))
        }
        None if !is_whole => refuse!("{NO_BOARDS}: it starts with 2 MiB of empty lines"),
        _ => Ok(Box::new(Rows::new(table.clone(), Form::Table(table)))),
    }
}
