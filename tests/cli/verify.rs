//! `verify`. The samples in `tests/layouts` and `tests/records` were made for this project.

use std::fs::{self, File};

use serde_json::json;

use crate::sandbox::{Outcome, Sandbox};

fn verify_sample(name: &str, flags: &str) -> Outcome {
    let sandbox = Sandbox::new();
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");
    sandbox.write("f", fs::read(format!("{samples}/{name}")).unwrap());
    sandbox.run(&format!("verify f {flags}"))
}

#[test]
fn the_sound_samples_have_three_boards() {
    for name in [
        "boxed.txt",
        "colon-fields.txt",
        "commented-lines.txt",
        "crlf-no-separator.txt",
        "disguised-repeat.txt",
        "powershell-utf16.txt",
        "puzzle-solution.csv",
        "titled.txt",
        "trailing-spaces.txt",
    ] {
        verify_sample(&format!("layouts/{name}"), "--count 3")
            .expect(0, &["3 boards", "all valid and distinct"]);
    }
}

#[test]
fn each_bad_sample_has_its_one_fault() {
    for (name, boards, fault) in [
        ("bad-boxes-only.txt", 2, "line 2: box 1 repeats the digit 2 at row 2, column 1"),
        ("bad-last-cell.txt", 2, "line 2: row 9, column 9 is empty"),
        ("bad-short-line.txt", 3, "line 2: the board has 80 cells, not 81"),
        ("bad-cut-off.txt", 2, "line 11: the board ends after 5 rows"),
        ("bad-repeat.txt", 3, "line 3: repeats f, line 1"),
        ("disguised-repeat.txt", 3, "line 3: repeats f, line 1"),
    ] {
        let run = verify_sample(&format!("layouts/{name}"), "-q --json --distinct symmetry")
            .expect(1, &[]);
        assert_eq!(run.stderr, format!("f, {fault}\n"));
        assert_eq!(run.json()["boards"], boards);
    }
}

#[test]
fn every_sample_of_records_has_its_right_result() {
    for name in [
        "escaped-rows.jsonl",
        "hash-ids.csv",
        "indented.json",
        "null-blanks.json",
        "numbered-titles.txt",
        "one-line.json",
        "quoted-rows.csv",
        "records.json",
        "solution-first.csv",
    ] {
        verify_sample(&format!("records/ok-{name}"), "--count 3").succeeds();
    }
    verify_sample("records/header-only.csv", "--count 0").succeeds();
    for (name, boards, fault) in [
        ("cut-off.jsonl", 3, "line 3: the record is cut off"),
        ("empty-row.csv", 3, "line 3: the record has no board"),
        ("first-of-three.json", 3, "line 1, index 0: column 1 repeats"),
        ("lost-line-end.txt", 2, "line 1: the line holds two boards"),
        ("null.jsonl", 3, "line 2: the record has no board"),
        ("only-commas.csv", 3, "line 2: the record has no board"),
        ("spreadsheet-number.csv", 3, "line 3: the board is a rounded number"),
        ("two-encodings.txt", 2, "line 2: the encoding changes"),
        ("underscores.txt", 3, "line 11: row 1, column 1 is empty"),
        ("word.csv", 3, "line 3: the record has no board"),
    ] {
        let report =
            verify_sample(&format!("records/bad-{name}"), "--json").expect(1, &[fault]).json();
        assert_eq!([&report["boards"], &report["invalid"]], [boards, 1], "{name}");
    }
}

#[test]
fn ignored_lines_are_in_the_summary_and_a_shared_line_has_an_index() {
    let titled = verify_sample("layouts/titled.txt", "--json");
    assert_eq!(titled.expect(0, &["ignored 3 lines", "f, line 1"]).json()["ignored"], 3);
    let fault =
        verify_sample("records/bad-first-of-three.json", "--json").json()["faults"][0].take();
    assert_eq!([&fault["line"], &fault["index"]], [1, 0]);
}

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
fn every_sample_of_pairs_and_layouts_has_its_right_result() {
    for name in [
        "solution-then-puzzle.csv",
        "boards-beside-other-keys.json",
        "81-columns.json",
        "row-names.csv",
        "commas-at-end.csv",
        "ctrl-z.csv",
    ] {
        verify_sample(&format!("records/ok-{name}"), "--count 3").succeeds();
    }
    for name in [
        "own-grid.txt",
        "solution-then-puzzle.csv",
        "unnamed-keys.json",
        "alternating-lines.txt",
        "titled-pairs.txt",
        "two-lists.json",
        "two-puzzle-lists.json",
        "empty-cells.csv",
        "x-blanks.txt",
        "minus-one-blanks.json",
        "title-with-numbers.txt",
    ] {
        verify_sample(&format!("records/ok-{name}"), "--puzzles --count 3").succeeds();
    }
    let levels = verify_sample("records/ok-81-levels.json", "--puzzles --count 81 --json");
    assert_eq!(levels.succeeds().json()["extras"], 0);
    for (name, flags, fault) in [
        ("bad-cut-after-comma.csv", "--puzzles", "line 3: the record has no solution"),
        ("bad-word-for-solution.csv", "--puzzles", "line 2: the record has no solution"),
        ("bad-first-record.json", "--puzzles", "line 3: the record has no solution"),
        ("bad-number-in-header.csv", "--puzzles", "line 3: the record has no solution"),
        ("bad-two-lines.txt", "--puzzles", "the solution is not the puzzle's"),
        ("bad-titled-pair.txt", "--puzzles", "the solution is not the puzzle's"),
        ("bad-two-lists.json", "--puzzles", "the solution is not the puzzle's"),
        ("bad-unread-puzzle.json", "--puzzles", "a solution, but no puzzle"),
        ("bad-beside-example.json", "", "line 7: column 2 repeats"),
        ("bad-two-puzzle-columns.csv", "--puzzles", "\"puzzle1\" and \"puzzle2\" differ"),
        ("bad-hash-title.csv", "", "line 3: column 2 repeats"),
        ("bad-stray-quote.csv", "--puzzles", "quote on line 2 swallows the rows"),
        ("refused-4x4.json", "", "a 4 x 4 list at line 1; only 9 x 9 is read"),
        ("refused-cell-objects.json", "", "are objects"),
        ("refused-digits-from-zero.json", "--puzzles", "may run from 0 to 8"),
    ] {
        verify_sample(&format!("records/{name}"), flags).expect(1, &[fault]);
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
    sandbox.run("-c 3").succeeds();
    sandbox.run("verify --puzzles -q sudoku.txt").expect(0, &["warning: sudoku.txt has no puzzle"]);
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
    sandbox.run("verify p --solutions s").expect(2, &["--puzzles"]);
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
fn puzzles_that_wait_for_their_solutions_run_out_of_memory_with_an_error() {
    let sandbox = Sandbox::new();
    let puzzle = sandbox.run("puzzles -c 1 --format line -o -").succeeds();
    let list = format!("yes '\"{}\",'", puzzle.text().trim());
    let script = format!(
        r#"(echo '{{"puzzles": ['; {list}) | (ulimit -v 150000; "$0" verify --puzzles -j 2 -)"#
    );
    sandbox.shell(&script).expect(1, &["not enough memory"]);
}
