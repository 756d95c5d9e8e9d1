//! JSON and tables, and what holds for every layout: all boards are read, and no fault passes.

use serde_json::{Value, json};
use sudoku_mill::{Grid, Place, Reader};

use super::layouts::{NINE_LINES, ONE_LINE, puzzle, utf16};
use super::{assert_reads, grids, join, nine_lines, read};

/// Writes a file from the puzzle and the board of each record.
pub type Layout = fn(&[(Value, Value)]) -> String;

pub fn list(
    records: &[(Value, Value)],
    record: impl Fn(usize, &Value, &Value) -> Value,
) -> Vec<Value> {
    records.iter().enumerate().map(|(n, (puzzle, board))| record(n, puzzle, board)).collect()
}

fn numbered(values: Vec<Value>) -> Value {
    values.into_iter().enumerate().map(|(n, value)| (n.to_string(), value)).collect()
}

pub fn lines(values: Vec<Value>) -> String {
    join(values, "\n") + "\n"
}

pub const JSON: [Layout; 17] = [
    |all| json!(list(all, |_, _, board| board.clone())).to_string(),
    |all| format!("{:#}", json!({"name": "set", "boards": list(all, |_, _, board| board.clone())})),
    |all| json!({"puzzles": list(all, |_, _, board| json!({"grid": board}))}).to_string(),
    |all| {
        json!(list(all, |n, puzzle, board| json!({"id": n, "quiz": puzzle, "Answer": board})))
            .to_string()
    },
    |all| {
        format!(
            "{:#}",
            json!(list(all, |_, puzzle, board| json!({"answer": board, "question": puzzle})))
        )
    },
    |all| {
        json!(list(
            all,
            |_, puzzle, board| json!({"puzzle": {"cells": puzzle}, "solution": {"cells": board}})
        ))
        .to_string()
    },
    |all| {
        json!({"a": {"grids": list(all, |_, puzzle, board| json!({"given": puzzle, "solution": board, "solved": true}))}, "results": 3}).to_string()
    },
    |all| lines(list(all, |n, _, board| json!({"id": n, "solution": board, "solution_count": 1}))),
    |all| lines(list(all, |_, puzzle, board| json!({"a": puzzle, "b": board}))),
    |all| lines(list(all, |_, puzzle, board| json!({"puzzle": puzzle, "solutions": [board]}))),
    |all| lines(list(all, |n, puzzle, board| json!([n, puzzle, board, 2.5]))),
    |all| "# made today\n".to_owned() + &lines(list(all, |_, _, board| json!({"board": board}))),
    // The forms of pandas: columns, index, split, values, and a series.
    |all| {
        json!({"puzzle": numbered(list(all, |_, puzzle, _| puzzle.clone())), "solution": numbered(list(all, |_, _, board| board.clone()))}).to_string()
    },
    |all| {
        numbered(list(all, |_, puzzle, board| json!({"puzzle": puzzle, "solution": board})))
            .to_string()
    },
    |all| {
        json!({"columns": ["solution", "puzzle"], "data": list(all, |_, puzzle, board| json!([board, puzzle])), "index": list(all, |n, _, _| n.into())}).to_string()
    },
    |all| json!(list(all, |_, puzzle, board| json!([puzzle, board]))).to_string(),
    |all| numbered(list(all, |_, _, board| board.clone())).to_string(),
];

/// `row` has `N`, `P` and `B` for the number, the puzzle and the board.
pub fn table(top: &str, row: &str, records: &[(Value, Value)]) -> String {
    let field = |value: &Value| {
        let text = if value.is_null() {
            String::new()
        } else {
            value.as_str().map_or(value.to_string(), String::from)
        };
        if text.is_empty() || text.contains([',', '\n']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text
        }
    };
    let row = |(n, (puzzle, board)): (usize, &_)| {
        row.replace('N', &n.to_string()).replace('P', &field(puzzle)).replace('B', &field(board))
    };
    format!("{top}\n{}\n", join(records.iter().enumerate().map(row), "\n"))
}

