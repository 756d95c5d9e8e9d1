//! The mistakes that people make, and what they are told.

use crate::sandbox::{Outcome, Sandbox};

#[test]
fn each_mistake_gets_the_command_to_type() {
    let sandbox = Sandbox::new();
    let cells = format!("123{}", ".".repeat(78));
    for (args, code, tip) in [
        ("-c 10 --difficulty hard", 2, "tip: sudoku-mill puzzles -c 10 --difficulty hard"),
        ("--clues=30 -c 10 -o a;b", 2, "-c 10 -o 'a;b'"),
        ("--copies 3", 2, "tip: sudoku-mill augment --copies 3"),
        ("rate my.txt", 2, "tip: sudoku-mill solve my.txt --format csv --columns puzzle,rating"),
        (&format!("solve {cells}"), 1, &format!("echo {cells} | sudoku-mill solve -")),
        (&format!("verify --puzzles {cells}"), 1, "| sudoku-mill verify --puzzles -"),
        ("puzzles -c 1 --clues 25..35", 2, ": 25-35"),
        ("augment --clues 25:35", 2, ": 25-35"),
        ("bench -j 1..=4", 2, ": 1-4"),
        ("puzzles -c 1 --clues many", 2, "such as 25-35"),
    ] {
        let said = sandbox.run(args).expect(code, &[tip]).stderr;
        assert!(!said.contains("--distinct") && !said.contains("18446"), "{said}");
    }
    assert_eq!(
        sandbox.run("").expect(2, &["--help"]).stderr.matches("\n  sudoku-mill ").count(),
        3
    );
}

#[test]
fn a_name_that_promises_another_kind_of_file_gets_a_warning() {
    let sandbox = Sandbox::new();
    for job in ["-c 1", "puzzles -c 1", "solve", "augment"] {
        for kind in ["parquet", "gz", "zip", "npz", "json", "XLSX"] {
            let warning = format!("is not a real .{} file", kind.to_lowercase());
            let said = sandbox.run(&format!("{job} -q -o b.{kind}")).expect(0, &[&warning]).stderr;
            assert_eq!(said.contains("-o - | gzip > b.gz"), kind == "gz");
        }
        assert_eq!(sandbox.run(&format!("{job} -q -o b.txt")).succeeds().stderr, "");
    }
}

#[test]
fn verify_says_when_it_leaves_standard_input_unread() {
    let sandbox = Sandbox::new();
    sandbox.run("-c 1").succeeds();
    let file = || std::fs::File::open(sandbox.path("sudoku.txt")).unwrap().into();
    for (args, stdin, warns) in [
        ("", std::process::Stdio::piped(), true),
        ("", file(), true),
        ("-", file(), false),
        ("sudoku.txt", file(), false),
    ] {
        let run = Outcome::from(
            sandbox.command(&format!("verify -q {args}")).stdin(stdin).output().unwrap(),
        );
        assert_eq!(run.succeeds().stderr.contains("standard input is not read unless -"), warns);
    }
    #[cfg(unix)]
    assert_eq!(sandbox.run("verify -q --force").succeeds().stderr, "");
}
