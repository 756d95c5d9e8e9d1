//! The bivalue universal grave: marks that would have no single solution, but for a few *extras*.
//!
//! Wherever a digit has three or more places in a house, and just one of those has three or more
//! candidates, that candidate is an extra and its cell a *roof*. Without the extras, every empty cell
//! must have two candidates, and every open digit two places in each house. Then one extra is true.

use super::Deduction;
use super::pencil::{Pencil, count, has_two, houses_in_order, places_of, set_at};
use super::sets::{each_subset, with_two_or_more};
use crate::board::digits::{ALL, Digits, members};
use crate::puzzle::cell_set::{CellSet, HOUSES, PEERS, cells_in, houses_of};
use crate::puzzle::rate::fast::cells_in_just;

pub(super) fn first(pencil: &Pencil) -> Option<Deduction> {
    let (roofs, extras_of) = find_extras(pencil)?;
    let extras = extras_of.iter().fold(0, |all, extras| all | extras);
    let houses = houses_in_order(cells_in(roofs).next()?);
    let shared = Vec::from_iter(houses.into_iter().filter(|&house| HOUSES[house] & roofs == roofs));

    let one_roof =
        || Deduction::new(56, pencil, (roofs.count_ones() == 1).then_some((ALL ^ extras, roofs)));
    let one_digit = || {
        let seeing_all = cells_in(roofs).fold(!0, |seen, cell| seen & PEERS[cell]);
        Deduction::new(57, pencil, (count(extras) == 1).then_some((extras, seeing_all)))
    };
    let two_roofs = || {
        let common =
            cells_in(roofs).fold(ALL ^ extras, |digits, cell| digits & pencil.digits[cell]);
        let applies = roofs.count_ones() == 2 && !shared.is_empty() && count(common) == 1;
        let removals = cells_in(roofs).map(|cell| (ALL ^ common ^ extras_of[cell], 1 << cell));
        Deduction::new(57, pencil, removals.filter(|_| applies))
    };
    let naked_set = |size: u32, house: usize| {
        let (sets, roof_places, mut first) =
            (pencil.digits_in(house), places_of(house, roofs), None);
        each_subset(
            &sets,
            with_two_or_more(&sets) & !roof_places,
            size - 1,
            0,
            size,
            &mut |own, digits| {
                let removal = (digits & extras == extras)
                    .then(|| (digits, set_at(house, ALL ^ own ^ roof_places)));
                first = first.or_else(|| Deduction::new(56 + size as u8, pencil, removal));
            },
        );
        first
    };
    let several_digits = || {
        let mut sizes = (2..=6).filter(|_| count(extras) > 1);
        sizes.find_map(|size| shared.iter().find_map(|&house| naked_set(size, house)))
    };
    one_roof().or_else(one_digit).or_else(two_roofs).or_else(several_digits)
}

/// The roofs, and each cell's extras. `None` unless the marks are a grave without those.
fn find_extras(pencil: &Pencil) -> Option<(CellSet, [Digits; 81])> {
    let large = pencil.empty & !cells_in_just(2, pencil.places);
    let (mut roofs, mut extras) = (0, [0; 81]);
    for cell in cells_in(large) {
        let is_extra = |&digit: &usize| {
            let mut places =
                houses_of(cell).into_iter().map(|house| pencil.places[digit] & HOUSES[house]);
            places.any(|places| places & large == 1 << cell && has_two(places & !large))
        };
        extras[cell] = members(pencil.digits[cell])
            .filter(is_extra)
            .fold(0, |digits, digit| digits | 1 << digit);
        if count(pencil.digits[cell] ^ extras[cell]) != 2 {
            return None;
        }
        roofs |= 1 << cell;
    }
    let mut grave = pencil.clone();
    cells_in(roofs)
        .for_each(|cell| members(extras[cell]).for_each(|digit| grave.remove(cell, digit)));
    grave
        .in_house
        .as_flattened()
        .iter()
        .all(|&places| matches!(count(places), 0 | 2))
        .then_some((roofs, extras))
}
