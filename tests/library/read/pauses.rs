//! A source that pauses after each line gives the records of a file, or says that it could not.

use std::io::{self, Read};

use sudoku_mill::{Column, Generator, PuzzleGenerator, PuzzleLayout, PuzzleReader, Solver};

struct LineByLine<'a>(&'a [u8]);

impl Read for LineByLine<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let line = self.0.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let length = line.len().min(buffer.len());
        self.0.read(&mut buffer[..length])
    }
}

/// `record` has `N`, `P` and `S` for the number, the puzzle and the solution.
fn file(start: &str, record: &str, end: &str, count: u64) -> String {
    let all = PuzzleGenerator::new(Generator::new(3).count(count)).puzzles().unwrap();
    let records = all.iter().enumerate().map(|(number, dug)| {
        let record = record.replace('N', &number.to_string()).replace('P', &dug.puzzle.to_string());
        record.replace('S', &dug.solution.to_string())
    });
    [start, &String::from_iter(records), end].concat()
}

#[test]
fn pauses_change_no_record_and_no_count() {
    for (start, record, end) in [
        ("", "P\n", ""),
        ("", "game N\nP\n", ""),
        ("my list\n", "N P\r\n", "\nthat is all\n"),
        ("id,puzzle,solution\n", "# N,P,S\n", ""),
        ("", "{\"puzzle\":\"P\"}\n", "the end\n"),
        ("[\n", "{\"puzzle\":\"P\"},\n", "{}]\n"),
    ] {
        for count in [1, 4, 900] {
            let text = file(start, record, end, count);
            let read = |source: &mut dyn Read| {
                let mut reader = PuzzleReader::new(source);
                (Vec::from_iter(reader.by_ref().map(Result::unwrap)), reader.ignored())
            };
            let (whole, paused) =
                (read(&mut text.as_bytes()), read(&mut LineByLine(text.as_bytes())));
            assert!(whole == paused, "{count} of {record}");
            assert_eq!(whole.0.iter().filter(|entry| entry.puzzle.is_ok()).count() as u64, count);
        }
    }
}

#[test]
fn pauses_change_no_byte_of_a_file_that_is_added_to() {
    let solver = Solver::new().layout(PuzzleLayout::adding([Column::Clues]));
    for count in [3, 900] {
        let text = file("title\nid,puzzle\n", "N,P\n# a note\n", "\nthat is all\n", count);
        let (mut whole, mut paused) = (Vec::new(), Vec::new());
        solver.solve([("f", Ok(text.as_bytes()))], &mut whole).unwrap();
        solver.solve([("f", Ok(LineByLine(text.as_bytes())))], &mut paused).unwrap();
        assert!(whole == paused && whole.ends_with(b"\nthat is all\n"));
    }
}

#[test]
fn an_early_answer_that_settled_the_form_wrongly_ends_the_run() {
    let text = file("", "P\nS\n", "", 3);
    let error = Solver::new().solve([("f", Ok(LineByLine(text.as_bytes())))], io::sink());
    assert!(error.unwrap_err().to_string().contains("answered early"));
}
