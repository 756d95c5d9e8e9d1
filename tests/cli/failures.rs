//! Runs that cannot work, or are stopped.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Outcome, Sandbox};

/// A run that would take years.
const ENDLESS: &str = "-c 1e17 --method uniform -o -";

/// Returns once the run has written something. It then blocks, as nobody reads the rest.
fn wait_for_output(child: &mut Child) {
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
}

#[test]
fn a_run_that_cannot_work_says_why_and_what_to_do() {
    let sandbox = Sandbox::with_old_file();
    for (args, phrases) in [
        ("-c 1 -o missing/out", ["folder missing does not exist", "create the folder"]),
        ("-c 1 -o .", ["it is a folder", "name of a file"]),
        ("-c 1 -o new/", ["it is a folder", "name of a file"]),
        ("-c 1 -o sudoku.txt/out", ["sudoku.txt/out", "another path"]),
        ("-c 1e15 --method uniform", ["not enough disk space", "free some space"]),
        ("-c 1e18 --method uniform", ["it needs 163 EB", "--force"]),
        ("-c 1 --manifest missing/m.json", ["missing/m.json", "create the folder"]),
        #[cfg(target_os = "linux")]
        ("-c 60G", ["not enough memory", "--method uniform"]),
        #[cfg(target_os = "linux")]
        ("-c 1 --seed 1 --skip 60G", ["not enough memory", "--method uniform"]),
        #[cfg(target_os = "linux")]
        ("-c 1M -o /dev/full", ["No space left", "free some space"]),
        #[cfg(target_os = "linux")]
        ("-c 1 --manifest /dev/full", ["No space left", "/dev/full"]),
    ] {
        sandbox.run(args).expect(1, &phrases);
        sandbox.assert_untouched();
    }
}

#[test]
fn a_file_size_limit_is_an_error_and_leaves_the_old_file() {
    let sandbox = Sandbox::with_old_file();
    sandbox.shell(r#"ulimit -f 100; exec "$0" -c 10k"#).expect(1, &["too large", "ulimit -f"]);
    sandbox.assert_untouched();
    sandbox.shell(r#"ulimit -f 100; exec "$0" -c 10k -o - > out"#).expect(1, &["too large"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_memory_limit_is_an_error_and_never_an_abort() {
    let sandbox = Sandbox::with_old_file();
    for limit in ["-v 300000", "-d 60000"] {
        let generate = format!(r#"ulimit {limit}; exec "$0" -c 50M -j 2"#);
        sandbox.shell(&generate).expect(1, &["not enough memory", "--method uniform"]);
        let verify = format!(r#""$0" {ENDLESS} -q | (ulimit {limit}; exec "$0" verify -j 2 -)"#);
        sandbox.shell(&verify).expect(1, &["not enough memory", "fewer boards"]);
    }
    sandbox.assert_untouched();
}

#[cfg(target_os = "linux")]
#[test]
fn under_any_cap_on_address_space_a_run_works_or_says_why() {
    let sandbox = Sandbox::new();
    sandbox.run("-c 100k --format line").succeeds();
    let jobs = ["-c 200k -o /dev/null", "-c 200k --method uniform --force -o /dev/null", "verify"];
    for megabytes in (100..=850).step_by(75) {
        for (job, threads) in
            jobs.iter().flat_map(|job| [2, 16, 1024].map(|threads| (job, threads)))
        {
            let run = sandbox
                .shell(&format!(r#"ulimit -v {megabytes}000; exec "$0" {job} -q -j {threads}"#));
            let is_explained = threads > 2 && run.code == Some(1) && run.stderr.contains("memory");
            assert!(run.code == Some(0) || is_explained, "{job}, {threads}, {megabytes}: {run:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn force_skips_the_estimates_and_a_real_shortage_still_leaves_the_old_file() {
    let sandbox = Sandbox::with_old_file();
    let forced =
        |limit, job| sandbox.shell(&format!(r#"ulimit {limit}; exec "$0" {job} --force -j 2"#));
    forced("-f 100", "-c 1e17 --method uniform").expect(1, &["too large"]);
    forced("-v 300000", "-c 100M").expect(1, &["not enough memory"]);
    sandbox.assert_untouched();
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    let close_early = |args: &str| {
        let mut child = sandbox.command(args).spawn().unwrap();
        wait_for_output(&mut child);
        drop(child.stdout.take());
        Outcome::from(child.wait_with_output().unwrap())
    };
    assert_eq!(close_early(ENDLESS).succeeds().stderr, "");
    close_early(&format!("{ENDLESS} --manifest m.json")).expect(1, &["m.json", "closed"]);
    assert!(sandbox.names().is_empty());
}

#[test]
fn a_manifest_that_nobody_reads_is_an_error() {
    let (sandbox, closed_pipe) = (Sandbox::with_old_file(), std::io::pipe().unwrap().1);
    let run = sandbox.command("-c 500k --manifest -").stdout(closed_pipe).output().unwrap();
    Outcome::from(run).expect(1, &["standard output"]);
    sandbox.assert_untouched();
}

#[test]
fn a_signal_ends_a_blocked_write() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let sandbox = Sandbox::with_old_file();
        let mut child =
            sandbox.command(&format!("{ENDLESS} --manifest sudoku.txt")).spawn().unwrap();
        wait_for_output(&mut child);
        stop(child, signal);
        sandbox.assert_untouched();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn any_signal_in_mid_file_leaves_the_old_file_and_no_other() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let sandbox = Sandbox::with_old_file();
        let child =
            sandbox.command("-c 5M -j 1 --format line --distinct symmetry").spawn().unwrap();
        // Workers start once the output is open, and they have seconds of work.
        while std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 3 {
            std::thread::yield_now();
        }
        stop(child, signal);
        sandbox.assert_untouched();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_removes_a_hidden_temporary_file() {
    use crate::faulty_system::{UNNAMED_FILES, spawn_failing};

    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let sandbox = Sandbox::with_old_file();
        let mut command = sandbox.command(&format!("{ENDLESS} --manifest sudoku.txt"));
        let mut child = spawn_failing(&[UNNAMED_FILES], rustix::io::Errno::OPNOTSUPP, &mut command);
        wait_for_output(&mut child);
        assert!(sandbox.names()[0].starts_with(".sudoku-mill-"));
        stop(child, signal);
        sandbox.assert_untouched();
    }
}

#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.shell_command(r#"trap '' HUP; exec "$0" -c 100k -o -"#).spawn().unwrap();
    wait_for_output(&mut child);
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    let run = Outcome::from(child.wait_with_output().unwrap()).succeeds();
    assert_eq!(1 + run.stdout.len(), 16_300_000);
}

/// Sends a signal, and checks that the run dies of it. Where the tests themselves were started
/// with that signal ignored, as under `nohup`, SIGTERM stands in.
fn stop(mut child: Child, signal: Signal) {
    let probe = format!("kill -{} $$", signal.as_raw());
    let is_ignored =
        std::process::Command::new("sh").args(["-c", &probe]).status().unwrap().success();
    let signal = if is_ignored { Signal::TERM } else { signal };
    kill_process(Pid::from_child(&child), signal).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
}
