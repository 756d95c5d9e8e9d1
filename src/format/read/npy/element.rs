//! Turns the numbers of a NumPy array into cells.

use half::f16;

/// The cell for any number that is neither 0 nor a digit.
const NOT_A_DIGIT: u8 = u8::MAX;

/// NumPy's other names for the types. A `long` is left out, as its size depends on the writer.
const ALIASES: [(&str, &str); 7] = [
    ("b B int8 uint8 byte ubyte", "u1"),
    ("h H int16 uint16", "u2"),
    ("i I int32 uint32", "u4"),
    ("q Q int64 uint64", "u8"),
    ("e float16", "f2"),
    ("f float32", "f4"),
    ("d float64", "f8"),
];

/// An integer or floating-point type.
#[derive(Clone, Copy)]
pub(super) struct Element {
    /// In bytes.
    pub(super) size: usize,
    is_float: bool,
    is_big_endian: bool,
}

impl Element {
    /// Reads a type such as `<i8`.
    pub(super) fn parse(description: &str) -> Option<Self> {
        let (is_big_endian, code) = match description.as_bytes() {
            [order @ (b'<' | b'>' | b'|' | b'='), code @ ..] => (*order == b'>', code),
            code => (false, code),
        };
        let code = ALIASES
            .iter()
            .find(|(names, _)| names.split(' ').any(|name| name.as_bytes() == code))
            .map_or(code, |(_, code)| code.as_bytes());
        let (is_float, size) = match code {
            [b'i' | b'u', size @ (b'1' | b'2' | b'4' | b'8')] => (false, size),
            [b'f', size @ (b'2' | b'4' | b'8')] => (true, size),
            _ => return None,
        };
        Some(Self { size: usize::from(size - b'0'), is_float, is_big_endian })
    }

    /// Fills `cells` from as many numbers. Signs need no care: a negative integer reads as large.
    pub(super) fn convert(self, bytes: &[u8], cells: &mut [u8]) {
        let integer = |bits: u64| bits.try_into().unwrap_or(NOT_A_DIGIT);
        match (self.size, self.is_float) {
            (1, _) => cells.copy_from_slice(bytes),
            (2, false) => self.each::<2>(bytes, cells, integer),
            (4, false) => self.each::<4>(bytes, cells, integer),
            (_, false) => self.each::<8>(bytes, cells, integer),
            (2, true) => self.each::<2>(bytes, cells, |bits| whole(f16::from_bits(bits as u16))),
            (4, true) => self.each::<4>(bytes, cells, |bits| whole(f32::from_bits(bits as u32))),
            (_, true) => self.each::<8>(bytes, cells, |bits| whole(f64::from_bits(bits))),
        }
    }

    fn each<const SIZE: usize>(self, bytes: &[u8], cells: &mut [u8], convert: impl Fn(u64) -> u8) {
        for (cell, &(mut number)) in cells.iter_mut().zip(bytes.as_chunks::<SIZE>().0) {
            if self.is_big_endian {
                number.reverse();
            }
            let mut bits = [0; 8];
            bits[..SIZE].copy_from_slice(&number);
            *cell = convert(u64::from_le_bytes(bits));
        }
    }
}

fn whole(number: impl Into<f64>) -> u8 {
    let number = number.into();
    if f64::from(number as u8) == number { number as u8 } else { NOT_A_DIGIT }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell(description: &str, bytes: &[u8]) -> u8 {
        let mut cells = [0];
        Element::parse(description).unwrap().convert(bytes, &mut cells);
        cells[0]
    }

    #[test]
    fn no_other_number_passes_for_a_digit() {
        assert_eq!(cell("<i2", &257_i16.to_le_bytes()), NOT_A_DIGIT);
        assert_eq!(cell(">i8", &(-255_i64).to_be_bytes()), NOT_A_DIGIT);
        for number in [1.5, -1.0, 257.0, f64::NAN, f64::INFINITY, 3.000_000_1] {
            assert_eq!(cell("<f8", &number.to_le_bytes()), NOT_A_DIGIT, "{number}");
        }
    }

    #[test]
    fn just_nine_half_floats_are_digits() {
        let is_digit = |bits: &u16| (1..=9).contains(&cell(">f2", &bits.to_be_bytes()));
        let digits: Vec<u16> = (0..=u16::MAX).filter(is_digit).collect();
        assert_eq!(
            digits,
            [0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700, 0x4800, 0x4880]
        );
    }
}
