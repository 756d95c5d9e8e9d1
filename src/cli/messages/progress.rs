//! The progress bar. It is drawn on standard error, and only if that is a terminal.

use std::fmt::Write;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::cli::args::numbers::rough;

/// It is wiped when dropped. After a signal it stays, and shows how far the run came.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn of_boards(hidden: bool) -> Self {
        Self::new(hidden, None, "{done}/{total} {rate}/s {eta} left {wide_bar}")
    }

    pub fn of_runs() -> Self {
        Self::new(false, None, "run {done}/{total} {eta} left {wide_bar}")
    }

    /// The total is unknown if any input is a pipe.
    pub fn of_bytes(hidden: bool, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{done}B/{total}B {rate}B/s {eta} left {wide_bar}",
            None => "{done}B {rate}B/s",
        };
        Self::new(hidden, total, template)
    }

    fn new(hidden: bool, total: Option<u64>, template: &str) -> Self {
        let bar = if hidden { ProgressBar::hidden() } else { ProgressBar::no_length() };
        let figure = |of: fn(&ProgressState) -> f64| {
            move |state: &ProgressState, text: &mut dyn Write| _ = text.write_str(&rough(of(state)))
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        bar.set_style(
            style
                .with_key("done", figure(|state| state.pos() as f64))
                .with_key("total", figure(|state| state.len().unwrap_or(0) as f64))
                .with_key("rate", figure(ProgressState::per_sec)),
        );
        if let Some(total) = total {
            bar.set_length(total);
        }
        Self(bar)
    }

    pub fn show(&self, done: u64, total: u64) {
        if self.0.length() != Some(total) {
            self.0.set_length(total);
        }
        self.0.set_position(done);
    }

    pub fn share_done(&self) -> f64 {
        self.0
            .length()
            .filter(|&total| total > 0)
            .map_or(1.0, |total| self.0.position() as f64 / total as f64)
    }

    /// Something that advances it from any thread.
    pub fn advancer(&self) -> impl Fn(u64) + Send + Sync + 'static {
        let bar = self.0.clone();
        move |steps| bar.inc(steps)
    }

    pub fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
