//! Why a command failed, and what to do about it.

use std::fmt;
use std::io::{self, ErrorKind};

use sudoku_mill::Error;

use super::findings;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The arguments do not go together.
    #[error("{0}\n\nFor more information, try '--help'.")]
    Usage(String),
    /// An output could not be written.
    #[error("cannot write {name}: {cause}{}", tip(advice_on(cause)))]
    Write { name: String, cause: io::Error },
    /// The library could not do the work.
    #[error("{cause}{}", tip(advice.as_deref()))]
    Run { cause: Error, advice: Option<String> },
    /// The system had no random number to give.
    #[error("the system gave no random seed: {0}\n  tip: choose one with --seed")]
    NoSeed(getrandom::Error),
    /// A benchmark found that the bytes depend on the thread count.
    #[error(
        "{0} and {1} threads gave different bytes\n  \
         tip: this is a bug or a hardware fault, so do not trust this machine's output"
    )]
    OutputsDiffer(usize, usize),
    /// A check found faults, and has shown them.
    #[error("faults were found")]
    FaultsFound,
    /// The output is complete, but some records of the input have faults. They have been shown.
    #[error("some records have faults")]
    FaultyRecords,
    /// Whoever read the output has had enough, which is no fault.
    #[error("the pipe was closed")]
    ClosedPipe,
}

impl Failure {
    pub fn writing(name: impl fmt::Display, cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Write { name: name.to_string(), cause },
        }
    }

    /// For the estimate of memory that a command with `--force` makes before it starts.
    pub fn forcible(mut self) -> Self {
        if let Self::Run { cause: Error::OutOfMemory { .. }, advice: Some(advice) } = &mut self {
            *advice += "; --force skips this check, which leaves out swap";
        }
        self
    }

    /// Gives a run that failed this advice, unless it has some.
    pub fn with_advice(mut self, more: Option<String>) -> Self {
        if let Self::Run { advice: advice @ None, .. } = &mut self {
            *advice = more;
        }
        self
    }

    /// For an error of the library, with the advice to give if memory ran short.
    pub fn running(cause: Error, memory_advice: &str) -> Self {
        match cause {
            Error::InvalidSetting { .. } => {
                Self::Usage(cause.spelled(|setting| format!("--{}", setting.replace('_', "-"))))
            }
            Error::OutOfMemory { .. } => Self::Run { cause, advice: Some(memory_advice.into()) },
            Error::Threads { .. } => {
                Self::Run { cause, advice: Some("ask for fewer with -j".into()) }
            }
            Error::NoPuzzle { .. } => {
                Self::Run { cause, advice: Some("ask for other --clues, or another --seed".into()) }
            }
            cause => Self::Run { advice: findings::advice_on(&cause).map(String::from), cause },
        }
    }
}

fn tip(advice: Option<&str>) -> String {
    advice.map(|advice| format!("\n  tip: {advice}")).unwrap_or_default()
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
