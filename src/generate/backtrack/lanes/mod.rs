//! The vector twin of [`super::plain`]: one board in each 16-bit lane, step for step.
//!
//! Lanes move together. Where the plain search loops until an attempt works, this one loops until
//! every lane has had an attempt that works, and each keeps its first.
//!
//! Everything here is inlined into one function per instruction set. Closures may not be, and
//! would then be compiled without those instructions, so the code uses plain loops.

#![expect(clippy::needless_range_loop, reason = "indices name rows and columns of several arrays")]

mod dice;
mod last_rows;
mod sets;
mod symmetry;

use fearless_simd::prelude::*;

use self::dice::{BoardKeys, Dice, LaneRngs, Shuffle};
use self::last_rows::last_rows;
use self::sets::{highest_of_two, if_single, is_empty, lowest, singles, splat};
use self::symmetry::Transposer;
use super::PURE_BAND_ODDS;
use super::dice::{Seeder, Stream};
use crate::board::digits::{ALL, STANDARD};
use crate::board::grid::Grid;
use crate::platform::simd::unrolled;

/// A set of digits, or a small number, for each board.
type Lanes<S> = <S as Simd>::u16s;
/// A yes or no for each board.
type Mask<S> = <S as Simd>::mask16s;
type Triple<S> = [Lanes<S>; 3];
/// The cells of a row, or a set for each column, stack by stack.
type Row<S> = [Triple<S>; 3];
type BandLanes<S> = [Row<S>; 3];
/// A band's minirows, stack by stack.
type Minirows<S> = [Triple<S>; 3];

/// The stack and place of each column, or the stack and row of each minirow.
const CELLS: [(usize, usize); 9] =
    [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2)];

