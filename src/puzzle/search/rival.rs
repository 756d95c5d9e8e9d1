//! Asks whether some clues of a known grid have a *rival*: a solution that differs in a given cell.
//!
//! A rival is likeliest close to the grid, so every guess is the grid's own digit, its *guide*.
//! Guesses and new tests are then the same few vector steps for all lanes at once.
//!
//! Nine guesses in ten are never taken back, so none is saved by itself. The state before every pass
//! goes into a ring, and only a guess that is about to fall out of the ring is copied to a stack.

#![expect(clippy::needless_range_loop, reason = "a digit is an index into several arrays")]

use fearless_simd::{Level, dispatch, prelude::*};

use super::pass::{self, State, Verdict, Words};
use super::{MOST_LANES, each_lane, load, mask, plain, splat, unload};
use crate::platform::simd::unrolled;
use crate::puzzle::candidates::{Candidates, SETTLED, WHOLE_BAND};
use crate::puzzle::cell_set::{Bands, from_bands};

/// The passes that the ring remembers.
const RING: usize = 16;

/// A pass that settles no more cells is followed by more like it, so a guess is quicker.
const FEW_CELLS: usize = 3;

/// A test that lasts through a whole period of this many passes is handed to the plain search.
const PATIENCE: usize = if cfg!(test) { 64 } else { 1 << 14 };

/// What a lane is to find out.
#[derive(Clone, Copy, Default)]
pub(in crate::puzzle) struct Test {
    pub(in crate::puzzle) grid: Candidates,
    /// Set it with a grid that the lane's last test did not have.
    pub(in crate::puzzle) is_new_grid: bool,
    pub(in crate::puzzle) clues: Bands,
    /// A blank, in which the rival must differ.
    pub(in crate::puzzle) cell: usize,
    /// The cells in which the last rival differed, if the tester wants to know.
    pub(in crate::puzzle) differences: Bands,
}

/// Keeps the lanes in work.
pub(in crate::puzzle) trait Tester {
    fn wants_differences(&self) -> bool;

    /// Takes in the result of the lane's test, if it had one, and sets up its next. Says whether
    /// there is one.
    fn next(&mut self, lane: usize, has_rival: bool, test: &mut Test) -> bool;
}

/// The lanes before a pass, and the cell that each was about to guess.
#[derive(Clone, Copy)]
struct Snapshot<S: Simd> {
    state: State<S>,
    guess: [Words<S>; 3],
}

/// Each `u64` has a bit for every lane.
struct Lanes<S: Simd> {
    state: State<S>,
    guide: State<S>,
    /// The clues and the cell of each lane's test.
    clues: [Words<S>; 3],
    cell: Words<S>,
    /// The cell to guess before the next pass, and the cells with two digits.
    guess: [Words<S>; 3],
    pairs: [Words<S>; 3],
    ring: [Snapshot<S>; RING],
    /// Bit `n` is set if the guess of `n` passes ago can still be taken back.
    history: Words<S>,
    /// What older guesses left out.
    stacks: [Vec<Candidates>; MOST_LANES],
    has_stack: u64,
    /// The lanes whose guide is no longer their grid.
    misguided: u64,
    passes: usize,
}

/// Runs until the tester has no more work.
pub(in crate::puzzle) fn run(level: Level, tester: &mut impl Tester) {
    dispatch!(level, simd => run_with(simd, tester));
}

