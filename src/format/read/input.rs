//! A buffer that can look any distance ahead, and that can turn UTF-16 into UTF-8 as it fills.

use std::io::{self, ErrorKind, Read};

/// Large enough to make each read cheap, small enough to stay in a core's cache.
const READ_BYTES: usize = 128 << 10;

pub(super) struct Input<R> {
    source: R,
    /// Only `start..end` is unread. The rest is room.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    utf16: Option<Utf16>,
}

impl<R: Read> Input<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), start: 0, end: 0, exhausted: false, utf16: None }
    }

    /// The unread bytes at hand: at least `wanted`, unless the input ends first.
    #[inline]
    pub(super) fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.end - self.start < wanted && !self.exhausted {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// Takes bytes that [`Input::peek`] has shown.
    #[inline]
    pub(super) fn take(&mut self, bytes: usize) -> &[u8] {
        self.start += bytes;
        &self.buffer[self.start - bytes..self.start]
    }

    /// Knows UTF-16 by its byte order mark, or else by the zero in each ASCII character.
    pub(super) fn detect_encoding(&mut self) -> io::Result<()> {
        let unit = match self.peek(4)? {
            [0xFF, 0xFE, ..] | [1..=0xFF, 0, 1..=0xFF, 0, ..] => u16::from_le_bytes,
            [0xFE, 0xFF, ..] | [0, 1..=0xFF, 0, 1..=0xFF, ..] => u16::from_be_bytes,
            _ => return Ok(()),
        };
        self.utf16 = Some(Utf16 { unit, undecoded: Vec::new() });
        self.decode_from(self.start);
        Ok(())
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<()> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        self.buffer.resize(self.buffer.len().max(self.end + READ_BYTES), 0);
        match self.source.read(&mut self.buffer[self.end..][..READ_BYTES]) {
            Ok(bytes) => {
                self.exhausted = bytes == 0;
                self.end += bytes;
                self.decode_from(self.end - bytes);
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn decode_from(&mut self, first: usize) {
        if let Some(utf16) = &mut self.utf16 {
            let text = utf16.decode(&self.buffer[first..self.end], self.exhausted);
            self.buffer.truncate(first);
            self.buffer.extend(text.as_bytes());
            self.end = self.buffer.len();
        }
    }
}

struct Utf16 {
    unit: fn([u8; 2]) -> u16,
    /// The start of a character that a read has split.
    undecoded: Vec<u8>,
}

impl Utf16 {
    fn decode(&mut self, bytes: &[u8], is_last: bool) -> String {
        const HIGH_SURROGATES: std::ops::Range<u16> = 0xD800..0xDC00;
        self.undecoded.extend(bytes);
        let mut units: Vec<u16> =
            self.undecoded.as_chunks().0.iter().copied().map(self.unit).collect();
        units.pop_if(|unit| !is_last && HIGH_SURROGATES.contains(unit));
        self.undecoded.drain(..2 * units.len());
        let mut text = String::from_utf16_lossy(&units);
        if is_last {
            // Half a character is still a sign that something was cut off.
            text += &String::from_utf8_lossy(&std::mem::take(&mut self.undecoded));
        }
        text
    }
}
