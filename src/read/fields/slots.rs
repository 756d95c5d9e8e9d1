//! The fields of one frame, and the *slots* that group them: most hold a value by themselves, but a
//! board may also be spread over 9, 27 or 81 of them.

use std::borrow::Cow;
use std::ops::Range;

use super::name;
use crate::read::cells::record::Reading;
use crate::read::cells::value::Value;
use crate::read::cells::{tokens, value};

/// The most fields in a row, which is as many as a spreadsheet has. One more is kept, to show an excess.
pub(crate) const MOST_FIELDS: usize = 1 << 14;

#[derive(Clone, Default)]
pub(crate) struct Fields<'a> {
    pub(crate) values: Vec<Cow<'a, str>>,
    /// The path and the value of each field of JSON that the schema does not know.
    pub(crate) unknown: Vec<(String, Cow<'a, str>)>,
}

#[derive(Clone)]
pub(crate) struct Slot {
    pub(crate) name: String,
    /// In the order of their cells.
    pub(crate) columns: Vec<usize>,
}

impl<'a> Fields<'a> {
    pub(crate) fn of(values: impl IntoIterator<Item = impl Into<Cow<'a, str>>>) -> Self {
        let mut fields = Self { values: Vec::with_capacity(8), unknown: Vec::new() };
        values.into_iter().take(MOST_FIELDS + 1).for_each(|value| fields.values.push(value.into()));
        fields
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// The number of fields, less the empty ones at the end.
    pub(crate) fn filled_len(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.get(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A field that is not there is empty.
    pub(crate) fn get(&self, column: usize) -> &str {
        self.values.get(column).map_or("", |value| value.trim_ascii())
    }
}

impl Slot {
    fn new(names: &[String], columns: Vec<usize>) -> Self {
        let named = |column: usize| names.get(column).filter(|name| !name.is_empty());
        let (first, last) = (columns[0], columns[columns.len() - 1]);
        let name = match (named(first), named(last)) {
            (Some(name), _) if first == last => name.clone(),
            (Some(first), Some(last)) => format!("{first}..{last}"),
            _ if first == last => format!("column {}", first + 1),
            _ => format!("columns {} to {}", first + 1, last + 1),
        };
        Self { name, columns }
    }

    pub(crate) fn value(&self, fields: &Fields) -> Value {
        let texts = self.columns.iter().map(|&column| fields.get(column));
        match self.columns.len() {
            1 => Value::of(fields.get(self.columns[0])),
            _ if texts.clone().all(str::is_empty) => Value::of(""),
            9 | 27 => Value::of(&Vec::from_iter(texts).join("\n")),
            _ => Value::cells(value::board(&Vec::from_iter(texts.map(tokens::symbol)))),
        }
    }

    /// The reading of [`Slot::value`], in place.
    pub(crate) fn read(&self, fields: &Fields, reading: &mut Reading) {
        match self.columns[..] {
            [only] if value::decode(fields.get(only), value::room_in(reading)) => {}
            _ => *reading = self.value(fields).reading,
        }
    }
}

/// Groups this many columns into slots, by their names or else by what the sample has in them.
pub(crate) fn find_slots(names: &[String], width: usize, sample: &[Fields]) -> Vec<Slot> {
    let stem = |name: &String| Some(name::stem(name)).filter(|stem| stem != name);
    let stems = Vec::from_iter(names.iter().map(stem));
    // From each column on, how many names in a row differ only in their numbers.
    let runs = stems.chunk_by(|a, b| a.is_some() && a == b);
    let alike = Vec::from_iter(runs.flat_map(|run| (1..=run.len()).rev()));
    let starts_named_board = |column: usize| alike.get(column).is_some_and(|count| count % 81 == 0);
    let (mut slots, mut first) = (Vec::new(), 0);
    while first < width {
        // An id or a level may hold single digits too, just before the cells.
        let is_named_apart = |column| starts_named_board(column) && stems[column] != stems[first];
        let groups = if starts_named_board(first) {
            let mut columns = Vec::from_iter(first..first + 81);
            columns.sort_by_cached_key(|&column| name::numbers(&names[column]));
            Some(vec![columns])
        } else {
            spread_boards(first..width, sample).filter(|_| !(first..first + 81).any(is_named_apart))
        };
        for columns in groups.unwrap_or(vec![vec![first]]) {
            first += columns.len();
            slots.push(Slot::new(names, columns));
        }
    }
    slots
}

/// If a run of columns with cells starts here: any before its boards, and then those. If it is in
/// doubt where they start, the whole run is one slot, whose length is then a fault.
fn spread_boards(columns: Range<usize>, sample: &[Fields]) -> Option<Vec<Vec<usize>>> {
    // A column holds a cell, three of them, or a row.
    let (run, each) = [1, 3, 9].into_iter().find_map(|cells| {
        let holds_cells = |&column: &usize| {
            columns.len() * cells >= 81
                && is_usual(sample, |row| tokens::cells_in(row.get(column)) == cells)
        };
        let run = Vec::from_iter(columns.clone().take_while(holds_cells));
        (run.len() * cells >= 81).then_some((run, 81 / cells))
    })?;
    let spare = run.len() % each;
    let boards = |skipped: usize| run[skipped..].chunks_exact(each).map(Vec::from);
    let is_sound = |slot: Slot| is_usual(sample, |row| slot.value(row).is_sound());
    let are_sound = |&skipped: &usize| boards(skipped).all(|board| is_sound(Slot::new(&[], board)));
    let index = |row: &Fields| row.get(run[0]).parse::<u32>().ok().map(u64::from);
    let counts_up =
        |two: &[Fields]| index(&two[0]).is_some_and(|last| index(&two[1]) == Some(last + 1));
    let is_empty = |&column: &usize| sample.iter().all(|row| row.get(column).is_empty());
    let skipped = match Vec::from_iter((0..=spare).filter(are_sound))[..] {
        _ if spare > 0 && sample.len() > 2 && sample.windows(2).all(counts_up) => 1,
        [only] => only,
        _ if run[run.len() - spare..].iter().all(is_empty) => 0,
        _ => return Some(vec![run]),
    };
    Some(run[..skipped].chunks(1).map(Vec::from).chain(boards(skipped)).collect())
}

fn is_usual(sample: &[Fields], test: impl Fn(&Fields) -> bool) -> bool {
    2 * sample.iter().filter(|row| test(row)).count() > sample.len()
}
