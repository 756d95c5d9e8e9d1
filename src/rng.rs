//! Turns a seed into keys, so that nearby seeds and positions give unrelated numbers.

/// 2^64 divided by the golden ratio. It is odd, so its multiples visit every `u64`.
pub(crate) const GOLDEN_STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// Scrambles a word, one to one, with the output function of SplitMix64.
#[inline(always)]
pub(crate) fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}

/// The first `N` outputs of SplitMix64.
pub(crate) fn keys<const N: usize>(seed: u64) -> [u64; N] {
    std::array::from_fn(|key| mix(seed.wrapping_add(GOLDEN_STEP.wrapping_mul(key as u64 + 1))))
}

/// SplitMix64. Numbers are drawn from it by hand, because they fix the bytes that a seed gives.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dice(u64);

impl Dice {
    /// One of many that are unrelated, for one key.
    #[inline]
    pub(crate) fn nth(key: u64, number: u64) -> Self {
        Self(mix(key.wrapping_add(GOLDEN_STEP.wrapping_mul(number))))
    }

    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(GOLDEN_STEP);
        ((u128::from(mix(self.0)) * bound as u128) >> 64) as usize
    }

    /// One step of a Fisher-Yates shuffle: takes any of the items, and puts the last in its place.
    #[inline]
    pub(crate) fn draw<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// Puts the items in the order in which [`Dice::draw`] would take them, from the last place down.
    #[inline]
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (0..items.len()).rev().for_each(|last| items.swap(self.below(last + 1), last));
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    #[test]
    fn keys_are_splitmix64() {
        for seed in [0, 42, u64::MAX] {
            let mut reference = SplitMix64::seed_from_u64(seed);
            assert_eq!(super::keys::<8>(seed), std::array::from_fn(|_| reference.next_u64()));
        }
    }
}
