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
        ("-c 9 --split train=1,a=1 -o d/{split}", 2, "only other names"),
        ("-c 9 --split val=1,dev=1 -o d/{split}", 2, "one home"),
        ("--split train=0.9,test=0.1 -o d/{split}", 2, "--count"),
        ("--split test -o d/f", 2, "--count"),
        ("-c 9 --split train=9,test=1 -o d/{split} --manifest d/{split}.json", 2, "--manifest"),
        ("solve --split test -o d/f", 2, "all its parts"),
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

#[test]
fn a_generated_part_is_the_same_beside_any_others_and_can_be_made_in_pieces() {
    let sandbox = Sandbox::new();
    for job in ["--format line", "puzzles --clues 40 --format line --method uniform"] {
        let run = |args: &str| sandbox.run(&format!("{job} --seed 4 {args}")).succeeds();
        run("--split train=2k,test=100 -o a/{split}");
        run("--split TESTING=50,dev=25,Training=25 -c 400 -o b/{split}");
        let alone = |args: &str| run(&format!("--split test -o - {args}")).stdout;
        assert_eq!(sandbox.read("a/train").len(), 82 * 2000);
        assert_eq!(sandbox.read("a/test"), alone("-c 100"));
        assert_eq!(
            sandbox.read("b/TESTING"),
            [alone("-c 73"), alone("-c 127 --skip 73 -j 3")].concat()
        );
        assert!(sandbox.read("a/train").starts_with(&sandbox.read("b/Training")));
        let as_puzzles = if job.starts_with("puzzles") { "--puzzles" } else { "" };
        sandbox.run(&format!("verify {as_puzzles} b/TESTING b/dev --against a/train")).succeeds();
    }
}

#[test]
fn the_parts_of_a_users_file_nest_and_no_old_one_stays_beside_them() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 2k --clues 40 --seed 1 -o all.csv").succeeds();
    sandbox.run("solve all.csv --split train=90,test=10 -o a/{split}.csv").succeeds();
    sandbox.run("augment all.csv --split test=5,Dev=55,train=40 -o b/{split}.csv").succeeds();
    sandbox.run("verify b/test.csv --against a/train.csv").succeeds();
    sandbox.run("verify a/test.csv --against b/train.csv").succeeds();
    let before = sandbox.read("b/train.csv");
    sandbox.run("solve all.csv --split train=90,test=10 -o b/{split}.csv").expect(2, &["Dev.csv"]);
    assert_eq!(sandbox.read("b/train.csv"), before);
    sandbox.run("solve all.csv --split train=90,test=10 -o b/{split}.txt").succeeds();
}

/// The digests are those that 2.0.0 gave without `old-`.
#[test]
fn old_before_each_name_rebuilds_a_split_of_the_last_release() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 500 --seed 1 -o all.csv").succeeds();
    for (job, digest) in [
        ("-c 1k --seed 3", "bf001e3a3e83b790"),
        ("puzzles -c 1k --seed 3", "502712093060a5a9"),
        ("augment all.csv --seed 3", "b0620b42a5fbf16c"),
    ] {
        sandbox
            .run(&format!("{job} --split old-train=80,old-valid=10,old-test=10 -o {{split}}"))
            .succeeds();
        let parts = ["old-train", "old-valid", "old-test"].map(|name| sandbox.read(name));
        assert_eq!(&sha256(&parts.concat())[..16], digest);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_removes_the_folders_that_the_run_made() {
    let sandbox = Sandbox::with_old_file();
    let script = r#""$0" puzzles --method uniform --min-hardness 120 --split train=1M,test=1k -o 'a/b/{split}' &
        while [ ! -d a/b ]; do sleep 0.01; done; kill $!; wait $!"#;
    sandbox.shell(script).expect(143, &[]);
    sandbox.assert_untouched();
}
