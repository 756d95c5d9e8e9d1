//! The fields of one frame, and the *slots* that group them: most hold a value by themselves, but a
//! board may also be spread over 9, 27 or 81 of them.

use std::ops::Range;

use super::name;
use super::text::tokens;
use super::value::{self, Value};
use crate::board::rules;

/// The cells in each field of a board that is spread over several.
const CELLS_PER_FIELD: [usize; 3] = [1, 3, 9];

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

impl Slot {
    #[inline]
    pub(super) fn value(&self, fields: &Fields) -> Value {
        match self.fields[..] {
            [field] => Value::of(fields.get(field)),
            _ => self.spread_value(fields),
        }
    }

    fn spread_value(&self, fields: &Fields) -> Value {
        let texts = self.fields.iter().map(|&field| fields.get(field));
        if texts.clone().all(<[u8]>::is_empty) {
            return Value::EMPTY;
        }
        Value::cells(match self.fields.len() {
            9 | 27 => {
                let parts = texts
                    .map(|text| tokens::symbols(&tokens::split(&String::from_utf8_lossy(text))));
                let parts = Vec::from_iter(parts);
                value::board_of_rows(&Vec::from_iter(
                    parts.chunks(parts.len() / 9).map(<[_]>::concat),
                ))
            }
            _ => value::board(&Vec::from_iter(texts.map(tokens::cell))),
        })
    }
}

/// Groups so many columns into slots, by their names or else by what the sample has in them.
pub(super) fn find_slots(names: &[String], width: usize, sample: &[&Fields]) -> Vec<Slot> {
    let (mut slots, mut first) = (Vec::new(), 0);
    while first < width {
        let named = named_board(&names[first.min(names.len())..]);
        let boards = match named {
            Some(order) => vec![order.iter().map(|column| first + column).collect()],
            None => spread_boards(first..width, sample),
        };
        for fields in boards {
            first = fields.iter().max().map_or(width, |last| last + 1);
            slots.push(Slot { name: slot_name(names, &fields), fields });
        }
    }
    slots
}

/// If the next 81 names differ only in their numbers, the order in which those put them.
fn named_board(names: &[String]) -> Option<Vec<usize>> {
    let stem = name::stem(names.first()?);
    let is_alike = |other: &&String| !name::numbers(other).is_empty() && name::stem(other) == stem;
    let alike = names.iter().take_while(is_alike).count();
    let mut order = Vec::from_iter(0..81);
    (alike > 0 && alike % 81 == 0).then(|| {
        order.sort_by_cached_key(|&column| name::numbers(&names[column]));
        order
    })
}

/// The slots from the first of these columns on: the boards of a run of columns that hold cells,
/// with any columns in that run before them, or else that column alone.
fn spread_boards(columns: Range<usize>, sample: &[&Fields]) -> Vec<Vec<usize>> {
    for cells in CELLS_PER_FIELD {
        let holds_cells = |&column: &usize| {
            let fitting = sample.iter().filter(|row| tokens::cells_in(row.get(column)) == cells);
            2 * fitting.count() > sample.len()
        };
        let length = columns.clone().take_while(holds_cells).count();
        let (run, each) = (columns.start..columns.start + length, 81 / cells);
        if length < each {
            continue;
        }
        let Some(start) = find_start(run.clone(), each, sample) else { return vec![run.collect()] };
        let before = (run.start..start).map(|column| vec![column]);
        return before.chain(boards_from(start, length / each, each)).collect();
    }
    vec![vec![columns.start]]
}

fn boards_from(start: usize, boards: usize, each: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..boards).map(move |board| (start + board * each..).take(each).collect())
}

/// Where the boards start in a run that has other short fields at its ends, unless that is in doubt.
fn find_start(run: Range<usize>, each: usize, sample: &[&Fields]) -> Option<usize> {
    let spare = run.len() % each;
    let is_unused = |column| sample.iter().all(|row| row.get(column).is_empty());
    let number = |row: &&Fields| row.string(run.start).parse::<u64>().ok();
    let counts_up =
        sample.windows(2).all(|rows| number(&rows[0]).map(|n| n + 1) == number(&rows[1]));
    let has_index = sample.len() > 1 && number(&sample[0]).is_some() && counts_up;
    let is_padding = (run.end - spare..run.end).all(is_unused);
    if spare == 0 || is_padding != has_index {
        return Some(run.start + usize::from(spare > 0 && has_index));
    }
    let is_sound = |start: &usize| {
        let slots = boards_from(*start, run.len() / each, each);
        let slots = Vec::from_iter(slots.map(|fields| Slot { name: String::new(), fields }));
        let obeys = |row: &&&Fields| {
            let readings = slots.iter().map(|slot| slot.value(row).reading);
            readings
                .into_iter()
                .all(|cells| cells.is_ok_and(|cells| rules::check_clues(&cells).is_ok()))
        };
        2 * sample.iter().filter(obeys).count() > sample.len()
    };
    match Vec::from_iter((run.start..=run.start + spare).filter(is_sound))[..] {
        [only] => Some(only),
        _ => None,
    }
}

fn slot_name(names: &[String], fields: &[usize]) -> String {
    let named = |field: usize| names.get(field).filter(|name| !name.is_empty());
    let (first, last) = (fields[0], fields[fields.len() - 1]);
    match (named(first), named(last)) {
        (Some(name), _) if first == last => name.clone(),
        (Some(first), Some(last)) => format!("{first}..{last}"),
        _ if first == last => format!("column {}", first + 1),
        _ => format!("columns {} to {}", first + 1, last + 1),
    }
}
