//! A loop of retries, for a block of boards.
//!
//! A vector that looped until its last lane was done would spend two thirds of its attempts on
//! lanes that are done. So after a few attempts the lanes that failed are packed together, with all
//! that they need, and tried again as full vectors.
//!
//! Vectors pack 32-bit words, so two 16-bit numbers of a board travel in each word.

use fearless_simd::prelude::*;

use super::dice::{Halves, LaneRngs, MOST_WORDS, Pair, unzip, zip};
use super::sets::splat;
use super::{Lanes, Mask};

/// Enough that few vectors are partly filled, and few enough to stay in the nearest caches.
pub(super) const BLOCK: usize = 256;

/// A word for each board, and room for a vector to run over the end.
type Column = [u32; BLOCK + 2 * MOST_WORDS];

/// The board in a lane past the last that waits. Its results land in the spare room.
const NOBODY: u32 = BLOCK as u32;

/// A step that may meet a dead end. It is given `IN` pairs of numbers, and draws `OUT` pairs.
pub(super) trait Attempt<const IN: usize, const OUT: usize> {
    /// The attempts between two packings.
    const TRIES: usize;

    /// Also gives the lanes that met a dead end.
    fn run<S: Simd>(
        simd: S,
        rngs: &mut LaneRngs<S>,
        given: &[Pair<S>; IN],
    ) -> ([Pair<S>; OUT], Mask<S>);

    /// What each lane's first attempt that works has drawn, and the lanes in which none did.
    #[inline(always)]
    fn repeat<S: Simd>(
        simd: S,
        rngs: &mut LaneRngs<S>,
        given: &[Pair<S>; IN],
    ) -> ([Pair<S>; OUT], Mask<S>) {
        let (mut kept, mut waiting) = ([[splat(simd, 0); 2]; OUT], Mask::<S>::splat(simd, true));
        for _ in 0..Self::TRIES {
            let (drawn, dead_end) = Self::run(simd, rngs, given);
            for (kept, &drawn) in kept.as_flattened_mut().iter_mut().zip(drawn.as_flattened()) {
                *kept = waiting.select(drawn, *kept);
            }
            waiting &= dead_end;
        }
        (kept, waiting)
    }
}

#[repr(align(64))]
pub(super) struct Retries<const IN: usize, const OUT: usize> {
    /// The boards that wait, each with its generator and what it was given.
    boards: Column,
    rngs: [Column; 4],
    given: [Column; IN],
    waiting: usize,
    /// For every board, what it drew last.
    results: [Column; OUT],
}

/// Which of the even and of the odd lanes are packed, and where they go.
struct Packing<S: Simd> {
    lanes: [S::mask32s; 2],
    to: [usize; 2],
}

impl<const IN: usize, const OUT: usize> Retries<IN, OUT> {
    pub(super) fn new() -> Self {
        let column = [0; _];
        Self {
            boards: column,
            rngs: [column; 4],
            given: [column; IN],
            waiting: 0,
            results: [column; OUT],
        }
    }

    /// Makes the first attempts for the vector of boards from `at` on.
    #[inline(always)]
    pub(super) fn start<S: Simd, A: Attempt<IN, OUT>>(
        &mut self,
        simd: S,
        at: usize,
        mut rngs: LaneRngs<S>,
        given: &[Pair<S>; IN],
    ) {
        let (drawn, failed) = A::repeat(simd, &mut rngs, given);
        for word in 0..OUT {
            store::<S>(&mut self.results[word], [at, at + S::u32s::LEN], zip::<S>(drawn[word]));
        }
        let first_half = S::u32s::from_fn(simd, |lane| lane as u32) + at as u32;
        let packing = self.queue([first_half, first_half + S::u32s::LEN as u32], &rngs, failed);
        for word in 0..IN {
            packing.pack(&mut self.given[word], zip::<S>(given[word]));
        }
    }

