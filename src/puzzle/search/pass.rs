//! One round of deductions, for a puzzle in every 32-bit lane, with no branch.
//!
//! The order of the four rules makes a settled digit leave its row, box and column in one pass.

use fearless_simd::{prelude::*, u32x8};

use crate::puzzle::candidates::{Candidates, SETTLED, WHOLE_BAND};

/// A word of a band, for each lane.
pub(super) type Words<S> = <S as Simd>::u32s;

/// The vector twin of [`Candidates`].
pub(super) type State<S> = [[Words<S>; 10]; 3];

/// The first and the last cell of each row of a band, and the first of each minirow.
pub(super) const ROW_STARTS: u32 = 0o001_001_001;
const ROW_ENDS: u32 = ROW_STARTS << 8;
pub(super) const MINIROW_STARTS: u32 = 0o111_111_111;
const TOP_ROW: u32 = 0o777;

/// What a pass has shown. Each `u64` has a bit for every lane, and no lane is in two of the first three.
/// What a caller does not use costs it nothing, as the pass is inlined.
pub(super) struct Verdict<S: Simd> {
    pub(super) dead: u64,
    pub(super) solved: u64,
    /// The pass settled no cell.
    pub(super) stuck: u64,
    /// Every cell is settled. Unless it is also `solved`, that may still break the rules.
    pub(super) filled: u64,
    /// The cells that it did settle, with the three bands laid over each other.
    pub(super) changes: Words<S>,
    /// For each band, the cells with just two digits.
    pub(super) pairs: [Words<S>; 3],
}

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, state: &mut State<S>) -> Verdict<S> {
    let none = Words::<S>::splat(simd, 0);
    // One rule is a long chain for each digit, and a short loop lets the CPU work on several at
    // once. The compiler must not know the loops' length, or it joins them again.
    let (digits, mut emptiest) = (0..std::hint::black_box(9).min(9), !none);
    let [top, middle, bottom] = state;
    for digit in digits.clone() {
        let cleared = [
            clear_rows_of_settled::<S>(top[digit], top[SETTLED]),
            clear_rows_of_settled::<S>(middle[digit], middle[SETTLED]),
            clear_rows_of_settled::<S>(bottom[digit], bottom[SETTLED]),
        ];
        [top[digit], middle[digit], bottom[digit]] = cleared;
    }
    for digit in digits.clone() {
        [top[digit], middle[digit], bottom[digit]] =
            keep_possible_minirows::<S>([top[digit], middle[digit], bottom[digit]]);
    }
    for digit in digits {
        let [a, b, c] = keep_possible_minicolumns::<S>([top[digit], middle[digit], bottom[digit]]);
        [top[digit], middle[digit], bottom[digit]] = [a, b, c];
        emptiest = emptiest.min(a).min(b.min(c));
    }

    let (mut flaws, mut changes, mut pairs) = (none, none, [none; 3]);
    let (mut settled_before, mut settled_after) = (!none, !none);
    for band in 0..3 {
        let words = &mut state[band];
        let (claimed, lone) = find_lone_places::<S>(none, words);
        // The cells with at least one digit, two and three.
        let (mut one, mut two, mut three) = (none, none, none);
        for digit in 0..9 {
            words[digit] = words[digit] & !claimed | lone[digit];
            three |= two & words[digit];
            two |= one & words[digit];
            one |= words[digit];
        }
        // A cell that two digits claim, or that has none.
        flaws |= claimed & two | one ^ WHOLE_BAND;
        settled_before &= words[SETTLED];
        changes |= words[SETTLED] ^ one ^ two;
        words[SETTLED] = one ^ two;
        settled_after &= words[SETTLED];
        pairs[band] = two ^ three;
    }

    // Without the test for an empty word, a grid with every 2 turned into an 8 would pass.
    let dead = (flaws.simd_ne(0) | emptiest.simd_eq(0)).to_bitmask();
    // Only a pass that began with every cell settled has checked them all.
    let solved = settled_before.simd_eq(WHOLE_BAND).to_bitmask() & !dead;
    Verdict {
        dead,
        solved,
        stuck: changes.simd_eq(0).to_bitmask() & !dead & !solved,
        filled: settled_after.simd_eq(WHOLE_BAND).to_bitmask() & !dead,
        changes,
        pairs,
    }
}

/// The lanes in which two settled cells of a row hold the same digit. A pass is slow to see that.
#[inline(always)]
pub(super) fn rows_clash<S: Simd>(simd: S, state: &State<S>) -> u64 {
    let mut seconds = Words::<S>::splat(simd, 0);
    for words in state {
        for digit in 0..9 {
            let own = words[digit] & words[SETTLED];
            // Only the rows that have a cell give one up, so none borrows from the next.
            let starts = (((own & !ROW_ENDS) + (WHOLE_BAND ^ ROW_ENDS)) | own) >> 8 & ROW_STARTS;
            seconds |= own & (own - starts);
        }
    }
    seconds.simd_ne(0).to_bitmask()
}

/// Rule 1: a settled cell clears its digit from the rest of its row. Two in one row may spoil the
/// next row, but are a dead end anyway.
#[inline(always)]
fn clear_rows_of_settled<S: Simd>(places: Words<S>, settled: Words<S>) -> Words<S> {
    let own = places & settled;
    // Any one cell carries into the end of its row.
    let ends = (own + (WHOLE_BAND ^ ROW_ENDS)) & ROW_ENDS;
    places & !(ends | (ends - (ends >> 8))) | own
}

