//! One value of Parquet as a number, as the symbol of a cell, or as text.

use std::io::Write;

use parquet::data_type::{ByteArray, FixedLenByteArray};

use super::leaves::Holds;
use crate::read::cells::tokens;

/// One value, as any of Parquet's physical types.
pub(super) trait Scalar {
    fn number(&self, holds: Holds) -> f64;

    fn string(&self) -> Option<&ByteArray> {
        None
    }

    /// The symbol of a cell that has this value.
    #[inline(always)]
    fn symbol(&self, holds: Holds) -> u8 {
        match self.string().filter(|_| holds == Holds::Text).map(ByteArray::data) {
            Some([]) => NULL,
            Some(&[symbol]) => symbol,
            Some(text) => u8::try_from(tokens::symbol(tokens::text(text).trim())).unwrap_or(NULL),
            None => tokens::symbol_of_number(self.number(holds)) as u8,
        }
    }

    /// The value of a digit, and more than 9 for anything else. It is the quick twin of `symbol`.
    #[inline(always)]
    fn digit(&self, holds: Holds) -> u8 {
        self.symbol(holds).wrapping_sub(b'0')
    }

    fn add_text(&self, holds: Holds, text: &mut Vec<u8>) {
        match self.string().filter(|_| holds == Holds::Text) {
            Some(string) => text.extend_from_slice(string.data()),
            None => _ = write!(text, "{}", self.number(holds)),
        }
    }
}

pub(super) const NULL: u8 = tokens::NO_VALUE as u8;

macro_rules! integers {
    ($($signed:ty, $unsigned:ty);+) => {$(
        impl Scalar for $signed {
            #[inline(always)]
            fn number(&self, holds: Holds) -> f64 {
                match holds {
                    Holds::Unsigned => *self as $unsigned as f64,
                    Holds::Decimal(unit) => *self as f64 / unit,
                    _ => *self as f64,
                }
            }

            #[inline(always)]
            fn digit(&self, _: Holds) -> u8 {
                if *self as $unsigned <= 9 { *self as u8 } else { u8::MAX }
            }

            /// A float would round a long id.
            fn add_text(&self, holds: Holds, text: &mut Vec<u8>) {
                let _ = match holds {
                    Holds::Signed => write!(text, "{self}"),
                    Holds::Unsigned => write!(text, "{}", *self as $unsigned),
                    _ => write!(text, "{}", self.number(holds)),
                };
            }
        }
    )+};
}
integers!(i32, u32; i64, u64);

impl Scalar for f32 {
    fn number(&self, _: Holds) -> f64 {
        (*self).into()
    }
}

impl Scalar for f64 {
    fn number(&self, _: Holds) -> f64 {
        *self
    }
}

impl Scalar for bool {
    /// It is no cell.
    fn number(&self, _: Holds) -> f64 {
        f64::INFINITY
    }

    fn add_text(&self, _: Holds, text: &mut Vec<u8>) {
        let _ = write!(text, "{self}");
    }
}

impl Scalar for ByteArray {
    /// A float of two bytes, or a decimal with its highest byte first.
    fn number(&self, holds: Holds) -> f64 {
        match (holds, self.data()) {
            (Holds::Float, &[low, high]) => half::f16::from_le_bytes([low, high]).into(),
            (Holds::Decimal(unit), [first, rest @ ..]) => {
                let add = |number: i128, &byte: &u8| {
                    number.saturating_mul(256).saturating_add(byte.into())
                };
                rest.iter().fold(i128::from(*first as i8), add) as f64 / unit
            }
            _ => f64::NAN,
        }
    }

    fn string(&self) -> Option<&ByteArray> {
        Some(self)
    }
}

impl Scalar for FixedLenByteArray {
    fn number(&self, holds: Holds) -> f64 {
        ByteArray::number(self, holds)
    }

    fn string(&self) -> Option<&ByteArray> {
        Some(self)
    }
}
