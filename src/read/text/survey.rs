//! Finds a table's separator and header in a sample.
//!
//! Each separator is tried, and the one that finds a whole board in most rows wins. Above the first
//! row with cells stand titles, perhaps a header, and perhaps records that have lost their boards.

use std::cmp::Reverse;

use super::rows::{self, RowKind};
use super::table::{self, Table};
use super::tokens;
use crate::read::fields::{self, Fields};
use crate::read::framing::SAMPLE_FRAMES;
use crate::read::input::{Buffered, Input, without_mark};
use crate::read::name::{self, Role};
use crate::read::value::{Kind, Value};

pub(super) struct Survey {
    pub(super) table: Table,
    /// The header's line and its text.
    pub(super) header: Option<(u64, Vec<u8>)>,
    /// The line from which on rows are records.
    pub(super) first_line: u64,
    /// How many titles stand between any two records.
    pub(super) titles_each: usize,
    /// The sample's rows that hold cells, and those that hold a whole board.
    pub(super) records: usize,
    whole_records: usize,
    /// Whether any of those go on over several lines, in quotes.
    pub(super) has_tall_records: bool,
}

struct Row {
    line: u64,
    text: Vec<u8>,
    fields: Fields,
    holds_cells: bool,
}

impl Survey {
    pub(super) fn best(sample: &[u8]) -> Self {
        // One column may be in quotes, which may hold separators and line ends.
        let has_quoted_rows =
            sample.split(|&byte| byte == b'\n').any(|line| without_mark(line).starts_with(b"\""));
        let is_used = |separator: &u8| match separator {
            b',' => (has_quoted_rows || sample.contains(&b',')) && !has_json_keys(sample),
            _ => sample.contains(separator),
        };
        let delimited = b",;\t|".iter().filter(|&separator| is_used(separator));
        let delimited = delimited.map(|&separator| Self::of(sample, Some(separator)));
        let tables = delimited.filter(|survey| {
            survey.table.slots.iter().any(|slot| slot.fields != [0]) || has_quoted_rows
        });
        // A header that names boards outweighs a few damaged rows. Of equals the first is taken.
        let merit = |Self { table, whole_records, .. }: &Self| {
            let is_named = table.separator.is_some() && table.names_boards();
            Reverse(if is_named { 2 * whole_records + 1 } else { *whole_records })
        };
        match tables.min_by_key(merit) {
            Some(table) if table.is_sure() => table,
            table => {
                let loose = Self::of(sample, None);
                table.filter(|table| merit(table) <= merit(&loose)).unwrap_or(loose)
            }
        }
    }

    /// Whether it has as many whole records as any sample is searched for, so that nothing fits better.
    pub(super) fn is_sure(&self) -> bool {
        self.whole_records == SAMPLE_FRAMES
    }

    fn of(sample: &[u8], separator: Option<u8>) -> Self {
        let mut rows = split_rows(sample, separator);
        let records = Vec::from_iter(rows.iter().filter(|row| row.holds_cells));
        let fitting = |names: Vec<String>| {
            let usual = commonest(records.iter().map(|row| row.fields.len()));
            let width = if names.is_empty() { usual } else { names.len() };
            let is_any_as_wide = records.iter().any(|row| row.fields.len() == width);
            let rows = records
                .iter()
                .filter(|row| row.fields.len() == if is_any_as_wide { width } else { usual });
            let rows = Vec::from_iter(rows.map(|row| row.fields.clone()));
            (Table::fitting(separator, width, names, &rows), rows)
        };
        let (bare, usual) = fitting(Vec::new());
        let above = &rows[..rows.iter().take_while(|row| !row.holds_cells).count()];
        let header = find_header(above, &bare, &usual);
        let table = header.map_or(bare, |header| fitting(column_names(header, &usual)).0);

        let texts = Vec::from_iter(records.iter().map(|row| &row.text[..]));
        let split = fields::split_each(&texts, |text, fields| table.split(text, fields));
        let is_whole =
            |row: &&Fields| table.slots.iter().any(|slot| slot.value(row).reading.is_ok());
        let (whole_records, first_cells) =
            (split.iter().filter(is_whole).count(), records.first().map(|row| row.line));
        let has_tall_records = whole_records > 0
            && texts.iter().any(|text| memchr::memchr2(b'\n', b'\r', text).is_some());
        let first_record =
            above.iter().find(|row| is_record(row, &usual)).map(|row| row.line).or(first_cells);
        let (records, header) =
            (records.len(), header.map(|header| (header.line, header.text.clone())));
        rows.retain(|row| header.as_ref().is_none_or(|(_, header)| row.text != *header));
        let titles_each = titles_between(&rows);
        let first_line = match &header {
            _ if titles_each > 0 => first_cells,
            Some((line, _)) => Some(line + 1),
            None => first_record,
        };
        Self {
            table,
            header,
            first_line: first_line.unwrap_or(u64::MAX),
            titles_each,
            records,
            whole_records,
            has_tall_records,
        }
    }
}

