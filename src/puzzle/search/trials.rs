//! Counts the wrong candidates that singles, pointing and claiming cannot refute: one in each lane.
//!
//! A trial places its candidate, and passes run until one finds a dead end or changes nothing. A
//! trial that *survives* also speaks for every candidate that it has placed, as those lead to no
//! more than it did.

#![expect(clippy::needless_range_loop, reason = "a digit is an index into several arrays")]

use fearless_simd::{Level, dispatch, prelude::*};

use super::each_lane;
use super::pass::{self, State, Words};
use crate::puzzle::candidates::{Candidates, SETTLED};

/// `start` is a state that no pass changes. Gives `None` as soon as the count must be below `floor`.
pub(in crate::puzzle) fn survivors(
    level: Level,
    start: &Candidates,
    solution: &Candidates,
    floor: u32,
) -> Option<u32> {
    dispatch!(level, simd => survivors_with(simd, start, solution, floor))
}

/// The wrong candidates that no trial has spoken for yet.
struct Untried {
    /// For each band and then each digit.
    places: [u32; 27],
    /// The words before it are empty.
    word: usize,
}

impl Untried {
    /// A band, a digit, and a cell of that band.
    #[inline(always)]
    fn take(&mut self) -> Option<(usize, usize, u32)> {
        while *self.places.get(self.word)? == 0 {
            self.word += 1;
        }
        let places = &mut self.places[self.word];
        let cell = *places & places.wrapping_neg();
        *places ^= cell;
        Some((self.word / 9, self.word % 9, cell))
    }
}

#[inline(always)]
fn survivors_with<S: Simd>(
    simd: S,
    start: &Candidates,
    solution: &Candidates,
    floor: u32,
) -> Option<u32> {
    let wrong = |word: usize| start.0[word / 9][word % 9] & !solution.0[word / 9][word % 9];
    let mut untried = Untried { places: std::array::from_fn(wrong), word: 0 };
    let mut unrefuted: u32 = untried.places.iter().map(|places| places.count_ones()).sum();

    let none = Words::<S>::splat(simd, 0);
    let (mut state, mut sum): (State<S>, _) = ([[none; 10]; 3], none);
    let mut busy: u64 = (1 << Words::<S>::LEN) - 1;
    let mut done = busy;
    while unrefuted >= floor {
        let (mut cells, mut digits) = ([none; 3], none);
        for lane in each_lane::<S>(done) {
            match untried.take() {
                Some((band, digit, cell)) => {
                    cells[band][lane] = cell;
                    digits[lane] = digit as u32;
                }
                None => busy ^= 1 << lane,
            }
        }
        if busy == 0 {
            return Some(unrefuted);
        }
        let is_fresh = S::mask32s::from_bitmask(simd, done);
        if done != 0 {
            for band in 0..3 {
                for digit in 0..9 {
                    let taken = digits.simd_eq(digit as u32).select(none, cells[band]);
                    state[band][digit] =
                        is_fresh.select(!taken & start.0[band][digit], state[band][digit]);
                }
                state[band][SETTLED] =
                    is_fresh.select(cells[band] | start.0[band][SETTLED], state[band][SETTLED]);
            }
        }

        let dead = pass::run(simd, &mut state).dead & busy;
        // Words only lose places, so their sum changes whenever one does.
        let sum_before = std::mem::replace(&mut sum, none);
        for words in &state {
            for &places in &words[..9] {
                sum += places;
            }
        }
        let still = sum.simd_eq(sum_before).to_bitmask() & busy & !done & !dead;
        let refuted = dead | if still == 0 { 0 } else { still & pass::rows_clash(simd, &state) };
        unrefuted -= refuted.count_ones();
        for lane in each_lane::<S>(still & !refuted) {
            for word in untried.word..27 {
                let words = &state[word / 9];
                untried.places[word] &= !(words[word % 9][lane] & words[SETTLED][lane]);
            }
        }
        done = dead | still;
    }
    None
}
