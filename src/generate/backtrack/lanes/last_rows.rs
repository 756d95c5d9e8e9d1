//! Rows 8 and 9. Each column has a pair of digits left for them, and the pairs form cycles.

use fearless_simd::prelude::*;

use super::dice::LaneRngs;
use super::sets::{is_empty, lowest, splat};
use super::{BandLanes, CELLS, Lanes, Row, Triple};
use crate::board::digits::ALL;
use crate::platform::simd::unrolled;

/// It works out just the minirows of row 8, as those settle its cells and the cells of row 9.
#[inline(always)]
pub(super) fn last_rows<S: Simd>(
    simd: S,
    free: &Row<S>,
    rngs: &mut LaneRngs<S>,
    band: &mut BandLanes<S>,
) {
    let [mut coins, _] = rngs.dice();
    let (mut pairs, mut eighth) = (*free, [splat(simd, 0); 3]);
    for (stack, cell) in CELLS {
        pairs[stack][cell] ^= band[0][stack][cell];
    }
    let mut used = splat(simd, 0);
    while used.simd_ne(ALL).any_true() {
        start_cycle(simd, &pairs, used, coins.heads(0), &mut eighth);
        coins.0 >>= 1;
        loop {
            follow_cycle(simd, &pairs, &mut eighth);
            let used_before = std::mem::replace(&mut used, eighth[0] | eighth[1] | eighth[2]);
            if (used.simd_eq(used_before) | used.simd_eq(ALL)).all_true() {
                break;
            }
        }
    }
    for (stack, cell) in CELLS {
        band[1][stack][cell] = pairs[stack][cell] & eighth[stack];
        band[2][stack][cell] = pairs[stack][cell] & !eighth[stack];
    }
}

/// The first open cell takes the higher digit of its pair on heads, and otherwise the lower.
#[inline(always)]
fn start_cycle<S: Simd>(
    simd: S,
    pairs: &Row<S>,
    used: Lanes<S>,
    heads: Lanes<S>,
    eighth: &mut Triple<S>,
) {
    let (none, mut not_started) = (splat(simd, 0), splat(simd, ALL));
    for (pairs, minirow) in pairs.iter().zip(eighth) {
        let mut first_open = none;
        for &pair in pairs.iter().rev() {
            first_open = is_empty::<S>(pair & used).select(pair, first_open);
        }
        *minirow |= (lowest::<S>(first_open) ^ (first_open & heads)) & not_started;
        not_started = is_empty::<S>(first_open).select(not_started, none);
    }
}

/// Box by box, a cell that has lost one digit of its pair to another box takes the other.
#[inline(always)]
fn follow_cycle<S: Simd>(simd: S, pairs: &Row<S>, eighth: &mut Triple<S>) {
    unrolled!(for stack in [0, 1, 2] {
        let lost = eighth[(stack + 1) % 3] | eighth[(stack + 2) % 3];
        let mut forced = splat(simd, 0);
        for pair in pairs[stack] {
            forced |= is_empty::<S>(pair & lost).select(splat(simd, 0), pair);
        }
        eighth[stack] |= forced & !lost;
    });
}
