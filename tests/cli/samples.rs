//! The files in `tests/layouts` and `tests/records`, which were made for this project.

use std::fs;

use crate::sandbox::{Outcome, Sandbox};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

fn run_on(sample: &str, args: &str) -> Outcome {
    let sandbox = Sandbox::new();
    sandbox.write("f", fs::read(format!("{FOLDER}/{sample}")).unwrap());
    sandbox.run(&format!("{args} f"))
}

/// The samples in a folder whose names start so.
fn samples(folder: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let entries = fs::read_dir(format!("{FOLDER}/{folder}")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| is_wanted(name)).map(|name| format!("{folder}/{name}")).collect()
}

#[test]
fn the_sound_layouts_have_three_boards() {
    let sound = samples("layouts", |name| !name.starts_with("bad-"));
    assert_eq!(sound.len(), 9);
    for sample in sound {
        run_on(&sample, "verify --count 3").expect(0, &["all valid and distinct"]);
    }
}

#[test]
fn each_bad_layout_has_its_one_fault() {
    for (name, boards, fault) in [
        ("bad-boxes-only.txt", 2, "line 2: box 1 repeats the digit 2 at row 2, column 1"),
        ("bad-last-cell.txt", 2, "line 2: row 9, column 9 is empty"),
        ("bad-short-line.txt", 3, "line 2: the board has 80 cells, not 81"),
        ("bad-cut-off.txt", 2, "line 11: the board ends after 5 rows"),
        ("bad-repeat.txt", 3, "line 3: repeats f, line 1"),
        ("disguised-repeat.txt", 3, "line 3: repeats f, line 1, as a disguised copy of it"),
    ] {
        let run = run_on(&format!("layouts/{name}"), "verify -q --json --distinct symmetry");
        assert_eq!(run.stderr, format!("f, {fault}\n"));
        assert_eq!(run.expect(1, &[]).json()["boards"], boards);
    }
}

/// The sound samples that hold solved boards alone. All others hold puzzles.
const OF_BOARDS: [&str; 7] = [
    "ok-81-columns.json",
    "ok-boards-beside-other-keys.json",
    "ok-hash-ids.csv",
    "ok-indented.json",
    "ok-numbered-titles.txt",
    "ok-one-line.json",
    "ok-quoted-rows.csv",
];

#[test]
fn every_command_counts_the_records_of_a_sound_sample() {
    let sound = samples("records", |name| name.starts_with("ok-"));
    assert_eq!(sound.len(), 39);
    for sample in sound {
        let records = match &sample["records/".len()..] {
            "ok-81-levels.json" => 81,
            "ok-index-no-header.csv" => 12,
            _ => 3,
        };
        let has_puzzles = !OF_BOARDS.contains(&&sample["records/".len()..]);
        let check = if has_puzzles { "verify --puzzles --json" } else { "verify --json" };
        let report = run_on(&sample, check).succeeds().json();
        assert_eq!(report["boards"], records, "{sample}");
        for job in ["solve", "augment --no-header"] {
            assert_eq!(run_on(&sample, job).succeeds().text().lines().count(), records, "{sample}");
        }
    }
    run_on("records/header-only.csv", "verify --count 0").succeeds();
}

