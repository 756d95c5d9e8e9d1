//! The header of an `.npy` file: a magic string, a version, a length, and a Python dictionary.

use super::element::Element;
use crate::error::Error;
use crate::read::input::Input;
use crate::write::boards::NPY_MAGIC;

/// NumPy's headers for plain arrays take about 128 bytes.
const LONGEST_HEADER: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) boards: u64,
    /// What each row has: a board, a puzzle and its solution, or those and the order of its steps.
    pub(super) sides: usize,
    pub(super) element: Element,
    pub(super) is_fortran: bool,
    /// Whether a board is 9 x 9, and not 81 long.
    pub(super) is_square: bool,
}

impl Header {
    pub(super) fn read(input: &mut Input) -> Result<Self, Error> {
        let length_bytes = match take(input, NPY_MAGIC.len() + 2)?[NPY_MAGIC.len()] {
            1 => 2,
            2 | 3 => 4,
            version => return Err(refuse(format!("has the unknown version {version}"))),
        };
        let length = take(input, length_bytes)?.iter().rfold(0, |n, &byte| n << 8 | byte as usize);
        if length > LONGEST_HEADER {
            return Err(refuse(format!("claims to be {length} bytes long")));
        }
        Self::parse(&String::from_utf8_lossy(take(input, length)?))
    }

    pub(super) fn cut_off(self, index: u64) -> Error {
        Error::unreadable(format!(
            "the array is cut off at index {index}: its .npy header claims {} boards, more than \
             the file holds",
            self.boards
        ))
    }

    fn parse(dictionary: &str) -> Result<Self, Error> {
        let dictionary = dictionary.replace('"', "'").replace(char::is_whitespace, "");
        let value = |key: &str| dictionary.split_once(&format!("'{key}':")).map(|(_, rest)| rest);
        let between = |key, open: char, close: char| {
            let text = value(key).and_then(|rest| rest.strip_prefix(open)?.split_once(close));
            text.map(|(text, _)| text).ok_or_else(|| refuse(format!("has no plain '{key}'")))
        };

        let description = between("descr", '\'', '\'')?;
        let element = Element::parse(description).ok_or_else(|| {
            refuse(format!("gives the type {description:?}, not an integer or a float"))
        })?;
        let is_fortran = match value("fortran_order") {
            Some(rest) if rest.starts_with("True") => true,
            Some(rest) if rest.starts_with("False") => false,
            _ => return Err(refuse("has no plain 'fortran_order'")),
        };
        let shape = between("shape", '(', ')')?;
        // Python 2 wrote an L after large integers.
        let sizes = shape.split_terminator(',').map(|size| size.trim_end_matches('L').parse());
        let sizes = sizes.collect::<Result<Vec<u64>, _>>().unwrap_or_default();
        let (boards, sides) = match sizes.strip_suffix(&[9, 9]).or(sizes.strip_suffix(&[81])) {
            Some([]) => (1, 1),
            Some(&[boards]) => (boards, 1),
            Some(&[boards, sides @ 1..=3]) => (boards, sides as usize),
            _ => {
                let shape = shape.replace(',', ", ").escape_debug().to_string();
                return Err(refuse(format!(
                    "gives the shape ({shape}), not (N, 9, 9), (N, 81) or (N, 2, 9, 9)"
                )));
            }
        };
        Ok(Self { boards, sides, element, is_fortran, is_square: sizes.ends_with(&[9, 9]) })
    }
}

fn take<'a>(input: &'a mut Input, bytes: usize) -> Result<&'a [u8], Error> {
    if input.peek(bytes).len() < bytes {
        Err(refuse("is cut off"))
    } else {
        Ok(input.take(bytes, 0))
    }
}

fn refuse(what: impl std::fmt::Display) -> Error {
    Error::unreadable(format!("the .npy header {what}"))
}
