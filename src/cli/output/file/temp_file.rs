//! A file that is written under no name, or a hidden one, and renamed when it is complete.
//!
//! Linux can make a file with no name, which even SIGKILL cannot leave behind. Other systems, and
//! some file systems, get a hidden name that is removed on a failure or a signal.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sudoku_mill::internals::Bytes;
use tempfile::TempPath;

use super::{Durability, access, system};
use crate::cli::system::signals;

pub struct TempFile {
    destination: PathBuf,
    /// Dropping it removes the file.
    hidden_name: Option<TempPath>,
    /// Opened early, as a folder that can be written may not be readable.
    folder_to_sync: Option<File>,
}

/// A closed file that waits under a hidden name.
pub struct Finished(TempFile);

/// What stood at a destination: a second name for it, or why it has none.
pub struct Old(io::Result<TempPath>);

impl TempFile {
    /// `destination` is an absolute path, and `old` the file that is there.
    pub fn create(
        destination: &Path,
        old: Option<&Metadata>,
        durability: Durability,
    ) -> io::Result<(File, Self)> {
        let folder = folder_of(destination);
        if old.is_some() {
            // A rename would replace a read-only file without a word.
            system::check_writable(destination)?;
        }
        system::check_renaming(folder, old.map(|old| (destination, old)))?;
        let folder_to_sync = (durability == Durability::WithName && cfg!(unix))
            .then(|| File::open(folder))
            .transpose()?;
        // Until it has the old file's rights, nobody else may open it.
        let mode = if old.is_some() { 0o600 } else { 0o666 };
        let (file, hidden_name) = match system::create_unnamed(folder, mode) {
            Some(file) => (file, None),
            None => hide_beside(destination, |name| system::create_new(name, mode))
                .map(|(file, name)| (file, Some(name)))?,
        };
        if let Some(old) = old {
            access::copy(destination, old, &file);
        }
        Ok((file, Self { destination: destination.into(), hidden_name, folder_to_sync }))
    }

    /// Fails now if the bytes will not fit. Allocating ahead also makes writing and renaming faster.
    pub fn reserve(&self, file: &File, bytes: u128, force: bool) -> io::Result<()> {
        // Some file systems report no size at all.
        let disk =
            fs4::statvfs(folder_of(&self.destination)).ok().filter(|disk| disk.total_space() > 0);
        let free = disk.map_or(u64::MAX, |disk| disk.available_space());
        match u64::try_from(bytes).ok().filter(|&bytes| bytes <= free) {
            Some(0) => Ok(()),
            Some(bytes) => system::allocate(file, bytes)
                .or_else(|error| if force { file.set_len(0) } else { Err(error) }),
            None if force => Ok(()),
            None => {
                let (needed, free) = (Bytes(bytes), Bytes::from(free));
                let problem = format!(
                    "not enough disk space: it needs {needed}, and {free} is free (--force skips this check)"
                );
                Err(io::Error::new(ErrorKind::StorageFull, problem))
            }
        }
    }

    pub fn would_replace(&self) -> bool {
        self.destination.exists()
    }

    /// An unnamed file gets a hidden name for a moment, as a link cannot replace a file. That
    /// changes its count of links, so one that must be on the disk is synced once more.
    pub fn finish(
        mut self,
        file: File,
        sync: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<Finished> {
        if self.hidden_name.is_none() {
            self.hidden_name =
                Some(hide_beside(&self.destination, |name| system::link(&file, name))?.1);
            if self.folder_to_sync.is_some() {
                sync(&file)?;
            }
        }
        system::close(file).map(|()| Finished(self))
    }
}

impl Finished {
    pub fn is_costly_to_keep(&self) -> bool {
        self.0.destination.exists() && system::links_by_copying(folder_of(&self.0.destination))
    }

    /// Call it before [`Finished::rename`], if that may have to be undone.
    pub fn keep_old(&self) -> Old {
        let destination = &self.0.destination;
        Old(hide_beside(destination, |name| fs::hard_link(destination, name))
            .map(|((), name)| name))
    }

    pub fn rename(&mut self) -> io::Result<()> {
        self.0.hidden_name.take().map_or(Ok(()), |name| Ok(name.persist(&self.0.destination)?))
    }

    pub fn undo(&self, Old(old): &mut Old) -> io::Result<()> {
        match old {
            Ok(name) => fs::rename(name, &self.0.destination),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::remove_file(&self.0.destination)
            }
            Err(error) => Err(io::Error::other(format!("the old file could not be kept: {error}"))),
        }
    }

    pub fn folder_to_sync(&self) -> Option<&File> {
        self.0.folder_to_sync.as_ref()
    }
}

fn folder_of(destination: &Path) -> &Path {
    destination.parent().unwrap_or(destination)
}

/// Has `make` put a file under an unused hidden name, which a signal will remove.
fn hide_beside<T>(
    destination: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let (mut temporary_files, mut builder) = (signals::hold(), tempfile::Builder::new());
    let made =
        builder.prefix(".sudoku-mill-").suffix(".tmp").make_in(folder_of(destination), make)?;
    temporary_files.push(made.path().into());
    Ok(made.into_parts())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// Writes "new" over "old", ends as told, and gives what the file holds after.
    fn outcome(end: fn(File, TempFile)) -> String {
        let folder = tempfile::tempdir().unwrap();
        let destination = folder.path().join("boards");
        fs::write(&destination, "old").unwrap();
        let _ = std::panic::catch_unwind(|| {
            let (mut file, temp_file) =
                TempFile::create(&destination, None, Durability::IfReplacing).unwrap();
            file.write_all(b"new").unwrap();
            end(file, temp_file);
        });
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a temporary file is left");
        fs::read_to_string(destination).unwrap()
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_that_must_be_on_the_disk_is_synced_once_it_has_a_name() {
        use std::os::unix::fs::MetadataExt;

        let (folder, mut links) = (tempfile::tempdir().unwrap(), None);
        let (file, temp_file) =
            TempFile::create(&folder.path().join("boards"), None, Durability::WithName).unwrap();
        let has_name = temp_file.hidden_name.is_some();
        temp_file
            .finish(file, |file| file.metadata().map(|file| links = Some(file.nlink())))
            .unwrap();
        assert_eq!(links, (!has_name).then_some(1));
    }

    #[test]
    fn only_the_rename_replaces_the_old_file() {
        assert_eq!(
            outcome(|file, temp| temp.finish(file, system::sync).unwrap().rename().unwrap()),
            "new"
        );
        assert_eq!(outcome(|_, _| {}), "old");
        assert_eq!(outcome(|file, temp| drop(temp.finish(file, system::sync))), "old");
        assert_eq!(
            outcome(|file, temp| panic!("planned: {}", temp.finish(file, system::sync).is_ok())),
            "old"
        );
    }
}
