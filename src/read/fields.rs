//! The fields of one frame, and the *slots* that group them: most hold a value by themselves, but a
//! board may also be spread over 9, 27 or 81 of them.

use std::ops::Range;

use super::name;
use super::record::Reading;
use super::text::tokens;
use super::value::{self, Value};
use crate::board::rules;
use crate::error::GridError;

/// A field shorter than this holds no board, and no rounded one.
const SHORTEST_BOARD: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Fields {
    pub(super) text: Vec<u8>,
    pub(super) spans: Vec<Range<usize>>,
    /// The names of the last fields, which the schema does not know.
    pub(super) new_names: Vec<String>,
    /// Room for the path of a field of JSON.
    pub(super) path: String,
}

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub(super) name: String,
    /// In the order of their cells.
    pub(super) fields: Vec<usize>,
}

impl Fields {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.new_names.clear();
    }

    pub(super) fn push(&mut self, text: &[u8]) {
        self.spans.push(self.text.len()..self.text.len() + text.len());
        self.text.extend_from_slice(text);
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    /// The number of fields, less the empty ones at the end.
    pub(super) fn filled_len(&self) -> usize {
        (0..self.len()).rfind(|&field| !self.get(field).is_empty()).map_or(0, |last| last + 1)
    }

    /// A field that is not there is empty.
    #[inline]
    pub(super) fn get(&self, field: usize) -> &[u8] {
        self.spans.get(field).map_or(&[][..], |span| self.text[span.clone()].trim_ascii())
    }

    pub(super) fn string(&self, field: usize) -> String {
        String::from_utf8_lossy(self.get(field)).into()
    }
}

/// The fields of each text that can be split.
pub(super) fn split_each(
    texts: &[&[u8]],
    split: impl Fn(&[u8], &mut Fields) -> Result<(), GridError>,
) -> Vec<Fields> {
    let mut fields = Fields::default();
    texts.iter().filter_map(|text| split(text, &mut fields).ok().map(|()| fields.clone())).collect()
}

impl Slot {
    #[inline]
    pub(super) fn value(&self, fields: &Fields) -> Value {
        let texts = self.fields.iter().map(|&field| fields.get(field));
        match self.fields.len() {
            1 => Value::of(fields.get(self.fields[0])),
            _ if texts.clone().all(<[u8]>::is_empty) => Value::EMPTY,
            9 | 27 => Value::of(&Vec::from_iter(texts).join(&b'\n')),
            _ => Value::cells(value::board(&Vec::from_iter(texts.map(tokens::cell)))),
        }
    }

    /// The reading of [`Slot::value`], in place.
    #[inline]
    pub(super) fn read(&self, fields: &Fields, reading: &mut Reading) {
        match self.fields[..] {
            [field] if value::decode_packed(fields.get(field), value::room_in(reading)) => {}
            _ => *reading = self.value(fields).reading,
        }
    }

    #[inline]
    pub(super) fn may_hold_a_board(&self, fields: &Fields) -> bool {
        self.fields.len() > 1 || fields.get(self.fields[0]).len() >= SHORTEST_BOARD
    }

    fn new(names: &[String], fields: Vec<usize>) -> Self {
        let named = |field: usize| names.get(field).filter(|name| !name.is_empty());
        let (first, last) = (fields[0], fields[fields.len() - 1]);
        let name = match (named(first), named(last)) {
            (Some(name), _) if first == last => name.clone(),
            (Some(first), Some(last)) => format!("{first}..{last}"),
            _ if first == last => format!("column {}", first + 1),
            _ => format!("columns {} to {}", first + 1, last + 1),
        };
        Self { name, fields }
    }
}

/// Groups so many columns into slots, by their names or else by what the sample has in them.
pub(super) fn find_slots(names: &[String], width: usize, sample: &[Fields]) -> Vec<Slot> {
    let (mut slots, mut first) = (Vec::new(), 0);
    while first < width {
        let is_named_apart = |column: usize| {
            named_board(names, column).is_some()
                && name::stem(&names[column]) != name::stem(&names[first])
        };
        // An id or a level may hold single digits too, just before the cells.
        let groups = named_board(names, first).or_else(|| {
            spread_boards(first..width, sample).filter(|_| !(first..first + 81).any(is_named_apart))
        });
        for fields in groups.unwrap_or(vec![vec![first]]) {
            first += fields.len();
            slots.push(Slot::new(names, fields));
        }
    }
    slots
}

/// The next 81 columns, if their names differ only in their numbers, in the order of those.
fn named_board(names: &[String], first: usize) -> Option<Vec<Vec<usize>>> {
    let stem = name::stem(names.get(first)?);
    let is_alike = |other: &&String| other.len() > stem.len() && name::stem(other) == stem;
    let alike = names[first..].iter().take_while(is_alike).count();
    (alike > 0 && alike % 81 == 0).then(|| {
        let mut columns = Vec::from_iter(first..first + 81);
        columns.sort_by_cached_key(|&column| name::numbers(&names[column]));
        vec![columns]
    })
}

/// If a run of columns with cells starts here: any before its boards, and then those. If it is in
/// doubt where they start, the whole run is one slot, whose length is then a fault.
fn spread_boards(columns: Range<usize>, sample: &[Fields]) -> Option<Vec<Vec<usize>>> {
    let is_usual = |test: &dyn Fn(&Fields) -> bool| {
        2 * sample.iter().filter(|row| test(row)).count() > sample.len()
    };
    let (first, (length, each)) = (
        columns.start,
        [1, 3, 9].into_iter().filter(|cells| cells * columns.len() >= 81).find_map(|cells| {
            let holds_cells =
                |&column: &usize| is_usual(&|row| tokens::cells_in(row.get(column)) == cells);
            Some((columns.clone().take_while(holds_cells).count(), 81 / cells))
                .filter(|(length, each)| length >= each)
        })?,
    );
    let boards = |skipped: usize| {
        (0..length / each)
            .map(move |board| Vec::from_iter((first + skipped + board * each..).take(each)))
    };
    let is_sound = |&skipped: &usize| {
        boards(skipped).map(|fields| Slot::new(&[], fields)).all(|slot| {
            is_usual(&|row| {
                slot.value(row).reading.is_ok_and(|cells| rules::check_clues(&cells).is_ok())
            })
        })
    };
    let index = |row: &Fields| row.string(first).parse::<u32>().ok().map(u64::from);
    let counts_up =
        |rows: &[Fields]| index(&rows[0]).is_some_and(|last| index(&rows[1]) == Some(last + 1));
    let (spare, end) = (length % each, first + length);
    let skipped = match Vec::from_iter((0..=spare).filter(is_sound))[..] {
        _ if spare > 0 && sample.len() > 2 && sample.windows(2).all(counts_up) => 1,
        [only] => only,
        _ if (end - spare..end)
            .all(|column| sample.iter().all(|row| row.get(column).is_empty())) =>
        {
            0
        }
        _ => return Some(vec![(first..end).collect()]),
    };
    Some((first..first + skipped).map(|column| vec![column]).chain(boards(skipped)).collect())
}
