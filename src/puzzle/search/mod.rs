//! Searches for solutions, with a puzzle and a search of its own in every vector lane.
//!
//! All lanes go through a [`pass`] of deductions together. Then each lane that is stuck guesses,
//! each at a dead end takes back a guess, and each that is done asks the [`Driver`] for more work.
//! That is scalar code, one lane at a time, so no lane waits for another's search.
//!
//! The order of guesses is quick on most puzzles, and takes minutes on a few sparse ones. A search
//! that guesses for too long is handed to the [`plain`] twin, which learns from its dead ends.
//!
//! Two narrower searches use the same pass: [`rival`] for digging, and [`trials`] for hardness.

mod pass;
pub(super) mod plain;
pub(super) mod rival;
pub(super) mod trials;

use fearless_simd::{Level, dispatch, prelude::*};

use self::pass::{State, Verdict, Words};
use super::candidates::{Candidates, SETTLED};
use super::cell_set::{ALL_CELLS, CellSet, PEERS, cells_in, from_bands};
use crate::platform::bits::ones;

/// The most 32-bit lanes that any vector has.
pub(super) const MOST_LANES: usize = 16;

/// The guesses allowed for each solution. The hardest known puzzles need about 2,300.
const MOST_GUESSES: u32 = 4096;

/// The same in reading order, which is soon lost if it is lost at all.
const MOST_ORDERED_GUESSES: u32 = 256;

/// With no more open cells than this, any guess ends the search soon, so choosing one does not pay.
const FEW_OPEN_CELLS: u32 = 36;

/// What a lane is to do, and then what it found.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub(super) start: Candidates,
    /// It stops at so many solutions.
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
    /// The states that the guesses so far have left out.
    alternatives: Vec<Candidates>,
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
    let mut lanes: [Lane; MOST_LANES] =
        std::array::from_fn(|_| Lane { search, alternatives: Vec::new(), guesses: 0 });
    let mut state: State<S> = [[Words::<S>::splat(simd, 0); 10]; 3];
    // A bit for each lane.
    let mut busy: u64 = (1 << Words::<S>::LEN) - 1;
    let mut done = busy;
    loop {
        for index in each_lane::<S>(std::mem::take(&mut done)) {
            let lane = &mut lanes[index];
            if driver.next(index, &mut lane.search) {
                lane.search.count = 0;
                lane.guesses = 0;
                lane.alternatives.clear();
                load::<S>(&mut state, index, &lane.search.start);
            } else {
                busy ^= 1 << index;
            }
        }
        if busy == 0 {
            return;
        }
        let verdict = pass::run(simd, &mut state);
        for index in each_lane::<S>(verdict.stuck & busy) {
            let lane = &mut lanes[index];
            if lane.may_guess() {
                guess(&mut state, &verdict, index, lane);
            } else {
                done |= 1 << index;
            }
        }
        for index in each_lane::<S>((verdict.dead | verdict.solved) & busy) {
            let Lane { search, alternatives, guesses } = &mut lanes[index];
            if verdict.solved >> index & 1 == 1 {
                if search.count == 0 {
                    search.solution = unload::<S>(&state, index);
                }
                search.count += 1;
                *guesses = 0;
            }
            match alternatives.last() {
                Some(alternative) if search.count < search.limit => {
                    load::<S>(&mut state, index, alternative)
                }
                _ => done |= 1 << index,
            }
            alternatives.pop();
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

/// Of the cells with two digits, or else with three, the one with most open peers, as a guess there has
/// most consequences.
#[inline(always)]
fn cell_to_guess(state: &Candidates, pairs: CellSet, is_ordered: bool) -> usize {
    let open = ALL_CELLS ^ state.places(SETTLED);
    let choices = if pairs == 0 { state.triples() } else { pairs };
    if is_ordered || choices == 0 {
        return open.trailing_zeros() as usize;
    }
    if open.count_ones() <= FEW_OPEN_CELLS {
        return choices.trailing_zeros() as usize;
    }
    let ranked =
        cells_in(choices).map(|cell| ((PEERS[cell] & open).count_ones() as usize) << 8 | cell);
    ranked.fold(0, usize::max) & 0xFF
}

/// Settles a cell to its lowest digit, and keeps its others as an alternative.
#[inline(always)]
fn guess<S: Simd>(state: &mut State<S>, verdict: &Verdict<S>, index: usize, lane: &mut Lane) {
    let pairs = [verdict.pairs[0][index], verdict.pairs[1][index], verdict.pairs[2][index]];
    lane.alternatives.push(unload::<S>(state, index));
    let Some(saved) = lane.alternatives.last_mut() else { return };
    let chosen = cell_to_guess(saved, from_bands(pairs), lane.search.is_ordered);
    let (band, place) = (chosen / 27, chosen % 27);
    let (Candidates(alternative), cell) = (saved, 1 << place);

    let mut digits = 0_u32;
    for (digit, word) in alternative[band][..9].iter().enumerate() {
        digits |= (word >> place & 1) << digit;
    }
    for other in ones(digits & digits.wrapping_sub(1)) {
        state[band][other][index] ^= cell;
    }
    state[band][SETTLED][index] |= cell;
    alternative[band][digits.trailing_zeros() as usize] ^= cell;
    alternative[band][SETTLED] |= cell & pairs[band];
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
