//! Finds two or three of nine sets that have just as many members between them.
//!
//! Hidden sets, naked sets and fish are all that: digits and their places, cells and their digits,
//! or lines and the lines that cross them. Each house, or each digit of a fish, gets a vector lane.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use crate::platform::bits::ones;
use crate::platform::simd::best_level;

/// Some of the nine cells of a house, or of nine digits or lines.
pub(super) type Nine = u16;

/// Nine sets, for each of up to 32 lanes.
pub(super) type Sets = [[Nine; 32]; 9];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Subset {
    pub(super) lane: usize,
    /// Which of the nine sets it has.
    pub(super) chosen: Nine,
    /// Their members.
    pub(super) union: Nine,
}

const PAIRS: [Nine; 36] = choices(2);
const TRIPLES: [Nine; 84] = choices(3);

const fn choices<const COUNT: usize>(size: u32) -> [Nine; COUNT] {
    let (mut choices, mut found, mut choice) = ([0; COUNT], 0, 0 as Nine);
    while found < COUNT {
        if choice.count_ones() == size {
            choices[found] = choice;
            found += 1;
        }
        choice += 1;
    }
    choices
}

/// Stands in for an empty set, so that no subset has it. No real set shares a member with it.
const TOO_MANY: Nine = !0 << 9;

/// Visits every `N` sets, none empty, that have at most `N` members between them and share one of
/// those with another set. The rest, which are most, would lead to no move.
pub(super) fn each_subset<const N: usize>(sets: &Sets, mut visit: impl FnMut(Subset)) {
    each_subset_at::<N>(best_level(), sets, &mut visit);
}

/// `visit` is seldom called, so the search is compiled once for all rules.
fn each_subset_at<const N: usize>(level: Level, sets: &Sets, visit: &mut dyn FnMut(Subset)) {
    dispatch!(level, simd => search::<_, N>(simd, sets, visit));
}

#[inline(always)]
fn search<S: Simd, const N: usize>(simd: S, sets: &Sets, visit: &mut dyn FnMut(Subset)) {
    // Any union is one of the first four sets, and one of the last five.
    let (low, high) = (unions::<S, 16>(simd, &sets[..4]), unions::<S, 32>(simd, &sets[4..]));
    for &chosen in if N == 2 { &PAIRS[..] } else { &TRIPLES[..] } {
        let (own, others) = (usize::from(chosen), usize::from(!chosen));
        let union = low[own % 16] | high[own / 16 % 32];
        let shared = union & (low[others % 16] | high[others / 16 % 32]);
        let mut surplus = union;
        for _ in 0..N {
            surplus &= surplus - 1;
        }
        let is_useless = shared.simd_eq(0) | surplus.simd_ne(0);
        if !is_useless.all_true() {
            for lane in ones((!is_useless).to_bitmask()) {
                visit(Subset { lane, chosen, union: union[lane] });
            }
        }
    }
}

/// In each lane, which of the nine sets has each member.
pub(super) fn transposed(sets: &Sets) -> Sets {
    dispatch!(best_level(), simd => {
        let mut owners = Sets::default();
        for (member, owners) in (0..).zip(&mut owners) {
            let mut found = u16x32::splat(simd, 0);
            for &set in sets.iter().rev() {
                found = found << 1 | u16x32::load_array(simd, set) >> member & 1;
            }
            *owners = found.to_array();
        }
        owners
    })
}

/// The union of every choice of a few sets.
#[inline(always)]
fn unions<S: Simd, const CHOICES: usize>(simd: S, sets: &[[Nine; 32]]) -> [u16x32<S>; CHOICES] {
    let mut unions = [u16x32::splat(simd, 0); CHOICES];
    for (index, &set) in sets.iter().enumerate() {
        let set = u16x32::load_array(simd, set);
        let set = set.simd_eq(0).select(u16x32::splat(simd, TOO_MANY), set);
        for earlier in 0..1 << index {
            unions[1 << index | earlier] = unions[earlier] | set;
        }
    }
    unions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::simd::runnable_levels;
    use crate::testing::TestRng;

    fn plain(sets: &Sets, size: u32) -> Vec<Subset> {
        let mut found = Vec::new();
        for chosen in (0..512).filter(|chosen: &Nine| chosen.count_ones() == size) {
            for (lane, sets) in (0..32).map(|lane| sets.map(|set| set[lane])).enumerate() {
                let sets_in = |which: Nine| ones(which).map(|set| sets[set]);
                let union = sets_in(chosen).fold(0, |union, set| union | set);
                if union.count_ones() <= size
                    && sets_in(chosen).all(|set| set != 0)
                    && sets_in(511 ^ chosen).any(|other| other & union != 0)
                {
                    found.push(Subset { lane, chosen, union });
                }
            }
        }
        found
    }

    #[test]
    fn every_vector_level_equals_the_plain_search() {
        let (mut rng, mut total) = (TestRng::new(25), 0);
        for level in runnable_levels().repeat(50) {
            let sets = Sets::default()
                .map(|lanes| lanes.map(|_| (rng.below(512) & rng.below(512)) as Nine));
            let (mut pairs, mut triples) = (Vec::new(), Vec::new());
            each_subset_at::<2>(level, &sets, &mut |subset| pairs.push(subset));
            each_subset_at::<3>(level, &sets, &mut |subset| triples.push(subset));
            total += pairs.len().min(triples.len());
            assert_eq!((pairs, triples), (plain(&sets, 2), plain(&sets, 3)), "{level:?}");
        }
        assert!(total > 100, "the sets must hold subsets: {total}");
    }
}
