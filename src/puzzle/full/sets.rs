//! Naked sets, hidden sets and fish, in Explainer's order.
//!
//! Sets are looked for in boxes, then columns, then rows. One of size n needs 2n empty cells in its
//! house if it is naked, and more than that if it is hidden. Fish go by sets of columns and then of rows,
//! with the digits innermost. Each member of either has at least two candidates or places.

use super::Deduction;
use super::pencil::{BOXES, COLUMNS, Pencil, Places, ROWS, count, set_at};
use crate::board::digits::{ALL, Digits, members};
use crate::puzzle::cell_set::{CellSet, HOUSES};

/// Some digits in some cells.
pub(super) type Candidates = (Digits, CellSet);

/// A set or a fish: what it removes, if that is there, and what had to be gone for it to be one.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub(super) removes: Candidates,
    pub(super) needs_gone: Candidates,
}

/// The first naked quad, jellyfish or hidden quad that removes anything.
pub(super) fn first_of_four(pencil: &Pencil) -> Option<Deduction> {
    let first = |tenths, patterns: Vec<Pattern>| {
        patterns.into_iter().find_map(|pattern| Deduction::new(tenths, pencil, [pattern.removes]))
    };
    first(50, naked(pencil, 4))
        .or_else(|| first(52, fish(pencil, 4)))
        .or_else(|| first(54, hidden(pencil, 4)))
}

fn houses() -> impl Iterator<Item = usize> {
    [BOXES, COLUMNS, ROWS].into_iter().flat_map(|first| first..first + 9)
}

pub(super) fn naked(pencil: &Pencil, size: u32) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for house in houses().filter(|&house| pencil.empty_in(house) >= 2 * size) {
        let sets = pencil.digits_in(house);
        each_subset(&sets, with_two_or_more(&sets), size, 0, size, &mut |own, digits| {
            let (own, rest) = (set_at(house, own), set_at(house, ALL ^ own));
            patterns.push(Pattern { removes: (digits, rest), needs_gone: (ALL ^ digits, own) });
        });
    }
    patterns
}

pub(super) fn hidden(pencil: &Pencil, size: u32) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for house in houses().filter(|&house| pencil.empty_in(house) > 2 * size) {
        let sets = &pencil.in_house[house];
        each_subset(sets, with_two_or_more(sets), size, 0, size, &mut |digits, own| {
            let (own, rest) = (set_at(house, own), set_at(house, ALL ^ own));
            patterns.push(Pattern { removes: (ALL ^ digits, own), needs_gone: (digits, rest) });
        });
    }
    patterns
}

pub(super) fn fish(pencil: &Pencil, size: u32) -> Vec<Pattern> {
    let lines = |first: usize, which: Places| {
        members(which).fold(0, |cells, line| cells | HOUSES[first + line])
    };
    let mut found = Vec::new();
    for (base, cover) in [(COLUMNS, ROWS), (ROWS, COLUMNS)] {
        let start = found.len();
        for digit in 0..9 {
            let sets = std::array::from_fn(|line| pencil.in_house[base + line][digit]);
            let open = with_two_or_more(&sets);
            // In fewer open lines, a fish of four is the other side of a smaller one.
            if size < 4 || count(open) >= 8 {
                each_subset(&sets, open, size, 0, size, &mut |bases, covers| {
                    let (own, crossed, digits) =
                        (lines(base, bases), lines(cover, covers), 1 << digit);
                    found.push((
                        bases,
                        Pattern {
                            removes: (digits, crossed & !own),
                            needs_gone: (digits, own & !crossed),
                        },
                    ));
                });
            }
        }
        found[start..].sort_by_key(|&(bases, _)| bases);
    }
    found.into_iter().map(|(_, pattern)| pattern).collect()
}

/// Which of nine sets have at least two members.
#[inline]
pub(super) fn with_two_or_more(sets: &[u16; 9]) -> u16 {
    sets.iter().rfold(0, |which, set| which << 1 | u16::from(set & set.wrapping_sub(1) != 0))
}

/// Visits each choice of this many of the `allowed` sets that have, with `start`, exactly `total` members
/// between them. It gets the choice and those members, the smallest choice first.
pub(super) fn each_subset(
    sets: &[u16; 9],
    allowed: u16,
    chosen: u32,
    start: u16,
    total: u32,
    visit: &mut dyn FnMut(u16, u16),
) {
    fn extend(
        sets: &[u16; 9],
        allowed: u16,
        missing: u32,
        [choice, union]: [u16; 2],
        total: u32,
        visit: &mut dyn FnMut(u16, u16),
    ) {
        if missing == 0 {
            return if count(union) == total {
                visit(choice, union)
            };
        }
        let fits = |(index, set): (usize, &u16)| u16::from(count(union | set) <= total) << index;
        let allowed = allowed & sets.iter().enumerate().map(fits).sum::<u16>();
        // The highest member comes first, so that the choices come in the order of their masks.
        for highest in members(allowed).skip(missing as usize - 1) {
            let so_far = [choice | 1 << highest, union | sets[highest]];
            extend(sets, allowed & ((1 << highest) - 1), missing - 1, so_far, total, visit);
        }
    }
    extend(sets, allowed, chosen, [0, start], total, visit);
}
