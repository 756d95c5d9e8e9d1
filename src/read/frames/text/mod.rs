//! Plain text: a record in each of the [`rows`] of a table, or [`blocks`] of nine lines.
//!
//! One board to a line is a [`table`] too. A [`survey`] of the sample finds a table's dialect and
//! header. A row may go on within [`quotes`], and a [`footer`] may follow the last.

mod blocks;
mod footer;
mod quotes;
mod rows;
mod survey;
mod table;

use self::blocks::Blocks;
use self::survey::Survey;
pub(crate) use self::{rows::RowKind, rows::Rows, table::Table};
use super::{Form, Framing, NO_BOARDS, SAMPLE_FRAMES};
use crate::error::Error;
use crate::read::cells::line::Line;
use crate::read::cells::{prose, tokens, value};
use crate::read::fields::Choices;
use crate::read::fields::slots::MOST_FIELDS;

/// Unless the sample `is_final`, an error asks for a longer one.
pub(crate) fn choose(
    sample: &str,
    is_whole: bool,
    is_final: bool,
    choices: &Choices,
) -> Result<Box<dyn Framing>, Error> {
    // One control character may be a damaged cell, and an escape starts a colour.
    let is_control = |&byte: &u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != 0x1B;
    if sample.bytes().take(64).filter(is_control).count() > 1 {
        refuse!("it is neither text, an .npy array nor Parquet (UTF-16 needs its byte order mark)");
    }
    let Survey { mut table, records, whole_records, has_tall_records } = Survey::best(sample);
    table.has_answers = choices.purpose.is_answers;
    // Sentences have commas, and any number of boards, and so are not split into fields.
    let is_sentence = |line: &str| tokens::holds_many_cells(line) && prose::has_words(line);
    let is_unnamed =
        table.header.is_none() && choices.solution_column.is_none() && !has_tall_records;
    if table.has_answers && is_unnamed && sample.lines().take(SAMPLE_FRAMES).any(is_sentence) {
        table = table.with_whole_lines();
    }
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
    let is_enough = records > 2
        || is_final
            && (records > 0
                || is_just_a_header(sample, &table)
                || !is_whole && table.names_boards());
    match (1..).zip(sample.lines()).find(|(_, line)| !tokens::is_empty(line)) {
        Some((number, line)) if !is_enough => {
            let start = || format!("line {number} starts {:?}", format!("{line:.40}"));
            refuse!("{NO_BOARDS}: {}", why_rows_are_no_boards(sample).unwrap_or_else(start))
        }
        None if !is_whole => refuse!("{NO_BOARDS}: it starts with 2 MiB of empty lines"),
        _ => Ok(Box::new(Rows::new(table.clone(), Form::Table(table)))),
    }
}

/// Whether the text is a table with no rows, such as `puzzle,solution`.
fn is_just_a_header(sample: &str, table: &Table) -> bool {
    let rows = sample.lines().filter(|line| RowKind::by_itself(line) == RowKind::Content);
    let is_fraction = |name: &String| name.parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
    table.names_boards() && rows.count() == 1 && !table.names.iter().any(is_fraction)
}

/// Why the first line that is as long as a row or a board is none, if its values show that.
fn why_rows_are_no_boards(sample: &str) -> Option<String> {
    let mut lines = (1..).zip(sample.lines()).take(SAMPLE_FRAMES);
    lines.find_map(|(line, text)| {
        let tokens = tokens::split(text);
        if let Line::Cells(cells) = Line::of(text)
            && cells.len() == 81
            && (cells.contains(&tokens::PENCIL_MARKS) || tokens::blank_letter(&cells).is_some())
        {
            return value::board(&cells).err().map(|fault| format!("on line {line}, {fault}"));
        }
        let numbers = Vec::from_iter(tokens.iter().flat_map(|token| token.parse::<f64>()));
        if !matches!(numbers.len(), 9 | 81..) || numbers.is_sorted_by(|a, b| a < b) {
            return None;
        }
        if let Some(fraction) = numbers.iter().find(|number| number.fract().abs() > 0.0) {
            return Some(format!(
                "the cells on line {line} are not whole numbers, such as {fraction}"
            ));
        }
        // An id may stand before the cells.
        let stray = numbers.iter().rfind(|number| !(-1.0..=9.0).contains(*number))?;
        Some(format!("on line {line}, {stray} is no cell: use 1 to 9, and 0 or . for a blank"))
    })
}
