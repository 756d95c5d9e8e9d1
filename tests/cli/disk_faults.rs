//! Errors that a file system reports late: at a sync, or at the close.

use rustix::io::Errno;
use seccompiler::SeccompCmpOp;

use crate::faulty_system::run_failing;
use crate::sandbox::Sandbox;

#[test]
fn an_error_at_the_close_fails_the_run() {
    // The loader closes descriptor 3, and must be left to.
    let close = [(libc::SYS_close, Some((0, SeccompCmpOp::Gt, 3)))];
    for output in ["sudoku.txt", "-", "/dev/stdout"] {
        let sandbox = Sandbox::with_old_file();
        let command = sandbox.command(&format!("-c 1 --manifest m.json -o {output}"));
        run_failing(&close, Errno::DQUOT, command).expect(1, &["quota"]);
        sandbox.assert_untouched();
    }
}

#[test]
fn only_sync_syncs_and_it_does_the_data_before_the_rename_and_the_folder_after() {
    let sandbox = Sandbox::with_old_file();
    let failing = |descriptor: Option<u64>, args| {
        let sync = (libc::SYS_fsync, descriptor.map(|number| (0, SeccompCmpOp::Eq, number)));
        run_failing(&[sync], Errno::IO, sandbox.command(args))
    };
    // The manifest's folder and file are opened first, and then the output's.
    for file in [4, 6] {
        failing(Some(file), "-c 1 --sync --manifest m.json").expect(1, &["Input/output error"]);
        sandbox.assert_untouched();
    }
    for folder in [3, 5] {
        failing(Some(folder), "-c 1 --sync --manifest m.json")
            .expect(1, &["is in place", "folder"]);
    }
    failing(None, "-c 1 --manifest m.json").succeeds();
    assert_eq!(sandbox.run("-c 2 --sync -o -").succeeds().stdout.len(), 2 * 163);
}
