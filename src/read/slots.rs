//! The fields of one frame, and the *slots* that group them: most hold a value by themselves, but a
//! board may also be spread over 9, 27 or 81 of them.

use std::borrow::Cow;
use std::ops::Range;

use super::{Value, tokens, value};
use crate::board::rules;

#[derive(Clone, Default)]
pub(super) struct Fields<'a> {
    pub(super) values: Vec<Cow<'a, str>>,
    /// The path and the value of each field of JSON that the schema does not know.
    pub(super) unknown: Vec<(String, Cow<'a, str>)>,
}

#[derive(Clone)]
pub(super) struct Slot {
    pub(super) name: String,
    /// In the order of their cells.
    pub(super) columns: Vec<usize>,
}

impl<'a> Fields<'a> {
    pub(super) fn of(values: impl IntoIterator<Item = impl Into<Cow<'a, str>>>) -> Self {
        let mut fields = Self { values: Vec::with_capacity(8), unknown: Vec::new() };
        values.into_iter().for_each(|value| fields.values.push(value.into()));
        fields
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    /// The number of fields, less the empty ones at the end.
    pub(super) fn filled_len(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.get(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A field that is not there is empty.
    pub(super) fn get(&self, column: usize) -> &str {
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

    pub(super) fn value(&self, fields: &Fields) -> Value {
        let texts = self.columns.iter().map(|&column| fields.get(column));
        match self.columns.len() {
            1 => Value::of(fields.get(self.columns[0])),
            _ if texts.clone().all(str::is_empty) => Value::of(""),
            9 | 27 => Value::of(&Vec::from_iter(texts).join("\n")),
            _ => Value::cells(value::board(&Vec::from_iter(texts.map(tokens::symbol)))),
        }
    }
}

/// Groups so many columns into slots, by their names or else by what the sample has in them.
pub(super) fn find_slots(names: &[String], width: usize, sample: &[Fields]) -> Vec<Slot> {
    let stems = Vec::from_iter(names.iter().map(|name| tokens::stem(name)));
    // Whether a run of columns starts here whose names differ only in their numbers, 81 to a board.
    let starts_named_board = |first: usize| {
        let is_alike =
            |&column: &usize| stems[column] == stems[first] && stems[column] != names[column];
        (first..names.len())
            .take_while(is_alike)
            .count()
            .checked_sub(81)
            .is_some_and(|rest| rest % 81 == 0)
    };
    let (mut slots, mut first) = (Vec::new(), 0);
    while first < width {
        // An id or a level may hold single digits too, just before the cells.
        let is_named_apart = |column| starts_named_board(column) && stems[column] != stems[first];
        let groups = if starts_named_board(first) {
            let mut columns = Vec::from_iter(first..first + 81);
            columns.sort_by_cached_key(|&column| tokens::numbers(&names[column]));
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
    let is_usual = |test: &dyn Fn(&Fields) -> bool| {
        2 * sample.iter().filter(|row| test(row)).count() > sample.len()
    };
    let run_of = |cells: usize| {
        let holds_cells =
            |&column: &usize| is_usual(&|row| tokens::cells_in(row.get(column)) == cells);
        (columns.clone().take_while(holds_cells).count(), 81 / cells)
    };
    let runs = [1, 3, 9].into_iter().filter(|cells| cells * columns.len() >= 81).map(run_of);
    let (first, (length, each)) =
        (columns.start, runs.into_iter().find(|(length, each)| length >= each)?);
    let (run, spare) = (Vec::from_iter(first..first + length), length % each);
    let boards = |skipped: usize| run[skipped..].chunks_exact(each).map(Vec::from);
    let is_sound = |slot: Slot| {
        is_usual(&|row| {
            slot.value(row).reading.is_ok_and(|cells| rules::check_clues(&cells).is_ok())
        })
    };
    let are_sound = |&skipped: &usize| boards(skipped).all(|board| is_sound(Slot::new(&[], board)));
    let index = |row: &Fields| row.get(first).parse::<u32>().ok().map(u64::from);
    let counts_up =
        |two: &[Fields]| index(&two[0]).is_some_and(|last| index(&two[1]) == Some(last + 1));
    let is_empty = |&column: &usize| sample.iter().all(|row| row.get(column).is_empty());
    let skipped = match Vec::from_iter((0..=spare).filter(are_sound))[..] {
        _ if spare > 0 && sample.len() > 2 && sample.windows(2).all(counts_up) => 1,
        [only] => only,
        _ if run[length - spare..].iter().all(is_empty) => 0,
        _ => return Some(vec![run]),
    };
    Some(run[..skipped].chunks(1).map(Vec::from).chain(boards(skipped)).collect())
}
