//! Puzzles with their solutions: what holds in every layout, for `verify` and for `solve`.

use std::io::Cursor;

use serde_json::{Value, json};
use sudoku_mill::{
    Augmenter, Blank, Column, Fault, Generator, Output, PuzzleFormat, PuzzleGenerator,
    PuzzleLayout, Report, SolvedPuzzle, Solver, Verifier,
};

use super::join;
use super::records::{JSON, Layout, SPELLINGS, TABLES, lines, list, table};

fn dug(count: u64) -> Vec<SolvedPuzzle> {
    PuzzleGenerator::new(Generator::new(18).count(count)).clues(26..=40).puzzles().unwrap()
}

fn verify(text: impl AsRef<[u8]>) -> Report {
    Verifier::new().puzzles(true).threads(1).verify([("f", Ok(text.as_ref()))]).unwrap()
}

/// A line for each result, unless the run fails.
fn solve(text: impl AsRef<[u8]>) -> Option<Vec<String>> {
    let mut output = Vec::new();
    Solver::new().threads(1).solve([("f", Ok(text.as_ref()))], &mut output).ok()?;
    Some(String::from_utf8(output).unwrap().lines().map(String::from).collect())
}

fn solutions(all: &[SolvedPuzzle]) -> Vec<String> {
    all.iter().map(|dug| dug.solution.to_string()).collect()
}

/// More layouts, each with its fields in both orders.
const SWAPPED: [[Layout; 2]; 8] = [
    [|all| table("", "P,B", all), |all| table("", "B,P", all)],
    [|all| table("a;b", "P;B", all), |all| table("b;a", "B;P", all)],
    [|all| table("id,quiz,full", "N,P,B", all), |all| table("full,quiz,id", "B,P,N", all)],
    [
        |all| table("puzzle,progress,solution", "P,P,B", all),
        |all| table("solution,progress,puzzle", "B,P,P", all),
    ],
    [
        |all| lines(list(all, |_, puzzle, board| json!([puzzle, board]))),
        |all| lines(list(all, |_, puzzle, board| json!([board, puzzle]))),
    ],
    [
        |all| {
            join(
                all.iter().map(|(puzzle, board)| format!("{{\"a\":{puzzle},\"b\":{board}}}\n")),
                "",
            )
        },
        |all| {
            join(
                all.iter().map(|(puzzle, board)| format!("{{\"b\":{board},\"a\":{puzzle}}}\n")),
                "",
            )
        },
    ],
    [
        |all| {
            join(
                all.iter().map(|(puzzle, board)| {
                    format!("{{\"puzzle\":{puzzle},\"solutions\":[{board}]}}\n")
                }),
                "",
            )
        },
        |all| {
            join(
                all.iter().map(|(puzzle, board)| {
                    format!("{{\"solutions\":[{board}],\"puzzle\":{puzzle}}}\n")
                }),
                "",
            )
        },
    ],
    [
        |all| format!("{{\"puzzles\":{},\"solutions\":{}}}", side(all, 0), side(all, 1)),
        |all| format!("{{\"solutions\":{},\"puzzles\":{}}}", side(all, 1), side(all, 0)),
    ],
];

fn side(all: &[(Value, Value)], side: usize) -> Value {
    list(all, |_, puzzle, board| [puzzle, board][side].clone()).into()
}

/// Every layout that has both sides, in every spelling that it can have.
fn each_file(all: &[SolvedPuzzle], check: impl Fn(Layout, Vec<(Value, Value)>, fn(&str) -> Value)) {
    let mut tried = 0;
    for &layout in JSON.iter().chain(&TABLES).chain(SWAPPED.as_flattened()) {
        let sample = layout(&[(json!("PUZZLE"), json!("BOARD"))]);
        let spellings = if sample.starts_with('\n') { &SPELLINGS[..1] } else { &SPELLINGS };
        for &spell in spellings.iter().filter(|_| sample.contains("UZZLE")) {
            let blanks = |dug: &SolvedPuzzle| dug.puzzle.to_string().replace('.', "0");
            let record = |dug| (spell(&blanks(dug)), spell(&dug.solution.to_string()));
            check(layout, all.iter().map(record).collect(), spell);
            tried += 1;
        }
    }
    assert!(tried > 180, "{tried}");
}