#[inline(always)]
fn run_with<S: Simd>(simd: S, tester: &mut impl Tester) {
    let (mut lanes, mut tests) = (Lanes::new(simd), [Test::default(); MOST_LANES]);
    let mut busy: u64 = (1 << Words::<S>::LEN) - 1;
    let (mut done, mut solved, mut slow) = (busy, 0, 0);
    loop {
        for lane in each_lane::<S>(done) {
            let (test, has_rival) = (&mut tests[lane], solved >> lane & 1 == 1);
            if has_rival && tester.wants_differences() {
                test.differences = lanes.differences(lane, &test.grid);
            }
            if !tester.next(lane, has_rival, test) {
                busy ^= 1 << lane;
            }
            lanes.assign(lane, test);
        }
        if busy == 0 {
            return;
        }
        lanes.start_pass(simd, done, busy);
        let verdict = pass::run(simd, &mut lanes.state);
        let stuck = lanes.choose_guesses(simd, &verdict, busy);
        solved = verdict.solved & busy;
        done = solved | lanes.take_back(simd, verdict.dead & busy);
        lanes.history =
            lanes.history << 1 | mask(simd, stuck).select(splat(simd, 1), splat(simd, 0));

        slow &= !done;
        if lanes.passes.is_multiple_of(PATIENCE) {
            for lane in each_lane::<S>(slow) {
                solved |= u64::from(lanes.search_plainly(lane, &tests[lane])) << lane;
            }
            done |= slow;
            slow = busy & !done;
        }
    }
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let none = splat(simd, 0);
        let (state, bands) = ([[none; 10]; 3], [none; 3]);
        Self {
            state,
            guide: state,
            clues: bands,
            cell: none,
            guess: bands,
            pairs: bands,
            ring: [Snapshot { state, guess: bands }; RING],
            history: none,
            stacks: Default::default(),
            has_stack: 0,
            misguided: 0,
            passes: RING,
        }
    }

    #[inline(always)]
    fn assign(&mut self, lane: usize, test: &mut Test) {
        if std::mem::take(&mut test.is_new_grid) | (self.misguided >> lane & 1 == 1) {
            load::<S>(&mut self.guide, lane, &test.grid);
        }
        [self.clues[0][lane], self.clues[1][lane], self.clues[2][lane]] = test.clues;
        self.cell[lane] = test.cell as u32;
        self.stacks[lane].clear();
    }

    #[inline(always)]
    fn differences(&self, lane: usize, grid: &Candidates) -> Bands {
        let mut cells = [0; 3];
        for (band, cells) in cells.iter_mut().enumerate() {
            for digit in 0..9 {
                *cells |= self.state[band][digit][lane] & !grid.0[band][digit];
            }
        }
        cells
    }

    /// Takes a snapshot. Then the `fresh` lanes get their tests, and the others make their guesses.
    #[inline(always)]
    fn start_pass(&mut self, simd: S, fresh: u64, busy: u64) {
        let (none, is_fresh) = (splat(simd, 0), mask(simd, fresh));
        self.has_stack &= !fresh;
        self.misguided &= !fresh;
        self.history = is_fresh.select(none, self.history);
        self.passes += 1;
        self.stack_oldest_guesses(busy);

        let snapshot = &mut self.ring[self.passes % RING];
        snapshot.guess = self.guess;
        let reopened = is_fresh.select(splat(simd, WHOLE_BAND), none);
        for band in 0..3 {
            let (words, guess, clues) = (&mut self.state[band], self.guess[band], self.clues[band]);
            let place = self.cell - 27 * band as u32;
            let tested = place.simd_lt(27).select(splat(simd, 1) << (place & 31), none) & reopened;
            // These cells keep only their guide. The tested one then gets every digit but that.
            let others = !is_fresh.select(clues | tested, guess);
            for digit in 0..9 {
                snapshot.state[band][digit] = words[digit];
                words[digit] =
                    (words[digit] | reopened) & (self.guide[band][digit] | others) ^ tested;
            }
            // If a guess between two digits is wrong, the other settles the cell.
            snapshot.state[band][SETTLED] = words[SETTLED] | guess & self.pairs[band];
            words[SETTLED] = is_fresh.select(clues, words[SETTLED] | guess);
        }
    }

    #[inline(always)]
    fn stack_oldest_guesses(&mut self, busy: u64) {
        let Snapshot { state, guess } = &self.ring[self.passes % RING];
        for lane in each_lane::<S>((self.history & 1 << RING).simd_ne(0).to_bitmask() & busy) {
            let mut alternative = unload::<S>(state, lane);
            for (band, words) in alternative.0.iter_mut().enumerate() {
                for (word, guide) in words[..9].iter_mut().zip(&self.guide[band]) {
                    *word ^= guide[lane] & guess[band][lane];
                }
            }
            self.stacks[lane].push(alternative);
            self.has_stack |= 1 << lane;
        }
        self.history &= (1 << RING) - 1;
    }

    /// In each lane that is stuck: the first cell with two digits, one of them its guide, in the band
    /// that has most such cells. Gives those lanes.
    #[inline(always)]
    fn choose_guesses(&mut self, simd: S, verdict: &Verdict<S>, busy: u64) -> u64 {
        let (none, pairs, mut many) = (splat(simd, 0), verdict.pairs, verdict.changes);
        for _ in 0..FEW_CELLS {
            many &= many - 1;
        }
        let is_slow = many.simd_eq(0) & (pairs[0] | pairs[1] | pairs[2]).simd_ne(0);
        let stuck = (verdict.stuck | is_slow.to_bitmask() & !verdict.dead) & busy;

        let mut ranks = [none; 3];
        for band in 0..3 {
            let mut guided = none;
            for digit in 0..9 {
                guided |= self.state[band][digit] & self.guide[band][digit];
            }
            guided &= pairs[band];
            self.guess[band] = guided & (none - guided);
            // The low bits break a tie.
            ranks[band] = guided.count_ones() << 2 | (2 - band as u32);
        }
        let best = ranks[0].max(ranks[1]).max(ranks[2]);
        unrolled!(for band in [0, 1, 2] {
            let is_chosen = mask(simd, stuck) & ranks[band].simd_eq(best);
            self.guess[band] = is_chosen.select(self.guess[band], none);
        });
        self.pairs = pairs;
        for lane in each_lane::<S>(best.simd_lt(1 << 2).to_bitmask() & stuck) {
            self.guess_unguided(lane);
        }
        stuck
    }

    /// Takes any open cell, and makes its lowest digit its guide.
    #[inline(always)]
    fn guess_unguided(&mut self, lane: usize) {
        let mut open = [self.pairs[0][lane], self.pairs[1][lane], self.pairs[2][lane]];
        if open == [0; 3] {
            for (cells, words) in open.iter_mut().zip(&self.state) {
                *cells = words[SETTLED][lane] ^ WHOLE_BAND;
            }
        }
        let band = usize::from(open[0] == 0) + usize::from(open[0] | open[1] == 0);
        let cell = open[band] & open[band].wrapping_neg();
        let mut wanted = cell;
        for digit in 0..9 {
            let taken = self.state[band][digit][lane] & wanted;
            self.guide[band][digit][lane] = self.guide[band][digit][lane] & !cell | taken;
            wanted ^= taken;
        }
        self.guess[band][lane] = cell;
        self.misguided |= 1 << lane;
    }

    /// Takes back the last guess of each `dead` lane. Gives those that have none left.
    #[inline(always)]
    fn take_back(&mut self, simd: S, dead: u64) -> u64 {
        let in_ring = self.history.simd_ne(0).to_bitmask() & dead;
        for lane in each_lane::<S>(in_ring) {
            let age = self.history[lane].trailing_zeros() as usize;
            let Snapshot { state, guess } = &self.ring[(self.passes - age) % RING];
            let is_this = mask(simd, 1 << lane);
            for (band, words) in self.state.iter_mut().enumerate() {
                for digit in 0..9 {
                    let without_guess = state[band][digit] ^ self.guide[band][digit] & guess[band];
                    words[digit] = is_this.select(without_guess, words[digit]);
                }
                words[SETTLED] = is_this.select(state[band][SETTLED], words[SETTLED]);
            }
        }
        self.history = mask(simd, dead).select(self.history & (self.history - 1), self.history);

        let exhausted = dead & !in_ring & !self.has_stack;
        for lane in each_lane::<S>(dead & !in_ring & self.has_stack) {
            if let Some(alternative) = self.stacks[lane].pop() {
                load::<S>(&mut self.state, lane, &alternative);
            }
            self.has_stack ^= u64::from(self.stacks[lane].is_empty()) << lane;
        }
        exhausted
    }

    /// Says whether there is a rival, and leaves it in the lane.
    #[cold]
    fn search_plainly(&mut self, lane: usize, test: &Test) -> bool {
        let mut start = test.grid.with_clues(from_bands(test.clues));
        start.forbid(test.cell, usize::from(test.grid.cells()[test.cell]) - 1);
        let (count, rival) = plain::solve(&start, 1);
        load::<S>(&mut self.state, lane, &Candidates::of(&rival));
        count > 0
    }
}
