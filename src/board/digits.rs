//! Sets of digits as bitmasks. Inside the algorithms digits count from 0, and digit `d` is bit `d`.

use crate::platform::bits::ones;

/// A set of digits.
pub(crate) type Digits = u16;

/// All nine digits.
pub(crate) const ALL: Digits = 0b1_1111_1111;

/// The nine digits in three sets of three: the rows of a box, or its columns.
pub(crate) type Split = [Digits; 3];

/// The split 012, 345, 678.
pub(crate) const STANDARD: Split = [0b111, 0b111 << 3, 0b111 << 6];

/// The members of a set, smallest first.
pub(crate) fn members(set: Digits) -> impl Iterator<Item = usize> {
    ones(set)
}

/// The members of a set of three, each as a set of its own, smallest first.
pub(crate) fn singles(triple: Digits) -> [Digits; 3] {
    let rest = triple & (triple - 1);
    let last = rest & (rest - 1);
    [triple ^ rest, rest ^ last, last]
}
