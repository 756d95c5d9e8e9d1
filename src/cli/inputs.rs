//! The files that a command reads, behind a progress bar.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;
use sudoku_mill::{Source, internals};

use super::args::options::Reading;
use super::args::tips;
use super::messages::failure::Failure;
use super::messages::progress::Bar;
use super::messages::say;
use super::output::digest::{Digest, Hasher};
use super::output::file::Target;
use super::system::allocator;
use super::system::pipes::{Blocking, Gathering};

/// What messages call `-`.
pub const STDIN: &str = "standard input";

/// The bar is wiped when it is dropped.
pub struct Inputs {
    paths: Vec<PathBuf>,
    reading: Reading,
    bar: Bar,
    /// If digests are wanted, those of the inputs that have been closed, by their numbers.
    digests: Option<Mutex<BTreeMap<usize, io::Result<Digest>>>>,
}

/// One input that is being read.
struct Tracked<'a> {
    reader: Box<dyn Read + Send>,
    inputs: &'a Inputs,
    number: usize,
    hasher: Option<Hasher>,
    /// For a file, whose rest can be read without waiting: a handle on it, and where that rest starts.
    rest: Option<(File, u64)>,
}

/// The paths, with the Parquet parts of each folder in its place. A folder with none stays, and is
/// refused when it is opened.
pub fn with_parts(paths: &[PathBuf], keeps_empty_parts: bool) -> Vec<PathBuf> {
    let parts =
        |path: &PathBuf| match (path.is_dir() && !is_stdin(path)).then(|| Source::parts_in(path)) {
            Some(Ok(parts)) if keeps_empty_parts => parts,
            Some(Ok(parts)) => internals::without_empty_parts(parts),
            _ => vec![path.clone()],
        };
    paths.iter().flat_map(parts).collect()
}

impl Inputs {
    /// `-` is standard input.
    pub fn new(paths: Vec<PathBuf>, reading: &Reading) -> Result<Self, Failure> {
        if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
            return Err(Failure::Usage("standard input (-) can be read only once".into()));
        }
        Ok(Self { paths, reading: reading.clone(), bar: Bar::of_bytes(true, None), digests: None })
    }

    /// Call it once nothing more can be refused.
    pub fn start(&mut self, hides_bar: bool, wants_digests: bool) {
        let is_typed = self.paths.iter().any(|path| is_stdin(path)) && io::stdin().is_terminal();
        if is_typed {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            say(format_args!("Waiting for standard input: type or paste, then press {end}."));
        }
        self.bar =
            Bar::of_bytes(hides_bar || is_typed, self.paths.iter().map(|path| size(path)).sum());
        self.digests = wants_digests.then(Mutex::default);
        allocator::keep_freed_memory();
    }

    /// The name of the input that is this very file, if one is.
    pub fn name_of(&self, target: &Target) -> Option<String> {
        let handle = |path: &Path| match is_stdin(path) {
            true => {
                stdin_handle().ok().filter(is_file).and_then(|file| Handle::from_file(file).ok())
            }
            false => path.is_file().then(|| Handle::from_path(path).ok())?,
        };
        let is_target = |path: &&PathBuf| handle(path).is_some_and(|input| target.is(&input));
        self.paths.iter().find(is_target).map(|path| name(path))
    }

    /// How much has been read, from 0 to 1. It is 1 if the sizes are not known.
    pub fn share_read(&self) -> f64 {
        self.bar.share_done()
    }

    /// For an input that could not be read, what may have been meant.
    pub fn tip(&self, command: &str) -> Option<String> {
        self.paths.iter().find_map(|path| tips::on_file(path, command))
    }

    /// Each one's name, and the result of opening it with the columns that were named.
    pub fn open_all(&self) -> impl Iterator<Item = (String, io::Result<Source<'_>>)> + Send {
        (0..self.paths.len()).map(|number| self.open(number, &self.reading))
    }

    /// The same for the one with this number.
    pub fn open(&self, number: usize, reading: &Reading) -> (String, io::Result<Source<'_>>) {
        let path = &self.paths[number];
        let source = if path.is_dir() && !is_stdin(path) {
            Source::from_path(path)
        } else {
            self.track(number)
        };
        let with_columns = |source| {
            let source = reading.puzzle_column.iter().fold(source, Source::puzzle_column);
            reading.solution_column.iter().fold(source, Source::solution_column)
        };
        (name(path), source.map(with_columns))
    }

    fn track(&self, number: usize) -> io::Result<Source<'_>> {
        let path = &self.paths[number];
        let mut file = if is_stdin(path) { stdin_handle()? } else { File::open(path)? };
        let hasher = self.digests.is_some().then(Hasher::new).transpose()?;
        let (reader, rest): (Box<dyn Read + Send>, _) = match is_file(&file) {
            true => {
                (Box::new(file.try_clone()?), Some((file.try_clone()?, file.stream_position()?)))
            }
            false => (Box::new(Gathering::new(Blocking(file.try_clone()?))), None),
        };
        let tracked = Tracked { reader, inputs: self, number, hasher, rest };
        Ok(Source::from(tracked).file(file).parquet_progress(self.bar.advancer()))
    }

    /// Each one's name as it was typed, and its digest, once all have been read.
    pub fn digests(&self) -> Vec<(String, io::Result<Digest>)> {
        let Some(digests) = &self.digests else { return Vec::new() };
        let mut digests = digests.lock().unwrap_or_else(PoisonError::into_inner);
        let named = |(number, path): (usize, &PathBuf)| {
            let digest = digests.remove(&number).unwrap_or(Err(io::ErrorKind::NotFound.into()));
            (path.to_string_lossy().into(), digest)
        };
        self.paths.iter().enumerate().map(named).collect()
    }
}

