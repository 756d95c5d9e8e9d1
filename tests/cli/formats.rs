//! Tables, JSON, Parquet and compression. `scripts/interop.sh` tries them with other programs.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, unpacked};

#[test]
fn boards_have_one_column_named_solution() {
    let sandbox = Sandbox::new();
    let written =
        |format: &str| sandbox.run(&format!("-c 2 --seed 1 -o - --format {format}")).succeeds();
    let lines = written("line");
    let objects = Vec::from_iter(lines.text().lines().map(|board| json!({"solution": board})));
    assert_eq!(written("tsv").text(), format!("solution\n{}", lines.text()));
    assert_eq!(written("jsonl").text(), format!("{}\n{}\n", objects[0], objects[1]));
    assert_eq!(written("json").json(), Value::from(objects));
}

#[test]
fn a_json_list_is_valid_with_any_number_of_rows() {
    let sandbox = Sandbox::new();
    for count in [0, 1, 5_000] {
        sandbox.run(&format!("puzzles -c {count} --clues 50 -o p.csv")).succeeds();
        for job in
            [&format!("-c {count}"), &format!("puzzles -c {count}"), "solve p.csv", "augment p.csv"]
        {
            let list = sandbox.run(&format!("{job} --format json -o -")).succeeds().json();
            assert_eq!(list.as_array().unwrap().len(), count, "{job}");
        }
    }
}

#[test]
fn compressed_files_hold_the_plain_bytes_at_any_thread_count() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 9k --clues 50 -o p.csv").succeeds();
    for (job, plain) in [
        ("-c 30k --seed 1", "a.txt"),
        ("-c 0 --seed 1", "a.txt"),
        ("-c 9k --seed 1", "a.npy"),
        ("puzzles -c 9k --clues 50 --seed 1", "a.json"),
        ("solve p.csv", "a.csv"),
        ("augment p.csv --copies 3 --seed 1", "a.jsonl"),
    ] {
        sandbox.run(&format!("{job} -o {plain}")).succeeds();
        for name in [format!("{plain}.gz"), format!("{plain}.zst")] {
            let [one, many] = [1, 5].map(|threads| {
                sandbox.run(&format!("{job} -j {threads} -o {name}")).succeeds();
                sandbox.read(&name)
            });
            assert!(one == many && unpacked(&one) == sandbox.read(plain), "{job} {name}");
        }
    }
}

#[test]
fn packed_files_in_several_members_or_frames_still_open() {
    let sandbox = Sandbox::new();
    for name in ["b.gz", "b.zst"] {
        let pieces = [0, 5].map(|skip| {
            sandbox.run(&format!("-c 5 --seed 1 --skip {skip} -o {name}")).succeeds();
            sandbox.read(name)
        });
        sandbox.write(name, pieces.concat());
        sandbox.run(&format!("verify --count 10 {name}")).succeeds();
    }
}

#[test]
fn parquet_has_the_same_bytes_at_any_thread_count_and_the_rows_of_csv() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 60k --clues 50 --seed 1 -o p.csv").succeeds();
    for job in ["puzzles -c 60k --clues 50 --seed 1", "solve p.csv --columns puzzle,clues,solution"]
    {
        let [one, many] = [1, 5].map(|threads| {
            sandbox.run(&format!("{job} -j {threads} -o p.parquet")).succeeds();
            sandbox.read("p.parquet")
        });
        let again = sandbox.run("solve p.parquet --columns puzzle,solution").succeeds();
        assert!(one == many && again.stdout == sandbox.read("p.csv"), "{job}");
    }
}

#[test]
fn a_folder_stands_for_its_parquet_files_in_order() {
    let sandbox = Sandbox::new();
    for folder in ["d/b", "d/_temporary", "d/.hidden", "none"] {
        std::fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    let parts =
        [("a", 0, 3), ("b/0", 3, 0), ("b/1", 3, 4), ("_temporary/a", 0, 1), (".hidden/a", 0, 1)];
    for (name, skip, count) in parts {
        sandbox
            .run(&format!("puzzles --seed 1 --skip {skip} -c {count} -o d/{name}.parquet"))
            .succeeds();
    }
    sandbox.write("d/README.md", "about");
    let boards = sandbox.run("--seed 1 -c 7 --format line -o -").stdout;
    assert_eq!(sandbox.run("solve d").succeeds().stdout, boards);
    sandbox.write("answers", boards);
    for check in
        ["verify -c 7 d", "verify d --solutions answers", "verify answers --solutions d -q"]
    {
        sandbox.run(check).succeeds();
    }
    sandbox.run("verify answers --against d").expect(1, &["7 leaks"]);
    sandbox.run("solve d -o d/a.parquet").expect(2, &["same file"]);
    sandbox.run("solve d --add clues").expect(2, &["no folder"]);
    sandbox.run("augment none").expect(1, &["a folder with no .parquet file"]);
}

#[cfg(unix)]
#[test]
fn compressed_input_is_known_by_its_bytes_and_a_cut_one_is_unreadable() {
    let sandbox = Sandbox::new();
    for (name, packing) in [("b.gz", "gzip"), ("b.zst", "zstd")] {
        sandbox.run(&format!("-c 9k -o {name}")).succeeds();
        sandbox.shell(&format!(r#"cat {name} | "$0" verify --count 9k"#)).succeeds();
        let packed = sandbox.read(name);
        for kept in [9, packed.len() / 2, packed.len() - 1] {
            sandbox.write("cut", &packed[..kept]);
            let cause = format!("its {packing} stream is cut off");
            sandbox.run("verify cut").expect(1, &[&cause]);
            sandbox.run("solve cut").expect(1, &[&cause]);
        }
    }
}

#[cfg(unix)]
#[test]
fn parquet_is_read_from_a_file_but_not_from_a_pipe_or_cut_off() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 99 -o p.parquet").succeeds();
    sandbox.shell(r#""$0" verify --count 99 <p.parquet"#).succeeds();
    sandbox.shell(r#"cat p.parquet | "$0" verify"#).expect(1, &["cannot be read from a pipe"]);
    sandbox.shell(r#"head -c 3000 p.parquet >cut; "$0" solve cut"#).expect(1, &["cut off"]);
}

#[test]
fn damaged_parquet_never_panics() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 3 --seed 1 --columns puzzle,clues,order -o p.parquet").succeeds();
    let (sound, solved) =
        (sandbox.read("p.parquet"), sandbox.run("solve p.parquet").succeeds().stdout);
    // On Windows a process takes far longer to start.
    for at in (4..sound.len()).step_by(if cfg!(windows) { 95 } else { 5 }) {
        let mut damaged = sound.clone();
        damaged[at] ^= 1 << (at % 8);
        sandbox.write("f", damaged);
        for job in ["solve f", "solve f --add rating -o out"] {
            let run = sandbox.run(job);
            assert!(
                matches!(run.code, Some(0..=3)) && !run.stderr.contains("panicked"),
                "{at}: {run:?}"
            );
            let is_whole =
                run.code != Some(0) || run.stdout.is_empty() || run.stdout.len() == solved.len();
            assert!(is_whole, "{at}: {run:?}");
        }
    }
}
