//! Operations on a set of digits in every lane.

use fearless_simd::prelude::*;

use super::{Lanes, Mask, Triple};

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, value: u16) -> Lanes<S> {
    Lanes::<S>::splat(simd, value)
}

#[inline(always)]
pub(super) fn is_empty<S: Simd>(set: Lanes<S>) -> Mask<S> {
    set.simd_eq(0)
}

#[inline(always)]
pub(super) fn without_lowest<S: Simd>(set: Lanes<S>) -> Lanes<S> {
    set & (set - 1)
}

/// As a number, a mask is -1 where it is set.
#[inline(always)]
pub(super) fn without_lowest_if<S: Simd>(mask: Mask<S>, set: Lanes<S>) -> Lanes<S> {
    set & (set + mask.to_vector().bitcast::<Lanes<S>>())
}

/// The set of just this digit, from 0 to 7. An 8 gives the empty set.
#[inline(always)]
pub(super) fn bit_below_eight<S: Simd>(simd: S, digit: Lanes<S>) -> Lanes<S> {
    // Few CPUs shift each lane by its own amount, so a lane's two bytes are looked up.
    let bits = S::u8s::from_fn(simd, |byte| (1_u16 << (byte % 16)) as u8);
    bits.swizzle_dyn_within_blocks((digit | 8 << 8).to_bytes()).bitcast()
}

#[inline(always)]
pub(super) fn lowest<S: Simd>(set: Lanes<S>) -> Lanes<S> {
    set & !(set - 1)
}

/// The highest digit of a set of one or two.
#[inline(always)]
pub(super) fn highest_of_two<S: Simd>(set: Lanes<S>) -> Lanes<S> {
    lowest::<S>(set).max(without_lowest::<S>(set))
}

/// The set if it has just one digit, or else nothing.
#[inline(always)]
pub(super) fn if_single<S: Simd>(simd: S, set: Lanes<S>) -> Lanes<S> {
    is_empty::<S>(without_lowest::<S>(set)).select(set, splat(simd, 0))
}

#[inline(always)]
pub(super) fn singles<S: Simd>(triple: Lanes<S>) -> Triple<S> {
    let rest = without_lowest::<S>(triple);
    let last = without_lowest::<S>(rest);
    [triple ^ rest, rest ^ last, last]
}
