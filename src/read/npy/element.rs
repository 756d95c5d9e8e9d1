//! Turns the numbers of a NumPy array into cells.

/// The cells for -1 or NaN, and for any other number that is neither 0 nor a digit. Both fit in half a byte.
pub(super) const NO_VALUE: u8 = 14;
const NOT_A_DIGIT: u8 = 15;

/// The bits of 0 to 9 as 16-bit floats, and then of -0, -1 and infinity.
const HALF_DIGITS: [u64; 10] =
    [0, 0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700, 0x4800, 0x4880];
const HALF_MINUS_ZERO: u64 = 0x8000;
const HALF_MINUS_ONE: u64 = 0xBC00;
const HALF_INFINITY: u64 = 0x7C00;

/// NumPy's other names for the types. A `long` is left out, as its size depends on the writer.
const ALIASES: [(&str, &str); 11] = [
    ("b int8 byte", "i1"),
    ("B uint8 ubyte", "u1"),
    ("h int16", "i2"),
    ("H uint16", "u2"),
    ("i int32", "i4"),
    ("I uint32", "u4"),
    ("q int64", "i8"),
    ("Q uint64", "u8"),
    ("e float16", "f2"),
    ("f float32", "f4"),
    ("d float64", "f8"),
];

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
        let (is_big_endian, code) = match description.as_bytes() {
            [order @ (b'<' | b'>' | b'|' | b'='), code @ ..] => (*order == b'>', code),
            code => (false, code),
        };
        let code = ALIASES
            .iter()
            .find(|(names, _)| names.split(' ').any(|name| name.as_bytes() == code))
            .map_or(code, |(_, code)| code.as_bytes());
        let ([kind @ (b'i' | b'u'), size @ b'1']
        | [kind @ (b'i' | b'u' | b'f'), size @ (b'2' | b'4' | b'8')]) = *code
        else {
            return None;
        };
        Some(Self { size: usize::from(size - b'0'), kind, is_big_endian })
    }

    /// Fills `cells` from as many numbers.
    pub(super) fn convert(self, bytes: &[u8], cells: &mut [u8]) {
        let minus_one = (self.kind == b'i').then_some(u64::MAX >> (64 - 8 * self.size));
        let integer = |bits: u64| match bits {
            0..=9 => bits as u8,
            _ if Some(bits) == minus_one => NO_VALUE,
            _ => NOT_A_DIGIT,
        };
        match (self.size, self.kind == b'f') {
            (1, _) if bytes.iter().fold(0, |largest, &byte| largest.max(byte)) <= 9 => {
                cells.copy_from_slice(bytes)
            }
            (1, _) => self.each::<1>(bytes, cells, integer),
            (2, false) => self.each::<2>(bytes, cells, integer),
            (4, false) => self.each::<4>(bytes, cells, integer),
            (_, false) => self.each::<8>(bytes, cells, integer),
            (2, true) => self.each::<2>(bytes, cells, half),
            (4, true) => {
                self.each::<4>(bytes, cells, |bits| whole(f32::from_bits(bits as u32).into()))
            }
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

fn whole(number: f64) -> u8 {
    match number as i8 {
        _ if number.is_nan() => NO_VALUE,
        whole if f64::from(whole) != number => NOT_A_DIGIT,
        digit @ 0..=9 => digit as u8,
        -1 => NO_VALUE,
        _ => NOT_A_DIGIT,
    }
}

fn half(bits: u64) -> u8 {
    match bits {
        HALF_MINUS_ZERO => 0,
        HALF_MINUS_ONE => NO_VALUE,
        _ if bits & !HALF_MINUS_ZERO > HALF_INFINITY => NO_VALUE,
        _ => HALF_DIGITS
            .iter()
            .position(|&digit| digit == bits)
            .map_or(NOT_A_DIGIT, |digit| digit as u8),
    }
}
