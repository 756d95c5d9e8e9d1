//! `csv`: a header, and a line of fields for each row. Boards alone get a field for each cell.

use super::*;
use crate::board::grid::Cells;
use crate::write::columns::Values;
use crate::write::value::Value;

pub(super) const FORMAT: Definition = Definition {
    name: "csv",
    extensions: &["csv"],
    is_binary: false,
    boards_help: "81 columns, under the header r1c1,...,r9c9: 162 bytes",
    puzzles_help: "A header, then the columns",
    shape: Shape::Table,
    has_header: true,
    boards: Some(FixedBoards {
        length: |line_end| 161 + line_end.len(),
        envelope: |line_end| {
            let names = (0..81).map(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1));
            Envelope::header(
                [Vec::from_iter(names).join(",").as_bytes(), line_end.bytes()].concat(),
            )
        },
        fill: |level, grids, line_end, bytes| {
            each_board(level, grids, bytes, 161 + line_end.len(), draw)
        },
    }),
    rows: |style| Ok(Box::new(Delimited { style, separator: b',', quotes_text: false })),
};

#[inline(always)]
fn draw(cells: &Cells, text: &mut [u8]) {
    spread(cells, &const { template(b',', b'\r', 81) }, text);
    text[text.len() - 1] = b'\n';
}

/// Fields with any separator between them.
pub(in crate::write) struct Delimited {
    pub(in crate::write) style: Style,
    pub(in crate::write) separator: u8,
    /// Whether all names and texts are in quotes, and not just those that need them.
    pub(in crate::write) quotes_text: bool,
}

impl Delimited {
    /// Adds the names, with separators between them.
    pub(in crate::write) fn add_names(&self, bytes: &mut Vec<u8>) {
        for (index, field) in self.style.fields.iter().enumerate() {
            bytes.extend((index > 0).then_some(self.separator));
            self.add_value(Value::Word(field.name), bytes);
        }
    }

    /// The same for the values of a row.
    #[inline(always)]
    pub(in crate::write) fn add_values(&self, values: Values, bytes: &mut Vec<u8>) {
        for (index, value) in values.enumerate() {
            if index > 0 {
                bytes.push(self.separator);
            }
            if let Some(value) = value {
                self.add_value(value, bytes);
            }
        }
    }

    #[inline(always)]
    fn add_value(&self, value: Value, bytes: &mut Vec<u8>) {
        let is_quoted = match value {
            Value::Json(text) => return add_escaped(text, bytes),
            Value::Board(_) | Value::FullBoard(_) | Value::Word(_) | Value::List(_) => {
                self.quotes_text
            }
            _ => false,
        };
        if is_quoted {
            bytes.push(b'"');
        }
        value.add_text(self.style.blank, b' ', bytes);
        if is_quoted {
            bytes.push(b'"');
        }
    }
}

impl RowFormat for Delimited {
    fn envelope(&self) -> Envelope {
        let mut header = Vec::new();
        if self.style.has_header {
            self.add_names(&mut header);
            self.style.line_end.add(&mut header);
        }
        Envelope::header(header)
    }

    fn add(&self, values: Values, Rows { bytes, .. }: &mut Rows) {
        let start = bytes.len();
        self.add_values(values, bytes);
        if bytes.len() == start {
            // Readers drop an empty line.
            bytes.extend_from_slice(b"\"\"");
        }
        self.style.line_end.add(bytes);
    }
}

/// Adds a text in quotes, with each of its own quotes doubled.
#[inline(never)]
fn add_escaped(text: &[u8], bytes: &mut Vec<u8>) {
    let mut end = bytes.len() + 1;
    bytes.resize(end + 2 * text.len() + 1, b'"');
    for &byte in text {
        bytes[end] = byte;
        end += 1 + usize::from(byte == b'"');
    }
    bytes.truncate(end + 1);
}
