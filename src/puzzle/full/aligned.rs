//! Aligned exclusion: the fillings of two or three cells that would leave another cell nothing.
//!
//! For n cells, a *witness* is a cell with 2 to n candidates that sees them all, and there must be two.
//! A filling is struck if it gives two peers one digit, or uses all of a witness's candidates. A
//! candidate that is left in no filling is removed.
//!
//! Pairs go by their later cell, and then the earlier. A triplet is such a pair, and a third cell of two
//! or three candidates from the earlier one's peers, and then from the later one's.

use super::pencil::{Pencil, has_two, houses_in_order};
use super::{Deduction, Solution};
use crate::board::digits::{ALL, Digits, members};
use crate::puzzle::cell_set::{CellSet, HOUSES, PEERS, cells_in, houses_of};
use crate::puzzle::rate::fast::cells_in_just;

pub(super) const PAIR: u8 = 62;
pub(super) const TRIPLET: u8 = 75;

/// A wrong candidate is removed only if it is struck beside the other cells' true digits. That takes a
/// peer among those cells, or a witness, whose true digit it is. In one house this would be no more than
/// a naked or hidden set, so the two cells of a pair never see each other, and it is a witness.
pub(super) fn first_pair(pencil: &Pencil, solution: &Solution) -> Option<Deduction> {
    let (witnesses, mut pairs) = (cells_in_just(2, pencil.places), Vec::new());
    let solved = solved_cells(pencil, solution);
    for witness in cells_in(witnesses) {
        let own = usize::from(solution[witness]);
        let other = (pencil.digits[witness] ^ 1 << own).trailing_zeros() as usize;
        // One cell has the witness's wrong digit for its true one, and the other may have its true digit.
        for partner in cells_in(solved[other] & PEERS[witness]) {
            let others = pencil.places[own] & PEERS[witness] & !(1 << partner);
            let has_witnesses = |&cell: &usize| has_two(witnesses & PEERS[cell] & PEERS[partner]);
            let is_useful = |&cell: &usize| is_struck_throughout(pencil, cell, own, partner, witnesses);
            pairs.extend(cells_in(others).filter(has_witnesses).filter(is_useful).map(|cell| [cell.max(partner), cell.min(partner)]));
        }
    }
    pairs.extend(pairs_in_one_third(pencil, witnesses));
    pairs.sort_unstable();
    pairs.into_iter().find_map(|pair| exclude(pencil, PAIR, pair, witnesses))
}

/// The pairs that share two houses, and have a witness outside each.
fn pairs_in_one_third(pencil: &Pencil, witnesses: CellSet) -> impl Iterator<Item = [usize; 2]> {
    let in_box = move |later: usize| {
        let [row, column, square] = houses_of(later).map(|house| HOUSES[house]);
        let has_both = |line: CellSet| witnesses & line & !square != 0 && witnesses & square & !line != 0;
        let lines = [row, column].map(|line| if has_both(line) { line } else { 0 });
        cells_in(pencil.empty & square & (lines[0] | lines[1]) & ((1 << later) - 1)).map(move |earlier| [later, earlier])
    };
    cells_in(pencil.empty).flat_map(in_box).filter(move |&[later, earlier]| {
        let mut digits = members(pencil.digits[later]).map(|digit| (later, digit, earlier));
        let mut others = members(pencil.digits[earlier]).map(|digit| (earlier, digit, later));
        let is_struck = |(cell, digit, other)| is_struck_throughout(pencil, cell, digit, other, witnesses);
        digits.any(is_struck) || others.any(is_struck)
    })
}

/// Whether a digit in a cell is struck beside every digit of the other cell of a pair.
#[inline]
fn is_struck_throughout(pencil: &Pencil, cell: usize, digit: usize, other: usize, witnesses: CellSet) -> bool {
    let with_digit = witnesses & pencil.places[digit] & PEERS[cell] & PEERS[other];
    let struck = cells_in(with_digit).fold(0, |digits, witness| digits | pencil.digits[witness]) & !(1 << digit);
    let same = ((PEERS[cell] >> other & 1) as Digits) << digit;
    pencil.digits[other] & !(struck | same) == 0
}

/// For each digit, the empty cells whose true digit it is.
fn solved_cells(pencil: &Pencil, solution: &Solution) -> [CellSet; 9] {
    let mut solved = [0; 9];
    cells_in(pencil.empty).for_each(|cell| solved[usize::from(solution[cell])] |= 1 << cell);
    solved
}

