//! Frames boards with a line for each row, and rewrites each as 81 digits.
//!
//! Nine rows are a record. Any text may stand between two boards, but only borders, comments and
//! empty lines within one. Rows are joined across an empty line unless that makes more than nine.

use std::collections::VecDeque;

use fearless_simd::dispatch;

use super::line::Line;
use super::table::Table;
use super::tokens::LONG_RUN;
use crate::board::rules;
use crate::error::{Error, GridError};
use crate::platform::simd::best_level;
use crate::read::chunk::{Chunk, Frame};
use crate::read::framing::{Container, Framing};
use crate::read::input::{Buffered, Input};
use crate::read::record::Place;
use crate::read::schema::Syntax;
use crate::read::value::{self, Value};

/// What follows each cell of a board as this crate writes it.
const AFTER_CELLS: &[u8; 81] =
    b"        \n        \n        \n        \n        \n        \n        \n        \n        \n";

/// Rows with nothing between them are held until there are so many, which is more than any board has.
const MOST_HELD: usize = 27;

/// A larger number is a row that has lost a cell.
const LARGEST_TITLE: u32 = 10_000_000;

#[derive(Clone)]
struct Row {
    line: u64,
    cells: Vec<char>,
    /// Whether it is short, and has wide spaces.
    has_spaces: bool,
}

#[derive(Default)]
pub(super) struct Blocks {
    /// Whether a [`Line::CellsOrOrnament`] is an ornament in this file.
    has_doubtful_ornaments: bool,
    /// The boards that have ended, the rows of the next one before its last empty line, and those since.
    ended: VecDeque<Vec<Row>>,
    before_gap: Vec<Row>,
    run: Vec<Row>,
    /// The last title that was just a number, and whether any row has come since.
    last_number: Option<u32>,
    has_rows: bool,
}

impl AsRef<[char]> for Row {
    fn as_ref(&self) -> &[char] {
        &self.cells
    }
}

impl Blocks {
    /// If the sample has more boards in rows than a table would have records.
    pub(super) fn recognise(sample: &str, table_records: usize) -> Result<Option<Self>, Error> {
        let lines = sample.split(['\n', '\r']).take(400).map(Line::of);
        let lines =
            lines.filter_map(|line| if let Line::Cells(cells) = line { Some(cells) } else { None });
        let (boards, rows): (Vec<_>, Vec<_>) =
            lines.filter(|cells| cells.len() >= 4).partition(|cells| cells.len() > 25);
        let is_numbered = |rows: &[Vec<char>]| {
            rows.iter().zip('1'..='9').all(|(row, number)| row.len() == 10 && row[0] == number)
        };
        if rows.windows(9).any(is_numbered) {
            let reason =
                "its rows and columns are numbered: save the 9 x 9 cells without those numbers";
            return Err(Error::unreadable(reason));
        }
        let is_mixed =
            rows.len() >= 9 && boards.len() == table_records && boards.len() < rows.len() / 8 + 2;
        let new = |has_doubtful_ornaments| Self { has_doubtful_ornaments, ..Self::default() };
        let are_blocks = is_mixed || rows.len() > 9 * table_records;
        Ok(are_blocks
            .then(|| new(new(true).sound_boards_in(sample) > new(false).sound_boards_in(sample))))
    }

    /// Less the faulty ones.
    fn sound_boards_in(mut self, sample: &str) -> isize {
        let (mut input, mut chunk) = (Buffered::new(sample.as_bytes()), Chunk::default());
        while chunk.frames.len() < 32
            && self.step(&mut input, &mut chunk).is_ok_and(|goes_on| goes_on)
        {}
        let cells = |frame: &Frame| Value::of(&chunk.bytes[frame.bytes.clone()]).reading;
        let is_sound = |frame| cells(frame).is_ok_and(|cells| rules::check_clues(&cells).is_ok());
        chunk.frames.iter().map(|frame| if is_sound(frame) { 1 } else { -1 }).sum()
    }

    /// The fast twin of reading line by line, for a board and its empty line as this crate writes them.
    #[inline(always)]
    fn take_own_board(&mut self, input: &mut Input, chunk: &mut Chunk) -> bool {
        let (text, mut cells) = (input.at_hand(), [0; 81]);
        let has_crlf_rows = |cells: &mut [u8; 81]| {
            let mut rows = cells.as_chunks_mut().0.iter_mut().zip(text.chunks(19));
            rows.all(|(row, line)| {
                value::decode_spread(line, b"        \r", row) && line[18] == b'\n'
            })
        };
        let length = match (text.get(162), text.get(171..173)) {
            (Some(b'\n'), _) if value::decode_spread(text, AFTER_CELLS, &mut cells) => 163,
            (_, Some(b"\r\n")) if has_crlf_rows(&mut cells) => 173,
            _ => return false,
        };
        cells.iter_mut().for_each(|cell| *cell += b'0');
        let frame = chunk.push(Place::Line(input.line), &cells);
        frame.row_lines = [0, 1, 2, 3, 4, 5, 6, 7, 8];
        input.take(length, 10);
        self.has_rows = true;
        true
    }

    fn add_row(&mut self, row: Row) {
        self.has_rows = true;
        self.run.push(row);
        if self.run.len() == MOST_HELD {
            self.end_board();
            self.ended.push_back(self.run.drain(..9).collect());
        }
    }

