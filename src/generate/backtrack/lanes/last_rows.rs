//! Rows 8 and 9. Each column has a pair of digits left for them, and the pairs form cycles.
//!
//! Row 7 has each digit in one box, so it is left in the other two, and one bit says which of those
//! has it in row 8: its *side*. The pairs are joined into cycles one at a time, with no branch. Where
//! a pair would get both its digits in one row, the part of the cycle on one end changes sides.

use fearless_simd::prelude::*;

use super::dice::LaneRngs;
use super::sets::{is_empty, lowest, splat};
use super::{BandLanes, CELLS, Lanes, Row};
use crate::board::digits::ALL;
use crate::platform::simd::unrolled;

#[inline(always)]
pub(super) fn last_rows<S: Simd>(
    simd: S,
    free: &Row<S>,
    rngs: &mut LaneRngs<S>,
    band: &mut BandLanes<S>,
) {
    let ([coins, _], none) = (rngs.dice(), splat(simd, 0));
    // A box has a digit in row 8 if it is in `sides`, or else among those that are turned for it.
    let (mut pairs, mut turned) = ([none; 9], [none; 3]);
    for (stack, cell) in CELLS {
        pairs[3 * stack + cell] = free[stack][cell] ^ band[0][stack][cell];
        turned[(stack + 1) % 3] |= band[0][stack][cell];
    }

    // The pairs of one box share no digit, and the last pair only closes a cycle.
    let (mut sides, mut parts) = (none, pairs);
    unrolled!(for column in [0, 1, 2, 3, 4, 5, 6, 7] {
        let (pair, earlier) = (pairs[column], &parts[..if column < 3 { 0 } else { column }]);
        let low_end = joined(simd, lowest::<S>(pair), earlier);
        let high_end = joined(simd, pair ^ lowest::<S>(pair), earlier);
        let in_eighth = (sides ^ turned[column / 3]) & pair;
        let has_both_or_neither = is_empty::<S>(in_eighth.min(in_eighth ^ pair));
        sides ^= has_both_or_neither.select(high_end, none);
        parts[column] = low_end | high_end;
    });

    // On heads, a cycle's first column takes its higher digit. Every cycle starts in the first box,
    // except perhaps one that is all that is left.
    let (mut open, mut coin) = (splat(simd, ALL), splat(simd, 1));
    unrolled!(for column in [0, 1, 2, 3] {
        let pair = if column < 3 { pairs[column] } else { open };
        let cycle = if column < 3 { joined(simd, pair, &parts[3..8]) & open } else { open };
        let has_higher = is_empty::<S>((sides ^ turned[column / 3]) & lowest::<S>(pair));
        let is_tails = is_empty::<S>(coins.0 & coin);
        sides ^= (has_higher ^ is_tails).select(none, cycle);
        coin += is_empty::<S>(cycle).select(none, coin);
        open ^= cycle;
    });

    for (stack, cell) in CELLS {
        let pair = pairs[3 * stack + cell];
        band[1][stack][cell] = pair & (sides ^ turned[stack]);
        band[2][stack][cell] = pair ^ band[1][stack][cell];
    }
}

/// Some digits, with every part that has one of them.
#[inline(always)]
fn joined<S: Simd>(simd: S, digits: Lanes<S>, parts: &[Lanes<S>]) -> Lanes<S> {
    let mut whole = digits;
    for &part in parts {
        whole |= is_empty::<S>(part & digits).select(splat(simd, 0), part);
    }
    whole
}
