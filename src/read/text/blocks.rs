//! Boards with a line for each row.
//!
//! Nine rows are a record. Any text may stand between two boards, but only borders, comments and
//! empty lines within one. Rows are joined across an empty line unless that makes more than nine.

use super::line::{self, Line};
use super::tokens;
use crate::error::{Error, GridError};
use crate::read::chunk::Chunk;
use crate::read::framing::{Container, Framing};
use crate::read::input::{Buffered, Input};
use crate::read::record::{Place, Reading};
use crate::read::schema::Syntax;
use crate::read::value;

/// What follows each cell of a board as this crate writes it.
const AFTER_CELLS: [u8; 81] = {
    let mut after = [b' '; 81];
    let mut row = 0;
    while row < 9 {
        after[9 * row + 8] = b'\n';
        row += 1;
    }
    after
};

#[derive(Default)]
pub(crate) struct Blocks {
    /// Whether a [`Line::RowOrOrnament`] is an ornament in this file.
    has_doubtful_ornaments: bool,
    /// The rows of the current board, and the line of each.
    rows: Vec<Vec<char>>,
    lines: Vec<u64>,
    /// How many of those come before the last empty line.
    before_gap: usize,
    /// Whether a short row among them had wide spaces.
    has_spaces: bool,
    /// How many boards have come with nothing between them, and the line of the first.
    abutting: (u64, u64),
    has_boards: bool,
    has_gaps: bool,
    /// The last title that was just a number.
    last_number: Option<u64>,
}

impl Blocks {
    /// If the sample has more boards in rows than a table would have records.
    pub(crate) fn recognise(sample: &str, table_records: usize) -> Result<Option<Self>, Error> {
        let lines = sample.split(['\n', '\r']).take(400).map(Line::of);
        let (mut rows, mut boards) = (Vec::new(), 0);
        for line in lines {
            match line {
                Line::Row(cells) if cells.len() >= 4 => rows.push(cells),
                Line::Board(_) => boards += 1,
                _ => {}
            }
        }
        let is_numbered = |rows: &[Vec<char>]| {
            rows.iter().zip('1'..='9').all(|(row, number)| row.len() == 10 && row[0] == number)
        };
        if rows.windows(9).any(is_numbered) {
            return Err(Error::unreadable(
                "its rows and columns are numbered: save the 9 x 9 cells without those numbers",
            ));
        }
        let is_mixed = rows.len() >= 9 && boards == table_records && boards < rows.len() / 8 + 2;
        if rows.is_empty() || table_records > 0 && !is_mixed && rows.len() <= 9 * table_records {
            return Ok(None);
        }
        let new = |has_doubtful_ornaments| Self { has_doubtful_ornaments, ..Self::default() };
        Ok(Some(new(new(true).faults_in(sample) < new(false).faults_in(sample))))
    }

    fn faults_in(mut self, sample: &str) -> usize {
        let (mut input, mut chunk) = (Buffered::new(sample.as_bytes()), Chunk::default());
        while chunk.frames.len() < 32
            && self.step(&mut input, &mut chunk).is_ok_and(|goes_on| goes_on)
        {}
        let is_faulty = |frame: &&crate::read::chunk::Frame| {
            let cells = chunk.bytes[frame.bytes.clone()].first_chunk().expect("a frame has cells");
            frame.fault.is_some() || crate::board::rules::check_clues(cells).is_err()
        };
        chunk.frames.iter().filter(is_faulty).count()
    }

    /// The fast twin of reading line by line, for a board and its empty line as this crate writes them.
    #[inline]
    fn take_own_board(&mut self, input: &mut Input, chunk: &mut Chunk) -> bool {
        let (text, mut frame) = (input.at_hand(), [0; 90]);
        let (cells, lines) = frame.split_first_chunk_mut::<81>().expect("a frame has cells");
        lines.copy_from_slice(&[0, 1, 2, 3, 4, 5, 6, 7, 8]);
        let has_crlf_rows = |cells: &mut [u8; 81]| {
            let mut rows = cells.as_chunks_mut::<9>().0.iter_mut().zip(text.chunks(19));
            rows.all(|(row, line)| {
                value::decode_spread(line, b"        \r", row) && line[18] == b'\n'
            })
        };
        let length = match (text.get(162), text.get(171..173)) {
            (Some(b'\n'), _) if value::decode_spread(text, &AFTER_CELLS, cells) => 163,
            (_, Some(b"\r\n")) if has_crlf_rows(cells) => 173,
            _ => return false,
        };
        chunk.push(Place::Line(input.line), &frame, frame.len());
        input.take(length);
        input.line += 10;
        (self.has_boards, self.has_gaps) = (true, true);
        true
    }

    fn add_row(&mut self, cells: Vec<char>, number: u64, text: &str, chunk: &mut Chunk) {
        if self.rows.len() == 9 && self.before_gap > 0 {
            self.emit(self.before_gap, chunk);
        } else if self.rows.len() == 9 && !self.may_be_larger_board() {
            self.abutting = (
                self.abutting.0 + 1,
                if self.abutting.0 == 0 { self.lines[0] } else { self.abutting.1 },
            );
            self.emit(9, chunk);
        } else if self.rows.len() > 9 && !self.may_be_larger_board() {
            self.emit(self.rows.len(), chunk);
        }
        self.has_spaces |= cells.len() < 9 && text.trim().contains("   ");
        self.rows.push(cells);
        self.lines.push(number);
    }

