//! What the jobs find wrong in their inputs, and where.

use std::fmt;

use crate::error::{Error, GridError};
use crate::read::{InputSummary, Location, Place};

/// One thing that is wrong with a collection of boards.
#[derive(Debug)]
#[non_exhaustive]
pub enum Fault {
    /// A board is missing, is incomplete or breaks a rule, or a puzzle is not a proper one.
    #[non_exhaustive]
    Invalid {
        /// Where it is wrong.
        at: Location,
        /// Where it starts.
        start: Place,
        /// What is wrong.
        error: GridError,
    },
    /// A board repeats an earlier one.
    #[non_exhaustive]
    Repeat {
        /// Where it starts.
        at: Location,
        /// Where the earliest starts.
        first: Location,
        /// Whether the two are different puzzles with the very same solution.
        only_solution: bool,
        /// Whether it is the other relabelled, transposed, or with rows or columns moved.
        is_disguised: bool,
    },
    /// A record's solution is also in a [reference](crate::Source::reference), in some disguise.
    #[non_exhaustive]
    Leak {
        /// Where the record starts.
        at: Location,
        /// Where the reference first has that solution.
        first: Location,
    },
    /// An input has no records, as when the step that was to write it failed.
    #[non_exhaustive]
    Empty {
        /// The input's name.
        name: String,
    },
    /// The puzzles and their solutions are in two inputs, with different numbers of records.
    #[non_exhaustive]
    Unmatched {
        /// What was read from the puzzles' input.
        puzzles: Box<InputSummary>,
        /// What was read from the solutions' input.
        solutions: Box<InputSummary>,
        /// The first record that has no partner in the other input.
        first_alone: Location,
    },
    /// The puzzles and their solutions are in two inputs, and a pair of them differ in their `id`s. Only
    /// the first such pair is named.
    #[non_exhaustive]
    OtherId {
        /// Where the puzzle is, and its id.
        puzzle: (Location, String),
        /// The same for the solution.
        solution: (Location, String),
    },
    /// An input could not be read to its end.
    #[non_exhaustive]
    Unreadable {
        /// The input's name.
        name: String,
        /// Why.
        error: Error,
    },
}

impl Fault {
    /// How many a report keeps.
    pub(crate) const KEPT: usize = 20;

    /// Where the fault is, unless it is with a whole input.
    pub fn location(&self) -> Option<&Location> {
        match self {
            Self::Invalid { at, .. } | Self::Repeat { at, .. } | Self::Leak { at, .. } => Some(at),
            Self::Empty { .. }
            | Self::Unmatched { .. }
            | Self::OtherId { .. }
            | Self::Unreadable { .. } => None,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { at, start, error } if *start == at.place => write!(f, "{at}: {error}"),
            Self::Invalid { at, start, error } => {
                write!(f, "{at}: {error}, in the board from {start}")
            }
            Self::Repeat { at, first, is_disguised: true, .. } => {
                write!(f, "{at}: repeats {first}, as a disguised copy of it")
            }
            Self::Repeat { at, first, only_solution: false, .. } => {
                write!(f, "{at}: repeats {first}")
            }
            Self::Repeat { at, first, .. } => {
                write!(f, "{at}: repeats {first}, but only the solution repeats")
            }
            Self::Leak { at, first } => {
                write!(f, "{at}: leaks, as its solution is also at {first}")
            }
            Self::Empty { name } => write!(f, "{name} has no records"),
            Self::OtherId { puzzle: (puzzle, id), solution: (solution, other) } => {
                write!(f, "{solution} has the id {other:?}, but {puzzle} has {id:?}")
            }
            Self::Unmatched { puzzles, solutions, first_alone } => {
                let (own, other) = (solutions.records, puzzles.records);
                let records = if own == 1 { "record" } else { "records" };
                write!(
                    f,
                    "{} has {own} {records}, but {} has {other}",
                    solutions.name, puzzles.name
                )?;
                if let Some(line) = solutions.first_empty_line.filter(|_| own < other) {
                    write!(f, "; its line {line} is empty, and an empty line is no record")?;
                }
                if let Some(place) = solutions.ignored.first.filter(|_| own < other) {
                    write!(
                        f,
                        "; its {place} has no board, and was left out as a title or a footer"
                    )?;
                }
                write!(f, "; the first record with no partner is {first_alone}")
            }
            Self::Unreadable { name, error } => write!(f, "cannot read {name}: {error}"),
        }
    }
}
