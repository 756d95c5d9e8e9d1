//! How `verify` finds a record of one file in another.

use serde_json::json;

use crate::sandbox::Sandbox;

/// 50 puzzles in `a.csv`, and two copies of each in `copies.csv`.
fn with_copies() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 50 --seed 1 -o a.csv").succeeds();
    sandbox.run("augment a.csv --copies 2 --seed 1 -o copies.csv").succeeds();
    sandbox
}

#[test]
fn a_disguised_puzzle_is_a_repeat_between_files_but_not_within_one() {
    let sandbox = with_copies();
    sandbox.run("verify copies.csv").succeeds();
    let said = "copies.csv, line 5: repeats a.csv, line 3, as a disguised copy of it";
    let report = sandbox.run("verify --json a.csv copies.csv").expect(1, &[said]).json();
    assert_eq!(report["duplicates"], 100);
    sandbox.run("verify --distinct exact a.csv copies.csv").succeeds();
    sandbox.run("verify --distinct symmetry copies.csv").expect(1, &["50 repeats"]);
}

#[test]
fn disguised_boards_and_other_puzzles_of_a_disguised_grid_are_no_repeats() {
    let sandbox = with_copies();
    sandbox.run("solve a.csv -o a.txt").succeeds();
    sandbox.run("solve copies.csv -o copies.txt").succeeds();
    sandbox.run("verify a.txt copies.txt").succeeds();
    sandbox.run("augment a.csv --clues 40 -o fuller.csv").succeeds();
    sandbox.run("verify a.csv fuller.csv").succeeds();
    sandbox.run("verify a.csv --against fuller.csv").expect(1, &["50 leaks"]);
}

#[test]
fn against_gives_a_fault_for_each_leaked_record_with_both_places() {
    let sandbox = with_copies();
    sandbox.run("puzzles -c 10 --seed 1 --skip 48 --clues 33 -o test.csv").succeeds();
    sandbox.run("-c 1 --seed 1 --skip 57 -o boards.npy").succeeds();
    let run = sandbox.run("verify --json test.csv --against copies.csv --against boards.npy");
    let report = run.expect(1, &["FAILED, 0 invalid, 0 repeats, 3 leaks"]).json();
    assert_eq!([&report["leaks"], &report["boards"]], [3, 10]);
    let places =
        |fault: usize| json!([report["faults"][fault]["line"], report["faults"][fault]["first"]]);
    assert_eq!(places(1), json!([3, {"file": "copies.csv", "line": 100}]));
    assert_eq!(places(2), json!([11, {"file": "boards.npy", "index": 0}]));
}

#[test]
fn a_reference_may_repeat_itself_but_must_be_readable() {
    let sandbox = with_copies();
    sandbox.run("puzzles -c 10 --seed 2 -o test.csv").succeeds();
    let rows = sandbox.run("solve a.csv --columns puzzle --no-header").succeeds();
    sandbox.write("train", rows.text().repeat(2));
    sandbox.run("verify test.csv --against train").expect(0, &["0 leaks"]);
    sandbox.write("train", format!("{}{:.70}\n", rows.text(), rows.text()));
    sandbox.run("verify test.csv --against train").expect(1, &["train, line 51: the board has 70"]);
    sandbox.run("verify test.csv --against lost").expect(1, &["cannot read lost"]);
}

#[test]
fn the_column_canonical_is_the_same_just_for_disguises() {
    let sandbox = with_copies();
    let column = |file| {
        let run = sandbox.run(&format!("solve {file} --columns canonical --no-header")).succeeds();
        Vec::from_iter(run.text().lines().map(String::from))
    };
    let mut originals = column("a.csv");
    assert_eq!(
        column("copies.csv"),
        Vec::from_iter(originals.iter().flat_map(|form| [form.clone(), form.clone()]))
    );
    originals.sort();
    originals.dedup();
    assert_eq!(originals.len(), 50);
}
