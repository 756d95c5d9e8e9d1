//! Tells a record of JSON from a list or a map of them.

use super::members::{Member, members, unquoted};
use super::paths;
use crate::read::cells::tokens;
use crate::read::cells::value::{Kind, Value};
use crate::read::fields::name::Role;

/// A longer list or map is taken for a collection without a look.
pub(super) const LONGEST_LOOKED_AT: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// It holds no board.
    Nothing,
    Record,
    /// It holds records, at some depth.
    Collection,
}

/// The path and the kind of each field that holds a board.
pub(super) fn boards_in(value: &str) -> Vec<(String, Kind)> {
    let mut boards = Vec::new();
    let _ = paths::each_field(value, &mut |path, text| {
        let value = Value::of(&text);
        boards.extend(value.has_cells().then(|| (path.into(), value.kind)));
    });
    boards
}

pub(super) fn is_cell(member: &Member) -> bool {
    member.value.len() < 32 && tokens::is_single(&unquoted(member.value))
}

impl Shape {
    /// A value `among_records`, on a line or in a list, is more readily taken for one.
    pub(super) fn of(value: &str, among_records: bool) -> Self {
        if value.len() > LONGEST_LOOKED_AT && value.starts_with(['[', '{']) {
            return Self::Collection;
        }
        let boards = boards_in(value);
        let is_one_or_a_pair = match boards[..] {
            [(_, Kind::Damaged), _] | [_, (_, Kind::Damaged)] if !among_records => false,
            [(_, first), (_, second)] => first != second,
            _ => boards.len() == 1,
        };
        let is_unlisted = |path: &&str| path.split('.').all(|key| key.parse::<u64>().is_err());
        let unlisted = Vec::from_iter(boards.iter().map(|(path, _)| &path[..]).filter(is_unlisted));
        let is_named =
            unlisted.iter().any(|path| path.split('.').next().and_then(Role::of).is_some());
        let is_record = match value.as_bytes()[0] {
            b'{' if members(value).into_iter().filter(is_cell).count() >= 81 => true,
            _ if boards.is_empty() => return Self::Nothing,
            b'{' if among_records => !unlisted.is_empty(),
            b'{' => is_named || is_one_or_a_pair && unlisted.len() == boards.len(),
            b'[' if among_records && is_one_or_a_pair => !value.contains('{'),
            b'[' => paths::is_one_field(value),
            _ => true,
        };
        if is_record { Self::Record } else { Self::Collection }
    }

    /// The shape of most of the first members that hold any board.
    pub(super) fn of_most(members: &[Member]) -> Self {
        let shapes = members.iter().map(|member| Self::of(member.value, true));
        let shapes = Vec::from_iter(shapes.filter(|&shape| shape != Self::Nothing).take(8));
        match shapes.iter().filter(|&&shape| shape == Self::Record).count() {
            _ if shapes.is_empty() => Self::Nothing,
            records if 2 * records >= shapes.len() => Self::Record,
            _ => Self::Collection,
        }
    }
}
