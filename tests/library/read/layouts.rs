//! Sound files, in every way that people write them.

use std::io::Read;

use sudoku_mill::{Grid, Verifier};

use super::{assert_reads, grids, join, nine_lines};

/// Writes one board, given its number.
pub type Layout = fn(usize, &Grid) -> String;

/// Every third cell, with `blank` for the others.
pub fn puzzle(grid: &Grid, blank: char) -> String {
    grid.to_string()
        .char_indices()
        .map(|(cell, digit)| if cell % 3 == 0 { digit } else { blank })
        .collect()
}

fn boxed(grid: &Grid, bar: &str, rule: &str) -> String {
    let row = |row: &[u8; 9]| {
        format!(
            "{bar} {} {bar}\n",
            join(row.chunks(3).map(|cells| join(cells, " ")), &format!(" {bar} "))
        )
    };
    let bands = grid.rows().chunks(3).map(|band| join(band.iter().map(row), ""));
    format!("{rule}\n{}{rule}\n", join(bands, &format!("{rule}\n")))
}

pub const NINE_LINES: [Layout; 23] = [
    |_, grid| nine_lines(grid, ""),
    |_, grid| nine_lines(grid, "") + "\n",
    |_, grid| nine_lines(grid, "\t") + "\n\n",
    |_, grid| nine_lines(grid, ",") + ",,,,,,,,\n",
    |_, grid| nine_lines(grid, "; "),
    |_, grid| nine_lines(grid, " ").replace('\n', "\n\n"),
    |_, grid| nine_lines(grid, ".0,").replace('\n', ".0\n"),
    |_, grid| nine_lines(grid, "").replace('\n', "  # a row\n"),
    |_, grid| format!("0,1,2,3,4,5,6,7,8\n{}", nine_lines(grid, ",")),
    |_, grid| format!("A B C D E F G H I\n{}", nine_lines(grid, " ")),
    |n, grid| format!("Grid {n:02}\n{}", nine_lines(grid, "")),
    |n, grid| format!("Board #{n} of 120, seed 123456789:\n\n{}", nine_lines(grid, " ")),
    |n, grid| format!("{n}\n{}\n", nine_lines(grid, " ")),
    |n, grid| format!("--- {} ---\n{}", n + 1, nine_lines(grid, "")),
    |n, grid| format!("# {n} 20240517\n{}=========\n", nine_lines(grid, "")),
    |_, grid| boxed(grid, "|", "+-------+-------+-------+"),
    |_, grid| boxed(grid, "|", ".-------.-------.-------."),
    |_, grid| boxed(grid, "|", "- - - - - - - - -"),
    |_, grid| boxed(grid, "║", "╠═══════╬═══════╬═══════╣"),
    |_, grid| boxed(grid, "│", "├───────┼───────┼───────┤").replace(' ', ""),
    |_, grid| boxed(grid, "", ""),
    |_, grid| format!("array({:?}, dtype=uint8)\n", grid.rows()).replace("], [", "],\n  ["),
    |_, grid| nine_lines(grid, "\u{A0}"),
];

pub const ONE_LINE: [Layout; 21] = [
    |_, grid| format!("#N/A,{grid}\n"),
    |_, grid| join(grid.cells(), "E+0;") + "e0\n",
    |_, grid| format!("  {grid}\t\n\n"),
    |n, grid| format!("{n} {grid} 7.2 # was {:.80}\n", puzzle(grid, '.')),
    |n, grid| format!("Board #{n}: {grid}\n"),
    |n, grid| format!("{n}\n{grid}\n"),
    |_, grid| format!("# {grid}\n{grid}\n"),
    |n, grid| format!("{n},{},{grid},3,2024-05-17\n", puzzle(grid, '0')),
    |_, grid| format!("\"{}\";\"{grid}\"\n", puzzle(grid, 'x')),
    |_, grid| format!("{grid},{},{}\n", grid.rank(), "0123456789abcdef".repeat(4)),
    |n, grid| format!("{{\"id\": {n}, \"solution\": \"{grid}\"}}\n"),
    |n, grid| format!("{n} {}\n", nine_lines(grid, "").trim().replace('\n', "/")),
    |_, grid| join(grid.cells(), " ") + "\n",
    |_, grid| format!("\"{}\"\n", join(grid.cells(), "\",\"")),
    |n, grid| format!("{n},{}\n", join(grid.cells(), ",")),
    |n, grid| format!("id-{n};{};{};easy\n", join(grid.cells(), ";"), n % 10),
    |n, grid| format!("{n},{},{}\n", join(puzzle(grid, '0').chars(), ","), join(grid.cells(), ",")),
    |_, grid| format!("{},{}\n", puzzle(grid, '.'), join(grid.cells(), ",")),
    |_, grid| format!("{},{grid}\n", join(puzzle(grid, '0').chars(), ",")),
    |_, grid| join(grid.cells().map(|d| format!("{d}.000000000000000000e+00")), " ") + "\n",
    |_, grid| format!("{:?}\n", grid.rows()),
];