/// Whether the first line with cells has a key after a comma, as JSON whose start is damaged does.
fn has_json_keys(sample: &[u8]) -> bool {
    let is_key =
        |field: &str| tokens::leading_key(field.trim_start()).is_some_and(|key| !key.is_empty());
    let text = String::from_utf8_lossy(sample);
    let first = text.lines().find(|line| tokens::holds_many_cells(line));
    first.is_some_and(|line| line.split(',').skip(1).any(is_key))
}

fn split_rows(sample: &[u8], separator: Option<u8>) -> Vec<Row> {
    let (mut buffered, mut rows, mut records) = (Buffered::new(sample), Vec::new(), 0);
    let input: &mut Input = &mut buffered;
    // A row with a stray quote is left for the framing to refuse.
    while records < SAMPLE_FRAMES
        && let Ok(Some((span, lines))) =
            rows::peek_row(input, separator).or_else(|_| rows::peek_row(input, None))
    {
        let (line, text) = (input.line, without_mark(&input.take(span.whole, lines)[..span.text]));
        if RowKind::of(text) == RowKind::Content {
            let (mut fields, holds_cells) =
                (Fields::default(), tokens::holds_many_cells(&String::from_utf8_lossy(text)));
            table::split(separator, text, &mut fields);
            records += usize::from(holds_cells);
            rows.push(Row { line, text: text.into(), fields, holds_cells });
        }
    }
    rows
}

/// Of equally common numbers, the smallest.
fn commonest(numbers: impl Iterator<Item = usize>) -> usize {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// The last row that names a role, or else the last that is as wide as the records. In a loose table
/// any sentence has fields, so there it must be as wide, and name the role of its first board.
fn find_header<'a>(above: &'a [Row], bare: &Table, records: &[Fields]) -> Option<&'a Row> {
    let width = records.iter().map(Fields::filled_len).max().unwrap_or(0);
    let has_role = |row: &Row, column| Role::of(&row.fields.string(column)).is_some();
    let names_a_role = |row: &&Row| match (bare.separator, row.fields.filled_len()) {
        (None, names) => {
            names == width.max(1) && has_role(row, bare.board_columns.first().copied().unwrap_or(0))
        }
        (_, names) => {
            (names > 1 || width <= 1 || has_row_names(row, records))
                && (0..names).any(|column| has_role(row, column))
        }
    };
    let is_as_wide = |row: &&Row| match row.fields.filled_len() {
        81.. => true,
        names => {
            names == width && width > 1 && bare.separator.is_some() && !is_record(row, records)
        }
    };
    let mut whole =
        above.iter().filter(|row| !starts_with_a_piece(&String::from_utf8_lossy(&row.text)));
    whole.clone().rfind(names_a_role).or(whole.rfind(is_as_wide))
}

/// Whether a row is the start of a board that was cut off, perhaps with another file's header glued on.
fn starts_with_a_piece(row: &str) -> bool {
    let row = row.trim().trim_matches('"');
    let rest = row.trim_start_matches(tokens::is_cell);
    let piece = &row[..row.len() - rest.len()];
    let is_glued = rest.trim_start_matches('"').starts_with(char::is_alphabetic)
        && piece.contains(|symbol: char| symbol.is_ascii_digit());
    piece.len() >= 9 && (rest.is_empty() || is_glued) && !tokens::is_date(piece)
}

/// Whether a row without a board is a record all the same: it has no value, or just a few cells, or
/// a number wherever the records have one.
fn is_record(row: &Row, records: &[Fields]) -> bool {
    let text = String::from_utf8_lossy(&row.text);
    let text = text.trim().trim_matches('"');
    let is_number = |fields: &Fields, column| Value::of(fields.get(column)).kind == Kind::Number;
    let width = records.first().map_or(0, Fields::len);
    let mut numeric = (0..width)
        .filter(|&column| records.iter().all(|fields| is_number(fields, column)))
        .peekable();
    let has_numbers =
        numeric.peek().is_some() && numeric.all(|column| is_number(&row.fields, column));
    let counts_columns = (0..width).all(|column| row.fields.string(column) == column.to_string());
    starts_with_a_piece(text)
        || tokens::means_nothing(text)
        || row.fields.len() == width && has_numbers && !counts_columns
}

/// R writes no name for its first column, which numbers the rows.
fn has_row_names(header: &Row, records: &[Fields]) -> bool {
    let is_numbered = |row: &Fields| {
        row.filled_len() == header.fields.len() + 1 && Value::of(row.get(0)).kind != Kind::Cells
    };
    !records.is_empty() && records.iter().all(is_numbered)
}

fn column_names(header: &Row, records: &[Fields]) -> Vec<String> {
    let names = (0..header.fields.len()).map(|field| header.fields.string(field));
    has_row_names(header, records).then(String::new).into_iter().chain(names).collect()
}

/// The fewest titles between two records. With just two records, the title must be like one above.
fn titles_between(rows: &[Row]) -> usize {
    let stem = |row: &Row| name::stem(&String::from_utf8_lossy(&row.text));
    let is_like_any = |title, others: &[Row]| others.iter().any(|other| stem(other) == stem(title));
    match Vec::from_iter(rows.split(|row| row.holds_cells))[..] {
        [above, between, _] if !between.iter().all(|title| is_like_any(title, above)) => 0,
        [_, ref between @ .., _] => between.iter().map(|gap| gap.len()).min().unwrap_or(0),
        _ => 0,
    }
}
