//! Unique loops: cells that could all swap two digits a and b, if nothing else were in them.
//!
//! A loop has four or more cells that hold both digits, and each house that it touches has one odd and
//! one even cell of it. Other candidates are *extras*, and the cells with them are *roofs*. The base
//! rating is 4.5, 4.6 and 4.7 for 4, 6 and 8 cells, and 5.0 for more.
//!
//! 1. One roof: it loses a and b.
//! 2. Several roofs, with one extra digit in all: the cells that see every roof lose it.
//! 3. Two roofs in one house: their extras make a naked set with other cells there, or a and b a hidden one.
//! 4. Two roofs that are the only places for a in a house: both lose b.
//!
//! The lowest rating wins, and then the lowest of these types.

use super::Deduction;
use super::pencil::{Pencil, cells_at, count, has_two, houses_in_order, places_of, set_at};
use super::sets::{Candidates, each_subset, with_two_or_more};
use crate::board::digits::{ALL, Digits, members};
use crate::puzzle::cell_set::{CellSet, HOUSES, PEERS, cells_in, houses_of};
use crate::puzzle::rate::fast::{alone_in_boxes, alone_in_lines, cells_in_just};

/// For each cell, a bit for each of its houses.
const HOUSE_BITS: [u32; 81] = {
    let (mut bits, mut cell) = ([0; 81], 0);
    while cell < 81 {
        let [row, column, square] = houses_of(cell);
        bits[cell] = 1 << row | 1 << column | 1 << square;
        cell += 1;
    }
    bits
};

/// A walk from a cell that has just the two digits, never by the same kind of house twice running.
struct Walk<'a> {
    pencil: &'a Pencil,
    pair: Digits,
    start: usize,
    /// The cells that it may enter.
    allowed: CellSet,
    /// The best step so far, and its type.
    best: &'a mut Option<(Deduction, u8)>,
}

/// The cells of a walk so far.
#[derive(Clone, Copy, Default)]
struct Path {
    cells: CellSet,
    roofs: CellSet,
    length: usize,
    /// The houses of its even cells and of its odd ones, a bit for each.
    houses: [u32; 2],
    /// Explainer's own count of the extras, which also has those of cells that were looked at and not
    /// entered. That slip makes it miss some loops of type 2.
    extras_seen: Digits,
}

pub(super) fn best(pencil: &Pencil) -> Option<Deduction> {
    let [with_two, with_three] = [2, 3].map(|count| cells_in_just(count, pencil.places));
    best_among(pencil, |cells, start| {
        let plain = cells & with_two;
        // A loop with at most two roofs is found from its first plain cell, and each roof is in a line with one.
        let later = plain & !0 << start;
        let lines = cells_in(later)
            .fold(0, |lines, cell| lines | HOUSES[houses_of(cell)[0]] | HOUSES[houses_of(cell)[1]]);
        let with_few_roofs =
            if has_two(later) { with_partners((cells ^ plain | later) & lines) } else { 0 };
        // With more, there is just one extra digit.
        let extras = members(ALL ^ pencil.digits[plain.trailing_zeros() as usize]);
        let roofs = extras.map(|extra| cells & with_three & pencil.places[extra]);
        let enough = roofs.filter(|&roofs| has_two(roofs & roofs.wrapping_sub(1)));
        enough.fold(with_few_roofs, |all, roofs| all | with_partners(roofs | plain))
    })
}

/// Of the cells that have some two digits, `narrow` may leave out those that can be on no new loop from a start.
pub(super) fn best_among(
    pencil: &Pencil,
    narrow: impl Fn(CellSet, usize) -> CellSet,
) -> Option<Deduction> {
    let mut best = None;
    for start in cells_in(cells_in_just(2, pencil.places)) {
        let pair = pencil.digits[start];
        let allowed = narrow(
            pencil.places[pair.trailing_zeros() as usize] & pencil.places[pair.ilog2() as usize],
            start,
        );
        if allowed >> start & 1 == 1 {
            Walk { pencil, pair, start, allowed, best: &mut best }.enter(
                start,
                None,
                Path::default(),
            );
        }
    }
    best.map(|(step, _)| step)
}

/// Leaves out cells until each has another in its row, in its column and in its box.
fn with_partners(mut cells: CellSet) -> CellSet {
    while let alone @ 1.. = alone_in_boxes(cells) | alone_in_lines(cells) {
        cells ^= alone;
    }
    cells
}