#[test]
fn every_layout_and_order_of_fields_gives_the_same_records() {
    for all in [2, 9, 81, 700].map(dug) {
        each_file(&all, |layout, records, _| {
            let text = layout(&records);
            let report = verify(&text);
            assert!(
                report.is_ok() && report.boards == all.len() as u64,
                "{report:?} in\n{text:.900}"
            );
            assert!(solve(&text) == Some(solutions(&all)), "{text:.900}");
        });
    }
}

/// The results for the other records must be in their places.
#[track_caller]
fn assert_fails_and_shifts_nothing(text: &str, all: &[SolvedPuzzle], damaged: usize) {
    assert!(!verify(text).is_ok(), "{text}");
    let (Some(mut results), mut expected) = (solve(text), solutions(all)) else { return };
    assert_eq!(results.len(), expected.len(), "{text}");
    results.remove(damaged);
    expected.remove(damaged);
    assert_eq!(results, expected, "{text}");
}

#[test]
fn damage_to_any_record_fails_the_check_and_shifts_no_result() {
    let all = dug(5);
    each_file(&all, |layout, records, spell| {
        for damaged in [0, 2, 4] {
            let SolvedPuzzle { puzzle, solution, .. } = all[damaged];
            let changed = |text: String| {
                let digit = text.chars().find(char::is_ascii_digit).unwrap();
                spell(
                    &text
                        .replacen(digit, if digit == '1' { "2" } else { "1" }, 1)
                        .replace('.', "0"),
                )
            };
            let losses = [json!(null), json!(""), json!("ERROR")];
            let cut = |text: String| json!(text[..70]);
            let (sound_puzzle, sound_board) = records[damaged].clone();
            let puzzles = [changed(puzzle.to_string()), cut(puzzle.to_string())];
            let boards =
                [changed(solution.to_string()), cut(solution.to_string()), records[1].1.clone()];
            let puzzles = puzzles
                .into_iter()
                .chain(losses.clone())
                .map(|puzzle| (puzzle, sound_board.clone()));
            let boards =
                boards.into_iter().chain(losses).map(|board| (sound_puzzle.clone(), board));
            for record in puzzles.chain(boards) {
                let mut records = records.clone();
                records[damaged] = record;
                assert_fails_and_shifts_nothing(&layout(&records), &all, damaged);
            }
        }
    });
}

#[test]
fn a_record_that_lacks_a_key_fails_wherever_it_stands() {
    let all = dug(5);
    for keys in [["puzzle", "solution"], ["start", "full"], ["grid", "answer"], ["quiz", "board"]] {
        for (damaged, lost) in
            [0, 2, 4].into_iter().flat_map(|damaged| keys.map(|lost| (damaged, lost)))
        {
            let record = |dug: &SolvedPuzzle| json!({keys[0]: dug.puzzle.to_string(), keys[1]: dug.solution.to_string()});
            let mut records = Vec::from_iter(all.iter().map(record));
            records[damaged].as_object_mut().unwrap().remove(lost);
            assert_fails_and_shifts_nothing(&json!(records).to_string(), &all, damaged);
            assert_fails_and_shifts_nothing(&lines(records), &all, damaged);
        }
    }
}

#[test]
fn a_cut_inside_any_record_fails_and_shifts_no_result() {
    let all = dug(3);
    let records = Vec::from_iter(
        all.iter().map(|dug| (json!(dug.puzzle.to_string()), json!(dug.solution.to_string()))),
    );
    for layout in SWAPPED.as_flattened() {
        let text = layout(&records);
        for SolvedPuzzle { puzzle, solution, .. } in &all[1..] {
            let starts =
                [puzzle.to_string(), solution.to_string()].map(|cells| text.find(&cells).unwrap());
            for end in starts.into_iter().flat_map(|start| start + 1..start + 81) {
                assert!(!verify(&text[..end]).is_ok(), "{}", &text[..end]);
                let results = solve(&text[..end]).unwrap_or_default();
                let is_in_place =
                    |(result, own): (&String, String)| *result == own || result.starts_with("...");
                assert!(results.iter().zip(solutions(&all)).all(is_in_place), "{}", &text[..end]);
            }
        }
    }
}

