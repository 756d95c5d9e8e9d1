//! The fast twin of reading line by line, for solved boards exactly as this crate writes them.
//!
//! It takes the bytes where the digits would be, and accepts the boards that are solved and encode
//! back to the same text. Anything else is left for the slow way, which can say what is wrong.

use fearless_simd::{Level, Simd, dispatch};

use super::fields::pair_up;
use crate::board::grid::Grid;
use crate::board::rules;
use crate::format::layout::{Format, Layout};
use crate::format::read::input::line_end;
use crate::format::read::record::{Boards, plain_cells};

/// Each step is done for a group of boards, so that none reads what was only just written.
const GROUP: usize = 32;

/// The most bytes that a board takes in any layout.
pub(super) const LONGEST_BOARD: usize = Layout { format: Format::Grid, crlf: true }.board_len();

pub(super) struct FastPath {
    grids: [Grid; GROUP],
    encoded: [u8; GROUP * LONGEST_BOARD],
}

impl Default for FastPath {
    fn default() -> Self {
        Self { grids: [Grid::SMALLEST; GROUP], encoded: [0; _] }
    }
}

impl FastPath {
    /// Decodes boards from the start of `text`, and gives their layout and number if there are any.
    pub(super) fn decode(&mut self, text: &[u8]) -> Option<(Layout, usize)> {
        let (format, first_line) = match text.get(1)? {
            b' ' => (Format::Grid, 17),
            b',' => (Format::Csv, 161),
            _ => (Format::Line, 81),
        };
        let layout = Layout { format, crlf: text.get(first_line) == Some(&b'\r') };
        // A file of puzzles must not pay for a group on every line.
        if text.iter().take(first_line).any(|&byte| byte == b'.' || byte == b'0') {
            return None;
        }
        let ends_a_line = |board: &&[u8]| board.last() == Some(&b'\n');
        let boards = text.chunks_exact(layout.board_len()).take(GROUP).take_while(ends_a_line);
        let text = &text[..boards.count() * layout.board_len()];
        let accepted = dispatch!(Level::new(), simd => self.decode_as(simd, layout, text));
        (accepted > 0).then_some((layout, accepted))
    }

    /// The boards last decoded, and then others.
    #[inline]
    pub(super) fn grids(&self) -> &[Grid] {
        &self.grids
    }

    #[inline(always)]
    fn decode_as<S: Simd>(&mut self, simd: S, layout: Layout, text: &[u8]) -> usize {
        let boards = text.chunks_exact(layout.board_len());
        let (grids, encoded) = (&mut self.grids[..boards.len()], &mut self.encoded[..text.len()]);
        for (grid, board) in grids.iter_mut().zip(boards.clone()) {
            match (layout.format, layout.crlf) {
                (Format::Grid, true) => {
                    for (row, line) in grid.cells_mut().chunks_exact_mut(9).zip(board.chunks(19)) {
                        gather::<2>(line, row);
                    }
                }
                (Format::Grid | Format::Csv, _) => gather::<2>(board, grid.cells_mut()),
                (Format::Line | Format::Npy, _) => gather::<1>(board, grid.cells_mut()),
            }
        }
        layout.encode_inlined(grids, encoded);
        let mut accepted = 0;
        for (board, again) in boards.zip(encoded.chunks_exact(layout.board_len())) {
            if board != again || !rules::is_solved_with(simd, grids[accepted].cells()) {
                break;
            }
            accepted += 1;
        }
        accepted
    }
}

/// Reads a cell from the low bits of every `STRIDE`th byte.
#[inline(always)]
fn gather<const STRIDE: usize>(text: &[u8], cells: &mut [u8]) {
    let text = text[..STRIDE * cells.len()].as_chunks::<STRIDE>().0;
    for (cell, bytes) in cells.iter_mut().zip(text) {
        *cell = bytes[0] & 15;
    }
}

/// The same for a line of just a puzzle, or a puzzle, a comma and a solution. Gives its length too.
#[inline]
pub(super) fn plain_line(text: &[u8]) -> Option<(Boards, usize)> {
    let first = plain_cells(text.get(..81)?)?;
    let (boards, length) = match text.get(81)? {
        b',' => (pair_up(&[Ok(first), Ok(plain_cells(text.get(82..163)?)?)]), 163),
        _ => (Boards::lone(Ok(first)), 81),
    };
    let end = line_end(&text[length..]);
    (end > 0).then_some((boards, length + end))
}
