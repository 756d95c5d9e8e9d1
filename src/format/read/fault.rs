//! What is wrong with an input, and where.

use std::fmt;

use super::Place;
use super::inputs::Origin;
use crate::board::rules::GridError;
use crate::error::Error;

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

impl Origin {
    pub(crate) fn locate(&self, place: Place) -> Location {
        Location { name: self.name.to_string(), place }
    }

    /// Adds the lines that were passed over to a report's count, and notes the first.
    pub(crate) fn add_ignored(&self, lines: &mut u64, first: &mut Option<Location>) {
        *lines += self.ignored.lines;
        *first = first.take().or(self.ignored.first.map(|place| self.locate(place)));
    }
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
            Self::Repeat { at, first } => write!(f, "{at}: repeats {first}"),
            Self::Unreadable { name, error } => write!(f, "cannot read {name}: {error}"),
        }
    }
}