    /// Tries again until no board waits.
    #[inline(always)]
    pub(super) fn finish<S: Simd, A: Attempt<IN, OUT>>(&mut self, simd: S) {
        while self.waiting > 0 {
            let waiting = std::mem::take(&mut self.waiting);
            self.boards[waiting..][..Lanes::<S>::LEN].fill(NOBODY);
            for at in (0..waiting).step_by(Lanes::<S>::LEN) {
                self.retry::<S, A>(simd, at);
            }
        }
    }

    /// One of the pairs that the vector of boards from `at` on has drawn.
    #[inline(always)]
    pub(super) fn result<S: Simd>(&self, simd: S, word: usize, at: usize) -> Pair<S> {
        unzip::<S>(load(simd, &self.results[word], at))
    }

    #[inline(always)]
    fn retry<S: Simd, A: Attempt<IN, OUT>>(&mut self, simd: S, at: usize) {
        let boards = load(simd, &self.boards, at);
        let (mut rngs, mut given) = (LaneRngs([[boards[0]; 4]; 2]), [[splat(simd, 0); 2]; IN]);
        for word in 0..4 {
            [rngs.0[0][word], rngs.0[1][word]] = load(simd, &self.rngs[word], at);
        }
        for word in 0..IN {
            given[word] = unzip::<S>(load(simd, &self.given[word], at));
        }
        let (drawn, failed) = A::repeat(simd, &mut rngs, &given);
        for word in 0..OUT {
            let mut words = [0; 2 * MOST_WORDS];
            store::<S>(&mut words, [0, S::u32s::LEN], zip::<S>(drawn[word]));
            // Loading the words one by one is quicker than picking them out of the vectors.
            let words = std::hint::black_box(&words);
            for (&board, &result) in self.boards[at..][..Lanes::<S>::LEN].iter().zip(words) {
                self.results[word][board as usize] = result;
            }
        }
        let is_somebody = unzip::<S>(boards)[0].simd_ne(NOBODY as u16);
        let packing = self.queue(boards, &rngs, failed & is_somebody);
        for word in 0..IN {
            let words = load(simd, &self.given[word], at);
            packing.pack(&mut self.given[word], words);
        }
    }

    /// Adds the boards that failed, with their generators. What they were given is still to follow.
    #[inline(always)]
    fn queue<S: Simd>(
        &mut self,
        boards: Halves<S>,
        rngs: &LaneRngs<S>,
        failed: Mask<S>,
    ) -> Packing<S> {
        let both: S::i32s = failed.to_vector().bitcast();
        let (even, odd) = ((both << 16).simd_lt(0), both.simd_lt(0));
        let to = [self.waiting, self.waiting + even.to_bitmask().count_ones() as usize];
        self.waiting = to[1] + odd.to_bitmask().count_ones() as usize;
        let packing = Packing { lanes: [even, odd], to };
        packing.pack(&mut self.boards, boards);
        for word in 0..4 {
            packing.pack(&mut self.rngs[word], [rngs.0[0][word], rngs.0[1][word]]);
        }
        packing
    }
}

impl<S: Simd> Packing<S> {
    #[inline(always)]
    fn pack(&self, words: &mut Column, [even, odd]: Halves<S>) {
        store::<S>(words, self.to, [even.compress(self.lanes[0]), odd.compress(self.lanes[1])]);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &Column, at: usize) -> Halves<S> {
    let (even, odd) = words[at..][..Lanes::<S>::LEN].split_at(S::u32s::LEN);
    [S::u32s::from_slice(simd, even), S::u32s::from_slice(simd, odd)]
}

#[inline(always)]
fn store<S: Simd>(words: &mut [u32], to: [usize; 2], [even, odd]: Halves<S>) {
    even.store_slice(&mut words[to[0]..][..S::u32s::LEN]);
    odd.store_slice(&mut words[to[1]..][..S::u32s::LEN]);
}
