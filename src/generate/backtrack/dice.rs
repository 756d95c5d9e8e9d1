//! A board's own random numbers, and how the search spends them.
//!
//! Rolls and shuffles are written by hand because they fix the bytes that a seed gives. A library
//! is free to change its own in any release.

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::board::digits::{Digits, members};
use crate::rng::{GOLDEN_STEP, keys, mix};

/// A board has three generators. Each loop of retries draws from its own, so the number of
/// retries changes nothing else, and a vector lane need not stop drawing when it is done.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Main,
    MiddleBand,
    SeventhRow,
}

/// Gives every board of a run its generator states.
#[derive(Clone, Copy)]
pub(super) struct Seeder([u64; 4]);

impl Seeder {
    pub(super) fn new(seed: u64) -> Self {
        Self(keys(seed))
    }

    /// Hashes the seed and the position together, so no seed's boards are another's, shifted.
    #[inline(always)]
    pub(super) fn board_key(self, position: u64) -> u64 {
        mix(self.0[0].wrapping_add(position.wrapping_mul(GOLDEN_STEP)))
    }

    /// A board's key is the low half of each of its states.
    #[inline(always)]
    pub(super) fn state(self, low: u64, stream: Stream) -> [u32; 4] {
        // Xoshiro must not start from all zeros.
        let high = mix(low ^ self.0[1 + stream as usize]) | 1;
        [low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32]
    }
}

/// A generator, from which dice are drawn.
pub(super) struct BoardRng(Xoshiro128PlusPlus);

impl BoardRng {
    pub(super) fn new(seeder: Seeder, position: u64, stream: Stream) -> Self {
        let mut seed = [0; 16];
        seed.copy_from_slice(
            seeder.state(seeder.board_key(position), stream).map(u32::to_le_bytes).as_flattened(),
        );
        Self(Xoshiro128PlusPlus::from_seed(seed))
    }

    /// An even number of dice: the halves of the next words.
    pub(super) fn dice<const N: usize>(&mut self) -> [Die; N] {
        let mut dice = [Die(0); N];
        for pair in dice.as_chunks_mut().0 {
            let word = self.0.next_u32();
            *pair = [Die(word as u16), Die((word >> 16) as u16)];
        }
        dice
    }
}

/// A Fisher-Yates shuffle that spends one die on every two swaps.
pub(super) fn shuffle<T, const DICE: usize>(items: &mut [T], mut dice: [Die; DICE]) {
    for item in 1..items.len() {
        items.swap(item, dice[(item - 1) / 2].roll(item as u16 + 1).into());
    }
}

/// A random fraction of 16 bits: enough for a few small rolls, or for 16 coins.
#[derive(Clone, Copy)]
pub(super) struct Die(u16);

impl Die {
    /// A number below `sides`: the whole part of the fraction times `sides`. The rest stays.
    pub(super) fn roll(&mut self, sides: u16) -> u16 {
        let product = u32::from(self.0) * u32::from(sides);
        self.0 = product as u16;
        (product >> 16) as u16
    }

    /// One of the digits of a set, or nothing if it is empty.
    pub(super) fn pick(&mut self, set: Digits) -> Option<Digits> {
        members(set).nth(self.roll(set.count_ones() as u16).into()).map(|digit| 1 << digit)
    }

    pub(super) fn coin(self, number: usize) -> bool {
        self.0 >> number & 1 == 1
    }
}
