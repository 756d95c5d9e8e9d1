//! Finds a table's dialect, header and slots in a sample.
//!
//! Each dialect is tried, and the one that finds a whole board in most rows wins. Above the first
//! row with cells stand titles, perhaps a header, and perhaps records that have lost their boards.

use super::dialect::{Dialect, Table};
use super::rows::{self, RowKind};
use super::tokens;
use crate::read::fields::{self, Fields};
use crate::read::framing::SAMPLE_FRAMES;
use crate::read::input::{Buffered, Input};
use crate::read::name::{self, Role};
use crate::read::value::{Kind, Value};

pub(crate) struct Survey {
    pub(super) table: Table,
    /// The header's line and its text.
    pub(super) header_line: Option<u64>,
    pub(super) header: Vec<u8>,
    /// The line from which on rows are records.
    pub(super) first_line: u64,
    /// How many titles stand between any two records.
    pub(super) titles_each: usize,
    /// The sample's rows that hold cells, and those that hold a whole board.
    pub(crate) records: usize,
    pub(crate) whole_records: usize,
    pub(crate) names_a_role: bool,
}

struct Row {
    line: u64,
    text: Vec<u8>,
    fields: Fields,
    is_comment: bool,
    holds_cells: bool,
}

impl Survey {
    pub(crate) fn best(sample: &[u8]) -> Self {
        let is_used = |separator: &u8| {
            sample.contains(separator) || *separator == b',' && sample.contains(&b'"')
        };
        let delimited = b",;\t|".iter().filter(|&separator| is_used(separator));
        let delimited = delimited.map(|&separator| Self::of(sample, Dialect::Delimited(separator)));
        let is_table =
            |survey: &Self| survey.table.padded_width > 1 || survey.has_quoted_rows(sample);
        let surveys = delimited.filter(is_table).chain([Self::of(sample, Dialect::Loose)]);
        // A header that names a role outweighs a few damaged rows. Of equals the first is taken.
        let merit = |survey: &Self| {
            let is_table = survey.names_a_role && survey.table.dialect != Dialect::Loose;
            std::cmp::Reverse(if is_table {
                2 * survey.whole_records + 1
            } else {
                survey.whole_records
            })
        };
        surveys.min_by_key(merit).expect("the loose dialect is always among them")
    }

    /// Whether its one column is in quotes, which may hold separators and line ends.
    fn has_quoted_rows(&self, sample: &[u8]) -> bool {
        self.records > 0 && sample.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"\""))
    }

    fn of(sample: &[u8], dialect: Dialect) -> Self {
        let rows = split_rows(sample, dialect);
        let records = Vec::from_iter(rows.iter().filter(|row| row.holds_cells));
        let padded_width = commonest(records.iter().map(|row| row.fields.len()));
        let usual =
            records.iter().map(|row| &row.fields).filter(|fields| fields.len() == padded_width);
        let usual = Vec::from_iter(usual);
        let filled_width = usual.iter().map(|fields| fields.filled_len()).max().unwrap_or(0);

        let above = &rows[..rows.iter().take_while(|row| !row.holds_cells).count()];
        let header = find_header(above, &usual, filled_width);
        let names = header.map_or(Vec::new(), |header| column_names(header, &records));
        let fitting =
            records.iter().map(|row| &row.fields).filter(|fields| fields.len() == names.len());
        let usual = Some(Vec::from_iter(fitting)).filter(|rows| !rows.is_empty()).unwrap_or(usual);
        let padded_width = if names.is_empty() { padded_width } else { names.len() };
        let slots = fields::find_slots(&names, padded_width, &usual);

        let is_used = |slot: &&fields::Slot| {
            let is_named = names.get(slot.fields[0]).is_some_and(|name| !name.is_empty());
            is_named
                || slot
                    .fields
                    .iter()
                    .any(|&field| usual.iter().any(|row| !row.get(field).is_empty()))
        };
        let width = slots
            .iter()
            .filter(is_used)
            .flat_map(|slot| &slot.fields)
            .max()
            .map_or(0, |last| last + 1);
        let holds_boards = |&column: &usize| {
            2 * usual.iter().filter(|row| Value::of(row.get(column)).kind == Kind::Cells).count()
                >= usual.len().max(1)
        };
        let is_packed = slots.iter().all(|slot| slot.fields.len() == 1);
        let board_columns = Vec::from_iter((0..width).filter(|_| is_packed).filter(holds_boards));
        let table = Table { dialect, width, padded_width, names, slots, board_columns };

        let first_record = above.iter().find(|row| !row.is_comment && is_record(row, &usual));
        let first_line = match (header, first_record.or(records.first().copied())) {
            (Some(header), _) => header.line + 1,
            (None, first) => first.map_or(u64::MAX, |row| row.line),
        };
        let titles_each = titles_between(&rows);
        Self {
            header_line: header.map(|header| header.line),
            header: header.map_or(Vec::new(), |header| without_mark(&header.text).into()),
            first_line: records
                .first()
                .filter(|_| titles_each > 0)
                .map_or(first_line, |row| row.line),
            titles_each,
            records: records.len(),
            whole_records: records.iter().filter(|row| has_whole_board(&table, row)).count(),
            names_a_role: table.names.iter().any(|name| Role::of(name).is_some())
                || table.names.len() >= 81,
            table,
        }
    }
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

