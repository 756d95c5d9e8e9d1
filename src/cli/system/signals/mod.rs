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

/// Call it before any thread starts.
pub fn install() {
    #[cfg(unix)]
    unix::on_termination(tidy);
    #[cfg(windows)]
    let _ = ctrlc::set_handler(|| {
        tidy();
        std::process::exit(windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT);
    });
}

fn tidy() {
    let files = hold();
    for path in files.iter().rev() {
        let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path));
    }
    // Keep the lock, so that no file is made or committed in the moment that is left.
    std::mem::forget(files);
}
