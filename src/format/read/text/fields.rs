//! Finds every board among the tokens of one line.

use super::line::{HALF_A_BOARD, board};
use super::tokens::{Token, packed, totals};
use crate::board::rules;
use crate::error::GridError;
use crate::format::read::record::{Reading, blanks};

/// More cells than a board's that are all ids and ratings, at most.
const MOST_OTHER_CELLS: usize = 1_000;

/// The packed fields that are meant for boards. A hash or a long id is not.
pub(super) fn packed_boards<'a>(tokens: &'a [Token]) -> impl Iterator<Item = Reading> + 'a {
    let same_field = |a: &Token, b: &Token| a.width == b.width && matches!(a.width, 3 | 9 | 27);
    tokens.chunk_by(same_field).filter_map(|field| {
        let (width, digits, strays) = totals(field);
        let is_board = match width {
            _ if field[0].is_rounded() => return Some(Err(GridError::Rounded)),
            ..HALF_A_BOARD => false,
            81 => strays == 0 || digits >= 9 && strays <= 64,
            72..=90 => digits >= 9 && strays <= 9,
            _ => digits >= 9 && strays == 0,
        };
        is_board.then(|| board(&packed(field)))
    })
}

/// Adds the boards of a line of 81 tokens or more, most of which are single cells.
///
/// Ids and ratings look like cells here, so the last board is the window that keeps the rules for
/// longest. Any whole boards' worth of cells stand right before it.
pub(super) fn spread_boards(tokens: &[Token], single_cells: usize, boards: &mut Vec<Reading>) {
    let symbols = Vec::from_iter(tokens.iter().map(Token::symbol));
    let earlier_cells = (single_cells / 81).saturating_sub(1) * 81;
    let window = |start: usize| board(&symbols[start..start + 81]);
    let reach = |start: usize| match window(start).and_then(|cells| rules::check_clues(&cells)) {
        Ok(()) => (Some((u8::MAX, u8::MAX)), blanks(&window(start)) == 0),
        Err(error) => (error.cell(), false),
    };
    let starts = (earlier_cells..=symbols.len() - 81).take(MOST_OTHER_CELLS);
    let Some(best) = starts.clone().max_by_key(|&start| reach(start)) else { return };
    boards.extend((best - earlier_cells..best).step_by(81).map(window));
    // A puzzle may keep the rules in several windows, and then none of them can be trusted.
    let is_rival = |start| reach(start) == reach(best) && window(start) != window(best);
    let is_ambiguous =
        reach(best).0 == Some((u8::MAX, u8::MAX)) && starts.into_iter().any(is_rival);
    boards.push(if is_ambiguous {
        Err(GridError::Length { cells: single_cells })
    } else {
        window(best)
    });
}
