//! Settles from the start of a file, once, what kind it is.

use std::io::{self, Chain, Cursor, Read, Take};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::Step;
use super::found::Found;
use super::input::Input;
use super::json::Json;
use super::npy::Arrays;
use super::table::{Header, Table};
use super::text::Text;
use super::text::line::Line;
use super::text::tokens::is_padding;
use crate::error::{Error, GridError};
use crate::format::layout::NPY_MAGIC;

/// How compressed files start, and the name of each kind.
const COMPRESSED: [(&[u8], &str); 7] = [
    (b"\x1F\x8B", "gzip"),
    (b"BZh", "bzip2"),
    (b"\xFD7zXZ\0", "xz"),
    (b"\x28\xB5\x2F\xFD", "zstd"),
    (b"\x04\x22\x4D\x18", "lz4"),
    (b"7z\xBC\xAF\x27\x1C", "7z"),
    (b"PK\x03\x04", "zip, as .npz and .xlsx files are"),
];

/// How much of a file's start is enough to tell that it is binary.
const SNIFFED_BYTES: usize = 64;

/// One control character may be a damaged cell.
fn is_binary(start: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1B;
    let is_control = |&&byte: &&u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != ESCAPE;
    start.iter().take(SNIFFED_BYTES).filter(is_control).count() > 1
}

/// How much of a text's start is looked at to tell its kind.
const SNIFFED_TEXT: usize = 64 << 10;

/// The most lines of titles and comments above JSON.
const LONGEST_PREAMBLE: usize = 20;

/// A source in UTF-8, or as it is if it is not text.
pub(super) type Decoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, Take<R>>, Vec<u8>>;

/// UTF-16 without a byte order mark is known by the zero in each ASCII character.
pub(super) fn decode<R: Read>(mut source: R) -> io::Result<Decoded<R>> {
    let mut start = Vec::new();
    source.by_ref().take(4).read_to_end(&mut start)?;
    let unmarked = match start[..] {
        [1..=0xFF, 0, 1..=0xFF, 0] => Some(UTF_16LE),
        [0, 1..=0xFF, 0, 1..=0xFF] => Some(UTF_16BE),
        _ => None,
    };
    // A terminal ends its input once, and would wait if it were asked again.
    let source = source.take(if start.len() < 4 { 0 } else { u64::MAX });
    let source = Cursor::new(start).chain(source);
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source))
}

pub(super) enum Kind {
    Arrays(Box<Arrays>),
    Json(Box<Json>),
    Table(Box<Table>),
    Text(Box<Text>),
}

impl Kind {
    /// Reads on to where the records start.
    pub(super) fn settle(input: &mut Input<impl Read>, found: &mut Found) -> Result<Self, Error> {
        let start = sample(input);
        if start.starts_with(NPY_MAGIC) {
            return Ok(Self::Arrays(Box::new(Arrays::open(input, found.wanted)?)));
        }
        if let Some((_, kind)) = COMPRESSED.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(Error::unreadable(format!("it is compressed ({kind}): unpack it first")));
        }
        if is_binary(start) {
            return Err(Error::unreadable(
                "it has no boards: it is neither text nor an .npy array",
            ));
        }
        let start = String::from_utf8_lossy(start);
        let (line, kind) = if let Some((line, json)) = find_json(&start) {
            (line, Self::Json(Box::new(json)))
        } else if let Some(header) = Header::find(&start) {
            (header.line, Self::Table(Box::new(Table::new(header))))
        } else if is_markup(&start) {
            return Err(Error::unreadable(
                "it is XML or HTML: save the boards as text, CSV or JSON",
            ));
        } else {
            (1, Self::Text(Box::new(Text::new(&start))))
        };
        while input.line < line
            && let Some((number, bytes)) = input.take_line()?
        {
            if !matches!(
                Line::of(&String::from_utf8_lossy(bytes)),
                Line::Empty | Line::Ornament | Line::Marks(_)
            ) {
                found.pass_over(number);
            }
        }
        Ok(kind)
    }

    /// Reads a little further.
    // Inlined, it would make the reader set up every kind's loop for each record.
    #[inline(never)]
    pub(super) fn step(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        let is_content = |(line, _)| !String::from_utf8_lossy(line).chars().all(is_padding);
        if !found.empty_rows.is_empty() && input.peek_line()?.is_some_and(is_content) {
            found.empty_rows.start += 1;
            found.fault(found.empty_rows.start - 1, GridError::EmptyRow);
            return Ok(Step::More);
        }
        match self {
            Self::Arrays(arrays) => arrays.step(input, found),
            Self::Json(json) => json.step(input, found),
            Self::Table(table) => table.step(input, found),
            Self::Text(text) => text.step(input, found),
        }
    }
}

/// As much of the start as tells the kind. A first line with a board is enough, so that a program
/// can write one puzzle and wait for its answer. It never depends on how the bytes arrive.
fn sample(input: &mut Input<impl Read>) -> &[u8] {
    let (mut line_start, mut searched) = (0, 0);
    while searched < SNIFFED_TEXT && input.peek(searched + 1).len() > searched {
        searched += 1;
        let Some(line) = input.peek(0)[line_start..searched].strip_suffix(b"\n") else { continue };
        let line = String::from_utf8_lossy(line);
        let is_whole =
            line.trim_start().starts_with(|first| first != '[' && first != '"' && first != '<');
        match Line::of(&line) {
            Line::Boards(boards)
                if is_whole
                    && boards.iter().all(Result::is_ok)
                    && line.matches('"').count().is_multiple_of(2) =>
            {
                return &input.peek(0)[..searched];
            }
            Line::Empty => line_start = searched,
            Line::Ornament if line.starts_with("# ") && !line.contains([',', ';', '\t']) => {
                line_start = searched
            }
            _ => break,
        }
    }
    let start = input.peek(SNIFFED_TEXT);
    &start[..start.len().min(SNIFFED_TEXT)]
}

/// The line where JSON starts. Below a title only objects will do, as titles may part the lists.
fn find_json(start: &str) -> Option<(u64, Json)> {
    let (mut input, mut has_title) = (Input::new(start.as_bytes()), false);
    for _ in 0..LONGEST_PREAMBLE {
        let (line, rest) = (input.line, input.peek(start.len()));
        let first_member = rest.strip_prefix(b"[").map_or(rest, <[u8]>::trim_ascii_start);
        if (!has_title || first_member.starts_with(b"{"))
            && let Some(json) = Json::recognise(rest)
        {
            return Some((line, json));
        }
        let text = String::from_utf8_lossy(input.take_line().ok()??.1);
        match Line::of(&text) {
            Line::Boards(_) => return None,
            Line::Cells(cells) if cells.len() == 9 || cells.len() > 10 => return None,
            Line::Empty | Line::Ornament => {}
            // A line of JSON lines may be null.
            _ if text == "null" => {
                return Json::recognise(input.peek(start.len())).map(|json| (line, json));
            }
            _ => has_title = true,
        }
    }
    None
}

/// Boards on lines of their own, or in attributes, can be read without knowing the language.
fn is_markup(start: &str) -> bool {
    let is_sound = |text| match Line::of(text) {
        Line::Boards(boards) => boards.iter().all(Result::is_ok),
        line => line.is_row(),
    };
    start.trim_start().starts_with('<') && start.contains("</") && !start.lines().any(is_sound)
}
