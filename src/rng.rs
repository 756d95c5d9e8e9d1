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