#[inline(always)]
pub(super) fn fill<S: Simd>(simd: S, seeder: Seeder, first: u64, grids: &mut [Grid]) {
    // These arrays are too large to pass around by value, so the steps fill them in.
    let mut bands = [[[[splat(simd, 0); 3]; 3]; 3]; 3];
    let mut flips = bands[0];
    let mut transposer = Transposer::new(simd);

    let lanes = Lanes::<S>::LEN;
    for (first, grids) in (first..).step_by(lanes).zip(grids.chunks_mut(lanes)) {
        grids.iter().for_each(Grid::prefetch_to_write);
        let [top, middle, bottom] = &mut bands;
        let keys = &BoardKeys::new::<S>(seeder, first);
        let main = &mut LaneRngs::new(simd, seeder, keys, Stream::Main);
        top_band(simd, main, top);
        let above = union::<S>(top);

        let rngs = &mut LaneRngs::new(simd, seeder, keys, Stream::MiddleBand);
        both_ways(simd, &middle_minirows(simd, rngs, &above), &above, middle, &mut flips);

        let rngs = &mut LaneRngs::new(simd, seeder, keys, Stream::SeventhRow);
        let mut free = union::<S>(middle);
        for (stack, cell) in CELLS {
            free[stack][cell] ^= above[stack][cell] ^ ALL;
        }
        let [coins, dice] = dice_that_work(simd, rngs, &free, &flips);
        settle(middle, &flips, coins);
        let free = flipped(&free, &flips, coins);
        bottom[0] = try_row(&free, dice).0;

        last_rows(simd, &free, main, bottom);
        transposer.apply_symmetry(simd, &bands, main, grids);
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, first: Triple<S>, rngs: &mut LaneRngs<S>) -> Minirows<S> {
    let [mut kind, mut dice] = rngs.dice();
    let pure = is_empty::<S>(kind.roll(PURE_BAND_ODDS));
    let mut strays = first;
    for stray in &mut strays {
        *stray = pure.select(splat(simd, 0), dice.pick_among(*stray, 3));
    }
    let up_first = is_empty::<S>(kind.roll(2));
    let mut minirows = [first; 3];
    for row in 0..3 {
        let (next, last) = ((row + 1) % 3, (row + 2) % 3);
        let up = first[next] ^ strays[next] ^ strays[last];
        let down = first[last] ^ strays[last] ^ strays[next];
        (minirows[1][row], minirows[2][row]) =
            (up_first.select(up, down), up_first.select(down, up));
    }
    minirows
}

#[inline(always)]
fn top_band<S: Simd>(simd: S, rngs: &mut LaneRngs<S>, band: &mut BandLanes<S>) {
    let dice = rngs.dice::<6>();
    let first = [splat(simd, STANDARD[0]), splat(simd, STANDARD[1]), splat(simd, STANDARD[2])];
    let minirows = spread(simd, first, rngs);
    for row in 0..3 {
        band[row][0] = singles::<S>(first[row]);
        for stack in 1..3 {
            let shuffle = Shuffle::new([dice[3 * (stack - 1) + row]]);
            band[row][stack] = shuffle.apply(singles::<S>(minirows[stack][row]));
        }
    }
}

/// Draws the middle band's minirows until none equals a column above it.
#[inline(always)]
fn middle_minirows<S: Simd>(simd: S, rngs: &mut LaneRngs<S>, above: &Row<S>) -> Minirows<S> {
    let (mut waiting, mut kept) = (Mask::<S>::splat(simd, true), *above);
    while waiting.any_true() {
        let first_box = Shuffle::new(rngs.dice::<4>()).split_digits(simd);
        let minirows = spread(simd, first_box, rngs);
        let mut dead_end = Mask::<S>::splat(simd, false);
        for (stack, row) in CELLS {
            kept[stack][row] = waiting.select(minirows[stack][row], kept[stack][row]);
            for column in above[stack] {
                dead_end |= minirows[stack][row].simd_eq(column);
            }
        }
        waiting &= dead_end;
    }
    kept
}

/// Fills `band` with every minirow its first way. XOR with `flips` gives the second way.
#[inline(always)]
fn both_ways<S: Simd>(
    simd: S,
    minirows: &Minirows<S>,
    above: &Row<S>,
    band: &mut BandLanes<S>,
    flips: &mut BandLanes<S>,
) {
    unrolled!(for stack in [0, 1, 2] {
        for row in 0..3 {
            [band[row][stack], flips[row][stack]] = fit(simd, minirows[stack][row], above[stack]);
        }
    });
}

/// The first way to order a minirow under three columns, and what turns it into the second.
#[inline(always)]
fn fit<S: Simd>(simd: S, minirow: Lanes<S>, [a, b, c]: Triple<S>) -> [Triple<S>; 2] {
    let (left, centre, right) = (minirow & !a, minirow & !b, minirow & !c);
    // A cell must leave alone any digit that is a later cell's only one. Of the rest, it takes
    // the lowest in the first way and the highest in the second.
    let left = left & !if_single(simd, centre) & !if_single(simd, right);
    let (left_1, left_2) = (lowest::<S>(left), highest_of_two::<S>(left));
    let centre_1 = lowest::<S>(centre & !left_1 & !if_single(simd, right & !left_1));
    let centre_2 = highest_of_two::<S>(centre & !left_2 & !if_single(simd, right & !left_2));
    let (left_flip, centre_flip) = (left_1 ^ left_2, centre_1 ^ centre_2);
    [
        [left_1, centre_1, minirow ^ left_1 ^ centre_1],
        [left_flip, centre_flip, left_flip ^ centre_flip],
    ]
}

/// Lets a coin choose between the two ways of each minirow.
#[inline(always)]
fn settle<S: Simd>(band: &mut BandLanes<S>, flips: &BandLanes<S>, coins: Dice<S>) {
    unrolled!(for row in [0, 1, 2] {
        for stack in 0..3 {
            for cell in 0..3 {
                band[row][stack][cell] ^= flips[row][stack][cell] & coins.heads(3 * row + stack);
            }
        }
    });
}

/// The digits that are free in each column once the coins have settled the middle band.
#[inline(always)]
fn flipped<S: Simd>(free: &Row<S>, flips: &BandLanes<S>, coins: Dice<S>) -> Row<S> {
    let mut free = *free;
    unrolled!(for stack in [0, 1, 2] {
        let [mut left, mut centre, _] = free[stack];
        for row in 0..3 {
            left ^= flips[row][stack][0] & coins.heads(3 * row + stack);
            centre ^= flips[row][stack][1] & coins.heads(3 * row + stack);
        }
        free[stack] = [left, centre, left ^ centre ^ ALL];
    });
    free
}

/// Tries coins for the middle band and dice for row 7, and gives each lane's first that work.
#[inline(always)]
fn dice_that_work<S: Simd>(
    simd: S,
    rngs: &mut LaneRngs<S>,
    free: &Row<S>,
    flips: &BandLanes<S>,
) -> [Dice<S>; 2] {
    let (mut waiting, mut kept) = (Mask::<S>::splat(simd, true), [splat(simd, 0); 2]);
    while waiting.any_true() {
        let [coins, dice] = rngs.dice();
        kept = [waiting.select(coins.0, kept[0]), waiting.select(dice.0, kept[1])];
        waiting &= try_row(&flipped(free, flips, coins), dice).1;
    }
    [Dice(kept[0]), Dice(kept[1])]
}

/// Gives the row, and the lanes in which it met a dead end.
#[inline(always)]
fn try_row<S: Simd>(free: &Row<S>, mut dice: Dice<S>) -> (Row<S>, Mask<S>) {
    let mut row = *free;
    // The columns of one box share no digit, so each cell need only avoid the boxes before it.
    unrolled!(for cell in [0, 1, 2] {
        row[0][cell] = dice.pick_among(free[0][cell], 3);
    });
    let mut used = row[0][0] | row[0][1] | row[0][2];
    unrolled!(for cell in [0, 1, 2] {
        row[1][cell] = dice.pick(free[1][cell] & !used);
    });
    used |= row[1][0] | row[1][1] | row[1][2];
    // Three digits are left, so a row that works leaves the last box no choice.
    let mut emptiest = used;
    for cell in 0..3 {
        row[2][cell] = free[2][cell] & !used;
        emptiest = emptiest.min(row[1][cell]).min(row[2][cell]);
    }
    (row, is_empty::<S>(emptiest))
}

/// For each column, the digits that a band has in it.
#[inline(always)]
fn union<S: Simd>(band: &BandLanes<S>) -> Row<S> {
    let mut columns = band[0];
    for (stack, cell) in CELLS {
        columns[stack][cell] |= band[1][stack][cell] | band[2][stack][cell];
    }
    columns
}
