//! With default settings no file is lost, no format is wrong, and no pass has checked nothing.
//! The order of syncs and renames is in `disk_faults.rs`.

#[cfg(unix)]
use std::{fs::File, process::Stdio};

#[cfg(unix)]
use crate::sandbox::Outcome;
use crate::sandbox::Sandbox;

const WRITERS: [&str; 4] =
    ["-c 2 --seed 1", "puzzles -c 2 --seed 1", "solve in.csv", "augment in.csv --seed 1"];

/// With two puzzles and their solutions in `in.csv`.
fn with_input() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 2 --seed 9 -o in.csv").succeeds();
    sandbox
}

#[test]
fn the_extension_picks_the_format_unless_a_flag_does() {
    let sandbox = with_input();
    let written = |job: &str, name: &str, flags: &str| {
        assert_eq!(sandbox.run(&format!("{job} -q -o {name} {flags}")).succeeds().stderr, "");
        sandbox.read(name)
    };
    for job in WRITERS {
        for format in ["csv", "tsv", "jsonl", "json", "parquet", "npy"] {
            let expected = written(job, "plain", &format!("--format {format}"));
            assert_eq!(written(job, &format!("a.{format}"), ""), expected);
            assert_eq!(written(job, &format!("B.{}", format.to_uppercase()), ""), expected);
            assert_eq!(written(job, "c.xlsx", &format!("--format {format}")), expected);
        }
        assert_eq!(written(job, "a.npy", "--format line"), written(job, "plain", "--format line"));
        for name in ["a.txt", "a.sdk", "npy"] {
            assert_eq!(written(job, name, ""), written(job, "plain", ""));
        }
    }
    assert!(sandbox.run("solve in.csv --columns clues").succeeds().text().starts_with("clues\n"));
}

#[test]
fn the_extension_of_a_format_that_cannot_be_written_is_refused() {
    let sandbox = with_input();
    for (job, name) in WRITERS.into_iter().zip(["a.xlsx", "a.PDF", "a.zip", "a.npz.gz"]) {
        sandbox.run(&format!("{job} -o {name} --manifest m")).expect(2, &[".parquet", "--format"]);
        assert_eq!(sandbox.names(), ["in.csv"]);
    }
}

#[cfg(unix)]
#[test]
fn an_input_is_never_replaced_under_any_name() {
    let sandbox = with_input();
    sandbox.shell("ln in.csv hard.csv; ln -s in.csv soft.csv").succeeds();
    let input = sandbox.read("in.csv");
    for job in ["solve", "augment"] {
        for files in [
            "in.csv -o in.csv",
            "in.csv -o ./in.csv",
            "in.csv -o hard.csv",
            "in.csv -o soft.csv",
            "soft.csv -o in.csv",
            "in.csv --manifest soft.csv",
            "in.csv --split in=1,out=1 -o {split}.csv",
            "-o in.csv <in.csv",
            "/dev/stdin -o in.csv <in.csv",
            "in.csv >>in.csv",
            "in.csv -o /dev/stdout >>in.csv",
        ] {
            sandbox
                .shell(&format!(r#"ulimit -f 99; "$0" {job} {files}"#))
                .expect(2, &["same file"]);
            assert_eq!(sandbox.read("in.csv"), input, "{files}");
        }
    }
    assert_eq!(sandbox.names(), ["hard.csv", "in.csv", "soft.csv"]);
}

#[test]
fn puzzles_replaces_its_default_file_only_if_that_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("puzzles.csv", "mine");
    sandbox.run("puzzles -c 5").expect(2, &["-o puzzles.csv", "-o -"]);
    assert_eq!(sandbox.text("puzzles.csv"), "mine");
    sandbox.run("puzzles -c 5 -o puzzles.csv").succeeds();
    assert_eq!(sandbox.text("puzzles.csv").lines().count(), 6);
}

#[cfg(unix)]
#[test]
fn verify_reads_a_pipe_or_asks_which_input_is_meant() {
    let sandbox = with_input();
    sandbox.shell(r#"echo garbage | "$0" verify"#).expect(1, &["standard input", "no boards"]);
    sandbox.shell(r#""$0" verify <in.csv"#).expect(0, &["standard input: 2 records"]);
    sandbox.run("-c 1").succeeds();
    for stdin in [Stdio::piped(), File::open(sandbox.path("in.csv")).unwrap().into()] {
        let run = Outcome::from(sandbox.command("verify").stdin(stdin).output().unwrap());
        run.expect(2, &["verify -", "verify sudoku.txt"]);
    }
    sandbox.run("verify").expect(0, &["sudoku.txt: 1 record"]);
}

/// Gives each puzzle in `in.csv` the other's solution.
fn swap_solutions(sandbox: &Sandbox) {
    let text = sandbox.text("in.csv");
    let [header, a, b] = Vec::from_iter(text.lines())[..] else { unreachable!() };
    sandbox.write("in.csv", format!("{header}\n{a:.82}{}\n{b:.82}{}\n", &b[82..], &a[82..]));
}

#[test]
fn verify_checks_a_puzzle_beside_a_solution_but_takes_no_lone_puzzle_for_a_board() {
    let sandbox = with_input();
    sandbox.run("solve in.csv --columns puzzle -o lone.csv").succeeds();
    sandbox.run("verify lone.csv").expect(1, &["is empty", "add --puzzles"]);
    sandbox.run("verify --puzzles lone.csv").succeeds();
    swap_solutions(&sandbox);
    sandbox.run("verify in.csv").expect(1, &["line 2: the solution is not the puzzle's"]);
}

#[test]
fn a_file_with_nothing_to_check_fails_even_among_good_ones() {
    let sandbox = with_input();
    for nothing in ["", "\n", "puzzle,solution\n", "[]"] {
        sandbox.write("none", nothing);
        for check in ["verify", "verify --puzzles"] {
            sandbox.run(&format!("{check} in.csv none")).expect(1, &["none has no records"]);
            sandbox.run(&format!("{check} none --count 0")).succeeds();
        }
    }
    sandbox.run("-c 3").succeeds();
    sandbox.run("verify --puzzles in.csv sudoku.txt").expect(1, &["sudoku.txt has no puzzle"]);
}

#[test]
fn several_solutions_are_a_fault_unless_they_are_being_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("f", format!("{:.<81}\n", "12"));
    let run = sandbox.run("solve f").expect(3, &["f, line 1: the puzzle has several solutions"]);
    assert!(run.text().starts_with("123456789456789123"));
    sandbox.run("solve f --columns puzzle,solution").expect(3, &["several solutions"]);
    sandbox.run("solve f -o out.csv").expect(3, &["several solutions"]);
    for counting in ["--limit 2", "--columns solution_count"] {
        sandbox.run(&format!("solve f {counting}")).succeeds();
    }
}

#[test]
fn a_wrong_solution_in_the_input_is_reported_and_the_true_one_written() {
    let sandbox = with_input();
    let jobs = ["solve in.csv", "augment in.csv --seed 1"];
    let sound = jobs.map(|job| sandbox.run(job).succeeds().stdout);
    swap_solutions(&sandbox);
    let cause = ["in.csv, line 3: the solution is not the puzzle's"];
    assert_eq!(jobs.map(|job| sandbox.run(job).expect(3, &cause).stdout), sound);
}
