//! `jsonl`: an object of JSON on each line.

use fearless_simd::Level;

use super::*;
use crate::board::grid::Grid;
use crate::write::columns::Values;
use crate::write::value::{Blank, Value};

pub(super) const FORMAT: Definition = Definition {
    name: "jsonl",
    extensions: &["jsonl", "ndjson"],
    is_binary: false,
    boards_help: "An object on each line, with the key solution",
    puzzles_help: "The columns, as a JSON object on each line",
    shape: Shape::Table,
    has_header: false,
    boards: Some(FixedBoards {
        length: |line_end| BOARD_OBJECT_BYTES + line_end.len(),
        envelope: |_| Envelope::NONE,
        fill: |level, grids, line_end, bytes| {
            fill_objects(level, grids, [b"", line_end.bytes()], bytes)
        },
    }),
    rows: |style| Ok(Box::new(Lines(Members::new(&style), style.line_end))),
};

pub(super) const BOARD_OBJECT_BYTES: usize = r#"{"":""}"#.len() + BOARD_NAME.len() + 81;

/// Writes an object for each board, with these bytes before and after it.
pub(super) fn fill_objects(
    level: Level,
    grids: &[Grid],
    [before, after]: [&[u8]; 2],
    bytes: &mut [u8],
) {
    let start = [before, b"{\"", BOARD_NAME.as_bytes(), b"\":\""].concat();
    let template = [&start[..], &[0; 81], b"\"}", after].concat();
    each_board(
        level,
        grids,
        bytes,
        template.len(),
        #[inline(always)]
        |cells, text| {
            text.copy_from_slice(&template);
            pack(cells, &mut text[start.len()..]);
        },
    );
}

/// Spells a row's values as the members of an object.
pub(in crate::write) struct Members {
    /// What stands before each value, such as `,"clues":`.
    keys: Vec<Vec<u8>>,
    blank: Blank,
}

impl Members {
    pub(in crate::write) fn new(Style { fields, blank, .. }: &Style) -> Self {
        let mut keys =
            Vec::from_iter(fields.iter().map(|field| format!(",\"{}\":", field.name).into_bytes()));
        keys[0].remove(0);
        Self { keys, blank: *blank }
    }

    /// Adds them without the braces around them.
    #[inline(always)]
    pub(in crate::write) fn add(&self, values: Values, bytes: &mut Vec<u8>) {
        for (key, value) in self.keys.iter().zip(values) {
            bytes.extend_from_slice(key);
            let Some(value) = value else {
                bytes.extend_from_slice(b"null");
                continue;
            };
            let marks = match value {
                Value::Board(_) | Value::FullBoard(_) | Value::Word(_) => Some(*b"\"\""),
                Value::List(_) => Some(*b"[]"),
                _ => None,
            };
            marks.inspect(|&[open, _]| bytes.push(open));
            value.add_text(self.blank, b',', bytes);
            marks.inspect(|&[_, close]| bytes.push(close));
        }
    }
}

struct Lines(Members, LineEnd);

impl RowFormat for Lines {
    fn envelope(&self) -> Envelope {
        Envelope::NONE
    }

    fn add(&self, values: Values, Rows { bytes, .. }: &mut Rows) {
        let Self(members, line_end) = self;
        bytes.push(b'{');
        members.add(values, bytes);
        bytes.push(b'}');
        line_end.add(bytes);
    }
}
