//! Waits for signals on a thread of its own, which works even while the writer is blocked.
//!
//! The usual crates override a signal that the parent has set to be ignored, which breaks `nohup`.

#![expect(unsafe_code, reason = "no crate asks whether a signal is ignored without changing it")]

use std::{mem, ptr, thread};

use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use nix::sys::signal::{SigSet, Signal, raise};

/// The thread does next to nothing.
const STACK_BYTES: usize = 128 << 10;

/// Calls `tidy` on a signal to end, and then dies of that signal, as a shell expects. It also makes
/// a write past the file size limit an error instead of a death.
pub fn on_termination(tidy: fn()) {
    let _ = SigSet::from(SIGXFSZ).thread_block();

    let signals = SigSet::from_iter([SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded));
    // Threads started from now on inherit the mask, so only `wait` gets these signals.
    let _ = signals.thread_block();
    let waiter =
        thread::Builder::new().name("signals".into()).stack_size(STACK_BYTES).spawn(move || {
            let Some(signal) = std::iter::repeat_with(|| signals.wait()).find_map(Result::ok)
            else {
                return;
            };
            tidy();
            let _ = signals.thread_unblock().and_then(|()| raise(signal));
            // The first process of a container is immune to default actions.
            std::process::exit(128 + signal as i32);
        });
    if waiter.is_err() {
        let _ = signals.thread_unblock();
    }
}

fn is_heeded(&signal: &Signal) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal as i32, ptr::null(), &mut action);
        action.sa_sigaction != libc::SIG_IGN
    }
}
