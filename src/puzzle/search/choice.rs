//! Chooses the cell to guess in, for all lanes at once.
//!
//! Of the cells with two digits, or else with three, it takes one with most open peers, as a guess there
//! has most consequences. The peers of all cells are counted together, *bit-sliced*: a number is an array
//! of words, lowest bit first, in which each cell has its usual place.

use fearless_simd::prelude::*;

use super::pass::{MINIROW_STARTS, ROW_STARTS, State, Words, next_row, turned};
use super::{mask, splat};
use crate::platform::simd::unrolled;
use crate::puzzle::candidates::{SETTLED, WHOLE_BAND};

/// Some cells of each lane, as a word for each band.
type Cells<S> = [Words<S>; 3];

pub(super) struct Choice<S: Simd> {
    /// One cell in each lane that is to guess.
    pub(super) cell: Cells<S>,
    /// All the cells with just two digits.
    pub(super) pairs: Cells<S>,
}

impl<S: Simd> Choice<S> {
    /// For the lanes that are `stuck`. In those that are `ordered`, it is the first open cell.
    #[inline(always)]
    pub(super) fn new(simd: S, state: &State<S>, stuck: u64, ordered: u64) -> Self {
        let none = [splat(simd, 0); 3];
        let (mut open, mut pairs, mut triples) = (none, none, none);
        unrolled!(for band in [0, 1, 2] {
            open[band] = state[band][SETTLED] ^ WHOLE_BAND;
            [pairs[band], triples[band]] = pairs_and_triples::<S>(&state[band]);
        });
        let mut choices = or_else::<S>(pairs, or_else::<S>(triples, open));
        if ordered & stuck != 0 {
            choices = select::<S>(mask(simd, ordered), first(simd, open), choices);
        }
        choices = select::<S>(mask(simd, stuck), choices, none);

        let counts = count_peers::<S>(open);
        unrolled!(for bit in [4, 3, 2, 1, 0] {
            let [a, b, c] = choices;
            let larger = [a & counts[0][bit], b & counts[1][bit], c & counts[2][bit]];
            choices = or_else::<S>(larger, choices);
        });
        // Of equals, those in the bottom band come first.
        let [bottom, middle, top] = first(simd, [choices[2], choices[1], choices[0]]);
        Self { cell: [top, middle, bottom], pairs }
    }
}

/// For each cell, how many of these are itself or its peers: in its box, in the other two minirows of
/// its row, and in the other two minicolumns of its column.
#[inline(always)]
fn count_peers<S: Simd>([a, b, c]: Cells<S>) -> [[Words<S>; 5]; 3] {
    let [x, y, z] = [in_minicolumn::<S>(a), in_minicolumn::<S>(b), in_minicolumn::<S>(c)];
    [
        add_pairs::<S>(in_box_or_row::<S>(a), y, z),
        add_pairs::<S>(in_box_or_row::<S>(b), x, z),
        add_pairs::<S>(in_box_or_row::<S>(c), x, y),
    ]
}

#[inline(always)]
fn in_minicolumn<S: Simd>(cells: Words<S>) -> [Words<S>; 2] {
    let [below, above] = other_rows::<S>(cells);
    add::<S>(cells, below, above)
}

/// The sum of five minirows: a cell's own, the two beside it, and the two others in its box.
#[inline(always)]
fn in_box_or_row<S: Simd>(cells: Words<S>) -> [Words<S>; 4] {
    let [right, left] = turned::<S>(cells, 1, MINIROW_STARTS);
    let [ones, twos] = add::<S>(cells, right, left);
    let [ones, twos_a, twos_b] = add_five_minirows::<S>(ones);
    let [twos, fours_a, fours_b] = add_five_minirows::<S>(twos);
    let [twos, fours_c] = add::<S>(twos, twos_a, twos_b);
    let [fours, eights] = add::<S>(fours_a, fours_b, fours_c);
    [ones, twos, fours, eights]
}

/// The same for one bit of their counts. Gives the sum's bit, and two carries.
#[inline(always)]
fn add_five_minirows<S: Simd>(bits: Words<S>) -> [Words<S>; 3] {
    let [below, above] = other_rows::<S>(bits);
    let [right, left] = turned::<S>(bits, 3, 0o007 * ROW_STARTS);
    let [in_box, carry] = add::<S>(bits, below, above);
    let [sum, other_carry] = add::<S>(in_box, right, left);
    [sum, carry, other_carry]
}

/// Adds two numbers of two bits to one of four.
#[inline(always)]
fn add_pairs<S: Simd>(large: [Words<S>; 4], x: [Words<S>; 2], y: [Words<S>; 2]) -> [Words<S>; 5] {
    let [ones, carry_to_twos] = add::<S>(large[0], x[0], y[0]);
    let [twos, carry_to_fours] = add::<S>(large[1], x[1], y[1]);
    let [fours, eights] = add::<S>(large[2], carry_to_fours, twos & carry_to_twos);
    [ones, twos ^ carry_to_twos, fours, large[3] ^ eights, large[3] & eights]
}

