//! The vector twin of [`super::plain`]: one board in each 16-bit lane, step for step.
//!
//! Lanes move together. Each step is done for a block of boards, so that where the plain search
//! loops until an attempt works, the [`retries`] can pack the lanes that failed.
//!
//! Everything here is inlined into one function per instruction set. Closures may not be, and
//! would then be compiled without those instructions, so the code uses plain loops.

#![expect(clippy::needless_range_loop, reason = "indices name rows and columns of several arrays")]

mod dice;
mod last_rows;
mod retries;
mod sets;
mod symmetry;

use fearless_simd::prelude::*;

use self::dice::{BoardKeys, Dice, LaneRngs, Pair, Shuffle};
use self::last_rows::last_rows;
use self::retries::{Attempt, BLOCK, Retries};
use self::sets::{highest_of_two, if_single, is_empty, lowest, singles, splat};
use self::symmetry::Transposer;
use super::PURE_BAND_ODDS;
use super::dice::{Seeder, Stream};
use crate::board::digits::{ALL, STANDARD};
use crate::board::grid::Grid;
use crate::platform::prefetch::prefetch_to_write;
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

/// What is known of a vector of boards between the steps.
#[derive(Clone, Copy)]
struct Group<S: Simd> {
    keys: BoardKeys,
    main: LaneRngs<S>,
    bands: [BandLanes<S>; 3],
    /// XOR with these turns each minirow of the middle band from its first way to its second.
    flips: BandLanes<S>,
    /// For each column, the digits of the top band, and later those that are free below the middle.
    columns: Row<S>,
}

#[inline(always)]
pub(super) fn fill<S: Simd>(simd: S, seeder: Seeder, first: u64, grids: &mut [Grid]) {
    let (lanes, band, keys) =
        (Lanes::<S>::LEN, [[[splat(simd, 0); 3]; 3]; 3], BoardKeys::default());
    let main = LaneRngs::new(simd, seeder, &keys, Stream::Main);
    let empty = Group { keys, main, bands: [band; 3], flips: band, columns: band[0] };
    let mut groups = vec![empty; grids.len().min(BLOCK).div_ceil(lanes)];
    let (mut middle_bands, mut seventh_rows) = (Retries::new(), Retries::new());
    let mut transposer = Transposer::new(simd);

    for (first, grids) in (first..).step_by(BLOCK).zip(grids.chunks_mut(BLOCK)) {
        let groups = &mut groups[..grids.len().div_ceil(lanes)];
        for (at, Group { keys, main, bands, columns, .. }) in (0..).step_by(lanes).zip(&mut *groups)
        {
            prefetch(grids, at, lanes, 0);
            *keys = BoardKeys::new::<S>(seeder, first + at as u64);
            *main = LaneRngs::new(simd, seeder, keys, Stream::Main);
            top_band(simd, main, &mut bands[0]);
            *columns = union::<S>(&bands[0]);
            let rngs = LaneRngs::new(simd, seeder, keys, Stream::MiddleBand);
            let above = [without_third::<S>(columns[1]), without_third::<S>(columns[2])];
            middle_bands.start::<S, MiddleBand>(simd, at, rngs, &above);
        }
        middle_bands.finish::<S, MiddleBand>(simd);

        for (at, Group { keys, bands, flips, columns, .. }) in
            (0..).step_by(lanes).zip(&mut *groups)
        {
            prefetch(grids, at, lanes, 1);
            let mut minirows = *columns;
            for stack in 0..3 {
                minirows[stack] = with_third::<S>(middle_bands.result(simd, stack, at));
            }
            both_ways(simd, &minirows, columns, &mut bands[1], flips);
            let taken = union::<S>(&bands[1]);
            for (stack, cell) in CELLS {
                columns[stack][cell] ^= taken[stack][cell] ^ ALL;
            }
            prefetch(grids, at, lanes, 2);
            let rngs = LaneRngs::new(simd, seeder, keys, Stream::SeventhRow);
            seventh_rows.start::<S, SeventhRow>(simd, at, rngs, &choices::<S>(columns, flips));
        }
        seventh_rows.finish::<S, SeventhRow>(simd);

        for (at, Group { main, bands, flips, columns, .. }) in
            (0..).step_by(lanes).zip(&mut *groups)
        {
            prefetch(grids, at, lanes, 3);
            let [coins, dice] = seventh_rows.result(simd, 0, at);
            settle::<S>(&mut bands[1], flips, Dice(coins));
            let free = flipped::<S>(&choices::<S>(columns, flips), Dice(coins));
            bands[2][0] = try_row::<S>(&free, Dice(dice)).0;
            last_rows(simd, &free, main, &mut bands[2]);
        }
        for (group, grids) in groups.iter_mut().zip(grids.chunks_mut(lanes)) {
            transposer.apply_symmetry(simd, &group.bands, &mut group.main, grids);
        }
    }
}

