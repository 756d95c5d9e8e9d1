//! The rules that span the records of a file.
//!
//! 3. **All records have one shape.** If any has a solution, one without is a fault.
//! 4. **Lone boards pair up in order.** The k-th lone full board is the solution of the k-th lone
//!    puzzle. Counts that differ are a fault unless one is 0, and so is a *named* solution alone.
//!
//! Only a reader that wants both sides has to hold a board until its partner comes. Any other hands
//! on each lone board, unless a name gives it the other role. Those it counts, as one that never
//! gets a partner is a record that lacks what is wanted.

use std::collections::VecDeque;

use super::found::Found;
use super::name::Role;
use super::record::{Boards, Place, Record, Wanted, blanks};
use crate::error::{Error, GridError};
use crate::platform::memory::Budget;

/// Waiting boards are kept in blocks of so many, which are freed as the check takes over.
const BLOCK: usize = 1024;

#[derive(Default)]
pub(super) struct Pairing {
    /// For each role, whether any record has had it.
    has_seen: [bool; 2],
    /// The role of the boards that wait, or last waited.
    leader: Option<Role>,
    waiting: VecDeque<VecDeque<Waiting>>,
    budget: Budget,
    lists: Lists,
}

/// A lone board, at half a byte for a cell.
struct Waiting {
    packed: Result<[u8; 41], GridError>,
    start: Place,
    is_named: bool,
}

/// The lone boards of one scope.
#[derive(Default)]
struct Lists {
    scope: u64,
    has_named_puzzles: bool,
    has_unnamed_solutions: bool,
    handed_on: u64,
    counted: u64,
    last_counted: Option<Record>,
}

impl Pairing {
    /// Makes the first of `found` the record to hand out, unless more must be found first. Says
    /// whether it did. Records are large and most need no change, so they are left in place.
    #[inline]
    pub(super) fn advance(&mut self, found: &mut Found, is_all: bool) -> Result<bool, Error> {
        if found.wanted == Wanted::Both {
            self.join(found, is_all)
        } else {
            Ok(self.lists.pick(found, is_all))
        }
    }

    fn join(&mut self, found: &mut Found, is_all: bool) -> Result<bool, Error> {
        while let Some(next) = found.peek() {
            if next.boards.puzzle.is_some() {
                self.has_seen = [true; 2];
                found.put_first(self.give_up_on_one());
                return Ok(true);
            }
            let Some(role) = self.role_of(next) else { return Ok(true) };
            let record = found.take().expect("it was shown");
            self.has_seen[role as usize] = true;
            if self.leader != Some(role)
                && let Some(partner) = self.take_waiting()
            {
                let (puzzle, solution) =
                    if role == Role::Puzzle { (record, partner) } else { (partner, record) };
                let boards = Boards { puzzle: Some(puzzle.boards.board), ..solution.boards };
                found.note_roles([Some(Default::default()); 2]);
                return Ok(found.put_first(Some(Record { boards, ..puzzle })));
            }
            self.leader = Some(role);
            self.hold(&record)?;
        }
        Ok(is_all && found.put_first(self.give_up_on_one()))
    }

    /// A board that cannot be read has the role that is due.
    fn role_of(&self, record: &Record) -> Option<Role> {
        let is_partner_due = self.has_seen == [true; 2] && !self.waiting.is_empty();
        record.role.or(match &record.boards.board {
            Err(_) if is_partner_due => self.leader.map(Role::other),
            Err(_) => self.leader,
            board if blanks(board) > 0 => Some(Role::Puzzle),
            _ => Some(Role::Solution),
        })
    }

