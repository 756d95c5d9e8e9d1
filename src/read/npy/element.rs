//! Turns the numbers of a NumPy array into the symbols of a packed board.

use crate::read::text::tokens::{LARGE_NUMBER, NO_VALUE};

/// An integer or floating-point type.
#[derive(Clone, Copy)]
pub(super) struct Element {
    /// In bytes.
    pub(super) size: usize,
    /// `i`, `u` or `f`.
    kind: u8,
    is_big_endian: bool,
}

impl Element {
    /// Reads a type such as `<i8`.
    pub(super) fn parse(description: &str) -> Option<Self> {
        let ([kind @ (b'i' | b'u'), size @ b'1']
        | [kind @ (b'i' | b'u' | b'f'), size @ (b'2' | b'4' | b'8')]) =
            *description.trim_start_matches(['<', '>', '|', '=']).as_bytes()
        else {
            return None;
        };
        Some(Self {
            size: usize::from(size - b'0'),
            kind,
            is_big_endian: description.starts_with('>'),
        })
    }

    /// Fills `symbols` from as many numbers.
    #[inline]
    pub(super) fn convert(self, bytes: &[u8], symbols: &mut [u8]) {
        let bytes = &bytes[..symbols.len() * self.size];
        match self.size {
            1 if bytes.iter().fold(0, |largest, &byte| largest.max(byte)) <= 9 => {
                symbols.iter_mut().zip(bytes).for_each(|(symbol, digit)| *symbol = b'0' + digit);
            }
            1 => self.convert_each::<1>(bytes, symbols),
            2 => self.convert_each::<2>(bytes, symbols),
            4 => self.convert_each::<4>(bytes, symbols),
            _ => self.convert_each::<8>(bytes, symbols),
        }
    }

    fn convert_each<const SIZE: usize>(self, bytes: &[u8], symbols: &mut [u8]) {
        for (symbol, number) in symbols.iter_mut().zip(bytes.as_chunks::<SIZE>().0) {
            let add = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
            let bits = if self.is_big_endian {
                number.iter().fold(0, add)
            } else {
                number.iter().rfold(0, add)
            };
            let number = match (self.kind, SIZE) {
                (b'f', 2) => half::f16::from_bits(bits as u16).to_f64(),
                (b'f', 4) => f32::from_bits(bits as u32).into(),
                (b'f', _) => f64::from_bits(bits),
                (b'i', _) if bits == u64::MAX >> (64 - 8 * SIZE) => -1.0,
                _ => f64::from(bits.min(10) as u8),
            };
            *symbol = match number as u8 {
                digit @ 0..=9 if f64::from(digit) == number => b'0' + digit,
                _ if number.is_nan() || number == -1.0 => NO_VALUE as u8,
                _ => LARGE_NUMBER as u8,
            };
        }
    }
}
