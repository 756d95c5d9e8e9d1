//! Why a command failed, and what to do about it.

use std::fmt;
use std::io::{self, ErrorKind};

use sudoku_mill::Error;

#[derive(Debug)]
pub enum Failure {
    /// The arguments do not go together.
    Usage(String),
    /// An output could not be written.
    Write { name: String, cause: io::Error },
    /// The library could not do the work.
    Run { cause: Error, advice: Option<&'static str> },
    /// The system had no random number to give.
    NoSeed(getrandom::Error),
    /// A benchmark found that the bytes depend on the thread count.
    OutputsDiffer { threads: [usize; 2] },
    /// A check found faults, and has shown them.
    FaultsFound,
    /// Whoever read the output has had enough, which is no fault.
    ClosedPipe,
}

impl Failure {
    pub fn writing(name: impl fmt::Display, cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Write { name: name.to_string(), cause },
        }
    }

    /// For an error of the library, with the advice to give if memory ran short.
    pub fn running(cause: Error, memory_advice: &'static str) -> Self {
        match cause {
            Error::InvalidSetting { reason, .. } => Self::Usage(reason),
            Error::OutOfMemory { .. } => Self::Run { cause, advice: Some(memory_advice) },
            Error::Threads { .. } => Self::Run { cause, advice: Some("ask for fewer with -j") },
            cause => Self::Run { cause, advice: None },
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = match self {
            Self::Usage(problem) => {
                return write!(f, "{problem}\n\nFor more information, try '--help'.");
            }
            Self::Write { name, cause } => {
                write!(f, "cannot write {name}: {cause}")?;
                advice_on(cause)
            }
            Self::Run { cause, advice } => {
                write!(f, "{cause}")?;
                *advice
            }
            Self::NoSeed(cause) => {
                write!(f, "the system gave no random seed: {cause}")?;
                Some("choose one with --seed")
            }
            Self::OutputsDiffer { threads: [a, b] } => {
                write!(f, "{a} and {b} threads gave different bytes")?;
                Some("this is a bug or a hardware fault, so do not trust this machine's output")
            }
            Self::FaultsFound => return f.write_str("faults were found"),
            Self::ClosedPipe => return f.write_str("the pipe was closed"),
        };
        advice.map_or(Ok(()), |advice| write!(f, "\n  tip: {advice}"))
    }
}

/// The same words on every system, for a folder where a file is wanted.
pub fn is_a_folder() -> io::Error {
    io::Error::new(ErrorKind::IsADirectory, "it is a folder")
}

fn advice_on(cause: &io::Error) -> Option<&'static str> {
    Some(match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            "create the folder, or choose another path"
        }
        ErrorKind::IsADirectory => "give the name of a file in it",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "the file and its folder must both be writable; or choose another path"
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            "free some space, choose another disk, or ask for fewer boards"
        }
        ErrorKind::FileTooLarge => {
            "raise the limit on file size (ulimit -f), or make several files with --skip"
        }
        _ => return None,
    })
}
