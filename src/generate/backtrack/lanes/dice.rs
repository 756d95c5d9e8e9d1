//! The vector twin of [`crate::generate::backtrack::dice`]: a generator, and dice, for every lane.

use fearless_simd::prelude::*;

use super::sets::{bit_below_eight, is_empty, lowest, splat, without_lowest, without_lowest_if};
use super::{Lanes, Triple};
use crate::board::digits::{ALL, STANDARD};
use crate::generate::backtrack::dice::{Seeder, Stream};
use crate::platform::simd::unrolled;

/// The most 32-bit words that any vector holds.
pub(super) const MOST_WORDS: usize = 16;

/// Two numbers for each lane.
pub(super) type Pair<S> = [Lanes<S>; 2];

/// The same as a word for each even lane, and for each odd.
pub(super) type Halves<S> = [<S as Simd>::u32s; 2];

#[inline(always)]
pub(super) fn unzip<S: Simd>([even, odd]: Halves<S>) -> Pair<S> {
    [(even & 0xFFFF | odd << 16).bitcast(), (even >> 16 | odd & 0xFFFF_0000).bitcast()]
}

/// Unzipping is its own inverse.
#[inline(always)]
pub(super) fn zip<S: Simd>([low, high]: Pair<S>) -> Halves<S> {
    let [even, odd] = unzip::<S>([low.bitcast(), high.bitcast()]);
    [even.bitcast(), odd.bitcast()]
}

/// The keys of the boards in the even lanes, and in the odd.
#[derive(Clone, Copy, Default)]
pub(super) struct BoardKeys([[u64; MOST_WORDS]; 2]);

impl BoardKeys {
    #[inline(always)]
    pub(super) fn new<S: Simd>(seeder: Seeder, first: u64) -> Self {
        let mut keys = [[0; MOST_WORDS]; 2];
        for parity in 0..2 {
            for pair in 0..S::u32s::LEN {
                keys[parity][pair] = seeder.board_key(first + (2 * pair + parity) as u64);
            }
        }
        Self(keys)
    }
}

/// Xoshiro128++ for every lane. Its words are twice as wide as a lane, so there is one state for
/// the even lanes and one for the odd.
#[derive(Clone, Copy)]
pub(super) struct LaneRngs<S: Simd>(pub(super) [[S::u32s; 4]; 2]);

impl<S: Simd> LaneRngs<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, seeder: Seeder, keys: &BoardKeys, stream: Stream) -> Self {
        let mut rngs = Self([[S::u32s::splat(simd, 0); 4]; 2]);
        for parity in 0..2 {
            let mut words = [[0; MOST_WORDS]; 4];
            for pair in 0..S::u32s::LEN {
                let state = seeder.state(keys.0[parity][pair], stream);
                for word in 0..4 {
                    words[word][pair] = state[word];
                }
            }
            for word in 0..4 {
                rngs.0[parity][word] = S::u32s::from_slice(simd, &words[word][..S::u32s::LEN]);
            }
        }
        rngs
    }

    #[inline(always)]
    pub(super) fn dice<const N: usize>(&mut self) -> [Dice<S>; N] {
        let mut dice = [Dice(self.0[0][0].bitcast()); N];
        for pair in dice.as_chunks_mut().0 {
            let [low, high] =
                unzip::<S>([next_word::<S>(&mut self.0[0]), next_word::<S>(&mut self.0[1])]);
            *pair = [Dice(low), Dice(high)];
        }
        dice
    }
}

#[inline(always)]
fn next_word<S: Simd>(state: &mut [S::u32s; 4]) -> S::u32s {
    let sum = state[0] + state[3];
    let word = (sum << 7 | sum >> 25) + state[0];
    let shifted = state[1] << 9;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = state[3] << 11 | state[3] >> 21;
    word
}

/// For each item, the earlier one that it swaps with, or itself.
#[derive(Clone, Copy)]
pub(super) struct Shuffle<S: Simd, const N: usize>([Lanes<S>; N]);

