//! Removes temporary files and empty new folders when Ctrl-C, SIGTERM or SIGHUP ends the run.

#[cfg(unix)]
mod unix;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Gives the list of files and folders to remove, the last first. While it is held, a signal waits.
pub fn hold() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Call it before any thread starts. Where there are no Unix signals it does nothing.
pub fn install() {
    #[cfg(unix)]
    unix::on_termination(|| {
        let files = hold();
        for path in files.iter().rev() {
            let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path));
        }
        // Keep the lock, so that no file is made or committed in the moment that is left.
        std::mem::forget(files);
    });
}
