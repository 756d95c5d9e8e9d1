//! `--manifest`.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox::Sandbox;

fn manifest(sandbox: &Sandbox) -> Value {
    serde_json::from_slice(&sandbox.read("m.json")).unwrap()
}

#[test]
fn it_describes_the_output() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("-c 5k --seed {} --skip 2 --first-digit 3 --manifest m.json", u64::MAX))
        .succeeds();
    let digest = Sha256::digest(sandbox.read("sudoku.txt"));
    let mut manifest = manifest(&sandbox);
    assert!(manifest["seconds"].take().is_number() && manifest["args"].take().is_array());
    let expected = json!({
        "version": env!("CARGO_PKG_VERSION"), "seed": "18446744073709551615", "count": 5000,
        "skip": 2, "method": "backtrack", "distinct": "exact", "first_digit": 3, "format": "grid",
        "crlf": false, "bytes": 815_000, "seconds": null, "args": null,
        "sha256": String::from_iter(digest.iter().map(|byte| format!("{byte:02x}"))),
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

#[test]
fn its_keys_and_args_keep_their_order() {
    let text = |args: &str| {
        let mut manifest =
            Sandbox::new().run(&format!("{args} -c 0 --seed 1 --manifest -")).succeeds().json();
        ["version", "bytes", "sha256", "seconds"].iter().for_each(|key| manifest[key] = 0.into());
        manifest.to_string().replace('"', "")
    };
    let (sequence, args) = (
        "count:0,seed:1,skip:0,method:backtrack,distinct:exact",
        "--count,0,--seed,1,--skip,0,--method,backtrack,--distinct,exact",
    );
    assert_eq!(
        text("--crlf"),
        format!(
            "{{version:0,{sequence},format:grid,first_digit:null,crlf:true,bytes:0,sha256:0,seconds:0,args:[{args},--format,grid,--crlf]}}"
        )
    );
    assert_eq!(
        text("puzzles --clues 30-31"),
        format!(
            "{{version:0,command:puzzles,{sequence},format:csv,first_digit:null,crlf:false,clues:30-31,\
             symmetry:none,difficulty:null,columns:puzzle,solution,blank:.,no_header:false,bytes:0,sha256:0,\
             seconds:0,args:[puzzles,{args},--format,csv,--clues,30-31,--symmetry,none,--columns,puzzle,solution,--blank,.]}}"
        )
    );
    assert!(text("puzzles --min-hardness 7").contains("difficulty:null,min_hardness:7,"));
}
