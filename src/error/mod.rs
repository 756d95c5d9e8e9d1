//! Why a request to the library failed.

mod grid;

use std::{fmt, io};

pub use self::grid::{GridError, Unit};

/// Why a request could not be met.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or two settings do not go together.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidSetting {
        /// Which, and why.
        reason: String,
        /// The words of `reason` that name a setting, for a program that spells them its own way.
        settings: &'static [&'static str],
    },
    /// No grid has this number.
    #[error("no grid has rank {rank}: the last is {last}")]
    #[non_exhaustive]
    RankOutOfRange {
        /// The number asked for.
        rank: u128,
        /// The number of the last grid.
        last: u128,
    },
    /// There is not enough memory.
    #[error("not enough memory: about {} more is needed, and {}", Bytes::from(*needed), supply(*available))]
    #[non_exhaustive]
    OutOfMemory {
        /// About how many more bytes were needed.
        needed: u64,
        /// How many there were, if that is known.
        available: Option<u64>,
    },
    /// The system would not start the worker threads.
    #[error("cannot start {threads} threads: {cause}")]
    #[non_exhaustive]
    Threads {
        /// How many were needed.
        threads: usize,
        /// What the system said.
        cause: String,
    },
    /// The input is not something that boards can be read from.
    #[error("{reason}")]
    #[non_exhaustive]
    Unreadable {
        /// What is wrong with it.
        reason: String,
        /// What the caller can do about that.
        remedy: Option<Remedy>,
    },
    /// A board gave no puzzle of the kind asked for.
    #[error("board {board} of the sequence gave no such puzzle in {attempts} attempts")]
    #[non_exhaustive]
    NoPuzzle {
        /// Its place in the seed's sequence, from 0.
        board: u64,
        /// How many attempts failed.
        attempts: u32,
    },
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What would let an input be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Say which field is which, with [`Source::puzzle_column`](crate::Source::puzzle_column) or
    /// [`Source::solution_column`](crate::Source::solution_column).
    NameColumns,
    /// Put the solutions in an input of their own, for
    /// [`Verifier::verify_with_solutions`](crate::Verifier::verify_with_solutions).
    SeparateSolutions,
}

impl Error {
    /// The same error, with the name of the input that caused it.
    pub(crate) fn in_input(&self, name: &str) -> Self {
        match *self {
            Self::InvalidSetting { ref reason, settings } => {
                Self::setting(settings, format!("{reason} (in {name})"))
            }
            Self::OutOfMemory { needed, available } => Self::OutOfMemory { needed, available },
            Self::Unreadable { remedy, .. } => {
                Self::Unreadable { reason: format!("cannot read {name}: {self}"), remedy }
            }
            _ => Self::unreadable(format!("cannot read {name}: {self}")),
        }
    }

    pub(crate) fn setting(settings: &'static [&'static str], reason: impl Into<String>) -> Self {
        Self::InvalidSetting { reason: reason.into(), settings }
    }

    pub(crate) fn unreadable(reason: impl Into<String>) -> Self {
        Self::Unreadable { reason: reason.into(), remedy: None }
    }

    /// For an input that leaves in doubt which field is which.
    pub(crate) fn about_columns(reason: String) -> Self {
        Self::Unreadable { reason, remedy: Some(Remedy::NameColumns) }
    }

    pub(crate) fn threads(threads: usize, cause: impl ToString) -> Self {
        Self::Threads { threads, cause: cause.to_string() }
    }

    pub(crate) fn refused_memory(needed: u64) -> Self {
        Self::OutOfMemory { needed, available: None }
    }
}

fn supply(available: Option<u64>) -> String {
    match available {
        Some(available) => format!("{} is available", Bytes::from(available)),
        None => "the system refused it".into(),
    }
}

/// An amount of memory or disk, for people.
pub struct Bytes(pub u128);

impl From<u64> for Bytes {
    fn from(bytes: u64) -> Self {
        Self(bytes.into())
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = (self.0.max(1).ilog10() / 3).clamp(1, 6);
        let unit = ["kB", "MB", "GB", "TB", "PB", "EB"][power as usize - 1];
        let amount = self.0 as f64 / 1000_f64.powi(power as i32);
        // A large estimate has no use for tenths.
        write!(f, "{amount:.*} {unit}", usize::from(power < 5 || amount < 100.0))
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn bytes_are_printed_in_the_unit_that_fits() {
        let amounts = [0, 815_000, 163_000_000, 77_300_000_000, 163 * 10_u128.pow(18)];
        let expected = ["0.0 kB", "815.0 kB", "163.0 MB", "77.3 GB", "163 EB"];
        assert_eq!(amounts.map(|bytes| Bytes(bytes).to_string()), expected);
    }

    #[test]
    fn an_io_error_lends_its_message_and_is_not_its_own_source() {
        let error = Error::from(io::Error::other("lost"));
        assert!(error.to_string() == "lost" && error.source().is_none());
    }
}
