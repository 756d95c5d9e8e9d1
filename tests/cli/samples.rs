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

#[test]
fn every_command_counts_the_records_of_a_sound_sample() {
    let sound = samples("records", |name| name.starts_with("ok-"));
    assert_eq!(sound.len(), 36);
    for sample in sound {
        let records = match &sample["records/".len()..] {
            "ok-81-levels.json" => 81,
            "ok-index-no-header.csv" => 12,
            _ => 3,
        };
        let has_puzzles = run_on(&sample, "verify").code != Some(0);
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
const BAD: &[(&str, Option<usize>, &str)] = &[];

#[test]
fn each_bad_sample_fails_with_its_cause_and_shifts_no_answer() {
    let bad = samples("records", |name| name.starts_with("bad-") || name.starts_with("refused-"));
    assert_eq!(bad.len(), BAD.len());
    for &(name, records, cause) in BAD {
        let sample = format!("records/{name}");
        let has_boards_alone =
            run_on(&sample, "verify --puzzles").stderr.contains("has no puzzle,");
        let check = if has_boards_alone { "verify" } else { "verify --puzzles" };
        run_on(&sample, check).expect(1, &[cause]);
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