    fn may_be_larger_board(&self) -> bool {
        let side = self.rows[0].len();
        (12..=25).contains(&side)
            && self.rows.len() < side
            && self.rows.iter().all(|row| row.len() == side)
    }

    /// Makes a frame of the first rows.
    fn emit(&mut self, rows: usize, chunk: &mut Chunk) {
        let reading = match value::board_of_rows(&self.rows[..rows]) {
            Err(GridError::RowLength { .. } | GridError::CutOff { .. }) if self.has_spaces => {
                Err(GridError::SpaceBlanks)
            }
            reading => reading,
        };
        push(&self.lines[..rows], reading, chunk);
        self.rows.drain(..rows);
        self.lines.drain(..rows);
        (self.before_gap, self.has_spaces, self.has_boards) = (0, false, true);
    }

    /// Ends the current board. If boards had nothing between them and a row is missing or spare, it
    /// cannot be known where, so all of them may have been read out of step.
    fn end_board(&mut self, chunk: &mut Chunk) -> Result<(), Error> {
        let ((boards, first_line), rows) = (std::mem::take(&mut self.abutting), self.rows.len());
        if rows > 0 {
            self.emit(rows, chunk);
        }
        if rows != 9 && (boards > 1 || boards == 1 && !self.has_gaps) {
            return Err(Error::unreadable(format!(
                "the rows from line {first_line} on have nothing between their boards, and do not come out in nines"
            )));
        }
        self.has_gaps |= rows > 0;
        Ok(())
    }

    /// A number is a title before the first board, or if it counts on from the last such title.
    fn is_numbered_title(&mut self, text: &str, cells: usize) -> bool {
        let is_between = self.rows.is_empty() || self.rows.len() == 9;
        let is_first = !self.has_boards && self.rows.is_empty() && cells < 8;
        let counts_on = |number: &u64| {
            is_first || self.last_number.is_some_and(|last| last.checked_add(1) == Some(*number))
        };
        let number = if is_between { line::lone_number(text).filter(counts_on) } else { None };
        self.last_number = number.or(self.last_number);
        number.is_some()
    }
}

fn push(lines: &[u64], reading: Reading, chunk: &mut Chunk) {
    let below = |row: usize| lines.get(row).map_or(0, |line| (line - lines[0]).min(255) as u8);
    let frame = [&reading.unwrap_or([0; 81])[..], &std::array::from_fn::<_, 9, _>(below)].concat();
    match reading {
        Ok(_) => chunk.push(Place::Line(lines[0]), &frame, frame.len()),
        Err(fault) => chunk.push_fault(Place::Line(lines[0]), &frame, fault),
    }
}

impl Framing for Blocks {
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        if self.rows.is_empty() && !self.has_doubtful_ornaments && self.take_own_board(input, chunk)
        {
            return Ok(true);
        }
        let Some(span) = input.peek_line(0)? else { return self.end_board(chunk).map(|()| false) };
        let number = input.line;
        let text = String::from_utf8_lossy(&input.take_line(span)[..span.text]);
        match Line::of(&text) {
            Line::Ornament => {}
            Line::RowOrOrnament(_)
                if self.has_doubtful_ornaments
                    || tokens::is_empty(&text) && self.rows.len() % 9 == 0 => {}
            Line::Empty
                if self.rows.len() >= 9
                    || self.abutting.0 > 0
                    || value::other_side(&self.rows).is_some() =>
            {
                self.end_board(chunk)?
            }
            Line::Empty => self.before_gap = self.rows.len(),
            Line::Row(cells) | Line::RowOrOrnament(cells)
                if !self.is_numbered_title(&text, cells.len()) =>
            {
                self.add_row(cells, number, &text, chunk)
            }
            Line::Board(reading) => {
                self.end_board(chunk)?;
                push(&[number], reading, chunk);
            }
            Line::Title | Line::Row(_) | Line::RowOrOrnament(_) => {
                self.end_board(chunk)?;
                chunk.pass_over(number);
            }
        }
        Ok(true)
    }

    fn syntax(&self) -> Syntax {
        Syntax::Block
    }

    fn container(&self) -> Container {
        Container::Other("boards in nine lines")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn the_fast_path_frames_as_the_plain_one_does() {
        let mut rng = TestRng::new(31);
        for trial in 0..2_000 {
            let line_end = ["\n", "\r\n"][trial % 2];
            let row = |row: &[u8; 9]| row.map(|cell| cell.to_string()).join(" ") + line_end;
            let mut board =
                || String::from_iter(rng.puzzle(60, false).rows().iter().map(row)) + line_end;
            let mut text = [board(), board(), board()].concat().into_bytes();
            let at = rng.below(text.len());
            text[at] = b"0123456789. \n,x"[rng.below(15)];
            let frames = |has_doubtful_ornaments| {
                let mut blocks = Blocks { has_doubtful_ornaments, ..Blocks::default() };
                let (mut buffered, mut chunk) = (Buffered::new(&text[..]), Chunk::default());
                let input: &mut Input = &mut buffered;
                input.peek(text.len());
                while blocks.step(input, &mut chunk).is_ok_and(|goes_on| goes_on) {}
                (
                    Vec::from_iter(chunk.frames.iter().map(|frame| (frame.place, frame.fault))),
                    chunk.bytes,
                )
            };
            // A file with doubtful ornaments never takes the fast path.
            assert_eq!(frames(false), frames(true), "{}", text.escape_ascii());
        }
    }
}
