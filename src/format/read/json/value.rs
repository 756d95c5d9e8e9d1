//! What a finished JSON value is to the list or object around it.

use super::lexer::Event;
use crate::format::read::field::Field;
use crate::format::read::record::{Boards, Reading, blanks, is_part_of};
use crate::format::read::role::Role;
use crate::format::read::text::line::LONGEST_ROW;
use crate::format::read::text::tokens;

/// No shorter text can be a row or a board.
const SHORTEST_ROW: usize = 5;

/// So many blanks make a puzzle, and not a damaged solution.
const MANY_BLANKS: usize = 17;

#[expect(clippy::large_enum_variant, reason = "a value is passed on at once, and a box costs more")]
pub(super) enum Value {
    /// A number, null, or one character.
    Cell(char, Doubt),
    Row(Vec<char>),
    /// The boards of a record, or of part of one.
    Boards(Parts),
    /// It had records, which have been handed on.
    Placed,
    Other(Doubt),
}

/// Whether a value that is no board may stand in for one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    /// A flag such as `"solved": true` never does.
    #[default]
    Never,
    /// A number or an empty list does only beside a board, or among records.
    Weak,
    Strong,
}

impl Value {
    pub(super) fn of_scalar(event: &Event, line: u64) -> Self {
        let (text, doubt) = match event {
            Event::Digit(digit) => return Self::Cell(*digit, Doubt::Weak),
            Event::Null => return Self::Cell('0', Doubt::Strong),
            Event::Text(text) => (text, Doubt::Strong),
            Event::Number(text) => (text, Doubt::Weak),
            _ => return Self::Other(Doubt::Never),
        };
        let is_number = doubt == Doubt::Weak;
        let is_short_number = is_number && text.len() < 41 && !text.contains(['e', 'E']);
        if text.len() <= 1 || is_short_number {
            return Self::Cell(tokens::cell(text), doubt);
        }
        if text.len() < SHORTEST_ROW {
            return Self::Other(doubt);
        }
        match Field::of(text.as_bytes()) {
            Field::Board(boards) => Self::Boards(Parts::of(boards, line)),
            _ if is_number => Self::Cell(tokens::cell(text), doubt),
            Field::Cells(cells) if cells.len() <= LONGEST_ROW => Self::Row(cells),
            // A row of blanks looks like a border.
            _ if text.len() == 9 && text.chars().all(crate::board::rules::is_blank) => {
                Self::Row(text.chars().collect())
            }
            _ => Self::Other(doubt),
        }
    }
}

/// A board, and the line where it starts.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) reading: Reading,
    pub(super) line: u64,
}

/// The boards of one record, by what their names make them.
#[derive(Clone, Copy, Default)]
pub(super) struct Parts {
    pub(super) puzzle: Option<Part>,
    pub(super) solution: Option<Part>,
    /// The last that has no name.
    pub(super) unnamed: Option<Part>,
}

impl Parts {
    pub(super) fn lone(reading: Reading, line: u64) -> Self {
        Self { unnamed: Some(Part { reading, line }), ..Self::default() }
    }

    fn of(Boards { board, puzzle }: Boards, line: u64) -> Self {
        Self { puzzle: puzzle.map(|reading| Part { reading, line }), ..Self::lone(board, line) }
    }

    pub(super) fn have_names(&self) -> bool {
        self.puzzle.is_some() || self.solution.is_some()
    }

    pub(super) fn are_empty(&self) -> bool {
        !self.have_names() && self.unnamed.is_none()
    }

    pub(super) fn slot(&mut self, role: Role) -> &mut Option<Part> {
        match role {
            Role::Puzzle => &mut self.puzzle,
            Role::Solution => &mut self.solution,
        }
    }

    /// Gives a board that has no name of its own the role of its key.
    pub(super) fn name(&mut self, role: Role) {
        if !self.have_names() {
            *self.slot(role) = self.unnamed.take();
        }
    }

    /// Takes in more of the same record, or says that these are another's.
    pub(super) fn absorb(&mut self, more: &Self, may_pair: bool) -> bool {
        if self.puzzle.is_some() && more.puzzle.is_some()
            || self.solution.is_some() && more.solution.is_some()
        {
            return false;
        }
        if let (Some(earlier), Some(later), None) = (&self.unnamed, &more.unnamed, &self.solution) {
            if !may_pair
                || self.puzzle.is_some()
                || more.puzzle.is_some()
                || !is_puzzle_of(&earlier.reading, &later.reading)
            {
                return false;
            }
            self.puzzle = self.unnamed;
        }
        for (own, more) in [
            (&mut self.puzzle, &more.puzzle),
            (&mut self.solution, &more.solution),
            (&mut self.unnamed, &more.unnamed),
        ] {
            if more.is_some() {
                *own = *more;
            }
        }
        true
    }

    /// The puzzle and the board. One without a name takes the part that is left.
    pub(super) fn resolve(self) -> [Option<Part>; 2] {
        match self.solution {
            Some(_) => [self.puzzle.or(self.unnamed), self.solution],
            None => [self.puzzle, self.unnamed],
        }
    }
}

/// Whether two boards with no names are one record's, though the second may be wrong or damaged.
fn is_puzzle_of(earlier: &Reading, later: &Reading) -> bool {
    let is_related = is_part_of(earlier, later) || blanks(earlier) >= MANY_BLANKS;
    blanks(earlier) > blanks(later) && blanks(later) <= 1 && is_related
}