impl Walk<'_> {
    fn enter(&mut self, cell: usize, came_by: Option<usize>, mut path: Path) {
        path.houses[path.length % 2] |= HOUSE_BITS[cell];
        path.length += 1;
        path.cells |= 1 << cell;
        path.roofs |= CellSet::from(self.pencil.digits[cell] != self.pair) << cell;
        for (kind, house) in
            houses_in_order(cell).into_iter().enumerate().filter(|&(kind, _)| Some(kind) != came_by)
        {
            if HOUSES[house] & self.allowed == 1 << cell && count(path.extras_seen) > 1 {
                continue;
            }
            let places = &self.pencil.in_house[house];
            for next in cells_at(
                house,
                places[self.pair.trailing_zeros() as usize] & places[self.pair.ilog2() as usize],
            ) {
                if next == self.start && path.length >= 4 && path.houses[0] == path.houses[1] {
                    self.offer_loop(&path);
                } else if path.cells >> next & 1 == 0 {
                    let extras = self.pencil.digits[next] & !self.pair;
                    path.extras_seen |= extras;
                    let has_room =
                        extras == 0 || count(path.extras_seen) == 1 || !has_two(path.roofs);
                    let is_free = path.houses[path.length % 2] & HOUSE_BITS[next] == 0;
                    if has_room & is_free & (self.allowed >> next & 1 == 1) {
                        self.enter(next, Some(kind), path);
                    }
                }
            }
        }
    }

    fn offer(&mut self, tenths: u32, kind: u8, removal: Candidates) {
        let is_better = self
            .best
            .is_none_or(|(best, best_kind)| (tenths as u8, kind) < (best.tenths, best_kind));
        if is_better && let Some(step) = Deduction::new(tenths as u8, self.pencil, [removal]) {
            *self.best = Some((step, kind));
        }
    }

    fn offer_loop(&mut self, &Path { roofs, length, .. }: &Path) {
        let base = if length <= 8 { 43 + length as u32 / 2 } else { 50 };
        let extras =
            cells_in(roofs).fold(0, |digits, cell| digits | self.pencil.digits[cell]) & !self.pair;
        if roofs.count_ones() == 1 {
            return self.offer(base, 1, (self.pair, roofs));
        } else if count(extras) == 1 {
            self.offer(
                base,
                2,
                (extras, cells_in(roofs).fold(!0, |seen, cell| seen & PEERS[cell])),
            );
        }
        if roofs.count_ones() != 2 {
            return;
        }
        let houses = houses_in_order(roofs.trailing_zeros() as usize);
        let shared = houses.into_iter().filter(|&house| HOUSES[house] & roofs == roofs);
        for size in (count(extras)..=4).filter(|_| count(extras) >= 2) {
            shared.clone().for_each(|house| self.offer_sets(base, size, house, roofs, extras));
        }
        for digit in members(self.pair) {
            if shared.clone().any(|house| self.pencil.places[digit] & HOUSES[house] == roofs) {
                self.offer(base, 4, (self.pair ^ 1 << digit, roofs));
            }
        }
    }

    /// The steps of type 3 with a set of this size.
    fn offer_sets(&mut self, base: u32, size: u32, house: usize, roofs: CellSet, extras: Digits) {
        let (pencil, pair, roof_places) = (self.pencil, self.pair, places_of(house, roofs));
        if pencil.empty_in(house) >= 2 * size {
            let sets = pencil.digits_in(house);
            let common = cells_in(roofs).fold(extras, |digits, cell| digits & pencil.digits[cell]);
            let others = with_two_or_more(&sets) & !roof_places;
            each_subset(&sets, others, size - 1, common, size, &mut |own, digits| {
                if digits & extras == extras {
                    self.offer(
                        base + size - 1,
                        3,
                        (digits, set_at(house, ALL ^ own ^ roof_places)),
                    );
                }
            });
        }
        if pencil.empty_in(house) > 2 * size {
            let sets = &pencil.in_house[house];
            let open = (0..9)
                .filter(|&digit| sets[digit] != 0)
                .fold(0, |digits, digit| digits | 1 << digit);
            let of_pair = members(pair).fold(0, |places, digit| places | sets[digit]);
            each_subset(
                sets,
                open & !pair & !extras,
                size - 2,
                of_pair,
                size + 1,
                &mut |digits, own| {
                    self.offer(
                        base + size - 2,
                        3,
                        (ALL ^ digits ^ pair, set_at(house, own ^ roof_places)),
                    );
                },
            );
        }
    }
}
