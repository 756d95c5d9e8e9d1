//! `verify --manifest`.

use std::fs;

use crate::sandbox::{Sandbox, unpacked};

#[test]
fn the_files_must_be_just_those_that_the_manifests_list() {
    let sandbox = Sandbox::new();
    let parts = "--split train=80,valid=1,test=19 -o d/{split}.parquet --manifest m.json";
    sandbox.run(&format!("puzzles -c 20 --seed 1 {parts}")).succeeds();
    sandbox.run("puzzles -c 5 --seed 2 -o more.csv.zst --manifest n.json").succeeds();
    fs::rename(sandbox.path("d/test.parquet"), sandbox.path("d/renamed.parquet")).unwrap();
    sandbox.write("unpacked", unpacked(&sandbox.read("more.csv.zst")));
    for files in ["d", "d more.csv.zst --manifest n.json", "unpacked d --manifest n.json"] {
        sandbox.run(&format!("verify {files} --manifest m.json")).expect(0, &["as listed"]);
    }
    sandbox.write("short.json", sandbox.text("n.json").replace("\"count\": 5", "\"count\": 6"));
    for (args, kind, cause) in [
        ("d/train.parquet --manifest m.json", "missing", "m.json lists d/test.parquet"),
        ("d unpacked --manifest m.json", "unlisted", "unpacked is not listed"),
        ("unpacked --manifest short.json", "count", "has 5 records, but short.json says 6"),
        ("unpacked --manifest unpacked", "unreadable", "cannot read the manifest unpacked"),
    ] {
        let report = sandbox.run(&format!("verify --json {args}")).expect(1, &[cause]).json();
        assert_eq!(report["faults"][0]["kind"], kind);
    }
}

#[test]
fn the_manifests_of_every_release_work() {
    let sandbox = Sandbox::new();
    for (version, files) in [
        ("1.0.0", &["shard-000000.txt", "shard-000000.json"][..]),
        ("1.1.0", &["shard-000000.csv", "shard-000000.json"]),
        ("1.2.0", &["shard-000000.txt", "shard-000000.json"]),
        ("2.0.0", &["train.parquet", "test.parquet", "manifest.json"]),
    ] {
        let folder = format!("{}/tests/shards-{version}", env!("CARGO_MANIFEST_DIR"));
        files
            .iter()
            .for_each(|file| sandbox.write(file, fs::read(format!("{folder}/{file}")).unwrap()));
        let (manifest, files) = files.split_last().unwrap();
        let flag = if version == "1.2.0" { "--puzzles" } else { "" };
        sandbox.run(&format!("verify {flag} {} --manifest {manifest}", files.join(" "))).succeeds();
    }
}
