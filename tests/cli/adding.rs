//! `solve --add`.

use sudoku_mill::{Generator, PuzzleGenerator};

use crate::sandbox::{Sandbox, unpacked};

/// Puts puzzles of 30 clues in place of `P` and `Q`.
fn filled(text: &str) -> String {
    let all = PuzzleGenerator::new(Generator::new(2).count(2)).clues(30..=30).puzzles().unwrap();
    text.replace('P', &all[0].puzzle.to_string()).replace('Q', &all[1].puzzle.to_string())
}

#[test]
fn a_file_keeps_all_that_it_had_and_a_faulty_record_gets_empty_values() {
    for (before, after, code) in [
        ("puzzle\nP\nQ", "puzzle,clues\nP,30\nQ,30", 0),
        ("puzzle,rating.old\nP,1,\nQ,2\n", "puzzle,rating.old,clues\nP,1,30\nQ,2,30\n", 0),
        (
            "{\"puzzle\":\"P\",\"clues.old\":1}\n",
            "{\"puzzle\":\"P\",\"clues.old\":1,\"clues\":30}\n",
            0,
        ),
        ("7,P\n8,Q\n", "7,P,30\n8,Q,30\n", 0),
        ("quiz\tid\nP\t1\n\n# note\nQ\t2\n", "quiz\tid\tclues\nP\t1\t30\n\n# note\nQ\t2\t30\n", 0),
        (
            "\u{FEFF}my list\r\nid;puzzle;note\r\n1;P;\"a;\"\"b\"\"\r\nc\"\r\n2;lost;\r\n3;Q;é\r\n",
            "\u{FEFF}my list\r\nid;puzzle;note;clues\r\n1;P;\"a;\"\"b\"\"\r\nc\";30\r\n2;lost;;\r\n3;Q;é;30\r\n",
            3,
        ),
        ("\"id\",\"puzzle\"\n\"1\",\"P\"\n", "\"id\",\"puzzle\",\"clues\"\n\"1\",\"P\",30\n", 0),
        ("puzzle,a,b\nP,1,2\nQ\nP,3,4\n", "puzzle,a,b,clues\nP,1,2,30\nQ,,,\nP,3,4,30\n", 3),
        (
            "{\"puzzle\": \"P\", \"x\": NaN}\n{\"puzzle\": null}\n{\"puzzle\": \"Q\", \"n\": 1.50}\n",
            "{\"puzzle\": \"P\", \"x\": NaN,\"clues\":30}\n{\"puzzle\": null,\"clues\":null}\n\
             {\"puzzle\": \"Q\", \"n\": 1.50,\"clues\":30}\n",
            3,
        ),
        (
            "[\n  {\"quiz\": \"P\"},\n  {\"quiz\": \"Q\"\n  }\n]\n",
            "[\n  {\"quiz\": \"P\",\"clues\":30},\n  {\"quiz\": \"Q\",\"clues\":30\n  }\n]\n",
            0,
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("f", filled(before));
        sandbox.run("solve f --add clues -o f").expect(code, &[]);
        assert_eq!(sandbox.text("f"), filled(after));
    }
}

#[test]
fn adding_to_our_own_file_equals_writing_those_columns_at_first() {
    let sandbox = Sandbox::new();
    let job = "puzzles -c 5k --seed 1 --clues 30";
    for name in ["a.csv", "a.tsv", "a.jsonl", "a.json", "a.csv.gz"] {
        sandbox.run(&format!("{job} --columns id,puzzle -o {name}")).succeeds();
        sandbox.run(&format!("solve {name} --add solution,rating,order -o {name}")).succeeds();
        sandbox
            .run(&format!("{job} --columns id,puzzle,solution,rating,order -o b{name}"))
            .succeeds();
        let [added, whole] = ["", "b"].map(|start| sandbox.read(&format!("{start}{name}")));
        let plain = |bytes: Vec<u8>| if name.ends_with(".gz") { unpacked(&bytes) } else { bytes };
        assert!(plain(added) == plain(whole), "{name}");
        sandbox.run(&format!("verify --count 5k {name}")).succeeds();
    }
    sandbox.run(&format!("{job} --columns id,puzzle -o a.parquet")).succeeds();
    sandbox.run("solve a.parquet --add solution -o a.parquet").succeeds();
    sandbox.run("verify --count 5k a.parquet").expect(0, &["solution \"solution\""]);
}

#[test]
fn what_it_cannot_keep_whole_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", filled("ID,puzzle,Rating\n1,P,hard\n"));
    sandbox.write("map.json", filled("{\"easy\": [\"P\"], \"hard\": [\"Q\"]}"));
    sandbox.run("puzzles -c 2 --format grid -o grids").succeeds();
    sandbox.run("puzzles -c 2 -o a.npy").succeeds();
    let names = sandbox.names();
    for (args, cause) in [
        ("a.csv --add rating -o out", "has a column of that name"),
        ("a.csv --add clues -o out.jsonl", "keeps its input's format"),
        ("a.csv --add clues --format parquet -o out", "keeps its input's format"),
        ("a.csv a.csv --add clues -o out", "just one input"),
        ("map.json --add clues -o out", "not a list of objects"),
        ("grids --add clues -o out", "nine lines"),
        ("a.npy --add clues -o out", "an array"),
        ("a.csv --columns id,solution -o out", "use --add"),
    ] {
        sandbox.run(&format!("solve {args}")).expect(2, &[cause]);
        assert_eq!(sandbox.names(), names);
    }
}

#[test]
fn a_value_never_stands_under_another_columns_name() {
    for text in ["id,puzzle\n1,P\n2,Q,more\n3,P\n", "puzzle\nP\nQ,more\nP\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("f", filled(text));
        sandbox.run("solve f --add clues -o f").expect(1, &["line 3 has", "wrong names"]);
        assert_eq!(sandbox.text("f"), filled(text));
    }
}

#[test]
fn a_file_keeps_its_packing_unless_the_new_name_asks_otherwise() {
    let sandbox = Sandbox::new();
    let job = "puzzles -c 3 --seed 1 --columns puzzle";
    let expected = sandbox.run(&format!("{job},clues -o -")).stdout;
    for (name, packing) in [("a.gz", "gzip"), ("a.zst", "zstd")] {
        sandbox.run(&format!("{job} -o {name}")).succeeds();
        sandbox.write("f.csv", sandbox.read(name));
        sandbox.run("solve f.csv --add clues -o plain.csv").succeeds();
        sandbox.run("solve f.csv --add clues -o f.csv --manifest m.json").succeeds();
        assert_eq!([&unpacked(&sandbox.read("f.csv")), &sandbox.read("plain.csv")], [&expected; 2]);
        let manifest = sandbox.json("m.json");
        assert_eq!([&manifest["compression"], &manifest["format"]], [packing, "csv"]);
        sandbox.run("verify --puzzles f.csv --manifest m.json").succeeds();
    }
}

#[test]
fn a_file_keeps_its_encoding_and_one_column_of_tsv_gets_tabs() {
    for in_order in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text| Vec::from_iter(filled(text).encode_utf16().flat_map(in_order));
        let sandbox = Sandbox::new();
        sandbox.write("f.tsv", wide("\u{FEFF}# é😀\r\npuzzle\r\nP\r\n"));
        sandbox.run("solve f.tsv --add clues -o f.tsv").succeeds();
        assert_eq!(sandbox.read("f.tsv"), wide("\u{FEFF}# é😀\r\npuzzle\tclues\r\nP\t30\r\n"));
    }
}