/// Rule 2: a digit's three minirows in a band lie in different rows and different boxes. The three
/// bands share one word, each in its own bit of every minirow.
#[inline(always)]
fn keep_possible_minirows<S: Simd>([a, b, c]: [Words<S>; 3]) -> [Words<S>; 3] {
    let open = (a | a >> 1 | a >> 2) & MINIROW_STARTS
        | (b << 1 | b | b >> 1) & (MINIROW_STARTS << 1)
        | (c << 2 | c << 1 | c) & (MINIROW_STARTS << 2);
    let kept = with_open_diagonal::<S>(open, 3, 0o007 * ROW_STARTS);
    let [x, y, z] = [kept & MINIROW_STARTS, kept >> 1 & MINIROW_STARTS, kept >> 2 & MINIROW_STARTS];
    [a & ((x << 3) - x), b & ((y << 3) - y), c & ((z << 3) - z)]
}

/// Rule 3: the same for a digit's minicolumns in a stack. Each band is one row of the word.
#[inline(always)]
fn keep_possible_minicolumns<S: Simd>([a, b, c]: [Words<S>; 3]) -> [Words<S>; 3] {
    let open = (a | a >> 9 | a >> 18) & TOP_ROW
        | (b << 9 | b | b >> 9) & (TOP_ROW << 9)
        | (c << 18 | c << 9 | c) & (TOP_ROW << 18);
    let kept = with_open_diagonal::<S>(open, 1, MINIROW_STARTS);
    let [x, y, z] = [kept & TOP_ROW, kept >> 9 & TOP_ROW, kept >> 18 & TOP_ROW];
    [a & (x * ROW_STARTS), b & (y * ROW_STARTS), c & (z * ROW_STARTS)]
}

/// `open` holds three 3 x 3 matrices, whose rows are 9 bits apart and whose columns are `step` bits
/// apart. Gives the entries whose opposite 2 x 2 has a diagonal open. High bits are left dirty.
#[inline(always)]
fn with_open_diagonal<S: Simd>(open: Words<S>, step: u32, first_column: u32) -> Words<S> {
    let [next_column, other_column] = turned::<S>(open, step, first_column);
    next_row::<S>(
        next_column & next_row::<S>(other_column) | other_column & next_row::<S>(next_column),
    )
}

/// Takes the bits in threes that are `step` apart and start at `firsts`. Gives each bit the next of its
/// three, and then the one after that.
#[inline(always)]
pub(super) fn turned<S: Simd>(bits: Words<S>, step: u32, firsts: u32) -> [Words<S>; 2] {
    let (first, last) = (bits & firsts, bits & (firsts << (2 * step)));
    [(bits ^ first) >> step | first << (2 * step), (bits ^ last) << step | last >> (2 * step)]
}

/// Gives each row of a band the next one. The bits above the band are left dirty.
#[inline(always)]
pub(super) fn next_row<S: Simd>(rows: Words<S>) -> Words<S> {
    rows >> 9 | rows << 18
}

/// Rule 4: a digit with one place in a row claims that cell. Gives all such cells of a band, and
/// each digit's. An empty row spoils the next, but is a dead end anyway.
#[inline(always)]
fn find_lone_places<S: Simd>(none: Words<S>, words: &[Words<S>; 10]) -> (Words<S>, [Words<S>; 9]) {
    let (mut claimed, mut lone) = (none, [none; 9]);
    for digit in 0..9 {
        let after_first = words[digit] & (words[digit] - ROW_STARTS);
        // Any second place carries out of its row, into a first cell, which is always clear.
        let carries = (after_first + (WHOLE_BAND ^ ROW_STARTS)) & (ROW_STARTS << 9);
        lone[digit] = words[digit] & !(carries - (carries >> 9));
        claimed |= lone[digit];
    }
    (claimed, lone)
}

/// Whether a state in which every cell has one digit keeps the rules. This is quicker than one more pass.
/// If eight digits do, the ninth has just the cells that it needs.
#[inline(always)]
pub(super) fn is_solution<S: Simd>(simd: S, state: &Candidates) -> bool {
    let (mut flaws, mut columns) = (u32x8::splat(simd, 0), u32x8::splat(simd, 0));
    for words in &state.0 {
        let places = u32x8::from_slice(simd, &words[..8]);
        let own_columns = places | places >> 9 | places >> 18;
        let boxes = own_columns | own_columns >> 1 | own_columns >> 2;
        // With at most one place in each row and some in each column, it has just one in both.
        flaws |= places & (places - ROW_STARTS) | !boxes & (MINIROW_STARTS & TOP_ROW);
        columns |= own_columns;
    }
    (flaws | !columns & TOP_ROW).simd_ne(0).to_bitmask() == 0
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::board::rules;
    use crate::platform::simd::runnable_levels;
    use crate::testing::TestRng;

    #[test]
    fn a_filled_state_is_a_solution_just_if_it_keeps_the_rules() {
        let (mut rng, mut solutions) = (TestRng::new(36), 0);
        for trial in 0..20_000 {
            let mut cells = *rng.grid().cells();
            let [a, b] = [rng.below(81), rng.below(81)];
            let [from, to] = [cells[a], cells[b]];
            match trial % 5 {
                0 => cells[a] = to,
                1 => cells.swap(a, b),
                2 => (0..9).for_each(|column| cells.swap(a / 9 * 9 + column, b / 9 * 9 + column)),
                3 => (0..9).for_each(|row| cells.swap(9 * row + a % 9, 9 * row + b % 9)),
                _ => cells = cells.map(|digit| if digit == from { to } else { digit }),
            }
            let (state, expected) = (Candidates::of(&cells), rules::check(&cells).is_ok());
            solutions += usize::from(expected);
            for level in runnable_levels() {
                let verdict = dispatch!(level, simd => is_solution(simd, &state));
                assert_eq!(verdict, expected, "{cells:?}, {level:?}");
            }
        }
        assert!((2_000..10_000).contains(&solutions), "{solutions}");
    }
}
