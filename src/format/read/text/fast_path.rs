//! The fast twin of reading line by line, for boards and puzzles exactly as this crate writes them.
//!
//! It takes the bytes where the digits would be, and accepts the boards that are solved and encode
//! back to the same text. Anything else is left for the slow way, which can say what is wrong.

use fearless_simd::{Level, Simd, dispatch};

use crate::board::grid::Cells;
use crate::board::rules;
use crate::format::layout::{Format, Layout};
use crate::format::read::record::{Reading, decode_plain, plain_cells};

/// Each step is done for a group of boards, so that none reads what was only just written.
pub(super) const GROUP: usize = 32;

/// The most bytes that a board takes in any layout.
pub(super) const LONGEST_BOARD: usize = Layout { format: Format::Grid, crlf: true }.board_len();

/// Room for a group as text.
pub(super) struct FastPath(pub(super) [u8; GROUP * LONGEST_BOARD]);

impl FastPath {
    /// Decodes solved boards from the start of `text`. Gives their layout and number if there are any.
    pub(super) fn decode(&mut self, text: &[u8], boards: &mut [Cells]) -> Option<(Layout, usize)> {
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
        let count =
            text.chunks_exact(layout.board_len()).take(GROUP).take_while(ends_a_line).count();
        let accepted = dispatch!(Level::new(), simd => self.decode_as(simd, layout, text, &mut boards[..count]));
        (accepted > 0).then_some((layout, accepted))
    }

    #[inline(always)]
    fn decode_as<S: Simd>(
        &mut self,
        simd: S,
        layout: Layout,
        text: &[u8],
        boards: &mut [Cells],
    ) -> usize {
        let texts = text.chunks_exact(layout.board_len());
        for (cells, board) in boards.iter_mut().zip(texts.clone()) {
            match (layout.format, layout.crlf) {
                (Format::Grid, true) => {
                    for (row, line) in cells.chunks_exact_mut(9).zip(board.chunks(19)) {
                        gather::<2>(line, row);
                    }
                }
                (Format::Grid | Format::Csv, _) => gather::<2>(board, cells),
                _ => gather::<1>(board, cells),
            }
        }
        layout.encode_cells(boards.iter(), &mut self.0);
        let mut accepted = 0;
        for ((cells, board), again) in
            boards.iter().zip(texts).zip(self.0.chunks_exact(layout.board_len()))
        {
            if board != again || !rules::is_solved_with(simd, cells) {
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

/// The same for lines of just a puzzle.
pub(super) fn decode_puzzles(text: &[u8], boards: &mut [Cells]) -> Option<(Layout, usize)> {
    let layout = Layout { format: Format::Line, crlf: text.get(81) == Some(&b'\r') };
    let mut accepted = 0;
    dispatch!(Level::new(), _simd => for (line, cells) in text.chunks_exact(layout.board_len()).zip(boards) {
        match line.split_first_chunk() {
            Some((text, [b'\n'] | [b'\r', b'\n'])) if decode_plain(text, cells) => accepted += 1,
            _ => break,
        }
    });
    (accepted > 0).then_some((layout, accepted))
}

/// The same for one line of two boards and a comma. Gives its length too.
#[inline]
pub(super) fn decode_pair(text: &[u8]) -> Option<([Reading; 2], usize)> {
    let length = match (text.get(81)?, text.get(163..)?) {
        (b',', [b'\n', ..]) => 164,
        (b',', [b'\r', b'\n', ..]) => 165,
        _ => return None,
    };
    Some(([Ok(plain_cells(&text[..81])?), Ok(plain_cells(&text[82..163])?)], length))
}
