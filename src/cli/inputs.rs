//! The files that a command reads, behind a progress bar.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use sudoku_mill::Fault;

use super::failure::is_a_folder;
use super::numbers::counted;
use super::progress::Bar;
use super::{Failure, say};

/// The bar is wiped when it is dropped.
pub struct Inputs<'a> {
    paths: &'a [PathBuf],
    bar: Bar,
}

impl<'a> Inputs<'a> {
    /// `-` is standard input.
    pub fn new(paths: &'a [PathBuf], hides_bar: bool) -> Result<Self, Failure> {
        let from_stdin = paths.iter().filter(|path| is_stdin(path)).count();
        if from_stdin > 1 {
            return Err(Failure::Usage("standard input (-) can be read only once".into()));
        }
        let is_typed = from_stdin > 0 && io::stdin().is_terminal();
        if is_typed {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            say(format_args!("Waiting for standard input: type or paste, then press {end}."));
        }
        Ok(Self {
            paths,
            bar: Bar::of_bytes(hides_bar || is_typed, paths.iter().map(|path| size(path)).sum()),
        })
    }

    /// Each one's name, and the result of opening it.
    pub fn open(
        &self,
    ) -> impl Iterator<Item = (Cow<'a, str>, io::Result<impl Read + Send>)> + Send {
        self.paths.iter().map(|path| {
            let name =
                if is_stdin(path) { "standard input".into() } else { path.to_string_lossy() };
            (name, open(path).map(|source| self.bar.track(source)))
        })
    }
}

/// Shows the faults that a report has kept, and says how many more it counted.
pub fn show_faults(faults: &[Fault], in_all: u64) {
    faults.iter().for_each(say);
    if let unshown @ 1.. = in_all - faults.len() as u64 {
        say(format_args!("... and {}", counted(unshown, "more fault")));
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(|file| file.is_file() && !is_stdin(path)).map(|file| file.len())
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    match path {
        _ if is_stdin(path) => Ok(Box::new(io::stdin())),
        _ if path.is_dir() => Err(is_a_folder()),
        _ => Ok(Box::new(File::open(path)?)),
    }
}
