//! Why a request to the library failed.

use std::{fmt, io};

/// Why a request could not be met.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or two settings do not go together.
    #[non_exhaustive]
    InvalidSetting {
        /// Which, and why.
        reason: String,
    },
    /// No grid has this number.
    #[non_exhaustive]
    RankOutOfRange {
        /// The number asked for.
        rank: u128,
        /// The number of the last grid.
        last: u128,
    },
    /// There is not enough memory.
    #[non_exhaustive]
    OutOfMemory {
        /// About how many more bytes were needed.
        needed: u64,
        /// How many there were, if that is known.
        available: Option<u64>,
    },
    /// The system would not start the worker threads.
    #[non_exhaustive]
    Threads {
        /// How many were needed.
        threads: usize,
        /// What the system said.
        cause: String,
    },
    /// The input is not something that boards can be read from.
    #[non_exhaustive]
    Unreadable {
        /// What is wrong with it.
        reason: String,
    },
    /// Reading or writing failed.
    Io(io::Error),
}

impl Error {
    pub(crate) fn setting(reason: impl Into<String>) -> Self {
        Self::InvalidSetting { reason: reason.into() }
    }

    pub(crate) fn unreadable(reason: impl Into<String>) -> Self {
        Self::Unreadable { reason: reason.into() }
    }

    pub(crate) fn refused_memory(needed: u64) -> Self {
        Self::OutOfMemory { needed, available: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidSetting { reason } | Self::Unreadable { reason } => f.write_str(reason),
            Self::RankOutOfRange { rank, last } => {
                write!(f, "no grid has rank {rank}: the last is {last}")
            }
            Self::OutOfMemory { needed, available } => {
                write!(f, "not enough memory: about {} more is needed", Bytes(*needed))?;
                match available {
                    Some(available) => write!(f, ", and {} is available", Bytes(*available)),
                    None => write!(f, ", and the system refused it"),
                }
            }
            Self::Threads { threads, cause } => {
                write!(f, "cannot start {threads} threads: {cause}")
            }
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            // The message is the inner error's, so its source comes next.
            Self::Io(error) => error.source(),
            _ => None,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// An amount of memory, for people.
struct Bytes(u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut units = [(1e12, "TB"), (1e9, "GB")].into_iter();
        let (size, unit) = units.find(|(size, _)| self.0 as f64 >= *size).unwrap_or((1e6, "MB"));
        write!(f, "{:.1} {unit}", self.0 as f64 / size)
    }
}
