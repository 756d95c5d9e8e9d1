//! A file that is written under no name, or a hidden one, and renamed when it is complete.
//!
//! Linux can make a file with no name, which even SIGKILL cannot leave behind. Other systems, and
//! some file systems, get a hidden name that is removed on a failure or a signal.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sudoku_mill::internals::Bytes;
use tempfile::{NamedTempFile, TempPath};

use super::system;
use crate::cli::signals;

pub struct TempFile {
    destination: PathBuf,
    /// Dropping it removes the file.
    hidden_name: Option<TempPath>,
}

impl TempFile {
    /// `destination` is an absolute path, and `old` the file that is there.
    pub fn create(
        destination: &Path,
        old: Option<&Metadata>,
        bytes: u128,
    ) -> io::Result<(File, Self)> {
        if old.is_some() {
            // A rename would replace a read-only file without a word.
            File::options().write(true).open(destination)?;
        }
        let (file, temp_file) = match system::create_unnamed(folder_of(destination)) {
            Some(file) => (file, Self { destination: destination.into(), hidden_name: None }),
            None => Self::create_hidden(destination)?,
        };
        if let Some(old) = old {
            system::copy_owner(&file, old);
            // File systems that have no permissions refuse this.
            let _ = file.set_permissions(old.permissions());
        }
        reserve(&file, bytes)?;
        Ok((file, temp_file))
    }

    fn create_hidden(destination: &Path) -> io::Result<(File, Self)> {
        let mut temporary_files = signals::hold();
        let (file, name) = hide_beside(destination, |name| File::create_new(name))?.into_parts();
        temporary_files.push(name.to_path_buf());
        Ok((file, Self { destination: destination.into(), hidden_name: Some(name) }))
    }

    /// Signals must be held: an unnamed file has a hidden name for a moment, as a link cannot
    /// replace a file.
    pub fn commit(self, file: File) -> io::Result<()> {
        let name = match self.hidden_name {
            // On Linux this is mostly a network file system, which reports a full disk only now.
            Some(name) if cfg!(target_os = "linux") => file.sync_data().map(|()| name)?,
            Some(name) => name,
            None => {
                hide_beside(&self.destination, |name| system::link(&file, name))?.into_temp_path()
            }
        };
        drop(file);
        Ok(name.persist(&self.destination)?)
    }
}

fn folder_of(destination: &Path) -> &Path {
    destination.parent().unwrap_or(destination)
}

/// Has `make` put a file under an unused hidden name, in the destination's folder.
fn hide_beside<T>(
    destination: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".sudoku-mill-").suffix(".tmp").make_in(folder_of(destination), make)
}

/// Fails now if the bytes will not fit. Allocating ahead also makes writing and renaming faster.
fn reserve(file: &File, bytes: u128) -> io::Result<()> {
    let bytes = u64::try_from(bytes).unwrap_or(u64::MAX);
    match system::free_space(file) {
        Some(free) if free < bytes => {
            let (needed, free) = (Bytes::from(bytes), Bytes::from(free));
            let problem = format!("not enough disk space: it needs {needed}, and {free} is free");
            Err(io::Error::new(ErrorKind::StorageFull, problem))
        }
        _ if bytes == 0 => Ok(()),
        _ => system::allocate(file, bytes),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    /// Stages "new" over "old" in both ways, ends as told, and gives what the file holds after.
    fn outcomes(end: fn(File, TempFile)) -> [String; 2] {
        let preferred = |destination: &Path| TempFile::create(destination, None, 3);
        [preferred, TempFile::create_hidden].map(|create| {
            let folder = tempfile::tempdir().unwrap();
            let destination = folder.path().join("boards");
            fs::write(&destination, "old").unwrap();
            let _ = std::panic::catch_unwind(|| {
                let (mut file, temp_file) = create(&destination).unwrap();
                file.write_all(b"new").unwrap();
                end(file, temp_file);
            });
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a temporary file is left");
            fs::read_to_string(destination).unwrap()
        })
    }

    #[test]
    fn a_commit_replaces_the_old_file() {
        assert_eq!(outcomes(|file, temp_file| temp_file.commit(file).unwrap()), ["new"; 2]);
    }

    #[test]
    fn a_failure_or_a_panic_leaves_the_old_file() {
        assert_eq!(outcomes(|_, _| {}), ["old"; 2]);
        assert_eq!(outcomes(|_, _| panic!("planned")), ["old"; 2]);
    }

    #[test]
    fn a_hidden_name_is_listed_for_removal_on_a_signal() {
        let folder = tempfile::tempdir().unwrap();
        let _temp_file = TempFile::create_hidden(&folder.path().join("boards")).unwrap();
        let on_disk = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
        assert!(signals::hold().contains(&on_disk));
    }
}