impl Read for Tracked<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(bytes)?;
        self.inputs.bar.advance(length as u64);
        self.rest.iter_mut().for_each(|(_, start)| *start += length as u64);
        self.hasher.iter_mut().try_for_each(|hasher| hasher.write_all(&bytes[..length]))?;
        Ok(length)
    }
}

impl Drop for Tracked<'_> {
    fn drop(&mut self) {
        let Some((mut hasher, digests)) = self.hasher.take().zip(self.inputs.digests.as_ref())
        else {
            return;
        };
        // Parquet is read through the other handle, so most of it has not come by here. On Windows that
        // also moves the position that all the handles share.
        let rest = self.rest.take().map_or(Ok(0), |(mut file, start)| {
            file.seek(SeekFrom::Start(start))?;
            io::copy(&mut io::BufReader::with_capacity(1 << 18, file), &mut hasher)
        });
        let digest = rest.map(|_| hasher.finish());
        digests.lock().unwrap_or_else(PoisonError::into_inner).insert(self.number, digest);
    }
}

fn is_file(file: &File) -> bool {
    internals::length_on_disk(file).is_some()
}

fn name(path: &Path) -> String {
    if is_stdin(path) { STDIN.into() } else { path.to_string_lossy().into() }
}

/// Whether a pipe or a file was given to this process as its standard input.
pub fn has_piped_stdin() -> bool {
    #[cfg(unix)]
    return stdin_handle().and_then(|stdin| stdin.metadata()).is_ok_and(|stdin| {
        use std::os::unix::fs::FileTypeExt;
        stdin.is_file() || stdin.file_type().is_fifo() || stdin.file_type().is_socket()
    });
    #[cfg(windows)]
    return stdin_handle().is_ok_and(|stdin| {
        winapi_util::file::typ(&stdin).is_ok_and(|kind| kind.is_disk() || kind.is_pipe())
    });
}

fn stdin_handle() -> io::Result<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().map(File::from);
    #[cfg(windows)]
    return std::os::windows::io::AsHandle::as_handle(&io::stdin())
        .try_clone_to_owned()
        .map(File::from);
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(|file| file.is_file() && !is_stdin(path)).map(|file| file.len())
}
