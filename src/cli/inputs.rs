//! The files that a command reads, behind a progress bar.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;
use sudoku_mill::Source;

use super::blocking::{Blocking, Gathering};
use super::digest::{Digest, Hasher};
use super::failure::is_a_folder;
use super::options::Reading;
use super::output::Target;
use super::progress::Bar;
use super::{Failure, allocator, say, tips};

/// The bar is wiped when it is dropped.
pub struct Inputs {
    paths: Vec<PathBuf>,
    reading: Reading,
    bar: Bar,
    /// If digests are wanted, those of the inputs that have been closed.
    digests: Option<Mutex<Vec<io::Result<Digest>>>>,
}

/// One input that is being read.
struct Tracked<'a> {
    reader: Box<dyn Read + Send>,
    inputs: &'a Inputs,
    hasher: Option<Hasher>,
    /// Whether it is a file, whose rest can be read without waiting.
    is_file: bool,
}

impl Inputs {
    /// `-` is standard input.
    pub fn new(paths: &[PathBuf], reading: &Reading) -> Result<Self, Failure> {
        if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
            return Err(Failure::Usage("standard input (-) can be read only once".into()));
        }
        Ok(Self {
            paths: paths.into(),
            reading: reading.clone(),
            bar: Bar::of_bytes(true, None),
            digests: None,
        })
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
        self.paths.iter().map(|path| self.open(path, &self.reading))
    }

    pub fn open(&self, path: &Path, reading: &Reading) -> (String, io::Result<Source<'_>>) {
        let open = || {
            let (reader, handle): (Box<dyn Read + Send>, _) = match path {
                _ if is_stdin(path) => {
                    (Box::new(Gathering::new(Blocking(stdin_handle()?))), stdin_handle()?)
                }
                _ if path.is_dir() => return Err(is_a_folder()),
                _ => File::open(path)
                    .and_then(|file| Ok((file.try_clone()?, file)))
                    .map(|(handle, file)| (Box::new(file) as _, handle))?,
            };
            let hasher = self.digests.is_some().then(Hasher::new).transpose()?;
            let source =
                Source::from(Tracked { reader, inputs: self, hasher, is_file: is_file(&handle) });
            let source =
                reading.puzzle_column.iter().fold(source.file(handle), Source::puzzle_column);
            Ok(reading.solution_column.iter().fold(source, Source::solution_column))
        };
        (name(path), open())
    }

    /// Each one's name as it was typed, and its digest, once all have been read.
    pub fn digests(&self) -> Result<Vec<(String, Digest)>, Failure> {
        let digests = self.digests.iter().flat_map(|all| {
            std::mem::take(&mut *all.lock().unwrap_or_else(PoisonError::into_inner))
        });
        let named = self
            .paths
            .iter()
            .zip(digests)
            .map(|(path, digest)| Ok((path.to_string_lossy().into(), digest?)));
        named
            .collect::<io::Result<_>>()
            .map_err(|cause| Failure::Run { cause: cause.into(), advice: None })
    }
}

impl Read for Tracked<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(bytes)?;
        self.inputs.bar.advance(length as u64);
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
        // Parquet is read through the other handle, so most of it has not come by here.
        let rest = if self.is_file { io::copy(&mut self.reader, &mut hasher) } else { Ok(0) };
        digests.lock().unwrap_or_else(PoisonError::into_inner).push(rest.map(|_| hasher.finish()));
    }
}

/// On Windows a pipe or a console has no metadata.
fn is_file(file: &File) -> bool {
    file.metadata().is_ok_and(|file| file.is_file())
}

fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.to_string_lossy().into() }
}

/// Whether a pipe or a file was given to this process as its standard input.
pub fn has_piped_stdin() -> bool {
    #[cfg(unix)]
    return stdin_handle().and_then(|stdin| stdin.metadata()).is_ok_and(|stdin| {
        use std::os::unix::fs::FileTypeExt;
        stdin.is_file() || stdin.file_type().is_fifo() || stdin.file_type().is_socket()
    });
    #[cfg(not(unix))]
    return !io::stdin().is_terminal();
}

fn stdin_handle() -> io::Result<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().map(File::from);
    #[cfg(not(unix))]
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
