//! Finds the answer in a model's text: the last full board in it.
//!
//! A *group* is some digits from 1 to 9 that stand together, and a *segment* is groups of one length
//! with only separators between them. A word, a blank, a colon or a group of another length ends it. So
//! in `Row 2: 672 195 348` the label and the row are segments of their own.
//!
//! A board is one segment of 81 digits, or the segments of lines that follow each other, with only
//! borders and empty lines between them. Lines are looked at once each, from the last one up.

use super::record::Reading;
use super::value::Value;
use super::{tokens, value};
use crate::board::grid::Cells;
use crate::error::GridError;

/// A longer text is never just a board, in any spelling.
const LONGEST_BOARD: usize = 4 << 10;

/// The numbers of the columns, which may stand above a board.
const COLUMN_NUMBERS: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/// Reads an answer that is simply a board, or else searches it. Says whether it was found by that search.
pub(crate) fn read_answer(text: &str, reading: &mut Reading) -> bool {
    if value::decode(text, value::room_in(reading)) {
        return false;
    }
    let is_plain = text.len() <= LONGEST_BOARD && !has_words(text);
    *reading = if is_plain { Value::of(text).reading } else { Err(GridError::NoAnswer) };
    let found = reading.is_err().then(|| last_board(text)).flatten();
    found.inspect(|cells| *reading = Ok(*cells)).is_some()
}

pub(crate) fn has_words(text: &str) -> bool {
    text.split(tokens::is_separator).any(tokens::is_word)
}

pub(crate) fn last_board(text: &str) -> Option<Cells> {
    let (mut run, mut segments) = (Run::default(), Segments::default());
    let mut end = text.len();
    for start in memchr::memrchr2_iter(b'\n', b'\r', text.as_bytes()).map(|at| at + 1).chain([0]) {
        let line = &text[start..end];
        let is_half_a_line_end = line.is_empty() && text[..start].ends_with('\r');
        end = start.saturating_sub(1);
        if !is_half_a_line_end && let Some(board) = run.add_line(line, &mut segments) {
            return Some(board);
        }
    }
    run.end()
}

/// The digits of the lines so far that may make a board, from the last digit back.
#[derive(Default)]
struct Run<'a> {
    digits: Vec<u8>,
    /// How many of them lie below each empty line.
    gaps: Vec<usize>,
    /// The last word in front of the digits of the topmost line, such as `Row`.
    label: Option<&'a str>,
}

impl<'a> Run<'a> {
    /// Takes the line above those so far. Gives the text's last board, once that is known.
    fn add_line(&mut self, line: &'a str, segments: &mut Segments) -> Option<Cells> {
        let digits =
            line.bytes().fold(0_u32, |count, byte| count + u32::from(byte.is_ascii_digit()));
        if digits < 9 && has_words(line) && line.trim() != "\\hline" {
            return self.end();
        } else if digits == 0 {
            self.gaps.extend(line.trim().is_empty().then_some(self.digits.len()));
            return if self.gaps.last() == Some(&81) { self.end() } else { None };
        }
        segments.split(line);
        if let Some(boards) = segments.iter().rfind(|digits| digits.len() % 81 == 0) {
            return self.end().or(boards.last_chunk().copied());
        }
        // A row after some words starts something new, such as a puzzle, unless the one above has its label too.
        if self.label.is_some_and(|label| !line.contains(label))
            && let Some(board) = self.end()
        {
            return Some(board);
        }
        let in_front =
            line.split(|symbol: char| symbol.is_ascii_digit()).next().unwrap_or_default();
        self.label = in_front.rsplit(tokens::is_separator).find(|token| tokens::is_word(token));
        let mut long = segments.iter().filter(|digits| digits.len() >= 9);
        let digits = match (long.next(), long.next()) {
            // A row may have its number in front.
            (Some([number, row @ ..]), None) if row.len() == 9 && self.expects_row(*number) => row,
            (Some(rows), None) if rows.len() % 9 == 0 => rows,
            _ if segments.is_bare() => &segments.digits,
            _ => return self.end(),
        };
        self.digits.extend(digits.iter().rev());
        // A board may start after some words, on the same line.
        if self.digits.len() == 81 && !segments.is_bare() && has_words(line) {
            self.end()
        } else {
            None
        }
    }

    fn expects_row(&self, number: u8) -> bool {
        self.digits.len() % 81 == 81 - 9 * usize::from(number)
    }

    /// Gives the run's last board, if its digits come out in whole ones, and starts a new run.
    fn end(&mut self) -> Option<Cells> {
        let has_column_numbers =
            self.digits.len() >= 90 && self.digits[81..90].iter().rev().eq(&COLUMN_NUMBERS);
        let below = match self.digits.len() {
            length if length % 81 == 0 || has_column_numbers => Some(0),
            // Other numbers may stand below a board, after an empty line.
            length => (self.gaps.iter().copied().take_while(|&gap| gap < 81))
                .find(|gap| gap + 81 == length || self.gaps.binary_search(&(gap + 81)).is_ok()),
        };
        let mut board = below.and_then(|below| self.digits[below..].first_chunk().copied());
        board.iter_mut().for_each(|cells: &mut Cells| cells.reverse());
        self.digits.clear();
        self.gaps.clear();
        self.label = None;
        board
    }
}