    /// The first waiting board, which will get no partner.
    fn give_up_on_one(&mut self) -> Option<Record> {
        let mut record = self.take_waiting()?;
        let (Boards { board, .. }, has_pairs) = (record.boards, self.has_seen == [true; 2]);
        record.boards = match self.leader? {
            Role::Puzzle if has_pairs => {
                Boards { puzzle: Some(board), board: Err(GridError::MissingSolution) }
            }
            Role::Solution if board.is_ok() && (has_pairs || record.role.is_some()) => {
                Boards { puzzle: Some(Err(GridError::MissingPuzzle)), board }
            }
            _ => record.boards,
        };
        Some(record)
    }

    fn hold(&mut self, record: &Record) -> Result<(), Error> {
        self.budget.spend(size_of::<Waiting>() as u64)?;
        if self.waiting.back().is_none_or(|block| block.len() == BLOCK) {
            self.waiting.push_back(VecDeque::with_capacity(BLOCK));
        }
        let packed = record
            .boards
            .board
            .map(|cells| std::array::from_fn(|at| cells[at] | cells[40 + at] << 4));
        let block = self.waiting.back_mut().expect("there is a block");
        block.push_back(Waiting { packed, start: record.start, is_named: record.role.is_some() });
        Ok(())
    }

    fn take_waiting(&mut self) -> Option<Record> {
        let Waiting { packed, start, is_named } = self.waiting.front_mut()?.pop_front()?;
        if self.waiting[0].is_empty() {
            self.waiting.pop_front();
        }
        let board = packed.map(|packed| {
            let mut cells = [0; 81];
            cells[..41].copy_from_slice(&packed.map(|pair| pair & 15));
            cells[40..].copy_from_slice(&packed.map(|pair| pair >> 4));
            cells
        });
        Some(Record { role: self.leader.filter(|_| is_named), ..Record::lone(start, board) })
    }
}

impl Lists {
    #[inline]
    fn pick(&mut self, found: &mut Found, is_all: bool) -> bool {
        let unwanted = if found.wanted == Wanted::Boards { Role::Puzzle } else { Role::Solution };
        while let Some(next) = found.peek() {
            // One example between two lists does not part them.
            if next.scope != self.scope && (next.role.is_some() || self.counted <= 1) {
                if self.counted > self.handed_on {
                    return found.put_first(self.give_up_on_one());
                }
                *self = Self { scope: next.scope, ..Self::default() };
            }
            if next.scope != self.scope || next.scope == Record::NO_SCOPE {
                return true;
            }
            let role = self.role_of(next);
            if role != Some(unwanted) || self.is_filed_as_puzzle(next) {
                let is_partner = role == Some(unwanted.other());
                self.handed_on += u64::from(is_partner || unwanted == Role::Solution);
                return true;
            }
            self.counted += 1;
            self.last_counted = found.take();
        }
        is_all && self.counted > self.handed_on && found.put_first(self.give_up_on_one())
    }

    /// After a named list of puzzles, full boards are their solutions.
    fn role_of(&mut self, Record { role, boards, .. }: &Record) -> Option<Role> {
        self.has_named_puzzles |= *role == Some(Role::Puzzle);
        let is_unnamed = role.is_none() && boards.puzzle.is_none();
        if is_unnamed && boards.board.is_ok() {
            self.has_unnamed_solutions = self.has_named_puzzles && blanks(&boards.board) == 0;
        }
        role.or((is_unnamed && self.has_unnamed_solutions).then_some(Role::Solution))
    }

    /// Solved boards are often filed under "puzzles". One with a blank may be a damaged board.
    fn is_filed_as_puzzle(&self, record: &Record) -> bool {
        let is_full = record.boards.board.is_ok() && blanks(&record.boards.board) == 0;
        record.role == Some(Role::Puzzle) && is_full && self.handed_on == 0 && self.counted <= 1
    }

    /// A board that was all alone serves in either role.
    fn give_up_on_one(&mut self) -> Option<Record> {
        let is_alone = (self.counted, self.handed_on) == (1, 0);
        self.handed_on += 1;
        let last = self.last_counted?;
        Some(if is_alone { last } else { Record::lone(last.start, Err(GridError::Missing)) })
    }
}