/// Gives each row of a band the other two. The bits above the band are left dirty.
#[inline(always)]
fn other_rows<S: Simd>(rows: Words<S>) -> [Words<S>; 2] {
    [next_row::<S>(rows), rows >> 18 | rows << 9]
}

/// The sum of three bits, and its carry.
#[inline(always)]
fn add<S: Simd>(a: Words<S>, b: Words<S>, c: Words<S>) -> [Words<S>; 2] {
    [a ^ b ^ c, a & b | (a ^ b) & c]
}

/// The cells of a band that have just two digits, and just three.
#[inline(always)]
fn pairs_and_triples<S: Simd>(&[a, b, c, d, e, f, g, h, i, _]: &[Words<S>; 10]) -> [Words<S>; 2] {
    let [x, y, z] = [add::<S>(a, b, c), add::<S>(d, e, f), add::<S>(g, h, i)];
    let [ones, carry] = add::<S>(x[0], y[0], z[0]);
    let [twos, fours] = add::<S>(x[1], y[1], z[1]);
    let two_or_three = (twos ^ carry) & !fours;
    [two_or_three & !ones, two_or_three & ones]
}

/// The first of each lane's cells.
#[inline(always)]
fn first<S: Simd>(simd: S, [a, b, c]: Cells<S>) -> Cells<S> {
    let none = splat(simd, 0);
    let (b, c) = (a.simd_eq(0).select(b, none), (a | b).simd_eq(0).select(c, none));
    [a & (none - a), b & (none - b), c & (none - c)]
}

#[inline(always)]
fn is_empty<S: Simd>([a, b, c]: Cells<S>) -> S::mask32s {
    (a | b | c).simd_eq(0)
}

#[inline(always)]
fn or_else<S: Simd>(cells: Cells<S>, others: Cells<S>) -> Cells<S> {
    select::<S>(is_empty::<S>(cells), others, cells)
}

#[inline(always)]
fn select<S: Simd>(lanes: S::mask32s, [a, b, c]: Cells<S>, [x, y, z]: Cells<S>) -> Cells<S> {
    [lanes.select(a, x), lanes.select(b, y), lanes.select(c, z)]
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use fearless_simd::dispatch;

    use super::*;
    use crate::platform::simd::runnable_levels;
    use crate::puzzle::candidates::Candidates;
    use crate::puzzle::cell_set::{ALL_CELLS, CellSet, PEERS, cells_in, from_bands};
    use crate::puzzle::search::load;
    use crate::testing::TestRng;

    fn with_digits(state: &Candidates, count: usize) -> CellSet {
        let digits =
            |cell: usize| (0..9).filter(|&digit| state.places(digit) >> cell & 1 == 1).count();
        (0..81).filter(|&cell| digits(cell) == count).map(|cell| 1 << cell).sum()
    }

    fn plainly(state: &Candidates, is_ordered: bool) -> usize {
        let open = ALL_CELLS ^ state.places(SETTLED);
        let kinds = [with_digits(state, 2), with_digits(state, 3), open];
        let choices = kinds.into_iter().find(|&cells| cells != 0).unwrap();
        let rank = |&cell: &usize| ((PEERS[cell] & open).count_ones(), cell / 27, Reverse(cell));
        if is_ordered { cells_in(open).next() } else { cells_in(choices).max_by_key(rank) }.unwrap()
    }

    /// With the state in lane 1, which alone is stuck.
    fn in_lanes<S: Simd>(simd: S, start: &Candidates, is_ordered: bool) -> [CellSet; 2] {
        let mut state = [[splat(simd, 0); 10]; 3];
        load::<S>(&mut state, 1, start);
        let cells = Choice::new(simd, &state, 0b10, u64::from(is_ordered) << 1).cell;
        [0, 1].map(|lane| from_bands(cells.map(|words| words[lane])))
    }

    #[test]
    fn every_vector_level_chooses_as_the_plain_twin_does() {
        let mut rng = TestRng::new(35);
        for trial in 0..600 {
            let puzzle = rng.puzzle(trial % 75, false);
            let (mut state, is_ordered) = (Candidates::of(puzzle.cells()), trial % 7 == 0);
            for cell in (0..81).filter(|&cell| puzzle.cells()[cell] == 0) {
                let fewest = 2 + trial % 3;
                let kept = fewest + rng.below(10 - fewest);
                let first = rng.below(9);
                (kept..9).for_each(|digit| state.forbid(cell, (first + digit) % 9));
            }
            for level in runnable_levels() {
                let chosen = dispatch!(level, simd => in_lanes(simd, &state, is_ordered));
                assert_eq!(chosen, [0, 1 << plainly(&state, is_ordered)], "{trial}, {level:?}");
            }
        }
    }
}
