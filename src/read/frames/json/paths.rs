//! Turns a record of JSON into fields, each named by its path, such as `metadata.puzzle`.
//!
//! A list of cells or of rows is one field. The members of any other list are named by their places.

use std::borrow::Cow;

use super::members::{each_member, unquoted};
use crate::error::GridError;
use crate::read::cells::tokens;
use crate::read::cells::tokens::{HALF_A_BOARD, SHORTEST_BOARD};
use crate::read::fields::name;
use crate::read::fields::slots::Fields;

/// The most paths that a schema learns from its sample.
const MOST_PATHS: usize = 4096;

/// Each level is parsed once more for each above it, so anything deeper than this is one field.
const DEEPEST: usize = 16;

/// So is anything below a longer path than this, as each of its fields would repeat that.
const LONGEST_PATH: usize = 128;

/// The column of each path that the sample had.
pub(crate) type Paths = foldhash::HashMap<String, usize>;

/// Gives the paths in the order of their columns too.
pub(crate) fn learn_paths(sample: &[Cow<str>]) -> (Vec<String>, Paths) {
    let (mut names, mut paths) = (Vec::new(), Paths::default());
    for record in sample {
        let _ = each_field(record, &mut |path, _| {
            if !paths.contains_key(path) && names.len() < MOST_PATHS {
                paths.insert(path.into(), names.len());
                names.push(path.into());
            }
        });
    }
    (names, paths)
}

pub(crate) fn split<'a>(paths: &Paths, record: &'a str) -> Result<Fields<'a>, GridError> {
    let (mut fields, mut is_doubled) = (Fields::of(std::iter::repeat_n("", paths.len())), false);
    let result = each_field(record, &mut |path, text| match paths.get(path) {
        Some(&column) => {
            is_doubled |= fields.get(column).len() >= HALF_A_BOARD && fields.get(column) != text;
            fields.values[column] = text;
        }
        None if text.len() < SHORTEST_BOARD => {}
        None => fields.unknown.push((path.into(), text)),
    });
    if is_doubled { Err(GridError::TwoBoards) } else { result.map(|()| fields) }
}

type Take<'a, 'b> = &'b mut dyn FnMut(&str, Cow<'a, str>);

/// Gives the path and the text of each field of a record to `take`.
pub(super) fn each_field<'a>(record: &'a str, take: Take<'a, '_>) -> Result<(), GridError> {
    let record = record.trim_ascii();
    if !record.starts_with('{') {
        each_member(record, |_| {})?;
    }
    visit(record, &mut String::new(), 0, take)
}

fn visit<'a>(
    value: &'a str,
    path: &mut String,
    depth: usize,
    take: Take<'a, '_>,
) -> Result<(), GridError> {
    match value.as_bytes()[0] {
        b'[' if is_one_field(value) => take(path, on_one_line(value)),
        // The steps of a solution are many objects, and never hold a board.
        b'[' if name::is_derived(path) && value.contains('{') => take(path, "".into()),
        b'[' | b'{' if depth < DEEPEST && path.len() <= LONGEST_PATH => {
            let (length, mut index) = (path.len(), 0);
            return each_member(value, |member| {
                // The only member of a list stands for the list.
                if !member.key.is_empty() || value[1..value.len() - 1].trim_ascii() != member.value
                {
                    path.extend((length > 0).then_some('.'));
                    *path += &if member.key.is_empty() {
                        index.to_string().into()
                    } else {
                        member.name()
                    };
                }
                let _ = visit(member.value, path, depth + 1, take);
                path.truncate(length);
                index += 1;
            });
        }
        _ => take(path, unquoted(value)),
    }
    Ok(())
}

/// Whether a list is made of cells or rows, and not of boards or records.
pub(super) fn is_one_field(list: &str) -> bool {
    let is_board =
        |text: &str| text.len() >= HALF_A_BOARD && tokens::holds_many_cells(&on_one_line(text));
    let mut has_boards = list.contains('{');
    let _ = each_member(list, |member| has_boards = has_boards || is_board(member.value));
    !has_boards
}

/// The text of a value with no line ends, even in its strings. An empty string is a blank, as null is.
fn on_one_line(value: &str) -> Cow<'_, str> {
    // Escapes stand only in strings, so a list of numbers on one line needs no copy.
    match memchr::memchr3(b'"', b'\n', b'\r', value.as_bytes()) {
        None => value.into(),
        Some(_) => copied_to_one_line(value).into(),
    }
}

fn copied_to_one_line(value: &str) -> String {
    let spaces = ["\n", "\r", "\\n", "\\r", "\\t"];
    spaces.iter().fold(value.replace("\"\"", "null"), |text, space| text.replace(space, " "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn a_list_that_is_not_copied_reads_as_its_copy_would() {
        let members = ["0", "7", "null", "[1, 2]", r#""""#, r#""4""#, r#""1\n2\r3\t4""#];
        let separators = [",", ", ", ",\t", ",\n", ",\r", ",\r\n"];
        let (mut rng, mut borrowed) = (TestRng::new(32), 0);
        for trial in 0..2_000 {
            let own = Vec::from_iter((0..trial % 5).map(|_| members[rng.below(members.len())]));
            let list = format!("[{}]", own.join(separators[rng.below(separators.len())]));
            let line = on_one_line(&list);
            assert_eq!(line, copied_to_one_line(&list));
            borrowed += usize::from(matches!(line, Cow::Borrowed(_)));
        }
        assert!((500..1_500).contains(&borrowed), "{borrowed}");
    }
}
