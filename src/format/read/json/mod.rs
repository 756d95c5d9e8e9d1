//! Reads JSON and JSON lines as a stream, however they are laid out.
//!
//! The [`lexer`] gives events. Each finished [`value`] may be a cell, a row or a board, and the
//! [`tree`] of open containers groups the boards into records. A broken line of JSON lines is one
//! fault, and reading goes on. Any other broken JSON ends the file.

mod lexer;
mod tree;
mod value;

use std::io::Read;

use self::lexer::{Event, Lexer, Stop};
use self::tree::Tree;
use super::found::Found;
use super::input::Input;
use super::text::line::{LONGEST_ROW, Line};
use super::{Step, no_boards};
use crate::error::{Error, GridError};

/// The events that must be sound for text to be taken for JSON: more than a row has.
const SNIFFED_EVENTS: usize = LONGEST_ROW + 3;

pub(super) struct Json {
    lexer: Lexer,
    tree: Tree,
    /// Where the value at the top started, and the first value that is no container.
    top_line: u64,
    first_scalar_line: Option<u64>,
}

impl Json {
    /// `None` unless text that starts like this is JSON. One row in brackets is plain text.
    pub(super) fn recognise(start: &[u8]) -> Option<Self> {
        let (mut input, mut lexer) = (Input::new(start), Lexer::default());
        let first = lexer.skip_space(&mut input).filter(|byte| b"[{\"".contains(byte))?;
        // So is a board on a line that is nested by its boxes.
        if matches!(input.peek_line(), Ok(Some((line, _))) if is_nested_by_boxes(line)) {
            return None;
        }
        let (line, mut depth, mut is_flat, mut has_lines) = (input.line, 0, true, false);
        for events in 0.. {
            match lexer.next(&mut input) {
                Ok(Event::Open { .. }) => {
                    is_flat = depth == 0;
                    depth += 1;
                }
                Ok(Event::Close) => depth -= 1,
                Ok(Event::Key(_)) => is_flat = false,
                Ok(Event::Cells(_)) => is_flat = first == b'"',
                Ok(Event::Text(text)) if first == b'"' => is_flat = !text.contains('\n'),
                Ok(Event::Text(text)) => is_flat &= text.len() <= 1,
                Ok(_) => {}
                Err(Stop::Malformed)
                    if events < SNIFFED_EVENTS
                        && (is_flat || first == b'[' && events <= depth + 1) =>
                {
                    return None;
                }
                Err(_) if first == b'"' => return None,
                Err(_) => break,
            }
            if depth == 0 {
                if is_flat && events != 1 && events < SNIFFED_EVENTS {
                    return None;
                }
                has_lines = input.line == line
                    && (lexer.skip_space(&mut input).is_some() || first == b'{')
                    && input.line > line;
                break;
            }
        }
        lexer.reset();
        lexer.has_lines = has_lines;
        Some(Self { lexer, tree: Tree::new(has_lines), top_line: 0, first_scalar_line: None })
    }

    /// Reads to the end of a value at the top, or until there are records.
    pub(super) fn step(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        if self.tree.is_at_top() {
            self.top_line = input.line;
            match input.peek_in_line(4) {
                [] => return self.finish(),
                [b'\n' | b'\r', ..] => input.take_line_end(),
                // A comma between records, or the mark of a second file.
                [b' ' | b'\t' | b',', ..] => _ = input.take(1),
                [0xEF, 0xBB, 0xBF, ..] => _ = input.take(3),
                [b'[' | b'{' | b'"', ..] | [b'n', b'u', b'l', b'l', ..] => {
                    self.read_on(input, found)?
                }
                _ => self.take_stray_line(input, found)?,
            }
        } else {
            self.read_on(input, found)?;
        }
        Ok(Step::More)
    }

    fn read_on(&mut self, input: &mut Input<impl Read>, found: &mut Found) -> Result<(), Error> {
        loop {
            // An event is large, so it is read where it lies.
            let next = self.lexer.next(input);
            let event = match next {
                Ok(ref event) => event,
                Err(Stop::Refused(error)) => return self.tree.break_off(found).and(Err(error)),
                Err(Stop::Unfinished) => {
                    return self.break_off(GridError::Unfinished, input, found);
                }
                Err(Stop::Malformed) => return self.break_off(GridError::Malformed, input, found),
            };
            if !matches!(event, Event::Open { .. } | Event::Close | Event::Key(_)) {
                self.first_scalar_line.get_or_insert(input.line);
            }
            self.tree.take(event, input.line, found)?;
            if self.tree.is_at_top() || found.has_records() {
                return Ok(());
            }
        }
    }

    fn finish(&mut self) -> Result<Step, Error> {
        let Some(line) = self.first_scalar_line.filter(|_| !self.tree.has_boards()) else {
            return Ok(Step::End);
        };
        let seen = || {
            format!("the JSON from line {line} on has no string or list of 81 cells, or of 9 x 9")
        };
        Err(no_boards(self.tree.near_miss.take().unwrap_or_else(seen)))
    }

    /// Text between values. Among JSON lines it stands where a record should.
    fn take_stray_line(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<(), Error> {
        let Some((line, bytes)) = input.take_line()? else { return Ok(()) };
        let text = String::from_utf8_lossy(bytes);
        let boards = match Line::of(&text) {
            Line::Empty | Line::Ornament if !text.contains(['\0', ']', '}', ';', '"']) => {
                return Ok(());
            }
            Line::Title if !self.lexer.has_lines || text.contains(' ') && !text.contains('"') => {
                found.pass_over(line);
                return Ok(());
            }
            Line::Boards(boards) if boards == [Err(GridError::Encoding)] || !text.contains('"') => {
                boards
            }
            _ => vec![Err(GridError::Malformed)],
        };
        self.tree.add_boards(&boards, line, 0, found)
    }

    fn break_off(
        &mut self,
        error: GridError,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<(), Error> {
        let line = input.line;
        let is_one_record = line == self.top_line && !self.tree.has_series();
        self.lexer.reset();
        self.tree.break_off(found)?;
        if error == GridError::Unfinished || is_one_record {
            input.take_line()?;
        }
        // A first line may turn out to be one of many.
        let has_lines = self.lexer.has_lines || input.peek(1).starts_with(b"{");
        if error == GridError::Malformed && !(is_one_record && has_lines) {
            return Err(Error::unreadable(format!("the JSON is not valid on line {line}")));
        }
        self.tree.add_boards(&[Err(error)], line, 0, found)
    }
}

fn is_nested_by_boxes(line: &[u8]) -> bool {
    line.ends_with(b"]]]]") && line.iter().filter(|&&byte| byte == b'[').count() == 1 + 3 + 9 + 27
}
