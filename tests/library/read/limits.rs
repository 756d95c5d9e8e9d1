//! Input without end gets a refusal, so none of it can be held whole.

use std::io::{self, Read};

use sudoku_mill::Reader;

use super::{assert_reads, grids};

/// Some text, over and over.
struct Endless(Vec<u8>, usize);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (&self.0[self.1..]).read(buffer)?;
        self.1 = (self.1 + length) % self.0.len();
        Ok(length)
    }
}

fn endless(start: &str, again: &str) -> Reader<impl Read> {
    Reader::new(start.as_bytes().chain(Endless(again.repeat(1_000).into(), 0)))
}

#[test]
fn an_endless_value_field_or_nesting_is_refused() {
    for (start, again, refusal) in [
        ("", "[", "the JSON from line 1 is nested deeper than 200"),
        ("", "{\"a\":", "the JSON from line 1 is nested deeper than 200"),
        ("[\n\"", "x", "the JSON from line 2 is longer than 16 MiB"),
        ("[{},", " ", "line 1 starts 16 MiB of white space"),
        ("id,solution\n1,\"", "x\n", "a quote on line 2 starts a row longer than 16 MiB"),
        ("id,solution\n1,", "x", "line 2 is longer than 1 MiB"),
        ("id,solution\n", "\"x\n\",", "a quote on line 2 starts a row longer than 16 MiB"),
        ("", "\n", "it has content, but no boards: it starts with 2 MiB of empty lines"),
    ] {
        assert_eq!(endless(start, again).find_map(Result::err).unwrap().to_string(), refusal);
    }
}

#[test]
fn input_at_the_limits_is_read() {
    let (grid, long) = (grids(1)[0], "y".repeat(1 << 20));
    assert_reads(format!("{}\"{grid}\"{}", "[".repeat(200), "]".repeat(200)), &[grid], &[]);
    assert_reads(format!("{{\"note\":\"{long}\",\"solution\":\"{grid}\"}}"), &[grid], &[]);
}

#[test]
fn an_endless_list_of_json_is_streamed() {
    let grid = grids(1)[0];
    for again in [format!("\"{grid}\","), format!("{{\"solution\":{:?}}},", grid.rows())] {
        assert!(endless("[", &again).take(50_000).all(|entry| entry.unwrap().board == Ok(grid)));
    }
}

#[test]
fn the_fields_below_a_very_long_key_do_not_each_repeat_it() {
    let (grid, key) = (grids(1)[0], "k".repeat(200));
    let record = format!("{{\"{key}\":{{\"a\":1,\"b\":2}},\"solution\":\"{grid}\"}}");
    assert_reads(&record, &[grid], &[]);
    let mut reader = Reader::new(record.as_bytes()).solution_column("none");
    let fields = reader.next().unwrap().unwrap_err().to_string();
    assert!(fields.ends_with(&format!("fields: \"{key}\", \"solution\"")), "{fields}");
}

#[test]
fn a_row_may_have_as_many_fields_as_a_spreadsheet_has_columns() {
    let [a, b] = grids(2)[..] else { unreachable!() };
    let extra = "line 3: the row has more fields than the others, as when a line end is lost";
    for field in ["easy,", "\"easy\",", "easy "] {
        let row = |grid, fields: usize| format!("{}{grid}\n", field.repeat(fields - 1));
        assert_reads(row(a, 16_384), &[a], &[]);
        assert_reads(row(a, 16_385), &[], &["its rows have more than 16,384 fields"]);
        assert_reads([row(a, 2), row(b, 2), row(a, 16_385)].concat(), &[a, b], &[extra]);
    }
}
