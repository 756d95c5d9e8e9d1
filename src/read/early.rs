//! Answers for a program that writes one puzzle to a line, and waits.
//!
//! A file's form is settled by a sample of a fixed size, so that the same bytes give the same records
//! at any speed. But a program that waits for its answer never completes that sample. So whenever the
//! input pauses before then, all that has come is read as if it were the whole file, and the new
//! records are handed out *early*. Each later reading, and at last the real one, must start with those
//! same records. If it does not, the input is refused.

use std::collections::VecDeque;

use super::cells::record::Record;
use super::cells::tokens;
use super::chunk::Chunk;
use super::fields::Choices;
use super::framer::Framer;
use super::frames::input::Input;
use super::frames::{LARGEST_SAMPLE, SAMPLE_BYTES, SAMPLE_FRAMES};
use crate::error::Error;

#[derive(Default)]
pub(super) struct EarlyRecords {
    /// The records that were handed out early, and that the real reading has not confirmed yet.
    given: VecDeque<Record>,
    /// How many bytes of their chunks' text went with them.
    given_bytes: usize,
    /// The bytes at hand that have been searched for lines with a board, and how many such lines they have.
    searched: usize,
    board_lines: usize,
    /// The bytes that were at hand for the last early reading.
    tried: usize,
}

impl EarlyRecords {
    /// Reads until the sample is complete, or until a pause gives new records for `chunk`. Says whether
    /// it did.
    pub(super) fn wait(
        &mut self,
        input: &mut Input,
        choices: &Choices,
        chunk: &mut Chunk,
    ) -> Result<bool, Error> {
        while !input.is_exhausted() && !self.is_sample_complete(input.at_hand()) {
            let text = input.at_hand();
            let is_new = std::mem::replace(&mut self.tried, text.len()) < text.len();
            if is_new
                && input.has_paused()
                && self.may_be_awaited(text)
                && self.read(text, choices, chunk)?
            {
                return Ok(true);
            }
            input.peek(input.at_hand().len() + 1)?;
        }
        Ok(false)
    }

    /// Takes the records that were handed out early from a chunk of the real reading.
    pub(super) fn confirm(&mut self, chunk: &mut Chunk) -> Result<(), Error> {
        if !self.given.is_empty() {
            let records = records_of(chunk);
            let known = records.len().min(self.given.len());
            let is_short = chunk.is_last && known < self.given.len();
            if is_short || !self.given.drain(..known).eq(records[..known].iter().copied()) {
                return Err(settled_wrongly());
            }
            chunk.drop_first(known);
        }
        chunk.handed_out = self.given_bytes.min(chunk.bytes.len());
        self.given_bytes -= chunk.handed_out;
        Ok(())
    }

    fn is_sample_complete(&mut self, text: &[u8]) -> bool {
        let lines = text[self.searched..].split_inclusive(|&byte| byte == b'\n');
        for line in lines.take_while(|line| line.ends_with(b"\n")) {
            self.searched += line.len();
            let is_needed = self.board_lines <= SAMPLE_FRAMES;
            self.board_lines +=
                usize::from(is_needed && tokens::holds_many_cells(&tokens::text(line)));
        }
        let records = self.board_lines.max(self.given.len());
        text.len() > LARGEST_SAMPLE
            || text.len() > SAMPLE_BYTES && !(1..=SAMPLE_FRAMES).contains(&records)
    }

    /// Whether the text ends with a whole line that has a board, or with any line once answers have begun.
    fn may_be_awaited(&self, text: &[u8]) -> bool {
        let last_line =
            || text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or(text);
        text.ends_with(b"\n")
            && (!self.given.is_empty() || tokens::holds_many_cells(&tokens::text(last_line())))
    }

    /// Reads the text as a whole file, and leaves its new records in `chunk`. Says whether there are any.
    fn read(&mut self, text: &[u8], choices: &Choices, chunk: &mut Chunk) -> Result<bool, Error> {
        let Some(mut whole) = Framer::read_whole(text, choices) else { return Ok(false) };
        let mut records = records_of(&whole);
        if records.len() < whole.len() || !whole.has_a_record_on_each_line() {
            return Ok(false);
        }
        // The last puzzle's solution may be still to come.
        records.truncate(whole.drop_half_a_pair());
        if !records.iter().take(self.given.len()).eq(&self.given) {
            return Err(settled_wrongly());
        } else if records.len() == self.given.len() {
            return Ok(false);
        }
        whole.end_with_last_record();
        whole.drop_first(self.given.len());
        whole.handed_out = std::mem::replace(&mut self.given_bytes, whole.bytes.len());
        self.given = records.into();
        *chunk = whole;
        Ok(true)
    }
}

fn records_of(chunk: &Chunk) -> Vec<Record> {
    let mut records = Vec::new();
    chunk.parse(|record| records.push(*record));
    records
}

fn settled_wrongly() -> Error {
    Error::unreadable(
        "it paused, so its first lines were answered early, and later lines show that they were read \
         in the wrong form: give it as a file, or write one puzzle to a line",
    )
}
