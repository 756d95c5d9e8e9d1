//! `--manifest`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, sha256};

fn manifest(sandbox: &Sandbox) -> Value {
    sandbox.json("m.json")
}

#[test]
fn it_describes_the_output() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("-c 5k --seed {} --skip 2 --first-digit 3 --manifest m.json", u64::MAX))
        .succeeds();
    let mut manifest = manifest(&sandbox);
    assert!(manifest["seconds"].take().is_number() && manifest["args"].take().is_array());
    let expected = json!({
        "version": env!("CARGO_PKG_VERSION"), "seed": "18446744073709551615", "count": 5000,
        "skip": 2, "method": "backtrack", "distinct": "exact", "first_digit": 3, "format": "grid",
        "crlf": false, "bytes": 815_000, "seconds": null, "args": null,
        "command": null, "split": null, "compression": null,
        "sha256": sha256(&sandbox.read("sudoku.txt")),
    });
    assert_eq!(manifest, expected);
}

#[test]
fn its_args_rebuild_the_same_bytes() {
    for args in [
        "-c 100",
        "-c 0 --format npy",
        "-c 1k --seed 5 --skip 3k --method uniform --format csv --crlf --first-digit 2 -j 1",
        // Repeats among the skipped boards move these.
        "-c 1k --seed 4 --skip 299k --distinct symmetry",
    ] {
        let sandbox = Sandbox::new();
        let first = sandbox.run(&format!("{args} -o - --manifest m.json")).succeeds();
        let args: Vec<String> = serde_json::from_value(manifest(&sandbox)["args"].take()).unwrap();
        sandbox.run(&args.join(" ")).succeeds();
        assert!(sandbox.read("sudoku.txt") == first.stdout, "{args:?}");
        let exact =
            sandbox.run(&(args.join(" ").replace("symmetry", "exact") + " -o -")).succeeds();
        assert_eq!(exact.stdout != first.stdout, args.contains(&"symmetry".into()));
    }
}

#[test]
fn it_cannot_be_the_output() {
    let sandbox = Sandbox::with_old_file();
    for args in ["--manifest sudoku.txt", "-o new --manifest ./new", "-o - --manifest -"] {
        sandbox.run(&format!("-c 1 {args}")).expect(2, &["same file"]);
        sandbox.assert_untouched();
    }
}

fn rebuilt(sandbox: &Sandbox) -> Vec<u8> {
    let args: Vec<String> = serde_json::from_value(manifest(sandbox)["args"].take()).unwrap();
    sandbox.run(&format!("{} -o -", args.join(" "))).succeeds().stdout
}

#[test]
fn solve_and_augment_list_their_inputs_and_can_be_rebuilt() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 300 -o a.parquet").succeeds();
    sandbox.run("puzzles -c 9 -o b.csv.gz").succeeds();
    let about = |file: &str| {
        let bytes = sandbox.read(file);
        json!({"file": file, "bytes": bytes.len(), "sha256": sha256(&bytes)})
    };
    for (job, count) in [("solve --columns puzzle,rating", 309), ("augment --copies 2", 618)] {
        let files = "a.parquet b.csv.gz --crlf --sync -o out.tsv --manifest m.json";
        sandbox.run(&format!("{job} {files}")).succeeds();
        let (manifest, output) = (manifest(&sandbox), sandbox.read("out.tsv"));
        assert_eq!(manifest["inputs"], json!([about("a.parquet"), about("b.csv.gz")]));
        assert_eq!(
            [&manifest["count"], &manifest["sha256"]],
            [&json!(count), &json!(sha256(&output))]
        );
        assert!(output.ends_with(b"\r\n") && rebuilt(&sandbox) == output);
    }
}

#[test]
fn a_compressed_file_also_has_the_digest_of_what_its_args_rebuild() {
    let sandbox = Sandbox::new();
    for (job, file) in [("-c 9k", "b.txt.gz"), ("puzzles -c 99", "p.jsonl.zst")] {
        sandbox.run(&format!("{job} -o {file} --manifest m.json")).succeeds();
        let (manifest, unpacked) = (manifest(&sandbox), rebuilt(&sandbox));
        assert_eq!(manifest["sha256"], sha256(&sandbox.read(file)));
        assert_eq!(manifest["unpacked_sha256"], sha256(&unpacked));
        assert_eq!(manifest["unpacked_bytes"], unpacked.len());
    }
}
