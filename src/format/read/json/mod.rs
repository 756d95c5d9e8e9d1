//! Reads JSON and JSON lines as a stream, however they are laid out.
//!
//! The [`lexer`] gives events. Each finished [`value`] may be a cell, a row or a board, and so may a
//! [`list`] of them. The [`tree`] of open containers groups boards into records, and [`columns`]
//! joins those that a file keeps apart. A broken line of JSON lines is one fault, and reading goes
//! on. Any other broken JSON ends the file.

mod columns;
mod lexer;
mod list;
mod tree;
mod value;

use std::collections::VecDeque;
use std::io::Read;

use self::lexer::{Event, Lexer, Stop};
use self::tree::Tree;
use self::value::Part;
use super::input::Input;
use super::record::{Boards, Found, Place, Record, Wanted};
use super::text::line::{LONGEST_ROW, Line};
use super::{NO_BOARDS, Step};
use crate::board::rules::GridError;
use crate::error::Error;

/// The events that must be sound for text to be taken for JSON: more than a row has.
const SNIFFED_EVENTS: usize = LONGEST_ROW + 3;

/// The records that the tree has found.
struct Output {
    wanted: Wanted,
    /// Each with its line, and how many times it stands there.
    records: VecDeque<(Boards, u64, u64)>,
    count: u64,
}

impl Output {
    fn push(&mut self, puzzle_and_board: [Option<Part>; 2]) {
        self.push_many(puzzle_and_board, 1);
    }

    fn push_many(&mut self, [puzzle, board]: [Option<Part>; 2], times: u64) {
        let Some(line) =
            (if self.wanted == Wanted::Boards { board.or(puzzle) } else { puzzle.or(board) })
                .map(|part| part.line)
        else {
            return;
        };
        let boards =
            Boards::of_parts(puzzle.map(|part| part.reading), board.map(|part| part.reading));
        self.records.extend((times > 0).then_some((boards, line, times)));
        self.count += times;
    }
}

pub(super) struct Json {
    lexer: Lexer,
    tree: Tree,
    output: Output,
    /// Where the value at the top started, and the number of records before it.
    top_line: u64,
    records_before: u64,
    has_scalars: bool,
    /// The last record's line, and its index among those on that line.
    last: (u64, u32),
    ending: Option<Result<Step, Error>>,
}

impl Json {
    /// `None` unless text that starts like this is JSON. One row in brackets is plain text.
    pub(super) fn recognise(start: &[u8], wanted: Wanted) -> Option<Self> {
        let (mut input, mut lexer) = (Input::new(start), Lexer::default());
        let first = lexer.skip_space(&mut input).filter(|byte| b"[{\"".contains(byte))?;
        // So is a board on a line that is nested by its boxes.
        if matches!(input.peek_line(), Ok(Some((line, _))) if is_nested_by_boxes(line)) {
            return None;
        }
        let (line, mut depth, mut is_flat, mut has_lines) = (input.line, 0, true, false);
        for events in 0.. {
            match lexer.next(&mut input) {
                Ok(Event::Open { .. }) => (is_flat, depth) = (depth == 0, depth + 1),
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
                    && lexer.skip_space(&mut input).is_some()
                    && input.line > line;
                break;
            }
        }
        lexer.reset();
        lexer.has_lines = has_lines;
        let output = Output { wanted, records: VecDeque::new(), count: 0 };
        Some(Self {
            lexer,
            tree: Tree::new(has_lines),
            output,
            top_line: 0,
            records_before: 0,
            has_scalars: false,
            last: (0, 0),
            ending: None,
        })
    }

