//! What only Windows has: names in any letter case, and devices such as `NUL`.

use crate::sandbox::Sandbox;

#[test]
fn a_name_in_another_letter_case_is_the_same_file() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 3 -o in.csv").succeeds();
    let before = sandbox.read("in.csv");
    for args in ["-o IN.CSV", "-o out.csv --manifest In.Csv", "-o out.csv --manifest OUT.CSV"] {
        sandbox.run(&format!("solve in.csv {args}")).expect(2, &[]);
        assert!(sandbox.names() == ["in.csv"] && sandbox.read("in.csv") == before, "{args}");
    }
}

#[test]
fn nul_takes_any_output_and_is_no_input() {
    let sandbox = Sandbox::new();
    for args in ["-c 100 -o NUL", "-c 100 -o nul --sync", "puzzles -c 3 --format parquet -o NUL"] {
        sandbox.run(args).succeeds();
        assert!(sandbox.names().is_empty(), "{args}");
    }
    sandbox.run("-c 20").succeeds();
    sandbox.run("verify").expect(0, &["20 boards"]);
}

#[test]
fn a_file_that_cannot_fit_on_the_disk_is_refused_at_once() {
    let sandbox = Sandbox::with_old_file();
    sandbox.run("-c 1e15 --method uniform").expect(1, &["not enough disk space"]);
    sandbox.assert_untouched();
}
