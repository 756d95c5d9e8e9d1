//! The files that a command reads, behind a progress bar.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use sudoku_mill::{Fault, InputSummary};

use super::failure::is_a_folder;
use super::numbers::{counted, grouped};
use super::output::Output;
use super::patient::Patient;
use super::progress::Bar;
use super::{Failure, say, tips};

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

    /// A run that read what it writes would go on until the disk was full.
    pub fn check_apart_from(&self, output: &Output) -> Result<(), Failure> {
        let metadata = |path: &PathBuf| {
            fs::metadata(if is_stdin(path) { Path::new("/dev/stdin") } else { path })
        };
        let is_output =
            |path: &&PathBuf| metadata(path).is_ok_and(|input| output.writes_into(&input));
        let Some(path) = self.paths.iter().find(is_output) else { return Ok(()) };
        Err(Failure::Usage(format!(
            "{} and {output} are the same file, so the run would read its own results\n  \
             tip: to replace a file with its results, use -o FILE",
            name(path)
        )))
    }

    /// How much has been read, from 0 to 1. It is 1 if the sizes are not known.
    pub fn share_read(&self) -> f64 {
        self.bar.share_done()
    }

    /// For an input that could not be read, what may have been meant.
    pub fn tip(&self, command: &str) -> Option<String> {
        self.paths.iter().find_map(|path| tips::on_file(path, command))
    }

    /// Each one's name, and the result of opening it.
    pub fn open(
        &self,
    ) -> impl Iterator<Item = (Cow<'a, str>, io::Result<impl Read + Send>)> + Send {
        self.paths.iter().map(|path| (name(path), open(path).map(|source| self.bar.track(source))))
    }
}

/// Shows the faults that a report has kept, and says how many more it counted.
pub fn show_faults(faults: &[Fault], in_all: u64) {
    faults.iter().map(message).for_each(say);
    if let unshown @ 1.. = in_all - faults.len() as u64 {
        say(format_args!("... and {}", counted(unshown, "more fault")));
    }
}

/// A fault in words, with the flag that would allow it.
pub fn message(fault: &Fault) -> String {
    match fault {
        Fault::Repeat { only_solution: true, .. } => {
            format!("{fault} (--shared-solutions allows that)")
        }
        _ => fault.to_string(),
    }
}

/// Says what was read from the first inputs, and from any that had extra boards.
pub fn show_summaries(inputs: &[InputSummary]) {
    const SHOWN: usize = 5;
    let mut unshown = 0;
    for (number, input) in inputs.iter().enumerate() {
        if number < SHOWN || input.extras > 0 { say(summary(input)) } else { unshown += 1 }
    }
    if unshown > 0 {
        say(format_args!("... and {}", counted(unshown, "more file")));
    }
}

fn summary(input: &InputSummary) -> String {
    let named = |what: &str, name: &str| {
        if name.is_empty() { what.into() } else { format!("{what} {name:?}") }
    };
    let fields = [("puzzle", &input.puzzle_field), ("solution", &input.solution_field)];
    let fields =
        Vec::from_iter(fields.iter().filter_map(|(role, name)| Some(named(role, name.as_ref()?))));
    let plural = if input.records == 1 { "" } else { "s" };
    let mut line = format!("{}: {} record{plural}", input.name, grouped(input.records));
    if !fields.is_empty() {
        line += &format!(" ({})", fields.join(", "));
    }
    if let Some((name, place)) = &input.first_extra {
        let (extras, first) = (counted(input.extras, "extra board"), named("the first", name));
        line += &format!("; {extras} not checked, {first} at {place}");
    }
    line
}

fn name(path: &Path) -> Cow<'_, str> {
    if is_stdin(path) { "standard input".into() } else { path.to_string_lossy() }
}

/// Whether something was piped or redirected to this process.
pub fn has_piped_stdin() -> bool {
    #[cfg(unix)]
    return fs::metadata("/dev/stdin").is_ok_and(|stdin| {
        use std::os::unix::fs::FileTypeExt;
        stdin.is_file() || stdin.file_type().is_fifo() || stdin.file_type().is_socket()
    });
    #[cfg(not(unix))]
    return !io::stdin().is_terminal();
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(|file| file.is_file() && !is_stdin(path)).map(|file| file.len())
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    match path {
        _ if is_stdin(path) => Ok(Box::new(Patient(io::stdin()))),
        _ if path.is_dir() => Err(is_a_folder()),
        _ => Ok(Box::new(File::open(path)?)),
    }
}
