//! `npy`: a NumPy array of bytes, with a plane of 9 x 9 for each value of a row.

use std::sync::Arc;

use super::*;
use crate::read::NPY_MAGIC;
use crate::write::columns::Values;
use crate::write::value::Value;

pub(super) const FORMAT: Definition = Definition {
    name: "npy",
    extensions: &["npy"],
    is_binary: true,
    boards_help: "A NumPy array of uint8 with shape (N, 9, 9)",
    puzzles_help: "uint8 with shape (N, 2, 9, 9): the puzzle, then its solution",
    shape: Shape::Planes,
    has_header: false,
    boards: Some(FixedBoards {
        length: |_| 81,
        envelope: |_| envelope("9, 9".into()),
        fill: |level, grids, _, bytes| {
            each_board(level, grids, bytes, 81, |cells, bytes| bytes.copy_from_slice(cells));
        },
    }),
    rows: |style| Ok(Box::new(Planes(style.fields.len()))),
};

/// NumPy wants a multiple of 64, and this fits any count.
const HEADER_BYTES: usize = 128;

struct Planes(usize);

impl RowFormat for Planes {
    fn envelope(&self) -> Envelope {
        envelope(format!("{}, 9, 9", self.0))
    }

    fn add(&self, values: Values, rows: &mut Rows) {
        values.for_each(|value| rows.bytes.extend_from_slice(Value::cells(&value)));
    }
}

fn envelope(row_shape: String) -> Envelope {
    Envelope::Counted(Arc::new(move |count| {
        let (version, width) = ([1, 0], HEADER_BYTES - NPY_MAGIC.len() - 4);
        let fields = format!(
            "{{'descr': '|u1', 'fortran_order': False, 'shape': ({count}, {row_shape}), }}"
        );
        let fields = format!("{fields:0$}\n", width - 1);
        [NPY_MAGIC, &version, &(width as u16).to_le_bytes(), fields.as_bytes()].concat()
    }))
}
