//! A table of small numbers that fits in one register.
//!
//! Minlex makes many tiny tables and reads each only a few times. In memory, every one would stall
//! the CPU between its narrow writes and its wide copy.

/// Up to 16 numbers below 16.
#[derive(Clone, Copy, Default)]
pub(super) struct Nibbles(u64);

impl Nibbles {
    /// The table with `value(item)` at each of 0 to 8.
    #[inline(always)]
    pub(super) fn from_fn(value: impl Fn(usize) -> usize) -> Self {
        Self((0..9).fold(0, |table, item| table | (value(item) as u64) << (4 * item)))
    }

    /// The table with each of 0 to 8 at `place(item)`.
    #[inline(always)]
    pub(super) fn inverse_of(place: impl Fn(usize) -> usize) -> Self {
        Self((0..9).fold(0, |table, item| table | (item as u64) << (4 * place(item))))
    }

    #[inline(always)]
    pub(super) fn at(self, place: usize) -> usize {
        (self.0 >> (4 * place) & 15) as usize
    }
}
