//! `solve`. `tests/puzzles/traps.txt` was made for this project.

use sudoku_mill::Generator;

use crate::sandbox::Sandbox;

const SMALLEST: &str =
    "123456789456789123789123456214365897365897214897214365531642978642978531978531642";

/// A file with a unique puzzle, an empty one, one that clashes and a short line. Gives the first
/// one's puzzle and solution.
fn with_each_kind(sandbox: &Sandbox) -> (String, String) {
    let solution = Generator::new(1).grids().unwrap()[0].to_string();
    let (puzzle, blanks) = (solution.replace('5', "."), ".".repeat(81));
    sandbox.write("f", format!("{puzzle}\n{blanks}\n77{blanks:.79}\n{puzzle:.80}\n"));
    (puzzle, solution)
}

#[test]
fn every_record_keeps_its_place_in_every_format() {
    let sandbox = Sandbox::new();
    let ((puzzle, solution), blanks) = (with_each_kind(&sandbox), ".".repeat(81));
    for (args, expected) in [
        ("", format!("{solution}\n{SMALLEST}\n{blanks}\n{blanks}\n")),
        ("--blank 0", format!("{solution}\n{SMALLEST}\n{0}\n{0}\n", "0".repeat(81))),
        (
            "--format csv",
            format!(
                "puzzle,solution,solution_count\n{puzzle},{solution},1\n{blanks},{SMALLEST},2\n77{blanks:.79},,0\n,,\n"
            ),
        ),
        ("--format csv --no-header --columns rating", "1.0\n\"\"\n\"\"\n\"\"\n".into()),
        (
            "--format csv --no-header --columns solution_count,id,clues --limit 1k",
            "1,0,72\n1000,1,0\n0,2,2\n,3,\n".into(),
        ),
        (
            "--format jsonl --columns difficulty",
            format!("{{\"difficulty\":\"easy\"}}\n{}", "{\"difficulty\":null}\n".repeat(3)),
        ),
    ] {
        let phrases = [
            "f, line 3: row 1 repeats the digit 7",
            "f, line 4: the board has 80 cells",
            "1 unique, 1 several, 1 none, 1 unreadable",
        ];
        assert_eq!(sandbox.run(&format!("solve f {args}")).expect(3, &phrases).text(), expected);
    }
    let grid = sandbox.run("solve f --format grid").expect(3, &[]);
    assert!(grid.stdout.len() == 4 * 163 && grid.text().ends_with(". . . . . . . . .\n\n"));
}

#[test]
fn the_traps_get_their_counts() {
    let (sandbox, traps) = (Sandbox::new(), include_str!("../puzzles/traps.txt"));
    sandbox.write("f", traps);
    let run = sandbox.run("solve f --format csv --no-header --columns puzzle,solution_count");
    assert_eq!(run.expect(3, &["the puzzle has no solution"]).text(), traps.replace(' ', ","));
}

#[test]
fn files_follow_each_other_at_any_thread_count_and_twenty_faults_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles --seed 2 -c 20k --clues 30-40").succeeds();
    let with_ids = "puzzles --seed 2 -c 20k --clues 30-40 --columns id,solution,puzzle -o -";
    let with_ids = sandbox.run(with_ids).succeeds().stdout;
    sandbox.write("bad", format!("{}\n", "7".repeat(81)).repeat(30));
    for threads in [1, 2, 9] {
        let run = sandbox.run(&format!(
            "solve puzzles.csv bad -j {threads} --format csv --columns id,solution,puzzle -o out"
        ));
        assert!(
            !run.expect(3, &["bad, line 20:", "10 more faults", "20000 unique"])
                .stderr
                .contains("line 21")
        );
        let out = sandbox.read("out");
        assert!(
            out.starts_with(&with_ids)
                && out.ends_with(format!("20029,,{}\n", "7".repeat(81)).as_bytes())
        );
    }
}

