//! Says what a field of a table, or a string in JSON, holds. Any layout of plain text will do.

use super::record::{Boards, plain_cells};
use super::text::line::{self, LONGEST_ROW, Line};
use crate::board::rules::GridError;

pub(super) enum Field {
    /// It is meant for a board, though it may be damaged.
    Board(Boards),
    /// Less than half a board.
    Cells(Vec<char>),
    Other,
}

impl Field {
    #[inline]
    pub(super) fn of(bytes: &[u8]) -> Self {
        match plain_cells(bytes) {
            Some(cells) => Self::Board(Boards::lone(Ok(cells))),
            None => Self::of_text(&String::from_utf8_lossy(bytes)),
        }
    }

    fn of_text(text: &str) -> Self {
        let (mut rows, mut marks, mut boards) = (Vec::new(), Vec::new(), Vec::new());
        for text in text.split(['\n', '\r']) {
            match Line::of(text) {
                Line::Board(board) => boards.push(board),
                Line::Marks(cells) if cells.len() == 81 => {
                    boards.push(Boards::lone(line::board(&cells)))
                }
                Line::Marks(cells) => marks.push((rows.len() + marks.len(), cells)),
                Line::Cells(cells) => rows.push(cells),
                _ => {}
            }
            if boards.len() > 1 || rows.len() + marks.len() > 81 {
                break;
            }
        }
        // Lines of marks are rows of blanks if the board needs them, and else borders.
        if rows.len() + marks.len() == 9 {
            marks.into_iter().for_each(|(at, cells)| rows.insert(at, cells));
        }
        match (&boards[..], rows.len()) {
            (&[board], 0..5) => Self::Board(board),
            ([_, ..], _) => Self::Board(Boards::lone(Err(GridError::TwoBoards))),
            (_, 1) => Self::Cells(rows.remove(0)),
            _ if look_like_a_board(&rows) => Self::Board(Boards::lone(line::board_of_rows(&rows))),
            _ => Self::Other,
        }
    }

    /// For a field that must hold a board.
    pub(super) fn boards(self) -> Boards {
        match self {
            Self::Board(boards) => boards,
            Self::Cells(cells) if cells.len() > LONGEST_ROW => {
                Boards::lone(Err(GridError::Length { cells: cells.len() }))
            }
            _ => Boards::lone(Err(GridError::Missing)),
        }
    }
}

/// Whether most of a board's rows are among these.
pub(super) fn look_like_a_board(rows: &[Vec<char>]) -> bool {
    rows.iter().filter(|row| row.len() == 9).count() >= 5
}
