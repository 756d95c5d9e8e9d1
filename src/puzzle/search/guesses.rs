//! Makes guesses in many lanes at once, and takes them back one lane at a time.
//!
//! What the guesses of one pass leave out is saved together, on the first *shelf* that is free in all
//! their lanes. So saving takes the same few vector steps however many lanes guess.

use fearless_simd::prelude::*;

use super::choice::Choice;
use super::pass::State;
use super::{MOST_LANES, each_lane, mask};
use crate::platform::simd::unrolled;
use crate::puzzle::candidates::SETTLED;

pub(super) struct Guesses<S: Simd> {
    shelves: Vec<State<S>>,
    /// For each shelf, a bit for each lane that has something on it.
    users: Vec<u64>,
    /// For each lane, the shelves of its guesses, oldest first.
    stacks: [Vec<usize>; MOST_LANES],
}

impl<S: Simd> Guesses<S> {
    pub(super) fn new() -> Self {
        Self { shelves: Vec::new(), users: Vec::new(), stacks: Default::default() }
    }

    /// Settles the chosen cell of each of these lanes to its lowest digit. The others have none chosen.
    #[inline(always)]
    pub(super) fn make(&mut self, simd: S, state: &mut State<S>, lanes: u64, choice: &Choice<S>) {
        let shelf = self.users.iter().take_while(|&users| users & lanes != 0).count();
        if shelf == self.users.len() {
            self.users.push(0);
            self.shelves.push(*state);
        }
        self.users[shelf] |= lanes;
        for lane in each_lane::<S>(lanes) {
            self.stacks[lane].push(shelf);
        }

        let (saved, is_guessing) = (&mut self.shelves[shelf], mask(simd, lanes));
        unrolled!(for band in [0, 1, 2] {
            let (words, saved, cell) = (&mut state[band], &mut saved[band], choice.cell[band]);
            let mut wanted = cell;
            for digit in 0..9 {
                let taken = words[digit] & wanted;
                wanted ^= taken;
                saved[digit] = is_guessing.select(words[digit] ^ taken, saved[digit]);
                words[digit] = words[digit] & !cell | taken;
            }
            // If a guess between two digits is wrong, the other settles the cell.
            let settled = words[SETTLED] | cell & choice.pairs[band];
            saved[SETTLED] = is_guessing.select(settled, saved[SETTLED]);
            words[SETTLED] |= cell;
        });
    }

    /// Gives a lane what its last guess left out. Says whether it had one.
    #[inline(always)]
    pub(super) fn take_back(&mut self, state: &mut State<S>, lane: usize) -> bool {
        let Some(shelf) = self.stacks[lane].pop() else { return false };
        self.users[shelf] ^= 1 << lane;
        let saved = self.shelves[shelf].as_flattened();
        for (words, saved) in state.as_flattened_mut().iter_mut().zip(saved) {
            words[lane] = saved[lane];
        }
        true
    }

    #[inline(always)]
    pub(super) fn forget(&mut self, lane: usize) {
        while let Some(shelf) = self.stacks[lane].pop() {
            self.users[shelf] ^= 1 << lane;
        }
    }
}
