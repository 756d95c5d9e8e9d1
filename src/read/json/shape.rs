//! Tells a record of JSON from a list or a map of them.

use jiter::{JsonValue, Peek};

use super::paths;
use crate::read::name::Role;
use crate::read::text::tokens;
use crate::read::value::{Kind, Value, has_blank};

/// A value longer than this is not parsed whole just to learn its shape.
const LONGEST_LOOKED_AT: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// It holds no board.
    Nothing,
    Record,
    /// It holds records, at some depth.
    Collection,
}

/// A field that holds a board, whole or damaged.
pub(super) struct Board {
    path: String,
    /// What its cells make it. Damage counts as a solution, so that it is checked as one.
    pub(super) looks_like: Role,
    is_damaged: bool,
}

pub(super) fn boards_in(value: &JsonValue) -> Vec<Board> {
    let (mut boards, mut text) = (Vec::new(), Vec::new());
    paths::visit(value, &mut String::new(), &mut |path, field| {
        text.clear();
        paths::render(field, &mut text);
        if let Value { kind: Kind::Cells, reading } = Value::of(&text) {
            let is_puzzle = reading.is_ok_and(|cells| has_blank(&cells));
            boards.push(Board {
                path: path.into(),
                is_damaged: reading.is_err(),
                looks_like: if is_puzzle { Role::Puzzle } else { Role::Solution },
            });
        }
    });
    boards
}

impl Shape {
    /// For a line that is a whole object or list.
    pub(super) fn of_line(line: &[u8]) -> Option<Self> {
        let value = paths::parse(line).ok()?;
        matches!(value, JsonValue::Object(_) | JsonValue::Array(_))
            .then(|| Self::of_value(&value, true))
    }

    /// A list with a board or two is a record only `among_records`: on a line, or in another list.
    pub(super) fn of(text: &[u8], among_records: bool) -> Self {
        match text.len() {
            LONGEST_LOOKED_AT.. if matches!(text[0], b'[' | b'{') => Self::Collection,
            _ => paths::parse(text)
                .map_or(Self::Nothing, |value| Self::of_value(&value, among_records)),
        }
    }

    fn of_value(value: &JsonValue, among_records: bool) -> Self {
        let boards = boards_in(value);
        let is_pair = matches!(&boards[..], [a, b] if a.looks_like != b.looks_like || among_records && (a.is_damaged || b.is_damaged));
        let is_record = match value {
            JsonValue::Object(members)
                if has_cells_for_members(members.iter().map(|(_, cell)| cell)) =>
            {
                return Self::Record;
            }
            _ if boards.is_empty() => return Self::Nothing,
            JsonValue::Array(members) => {
                let has_objects =
                    members.iter().any(|member| matches!(member, JsonValue::Object(_)));
                paths::is_one_field(members)
                    || among_records && !has_objects && (boards.len() == 1 || is_pair)
            }
            JsonValue::Object(members) => {
                let is_listed =
                    |board: &Board| board.path.split('.').any(|key| key.parse::<u64>().is_ok());
                let is_named = |board: &Board| {
                    !is_listed(board) && board.path.split('.').next().and_then(Role::of).is_some()
                };
                let is_single = |member: &JsonValue| !matches!(member, JsonValue::Array(list) if list.iter().any(|item| matches!(item, JsonValue::Object(_))));
                let has_no_lists = !boards.iter().any(is_listed)
                    && members
                        .iter()
                        .all(|(_, member)| is_single(member) || boards_in(member).is_empty());
                let has_named = boards.iter().any(is_named)
                    && members
                        .iter()
                        .all(|(key, member)| Role::of(key).is_none() || is_single(member));
                let is_flat = among_records && boards.iter().all(|board| !board.path.contains('.'));
                has_named || has_no_lists && (boards.len() == 1 || is_pair || is_flat)
            }
            _ => true,
        };
        if is_record { Self::Record } else { Self::Collection }
    }
}

/// Whether 81 or more of these are one cell each.
pub(super) fn has_cells_for_members<'a>(members: impl Iterator<Item = &'a JsonValue<'a>>) -> bool {
    let is_cell = |member: &&JsonValue| {
        let mut text = Vec::new();
        paths::render(member, &mut text);
        !matches!(member, JsonValue::Object(_) | JsonValue::Array(_))
            && tokens::is_cell(tokens::cell(&text))
    };
    members.filter(is_cell).count() >= 81
}

/// Whether it is a list of nine cells, as in a board that is printed row by row.
pub(super) fn is_row(text: &[u8]) -> bool {
    matches!(paths::parse(text), Ok(JsonValue::Array(cells)) if cells.len() == 9 && boards_in(&JsonValue::Array(cells.clone())).is_empty())
}

/// Whether the list that starts here has records for members, as far as the text goes.
pub(super) fn is_list_of_records(text: &[u8]) -> bool {
    let mut parser = super::jiter(text);
    let mut next = parser.next_array();
    let mut has_only_cells = true;
    while let Ok(Some(peek)) = next {
        let start = parser.current_index();
        if parser.known_skip(peek).is_err() {
            // Only a large list of lists is worth holding to look into.
            return peek != Peek::Array || start > LONGEST_LOOKED_AT / 16;
        }
        match Shape::of(parser.slice_to_current(start), true) {
            Shape::Nothing => has_only_cells &= peek != Peek::Object,
            shape => return shape == Shape::Record,
        }
        next = parser.array_step();
    }
    !has_only_cells || next.is_err()
}