fn files(grids: &[Grid]) -> impl Iterator<Item = String> {
    let layouts = NINE_LINES.into_iter().chain(ONE_LINE);
    layouts.map(|layout| grids.iter().enumerate().map(|(n, grid)| layout(n, grid)).collect())
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_layout_is_read_however_it_was_saved() {
    let grids = grids(120);
    for text in files(&grids) {
        assert_reads(&text, &grids, &[]);
        assert_reads(text.trim_end(), &grids, &[]);
        for line_end in ["\r\n", "\r", "\r\r\n", "  \n"] {
            assert_reads(text.replace('\n', line_end), &grids, &[]);
        }
        let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        assert_reads(&marked, &grids, &[]);
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_reads(utf16(&marked, to_bytes), &grids, &[]);
        }
    }
}

#[test]
fn a_heading_may_stand_before_any_layout() {
    let grids = grids(3);
    for heading in ["3", "1000000", "2024-05-17", "sep=;", "Résumé 🙂", "Boards, all of them"] {
        for text in files(&grids) {
            assert_reads(format!("{heading}\n{text}"), &grids, &[]);
        }
    }
}

#[test]
fn a_table_may_name_or_number_its_columns() {
    let grid = grids(1)[0];
    for (prefix, first, columns) in [("c", 0, 81), ("cell_", 1, 81), ("", 0, 81), ("", 1, 162)] {
        let header = join((first..first + columns).map(|n| format!("{prefix}{n}")), ",");
        assert_reads(&header, &[], &[]);
        let row = join(grid.cells().repeat(columns / 81), ",");
        assert_reads(format!("id,{header}\n0,{row}\n"), &[grid], &[]);
        assert_reads(format!(",{header},\n0,{row},\n"), &[grid], &[]);
    }
}

#[test]
fn the_names_of_81_columns_give_their_order_and_a_title_may_be_padded() {
    let grid = grids(1)[0];
    for step in [1, 80, 7] {
        let cells = || (0..81).map(|column| column * step % 81);
        let header = join(cells().map(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)), ",");
        let (row, padding) = (join(cells().map(|cell| grid.cells()[cell]), ","), ",".repeat(80));
        assert_reads(format!("Boards{padding}\n{padding}\n{header}\n{row}\n"), &[grid], &[]);
    }
}

#[test]
fn brackets_that_are_not_json_or_not_rows_are_plain_text() {
    let grid = grids(1)[0];
    let printed = format!("[{:?}]\n", grid.rows()).replace("], ", "]\n  ").replace(',', "");
    let boxes: &[[[u8; 3]; 3]] = grid.cells().as_chunks().0.as_chunks().0;
    for text in [printed, format!("{:?}\n", boxes.as_chunks::<3>().0)] {
        assert_reads(text, &[grid], &[]);
    }
}

#[test]
fn layouts_may_follow_each_other_as_joined_files_do() {
    let grids = grids(2);
    let parts =
        ["\u{FEFF}", &nine_lines(&grids[0], " "), &format!("\u{FEFF}{}\n", grids[1])].concat();
    assert_reads(parts.repeat(2), &grids.repeat(2), &[]);
}

/// Gives one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

#[test]
fn it_does_not_matter_where_reads_split_the_input() {
    let entries = |source: &mut (dyn Read + Send)| {
        format!("{:?}", Verifier::new().threads(1).verify([("f", Ok(source))]).unwrap())
    };
    for text in files(&grids(2)) {
        let text = format!("\u{FEFF}{text}🙂{:.80}\n", grids(1)[0]).replace('\n', "\r\n");
        for bytes in [utf16(&text, u16::to_le_bytes), text.into()] {
            assert_eq!(entries(&mut Trickle(&bytes)), entries(&mut &bytes[..]));
        }
    }
}
