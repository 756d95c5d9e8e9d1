//! Runs that work.

use sudoku_mill::{Distinct, Format, Generator, Method};

use crate::sandbox::Sandbox;

#[test]
fn the_main_job_replaces_sudoku_txt_with_a_million_boards() {
    let sandbox = Sandbox::with_old_file();
    let run = sandbox.run("-c 1000000").expect(0, &["1000000 boards to sudoku.txt", "boards/s"]);
    assert!(
        run.stdout.is_empty() && run.stderr.lines().count() == 1 && !run.stderr.contains('\x1B')
    );
    assert_eq!(sandbox.names(), ["sudoku.txt"]);
    assert_eq!(sandbox.path("sudoku.txt").metadata().unwrap().len(), 163_000_000);
    sandbox.run("verify --count 1M").expect(0, &["all valid and distinct"]);
}

#[test]
fn every_flag_reaches_the_generator() {
    let base = Generator::new(4).count(3_000);
    for (args, generator) in [
        ("", base),
        ("--format line --crlf", base.format(Format::Line).crlf(true)),
        ("--format csv --first-digit 9 -j 3", base.format(Format::Csv).first_digit(9)),
        ("--format npy --skip 1k", base.format(Format::Npy).skip(1_000)),
        ("--method uniform --skip 1e17", base.method(Method::Uniform).skip(10_u64.pow(17))),
        // Repeats among the skipped boards move these.
        ("--distinct symmetry --skip 297k", base.distinct(Distinct::Symmetry).skip(297_000)),
    ] {
        let (sandbox, mut expected) = (Sandbox::new(), Vec::new());
        generator.write(&mut expected).unwrap();
        let run = sandbox.run(&format!("-c 3,000 --seed 4 -o - {args}")).succeeds();
        assert!(run.stdout == expected && sandbox.names().is_empty(), "{args}");
        sandbox.run(&format!("-c 3e3 --seed 4 -o boards.dat {args}")).succeeds();
        assert!(sandbox.read("boards.dat") == expected, "{args}");
    }
}

#[test]
fn the_printed_seed_repeats_the_run_and_is_new_each_time() {
    let sandbox = Sandbox::new();
    let [first, second] = ["-c 5 -o -"; 2].map(|args| sandbox.run(args).succeeds());
    assert_ne!(first.stdout, second.stdout);
    let seed = first.stderr.rsplit_once("seed ").unwrap().1;
    let again = sandbox.run(&format!("-c 5 -o - -q --seed {seed}")).succeeds();
    assert_eq!((again.stdout, again.stderr), (first.stdout, String::new()));
}

#[test]
fn no_boards_are_an_empty_file() {
    let sandbox = Sandbox::with_old_file();
    sandbox.run("-c 0").expect(0, &["0 boards"]);
    assert_eq!(sandbox.read("sudoku.txt"), b"");
}

#[test]
fn the_summary_counts_the_candidates_dropped() {
    let generator = Generator::new(4).count(300_000).distinct(Distinct::Symmetry);
    let dropped = generator.write(std::io::sink()).unwrap().dropped;
    Sandbox::new()
        .run("--seed 4 --skip 299999 -c 1 --distinct symmetry")
        .expect(0, &[&format!("dropped {dropped} repeats ({dropped} among the skipped boards)")]);
}
