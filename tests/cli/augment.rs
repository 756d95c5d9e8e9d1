//! `augment`. What holds for the copies themselves is in `tests/library/copies.rs`.

use sudoku_mill::{Augmenter, Blank, PuzzleFormat, PuzzleLayout};

use crate::sandbox::Sandbox;

#[test]
fn every_flag_reaches_the_augmenter_and_an_array_holds_the_same_copies() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 30 --seed 1").succeeds();
    let layout = PuzzleLayout::new(PuzzleFormat::Csv).blank(Blank::Zero).header(false);
    let (augmenter, mut expected) =
        (Augmenter::new(5).copies(100).clues(30..=40).layout(layout), Vec::new());
    augmenter.augment([("f", Ok(&sandbox.read("puzzles.csv")[..]))], &mut expected).unwrap();

    let job = "augment puzzles.csv --seed 5 --copies 0.1k --clues 30-40";
    let run = sandbox.run(&format!("{job} --blank 0 --no-header"));
    assert!(run.expect(0, &["Wrote 3000 copies of 30 puzzles", "seed 5"]).stdout == expected);
    for format in ["npy", "pretty", "grid", "line", "jsonl"] {
        sandbox.run(&format!("{job} --format {format} -o out")).succeeds();
        let again =
            sandbox.run("solve out --format csv --columns puzzle,solution --blank 0 --no-header");
        assert!(again.succeeds().stdout == expected, "{format}");
    }
}

#[test]
fn a_record_with_a_fault_gives_no_copies_and_keeps_its_source_number() {
    let sandbox = Sandbox::new();
    let line =
        |flags| sandbox.run(&format!("puzzles -c 1 --format line -o - {flags}")).text().to_owned();
    let (sound, full, blanks) = (line(""), line("--clues 50"), ".".repeat(81));
    sandbox.write("f", format!("{sound}{blanks}\n77{blanks:.79}\n{blanks:.60}1234\n{full}{sound}"));
    let faults = [
        "line 2: the puzzle has several",
        "line 3: row 1 repeats",
        "line 4: the board has 64",
        "line 5: the puzzle has 50 clues, and at most 40",
        "skipped 4",
    ];
    let run = sandbox.run("augment f --copies 2 --clues 40 --columns id,source,clues");
    assert_eq!(run.expect(3, &faults).text(), "id,source,clues\n0,0,40\n1,0,40\n2,5,40\n3,5,40\n");

    sandbox.write("f", format!("{blanks}\n").repeat(30));
    sandbox.run("augment f -q --format npy -o out").expect(3, &["line 20:", "10 more faults"]);
    sandbox.run("verify --puzzles --count 0 out").succeeds();
}

#[test]
fn a_failure_leaves_the_old_file() {
    let sandbox = Sandbox::with_old_file();
    sandbox.run("augment missing -o sudoku.txt").expect(1, &["cannot read missing"]);
    sandbox.assert_untouched();
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_number_of_copies_is_streamed() {
    let sandbox = Sandbox::new();
    let script = r#""$0" puzzles -q -c 3 -o - | (ulimit -v 100000; "$0" augment -j 2 --copies 1e18) | head -n 999999 | wc -l"#;
    assert_eq!(sandbox.shell(script).succeeds().text().trim(), "999999");
}
