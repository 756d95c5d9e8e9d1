//! A keyed permutation of all pairs of numbers below two bounds.
//!
//! It is a Feistel network that adds to each half in turn, modulo that half's bound, a scrambled
//! copy of the other half. Each step can be undone by subtracting, so the whole is one to one for
//! any bounds. The order is pseudorandom, not cryptographic.

use crate::rng::{keys, mix};

/// Each round changes both halves.
const ROUNDS: usize = 4;

pub(super) type Pair = [u64; 2];

pub(super) struct Feistel {
    bounds: Pair,
    keys: [u64; 2 * ROUNDS],
}

impl Feistel {
    pub(super) fn new(seed: u64, bounds: Pair) -> Self {
        Self { bounds, keys: keys(mix(seed)) }
    }

    /// The pair at this position in the pseudorandom order.
    pub(super) fn permute(&self, position: u64) -> Pair {
        let scale = |word: u64, bound: u64| ((u128::from(word) * u128::from(bound)) >> 64) as u64;
        let [low_bound, high_bound] = self.bounds;
        let (mut low, mut high) = (position % low_bound, position / low_bound);
        for [high_key, low_key] in self.keys.as_chunks().0 {
            high = (high + scale(mix(low ^ high_key), high_bound)) % high_bound;
            low = (low + scale(mix(high ^ low_key), low_bound)) % low_bound;
        }
        [low, high]
    }

    /// The low halves, then the high halves, of the pairs from position `first` on. The compiler
    /// turns each loop into vector code. The low bound must fit in 32 bits.
    #[inline(always)]
    pub(super) fn permute_group<const N: usize>(&self, first: u64) -> [[u64; N]; 2] {
        let [low_bound, high_bound] = self.bounds;
        let (mut lows, mut highs) = ([0; N], [0; N]);
        let mut next = (first % low_bound, first / low_bound);
        for pair in lows.iter_mut().zip(&mut highs) {
            (*pair.0, *pair.1) = next;
            next = if next.0 + 1 < low_bound { (next.0 + 1, next.1) } else { (0, next.1 + 1) };
        }
        for [high_key, low_key] in self.keys.as_chunks().0 {
            for (high, low) in highs.iter_mut().zip(&lows) {
                *high = add_scaled(*high, mix(low ^ high_key), high_bound);
            }
            for (low, high) in lows.iter_mut().zip(&highs) {
                *low = add_scaled(*low, mix(high ^ low_key), low_bound & LOW_BITS);
            }
        }
        [lows, highs]
    }
}

const LOW_BITS: u64 = u32::MAX as u64;

/// Adds the fraction `word` of `bound`, modulo `bound`. Vectors multiply 32 bits at a time.
#[inline(always)]
fn add_scaled(half: u64, word: u64, bound: u64) -> u64 {
    let (word, parts) = ([word & LOW_BITS, word >> 32], [bound & LOW_BITS, bound >> 32]);
    let middle = word[1] * parts[0] + ((word[0] * parts[0]) >> 32);
    let carried = word[0] * parts[1] + (middle & LOW_BITS);
    let sum = half + word[1] * parts[1] + (middle >> 32) + (carried >> 32);
    if (sum as i64) < bound as i64 { sum } else { sum - bound }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_is_visited_once_for_all_small_bounds() {
        for (low, high) in (1..=24).flat_map(|low| (1..=24).map(move |high| (low, high))) {
            let all: Vec<Pair> = (0..low * high).map(|n| [n / high, n % high]).collect();
            for seed in [0, 1, 42, u64::MAX] {
                let feistel = Feistel::new(seed, [low, high]);
                let mut visited: Vec<Pair> = (0..low * high).map(|n| feistel.permute(n)).collect();
                let [lows, highs] = feistel.permute_group::<32>(0);
                assert!(
                    visited
                        .iter()
                        .zip(lows.into_iter().zip(highs))
                        .all(|(&pair, fast)| pair == <Pair>::from(fast))
                );
                visited.sort_unstable();
                assert_eq!(visited, all, "bounds {low} and {high}, seed {seed}");
            }
        }
    }
}
