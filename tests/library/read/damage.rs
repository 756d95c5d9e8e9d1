//! Seeded damage of the kinds that files meet. It may be refused, but never passes or shifts an answer.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sudoku_mill::{Generator, PuzzleGenerator, SolvedPuzzle, Solver, Verifier};

use super::join;

const RECORDS: usize = 5;

/// A file's start, each record, what stands between two, and its end. In a record `N` is its number,
/// `P` its puzzle and `S` its solution. `p` and `s` are those with commas, and `G` is nine lines.
const LAYOUTS: [[&str; 4]; 16] = [
    ["", "P\n", "", ""],
    ["", "P\r\nS\r\n", "", ""],
    ["", "N P 2.5 weekly\n", "", ""],
    ["", "P S\n", "", ""],
    ["", "G\n", "", ""],
    ["", "G", "", ""],
    ["", "Grid N\nG", "", ""],
    ["", "p\n", "", ""],
    ["", "N,P,S,easy\n", "", ""],
    ["puzzle,solution\n", "P,S\n", "", ""],
    ["id;input;target\r\n", "N;\"P\";\"S\"\r\n", "", ""],
    ["id\tquiz\trating\n", "N\tP\t1.2\n", "", ""],
    ["", "{\"id\": N, \"puzzle\": \"P\", \"solution\": \"S\"}\n", "", ""],
    ["", "[[p], [s]]\n", "", ""],
    ["[\n", "  {\"puzzle\": [p],\n   \"solution\": [s]}", ",\n", "\n]\n"],
    ["{\"items\": [", "[\"P\", \"S\"]", ",", "]}\n"],
];

const LOG_LINES: [&str; 3] = [
    "nohup: ignoring input\n",
    "2024-05-01 12:00:03 WARNING restarted\n",
    "{\"level\": \"info\"}\n",
];

/// A byte of a file, and if it is a cell, its record.
type Byte = (u8, Option<usize>);

fn plain(text: &str) -> impl Iterator<Item = Byte> {
    text.bytes().map(|byte| (byte, None))
}

fn draw([start, record, between, end]: [&str; 4], all: &[SolvedPuzzle]) -> Vec<Byte> {
    let mut file = Vec::from_iter(plain(start));
    for (number, dug) in all.iter().enumerate() {
        file.extend(plain(if number > 0 { between } else { "" }));
        let is_word = |at: usize| {
            [at.wrapping_sub(1), at + 1]
                .iter()
                .any(|&at| record.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic))
        };
        for (at, symbol) in record.char_indices() {
            let cells = match symbol {
                _ if is_word(at) => None,
                'P' => Some(dug.puzzle.to_string()),
                'S' => Some(dug.solution.to_string()),
                'p' => Some(join(dug.puzzle.cells(), ",")),
                's' => Some(join(dug.solution.cells(), ",")),
                'G' => Some(join(dug.puzzle.rows().iter().map(|row| join(row, " ") + "\n"), "")),
                _ => None,
            };
            let is_cell = |byte: u8| byte.is_ascii_digit() || byte == b'.';
            match cells {
                Some(cells) => {
                    file.extend(cells.bytes().map(|byte| (byte, is_cell(byte).then_some(number))))
                }
                None => file.extend(plain(&symbol.to_string().replace('N', &number.to_string()))),
            }
        }
    }
    file.extend(plain(end));
    file
}