/// The writer had these grids last, on another core. Asking for all of a vector's at once would stall.
#[inline(always)]
fn prefetch(grids: &[Grid], at: usize, lanes: usize, quarter: usize) {
    const CACHE_LINE: usize = 64;
    let first = grids.as_ptr().wrapping_add(at + quarter * lanes / 4).cast::<u8>();
    for offset in (0..lanes / 4 * size_of::<Grid>()).step_by(CACHE_LINE) {
        prefetch_to_write(first.wrapping_add(offset));
    }
}

/// Of three sets that share out the nine digits, two are enough.
#[inline(always)]
fn without_third<S: Simd>([a, b, _]: Triple<S>) -> Pair<S> {
    [a, b]
}

#[inline(always)]
fn with_third<S: Simd>([a, b]: Pair<S>) -> Triple<S> {
    [a, b, a ^ b ^ ALL]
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
        minirows[1][row] = up_first.select(up, down);
        minirows[2][row] = up_first.select(down, up);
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

/// Draws the middle band's minirows, under the columns of the second and third stack. One that
/// equals a column above it is a dead end.
struct MiddleBand;

impl Attempt<2, 3> for MiddleBand {
    const TRIES: usize = 1;

    #[inline(always)]
    fn run<S: Simd>(
        simd: S,
        rngs: &mut LaneRngs<S>,
        &[second, third]: &[Pair<S>; 2],
    ) -> ([Pair<S>; 3], Mask<S>) {
        // The top band's first box is always in standard order.
        let first = [splat(simd, 0o111), splat(simd, 0o222)];
        let above = [with_third::<S>(first), with_third::<S>(second), with_third::<S>(third)];
        let first_box = Shuffle::new(rngs.dice::<4>()).split_digits(simd);
        let minirows = spread(simd, first_box, rngs);
        let mut dead_end = Mask::<S>::splat(simd, false);
        for (stack, row) in CELLS {
            for column in above[stack] {
                dead_end |= minirows[stack][row].simd_eq(column);
            }
        }
        let [left, centre, right] = minirows;
        (
            [without_third::<S>(left), without_third::<S>(centre), without_third::<S>(right)],
            dead_end,
        )
    }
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

/// For the first two columns of each stack: the flips of the three minirows, and the free digits.
type Choices<S> = [Pair<S>; 12];

#[inline(always)]
fn choices<S: Simd>(free: &Row<S>, flips: &BandLanes<S>) -> Choices<S> {
    let mut choices = [without_third::<S>(free[0]); 12];
    unrolled!(for stack in [0, 1, 2] {
        for row in 0..3 {
            choices[4 * stack + row] = without_third::<S>(flips[row][stack]);
        }
        choices[4 * stack + 3] = without_third::<S>(free[stack]);
    });
    choices
}

/// The digits that are free in each column once the coins have settled the middle band.
#[inline(always)]
fn flipped<S: Simd>(choices: &Choices<S>, coins: Dice<S>) -> Row<S> {
    let mut free = [[coins.0; 3]; 3];
    unrolled!(for stack in [0, 1, 2] {
        let [mut left, mut centre] = choices[4 * stack + 3];
        for row in 0..3 {
            left ^= choices[4 * stack + row][0] & coins.heads(3 * row + stack);
            centre ^= choices[4 * stack + row][1] & coins.heads(3 * row + stack);
        }
        free[stack] = with_third::<S>([left, centre]);
    });
    free
}

/// Draws coins for the middle band, and dice for row 7.
struct SeventhRow;

impl Attempt<12, 1> for SeventhRow {
    const TRIES: usize = 3;

    #[inline(always)]
    fn run<S: Simd>(_: S, rngs: &mut LaneRngs<S>, choices: &Choices<S>) -> ([Pair<S>; 1], Mask<S>) {
        let [coins, dice] = rngs.dice();
        ([[coins.0, dice.0]], try_row(&flipped(choices, coins), dice).1)
    }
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
