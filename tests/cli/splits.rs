//! `--split`, and several levels in one run.

use serde_json::json;

use crate::sandbox::{Sandbox, sha256};

const SPLIT: &str = "--split train=80,valid=10,test=10";

#[test]
fn each_part_is_the_first_boards_of_the_sequence_that_fall_in_it() {
    let sandbox = Sandbox::new();
    sandbox.run("-c 2k --seed 3 --format line -o all").succeeds();
    sandbox.run(&format!("solve all {SPLIT} -o every/{{split}}")).succeeds();
    for threads in [1, 4] {
        let run = format!("-c 1005 --seed 3 --format line -j {threads} {SPLIT} -o a/b/{{split}}");
        sandbox.run(&run).expect(0, &["a/b/train (804), a/b/valid (101), a/b/test (100)"]);
        for (part, count) in [("train", 804), ("valid", 101), ("test", 100)] {
            let every = sandbox.text(&format!("every/{part}"));
            assert_eq!(sandbox.text(&format!("a/b/{part}")), every[..82 * count]);
        }
    }
}

#[test]
fn no_command_seed_or_disguise_moves_a_grid_to_another_part() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 500 --seed 1 -o all.csv").succeeds();
    sandbox.run("augment all.csv --copies 3 -o copies.csv").succeeds();
    let jobs = [
        "-c 500 --seed 1",
        "puzzles -c 500 --seed 1 --clues 40",
        "solve copies.csv",
        "augment all.csv",
    ];
    for (number, job) in jobs.iter().enumerate() {
        sandbox
            .run(&format!("{job} {SPLIT} -o {number}/{{split}}.parquet"))
            .expect(0, &["test.parquet ("]);
    }
    let against = |part| {
        String::from_iter((0..4).map(|number| format!(" --against {number}/{part}.parquet")))
    };
    for number in [0, 1, 3] {
        sandbox
            .run(&format!("verify {number}/test.parquet{}{}", against("train"), against("valid")))
            .succeeds();
        sandbox
            .run(&format!("verify {number}/test.parquet --against 2/test.parquet"))
            .expect(1, &["leaks"]);
    }
}

#[test]
fn one_manifest_lists_the_parts() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 10 --split a=7,b=3 -o d/{split}.csv --manifest d/m.json").succeeds();
    let about = |name: &str, count: u64| {
        let file = format!("d/{name}.csv");
        let bytes = sandbox.read(&file);
        json!({"name": name, "file": file, "count": count, "bytes": bytes.len(), "sha256": sha256(&bytes)})
    };
    let mut manifest = sandbox.json("d/m.json");
    assert_eq!(manifest["parts"], json!([about("a", 7), about("b", 3)]));
    let args: Vec<String> = serde_json::from_value(manifest["args"].take()).unwrap();
    sandbox.run(&format!("{} -o {{split}}", args.join(" "))).succeeds();
    assert_eq!(sandbox.read("b"), sandbox.read("d/b.csv"));
}

#[test]
fn a_record_without_one_solution_goes_to_no_part() {
    let sandbox = Sandbox::new();
    let sound = sandbox.run("puzzles -c 20 --format line -o -").succeeds();
    sandbox.write("f", format!("{}{:.<81}\n{:.<81}\n", sound.text(), "1", "11"));
    for job in ["solve --limit 9", "augment"] {
        let run = sandbox.run(&format!("{job} f --format line --split a=1,b=1 -o {{split}}"));
        run.expect(3, &["line 21: the puzzle has several", "line 22: row 1 repeats"]);
        assert_eq!((sandbox.text("a") + &sandbox.text("b")).lines().count(), 20);
    }
}

#[test]
fn a_run_that_is_refused_or_fails_leaves_no_part_and_no_folder() {
    let sandbox = Sandbox::with_old_file();
    for (args, code, cause) in [
        ("-c 9 --split a=1,b=1", 2, "{split}"),
        ("-c 9 -o d/{split}", 2, "needs --split"),
        ("-c 9 --split a=1,b=1 -o d/{split} --seed 1 --skip 5", 2, "--skip"),
        ("-c 9 --split ../a=1,b=1 -o d/{split}", 2, "letters, digits"),
        ("-c 9 --split a=1,a=1 -o d/{split}", 2, "twice"),
        ("-c 9 --split a=1,b=0 -o d/{split}", 2, "share"),
        ("solve missing --split a=1,b=1 -o d/e/{split}", 1, "cannot read missing"),
        ("-c 9 --split new=1,sudoku=1 -o {split}.txt/x", 1, "sudoku.txt"),
    ] {
        sandbox.run(args).expect(code, &[cause]);
        sandbox.assert_untouched();
    }
}

#[test]
fn levels_take_turns_and_each_board_gets_the_puzzle_of_its_level() {
    let sandbox = Sandbox::new();
    let rows = |levels: &str| {
        let run =
            sandbox.run(&format!("puzzles -c 400 --seed 2 --no-header -o - --difficulty {levels}"));
        Vec::from_iter(run.succeeds().text().lines().map(String::from))
    };
    let alone = ["easy", "hard", "expert", "hard"].map(rows);
    let in_turn = Vec::from_iter((0..400).map(|board| alone[board % 4][board].clone()));
    assert_eq!(rows("easy,hard,expert,hard"), in_turn);
    assert_eq!(rows("easy,hard,expert,hard --skip 7")[..393], in_turn[7..]);
}
