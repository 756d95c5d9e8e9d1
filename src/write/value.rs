//! The types that a column can have, and a value of each. Formats know only these.

use crate::board::grid::Cells;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Board,
    Integer,
    Decimal,
    Flag,
    Word,
    List,
    Json,
}

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    /// A [`Type::Board`] with 0 for each blank.
    Board(&'a Cells),
    /// A [`Type::Board`] that is known to have no blank, which halves the work of spelling it.
    FullBoard(&'a Cells),
    Integer(u64),
    /// A number with one decimal, in tenths.
    Decimal(u8),
    Flag(bool),
    /// Letters alone, which no format has to escape.
    Word(&'static str),
    /// A number for each cell.
    List(&'a [u8; 81]),
    /// Its text. In a format for people, it is the same in words.
    Json(&'a [u8]),
}

/// A column as a format sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    pub(crate) value_type: Type,
}

/// The character for an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blank {
    /// `.`
    #[default]
    Dot,
    /// `0`
    Zero,
}

crate::spelling::spell!(Blank { Dot = "." => "A dot", Zero = "0" => "A zero" });

impl Blank {
    #[inline(always)]
    pub(super) fn byte(self) -> u8 {
        if self == Self::Dot { b'.' } else { b'0' }
    }
}

impl Value<'_> {
    /// Adds it as plain text, with no quotes. A list has `between` between its numbers.
    #[inline(always)]
    pub(super) fn add_text(self, blank: Blank, between: u8, bytes: &mut Vec<u8>) {
        match self {
            Self::Board(cells) => {
                let (blank, mut text) = (blank.byte(), [0; 81]);
                for (symbol, &cell) in text.iter_mut().zip(cells) {
                    *symbol = if cell == 0 { blank } else { b'0' + cell };
                }
                bytes.extend_from_slice(&text);
            }
            Self::FullBoard(cells) => {
                let mut text = *cells;
                text.iter_mut().for_each(|digit| *digit += b'0');
                bytes.extend_from_slice(&text);
            }
            Self::Integer(number) => add_number(number, bytes),
            Self::Decimal(tenths) => {
                add_number((tenths / 10).into(), bytes);
                bytes.extend_from_slice(&[b'.', b'0' + tenths % 10]);
            }
            Self::Flag(is_true) => {
                bytes.extend_from_slice(if is_true { b"true" } else { b"false" })
            }
            Self::Word(word) => bytes.extend_from_slice(word.as_bytes()),
            Self::List(numbers) => add_numbers(numbers, between, bytes),
            Self::Json(text) => bytes.extend_from_slice(text),
        }
    }

    /// Its 81 cells or numbers, for a format that has nothing else. What is not known is all zeros.
    #[inline(always)]
    pub(super) fn cells(value: &Option<Self>) -> &Cells {
        match value {
            Some(Self::Board(cells) | Self::FullBoard(cells) | Self::List(cells)) => cells,
            _ => &[0; 81],
        }
    }
}

#[inline]
fn add_number(number: u64, bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// The numbers are below 100.
#[inline(never)]
fn add_numbers(numbers: &[u8; 81], between: u8, bytes: &mut Vec<u8>) {
    let (mut text, mut length) = ([0; 3 * 81], 0);
    for &number in numbers {
        text[length] = b'0' + number / 10;
        length += usize::from(number >= 10);
        text[length..length + 2].copy_from_slice(&[b'0' + number % 10, between]);
        length += 2;
    }
    bytes.extend_from_slice(&text[..length - 1]);
}