pub const TABLES: [Layout; 9] = [
    |all| table("puzzle,solution", "P,B", all),
    |all| table("SOLUTIONS;Quizzes", "B;P", all),
    |all| table("\tquestion\tanswer\tsolution_count", "N\tP\tB\t1", all),
    |all| {
        table("My boards,,\n,,\n\nid,solution,note", "#N,B,\"a \"\"note\"\",\non two lines\"", all)
    },
    |all| table("solution", "B", all),
    |all| table("given,full,", "P,B,", all),
    |all| table(",0,1", "N,P,B", all),
    |all| table("#,solved,solution", "N,True,B\n", all),
    |all| table("sep=;\n\"id\";\"puzzle\";\"solution\"", "\"N\";P;B", all),
];

/// The ways to write 81 characters as one value.
pub const SPELLINGS: [fn(&str) -> Value; 6] = [
    |cells| cells.into(),
    |cells| join(rows(cells), "\n").into(),
    |cells| join(rows(cells).map(|row| join(row.chars(), " ")), "\r\n").into(),
    |cells| rows(cells).collect(),
    |cells| numbers(cells),
    |cells| rows(cells).map(numbers).collect(),
];

fn rows(cells: &str) -> impl Iterator<Item = &str> {
    (0..9).map(|row| &cells[9 * row..][..9])
}

fn numbers(cells: &str) -> Value {
    cells.chars().map(|cell| cell.to_digit(10)).collect()
}

/// Every layout in every spelling, with these records. Tables have no null, and get zeros.
fn each_file(grids: &[Grid], check: impl Fn(Layout, Vec<(Value, Value)>, fn(&str) -> Value)) {
    for (layouts, blank) in [(&JSON[..], '.'), (&TABLES, '0')] {
        for (&layout, spell) in
            layouts.iter().flat_map(|layout| SPELLINGS.map(|spell| (layout, spell)))
        {
            let record = |grid: &Grid| (spell(&puzzle(grid, blank)), spell(&grid.to_string()));
            check(layout, grids.iter().map(record).collect(), spell);
        }
    }
}

#[test]
fn the_boards_read_back_equal_however_the_file_was_saved() {
    for grids in [1, 2, 9, 81, 700].map(grids) {
        each_file(&grids, |layout, records, _| {
            let text = layout(&records);
            // One list on one line is the file's list of boards, and not a record.
            if grids.len() > 1 || !text.starts_with("[0,") {
                assert_reads(&text, &grids, &[]);
                assert_reads(format!("\u{FEFF}{}", text.replace('\n', "\r\n")), &grids, &[]);
                assert_reads(utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes), &grids, &[]);
            }
        });
    }
}

#[test]
fn any_one_board_that_is_broken_or_missing_fails_and_the_others_are_read() {
    let grids = grids(5);
    each_file(&grids, |layout, records, spell| {
        for broken in [0, 2, 4] {
            let cells = grids[broken].to_string();
            let damaged = [
                format!("{}{}{}", &cells[1..2], &cells[..1], &cells[2..]),
                format!("{cells:.80}0"),
                ".".repeat(81),
            ];
            let others = [
                json!(null),
                json!(""),
                json!("unsolved"),
                json!(7),
                json!(4.25e80),
                json!([]),
                json!(cells[..80]),
            ];
            for board in damaged.iter().map(|cells| spell(cells)).chain(others) {
                let (mut records, mut others) = (records.clone(), grids.clone());
                records[broken].1 = board;
                others.remove(broken);
                let text = layout(&records);
                let (solved, faults) = read(&text);
                assert!(
                    !faults.is_empty() && solved == others,
                    "{} boards, {faults:?} in\n{text}",
                    solved.len()
                );
            }
        }
    });
}

/// Cuts a file at every place within a board, given where its cells are.
#[track_caller]
fn assert_no_cut_passes(text: &str, cells: &[usize]) {
    let ends = cells.chunks(81).flat_map(|board| board[0] + 1..=board[80]);
    for start in ends.filter_map(|end| text.get(..end)) {
        assert!(!read(start).1.is_empty(), "{start}");
    }
}

/// Where a file differs from the same file with other digits.
fn differences(text: &str, other: &str) -> Vec<usize> {
    (0..text.len()).filter(|&at| other.as_bytes().get(at) != Some(&text.as_bytes()[at])).collect()
}

/// Other digits in every cell.
fn relabelled(grid: &Grid) -> Grid {
    Grid::try_from(grid.cells().map(|digit| digit % 9 + 1)).unwrap()
}

