//! Runs on a pseudo-terminal.

use std::fs::File;
use std::io::Read;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use crate::sandbox::Sandbox;

/// The exit code, and everything that was sent to the screen.
fn on_a_terminal(sandbox: &Sandbox, args: &str) -> (Option<i32>, String) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    unlockpt(&screen).unwrap();
    let terminal = || ioctl_tiocgptpeer(&screen, flags).unwrap();
    // An end of input is already typed.
    if args == "solve" {
        rustix::io::write(&screen, b"\x04").unwrap();
    }
    let mut child = sandbox
        .command(args)
        .stdin(terminal())
        .env("TERM", "xterm")
        .stdout(terminal())
        .stderr(terminal())
        .spawn()
        .unwrap();
    let mut text = Vec::new();
    // A terminal reports its end as an error.
    let _ = File::from(screen).read_to_end(&mut text);
    (child.wait().unwrap().code(), String::from_utf8(text).unwrap())
}

#[test]
fn a_bar_shows_count_rate_and_time_left_and_gives_way_to_the_summary() {
    let sandbox = Sandbox::new();
    for (args, total, summary) in [
        ("-c 500k", "/500.0k ", "Wrote 500000 boards"),
        ("verify", "/81.5MB ", "sudoku.txt: 500,000 records\r\nChecked 500000 boards"),
        (
            "solve sudoku.txt -o out",
            "/81.5MB ",
            "sudoku.txt: 500,000 records\r\nRead 500000 puzzles",
        ),
        (
            "augment sudoku.txt -o out",
            " left ",
            "sudoku.txt: 500,000 records\r\nWrote 500000 copies",
        ),
        ("puzzles -c 2k -o out", "/2.0k ", "Wrote 2000 puzzles"),
    ] {
        let (code, screen) = on_a_terminal(&sandbox, args);
        assert_eq!(code, Some(0));
        assert!([total, "/s ", " left "].iter().all(|part| screen.contains(part)), "{screen:?}");
        assert!(screen.contains(&format!("\x1B[2K{summary}")), "{screen:?}");
        assert_eq!(on_a_terminal(&sandbox, &format!("{args} -q")), (Some(0), String::new()));
    }
}

#[test]
fn a_benchmark_shows_how_many_runs_are_done() {
    let (code, screen) = on_a_terminal(&Sandbox::new(), "bench -c 10k -j 1,2 --runs 3");
    assert!(code == Some(0) && screen.contains("run 0/9"), "{screen:?}");
}

#[test]
fn solve_says_that_it_waits_for_typing() {
    let (code, screen) = on_a_terminal(&Sandbox::new(), "solve");
    assert!(code == Some(0) && screen.contains("Waiting for standard input"), "{screen:?}");
}

#[test]
fn boards_on_the_screen_get_no_bar_and_npy_is_refused() {
    let sandbox = Sandbox::new();
    assert!(!on_a_terminal(&sandbox, "-c 3k -o -").1.contains('\x1B'));
    sandbox.run("puzzles -c 1 -o p.parquet").succeeds();
    let (code, screen) = on_a_terminal(&sandbox, "solve p.parquet --add clues");
    assert!(code == Some(2) && screen.contains("terminal") && !screen.contains("PAR1"));
    for output in ["-", "/dev/stdout"] {
        let (code, screen) = on_a_terminal(&sandbox, &format!("-c 1 --format npy -o {output}"));
        assert!(code == Some(2) && screen.contains("terminal") && !screen.contains("NUMPY"));
    }
}
