//! Tidies up when Ctrl-C, SIGTERM or SIGHUP ends the run.

#[cfg(unix)]
mod unix;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::ProgressBar;

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { files: Vec::new(), bar: None });

/// What must not outlive the process.
pub struct Leftovers {
    pub files: Vec<PathBuf>,
    pub bar: Option<ProgressBar>,
}

/// Gives the list of leftovers. While it is held, a signal waits.
pub fn hold() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Call it before any thread starts. Where there are no Unix signals it does nothing.
pub fn install() {
    #[cfg(unix)]
    unix::on_termination(|| {
        let leftovers = hold();
        for file in &leftovers.files {
            let _ = std::fs::remove_file(file);
        }
        leftovers.bar.iter().for_each(ProgressBar::finish_and_clear);
        // Keep the lock, so that no file is made or committed in the moment that is left.
        std::mem::forget(leftovers);
    });
}
