//! Turns a record of JSON into fields, each named by its path, such as `metadata.puzzle`.
//!
//! A list of cells or of rows is one field. The members of any other list are named by their places.

use std::collections::HashMap;
use std::io::Write;

use jiter::{JsonErrorType, JsonValue};

use crate::error::GridError;
use crate::read::fields::Fields;
use crate::read::name;
use crate::read::text::tokens::HALF_A_BOARD;

/// The most paths that a schema learns from its sample.
const MOST_PATHS: usize = 4096;

/// The paths that the sample had, in the order of their fields.
#[derive(Default)]
pub(crate) struct Paths {
    pub(crate) names: Vec<String>,
    fields: HashMap<String, usize, foldhash::fast::RandomState>,
}

impl Paths {
    /// Takes in the paths of these records, and gives the fields of each that is valid.
    pub(crate) fn learn<'a>(
        &mut self,
        records: impl Iterator<Item = &'a [u8]> + Clone,
    ) -> Vec<Fields> {
        for record in records.clone().filter_map(|text| parse(text).ok()) {
            visit(&record, &mut String::new(), &mut |path, _| {
                if !self.fields.contains_key(path) && self.names.len() < MOST_PATHS {
                    self.fields.insert(path.into(), self.names.len());
                    self.names.push(path.into());
                }
            });
        }
        let split = |text| {
            let mut fields = Fields::default();
            self.split(text, &mut fields).ok().map(|()| fields)
        };
        records.filter_map(split).collect()
    }

    pub(crate) fn split(&self, text: &[u8], fields: &mut Fields) -> Result<(), GridError> {
        let record = parse(text)?;
        fields.clear();
        fields.spans.resize(self.names.len(), 0..0);
        let (mut next, mut result) = (0, Ok(()));
        let mut path = std::mem::take(&mut fields.path);
        visit(&record, &mut path, &mut |path, value| {
            let start = fields.text.len();
            render(value, &mut fields.text);
            let span = start..fields.text.len();
            // Most records have their keys in one order.
            let is_next = self.names.get(next).is_some_and(|name| name == path);
            match if is_next { Some(next) } else { self.fields.get(path).copied() } {
                Some(field) => {
                    let earlier = fields.get(field);
                    if earlier.len() >= HALF_A_BOARD && *earlier != fields.text[span.clone()] {
                        result = Err(GridError::TwoBoards);
                    }
                    fields.spans[field] = span;
                    next = field + 1;
                }
                None => {
                    fields.spans.push(span);
                    fields.new_names.push(path.into());
                }
            }
        });
        fields.path = path;
        result
    }
}

pub(super) fn parse(text: &[u8]) -> Result<JsonValue<'_>, GridError> {
    use JsonErrorType::{
        EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString, EofWhileParsingValue,
    };
    JsonValue::parse(text, true).map_err(|error| match error.error_type {
        EofWhileParsingList
        | EofWhileParsingObject
        | EofWhileParsingString
        | EofWhileParsingValue => GridError::Unfinished,
        _ => GridError::Malformed,
    })
}

/// Gives each field of a value to `take`, with its path.
pub(super) fn visit(value: &JsonValue, path: &mut String, take: &mut impl FnMut(&str, &JsonValue)) {
    let length = path.len();
    let mut descend = |key: &str, member, take: &mut _| {
        if length > 0 {
            path.push('.');
        }
        path.push_str(key);
        visit(member, path, take);
        path.truncate(length);
    };
    match value {
        JsonValue::Object(members) if !members.is_empty() => {
            for (key, member) in members.iter() {
                let is_unread = name::is_derived(key)
                    && matches!(member, JsonValue::Array(list) if matches!(list.first(), Some(JsonValue::Object(_))));
                descend(key, if is_unread { &JsonValue::Null } else { member }, take);
            }
        }
        JsonValue::Array(members) if !is_one_field(members) => match &members[..] {
            [only] => visit(only, path, take),
            _ => {
                for (index, member) in members.iter().enumerate() {
                    descend(itoa::Buffer::new().format(index), member, take);
                }
            }
        },
        _ => take(path, value),
    }
}

/// Whether a list is made of cells or rows, and not of boards or records.
pub(super) fn is_one_field(members: &[JsonValue]) -> bool {
    members.iter().all(|member| cells_in(member) < HALF_A_BOARD)
}

/// About how many cells it has. An object counts as a board.
fn cells_in(value: &JsonValue) -> usize {
    match value {
        JsonValue::Str(text) => text.len(),
        JsonValue::Array(members) => members.iter().map(cells_in).sum(),
        JsonValue::Object(_) | JsonValue::BigInt(_) => 81,
        _ => 1,
    }
}

/// Adds a field as text. The rows of a list each get a line.
pub(super) fn render(value: &JsonValue, text: &mut Vec<u8>) {
    let _ = match value {
        JsonValue::Null | JsonValue::Object(_) => Ok(()),
        JsonValue::Str(string) => text.write_all(string.as_bytes()),
        JsonValue::Int(number) => text.write_all(itoa::Buffer::new().format(*number).as_bytes()),
        JsonValue::BigInt(number) => write!(text, "{number}"),
        JsonValue::Float(number) => write!(text, "{number:?}"),
        JsonValue::Bool(truth) => write!(text, "{truth}"),
        JsonValue::Array(members) => return render_list(members, text),
    };
}

fn render_list(members: &[JsonValue], text: &mut Vec<u8>) {
    // Digits alone are packed, which is the fastest to read.
    let is_digit = |member: &JsonValue| matches!(member, JsonValue::Int(0..=9));
    let is_packed = members.iter().all(is_digit);
    let is_packed_row = |member: &JsonValue| matches!(member, JsonValue::Array(row) if row.len() == 9 && row.iter().all(is_digit));
    let has_packed_rows = members.len() == 9 && members.iter().all(is_packed_row);
    for member in members {
        let start = text.len();
        render(member, text);
        let is_row =
            matches!(member, JsonValue::Array(_)) || members.len() == 9 && text.len() - start >= 5;
        if !is_row && text[start..].trim_ascii().is_empty() {
            text.extend_from_slice(b"null");
        }
        if !is_packed && !has_packed_rows {
            text.push(if is_row { b'\n' } else { b' ' });
        }
    }
}
