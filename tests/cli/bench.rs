//! `bench`. Nothing here asserts a time.

use std::fs;

use crate::sandbox::Sandbox;

#[test]
fn the_json_has_a_consistent_row_for_each_thread_count() {
    let sandbox = Sandbox::with_old_file();
    let job = "-c 20k --method uniform --distinct symmetry --format csv";
    let results =
        sandbox.run(&format!("bench --json --threads 4,1,2 --runs 2 {job}")).succeeds().json();
    sandbox.assert_untouched();
    let runs = results["runs"].as_array().unwrap();
    assert_eq!(Vec::from_iter(runs.iter().map(|run| &run["threads"])), [1, 2, 4]);
    for run in runs {
        let figure = |key: &str| run[key].as_f64().unwrap();
        let is_near = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;
        assert!(is_near(figure("boards_per_second") * figure("seconds"), 20_000.0));
        assert!(is_near(
            figure("speedup") * figure("seconds"),
            runs[0]["seconds"].as_f64().unwrap()
        ));
        assert!(is_near(figure("efficiency") * figure("threads"), figure("speedup")));
    }
    let manifest = sandbox.run(&format!("{job} --seed 0 -o p --manifest -")).succeeds().json();
    assert_eq!(results["sha256"], manifest["sha256"]);
}

#[test]
fn the_table_marks_too_many_threads_and_real_files_are_removed() {
    let sandbox = Sandbox::with_old_file();
    let run = sandbox.run("bench -c 5k --runs 1 --threads 1,1024 --dir .").succeeds();
    for part in
        ["CPU: ", sudoku_mill::vector_kernel(), "      1 ", "1024*", "█", "floor", "same bytes"]
    {
        assert!(run.text().contains(part), "{part:?} is not in\n{}", run.text());
    }
    assert!(run.text().lines().all(|line| line.chars().count() <= 80), "{}", run.text());
    sandbox.assert_untouched();
}

#[test]
fn ranges_work_and_a_count_too_small_for_the_threads_is_shown() {
    let sandbox = Sandbox::new();
    let workers = |count, phrases: &[&str]| {
        let run =
            sandbox.run(&format!("bench --json --runs 1 -j 1-3,8 -c {count}")).expect(0, phrases);
        let warnings = run.json()["warnings"].take();
        let warnings = warnings.as_array().unwrap().iter().map(|text| text.as_str().unwrap());
        assert!(warnings.eq(run.stderr.lines().filter_map(|line| line.strip_prefix("warning: "))));
        let runs = run.json()["runs"].take();
        assert!(runs[0]["cpu_seconds"].is_number() || !cfg!(unix));
        let workers = runs.as_array().unwrap().iter().map(|run| run["workers"].as_u64().unwrap());
        (Vec::from_iter(workers), run.stderr.contains("too small"))
    };
    assert_eq!(workers(100, &["-j 2,3,8 the count is too small", "--count"]), (vec![1; 4], true));
    assert_eq!(workers(50_000, &[]), (vec![1, 2, 3, 8], false));
}

#[test]
fn a_folder_that_is_not_one_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.run("bench -c 1 --dir missing").expect(1, &["folder missing does not exist"]);
    fs::write(sandbox.path("file"), "").unwrap();
    sandbox.run("bench -c 1 --dir file").expect(1, &["cannot write in file"]);
}

#[test]
fn it_times_the_puzzles_that_are_asked_for() {
    let sandbox = Sandbox::new();
    for job in ["-c 500 --clues 28-30 --difficulty hard", "-c 20 --min-hardness 60"] {
        let results =
            sandbox.run(&format!("bench --puzzles --json --runs 1 -j 1,2 {job}")).succeeds().json();
        let manifest =
            sandbox.run(&format!("puzzles {job} --seed 0 -o p.csv --manifest -")).succeeds().json();
        assert!(
            ["sha256", "bytes", "count", "format"].iter().all(|key| results[key] == manifest[key])
        );
        assert_eq!(results["runs"][1]["workers"], 2);
    }
    assert!(sandbox.run("bench --puzzles --runs 1 -j 2").succeeds().text().contains("puzzles/s"));
}
