//! `steps`: a puzzle, its steps in words, and its solution, for people.

use super::*;
use crate::write::columns::Values;
use crate::write::value::{Type, Value};

pub(super) const FORMAT: Definition = Definition {
    name: "steps",
    extensions: &[],
    is_binary: false,
    boards_help: "",
    puzzles_help: "For people: the puzzle, its steps in words, and its solution",
    shape: Shape::Explanation,
    has_header: false,
    boards: None,
    rows: |style| Ok(Box::new(Explanations(style))),
};

struct Explanations(Style);

impl RowFormat for Explanations {
    fn envelope(&self) -> Envelope {
        Envelope::NONE
    }

    fn add(&self, values: Values, Rows { bytes, .. }: &mut Rows) {
        for (field, value) in self.0.fields.iter().zip(values) {
            if field.value_type == Type::Board {
                pretty::add_board(Value::cells(&value), &self.0, bytes);
            } else {
                value.inspect(|words| words.add_text(self.0.blank, b' ', bytes));
                self.0.line_end.add(bytes);
            }
        }
    }
}