#[test]
fn a_file_cut_inside_any_board_fails() {
    let grids = grids(3);
    each_file(&grids, |layout, records, spell| {
        let others = records
            .iter()
            .zip(&grids)
            .map(|((puzzle, _), grid)| (puzzle.clone(), spell(&relabelled(grid).to_string())));
        let text = layout(&records);
        assert_no_cut_passes(&text, &differences(&text, &layout(&Vec::from_iter(others))));
    });
}

#[test]
fn in_plain_text_too_a_broken_board_or_a_cut_fails() {
    let grids = grids(3);
    for layout in NINE_LINES.into_iter().chain(ONE_LINE) {
        let text = join(grids.iter().enumerate().map(|(n, grid)| layout(n, grid)), "");
        let other =
            join(grids.iter().enumerate().map(|(n, grid)| layout(n, &relabelled(grid))), "");
        let cells = board_cells(&text, &other, &grids);
        assert!(cells.len() == 3 * 81 && read(&text).1.is_empty(), "{text}");
        assert_no_cut_passes(&text, &cells);
        for &cell in cells.iter().step_by(10) {
            let mut broken = text.clone().into_bytes();
            broken[cell] = b'1' + (broken[cell] - b'0') % 9;
            assert!(!read(&broken).1.is_empty(), "{}", broken.escape_ascii());
        }
    }
}

/// Where the cells of the boards are: each board's last whole spelling, or else the bytes that differ
/// in the same file with other digits and spell it.
fn board_cells(text: &str, other: &str, grids: &[Grid]) -> Vec<usize> {
    let changed = differences(text, other);
    let cells_of = |grid: &Grid| {
        let digits = grid.to_string();
        let spells_it =
            |cells: &&[usize]| cells.iter().map(|&at| text.as_bytes()[at]).eq(digits.bytes());
        match text.rfind(&digits) {
            Some(start) => Vec::from_iter(start..start + 81),
            None => changed.windows(81).find(spells_it).expect("the board is in the text").into(),
        }
    };
    grids.iter().flat_map(cells_of).collect()
}

#[test]
fn damage_never_panics_or_makes_a_board() {
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    const NOISE: &[u8] = b"[]{}\",:;\\\n\r 01.#n\0\xFF";
    let grids = grids(3);
    each_file(&grids, |layout, records, _| {
        let text = layout(&records).into_bytes();
        let mut rng = rand_xoshiro::SplitMix64::seed_from_u64(text.len() as u64);
        let mut below = |bound: usize| rng.next_u64() as usize % bound;
        for _ in 0..150 {
            let mut bytes = text.clone();
            for _ in 0..=below(3) {
                let start = below(bytes.len());
                let noise = Vec::from_iter((0..below(4)).map(|_| NOISE[below(NOISE.len())]));
                bytes.splice(start..bytes.len().min(start + below(20)), noise);
            }
            assert!(
                read(&bytes).0.iter().all(|grid| grids.contains(grid)),
                "{}",
                bytes.escape_ascii()
            );
        }
    });
}

