//! The mistakes that people make, and what they are told.

use crate::sandbox::Sandbox;

#[test]
fn each_mistake_gets_the_command_to_type() {
    let sandbox = Sandbox::new();
    let cells = format!("123{}", ".".repeat(78));
    for (args, code, tip) in [
        ("-c 10 --difficulty hard", 2, "tip: sudoku-mill puzzles -c 10 --difficulty hard"),
        ("--clues=30 -c 10 -o a;b", 2, "-c 10 -o 'a;b'"),
        ("--copies 3", 2, "tip: sudoku-mill augment --copies 3"),
        ("rate my.txt", 2, "tip: sudoku-mill solve my.txt --columns puzzle,rating"),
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
