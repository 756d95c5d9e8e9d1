//! Frames boards with a line for each row, and rewrites each as 81 digits.
//!
//! Nine rows are a record. Any text may stand between two boards, but only borders, comments and
//! empty lines within one. Rows are joined across an empty line unless that makes more than nine.

use crate::error::{Error, GridError};
use crate::read::cells::line::Line;
use crate::read::cells::record::Place;
use crate::read::cells::value::Value;
use crate::read::cells::{tokens, value};
use crate::read::frames::frame::Frames;
use crate::read::frames::input::{Buffered, Input};
use crate::read::frames::{Form, Framing};

/// The most rows of any board, and so the most cells in a row. A longer line is a board of its own.
const LARGEST_SIDE: usize = 25;

/// Rows with nothing between them are held until there are this many, which is more than any board has.
const MOST_HELD: usize = 27;

/// A larger number is a row that has lost a cell.
const LARGEST_TITLE: u32 = 10_000_000;

#[derive(Default)]
pub(super) struct Blocks {
    /// Whether a [`Line::CellsOrOrnament`] is an ornament in this file.
    has_doubtful_ornaments: bool,
    /// The rows that are not framed yet, and how many of them came before the last empty line.
    rows: Vec<Vec<char>>,
    before_gap: usize,
    /// For each, its line, and whether it is short and has wide spaces.
    lines: Vec<(u64, bool)>,
    /// The last title that was just a number, and whether any row has come since.
    last_number: Option<u32>,
    has_rows: bool,
}

impl Blocks {
    /// If the sample has more boards in rows than a table would have records.
    pub(super) fn recognise(sample: &str, table_records: usize) -> Result<Option<Self>, Error> {
        let (mut boards, mut rows) = (0, Vec::new());
        for line in sample.split(['\n', '\r']).take(400).map(Line::of) {
            match line {
                Line::Cells(cells) if cells.len() > LARGEST_SIDE => boards += 1,
                Line::Cells(cells) if cells.len() >= 4 => rows.push(cells),
                _ => {}
            }
        }
        let is_numbered = |(row, number): (&Vec<char>, char)| row.len() == 10 && row[0] == number;
        if rows.windows(9).any(|rows| rows.iter().zip('1'..='9').all(is_numbered)) {
            refuse!(
                "its rows and columns are numbered: save the 9 x 9 cells without those numbers"
            );
        }
        let is_mixed = rows.len() >= 9 && boards == table_records && boards < rows.len() / 8 + 2;
        let new = |has_doubtful_ornaments| Self { has_doubtful_ornaments, ..Self::default() };
        let best = || new(new(true).merit(sample) > new(false).merit(sample));
        Ok((is_mixed || rows.len() > 9 * table_records).then(best))
    }

    /// The sound boards that it finds at the start of a text, less the faulty ones.
    fn merit(mut self, sample: &str) -> isize {
        let (mut input, mut chunk) = (Buffered::new(sample.as_bytes()), Frames::default());
        while chunk.frames.len() < 32 && matches!(self.step(&mut input, &mut chunk), Ok(true)) {}
        let is_sound = |frame| Value::of(&tokens::text(chunk.text(frame))).is_sound();
        chunk.frames.iter().map(|frame| if is_sound(frame) { 1 } else { -1 }).sum()
    }

    /// How many of the rows are a record, given what comes next. If boards have nothing between them
    /// and a row is missing or spare, it cannot be known where, so all may have been read out of step.
    fn rows_due(&self, next: &Line) -> Result<usize, Error> {
        let goes_on = match next {
            Line::Cells(cells) | Line::CellsOrOrnament(cells) => cells.len() <= LARGEST_SIDE,
            other => *other == Line::Ornament,
        };
        Ok(match (self.rows.len(), next) {
            (10.., _) if self.before_gap > 0 => self.before_gap,
            (MOST_HELD, _) => 9,
            _ if goes_on => 0,
            (rows, _) if value::other_side(&self.rows).is_some() => rows,
            (18, _) => 9,
            (rows @ 19.., _) => refuse!(
                "the rows up to line {} have nothing between their boards, and do not come out in nines",
                self.lines[rows - 1].0
            ),
            (0..=8, Line::Empty) => 0,
            (rows, _) => rows,
        })
    }

