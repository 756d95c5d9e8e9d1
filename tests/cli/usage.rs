//! Help, and arguments that make no sense.

use crate::sandbox::Sandbox;

#[test]
fn bad_usage_names_the_cause_and_touches_nothing() {
    let sandbox = Sandbox::with_old_file();
    for (args, cause) in [
        ("", "--count"),
        ("-c", "a value is required"),
        ("-c abc", "expected a number"),
        ("-c -100", "negative"),
        ("-c -1k", "negative"),
        ("-c 1.5", "whole number"),
        ("-abc 1", "'-a'"),
        ("-c 18446744073709551616", "too large"),
        ("-c 1 -j 0", "from 1 to 1024"),
        ("-c 1 -j 1025", "from 1 to 1024"),
        ("-c 1 -j -1", "from 1 to 1024"),
        ("-c 1 out.txt", "out.txt"),
        ("100", "100"),
        ("-c 1 --output=", "a value is required"),
        ("-c 1 --seed -1", "--seed"),
        ("-c 1 --first-digit 0", "from 1 to 9"),
        ("-c 1 --first-digit 10", "from 1 to 9"),
        ("-c 1 --format xml", "grid, line, pretty, csv"),
        ("-c 1 --format npy --crlf", "--crlf"),
        ("-c 1 --skip 0", "--seed"),
        ("-c 1 --seed 1 --method uniform --skip 1e18", "--skip plus --count"),
        ("-c 6G --distinct symmetry", "only 5472730538 boards"),
        ("-c 1e15", "2^36 boards; --method uniform"),
        ("-c 1 verify", "verify"),
        ("verify --count many", "expected a number"),
        ("verify - -", "only once"),
        ("bench --threads 1,0", "from 1 to 1024"),
        ("bench -j 8-1", "1-8"),
        ("bench -j 1-", "from 1 to 1024"),
        ("bench --runs 0", "--runs"),
        ("bench -c 0", "--count"),
        ("puzzles", "--count"),
        ("puzzles -c 1 --clues 16", "fewer than 17 clues exists"),
        ("puzzles -c 1 --clues 20-30", "--clues can be from 21 to 80"),
        ("puzzles -c 1 --clues 300", "--clues can be from 21 to 80"),
        ("puzzles -c 1 --clues 30-24", "24-30"),
        ("puzzles -c 1 --clues 34-35 --symmetry rotate90", "4k or 4k + 1"),
        ("puzzles -c 1 --clues 70 --difficulty expert", "from 24 to 36"),
        ("puzzles -c 1 --clues 36 --difficulty hard --symmetry rotate90", "leave out --clues"),
        ("puzzles -c 1 --format npy --crlf", "--crlf"),
        ("puzzles -c 1 --format npy --columns id", "--columns"),
        ("solve --columns id --format line", "--columns needs"),
        ("solve --format csv --columns id,id", "twice"),
        ("solve --format csv --columns name", "solution_count"),
        ("solve --format jsonl --no-header", "only --format csv or tsv has a header"),
        ("solve --format npy", "needs a file and not a pipe"),
        ("solve --format csv --columns source", "augment"),
        ("augment --format npy", "needs a file and not a pipe"),
        ("augment --copies 0", "--copies must be at least 1"),
        ("augment --clues 16-30", "--clues can be from 17 to 81"),
        ("augment --clues 82", "--clues can be from 17 to 81"),
        ("puzzles -c 1 --rating 9.5-11.9", "the nearest that works is 9.0-11.9"),
        ("puzzles -c 1 --rating 8-7", "smaller end: 7.0-8.0"),
        ("puzzles -c 1 --rating 7,2", "a rating such as 3.2"),
        ("puzzles -c 1 --rating 7.2 --difficulty hard", "--rating and --difficulty"),
        ("puzzles -c 1 --min-hardness 0", "from 1 to 120"),
        ("puzzles -c 1 --min-hardness 121", "from 1 to 120"),
        ("puzzles -c 1 --min-hardness 9 --clues 25", "does not go with --clues"),
        ("puzzles -c 1 --min-hardness 9 --symmetry flip", "needs --symmetry none"),
        ("puzzles -c 1 --min-hardness 9 --difficulty hard", "lower --difficulty"),
        ("bench --clues 30", "--puzzles"),
        ("bench --puzzles --clues 3", "--clues can be from 21"),
        ("solve --limit 1", "--limit must be at least 2"),
        ("completions", "SHELL"),
    ] {
        assert_eq!(sandbox.run(args).expect(2, &[cause]).text(), "");
        sandbox.assert_untouched();
    }
}

#[test]
fn help_has_examples_and_the_version_is_the_crates() {
    let sandbox = Sandbox::new();
    for args in ["--help", "-h", "verify --help", "bench --help", "solve -h", "puzzles -h"] {
        assert!(sandbox.run(args).succeeds().text().contains("Examples:\n  sudoku-mill "));
    }
    let version = concat!("sudoku-mill ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(sandbox.run("--version").succeeds().text(), version);
}

#[test]
fn short_help_fits_a_screen_and_names_every_flag() {
    for command in ["", "puzzles", "solve", "augment", "verify", "bench"] {
        let [short, long] = ["-h", "--help"]
            .map(|flag| Sandbox::new().run(&format!("{command} {flag}")).succeeds());
        let short = short.text();
        assert!(
            short.lines().count() <= 24 && short.lines().all(|line| line.len() <= 80),
            "{short}"
        );
        let flags =
            long.text().lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        assert!(flags.into_iter().all(|flag| short.contains(flag)), "{short}");
    }
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = Sandbox::new().run(&format!("completions {shell}")).succeeds();
        assert!(
            ["first-digit", "verify", "solve", "difficulty"]
                .iter()
                .all(|word| run.text().contains(word)),
            "{shell}"
        );
    }
}
