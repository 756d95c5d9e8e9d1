//! Lines that are easily taken for something else: names with `#`, ditto marks and footers.

use std::io::Write;

use sudoku_mill::{GridError, PuzzleReader, Reader};

use super::layouts::puzzle;
use super::{assert_reads, grids, join, read};

#[test]
fn a_line_with_a_hash_is_a_record_only_if_it_fits_the_table() {
    let [a, b, c] = grids(3)[..] else { unreachable!() };
    for text in [
        format!("# 1,{a}\n# 2,{b}\n# 3,{c}\n"),
        format!("name\tsolution\n## 1\t{a}\n# a comment\n# 2\t{b}\nlast\t{c}\n"),
        format!("1 {a}\n#2 {b}\n# {a}\n3 {c}\n"),
        format!("{a},1\n# {a},2\n{b},3\n{c},4\n"),
        format!("1,{a}\n# was,once,{a}\n2,{b}\n3,{c}\n"),
    ] {
        assert_reads(text, &[a, b, c], &[]);
    }
}

#[test]
fn ditto_marks_in_any_column_swallow_no_row() {
    let [a, b, c] = grids(3)[..] else { unreachable!() };
    let spread = [a, b, c].map(|grid| join(grid.cells(), ","));
    for text in [
        format!("solution,source\n{a},mine\n{b},\"\n{c},\"\n"),
        format!("id;source;solution\n1;mine;{a}\n2;\";{b}\n3;\";{c}\n"),
        format!("id;source;solution\n1;mine;{a}\n2;\";{b}\n3;\";{b}\n"),
        format!("\nmine,{}\n\",{}\n\",{}\n", spread[0], spread[1], spread[2]),
    ] {
        assert_eq!(
            read(&text).1.last().unwrap(),
            "a quote on line 3 swallows the rows below it",
            "{text}"
        );
    }
}

#[test]
fn text_below_the_last_record_is_left_out_and_counted() {
    let [a, b] = grids(2)[..] else { unreachable!() };
    for (text, lines) in [
        (format!("{a}\n{b}\nMade in 2026\n\nby an app"), 2),
        (format!("id,solution\n1,{a}\n2,{b}\nTotal: 2 boards\n"), 1),
        (format!("id,solution\n1,{a}\n2,{b}\n,\nMade with an app,\n"), 1),
        (format!("solution\n{a}\n{b}\n\nThe end\n"), 1),
        (format!("{{\"b\":\"{a}\"}}\n{{\"b\":\"{b}\"}}\nDone in 2 s\n"), 1),
        (format!("[\"{a}\",\"{b}\"]\nHope that helps!\n"), 1),
    ] {
        let mut reader = Reader::new(text.as_bytes());
        let boards = Vec::from_iter(reader.by_ref().map(|entry| entry.unwrap().board));
        assert_eq!((boards, reader.ignored().lines), (vec![Ok(a), Ok(b)], lines), "{text}");
    }
    for text in [
        format!("{a}\n{b}\nand then {a:.30}\n"),
        format!("Board 1: {a}\nBoard 2: {b}\nBoard 3: lost\n"),
        format!("name,solution\nfirst,{a}\nsecond,{b}\nthird,\n"),
        format!("{a}\nstray words\n{b}\n"),
    ] {
        let (boards, faults) = read(&text);
        assert_eq!((boards, faults.len()), (vec![a, b], 1), "{text}");
    }
}

#[test]
fn content_without_a_record_is_refused_with_its_cause() {
    let tens = join(puzzle(&grids(1)[0], 'T').chars(), ",").replace('T', "10");
    let names = join((0..81).map(|cell| format!("c{cell}")), ",");
    for (text, cause) in [
        (format!("{tens}\n"), "on line 1, 10 is no cell"),
        (format!("{names}\n{tens}\n"), "on line 2, 10 is no cell"),
        ("0.5 0.1 0.5 0.5 0.2 0.5 0.5 0.5 0.3\n".repeat(9), "not whole numbers"),
        (join(puzzle(&grids(1)[0], 'o').chars(), " "), "'o' is not read as a blank"),
        ("puzzle,solution\nnone yet\n".into(), "no boards"),
        ("Results\n[]\n".into(), "no boards"),
        ("PK\x03\x04....xl/workbook.xml".into(), "save it as CSV"),
        (
            "PK\x03\x04....mimetypeapplication/vnd.oasis.opendocument.spreadsheet".into(),
            "save it as CSV",
        ),
    ] {
        let (_, faults) = read(&text);
        assert!(faults.concat().contains(cause), "{faults:?} in {text}");
    }
    let marks = PuzzleReader::new("1.3...7.9".repeat(81).as_bytes()).next().unwrap().unwrap();
    assert_eq!(marks.puzzle, Err(GridError::PencilMarks));
}

#[test]
fn a_window_of_zstd_is_read_up_to_its_limit() {
    let grid = grids(1)[0];
    let packed = |window_bits: u8| {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        writeln!(encoder, "{grid}").and_then(|()| encoder.flush()).unwrap();
        let mut frame = encoder.finish().unwrap();
        // The byte that describes the window.
        frame[5] = (window_bits - 10) << 3;
        frame
    };
    assert_reads(packed(28), &[grid], &[]);
    assert_reads(packed(30), &[grid], &[]);
    assert!(read(packed(31)).1[0].contains("larger than the limit of 1 GiB"));
}
