//! `puzzles`, and `verify --puzzles`.

use serde_json::{Value, json};
use sudoku_mill::{
    Blank, Column, Difficulty, Generator, Method, PuzzleFormat, PuzzleGenerator, PuzzleLayout,
    Symmetry,
};

use crate::sandbox::Sandbox;

#[test]
fn every_format_has_its_default_file_and_holds_the_same_puzzles() {
    let sandbox = Sandbox::new();
    let formats = ["csv", "tsv", "jsonl", "json", "parquet", "npy", "line", "grid", "pretty"];
    let solved = formats.map(|format| {
        let _ = std::fs::remove_file(sandbox.path("puzzles.txt"));
        sandbox
            .run(&format!("puzzles -c 300 --seed 3 --format {format}"))
            .expect(0, &["300 puzzles to puzzles."]);
        let file = format!(
            "puzzles.{}",
            if matches!(format, "line" | "grid" | "pretty") { "txt" } else { format }
        );
        sandbox.run(&format!("verify --puzzles --count 300 {file}")).succeeds();
        sandbox
            .run(&format!("solve --format csv --columns puzzle,solution {file}"))
            .succeeds()
            .stdout
    });
    assert!(solved.iter().all(|text| *text == sandbox.read("puzzles.csv")));
    sandbox.run("verify --puzzles").expect(0, &["300 puzzles"]);
    sandbox.run("verify puzzles.txt").expect(1, &["add --puzzles"]);
    sandbox.run("verify puzzles.npy").expect(0, &["300 puzzles"]);
}

#[test]
fn every_flag_reaches_the_generator_and_the_manifest() {
    let boards = Generator::new(3).count(50);
    let (base, csv) = (PuzzleGenerator::new(boards), PuzzleLayout::new(PuzzleFormat::Csv));
    for (args, generator) in [
        ("--clues 30-40 --symmetry mirror", base.clone().clues(30..=40).symmetry(Symmetry::Mirror)),
        ("--clues 28 --difficulty hard", base.clone().clues(28..=28).difficulty(Difficulty::Hard)),
        ("--rating 4.2-7", base.clone().rating("4.2".parse().unwrap()..="7.0".parse().unwrap())),
        ("--min-hardness 50 --difficulty expert", base.clone().min_hardness(50)),
        (
            "--blank 0 --no-header",
            base.clone().layout(csv.clone().blank(Blank::Zero).header(false)),
        ),
        (
            "--columns difficulty,id",
            base.clone().layout(csv.columns([Column::Difficulty, Column::Id])),
        ),
        ("--format npy --sync --force", base.layout(PuzzleLayout::new(PuzzleFormat::Npy))),
        (
            "--method uniform --skip 99 --first-digit 4 --crlf",
            PuzzleGenerator::new(boards.method(Method::Uniform).skip(99).first_digit(4).crlf(true)),
        ),
    ] {
        let (sandbox, mut expected) = (Sandbox::new(), Vec::new());
        generator.write(&mut expected).unwrap();
        let mut manifest = sandbox
            .run(&format!("puzzles -c 50 --seed 3 -o out --manifest - {args}"))
            .succeeds()
            .json();
        assert!(sandbox.read("out") == expected && manifest["bytes"] == expected.len(), "{args}");
        let again: Vec<String> = serde_json::from_value(manifest["args"].take()).unwrap();
        assert!(
            sandbox.run(&format!("{} -o -", again.join(" "))).succeeds().stdout == expected,
            "{args}"
        );
    }
}

#[test]
fn json_has_numbers_where_they_belong_and_ids_start_at_the_skip() {
    let run = Sandbox::new().run("puzzles -c 1 --seed 1 --skip 7 --clues 80 --format jsonl --columns id,clues,solution_count,rating,difficulty -o -");
    assert_eq!(
        run.succeeds().text(),
        "{\"id\":7,\"clues\":80,\"solution_count\":1,\"rating\":1.0,\"difficulty\":\"easy\"}\n"
    );
}

/// Three puzzles and their solutions.
fn pairs() -> Vec<[String; 2]> {
    let all = PuzzleGenerator::new(Generator::new(3).count(3)).puzzles().unwrap();
    all.iter().map(|dug| [dug.puzzle.to_string(), dug.solution.to_string()]).collect()
}

#[test]
fn each_bad_record_is_invalid_once_with_its_cause() {
    let [[puzzle, solution], [other, other_solution], _] = &pairs()[..] else { unreachable!() };
    let first_clue = puzzle.chars().find(char::is_ascii_digit).unwrap();
    let (loose, clash) = (puzzle.replacen(first_clue, ".", 1), format!("77{}", &puzzle[2..]));
    for (record, cause) in [
        (format!("{loose},{other_solution}"), "the puzzle has several solutions"),
        (format!("{clash},{solution}"), "row 1 repeats the digit 7"),
        (format!("{puzzle},{other_solution}"), "the solution is not the puzzle's"),
        (format!("{puzzle},{solution:.80}."), "row 9, column 9 is empty"),
        (format!("{puzzle},"), "the record has no solution"),
        (format!("{puzzle:.80},{solution}"), "the board has 80 cells"),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("puzzles.csv", format!("puzzle,solution\n{record}\n{other},{other_solution}\n"));
        let report =
            sandbox.run("verify --puzzles --json").expect(1, &[&format!("line 2: {cause}")]).json();
        assert_eq!([&report["boards"], &report["invalid"], &report["duplicates"]], [2, 1, 0]);
    }
}

#[test]
fn lists_of_puzzles_and_of_solutions_are_joined_in_either_order() {
    let (sandbox, pairs) = (Sandbox::new(), pairs());
    let column = |side: usize, rows: &[usize]| {
        Value::from_iter(rows.iter().map(|&row| pairs[row][side].clone()))
    };
    for (solutions, codes) in [(&[0, 1, 2][..], [0, 0]), (&[0, 2, 1], [1, 3]), (&[0, 1], [1, 0])] {
        let (puzzles, solutions) = (column(0, &[0, 1, 2]), column(1, solutions));
        for file in [
            json!({"puzzles": puzzles, "solutions": solutions}),
            json!({"solutions": solutions, "puzzles": puzzles}),
        ] {
            sandbox.write("f", file.to_string());
            sandbox.run("verify --puzzles --count 3 f").expect(codes[0], &["3 puzzles"]);
            sandbox.run("solve f").expect(codes[1], &["3 unique, 0 several, 0 none, 0 unreadable"]);
        }
    }
}

#[test]
fn different_puzzles_of_one_grid_are_leakage() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles --seed 1 -c 100 --format line -o train").succeeds();
    sandbox.run("puzzles --seed 1 -c 10 --skip 99 --clues 40 --format line -o test").succeeds();
    let relabel = |byte: &u8| if byte.is_ascii_digit() { b'9' + b'1' - byte } else { *byte };
    sandbox.write("test", Vec::from_iter(sandbox.read("test").iter().map(relabel)));
    sandbox.run("verify --puzzles train test").succeeds();
    sandbox
        .run("verify --puzzles --distinct symmetry train test")
        .expect(1, &["test, line 1: repeats train, line 100"]);
}
