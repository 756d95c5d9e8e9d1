//! Tells a file on a disk from a pipe, a console or a device.

use std::fs::File;

/// The length of a regular file. `None` for anything else.
pub fn length_on_disk(file: &File) -> Option<u64> {
    // On Windows the metadata of a pipe is an error, or else claims that it is a file.
    #[cfg(windows)]
    winapi_util::file::typ(file).ok().filter(|kind| kind.is_disk())?;
    file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len())
}
