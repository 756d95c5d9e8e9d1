//! What is wrong with an input, and where.

use std::fmt;

use super::Origin;
use crate::error::{Error, GridError};
use crate::format::read::Place;

/// A place in a named input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The input's name.
    pub name: String,
    /// The place in it.
    pub place: Place,
}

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

    pub(crate) fn invalid(origin: &Origin, start: Place, place: Place, error: GridError) -> Self {
        Self::Invalid { at: origin.locate(place), start, error }
    }

    /// Where the fault is, unless it is with a whole input.
    pub fn location(&self) -> Option<&Location> {
        match self {
            Self::Invalid { at, .. } | Self::Repeat { at, .. } => Some(at),
            Self::Unreadable { .. } => None,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.name, self.place)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { at, start, error } if *start == at.place => write!(f, "{at}: {error}"),
            Self::Invalid { at, start, error } => {
                write!(f, "{at}: {error}, in the board from {start}")
            }
            Self::Repeat { at, first, only_solution: false } => write!(f, "{at}: repeats {first}"),
            Self::Repeat { at, first, .. } => {
                write!(f, "{at}: repeats {first}, but only the solution repeats")
            }
            Self::Unreadable { name, error } => write!(f, "cannot read {name}: {error}"),
        }
    }
}