#[test]
fn any_blank_and_layout_of_a_sparse_puzzle_is_read() {
    let sandbox = Sandbox::new();
    let puzzle = format!("{}{SMALLEST:.4}{}", ".".repeat(9), ".".repeat(68));
    let cut = |width: usize, between: &str| {
        Vec::from_iter((0..81).step_by(width).map(|at| &puzzle[at..at + width])).join(between)
    };
    let names = Vec::from_iter((0..81).map(|cell| format!("c{cell}"))).join(",");
    let layouts = [
        format!("{puzzle} 3\n"),
        format!("7,{puzzle},easy\n"),
        cut(9, "\n") + "\n\n",
        String::from_iter(cut(9, "\n").chars().flat_map(|cell| [cell, ' '])) + "\n",
        cut(1, ",") + "\n",
        format!("id,{names}\n0,{}\n", cut(1, ",")),
        format!("{{\"quiz\": \"{}\"}}\n", cut(9, "\\n")),
    ];
    for (layout, blank) in layouts
        .iter()
        .flat_map(|layout| [".", "0", "_", "-", "*", "?"].map(|blank| (layout, blank)))
    {
        sandbox.write("f", layout.replace('.', blank).repeat(2));
        let run = sandbox.run("solve f --format csv --no-header --columns puzzle");
        assert_eq!(
            run.text(),
            format!("{puzzle}\n{puzzle}\n"),
            "{blank} in {layout}{}",
            run.stderr
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_fails_the_run_and_leaves_the_old_output() {
    let (sandbox, other) = (Sandbox::with_old_file(), Sandbox::new());
    with_each_kind(&other);
    sandbox
        .run(&format!("solve {} missing -o sudoku.txt", other.path("f").display()))
        .expect(1, &["cannot read missing"]);
    sandbox.run("solve sudoku.txt -o new").expect(1, &["no boards"]);
    sandbox.assert_untouched();
    assert_eq!(
        sandbox.run("solve --format csv").expect(0, &["0 puzzles"]).text(),
        "puzzle,solution,solution_count\n"
    );
}

#[cfg(unix)]
#[test]
fn a_large_array_in_fortran_order_goes_through_a_temporary_file() {
    const PUZZLES: usize = 15_001;
    let sandbox = Sandbox::new();
    sandbox.run(&format!("puzzles -c {PUZZLES} --seed 1 --clues 60 --format npy")).succeeds();
    let saved = sandbox.read("puzzles.npy");
    let (header, cells) = saved.split_at(saved.len() - PUZZLES * 162);
    let mut array = header.to_vec();
    let order = header.windows(5).position(|word| word == b"False").unwrap();
    array[order..][..5].copy_from_slice(b"True ");
    for plane in 0..162 {
        let (column, row, side) = (plane / 18, plane / 2 % 9, plane % 2);
        array.extend(cells[81 * side + 9 * row + column..].iter().step_by(162));
    }
    sandbox.write("fortran.npy", array);

    let solved = |file| sandbox.run(&format!("solve {file} --format csv")).succeeds().stdout;
    assert!(solved("fortran.npy") == solved("puzzles.npy"));
    let without_folder = |job| sandbox.shell(&format!(r#"TMPDIR=missing "$0" {job} fortran.npy"#));
    without_folder("solve").expect(1, &["needs a temporary file in missing"]);
    let too_small = sandbox.shell(r#"ulimit -f 100; "$0" solve fortran.npy"#);
    too_small.expect(1, &["needs a temporary file", "too large"]);
}

#[test]
fn a_quote_that_never_closes_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("puzzles -c 3 --columns puzzle,difficulty -o -").succeeds();
    for row in 1..=3 {
        let mut lines = Vec::from_iter(run.text().lines().map(|line| format!("{line}\n")));
        lines[row] = lines[row].replace(',', ",\"");
        sandbox.write("p.csv", lines.concat());
        sandbox
            .run("solve p.csv --add clues -o p.csv")
            .expect(1, &[&format!("a quote on line {}", row + 1)]);
        assert_eq!(sandbox.read("p.csv"), lines.concat().as_bytes());
    }
}

#[test]
fn the_results_before_a_read_error_are_written() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 5 --seed 1 --format line -o f").succeeds();
    sandbox.write("f", [sandbox.read("f"), vec![b'1'; 2 << 20]].concat());
    let boards = sandbox.run("-c 5 --seed 1 --format line -o -").stdout;
    assert_eq!(sandbox.run("solve f").expect(1, &["line 6 is longer"]).stdout, boards);
}

#[test]
fn a_program_may_wait_for_each_answer() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let all = sudoku_mill::PuzzleGenerator::new(Generator::new(1).count(5)).puzzles().unwrap();
    for (threads, line) in
        [(1, "P\n"), (4, "P\r\n"), (2, "# next\n7 P\n\n"), (2, "{\"puzzle\": \"P\", \"n\": 1}\n")]
    {
        let sandbox = Sandbox::new();
        let mut child =
            sandbox.command(&format!("solve -j {threads}")).stdin(Stdio::piped()).spawn().unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, answers) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        for dug in &all {
            input.write_all(line.replace('P', &dug.puzzle.to_string()).as_bytes()).unwrap();
            let answer = answers.recv_timeout(std::time::Duration::from_secs(60));
            assert_eq!(answer, Ok(dug.solution.to_string()), "{line}");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn hardness_is_known_only_for_a_puzzle_with_one_solution() {
    let (sandbox, known) = (Sandbox::new(), include_str!("../puzzles/hardness.txt"));
    sandbox.write("f", known);
    let run = sandbox.run("solve f --format csv --no-header --columns puzzle,hardness");
    assert_eq!(run.succeeds().text(), known.replace(' ', ","));
    with_each_kind(&sandbox);
    let run = sandbox.run("solve f --format jsonl --columns hardness").expect(3, &[]);
    assert_eq!(run.text(), format!("{{\"hardness\":0}}\n{}", "{\"hardness\":null}\n".repeat(3)));
}

#[test]
fn an_array_has_every_record_and_zeros_for_what_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzles -c 3k --seed 1 --format line").succeeds();
    sandbox.run("puzzles -c 3k --seed 1 --format npy").succeeds();
    sandbox.run("solve puzzles.txt --format npy -o out").succeeds();
    assert!(sandbox.read("out") == sandbox.read("puzzles.npy"));

    with_each_kind(&sandbox);
    sandbox.run("solve f --format npy -o out").expect(3, &[]);
    let array = sandbox.read("out");
    assert!(array[..128].escape_ascii().to_string().contains("(4, 2, 9, 9)"));
    assert_eq!(array[128 + 2 * 162..], [&[7, 7][..], &[0; 322]].concat());
    #[cfg(unix)]
    {
        sandbox.shell(r#""$0" solve f --format npy >again"#).expect(3, &[]);
        sandbox.shell(r#""$0" solve f --format npy >>again"#).expect(2, &["needs a file"]);
        assert_eq!(sandbox.read("again"), array);
    }
}
