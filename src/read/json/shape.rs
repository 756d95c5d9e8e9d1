//! Tells a record of JSON from a list or a map of them.

use super::members::{Member, each_member, unquoted};
use super::paths;
use crate::read::name::Role;
use crate::read::text::tokens;
use crate::read::value::{Kind, Value, blanks};

/// A longer list or map is taken for a collection without a look.
const LONGEST_LOOKED_AT: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// It holds no board.
    Nothing,
    Record,
    /// It holds records, at some depth.
    Collection,
}

/// The path of each field that holds a board, and the role that its cells suggest unless it is damaged.
pub(super) fn boards_in(value: &[u8]) -> Vec<(String, Option<Role>)> {
    let mut boards = Vec::new();
    let _ = paths::each_field(value, &mut String::new(), &mut |path, text| {
        if let Value { kind: Kind::Cells, reading } = Value::of(text) {
            let role = |cells| if blanks(&cells) > 0 { Role::Puzzle } else { Role::Solution };
            boards.push((path.into(), reading.ok().map(role)));
        }
    });
    boards
}

impl Shape {
    /// A value `among_records`, on a line or in a list, is more readily taken for one.
    pub(super) fn of(value: &[u8], among_records: bool) -> Self {
        if value.len() > LONGEST_LOOKED_AT && matches!(value[0], b'[' | b'{') {
            return Self::Collection;
        }
        let (boards, mut cells) = (boards_in(value), 0);
        let _ = each_member(value, |member| cells += usize::from(is_cell(&member)));
        let is_one_or_a_pair = match &boards[..] {
            [(_, first), (_, second)] => {
                first != second && (among_records || first.and(*second).is_some())
            }
            boards => boards.len() == 1,
        };
        let is_listed = |path: &&str| path.split('.').any(|key| key.parse::<u64>().is_ok());
        let unlisted = Vec::from_iter(
            boards.iter().map(|(path, _)| path.as_str()).filter(|path| !is_listed(path)),
        );
        let is_named = |path: &&str| path.split('.').next().and_then(Role::of).is_some();
        let is_record = match value[0] {
            b'{' if cells >= 81 => true,
            _ if boards.is_empty() => return Self::Nothing,
            b'{' if among_records => !unlisted.is_empty(),
            b'{' => {
                unlisted.iter().any(is_named) || is_one_or_a_pair && unlisted.len() == boards.len()
            }
            b'[' => {
                paths::is_one_field(value)
                    || among_records && is_one_or_a_pair && !value.contains(&b'{')
            }
            _ => true,
        };
        if is_record { Self::Record } else { Self::Collection }
    }
}

pub(super) fn is_cell(member: &Member) -> bool {
    member.value.len() < 32 && tokens::is_cell(tokens::cell(&unquoted(member.value)))
}

/// Whether it is a list of just one or nine cells or numbers.
pub(super) fn is_row_or_number(list: &[u8]) -> bool {
    let mut members = 0;
    let _ = each_member(list, |_| members += 1);
    matches!(members, 1 | 9) && Shape::of(list, false) == Shape::Nothing && !list.contains(&b'{')
}

/// The shape of most of the first members that hold any board.
pub(super) fn usual_shape(members: &[Member]) -> Shape {
    let shapes = members.iter().map(|member| Shape::of(member.value, true));
    let shapes = Vec::from_iter(shapes.filter(|&shape| shape != Shape::Nothing).take(8));
    match shapes.iter().filter(|&&shape| shape == Shape::Record).count() {
        _ if shapes.is_empty() => Shape::Nothing,
        records if 2 * records >= shapes.len() => Shape::Record,
        _ => Shape::Collection,
    }
}

/// Whether a list of records starts here, as far as the text goes.
pub(super) fn is_list_of_records(text: &[u8]) -> bool {
    let mut members = Vec::new();
    let is_cut_off = each_member(text, |member| members.push(member)).is_err();
    let has_objects = members.iter().any(|member| member.value[0] == b'{');
    let may_be_long = !matches!(text[1..].trim_ascii_start(), [b'[' | b'-' | b'0'..=b'9', ..]);
    text[0] == b'['
        && match usual_shape(&members) {
            Shape::Nothing => has_objects || is_cut_off && may_be_long,
            shape => shape == Shape::Record,
        }
}