/// The segments of one line.
#[derive(Default)]
struct Segments {
    digits: Vec<u8>,
    /// Where each segment starts among those.
    starts: Vec<usize>,
    has_other_text: bool,
}

impl Segments {
    fn split(&mut self, line: &str) {
        self.digits.clear();
        self.starts.clear();
        self.has_other_text = false;
        // The length of the groups in the current segment, or 0 if a new one is due.
        let (mut group_length, mut rest) = (0, line);
        let is_cell = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        while !rest.is_empty() {
            let (between, after) =
                rest.split_at(rest.bytes().position(|byte| is_cell(&byte)).unwrap_or(rest.len()));
            let (cells, after) = after.split_at(after.bytes().take_while(is_cell).count());
            // A sentence may end with a board.
            let group = cells.trim_end_matches('.');
            let is_full =
                !group.is_empty() && group.bytes().all(|byte| matches!(byte, b'1'..=b'9'));
            let is_parted = !is_only_separators(between);
            self.has_other_text |= is_parted || !is_full && !cells.is_empty();
            if is_full {
                if is_parted || group.len() != group_length {
                    self.starts.push(self.digits.len());
                }
                self.digits.extend(group.bytes().map(|digit| digit - b'0'));
            }
            group_length = if is_full && group.len() == cells.len() { group.len() } else { 0 };
            rest = after;
        }
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        let end = |index: usize| self.starts.get(index + 1).copied().unwrap_or(self.digits.len());
        (0..self.starts.len()).map(move |index| &self.digits[self.starts[index]..end(index)])
    }

    /// Whether the line has one segment and nothing else, as when a list is wrapped.
    fn is_bare(&self) -> bool {
        self.starts.len() == 1 && !self.has_other_text
    }
}

/// The reader's own separators but those that end a label, and the marks of borders, Markdown and LaTeX.
fn is_only_separators(text: &str) -> bool {
    let mut before = ' ';
    text.chars().all(|symbol| {
        let is_escaped_line_end = std::mem::replace(&mut before, symbol) == '\\' && symbol == 'n';
        match symbol {
            ':' | '=' => false,
            '+' | '-' | '*' | '&' | '\\' => true,
            _ => tokens::is_separator(symbol) || is_escaped_line_end,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    /// Each `S` is the next cell.
    fn spellings() -> Vec<String> {
        let (rule, row) = ("+-------+-------+-------+\n", "| S S S | S S S | S S S |\n");
        let numbered = |label: fn(u8) -> String| {
            String::from_iter((1..=9).map(|n| label(n) + "S S S S S S S S S\n"))
        };
        vec![
            "S".repeat(81),
            "S, ".repeat(81),
            "SSSSSSSSS\r\n".repeat(9),
            "SSSSSSSSS\\n".repeat(9),
            "SSS SSS SSS\n\n".repeat(9),
            format!("\n{}{rule}", (rule.to_owned() + &row.repeat(3)).repeat(3)),
            format!("\n│ 1 2 3 4 5 6 7 8 9\n{}", numbered(|n| format!("{n} │ "))),
            format!("\n{}", numbered(|n| format!("Row {n}: "))),
            format!("[{}]", "[S,S,S,S,S,S,S,S,S],".repeat(9)),
            format!("[\n{}]", "  S,\n".repeat(81)),
            "S & S & S & S & S & S & S & S & S \\\\\n\\hline\n".repeat(9),
        ]
    }

    fn spell(spelling: &str, cells: &Cells) -> String {
        let mut cells =
            cells.iter().map(|&cell| if cell == 0 { '.' } else { char::from(b'0' + cell) });
        spelling
            .chars()
            .map(|mark| if mark == 'S' { cells.next().unwrap() } else { mark })
            .collect()
    }

    #[test]
    fn the_last_full_board_is_found_in_every_spelling_and_no_puzzle_ever() {
        let (mut rng, spellings) = (TestRng::new(40), spellings());
        let texts =
            ["The answer to puzzle 12: ", "</answer>\n<answer>", "\nso r1c2 = 5, and then\n```\n"];
        for _ in 0..3_000 {
            let (first, last, puzzle) = (rng.grid(), rng.grid(), rng.puzzle(60, false));
            let mut written = |cells: &Cells| {
                texts[rng.below(texts.len())].to_owned()
                    + &spell(&spellings[rng.below(spellings.len())], cells)
            };
            let text = [written(first.cells()), written(last.cells()), written(puzzle.cells())]
                .join(".\nNext ");
            assert_eq!(last_board(&text), Some(*last.cells()), "{text}");
            assert_eq!(last_board(&written(puzzle.cells())), None);
        }
    }

    #[test]
    fn a_board_with_a_cell_or_a_row_too_many_or_too_few_is_none() {
        let board = TestRng::new(41).grid().to_string();
        let row = format!("{board:.9}\n");
        for text in [format!("{board}1"), format!("{board:.80}"), row.repeat(8), row.repeat(10)] {
            assert_eq!(last_board(&format!("It is\n{text}")), None);
        }
        assert!(last_board(&format!("It is\n{}\n42", row.repeat(9))).is_some());
    }
}
