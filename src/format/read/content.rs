//! Says what a field of a table, or a string in JSON, holds. Any layout of plain text will do.

use super::record::Reading;
use super::text::line::{self, Line};
use crate::error::GridError;

pub(super) enum Content {
    /// They are meant for boards, though they may be damaged.
    Boards(Vec<Reading>),
    /// Less than half a board.
    Cells(Vec<char>),
    Other,
}

impl Content {
    pub(super) fn of(text: &str) -> Self {
        let (mut rows, mut marks, mut boards) = (Vec::new(), Vec::new(), Vec::new());
        for text in text.split(['\n', '\r']) {
            match Line::of(text) {
                Line::Boards(more) => boards.push(more),
                Line::Marks(cells) if cells.len() == 81 => boards.push(vec![line::board(&cells)]),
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
        match (boards.len(), rows.len()) {
            (1, 0..5) => Self::Boards(boards.remove(0)),
            (1.., _) => Self::Boards(vec![Err(GridError::TwoBoards)]),
            (_, 1) => Self::Cells(rows.remove(0)),
            _ if look_like_a_board(&rows) => Self::Boards(vec![line::board_of_rows(&rows)]),
            _ => Self::Other,
        }
    }

    /// For a field that must hold a board.
    pub(super) fn boards(self) -> Vec<Reading> {
        match self {
            Self::Boards(boards) => boards,
            Self::Cells(cells) if cells.len() > line::LONGEST_ROW => vec![line::board(&cells)],
            _ => vec![Err(GridError::Missing)],
        }
    }
}

/// Whether most of a board's rows are among these.
pub(super) fn look_like_a_board(rows: &[Vec<char>]) -> bool {
    rows.iter().filter(|row| row.len() == 9).count() >= 5
}