fn split_rows(sample: &[u8], dialect: Dialect) -> Vec<Row> {
    let (mut buffered, mut rows, mut records) = (Buffered::new(sample), Vec::new(), 0);
    let input: &mut Input = &mut buffered;
    // A row with a stray quote is left for the framing to refuse.
    while records < SAMPLE_FRAMES
        && let Ok(Some(span)) = rows::peek_row(input, dialect).or_else(|_| input.peek_line(0))
    {
        let line = input.line;
        let text = rows::take_row(input, span, dialect)[..span.text].to_vec();
        let kind = RowKind::of(&text);
        if matches!(kind, RowKind::Content | RowKind::Comment) {
            let (mut fields, is_comment) = (Fields::default(), kind == RowKind::Comment);
            dialect.split(&text, &mut fields);
            let holds_cells =
                !is_comment && tokens::holds_many_cells(&String::from_utf8_lossy(&text));
            records += usize::from(holds_cells);
            rows.push(Row { line, text, fields, is_comment, holds_cells });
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

fn has_whole_board(table: &Table, row: &Row) -> bool {
    let mut fields = Fields::default();
    table.split(&row.text, &mut fields).is_ok()
        && table.slots.iter().any(|slot| slot.value(&fields).reading.is_ok())
}

/// The last row that names a role, or else the last that is as wide as the records.
fn find_header<'a>(above: &'a [Row], records: &[&Fields], width: usize) -> Option<&'a Row> {
    let names_a_role = |row: &&Row| {
        let names = row.fields.filled_len();
        let is_wide_enough = if row.is_comment {
            names == width && width > 1
        } else {
            names >= width.min(2)
                || names + 1 == width
                    && records.iter().all(|row| Value::of(row.get(0)).kind == Kind::Number)
        };
        let is_sentence = width == 1 && names > 1;
        is_wide_enough
            && !is_sentence
            && (0..names).any(|field| Role::of(&row.fields.string(field)).is_some())
    };
    let is_as_wide = |row: &&Row| {
        let names = row.fields.filled_len();
        let has_row_names = names >= 81 && names + 1 == width;
        let is_alone = records.is_empty() && names >= 81;
        (names == width && width > 1 || has_row_names || is_alone) && !is_record(row, records)
    };
    above
        .iter()
        .rfind(names_a_role)
        .or(above.iter().filter(|row| !row.is_comment).rfind(is_as_wide))
}

/// Whether a row without a board is a record all the same: it has no value, or just a few cells, or
/// a number wherever the records have one.
fn is_record(row: &Row, records: &[&Fields]) -> bool {
    let text = String::from_utf8_lossy(without_mark(&row.text));
    let text = text.trim().trim_matches('"');
    let is_piece = text.len() >= 9 && text.chars().all(tokens::is_cell) && !tokens::is_date(text);
    let is_number = |fields: &Fields, column| Value::of(fields.get(column)).kind == Kind::Number;
    let width = records.first().map_or(0, |fields| fields.len());
    let numeric = Vec::from_iter(
        (0..width).filter(|&column| records.iter().all(|fields| is_number(fields, column))),
    );
    let has_numbers = row.fields.len() == width
        && width < 81
        && !numeric.is_empty()
        && numeric.iter().all(|&column| is_number(&row.fields, column));
    let counts_columns = (0..width).all(|column| row.fields.string(column) == column.to_string());
    is_piece || tokens::means_nothing(text) || has_numbers && !counts_columns
}

/// R writes no name for its first column, which holds the names of the rows.
fn column_names(header: &Row, records: &[&Row]) -> Vec<String> {
    let names = (0..header.fields.len()).map(|field| header.fields.string(field));
    let is_one_longer = |row: &&Row| row.fields.filled_len() == header.fields.len() + 1;
    let has_row_names = !records.is_empty() && records.iter().all(is_one_longer);
    let mut names = Vec::from_iter(has_row_names.then(String::new).into_iter().chain(names));
    if header.is_comment {
        names[0] = names[0].trim_start_matches(['#', ' ']).into();
    }
    names
}

/// The fewest titles between two records. With just two records, the title must be like one above.
fn titles_between(rows: &[Row]) -> usize {
    let rows = Vec::from_iter(rows.iter().filter(|row| !row.is_comment));
    let gaps = Vec::from_iter(rows.split(|row| row.holds_cells));
    let stem = |row: &&Row| name::stem(&String::from_utf8_lossy(without_mark(&row.text)));
    match gaps[..] {
        [above, between, _]
            if !between.iter().all(|title| above.iter().any(|row| stem(row) == stem(title))) =>
        {
            0
        }
        [_, ref between @ .., _] => between.iter().map(|gap| gap.len()).min().unwrap_or(0),
        _ => 0,
    }
}
