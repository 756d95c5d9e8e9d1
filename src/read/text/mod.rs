//! Plain text: a record in each of the [`rows`] of a table, or [`blocks`] of nine lines.
//!
//! One board to a line is a [`table`] too. A [`survey`] of the sample finds a table's dialect and
//! header. [`line`](mod@line) and [`tokens`] say what a line of text holds.

mod blocks;
pub(super) mod line;
pub(super) mod rows;
mod survey;
pub(super) mod table;
pub(super) mod tokens;

use self::blocks::Blocks;
use self::rows::Rows;
use self::survey::Survey;
use super::framing::{Framing, no_boards};
use crate::error::Error;

/// Unless the sample `is_final`, an error asks for a longer one.
pub(super) fn choose(
    sample: &[u8],
    is_whole: bool,
    is_final: bool,
) -> Result<Box<dyn Framing>, Error> {
    // One control character may be a damaged cell, and an escape starts a colour.
    let is_control = |&&byte: &&u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != 0x1B;
    if sample.iter().take(64).filter(is_control).count() > 1 {
        let reason =
            "it is neither text, an .npy array nor Parquet (UTF-16 needs its byte order mark)";
        return Err(Error::unreadable(reason));
    }
    let (text, survey) = (String::from_utf8_lossy(sample), Survey::best(sample));
    if text.trim_start().starts_with('<') && text.contains("</") && survey.records < 2 {
        return Err(Error::unreadable("it is XML or HTML: save the boards as text, CSV or JSON"));
    }
    if !survey.has_tall_records
        && !survey.is_sure()
        && let Some(blocks) = Blocks::recognise(&text, survey.records)?
    {
        return Ok(Box::new(blocks));
    }
    let is_enough =
        survey.records > 2 || is_final && (survey.records > 0 || survey.table.names_boards());
    match (1..).zip(text.lines()).find(|(_, line)| !tokens::is_empty(line)) {
        Some((number, line)) if !is_enough => Err(no_boards(format!(
            "line {number} starts {:?}",
            String::from_iter(line.chars().take(40))
        ))),
        None if !is_whole => Err(no_boards("it starts with 2 MiB of empty lines")),
        _ => Ok(Box::new(Rows::new(survey))),
    }
}