pub(super) fn first_triplet(pencil: &Pencil, solution: &Solution) -> Option<Deduction> {
    let witnesses = cells_in_just(2, pencil.places) | cells_in_just(3, pencil.places);
    each_pair(pencil).find_map(|[later, earlier]| {
        let own = witnesses & PEERS[later] & PEERS[earlier];
        if !has_two(own) {
            return None;
        }
        let see = |(once, twice), witness: usize| (once | PEERS[witness], twice | once & PEERS[witness]);
        let (_, seen_twice): (CellSet, CellSet) = cells_in(own).fold((0, 0), see);
        let thirds = seen_twice & witnesses & (PEERS[later] | PEERS[earlier]) & !(1 << later | 1 << earlier);
        let thirds = thirds & !in_one_house(later, earlier);
        let is_useful = |&third: &usize| may_remove(pencil, solution, [later, earlier, third], own & PEERS[third]);
        let thirds = cells_in(thirds).filter(is_useful).fold(0, |cells, third| cells | 1 << third);
        first_with_third(pencil, [later, earlier], thirds, witnesses)
    })
}

/// The third cells that would put three cells in just one house, where only sets could be found.
fn in_one_house(a: usize, b: usize) -> CellSet {
    let shared = houses_of(a).map(|house| if HOUSES[house] >> b & 1 == 1 { HOUSES[house] } else { 0 });
    shared[0] ^ shared[1] ^ shared[2]
}

/// Whether some candidate of three cells is struck beside the true digit of one other cell, with every
/// digit of the third.
#[inline]
fn may_remove(pencil: &Pencil, solution: &Solution, cells: [usize; 3], witnesses: CellSet) -> bool {
    let true_digit = |cell: usize| (1 as Digits) << solution[cell];
    (0..3).any(|turn| {
        let [cell, fixed, free] = [0, 1, 2].map(|offset| cells[(turn + offset) % 3]);
        let seen = |other: usize| if PEERS[cell] >> other & 1 == 1 { true_digit(other) } else { 0 };
        let others = true_digit(fixed) | true_digit(free);
        let last_digits = cells_in(witnesses).map(|witness| pencil.digits[witness] & !others);
        let struck = last_digits.filter(|left| left.is_power_of_two()).fold(seen(fixed) | seen(free), |all, left| all | left);
        members(struck & pencil.digits[cell]).any(|digit| {
            [[fixed, free], [free, fixed]].into_iter().all(|[fixed, free]| {
                let chosen = [(cell, 1 << digit), (fixed, true_digit(fixed))];
                digits_left(pencil, &chosen, free, witnesses) == 0
            })
        })
    })
}

/// The digits that a cell may take beside some others, which each have one.
#[inline]
fn digits_left(pencil: &Pencil, chosen: &[(usize, Digits)], cell: usize, witnesses: CellSet) -> Digits {
    let (mut left, mut used) = (pencil.digits[cell], 0);
    for (index, &(other, digit)) in chosen.iter().enumerate() {
        let sees = |cell: usize| PEERS[other] >> cell & 1 == 1;
        if chosen[..index].iter().any(|&(earlier, own)| own == digit && sees(earlier)) {
            return 0;
        }
        left &= if sees(cell) { !digit } else { ALL };
        used |= digit;
    }
    for rest in cells_in(witnesses).map(|witness| pencil.digits[witness] & !used) {
        left &= if rest == 0 { 0 } else if rest.is_power_of_two() { !rest } else { ALL };
    }
    left
}

pub(super) fn each_pair(pencil: &Pencil) -> impl Iterator<Item = [usize; 2]> {
    cells_in(pencil.empty).flat_map(|later| cells_in(pencil.empty & ((1 << later) - 1)).map(move |earlier| [later, earlier]))
}

/// The first step with one of these third cells.
pub(super) fn first_with_third(pencil: &Pencil, [later, earlier]: [usize; 2], thirds: CellSet, witnesses: CellSet) -> Option<Deduction> {
    let houses = [earlier, later].into_iter().filter(|_| thirds != 0).flat_map(houses_in_order);
    let mut thirds = houses.flat_map(|house| cells_in(thirds & HOUSES[house]));
    thirds.find_map(|third| exclude(pencil, TRIPLET, [later, earlier, third], witnesses))
}

/// Tries every filling of some cells. `witnesses` are all the cells with few enough candidates.
pub(super) fn exclude<const N: usize>(pencil: &Pencil, tenths: u8, cells: [usize; N], witnesses: CellSet) -> Option<Deduction> {
    let witnesses = cells.iter().fold(witnesses, |seeing, &cell| seeing & PEERS[cell]);
    if !has_two(witnesses) {
        return None;
    }
    let mut kept = [0; N];
    let seconds = if N == 3 { pencil.digits[cells[1]] } else { 1 };
    for (first, second) in members(pencil.digits[cells[0]]).flat_map(|a| members(seconds).map(move |b| (a, b))) {
        let chosen = &[(cells[0], 1 << first), (cells[1], 1 << second)][..N - 1];
        if let left @ 1.. = digits_left(pencil, chosen, cells[N - 1], witnesses) {
            kept.iter_mut().zip(chosen).for_each(|(kept, (_, digit))| *kept |= digit);
            kept[N - 1] |= left;
        }
    }
    Deduction::new(tenths, pencil, cells.iter().zip(kept).map(|(cell, kept)| (ALL ^ kept, 1 << cell)))
}
