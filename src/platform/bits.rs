//! The one loop over a bitmask, of any width.

use std::ops::{BitAndAssign, Sub};

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn ones<T>(mut bits: T) -> impl Iterator<Item = usize>
where
    T: Copy + From<u8> + Into<u128> + Sub<Output = T> + BitAndAssign,
{
    std::iter::from_fn(move || {
        let lowest = (bits.into() != 0).then(|| bits.into().trailing_zeros() as usize)?;
        bits &= bits - T::from(1);
        Some(lowest)
    })
}