#[test]
fn each_cause_is_named_at_its_place() {
    let [a, b, c] = grids(3)[..] else { unreachable!() };
    let (missing, two) =
        ("the record has no board", "the line holds two boards, as when a line end is lost");
    let rounded = "the board is a rounded number, as when a spreadsheet saves it: keep it as text";
    for (text, place, cause) in [
        (format!("[\"{a}\", null, \"{c}\"]"), "line 1, index 1", missing),
        (format!("[\n\"{a}\",\n{{}},\n\"{c}\"]"), "line 3", missing),
        (
            format!("{{\"b\":\"{a}\"}}\n{{\"b\":12x\n{{\"b\":\"{c}\"}}"),
            "line 2",
            "the record is not valid JSON",
        ),
        (
            format!("{{\"b\":\"{a}\"}}\n{{\"b\":\n{{\"b\":\"{c}\",\"x\":NaN}}"),
            "line 2",
            "the record is cut off",
        ),
        (format!("1,{a}\n2,unsolved\n3,{c}\n"), "line 2", missing),
        (format!("1,unsolved\n2,{a}\n3,{c}\n"), "line 1", missing),
        (format!("solution,rating\n{a},1\n{c},2\n{b}"), "line 4", "the record is cut off"),
        (
            format!("id,solution\n1,{a}\n2,{b}3,{b}\n4,{c}\n"),
            "line 3",
            "the row has more fields than the others, as when a line end is lost",
        ),
        (format!("{a}\n{b},{c}\n{c}\n"), "line 2", two),
        (
            format!("{a}\n{},{}\n{c}\n", join(b.cells(), ","), join(c.cells(), ",")),
            "line 2",
            "the board has 162 cells, not 81",
        ),
        (format!("{a}\n4,25E+80\n{c}\n"), "line 2", rounded),
        (format!("{a}\n{b:.15}{}\n{c}\n", "0".repeat(66)), "line 2", rounded),
        (format!("{a}\n{}\n{c}\n", "-".repeat(81)), "line 2", "row 1, column 1 is empty"),
    ] {
        assert_reads(text, &[a, c], &[&format!("{place}: {cause}")]);
    }
    let joined =
        [format!("{a}\n").into_bytes(), utf16(&format!("\u{FEFF}{b}"), u16::to_le_bytes)].concat();
    assert!(read(joined).1[0].starts_with("line 2: the text is garbled"));
    assert_reads(
        format!("[\n\"{a}\",\n\"{c}\" oops]"),
        &[a, c],
        &["the JSON is not valid on line 3"],
    );
    assert_reads(
        format!("{{\n{{\"boards\": [\n\"{a}\",\n\"{c}\"]}}"),
        &[],
        &["the JSON is not valid on line 2"],
    );
    assert_reads(
        format!("{{a line of a log\n\"boards\": [\n\"{a}\",\n\"{c}\"]}}"),
        &[],
        &["the JSON is not valid on line 1"],
    );
    assert!(read(format!("<all><b>{a}</b><b>{c}</b></all>")).1[0].contains("XML"));
}

/// An escape keeps a string or a key from the fast paths.
#[test]
fn escapes_change_nothing() {
    let grids = grids(20);
    let records = Vec::from_iter(
        grids.iter().map(|grid| (json!(puzzle(grid, '.')), json!(grid.to_string()))),
    );
    for layout in [JSON[3], JSON[7], JSON[12]] {
        let text = layout(&records).replacen("12", "21", 4);
        let escaped = text.replace("\"s", "\"\\u0073").replace("\"5", "\"\\u0035");
        assert!(text != escaped && read(text) == read(escaped));
    }
}

#[test]
fn a_header_or_a_list_alone_has_no_boards() {
    for text in ["puzzle,solution", "id;Answer\r\n", "[]", "{\"puzzle\":{},\"solution\":{}}"] {
        assert_reads(text, &[], &[]);
    }
    let seen = "the JSON from line 1 on has no string or list of 81 cells, or of 9 x 9";
    assert_reads(
        "{\"name\": \"nothing\"}",
        &[],
        &[&format!("it has content, but no boards: {seen}")],
    );
}

#[test]
fn text_that_is_passed_over_is_counted() {
    let [a, b] = grids(2)[..] else { unreachable!() };
    for (text, lines, first) in [
        (format!("# a comment\n\n{a}\n-----\n{b}\n"), 0, None),
        (format!("\nMy boards\nid,solution\n1,{a}\n# a comment\n2,{b}\n"), 1, Some(2)),
        (
            format!("Grid 1\n{}Grid 2\n{}The end\n", nine_lines(&a, ""), nine_lines(&b, "")),
            3,
            Some(1),
        ),
        (format!("Board 1\n{a}\nBoard 2\n{b}\n"), 2, Some(1)),
    ] {
        let mut reader = Reader::new(text.as_bytes());
        assert_eq!(
            reader.by_ref().map(|entry| entry.unwrap().board.unwrap()).collect::<Vec<_>>(),
            [a, b]
        );
        assert_eq!(
            (reader.ignored().lines, reader.ignored().first),
            (lines, first.map(Place::Line))
        );
    }
}

#[test]
fn a_letter_of_another_encoding_beside_escaped_rows_changes_nothing() {
    let grids = grids(2);
    let record = |grid| json!({"text": format!("Voil~ la grille:\n{}", nine_lines(grid, " "))});
    let records = Vec::from_iter(grids.iter().map(record));
    for text in [json!(records).to_string(), json!({"all": records}).to_string(), lines(records)] {
        let latin = text.bytes().map(|byte| if byte == b'~' { 0xE0 } else { byte });
        assert_reads(Vec::from_iter(latin), &grids, &[]);
    }
}
