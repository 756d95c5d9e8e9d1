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
        ("-c 1 --format json", "grid, line, csv, npy"),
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
        ("completions", "SHELL"),
    ] {
        assert_eq!(sandbox.run(args).expect(2, &[cause]).text(), "");
        sandbox.assert_untouched();
    }
}

#[test]
fn help_has_examples_and_the_version_is_the_crates() {
    let sandbox = Sandbox::new();
    for args in ["--help", "-h", "verify --help", "bench --help"] {
        assert!(sandbox.run(args).succeeds().text().contains("Examples:\n  sudoku-mill "));
    }
    let version = concat!("sudoku-mill ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(sandbox.run("--version").succeeds().text(), version);
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = Sandbox::new().run(&format!("completions {shell}")).succeeds();
        assert!(run.text().contains("first-digit") && run.text().contains("verify"), "{shell}");
    }
}
