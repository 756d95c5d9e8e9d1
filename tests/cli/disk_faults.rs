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

/// A sync that fails shows where it comes: before the rename if no name has changed.
#[test]
fn a_file_that_replaces_another_or_has_a_manifest_is_synced_before_its_rename() {
    let syncs = [(libc::SYS_fsync, None), (libc::SYS_fdatasync, None)];
    let inputs = Sandbox::new();
    inputs.run("puzzles -c 2").succeeds();
    let input = inputs.path("puzzles.csv").display().to_string();
    for job in ["-c 2", "puzzles -c 2", &format!("solve {input}"), &format!("augment {input}")] {
        let sandbox = Sandbox::with_old_file();
        let run =
            |output| run_failing(&syncs, Errno::IO, sandbox.command(&format!("{job} {output}")));
        for output in ["-o sudoku.txt", "-o new --manifest m.json", "-o new --sync"] {
            run(output).expect(1, &["Input/output error"]);
            sandbox.assert_untouched();
        }
        run("-o new").succeeds();
    }
}

#[test]
fn sync_does_the_data_before_the_rename_and_the_folder_after() {
    let sandbox = Sandbox::with_old_file();
    let failing = |descriptor: u64| {
        let sync = (libc::SYS_fsync, Some((0, SeccompCmpOp::Eq, descriptor)));
        run_failing(&[sync], Errno::IO, sandbox.command("-c 1 --sync --manifest m.json"))
    };
    // The manifest's folder and file are opened first, and then the output's.
    for file in [4, 6] {
        failing(file).expect(1, &["Input/output error"]);
        sandbox.assert_untouched();
    }
    for folder in [3, 5] {
        failing(folder).expect(1, &["is in place", "folder"]);
    }
    assert_eq!(sandbox.run("-c 2 --sync -o -").succeeds().stdout.len(), 2 * 163);
}
