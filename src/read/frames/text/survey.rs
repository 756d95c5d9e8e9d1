//! Finds a table's separator and header in a sample.
//!
//! Each separator is tried, and the one that finds a whole board in most rows wins. Above the first
//! row with cells stand titles, perhaps a header, and perhaps records that have lost their boards.

use std::collections::BTreeSet;

use super::rows::RowKind;
use super::table::Table;
use super::{quotes, table};
use crate::read::cells::tokens;
use crate::read::cells::value::{Kind, Value};
use crate::read::fields::name;
use crate::read::fields::name::Role;
use crate::read::fields::slots::Fields;
use crate::read::frames::SAMPLE_FRAMES;
use crate::read::frames::input::{Buffered, Input};

/// The most rows that are searched for the first records.
const MOST_ROWS: usize = 1 << 15;

pub(super) struct Survey {
    pub(super) table: Table,
    /// The sample's rows that hold cells, and those that hold a whole board.
    pub(super) records: usize,
    pub(super) whole_records: usize,
    /// Whether any of those go on over several lines, in quotes.
    pub(super) has_tall_records: bool,
}

struct Row<'a> {
    line: u64,
    text: &'a str,
    fields: Fields<'a>,
    holds_cells: bool,
    /// Whether it starts with `#`, and so is a comment unless it fits the table.
    may_be_comment: bool,
}

impl Survey {
    pub(super) fn best(sample: &str) -> Self {
        // One column may be in quotes, which may hold separators and line ends.
        let is_quoted =
            sample.lines().any(|line| line.trim_start_matches('\u{FEFF}').starts_with('"'));
        // Keys after commas are JSON whose start is damaged.
        let first = sample.lines().take(SAMPLE_FRAMES).find(|line| tokens::holds_many_cells(line));
        let has_keys =
            first.is_some_and(|line| line.split(',').skip(1).any(tokens::starts_with_a_key));
        let is_used = |&separator: &u8| match separator {
            b',' => (is_quoted || sample.contains(',')) && !has_keys,
            _ => sample.contains(char::from(separator)),
        };
        let separators = b"|\t;,".iter().copied().filter(is_used);
        let tables = separators.map(|separator| Self::of(sample, Some(separator)));
        let best =
            tables.filter(|survey| survey.table.width > 1 || is_quoted).max_by_key(Self::merit);
        let is_sure = best.as_ref().is_some_and(|best| best.whole_records == SAMPLE_FRAMES);
        let loose = (!is_sure).then(|| Self::of(sample, None));
        loose.into_iter().chain(best).max_by_key(Self::merit).expect("there is one or the other")
    }

    /// A header that names boards outweighs a few damaged rows. Of equals the last is taken.
    fn merit(&self) -> usize {
        let is_named = self.table.separator.is_some() && self.table.names_boards();
        if is_named { 2 * self.whole_records + 1 } else { self.whole_records }
    }

    fn of(sample: &str, separator: Option<u8>) -> Self {
        let mut rows = split_rows(sample, separator);
        drop_comments(&mut rows);
        let above = &rows[..rows.iter().take_while(|row| !row.holds_cells).count()];
        let records = Vec::from_iter(rows.iter().filter(|row| row.holds_cells));
        let as_wide = |width| {
            let fields = records.iter().map(|row| &row.fields);
            Vec::from_iter(fields.filter(|fields| fields.len() == width).cloned())
        };
        let width = commonest(records.iter().map(|row| row.fields.len()).collect());
        let usual = as_wide(width);
        let mut table = Table::fitting(separator, width, Vec::new(), &usual);
        let header = find_header(above, &table, &usual);
        if let Some(header) = header {
            let names = column_names(&header.fields, &usual);
            let named = as_wide(names.len());
            let rows = if named.is_empty() { &usual } else { &named };
            table = Table::fitting(separator, names.len(), names, rows);
            table.header = Some(header.text.into());
        }
        let others = rows.iter().filter(|row| table.header.as_deref() != Some(row.text));
        table.titles_each = titles_between(&Vec::from_iter(others));
        let first_record =
            above.iter().find(|row| table.titles_each == 0 && is_record(row, &usual));
        table.first_line = match header {
            Some(header) if table.titles_each == 0 => header.line + 1,
            _ => first_record.or(records.first().copied()).map_or(u64::MAX, |row| row.line),
        };
        let is_whole =
            |row: &Fields| table.slots.iter().any(|slot| slot.value(row).reading.is_ok());
        let whole_records =
            records.iter().flat_map(|row| table.split(row.text)).filter(is_whole).count();
        let has_tall_records =
            whole_records > 0 && records.iter().any(|row| row.text.contains(['\n', '\r']));
        Self { table, records: records.len(), whole_records, has_tall_records }
    }
}

fn split_rows(sample: &str, separator: Option<u8>) -> Vec<Row<'_>> {
    let (mut rows, mut records) = (Vec::new(), 0);
    let input: &mut Input = &mut Buffered::new(sample.as_bytes());
    // A row with a stray quote is left for the framing to refuse.
    while records < SAMPLE_FRAMES
        && rows.len() < MOST_ROWS
        && let Ok(Some((span, lines))) =
            quotes::peek_row(input, separator).or_else(|_| quotes::peek_row(input, None))
    {
        let text = sample[input.taken as usize..][..span.text].trim_start_matches('\u{FEFF}');
        let is_content = RowKind::by_itself(text) == RowKind::Content;
        if is_content || table::may_be_numbered_row(separator, text) {
            let (fields, holds_cells) =
                (table::split(separator, text), tokens::holds_many_cells(text));
            records += usize::from(holds_cells && is_content);
            rows.push(Row {
                line: input.line,
                text,
                fields,
                holds_cells,
                may_be_comment: !is_content,
            });
        }
        input.take(span.whole, lines);
    }
    rows
}

