//! Joins an object's list of puzzles with its list of solutions, as pandas writes them by default.
//!
//! Only a reader that wants both has to hold the first list. Any other hands on the list that it
//! wants and counts the other, as a board with no partner is a record that lacks what is wanted.

use std::collections::VecDeque;

use super::Output;
use super::value::Part;
use crate::board::rules::GridError;
use crate::format::read::record::{Wanted, blanks};
use crate::format::read::role::Role;

#[derive(Default)]
pub(super) struct Columns {
    /// The role of the first list.
    first: Option<Role>,
    waiting: VecDeque<Part>,
    handed_on: u64,
    counted: u64,
    last_counted_line: u64,
}

impl Columns {
    pub(super) fn first(&self) -> Option<Role> {
        self.first
    }

    pub(super) fn add(&mut self, role: Role, part: Part, output: &mut Output) {
        let first = *self.first.get_or_insert(role);
        // Solved boards are often filed under "puzzles". One with a blank may be a damaged board.
        let is_solved = || {
            self.counted <= 1 && first == role && part.reading.is_ok() && blanks(&part.reading) == 0
        };
        match (output.wanted, role) {
            (Wanted::Both, _) if role == first => self.waiting.push_back(part),
            (Wanted::Both, Role::Solution) => {
                output.push([self.waiting.pop_front().or(missing(part.line)), Some(part)])
            }
            (Wanted::Both, Role::Puzzle) => {
                output.push([Some(part), self.waiting.pop_front().or(missing(part.line))])
            }
            (Wanted::Boards, Role::Puzzle) if is_solved() => output.push([None, Some(part)]),
            (Wanted::Boards, Role::Solution) | (Wanted::Puzzles, Role::Puzzle) => {
                output.push([None, Some(part)])
            }
            _ => (self.counted, self.last_counted_line) = (self.counted + 1, part.line),
        }
        let is_wanted = matches!(
            (output.wanted, role),
            (Wanted::Boards, Role::Solution) | (Wanted::Puzzles, Role::Puzzle)
        );
        self.handed_on += u64::from(is_wanted || output.wanted == Wanted::Both && role != first);
    }

    pub(super) fn finish(self, output: &mut Output) {
        for part in self.waiting {
            // A list that stands alone lacks nothing.
            output.push([Some(part), missing(part.line).filter(|_| self.handed_on > 0)]);
        }
        let lost = missing(self.last_counted_line);
        output.push_many([lost, lost], self.counted.saturating_sub(self.handed_on));
    }
}

pub(super) fn missing(line: u64) -> Option<Part> {
    Some(Part { reading: Err(GridError::Missing), line })
}
