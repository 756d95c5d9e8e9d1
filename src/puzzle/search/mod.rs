//! Searches for solutions, with a puzzle and a search of its own in every vector lane.
//!
//! All lanes go through a [`pass`] of deductions together. Then those that are stuck get a [`choice`] of
//! cell and make their [`guesses`], each at a dead end takes back a guess, and each that is done asks
//! the [`Driver`] for more work. So no lane waits for another's search.
//!
//! The order of guesses is quick on most puzzles, and takes minutes on a few sparse ones. A search
//! that guesses for too long is handed to the [`plain`] twin, which learns from its dead ends.
//!
//! Two narrower searches use the same pass: [`rival`] for digging, and [`trials`] for hardness.

mod choice;
mod guesses;
mod pass;
pub(super) mod plain;
pub(super) mod rival;
pub(super) mod trials;

use fearless_simd::{Level, dispatch, prelude::*};

use self::choice::Choice;
use self::guesses::Guesses;
use self::pass::{State, Words};
use super::candidates::Candidates;
use crate::platform::bits::ones;

/// The most 32-bit lanes that any vector has.
pub(super) const MOST_LANES: usize = 16;

/// The guesses allowed for each solution. The hardest known puzzles need about 2,300.
const MOST_GUESSES: u32 = 4096;

/// The same in reading order, which is soon lost if it is lost at all.
const MOST_ORDERED_GUESSES: u32 = 256;

/// Guessing costs the same for any number of lanes, so those that are stuck wait until they are one in this many.
const LANES_TO_A_STUCK_ONE: u32 = 4;

/// What a lane is to do, and then what it found.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub(super) start: Candidates,
    /// It stops at this many solutions.
    pub(super) limit: u64,
    /// Whether to guess in reading order, lowest digit first, so that the first solution is the
    /// smallest. Such a search gives up instead of asking the plain twin, and then finds none.
    pub(super) is_ordered: bool,
    pub(super) count: u64,
    /// The first that was found, if any was.
    pub(super) solution: Candidates,
}

/// Keeps the lanes in work.
pub(super) trait Driver {
    /// Takes in what the lane's search found, if it had one, and sets up its next. Says whether
    /// there is one.
    fn next(&mut self, lane: usize, search: &mut Search) -> bool;
}

struct Lane {
    search: Search,
    /// Since its last solution.
    guesses: u32,
}

/// Runs until the driver has no more work.
pub(super) fn run(level: Level, driver: &mut impl Driver) {
    dispatch!(level, simd => run_with(simd, driver));
}

#[inline(always)]
fn run_with<S: Simd>(simd: S, driver: &mut impl Driver) {
    let none = Candidates::default();
    let search = Search { start: none, limit: 1, is_ordered: false, count: 0, solution: none };
    let mut lanes: [Lane; MOST_LANES] = std::array::from_fn(|_| Lane { search, guesses: 0 });
    let (mut state, mut guesses) = ([[splat(simd, 0); 10]; 3], Guesses::<S>::new());
    // Each has a bit for every lane.
    let mut busy: u64 = (1 << Words::<S>::LEN) - 1;
    let (mut done, mut ordered) = (busy, 0);
    loop {
        ordered &= !done;
        for index in each_lane::<S>(std::mem::take(&mut done)) {
            let lane = &mut lanes[index];
            guesses.forget(index);
            if driver.next(index, &mut lane.search) {
                lane.search.count = 0;
                lane.guesses = 0;
                ordered |= u64::from(lane.search.is_ordered) << index;
                load::<S>(&mut state, index, &lane.search.start);
            } else {
                busy ^= 1 << index;
            }
        }
        if busy == 0 {
            return;
        }
        let verdict = pass::run(simd, &mut state);
        let mut stuck = verdict.stuck & busy;
        if stuck.count_ones() * LANES_TO_A_STUCK_ONE >= busy.count_ones() {
            for index in each_lane::<S>(stuck) {
                done |= u64::from(!lanes[index].may_guess()) << index;
            }
            stuck &= !done;
            let choice = Choice::new(simd, &state, stuck, ordered);
            guesses.make(simd, &mut state, stuck, &choice);
        }
        for index in each_lane::<S>((verdict.dead | verdict.filled) & busy) {
            let lane = &mut lanes[index];
            if verdict.filled >> index & 1 == 1 {
                lane.count_if_solved(simd, unload::<S>(&state, index));
            }
            if lane.search.count >= lane.search.limit || !guesses.take_back(&mut state, index) {
                done |= 1 << index;
            }
        }
    }
}

/// Takes each state as far as passes settle cells, with no guess.
pub(super) fn deduce(level: Level, states: &mut [Candidates]) {
    dispatch!(level, simd => deduce_with(simd, states));
}

#[inline(always)]
fn deduce_with<S: Simd>(simd: S, states: &mut [Candidates]) {
    let mut state: State<S> = [[Words::<S>::splat(simd, 0); 10]; 3];
    for states in states.chunks_mut(Words::<S>::LEN) {
        for (lane, start) in states.iter().enumerate() {
            load::<S>(&mut state, lane, start);
        }
        let busy = (1 << states.len()) - 1;
        while pass::run(simd, &mut state).changes.simd_ne(0).to_bitmask() & busy != 0 {}
        for (lane, end) in states.iter_mut().enumerate() {
            *end = unload::<S>(&state, lane);
        }
    }
}

impl Lane {
    #[inline(always)]
    fn count_if_solved<S: Simd>(&mut self, simd: S, filled: Candidates) {
        if pass::is_solution(simd, &filled) {
            if self.search.count == 0 {
                self.search.solution = filled;
            }
            self.search.count += 1;
            self.guesses = 0;
        }
    }

    /// If not, the search is over, and has its result.
    #[inline(always)]
    fn may_guess(&mut self) -> bool {
        let search = &mut self.search;
        self.guesses += 1;
        if search.is_ordered {
            return self.guesses <= MOST_ORDERED_GUESSES;
        }
        if self.guesses > MOST_GUESSES {
            let (count, solution) = plain::solve(&search.start, search.limit);
            search.count = count;
            search.solution = Candidates::of(&solution);
        }
        self.guesses <= MOST_GUESSES
    }
}

#[inline(always)]
fn each_lane<S: Simd>(lanes: u64) -> impl Iterator<Item = usize> {
    ones(lanes).map(|lane| lane % Words::<S>::LEN)
}

#[inline(always)]
fn load<S: Simd>(state: &mut State<S>, lane: usize, candidates: &Candidates) {
    for (words, &word) in state.as_flattened_mut().iter_mut().zip(candidates.0.as_flattened()) {
        words[lane] = word;
    }
}

#[inline(always)]
fn unload<S: Simd>(state: &State<S>, lane: usize) -> Candidates {
    let mut candidates = Candidates::default();
    for (word, words) in candidates.0.as_flattened_mut().iter_mut().zip(state.as_flattened()) {
        *word = words[lane];
    }
    candidates
}

#[inline(always)]
fn splat<S: Simd>(simd: S, word: u32) -> Words<S> {
    Words::<S>::splat(simd, word)
}

#[inline(always)]
fn mask<S: Simd>(simd: S, lanes: u64) -> S::mask32s {
    S::mask32s::from_bitmask(simd, lanes)
}