/// Keeps the lines that start with `#` only if they are like the other records: as wide, and with
/// a first field that is no board. At most a sample's worth of records is left.
fn drop_comments(rows: &mut Vec<Row>) {
    let is_sure = |row: &&Row| row.holds_cells && !row.may_be_comment;
    let model = rows.iter().find(is_sure).map(|row| &row.fields);
    let width =
        model.map(|fields| if tokens::holds_many_cells(fields.get(0)) { 0 } else { fields.len() });
    let mut records = 0;
    rows.retain(|row| {
        let is_kept = !row.may_be_comment || width.is_none_or(|width| row.fields.len() == width);
        records += usize::from(is_kept && row.holds_cells);
        is_kept && records <= SAMPLE_FRAMES
    });
}

/// Of equally common numbers, the smallest.
fn commonest(mut numbers: Vec<usize>) -> usize {
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// The last row that names a role, or else the last that is as wide as the records. In a loose table
/// any sentence has fields, so there it must be as wide, and name the role of its first board.
fn find_header<'a>(above: &'a [Row], bare: &Table, records: &[Fields]) -> Option<&'a Row<'a>> {
    let width = records.iter().map(Fields::filled_len).max().unwrap_or(0);
    let names_a_role = |Row { fields, .. }: &&Row| {
        let (names, has_role) =
            (fields.filled_len(), |column| Role::of(fields.get(column)).is_some());
        match bare.separator {
            None => names == width.max(1) && has_role(*bare.board_columns.first().unwrap_or(&0)),
            _ => {
                (names > 1 || width <= 1 || has_row_names(fields, records))
                    && (0..names).any(has_role)
            }
        }
    };
    let is_as_wide = |row: &&Row| match row.fields.filled_len() {
        81.. => true,
        names => {
            names == width && width > 1 && bare.separator.is_some() && !is_record(row, records)
        }
    };
    let mut whole =
        above.iter().filter(|row| !starts_with_a_piece(row.text) && !are_values(&row.fields));
    whole.clone().rfind(names_a_role).or(whole.rfind(is_as_wide))
}

/// Whether a wide row is values and no names: it has just a few different ones, or is mostly numbers that
/// do not count up, as the numbers of columns would.
fn are_values(fields: &Fields) -> bool {
    let numbers =
        Vec::from_iter((0..fields.len()).flat_map(|column| fields.get(column).parse::<f64>()));
    let rises = numbers.windows(2).filter(|two| two[0] < two[1]).count();
    let filled =
        (0..fields.len()).map(|column| fields.get(column)).filter(|field| !field.is_empty());
    let has_few = filled.clone().count() >= 81 && BTreeSet::from_iter(filled).len() <= 12;
    has_few || numbers.len() >= tokens::HALF_A_BOARD && 5 * rises < 4 * numbers.len()
}

/// Whether a row is the start of a board that was cut off, perhaps with another file's header glued on.
fn starts_with_a_piece(row: &str) -> bool {
    let row = row.trim().trim_matches('"');
    let (piece, rest) =
        row.split_at(row.find(|symbol| !tokens::is_cell(symbol)).unwrap_or(row.len()));
    let is_glued = rest.trim_start_matches('"').starts_with(char::is_alphabetic);
    piece.len() >= 9
        && (rest.is_empty() || is_glued && name::stem(piece) != piece)
        && !tokens::is_date(piece)
}

/// Whether a row without a board is a record all the same: it has no value, or just a few cells, or
/// a number wherever the records have one.
fn is_record(Row { text, fields, .. }: &Row, records: &[Fields]) -> bool {
    let is_number = |fields: &Fields, column| Value::of(fields.get(column)).kind == Kind::Number;
    let columns = 0..records.first().map_or(0, Fields::len);
    let is_numeric = |&column: &usize| records.iter().all(|fields| is_number(fields, column));
    let mut numeric = columns.clone().filter(is_numeric).peekable();
    let has_numbers = fields.len() == columns.len()
        && numeric.peek().is_some()
        && numeric.all(|column| is_number(fields, column));
    let counts_columns = columns.clone().all(|column| fields.get(column) == column.to_string());
    starts_with_a_piece(text)
        || tokens::means_nothing(text.trim().trim_matches('"'))
        || has_numbers && !counts_columns
}

/// R writes no name for its first column, which numbers the rows.
fn has_row_names(header: &Fields, records: &[Fields]) -> bool {
    let is_numbered =
        |row: &Fields| row.filled_len() == header.len() + 1 && !Value::of(row.get(0)).has_cells();
    !records.is_empty() && records.iter().all(is_numbered)
}

fn column_names(header: &Fields, records: &[Fields]) -> Vec<String> {
    let names = (0..header.len()).map(|column| header.get(column).into());
    has_row_names(header, records).then(String::new).into_iter().chain(names).collect()
}

/// The fewest titles between two records. With just two records, the title must be like one above.
fn titles_between(rows: &[&Row]) -> usize {
    let is_among = |title: &Row, others: &[&Row]| {
        others.iter().any(|other| name::stem(other.text) == name::stem(title.text))
    };
    match Vec::from_iter(rows.split(|row| row.holds_cells))[..] {
        [above, between, _] if !between.iter().all(|title| is_among(title, above)) => 0,
        [_, ref between @ .., _] => between.iter().map(|gap| gap.len()).min().unwrap_or(0),
        _ => 0,
    }
}
