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
        (0..ROUNDS).fold(self.start(position), |pair, round| self.round(round, pair))
    }

    /// The pairs from position `first` on. They go through each round together, as one alone is a
    /// long chain of multiplications.
    pub(super) fn fill(&self, first: u64, pairs: &mut [Pair]) {
        let mut next = self.start(first);
        for pair in &mut *pairs {
            *pair = next;
            next = if next[0] + 1 < self.bounds[0] { [next[0] + 1, next[1]] } else { [0, next[1] + 1] };
        }
        for round in 0..ROUNDS {
            pairs.iter_mut().for_each(|pair| *pair = self.round(round, *pair));
        }
    }

    /// The pair that goes into the first round.
    #[inline(always)]
    fn start(&self, position: u64) -> Pair {
        [position % self.bounds[0], position / self.bounds[0]]
    }

    #[inline(always)]
    fn round(&self, round: usize, [low, high]: Pair) -> Pair {
        let high = add_scrambled(high, low ^ self.keys[2 * round], self.bounds[1]);
        let low = add_scrambled(low, high ^ self.keys[2 * round + 1], self.bounds[0]);
        [low, high]
    }
}

#[inline(always)]
fn add_scrambled(half: u64, other: u64, bound: u64) -> u64 {
    let sum = half + ((u128::from(mix(other)) * u128::from(bound)) >> 64) as u64;
    sum.min(sum.wrapping_sub(bound))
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
                let mut filled = visited.clone();
 feistel.fill(0, &mut filled);
 assert_eq!(filled, visited);
 visited.sort_unstable();
                assert_eq!(visited, all, "bounds {low} and {high}, seed {seed}");
            }
        }
    }
}