/// One file for each kind of damage, at or around this cell.
fn damages(file: &[Byte], at: usize, log_line: &str) -> Vec<(&'static str, Vec<Byte>)> {
    let is_line_end = |byte: &Byte| byte.0 == b'\n';
    let line_start = file[..at].iter().rposition(is_line_end).map_or(0, |end| end + 1);
    let line_end = file[at..].iter().position(is_line_end).map_or(file.len(), |end| at + end + 1);
    let with = |range: std::ops::Range<usize>, new: &[Byte]| {
        [&file[..range.start], new, &file[range.end..]].concat()
    };
    let text = |text: &str| Vec::from_iter(plain(text));
    let without_cells =
        Vec::from_iter(file[line_start..line_end].iter().copied().filter(|byte| byte.1.is_none()));
    // Among commas an empty field is a blank, so the cell takes one of them with it.
    let has_comma = |side: usize| file.get(side).is_some_and(|byte| byte.0 == b',');
    let cell = if has_comma(at.wrapping_sub(1)) {
        at - 1..at + 1
    } else {
        at..at + 1 + usize::from(has_comma(at + 1))
    };
    vec![
        ("cut off", file[..at].to_vec()),
        ("cell dropped", with(cell, &[])),
        ("cell doubled", with(at..at, &[file[at]])),
        ("cell spoilt", with(at..at + 1, &text("%"))),
        ("stray quote", with(at..at, &text("\""))),
        ("line broken", with(at..at, &text("\n"))),
        ("line doubled", with(line_start..line_start, &file[line_start..line_end])),
        ("line end lost", with(line_end - 1..line_end, &[])),
        ("cells emptied", with(line_start..line_end, &without_cells)),
        ("word for the line", with(line_start..line_end - 1, &text("NaN"))),
        ("log line within", with(at..at, &text(log_line))),
        ("log line before", with(line_start..line_start, &text(log_line))),
    ]
}

/// For each record, the cells of it that a file has.
fn cells(file: &[Byte]) -> [Vec<u8>; RECORDS] {
    std::array::from_fn(|record| {
        file.iter().filter(|byte| byte.1 == Some(record)).map(|byte| byte.0).collect()
    })
}

#[test]
fn damage_never_passes_and_never_shifts_an_answer_in_silence() {
    let mut rng = SplitMix64::seed_from_u64(27);
    let mut below = |bound: usize| rng.next_u64() as usize % bound;
    let mut faults = 0;
    for (seed, layout) in (0..).zip(LAYOUTS.repeat(20)) {
        let boards = Generator::new(seed).count(RECORDS as u64).threads(1);
        let all = PuzzleGenerator::new(boards).clues(28..=34).puzzles().unwrap();
        let sound = draw(layout, &all);
        let places = Vec::from_iter((0..sound.len()).filter(|&at| sound[at].1.is_some()));
        let damaged = damages(&sound, places[below(places.len())], LOG_LINES[below(3)]);
        for (kind, file) in [("none", sound.clone())].into_iter().chain(damaged) {
            let bytes = Vec::from_iter(file.iter().map(|byte| byte.0));
            let about = format!("{kind}:\n{}", String::from_utf8_lossy(&bytes));
            let (left, whole) = (cells(&file), cells(&sound));
            let kept = Vec::from_iter((0..RECORDS).filter(|&record| !left[record].is_empty()));
            let report =
                Verifier::new().puzzles(true).threads(1).verify([("f", Ok(&bytes[..]))]).unwrap();
            // A file that is cut within its first record may be a file of one puzzle.
            let is_intact = kept.iter().all(|&record| left[record] == whole[record])
                || kept == [0] && left[0].len() >= 81;
            let is_right = is_intact && report.boards == kept.len() as u64;
            assert!(
                if kind == "none" {
                    report.is_ok() && is_right
                } else {
                    !report.is_ok() || is_right
                },
                "{about}"
            );
            faults += usize::from(!report.is_ok());

            let mut answers = Vec::new();
            if Solver::new()
                .threads(1)
                .solve([("f", Ok(&bytes[..]))], &mut answers)
                .is_ok_and(|report| report.is_ok())
            {
                let solutions = kept.iter().map(|&record| format!("{}\n", all[record].solution));
                let is_doubled = kind == "line doubled";
                assert!(
                    is_doubled || answers == String::from_iter(solutions).as_bytes(),
                    "{about}"
                );
            }
        }
    }
    assert!(faults > 2_800, "{faults}");
}
