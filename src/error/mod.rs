//! Why a request to the library failed.

mod grid;

use std::{fmt, io};

pub use self::grid::{GridError, Unit};

/// Makes an [`Error::InvalidSetting`] of texts, as `format!` takes them, and of the settings that stand
/// between them: `invalid!("" [skip] " may be at most {most}")`.
macro_rules! invalid {
    ($first:literal $([$setting:ident] $text:literal)*) => {
        $crate::error::Error::setting(
            &[$(stringify!($setting)),*],
            vec![format!($first), $(format!($text)),*],
        )
    };
}
pub(crate) use invalid;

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
        /// The settings that `reason` names, in its order. See [`Error::spelled`].
        settings: &'static [&'static str],
        /// The text of `reason` before, between and after those.
        texts: Vec<String>,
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
        /// The error of the system or of the reader, if that is the cause. See [`Error::io_kind`].
        #[source]
        cause: Option<io::Error>,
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
    /// The kind of the I/O error behind it, such as `NotFound` for an input that could not be opened.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match self {
            Self::Io(cause) | Self::Unreadable { cause: Some(cause), .. } => Some(cause.kind()),
            _ => None,
        }
    }

    /// Its message, with each setting that it names spelled in the caller's own way.
    ///
    /// ```
    /// let error = sudoku_mill::Solver::new().limit(1).check().unwrap_err();
    /// assert!(error.to_string().starts_with("limit must be"));
    /// assert!(error.spelled(|setting| format!("--{setting}")).starts_with("--limit must be"));
    /// ```
    pub fn spelled(&self, spell: impl Fn(&str) -> String) -> String {
        match self {
            Self::InvalidSetting { settings, texts, .. } => interleave(texts, settings, spell),
            _ => self.to_string(),
        }
    }

    /// The same error, with the name of the input that caused it.
    pub(crate) fn in_input(&self, name: &str) -> Self {
        let remedy = match *self {
            Self::InvalidSetting { settings, ref texts, .. } => {
                let mut texts = texts.clone();
                texts[settings.len()] += &format!(" (in {name})");
                return Self::setting(settings, texts);
            }
            Self::OutOfMemory { needed, available } => {
                return Self::OutOfMemory { needed, available };
            }
            Self::Unreadable { remedy, .. } => remedy,
            _ => None,
        };
        let cause = self.io_kind().map(|kind| io::Error::new(kind, self.to_string()));
        Self::Unreadable { reason: format!("cannot read {name}: {self}"), remedy, cause }
    }

    /// There is one text more than there are settings. [`invalid`] is the short way to call this.
    pub(crate) fn setting(settings: &'static [&'static str], texts: Vec<String>) -> Self {
        let reason = interleave(&texts, settings, |setting| setting.into());
        Self::InvalidSetting { reason, settings, texts }
    }

    pub(crate) fn unreadable(reason: impl Into<String>) -> Self {
        Self::Unreadable { reason: reason.into(), remedy: None, cause: None }
    }

    pub(crate) fn with_remedy(reason: String, remedy: Remedy) -> Self {
        Self::Unreadable { reason, remedy: Some(remedy), cause: None }
    }

    /// For an input that leaves in doubt which field is which.
    pub(crate) fn about_columns(reason: String) -> Self {
        Self::with_remedy(reason, Remedy::NameColumns)
    }

    pub(crate) fn threads(threads: usize, cause: impl ToString) -> Self {
        Self::Threads { threads, cause: cause.to_string() }
    }

    pub(crate) fn refused_memory(needed: u64) -> Self {
        Self::OutOfMemory { needed, available: None }
    }
}

fn interleave(texts: &[String], settings: &[&str], spell: impl Fn(&str) -> String) -> String {
    let rest = settings.iter().zip(&texts[1..]).map(|(setting, text)| spell(setting) + text);
    texts[0].clone() + &String::from_iter(rest)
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
