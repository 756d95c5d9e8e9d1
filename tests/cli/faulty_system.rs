//! Makes chosen system calls fail for a child, as they do on file systems that a test cannot mount.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::io::Errno;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::sandbox::Outcome;

/// A system call, and perhaps an argument of it with the test that picks the calls to fail.
pub type Call = (libc::c_long, Option<(u8, SeccompCmpOp, u64)>);

const TMPFILE: u64 = libc::O_TMPFILE as u64;

/// Without it, an output gets a hidden name.
pub const UNNAMED_FILES: Call =
    (libc::SYS_openat, Some((2, SeccompCmpOp::MaskedEq(TMPFILE), TMPFILE)));

pub fn run_failing(calls: &[Call], error: Errno, mut command: Command) -> Outcome {
    spawn_failing(calls, error, &mut command).wait_with_output().unwrap().into()
}

pub fn spawn_failing(calls: &[Call], error: Errno, command: &mut Command) -> Child {
    let rule = |(argument, test, value)| {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value);
        SeccompRule::new(vec![condition.unwrap()]).unwrap()
    };
    let rules = calls.iter().cloned().map(|(call, test)| (call, Vec::from_iter(test.map(rule))));
    let fail = SeccompAction::Errno(error.raw_os_error() as u32);
    let arch = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(rules.collect(), SeccompAction::Allow, fail, arch).unwrap();
    let program = BpfProgram::try_from(filter).unwrap();
    let apply = move || {
        // Tests pick calls by descriptor, so the child must inherit no stray ones.
        for descriptor in 3..16 {
            #[expect(unsafe_code, reason = "the descriptors are known only by number")]
            // SAFETY: it sets a flag, or fails if the descriptor is not open.
            let _ = unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
        seccompiler::apply_filter(&program).map_err(|_| io::Error::last_os_error())
    };
    #[expect(unsafe_code, reason = "the filter must reach the child alone")]
    // SAFETY: the closure only makes system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(apply) }.spawn().unwrap()
}
