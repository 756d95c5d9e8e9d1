//! `tsv`: CSV with tabs. Boards alone are one column.

use super::csv::Delimited;
use super::*;

pub(super) const FORMAT: Definition = Definition {
    name: "tsv",
    extensions: &["tsv", "tab"],
    is_binary: false,
    boards_help: "One column, solution",
    puzzles_help: "The same with tabs",
    shape: Shape::Table,
    has_header: true,
    boards: Some(FixedBoards {
        envelope: |line_end| Envelope::header([BOARD_NAME.as_bytes(), line_end.bytes()].concat()),
        ..line::BOARDS
    }),
    rows: |style| Ok(Box::new(Delimited { style, separator: b'\t', quotes_text: false })),
};