#[test]
fn all_that_is_written_reads_back_equal() {
    use Column::*;
    use PuzzleFormat::{Csv, Json, Jsonl, Npy, Parquet, Tsv};
    let orders = [
        &[Puzzle][..],
        &[Solution, Puzzle],
        &[Id, Puzzle, Solution, Rating],
        &[Clues, Solution, Difficulty, SolutionCount, Puzzle, Hardness],
        &[Canonical, Order, Steps, Puzzle],
    ];
    let mut layouts = Vec::from(
        [PuzzleFormat::Line, PuzzleFormat::Grid, PuzzleFormat::Pretty].map(PuzzleLayout::new),
    );
    for columns in orders {
        let layout = |format| PuzzleLayout::new(format).columns(columns.to_vec());
        layouts.extend([Csv, Tsv, Jsonl, Json].map(layout));
        layouts.extend(cfg!(feature = "parquet").then(|| layout(Parquet)));
        layouts.extend((columns[0] != Canonical).then(|| layout(Csv).header(false)));
    }
    layouts.push(PuzzleLayout::new(Npy).columns([Puzzle, Solution, Order]));
    for (layout, blank) in
        layouts.iter().flat_map(|layout| [(layout, Blank::Dot), (layout, Blank::Zero)])
    {
        for (crlf, clues) in [(false, 24..=30), (true, 24..=80), (false, 79..=80)] {
            let is_text =
                !["Parquet", "Npy"].iter().any(|name| format!("{layout:?}").contains(name));
            let (layout, crlf) = (layout.clone().blank(blank), crlf && is_text);
            let generator =
                PuzzleGenerator::new(Generator::new(7).count(150).crlf(crlf)).clues(clues);
            let (mut lines, mut written) = (Vec::new(), Vec::new());
            generator
                .clone()
                .layout(PuzzleLayout::new(PuzzleFormat::Line))
                .write(&mut lines)
                .unwrap();
            generator.clone().layout(layout.clone()).write(&mut written).unwrap();
            let [mut solved, mut copies] = [(); 2].map(|()| Cursor::new(Vec::new()));
            let (solver, augmenter) =
                (Solver::new().layout(layout.clone()), Augmenter::new(1).layout(layout.clone()));
            solver.solve([("f", Ok(&lines[..]))], Output::seekable(&mut solved)).unwrap();
            augmenter.augment([("f", Ok(&written[..]))], Output::seekable(&mut copies)).unwrap();
            let [solved, copies] = [solved, copies].map(Cursor::into_inner);
            let report = verify(&copies);
            assert!(report.is_ok() && report.boards == 150, "{layout:?}: {report:?}");
            for text in [written, solved] {
                // In some formats `solve` writes the solutions alone.
                let report = Some(verify(&text)).filter(|report| report.without_puzzles.is_empty());
                let report = report
                    .unwrap_or_else(|| Verifier::new().verify([("f", Ok(&text[..]))]).unwrap());
                assert!(
                    report.is_ok() && report.ignored + report.extras == 0,
                    "{layout:?}: {report:?}"
                );
                assert!(
                    solve(&text) == Some(solutions(&generator.puzzles().unwrap())),
                    "{layout:?}"
                );
            }
        }
    }
}

#[test]
fn a_row_that_counts_from_zero_is_a_header_only_above_a_whole_board() {
    let solution =
        "912345678345678912678912345123456789456789123789123456234567891567891234891234567";
    let puzzle = solution.replace('9', "0");
    let rows = join(
        puzzle
            .as_bytes()
            .chunks(9)
            .map(|row| join(row.iter().map(|&cell| char::from(cell)), " ") + "\n"),
        "",
    );
    for text in [rows.clone(), format!("{rows}\n{rows}\n")] {
        assert_eq!(solve(&text).unwrap(), vec![solution; text.len() / 162], "{text}");
    }
    let all = dug(1);
    let rows = join(all[0].puzzle.rows().iter().map(|row| join(row, " ")), "\n");
    assert_eq!(solve(format!("0 1 2 3 4 5 6 7 8\n{rows}")), Some(solutions(&all)));
}

#[test]
fn a_row_lost_among_puzzles_with_no_pause_ends_solving() {
    let text = join(dug(4).iter().map(|dug| dug.puzzle), "");
    let mut rows =
        Vec::from_iter(text.as_bytes().chunks(9).map(|row| str::from_utf8(row).unwrap()));
    assert_eq!(solve(rows.join("\n")), Some(solutions(&dug(4))));
    rows.remove(12);
    assert_eq!(solve(rows.join("\n")), None);
}

