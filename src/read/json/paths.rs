//! Turns a record of JSON into fields, each named by its path, such as `metadata.puzzle`.
//!
//! A list of cells or of rows is one field. The members of any other list are named by their places.

use std::collections::HashMap;

use super::members::{each_member, unquoted};
use crate::error::GridError;
use crate::read::fields::Fields;
use crate::read::name;
use crate::read::text::tokens::{self, HALF_A_BOARD};

/// The most paths that a schema learns from its sample.
const MOST_PATHS: usize = 4096;

/// Each level is parsed once more for each above it, so anything deeper than this is one field.
const DEEPEST: usize = 16;

/// The paths that the sample had, in the order of their fields.
#[derive(Default)]
pub(crate) struct Paths {
    pub(crate) names: Vec<String>,
    fields: HashMap<String, usize, foldhash::fast::RandomState>,
}

impl Paths {
    pub(crate) fn learn(&mut self, record: &[u8]) {
        let _ = each_field(record, &mut String::new(), &mut |path, _| {
            if !self.fields.contains_key(path) && self.names.len() < MOST_PATHS {
                self.fields.insert(path.into(), self.names.len());
                self.names.push(path.into());
            }
        });
    }

    pub(crate) fn split(&self, record: &[u8], fields: &mut Fields) -> Result<(), GridError> {
        fields.clear();
        fields.spans.resize(self.names.len(), 0..0);
        let (mut path, mut next, mut is_doubled) = (std::mem::take(&mut fields.path), 0, false);
        let result = each_field(record, &mut path, &mut |path, text| {
            fields.push(text);
            // Most records have their keys in one order.
            let is_next = self.names.get(next).is_some_and(|name| name == path);
            let Some(field) = is_next.then_some(next).or_else(|| self.fields.get(path).copied())
            else {
                return fields.new_names.push(path.into());
            };
            is_doubled |= fields.get(field).len() >= HALF_A_BOARD && fields.get(field) != text;
            fields.spans.swap_remove(field);
            next = field + 1;
        });
        fields.path = path;
        if is_doubled { Err(GridError::TwoBoards) } else { result }
    }
}

/// Gives the path and the text of each field of a record to `take`. `path` must be empty.
pub(super) fn each_field(
    record: &[u8],
    path: &mut String,
    take: &mut impl FnMut(&str, &[u8]),
) -> Result<(), GridError> {
    let record = record.trim_ascii();
    if !record.starts_with(b"{") {
        each_member(record, |_| {})?;
    }
    visit(record, path, 0, take)
}

fn visit(
    value: &[u8],
    path: &mut String,
    depth: usize,
    take: &mut impl FnMut(&str, &[u8]),
) -> Result<(), GridError> {
    match value[0] {
        b'[' if is_one_field(value) => take(path, on_one_line(value).as_bytes()),
        // The steps of a solution are many objects, and never hold a board.
        b'[' if name::is_derived(path) && value.contains(&b'{') => take(path, &[]),
        b'[' | b'{' if depth < DEEPEST => {
            let (length, mut index) = (path.len(), 0);
            return each_member(value, |member| {
                // The only member of a list stands for the list.
                let is_alone =
                    value[0] == b'[' && value[1..value.len() - 1].trim_ascii() == member.value;
                if !is_alone {
                    path.extend((length > 0).then_some('.'));
                    path.push_str(&if member.key.is_empty() {
                        index.to_string().into()
                    } else {
                        member.name()
                    });
                }
                let _ = visit(member.value, path, depth + 1, take);
                path.truncate(length);
                index += 1;
            });
        }
        _ => take(path, &unquoted(value)),
    }
    Ok(())
}

/// Whether a list is made of cells or rows, and not of boards or records.
pub(super) fn is_one_field(list: &[u8]) -> bool {
    let mut has_boards = list.contains(&b'{');
    let _ = each_member(list, |member| {
        has_boards |= member.value.len() >= HALF_A_BOARD
            && tokens::holds_many_cells(&on_one_line(member.value));
    });
    !has_boards
}

/// The text of a value with no line ends, even in its strings. An empty string is a blank, as null is.
fn on_one_line(value: &[u8]) -> String {
    let text = String::from_utf8_lossy(value).replace("\"\"", "null");
    ["\n", "\r", "\\n", "\\r", "\\t"].iter().fold(text, |text, space| text.replace(space, " "))
}
