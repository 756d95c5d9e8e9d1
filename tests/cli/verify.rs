//! `verify`.

use std::fs::File;

use serde_json::json;

use crate::sandbox::{Outcome, Sandbox};

#[test]
fn leakage_between_files_names_both_places() {
    let sandbox = Sandbox::new();
    sandbox.run("--seed 1 -c 100 --format npy -o train").succeeds();
    sandbox.run("--seed 1 -c 10 --skip 99 --format csv -o test").succeeds();
    let mut command = sandbox.command("verify --json train - missing");
    let run =
        Outcome::from(command.stdin(File::open(sandbox.path("test")).unwrap()).output().unwrap());
    let mut report = run.expect(1, &["cannot read missing", "FAILED"]).json();
    assert!(report["faults"][1]["message"].take().is_string());
    let expected = json!({
        "ok": false, "boards": 110, "invalid": 0, "duplicates": 1, "unreadable": 1,
        "ignored": 0, "extras": 0, "distinct": "exact", "expected_boards": null,
        "faults": [
            {
                "kind": "duplicate", "file": "standard input", "line": 2,
                "first": { "file": "train", "index": 99 },
                "message": "standard input, line 2: repeats train, index 99",
            },
            { "kind": "unreadable", "file": "missing", "message": null },
        ],
    });
    assert_eq!(report, expected);
}

#[test]
fn twenty_faults_are_shown_and_all_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("sudoku.txt", format!("{}\n", "1".repeat(81)).repeat(50));
    let run = sandbox.run("verify --json").expect(1, &["line 20:", "30 more faults", "50 invalid"]);
    assert!(!run.stderr.contains("line 21:") && run.json()["invalid"] == 50);
}

#[test]
fn a_wrong_count_is_a_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("sudoku.txt", "");
    assert_eq!(sandbox.run("verify -q --count 0").succeeds().stderr, "");
    let run =
        sandbox.run("verify -q --json --count 1k").expect(1, &["expected 1000 boards, found 0"]);
    assert_eq!(run.json()["ok"], false);
}

#[test]
fn bias_is_shown_but_is_no_fault() {
    let sandbox = Sandbox::new();
    for (args, uniform, verdict) in [
        ("-c 100k", json!(false), "no\n"),
        ("-c 100k --method uniform", json!(true), "yes\n"),
        ("-c 10", json!(null), "unknown"),
    ] {
        sandbox.run(&format!("--seed 1 {args}")).succeeds();
        let report = sandbox.run("verify --stats --json").succeeds().json();
        assert!(report["class_distance"].is_number() && report["rectangles"].is_number());
        assert_eq!(report.get("uniform"), Some(&uniform));
        let table = sandbox.run("verify --stats").succeeds();
        assert!(
            table.text().contains("11.579 +/-") && table.text().contains(&format!("  {verdict}"))
        );
    }
}

#[test]
fn the_summary_says_what_was_read_and_what_was_not_checked() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("puzzles -c 1k --seed 1 --no-header -o -").succeeds();
    let rows = run.text().lines().map(|row| format!("{row},{}\n", row[82..].replace('5', ".")));
    sandbox
        .write("puzzles.csv", "quizzes,solutions,progress\n".to_owned() + &String::from_iter(rows));
    let summary = "puzzles.csv: 1,000 records (puzzle \"quizzes\", solution \"solutions\"); \
                   1000 extra boards not checked, the first \"progress\" at line 2";
    assert_eq!(sandbox.run("verify --puzzles --json").expect(0, &[summary]).json()["extras"], 1000);
    for job in ["verify", "solve", "augment"] {
        sandbox.run(&format!("{job} -q puzzles.csv")).expect(0, &[summary]);
    }
}

#[test]
fn solutions_may_have_a_file_of_their_own() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 5k --seed 1 --clues 50 --format line -o p").succeeds();
    for (boards, code, phrase) in [
        ("-c 5k --format npy", 0, "s: 5,000 records"),
        ("-c 4999", 1, "p, line 5000: the record has no solution"),
        ("-c 5001 --format line", 1, "s, line 5001: the record has a solution, but no puzzle"),
        ("-c 5k --skip 1", 1, "p, line 1: the solution is not the puzzle's"),
    ] {
        sandbox.run(&format!("--seed 1 -o s {boards}")).succeeds();
        sandbox.run("verify --puzzles p --solutions s").expect(code, &[phrase]);
    }
    sandbox.write("s", "7".repeat(81));
    sandbox.run("verify --puzzles p --solutions s").expect(1, &["s, line 1: row 1 repeats"]);
    sandbox.run("verify --puzzles p --solutions lost").expect(1, &["cannot read lost"]);
    sandbox.run("verify --puzzles p p --solutions s").expect(2, &["just one file"]);
}

#[test]
fn puzzles_that_share_a_solution_need_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 9 --seed 1 -o a").succeeds();
    sandbox.run("puzzles -c 9 --seed 1 --clues 40 -o b").succeeds();
    sandbox
        .run("verify --puzzles a b")
        .expect(1, &["only the solution repeats", "--shared-solutions"]);
    sandbox.run("verify --puzzles --shared-solutions a b").succeeds();
    sandbox.run("verify --puzzles --shared-solutions a b b").expect(1, &["9 repeats"]);
    sandbox
        .run("verify --puzzles --shared-solutions --distinct symmetry a")
        .expect(2, &["--distinct symmetry"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_document_that_does_not_fit_runs_out_of_memory_with_an_error() {
    let sandbox = Sandbox::new();
    let puzzle = sandbox.run("puzzles -c 1 --format line -o -").succeeds();
    let list = format!("yes '\"{}\",'", puzzle.text().trim());
    let script = format!(
        r#"(echo '{{"puzzles": ['; {list}) | (ulimit -v 150000; "$0" verify --puzzles -j 2 -)"#
    );
    sandbox.shell(&script).expect(1, &["not enough memory"]);
}