#[test]
fn boards_beside_named_ones_are_counted_as_extras_in_either_order() {
    let [a, b] = dug(2)[..] else { unreachable!() };
    let step = |dug: SolvedPuzzle| format!("{:.9}{}", dug.solution, &dug.puzzle.to_string()[9..]);
    for order in [[0, 1, 2, 3], [3, 2, 1, 0]] {
        let record = |dug: SolvedPuzzle| {
            let members = [
                format!("\"puzzle\":\"{}\"", dug.puzzle),
                format!("\"progress\":\"{}\"", step(dug)),
                format!("\"solution\":\"{}\"", dug.solution),
                format!("\"steps\":[\"{0}\",\"{0}\"]", step(dug)),
            ];
            format!("{{{}}}", join(order.map(|member| &members[member]), ","))
        };
        let report = verify(format!("[{},{}]", record(a), record(b)));
        assert!(report.is_ok() && (report.boards, report.extras) == (2, 6), "{report:?}");
        assert!(["progress", "steps.0"].contains(&&*report.inputs[0].extra_fields[0].0));
    }
}

#[test]
fn lone_boards_pair_up_only_if_each_puzzle_is_followed_by_its_solution() {
    let all = dug(3_000);
    let in_turn = join(all.iter().map(|dug| format!("{}\n{}\n", dug.puzzle, dug.solution)), "");
    assert!(verify(&in_turn).is_ok() && solve(&in_turn) == Some(solutions(&all)));
    let (puzzles, boards) =
        (join(all.iter().map(|dug| dug.puzzle), "\n"), solutions(&all).join("\n"));
    for (text, refusal) in [
        (format!("{puzzles}\n{boards}"), "line 3001 are a puzzle and its solution"),
        (format!("{boards}\n{puzzles}"), "line 3001 are a puzzle and its solution"),
        (in_turn.replace(&format!("{}\n", all[2_000].puzzle), ""), "out of step by line 4001"),
    ] {
        let faults = verify(&text).faults;
        assert!(faults.iter().any(|fault| fault.to_string().ends_with(refusal)), "{faults:?}");
        assert_eq!(solve(&text), None);
    }
    assert_eq!(verify(&boards).without_puzzles, ["f"]);
}

#[test]
fn shared_solutions_leave_just_equal_puzzles_as_repeats() {
    let boards = Generator::new(3).count(3_000);
    let text = |clues| {
        join(
            PuzzleGenerator::new(boards)
                .clues(clues..=clues)
                .puzzles()
                .unwrap()
                .iter()
                .map(|dug| dug.puzzle),
            "\n",
        ) + "\n"
    };
    let text = [40, 50, 50, 40].map(text).concat();
    for (is_shared, duplicates, first) in [
        (false, 9_000, "f, line 3001: repeats f, line 1, but only the solution repeats"),
        (true, 6_000, "f, line 6001: repeats f, line 3001"),
    ] {
        let verifier = Verifier::new().puzzles(true).shared_solutions(is_shared);
        let report = verifier.verify([("f", Ok(text.as_bytes()))]).unwrap();
        assert_eq!((report.duplicates, report.faults[0].to_string()), (duplicates, first.into()));
        assert!(
            matches!(report.faults[19], Fault::Repeat { only_solution, .. } if only_solution != is_shared)
        );
    }
}

#[test]
fn a_title_or_a_markdown_fence_changes_no_result() {
    let all = dug(4);
    let pairs = || all.iter().map(|dug| (dug.puzzle.to_string(), dug.solution.to_string()));
    let objects = pairs().map(|(puzzle, solution)| json!({"puzzle": puzzle, "solution": solution}));
    let indented = format!("{:#}\n", Value::from_iter(objects));
    let rows =
        String::from_iter(pairs().map(|(puzzle, solution)| format!("{puzzle},{solution}\n")));
    for text in [indented, format!("puzzle,solution\n{rows}")] {
        for (above, below) in [("My puzzles\n", ""), ("// exported\n", ""), ("```text\n", "```\n")]
        {
            let text = format!("{above}{text}{below}");
            let report = verify(&text);
            assert!(report.is_ok() && report.boards == 4, "{text}\n{report:?}");
            assert_eq!(solve(&text), Some(solutions(&all)), "{text}");
        }
    }
}
