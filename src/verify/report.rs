//! What a check found.

use std::fmt;

use crate::board::rules::GridError;
use crate::error::Error;
use crate::format::read::{Entry, Place};
use crate::verify::bias::Stats;

/// What a [`Verifier`](crate::Verifier) found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Everything that looked like a board, valid or not.
    pub boards: u64,
    /// The boards that are incomplete or break a rule.
    pub invalid: u64,
    /// The valid boards that repeat an earlier one.
    pub duplicates: u64,
    /// The inputs that could not be read to their end.
    pub unreadable: u64,
    /// The lines of text that were passed over, such as titles. They are no fault.
    pub ignored: u64,
    /// Where the first of those is.
    pub first_ignored: Option<Location>,
    /// The records with a puzzle that was not checked as one.
    pub unchecked_puzzles: u64,
    /// The first 20 faults in the order of the input, and every unreadable input after those.
    pub faults: Vec<Fault>,
    /// The bias of the valid boards, if it was asked for and there are any.
    pub stats: Option<Stats>,
}

impl Report {
    pub(super) const FAULTS_KEPT: usize = 20;

    /// Whether there is no fault. Bias is not one.
    pub fn is_ok(&self) -> bool {
        self.faults.is_empty()
    }
}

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
    /// A board is incomplete or breaks a rule.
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

impl Fault {
    pub(super) fn invalid(name: &str, entry: &Entry) -> Option<Self> {
        let at = Location { name: name.into(), place: entry.place };
        entry.board.err().map(|error| Self::Invalid { at, start: entry.start, error })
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
