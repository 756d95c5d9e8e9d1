//! Gives the fields of one record their roles, whatever kind of file they came from.
//!
//! 1. **Every board is checked or reported.** It is the puzzle, the solution, or a counted extra.
//! 2. **The order of fields never matters.** Names decide first. Of an unnamed pair, the one with
//!    blanks is the puzzle. Two fields that claim one role must agree.
//!
//! Rules 3 and 4 span records, and are in [`pairing`](super::pairing).

use super::name::{Name, Role};
use super::record::{Place, Reading, Wanted, blanks};
use crate::error::GridError;

/// So many blanks make a puzzle, and not a damaged solution.
const MANY_BLANKS: usize = 17;

/// Something that a kind of file takes for a board, or for the place where one belongs.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) name: Name,
    pub(super) place: Place,
    pub(super) reading: Reading,
}

/// A board that stands alone, or else a puzzle and its solution. Any other field is an extra.
pub(super) enum Roles<'a> {
    Lone(&'a Field),
    Pair(&'a Field, &'a Field),
}

/// Why some fields are not one record.
pub(super) enum Clash<'a> {
    /// They claim one role, and differ.
    Rivals(&'a Field, &'a Field),
    /// They have no names, and do not fit together.
    Strangers(GridError),
}

#[inline]
pub(super) fn resolve(fields: &[Field], wanted: Wanted) -> Result<Roles<'_>, Clash<'_>> {
    let with = |role| fields.iter().filter(move |field| field.name.role == role);
    let named = |role, must_agree: bool| {
        let mut claims = with(Some(role));
        let Some(first) = claims.next() else { return Ok(None) };
        let rival = claims.find(|other| must_agree && other.reading != first.reading);
        rival.map_or(Ok(Some(first)), |rival| Err(Clash::Rivals(first, rival)))
    };
    let solution = named(Role::Solution, wanted != Wanted::Puzzles)?;
    let puzzle = named(Role::Puzzle, wanted != Wanted::Boards || solution.is_none())?;
    Ok(match (puzzle, solution) {
        (Some(puzzle), Some(solution)) => Roles::Pair(puzzle, solution),
        (Some(puzzle), None) => {
            let fullest = with(None).min_by_key(openness);
            let solution = fullest.filter(|field| blanks(&field.reading) < MANY_BLANKS);
            solution.map_or(Roles::Lone(puzzle), |solution| Roles::Pair(puzzle, solution))
        }
        (None, Some(solution)) => {
            let may_be_puzzle =
                |field: &&Field| openness(field) > (0, false) || field.reading == solution.reading;
            let puzzle = with(None).filter(may_be_puzzle).max_by_key(openness);
            puzzle.map_or(Roles::Lone(solution), |puzzle| Roles::Pair(puzzle, solution))
        }
        (None, None) => by_content(fields).map_err(Clash::Strangers)?,
    })
}

/// Orders boards from a full one, by way of one that cannot be read, to the emptiest.
fn openness(field: &&Field) -> (usize, bool) {
    (blanks(&field.reading), field.reading.is_err())
}

fn by_content(fields: &[Field]) -> Result<Roles<'_>, GridError> {
    if let [only] = fields {
        return Ok(Roles::Lone(only));
    }
    let puzzle = fields.iter().max_by_key(openness).ok_or(GridError::Missing)?;
    let solution = fields.iter().min_by_key(openness).ok_or(GridError::Missing)?;
    let is_solution = blanks(&solution.reading) <= 1;
    for field in fields {
        let fits = match (field.reading, blanks(&field.reading)) {
            _ if field.reading == solution.reading => true,
            (Err(GridError::Missing), _) => true,
            // On a line, that is a puzzle with a blank of its own invention.
            (Err(GridError::Symbol { .. }), _) if field.name.is_empty() => true,
            (Err(GridError::Length { cells: 82.. }), _) => false,
            // Beside a full board, it may as well be another as the puzzle.
            (Err(error), _) => return Err(error),
            (_, 0) => false,
            (_, MANY_BLANKS..) if is_solution && fields.len() == 2 => true,
            _ => are_related(&field.reading, &solution.reading),
        };
        fits.then_some(()).ok_or(GridError::TwoBoards)?;
    }
    Ok(if is_solution { Roles::Pair(puzzle, solution) } else { Roles::Lone(puzzle) })
}

/// Whether two boards may be stages of one game: where both have a digit, it is nearly always the
/// same. One that cannot be read may be anything.
pub(super) fn are_related(a: &Reading, b: &Reading) -> bool {
    let (Ok(a), Ok(b)) = (a, b) else { return true };
    let shared = || a.iter().zip(b).filter(|&(&a, &b)| a != 0 && b != 0);
    4 * shared().filter(|(a, b)| a != b).count() <= shared().count()
}
