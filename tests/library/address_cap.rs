//! The library under a cap on address space, in a process that has not set up its allocator.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::process::Command;

use sudoku_mill::{Error, Generator, PuzzleGenerator, Verifier};

const TEST: &str = "address_cap::a_call_works_or_refuses_and_leaves_the_allocator_alone";

#[test]
fn a_call_works_or_refuses_and_leaves_the_allocator_alone() {
    if std::env::var_os("IS_CAPPED").is_some() {
        return run_capped();
    }
    let outcome = |megabytes: u32| {
        let script = format!(r#"ulimit -v {megabytes}000; exec "$0" {TEST} --nocapture"#);
        let mut command = Command::new("sh");
        command.args(["-c", &script]).arg(std::env::current_exe().unwrap());
        let output = command.env("IS_CAPPED", "1").env_remove("MALLOC_ARENA_MAX").output().unwrap();
        assert!(output.status.success(), "{megabytes} MB: {output:?}");
        String::from_utf8(output.stdout).unwrap().contains("it worked")
    };
    let outcomes = Vec::from_iter((100..=1_500).step_by(35).map(outcome));
    assert!(!outcomes[0] && outcomes[outcomes.len() - 1]);
}

fn run_capped() {
    let boards = Generator::new(1).count(200_000).threads(4);
    let before = mapped_kilobytes();
    let result = boards.grids().and_then(|grids| {
        PuzzleGenerator::new(boards.count(100)).puzzles()?;
        Verifier::new().threads(4).verify_boards(grids)
    });
    match result {
        Ok(report) => {
            assert!(report.is_ok());
            assert!(mapped_kilobytes() > before + 2 * 65_000, "each thread must have had an arena");
            println!("it worked");
        }
        Err(error) => assert!(matches!(error, Error::Threads { .. } | Error::OutOfMemory { .. })),
    }
}

fn mapped_kilobytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status.split("VmSize:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}
