//! Broken text: each fault is at its own line, and the boards around it are still read.

use std::io::Read;

use sudoku_mill::{Generator, Grid, GridError, PuzzleGenerator, PuzzleReader, Reader};

use super::{assert_reads, grids, join, nine_lines, read};

#[test]
fn a_broken_line_among_one_line_boards_is_one_fault() {
    let [a, b, c] = grids(3)[..] else { unreachable!() };
    let (text, cells) = (b.to_string(), join(b.cells(), ","));
    for (line, fault) in [
        (text[..80].into(), "the board has 80 cells, not 81"),
        (text[..20].into(), "the board has 20 cells, not 81"),
        (text[..9].into(), "the board has 9 cells, not 81"),
        (text[..2].into(), "the board has 2 cells, not 81"),
        (format!("{b}5"), "the board has 82 cells, not 81"),
        (format!("{b}{b}"), "the board has 162 cells, not 81"),
        (format!("puzzle-7,{b:.30}"), "the board has 30 cells, not 81"),
        (format!("{a},{b:.70}"), "the line holds two boards, as when a line end is lost"),
        ("NaN".into(), "the record has no board"),
        ("1234341221434321".into(), "the board is 4 x 4, and only 9 x 9 is read"),
        (format!("o{}", &text[1..]), "row 1, column 1 holds 'o', not a digit from 1 to 9"),
        (format!("#{}", &text[1..]), "row 1, column 1 holds '#', not a digit from 1 to 9"),
        (format!("{b:.80}."), "row 9, column 9 is empty"),
        (".".repeat(81), "row 1, column 1 is empty"),
        ("\0".repeat(500), "the text is garbled, as when UTF-8 and UTF-16 files are joined"),
        (cells[..159].into(), "the board has 80 cells, not 81"),
        (format!("{}10", &cells[..160]), "row 9, column 9 is not a digit from 1 to 9"),
    ] {
        assert_reads(format!("{a}\n{line}\n{c}\n"), &[a, c], &[&format!("line 2: {fault}")]);
        assert_reads(format!("{a}\n{line}"), &[a], &[&format!("line 2: {fault}")]);
    }
}

#[test]
fn a_cut_after_the_last_comma_is_no_blank_where_blanks_are_written_out() {
    let dug = PuzzleGenerator::new(Generator::new(99).count(2)).clues(40..=40).puzzles().unwrap();
    let puzzles = [dug[0].puzzle, dug[1].puzzle];
    let read = |text: &str| {
        Vec::from_iter(PuzzleReader::new(text.as_bytes()).map(|entry| entry.unwrap().puzzle))
    };
    for after_row in [",", "\n"] {
        let boards = puzzles.map(|puzzle| join(puzzle.rows().map(|row| join(row, ",")), after_row));
        let text = boards.join("\n");
        assert_eq!(read(&text.replace('0', "")), puzzles.map(Ok));
        for blank in ["0", "."] {
            let cut = text[..text.len() - 1].replace('0', blank);
            let lost = GridError::LostCell { row: 9, column: 9 };
            assert_eq!(read(&cut), [Ok(puzzles[0]), Err(lost)], "{cut}");
        }
    }
}

#[test]
fn a_spreadsheets_error_in_the_first_cell_is_no_comment() {
    let all = grids(3);
    let [a, b, c] = [0, 1, 2].map(|board| join(all[board].cells(), ","));
    for error in ["#REF!", "#DIV/0!"] {
        let fault = "line 2: row 1, column 1 holds '#', not a digit from 1 to 9";
        assert_reads(format!("{a}\n{error}{}\n{c}\n", &b[1..]), &[all[0], all[2]], &[fault]);
    }
}

#[test]
fn boards_that_are_added_in_another_encoding_are_never_passed_over() {
    let [a, b] = grids(2)[..] else { unreachable!() };
    let [first, second] = [a, b].map(|grid| format!("\u{FEFF}{}\n", nine_lines(&grid, " ")));
    let wide = |text: &str| super::layouts::utf16(text, u16::to_le_bytes);
    for joined in [[wide(&first), second.clone().into()], [first.into(), wide(&second)]] {
        let (solved, faults) = read(joined.concat());
        assert!(
            solved == [a] && faults[0].starts_with("line 11: the text is garbled"),
            "{faults:?}"
        );
    }
}