/// Each bad sample, its records unless it is refused, and its cause.
const BAD: &[(&str, Option<usize>, &str)] = &[
    ("bad-82-cells.csv", Some(2), "line 2: the row has more fields than the others"),
    ("bad-beside-example.json", Some(4), "line 7: column 2 repeats"),
    ("bad-board-missing.txt", Some(3), "line 2: the record has no board"),
    ("bad-cut-after-comma.csv", Some(3), "line 3: the record has no solution beside its puzzle"),
    ("bad-cut-first-row.txt", Some(2), "line 11: row 1 has 2 cells, not 9"),
    ("bad-cut-off.jsonl", Some(3), "line 3: the record is cut off"),
    ("bad-cut-only-record.csv", Some(1), "line 2: the board has 18 cells, not 81"),
    ("bad-cut-row-as-header.csv", Some(2), "line 2: the board has 66 cells, not 81"),
    ("bad-cut-short-row-as-header.csv", Some(2), "line 2: "),
    ("bad-cut-targets.csv", None, "\"target\" holds runs of cells that are no whole boards"),
    ("bad-cut-then-appended.csv", Some(2), "line 1: the row has more fields than the others"),
    ("bad-cut-to-one-digit.csv", Some(1), "line 2: the board has 1 cell, not 81"),
    ("bad-ditto-marks.csv", None, "a quote on line 3 swallows the rows below it"),
    ("bad-hash-row.csv", Some(3), "line 3: the solution is not the puzzle's"),
    ("bad-letter-blanks.txt", Some(2), "line 11: 'n' is not read as a blank"),
    ("bad-log.txt", None, "it has content, but no boards: line 1 starts"),
    ("bad-pencil-marks.txt", Some(1), "line 1: the cells hold candidates"),
    ("bad-scaled-cells.csv", None, "the cells on line 1 are not whole numbers"),
    ("bad-ten-for-blank.csv", None, "on line 1, 10 is no cell"),
    ("bad-empty-row.csv", Some(3), "line 3: the record has no board"),
    ("bad-first-line.txt", Some(3), "line 1: row 1, column 1 holds '+'"),
    ("bad-first-of-three.json", Some(3), "line 1, index 0: column 1 repeats the digit 8"),
    ("bad-first-record.json", Some(3), "line 2: the record has no solution beside its puzzle"),
    ("bad-free-text.jsonl", None, "\"text\" holds several in one field"),
    ("bad-full-board.txt", Some(4), "line 2: the board has no blank, so it is no puzzle"),
    ("bad-half-of-pair.json", Some(2), "line 1, index 0: the board has 82 cells, not 81"),
    ("bad-hash-title.csv", Some(3), "line 3: column 2 repeats the digit 3"),
    ("bad-late-targets.csv", Some(123), "123 invalid"),
    ("bad-lost-line-end.txt", Some(2), "line 1: the line holds two boards"),
    ("bad-null.jsonl", Some(3), "line 2: the record has no board"),
    ("bad-number-in-header.csv", Some(3), "line 3: the record has no solution beside its puzzle"),
    ("bad-numbered-sheet.csv", None, "its rows and columns are numbered"),
    ("bad-only-commas.csv", Some(3), "line 2: the record has no board: its row is empty"),
    ("bad-other-size-list.json", Some(3), "line 1: the board is 4 x 4"),
    ("bad-other-size.json", Some(3), "line 2: the board is 4 x 4"),
    ("bad-quote-before-json.json", None, "seem to hold the same thing, but differ at line 1"),
    ("bad-quote-in-header.csv", None, "a quote on line 1 swallows the rows below it"),
    ("bad-space-blanks.txt", Some(2), "a space is not read as a blank"),
    ("bad-spreadsheet-number.csv", Some(3), "line 3: the board is a rounded number"),
    ("bad-stray-quote.csv", None, "a quote on line 2 swallows the rows below it"),
    ("bad-titled-pair.txt", Some(1), "line 2: the solution is not the puzzle's"),
    ("bad-two-encodings.txt", Some(2), "line 2: the text is garbled"),
    ("bad-two-lines.txt", Some(1), "line 1: the solution is not the puzzle's"),
    ("bad-two-lists.json", Some(1), "line 1: the solution is not the puzzle's"),
    ("bad-two-puzzle-columns.csv", None, "seem to hold the same thing, but differ at line 2"),
    ("bad-underscores.txt", Some(3), "line 11: row 1, column 1 is empty"),
    ("bad-unread-puzzle.json", Some(1), "has no puzzle, only full boards"),
    ("bad-word-for-solution.csv", Some(3), "line 2: the record has no solution beside its puzzle"),
    ("bad-word-line.txt", Some(3), "line 2: the record has no board"),
    ("bad-word.csv", Some(3), "line 3: the record has no board"),
    ("refused-4x4.json", Some(1), "the board is 4 x 4"),
    ("refused-cell-objects.json", None, "has no string or list of 81 cells"),
    ("refused-digits-from-zero.json", Some(1), "its digits may run from 0 to 8"),
];

#[test]
fn each_bad_sample_fails_with_its_cause_and_shifts_no_answer() {
    let bad = samples("records", |name| name.starts_with("bad-") || name.starts_with("refused-"));
    assert_eq!(bad.len(), BAD.len());
    for &(name, records, cause) in BAD {
        let sample = format!("records/{name}");
        let as_puzzles = run_on(&sample, "verify --puzzles").expect(1, &[]);
        // Some are files of boards.
        if !as_puzzles.stderr.contains(cause) {
            run_on(&sample, "verify").expect(1, &[cause]);
        }
        let solved = run_on(&sample, "solve");
        let answers = Some(solved.text().lines().count()).filter(|_| solved.code != Some(1));
        assert_eq!(answers, records, "{name}");
    }
}

#[test]
fn ignored_lines_are_in_the_summary_and_a_shared_line_has_an_index() {
    let titled = run_on("layouts/titled.txt", "verify --json");
    assert_eq!(titled.expect(0, &["ignored 3 lines", "f, line 1"]).json()["ignored"], 3);
    let fault =
        run_on("records/bad-first-of-three.json", "verify --json").json()["faults"][0].take();
    assert_eq!([&fault["line"], &fault["index"]], [1, 0]);
}