impl<S: Simd, const N: usize> Shuffle<S, N> {
    #[inline(always)]
    pub(super) fn new<const DICE: usize>(mut dice: [Dice<S>; DICE]) -> Self {
        let mut partners = [dice[0].0; N];
        for item in 1..N {
            partners[item] = dice[(item - 1) / 2].roll(item as u16 + 1);
        }
        Self(partners)
    }

    #[inline(always)]
    pub(super) fn apply(&self, mut items: [Lanes<S>; N]) -> [Lanes<S>; N] {
        unrolled!(for item in [1, 2, 3, 4, 5, 6, 7, 8] {
            if item < N {
                let newcomer = items[item];
                for earlier in 0..item {
                    let swap = self.0[item].simd_eq(earlier as u16);
                    items[item] = swap.select(items[earlier], items[item]);
                    items[earlier] = swap.select(newcomer, items[earlier]);
                }
            }
        });
        items
    }
}

impl<S: Simd> Shuffle<S, 9> {
    /// The first, middle and last three digits once they are shuffled. Undoing the swaps, last
    /// first, takes a set of places back to the places, and so the digits, that they came from.
    #[inline(always)]
    pub(super) fn split_digits(&self, simd: S) -> Triple<S> {
        let mut thirds = [splat(simd, STANDARD[0]), splat(simd, STANDARD[1])];
        unrolled!(for item in [8, 7, 6, 5, 4, 3, 2, 1] {
            // An item that stays put changes nothing, as this then has at most one place.
            let both = bit_below_eight(simd, self.0[item]) ^ (1 << item);
            for third in &mut thirds {
                // A swap changes a set that has one of its two places and lacks the other.
                let is_unchanged = is_empty::<S>((both & *third).min(both & !*third));
                *third ^= is_unchanged.select(splat(simd, 0), both);
            }
        });
        [thirds[0], thirds[1], thirds[0] ^ thirds[1] ^ ALL]
    }
}

/// A die in every lane.
#[derive(Clone, Copy)]
pub(super) struct Dice<S: Simd>(pub(super) Lanes<S>);

impl<S: Simd> Dice<S> {
    #[inline(always)]
    pub(super) fn roll(&mut self, sides: impl SimdInto<Lanes<S>, S>) -> Lanes<S> {
        let sides: Lanes<S> = sides.simd_into(self.0.token());
        let mut whole = self.0;
        for (whole, &sides) in whole.as_mut_slice().iter_mut().zip(sides.as_slice()) {
            *whole = ((u32::from(*whole) * u32::from(sides)) >> 16) as u16;
        }
        self.0 *= sides;
        // That loop is one "multiply high" instruction, as long as the optimiser cannot see the
        // comparisons that follow. If it can, it does them all at 32 bits, even for the intrinsic.
        std::hint::black_box(whole)
    }

    /// One of the digits of a set of at most three. An empty set gives an empty set.
    #[inline(always)]
    pub(super) fn pick(&mut self, set: Lanes<S>) -> Lanes<S> {
        let from_second = without_lowest::<S>(set);
        self.pick_among(set, from_second.min(1) + without_lowest::<S>(from_second).min(1) + 1)
    }

    /// The same, for a set whose size is known.
    #[inline(always)]
    pub(super) fn pick_among(
        &mut self,
        set: Lanes<S>,
        size: impl SimdInto<Lanes<S>, S>,
    ) -> Lanes<S> {
        let roll = self.roll(size).cast_signed();
        let rest = without_lowest_if::<S>(roll.simd_gt(0), set);
        lowest::<S>(without_lowest_if::<S>(roll.simd_gt(1), rest))
    }

    /// All ones where this coin is set, and zero elsewhere.
    #[inline(always)]
    pub(super) fn heads(self, number: usize) -> Lanes<S> {
        ((self.0 << (15 - number as u32)).cast_signed() >> 15).cast_unsigned()
    }
}