    /// Hands on one record. It reads on to the next first, to see whether the two share a line.
    pub(super) fn step(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        while self.output.records.len() < 2 && self.ending.is_none() {
            self.ending =
                Some(self.advance(input, found)).filter(|step| !matches!(step, Ok(Step::More)));
        }
        let Some((boards, line, times)) = self.output.records.pop_front() else {
            let ending = self.ending.take().unwrap_or(Ok(Step::End))?;
            return if self.output.count == 0 && self.has_scalars {
                Err(Error::unreadable(NO_BOARDS))
            } else {
                Ok(ending)
            };
        };
        if times > 1 {
            self.output.records.push_front((boards, line, times - 1));
        }
        let index = if self.last.0 == line { self.last.1.saturating_add(1) } else { 0 };
        let is_shared = index > 0 || self.output.records.front().is_some_and(|next| next.1 == line);
        self.last = (line, index);
        found.records.push_back(Record::at(
            if is_shared { Place::SharedLine { line, index } } else { Place::Line(line) },
            boards,
        ));
        Ok(Step::More)
    }

    fn advance(&mut self, input: &mut Input<impl Read>, found: &mut Found) -> Result<Step, Error> {
        if self.tree.is_at_top() {
            let Some(byte) = self.lexer.skip_space(input) else { return Ok(Step::End) };
            (self.top_line, self.records_before) = (input.line, self.output.count);
            let bytes = input.peek(4);
            // A comma between records, or the mark of a second file.
            if let Some(filler) =
                [",", "\u{FEFF}"].iter().find(|filler| bytes.starts_with(filler.as_bytes()))
            {
                input.take(filler.len());
                return Ok(Step::More);
            }
            if !b"[{\"".contains(&byte) && !bytes.starts_with(b"null") {
                return self.take_stray_line(input, found);
            }
        }
        match self.lexer.next(input) {
            Ok(event) => {
                self.has_scalars |=
                    !matches!(event, Event::Open { .. } | Event::Close | Event::Key(_));
                self.tree.take(&event, input.line, &mut self.output);
                Ok(Step::More)
            }
            Err(Stop::Refused(error)) => Err(error),
            Err(Stop::Unfinished) => self.break_off(GridError::Unfinished, input),
            Err(Stop::Malformed) => self.break_off(GridError::Malformed, input),
        }
    }

    /// Text between values. Among JSON lines it stands where a record should.
    fn take_stray_line(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        let Some((line, bytes)) = input.take_line()? else { return Ok(Step::End) };
        let text = String::from_utf8_lossy(bytes);
        let error = match Line::of(&text) {
            Line::Ornament if !text.contains(['\0', ']', '}']) => return Ok(Step::More),
            Line::Title if !self.lexer.has_lines || text.contains(' ') && !text.contains('"') => {
                found.pass_over(line);
                return Ok(Step::More);
            }
            Line::Board(Boards { board: Err(GridError::Encoding), .. }) => GridError::Encoding,
            Line::Board(boards) if !text.contains('"') => {
                let part = |reading| Part { reading, line };
                self.output.push([boards.puzzle.map(part), Some(part(boards.board))]);
                return Ok(Step::More);
            }
            _ => GridError::Malformed,
        };
        self.tree.break_off(error, line, &mut self.output);
        Ok(Step::More)
    }

    fn break_off(&mut self, error: GridError, input: &mut Input<impl Read>) -> Result<Step, Error> {
        let line = input.line;
        let is_one_record = line == self.top_line && self.output.count == self.records_before;
        if error == GridError::Unfinished || is_one_record {
            input.take_line()?;
        }
        // A first line may turn out to be one of many.
        let has_lines = self.lexer.has_lines || input.peek(1).starts_with(b"{");
        if error == GridError::Malformed && !(is_one_record && has_lines) {
            return Err(Error::unreadable(format!("the JSON is not valid on line {line}")));
        }
        self.lexer.reset();
        self.tree.break_off(error, line, &mut self.output);
        Ok(Step::More)
    }
}

fn is_nested_by_boxes(line: &[u8]) -> bool {
    line.ends_with(b"]]]]") && line.iter().filter(|&&byte| byte == b'[').count() == 1 + 3 + 9 + 27
}