/// Four boards in nine lines each, with the lines of one changed. Gives the text, the other three,
/// and the number of the changed board's first line.
fn with_one_changed(
    (separator, between): (&str, &str),
    changed: usize,
    change: impl Fn(&mut Vec<String>),
) -> (String, Vec<Grid>, usize) {
    let mut grids = grids(4);
    let mut boards = Vec::from_iter(grids.iter().map(|grid| nine_lines(grid, separator)));
    let mut lines = boards[changed].lines().map(String::from).collect();
    change(&mut lines);
    boards[changed] = lines.join("\n") + "\n";
    grids.remove(changed);
    (boards.join(between), grids, 1 + changed * (9 + between.lines().count()))
}

fn styles() -> impl Iterator<Item = ((&'static str, &'static str), usize)> {
    let styles = [("", ""), (" ", ""), (" ", "\n"), (",", "\n\n"), ("", "Next board\n")];
    styles.into_iter().flat_map(|style| (0..4).map(move |changed| (style, changed)))
}

#[test]
fn a_board_cut_off_after_any_row_is_one_fault_unless_nothing_parts_the_boards() {
    for ((style, changed), rows) in styles().flat_map(|style| (1..9).map(move |rows| (style, rows)))
    {
        let (text, others, start) = with_one_changed(style, changed, |lines| lines.truncate(rows));
        if style.1.is_empty() {
            assert!(read(text).1.last().unwrap().ends_with("do not come out in nines"));
            continue;
        }
        let plural = if rows == 1 { "" } else { "s" };
        assert_reads(
            text,
            &others,
            &[&format!("line {start}: the board ends after {rows} row{plural}")],
        );
    }
}

#[test]
fn a_broken_row_is_one_fault_at_its_own_line() {
    for ((style, changed), row) in styles().flat_map(|style| (0..9).map(move |row| (style, row))) {
        let (separator, number) = (style.0, row + 1);
        for (last_cell, fault) in [
            (String::new(), format!("row {number} has 8 cells, not 9")),
            (format!("{separator}1{separator}1"), format!("row {number} has 10 cells, not 9")),
            (format!("{separator}0"), format!("row {number}, column 9 is empty")),
            (
                format!("{separator}O"),
                format!("row {number}, column 9 holds 'O', not a digit from 1 to 9"),
            ),
        ] {
            let (text, others, start) = with_one_changed(style, changed, |lines| {
                lines[row].truncate(8 + 7 * separator.len());
                lines[row] += &last_cell;
            });
            assert_reads(text, &others, &[&format!("line {}: {fault}", start + row)]);
        }
    }
}

#[test]
fn a_file_of_puzzles_has_a_fault_for_each() {
    for (between, between_bands) in [("", ""), ("\n", ""), ("\n", "\n"), ("\n\n", "\n")] {
        let puzzle = |grid: &Grid| {
            let text = nine_lines(grid, " ").replace(['1', '2', '3', '4', '5'], ".");
            [&text[..54], &text[54..108], &text[108..]].join(between_bands)
        };
        let (solved, faults) = read(join(grids(5).iter().map(puzzle), between));
        assert_eq!((solved.len(), faults.len()), (0, 5), "{faults:?}");
        assert!(faults.iter().all(|fault| fault.ends_with("is empty")), "{faults:?}");
    }
}

#[test]
fn an_empty_file_has_no_boards_and_other_content_is_an_error() {
    for empty in ["", "\n \r\n", "\u{FEFF}"] {
        assert_reads(empty, &[], &[]);
    }
    for text in ["Dear reader,\nno boards today.\n", "# 0 boards\n", "42\n"] {
        let seen = text.lines().next().unwrap();
        assert_reads(
            text,
            &[],
            &[&format!("it has content, but no boards: line 1 starts {seen:?}")],
        );
    }
    for binary in [&b"\x7FELF\x02\x01\x01\0\n12345\n"[..], &[0; 500], grids(1)[0].cells()] {
        assert!(read(binary).1[0].starts_with("it is neither text, an .npy array nor Parquet"));
    }
}

#[test]
fn an_archive_that_is_not_unpacked_is_named_as_such() {
    for (start, kind) in [(&b"BZh91AY"[..], "bzip2"), (b"PK\x03\x04", "zip"), (b"\xFD7zXZ\0", "xz")]
    {
        let (_, faults) = read(start);
        assert!(faults[0].starts_with(&format!("it is compressed ({kind}")), "{faults:?}");
    }
}

#[test]
fn an_endless_line_is_refused_after_the_boards_before_it() {
    let mut start = Vec::new();
    Generator::new(1).write(&mut start).unwrap();
    let items: Vec<_> = Reader::new(start.chain(std::io::repeat(b'1'))).collect();
    assert!(items.len() == 2 && items[0].is_ok());
    assert_eq!(items[1].as_ref().unwrap_err().to_string(), "line 11 is longer than 1 MiB");
}
