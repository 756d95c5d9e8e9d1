//! Waits for signals on a thread of its own, which works even while the writer is blocked.
//!
//! The usual crates override a signal that the parent has set to be ignored, which breaks `nohup`.

#![expect(unsafe_code, reason = "the standard library has no access to signals")]

use std::{mem, ptr, thread};

use libc::{SIG_BLOCK, SIG_IGN, SIG_UNBLOCK, SIGHUP, SIGINT, SIGTERM, SIGXFSZ, c_int, sigset_t};

/// The thread does next to nothing.
const STACK_BYTES: usize = 128 << 10;

/// Calls `tidy` on a signal to end, and then dies of that signal, as a shell expects. It also makes
/// a write past the file size limit an error instead of a death.
pub fn on_termination(tidy: fn()) {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(SIGXFSZ, SIG_IGN) };

    let signals =
        set_of([SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)));
    // Threads started from now on inherit the mask, so only `sigwait` gets these signals.
    mask(SIG_BLOCK, &signals);
    let waiter =
        thread::Builder::new().name("signals".into()).stack_size(STACK_BYTES).spawn(move || {
            let mut signal = 0;
            // SAFETY: both pointers are to live values of the right types.
            while unsafe { libc::sigwait(&signals, &mut signal) } != 0 {}
            tidy();
            mask(SIG_UNBLOCK, &signals);
            // SAFETY: it takes no pointers, and the signal has its default action.
            unsafe { libc::raise(signal) };
            // The first process of a container is immune to default actions.
            std::process::exit(128 + signal);
        });
    if waiter.is_err() {
        mask(SIG_UNBLOCK, &signals);
    }
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == SIG_IGN
    }
}

fn set_of(signals: impl Iterator<Item = c_int>) -> sigset_t {
    // SAFETY: a `sigset_t` is plain integers, and `sigemptyset` initialises it first.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        for signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}

fn mask(how: c_int, signals: &sigset_t) {
    // SAFETY: the set is initialised, and a null pointer asks for no copy of the old mask.
    unsafe { libc::pthread_sigmask(how, signals, ptr::null_mut()) };
}