    fn frame(&mut self, count: usize, chunk: &mut Frames) {
        let rows = Vec::from_iter(self.rows.drain(..count));
        let (lines, have_spaces): (Vec<_>, Vec<_>) = self.lines.drain(..count).unzip();
        let reading = match (&rows[..], value::board_of_rows(&rows)) {
            ([only], _) if only.len() >= tokens::LONG_RUN => value::board(only),
            (_, Err(_)) if have_spaces.contains(&true) => Err(GridError::SpaceBlanks),
            (_, reading) => reading,
        };
        let digits = reading.map_or(Vec::new(), |cells| cells.map(|cell| b'0' + cell).into());
        let below = |row: usize| lines.get(row).map_or(0, |line| (line - lines[0]).min(255) as u8);
        let frame = chunk.push(Place::Line(lines[0]), &digits);
        (frame.fault, frame.row_lines) = (reading.err(), std::array::from_fn(below));
        self.before_gap = 0;
    }

    /// A number such as `12`, `--- 12 ---` or `12/50` is a title above the first board, or between boards
    /// if it counts on from the last such title.
    fn title_number(&self, text: &str) -> Option<u32> {
        let number =
            |text: &str| text.trim_matches(|mark: char| !mark.is_alphanumeric()).parse().ok();
        let (first, total) = text.split_once('/').unwrap_or((text, text));
        let number: u32 = number(total).and(number(first))?;
        let counts_on = self.last_number.is_some_and(|last| last + 1 == number);
        let is_between = self.rows.len().is_multiple_of(9);
        let is_title =
            if self.has_rows { is_between && counts_on } else { number <= LARGEST_TITLE };
        is_title.then_some(number)
    }
}

impl Framing for Blocks {
    fn form(&self) -> Form {
        Form::Blocks
    }

    fn step(&mut self, input: &mut Input, chunk: &mut Frames) -> Result<bool, Error> {
        let span = input.peek_line(0)?;
        let text = tokens::text(&input.at_hand()[..span.map_or(0, |span| span.text)]);
        // The end of the file ends a board as a title does.
        let mut line = span.map_or(Line::Title, |_| Line::of(&text));
        let mut number = None;
        match &line {
            Line::CellsOrOrnament(cells) if self.has_doubtful_ornaments || cells.len() != 9 => {
                line = Line::Ornament;
            }
            Line::Cells(cells)
                if cells.len() <= LARGEST_SIDE && (self.has_rows || cells.len() != 9) =>
            {
                number = self.title_number(&text);
                line = number.map_or(line, |_| Line::Title);
            }
            _ => {}
        }
        if let count @ 1.. = self.rows_due(&line)? {
            // The line is looked at again in the next step.
            self.frame(count, chunk);
            return Ok(true);
        }
        let Some(span) = span else {
            if self.last_number.is_some() && !self.has_rows {
                refuse!("it ends with a number that is no board, or is cut off");
            }
            return Ok(false);
        };
        match line {
            Line::Ornament => {}
            Line::Empty => self.before_gap = self.rows.len(),
            Line::Title => chunk.pass_over(input.line),
            Line::Cells(cells) | Line::CellsOrOrnament(cells) => {
                self.lines.push((input.line, cells.len() < 9 && text.trim().contains("   ")));
                self.has_rows = true;
                self.rows.push(cells);
                if self.rows[0].len() > LARGEST_SIDE {
                    self.frame(1, chunk);
                }
            }
        }
        if number.is_some() {
            (self.last_number, self.has_rows) = (number, false);
        }
        input.take(span.whole, 1);
        Ok(true)
    }

    fn is_at_rest(&self) -> bool {
        self.rows.is_empty() && self.has_rows && !self.has_doubtful_ornaments
    }
}