    fn end_board(&mut self) {
        let rows = std::mem::take(&mut self.before_gap);
        self.ended.extend((!rows.is_empty()).then_some(rows));
    }

    /// If boards have nothing between them and a row is missing or spare, it cannot be known where,
    /// so all of them may have been read out of step.
    fn end_run(&mut self, ends_board: bool) -> Result<(), Error> {
        if self.before_gap.len() + self.run.len() > 9 {
            self.end_board();
        }
        self.before_gap.append(&mut self.run);
        let (rows, is_other_size) =
            (self.before_gap.len(), value::other_side(&self.before_gap).is_some());
        if rows >= 18 && rows % 9 == 0 {
            self.ended.extend(std::mem::take(&mut self.before_gap).chunks(9).map(Vec::from));
        } else if rows >= 18 && !is_other_size {
            let line = self.before_gap[rows - 1].line;
            return Err(Error::unreadable(format!(
                "the rows up to line {line} have nothing between their boards, and do not come out in nines"
            )));
        } else if ends_board || rows >= 9 || is_other_size {
            self.end_board();
        }
        Ok(())
    }

    /// A number such as `12`, `--- 12 ---` or `12/50` is a title above the first board, or between boards
    /// if it counts on from the last such title.
    fn is_numbered_title(&mut self, text: &str, cells: usize) -> bool {
        let number = |text: &str| {
            text.trim_matches(|symbol: char| !symbol.is_alphanumeric()).parse::<u32>().ok()
        };
        let (first, total) = text.split_once('/').unwrap_or((text, text));
        let is_between = (self.before_gap.len() + self.run.len()).is_multiple_of(9);
        let fits = |&number: &u32| match self.last_number {
            _ if !self.has_rows => cells != 9 && number <= LARGEST_TITLE,
            last => is_between && last.is_some_and(|last| last + 1 == number),
        };
        let Some(number) = number(total).and(number(first)).filter(fits) else { return false };
        (self.last_number, self.has_rows) = (Some(number), false);
        true
    }
}

fn push(rows: &[Row], chunk: &mut Chunk) {
    let reading = match (rows, value::board_of_rows(rows)) {
        ([only], _) if only.cells.len() >= LONG_RUN => value::board(&only.cells),
        (_, Err(_)) if rows.iter().any(|row| row.has_spaces) => Err(GridError::SpaceBlanks),
        (_, reading) => reading,
    };
    let digits = reading.map_or(Vec::new(), |cells| cells.map(|cell| b'0' + cell).into());
    let below =
        |row: usize| rows.get(row).map_or(0, |row| (row.line - rows[0].line).min(255) as u8);
    let frame = chunk.push(Place::Line(rows[0].line), &digits);
    (frame.fault, frame.row_lines) = (reading.err(), std::array::from_fn(below));
}

impl Framing for Blocks {
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        if let Some(rows) = self.ended.pop_front() {
            push(&rows, chunk);
            return Ok(true);
        }
        let (line, Some(span)) = (input.line, input.peek_line(0)?) else {
            if self.last_number.is_some() && !self.has_rows {
                return Err(Error::unreadable(
                    "it ends with a number that is no board, or is cut off",
                ));
            }
            return self.end_run(true).map(|()| !self.ended.is_empty());
        };
        let text = String::from_utf8_lossy(&input.take(span.whole, 1)[..span.text]);
        match Line::of(&text) {
            Line::Ornament => {}
            Line::CellsOrOrnament(cells) if self.has_doubtful_ornaments || cells.len() != 9 => {}
            Line::Empty => self.end_run(false)?,
            Line::Cells(cells) if cells.len() > 25 => {
                self.end_run(true)?;
                self.ended.push_back(vec![Row { line, cells, has_spaces: false }]);
            }
            Line::Cells(cells) | Line::CellsOrOrnament(cells)
                if !self.is_numbered_title(&text, cells.len()) =>
            {
                self.add_row(Row {
                    line,
                    has_spaces: cells.len() < 9 && text.trim().contains("   "),
                    cells,
                });
            }
            _ => {
                self.end_run(true)?;
                chunk.pass_over(line);
            }
        }
        Ok(true)
    }

    fn take_plain_frames(&mut self, input: &mut Input, chunk: &mut Chunk, most: usize) {
        let is_between = self.ended.is_empty() && self.before_gap.is_empty() && self.run.is_empty();
        if is_between && !self.has_doubtful_ornaments {
            dispatch!(best_level(), _ => while chunk.frames.len() < most && self.take_own_board(input, chunk) {});
        }
    }

    fn form(&self) -> (Syntax, Container) {
        (Syntax::Table(Table::packed(&[""])), Container::Other("boards in nine lines"))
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
            let frames = |most| {
                let mut blocks = Blocks::default();
                let (mut buffered, mut chunk) = (Buffered::new(&text[..]), Chunk::default());
                let input: &mut Input = &mut buffered;
                input.peek(text.len());
                while blocks.step(input, &mut chunk).is_ok_and(|goes_on| goes_on) {
                    blocks.take_plain_frames(input, &mut chunk, most);
                }
                let about = |frame: &Frame| (frame.place, frame.fault, frame.row_lines);
                (Vec::from_iter(chunk.frames.iter().map(about)), chunk.bytes)
            };
            assert_eq!(frames(usize::MAX), frames(0), "{}", text.escape_ascii());
        }
    }
}
