//! `--puzzle-column` and `--solution-column`, and the score of a model's answers.

use serde_json::json;
use sudoku_mill::{Generator, PuzzleGenerator, SolvedPuzzle};

use crate::sandbox::Sandbox;

/// Four puzzles of 51 blanks, with answers: right, wrong in one blank, unreadable and right.
fn answered() -> [(SolvedPuzzle, String); 4] {
    let all = PuzzleGenerator::new(Generator::new(5).count(4)).clues(30..=30).puzzles().unwrap();
    let mut answers = Vec::from_iter(all.iter().map(|dug| dug.solution.to_string()));
    let blank = all[1].puzzle.cells().iter().position(|&cell| cell == 0).unwrap();
    let wrong = all[1].solution.cells()[blank] % 9 + 1;
    answers[1].replace_range(blank..=blank, &wrong.to_string());
    answers[2] = "no idea".into();
    std::array::from_fn(|index| (all[index], answers[index].clone()))
}

fn with_predictions() -> Sandbox {
    let (sandbox, all) = (Sandbox::new(), answered());
    let rows =
        all.iter().map(|(dug, answer)| format!("{},{},{answer}\n", dug.puzzle, dug.solution));
    sandbox.write("p.csv", format!("input,target,prediction\n{}", String::from_iter(rows)));
    let object = |(dug, answer): &(SolvedPuzzle, String)| {
        format!(
            "{}\n",
            json!({"metadata": {"start": dug.puzzle.to_string()}, "prediction": answer})
        )
    };
    sandbox.write("p.jsonl", String::from_iter(all.iter().map(object)));
    sandbox.write(
        "puzzles",
        String::from_iter(all.iter().map(|(dug, _)| format!("{}\n", dug.puzzle))),
    );
    sandbox
        .write("answers", String::from_iter(all.iter().map(|(_, answer)| format!("{answer}\n"))));
    sandbox
}

#[test]
fn answers_are_scored_by_puzzle_and_by_blank() {
    let sandbox = with_predictions();
    for files in [
        "p.csv --solution-column prediction",
        "p.csv --puzzle-column 1 --solution-column 3",
        "p.jsonl --puzzle-column metadata.start --solution-column prediction",
        "puzzles --solutions answers",
    ] {
        let summary = "Solved 2 of 4 puzzles (50.0%), and filled 152 of 204 blanks rightly (74.5%)";
        let report = sandbox.run(&format!("verify --json {files}")).expect(1, &[summary]).json();
        assert_eq!(["solved", "blanks", "blanks_right"].map(|key| &report[key]), [2, 204, 152]);
    }
}

#[test]
fn two_fields_for_one_role_are_refused_until_a_flag_settles_them() {
    let sandbox = with_predictions();
    for job in ["verify", "solve", "augment"] {
        let run = |flags| sandbox.run(&format!("{job} p.csv {flags}"));
        run("").expect(1, &["\"target\" and \"prediction\"", "--solution-column"]);
        run("--solution-column target").expect(0, &["solution \"target\"", "\"prediction\""]);
        let names = "\"input\", \"target\", \"prediction\"";
        run("--puzzle-column quiz").expect(2, &["--puzzle-column \"quiz\"", names]);
        run("--solution-column 4").expect(2, &[names]);
    }
}

#[test]
fn another_number_of_answers_is_said_first_with_the_empty_line() {
    let sandbox = with_predictions();
    sandbox.write("answers", sandbox.text("answers").replace("no idea", ""));
    let said = sandbox.run("verify puzzles --solutions answers").expect(1, &[]).stderr;
    assert!(
        said.starts_with("answers has 3 records, but puzzles has 4; its line 3 is empty"),
        "{said}"
    );
}
