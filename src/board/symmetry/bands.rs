//! The 416 smallest bands, and the moves that lead from any band to its own.
//!
//! A band is *reduced* by relabelling its first box to 012, 345, 678 and sorting its other columns
//! and stacks by the first row. That leaves 36,288 bands, few enough for a table. To fill it, walk
//! the bands in ascending order: one not yet in the table is the smallest of a new class, and its
//! 108 ways to choose and order a first box reach the rest of that class.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use super::nibbles::Nibbles;
use super::{BandCells, Row, ordered, sort};
use crate::board::digits::{ALL, Digits, members};
use crate::board::perm::{INVERSE_ORDER, MOVES, move_index, reorder};

const REDUCED_BANDS: usize = 36_288;

pub(super) static BANDS: LazyLock<Bands> = LazyLock::new(Bands::new);

/// A band's reduced form.
#[derive(Clone, Copy, Default)]
pub(super) struct Reduced {
    /// Its place in the table. Places are sparse, and the pages between them are never touched.
    index: usize,
    /// The order that its columns were sorted into.
    columns: Nibbles,
}

impl Reduced {
    const PLACES: usize = 512 * 6 * 6 * 6 * 6;

    #[inline(always)]
    pub(super) fn of(band: &BandCells) -> Self {
        let labels = Nibbles::inverse_of(|cell| band[cell / 3][cell % 3].into());
        // A column as one number that sorts by its top cell: three digits and where it came from.
        let key = |column: usize| {
            band.iter().fold(0, |key, row| (key | labels.at(row[column].into())) << 4) | column
        };
        let (second, third) =
            ordered(sort([key(3), key(4), key(5)]), sort([key(6), key(7), key(8)]));
        let minirow = |[a, b, c]: [usize; 3], row: usize| {
            let shift = 12 - 4 * row;
            [a >> shift & 15, b >> shift & 15, c >> shift & 15]
        };
        let set = |row| minirow(second, row).iter().fold(0, |set, digit| set | 1 << digit);

        // These nine bits decide which digits every minirow holds. Four of them have a free order.
        let contents = set(0) | set(1) & 0b111;
        let orders = [minirow(second, 1), minirow(second, 2), minirow(third, 1), minirow(third, 2)];
        let index = orders.into_iter().fold(contents, |index, cells| 6 * index + order_of(cells));
        let columns =
            Nibbles::from_fn(|column| [[0, 1, 2], second, third][column / 3][column % 3] & 15);
        Self { index, columns }
    }
}

/// Which of the six orders three different numbers are in.
fn order_of([a, b, c]: [usize; 3]) -> usize {
    2 * (usize::from(a > b) + usize::from(a > c)) + usize::from(b > c)
}

pub(super) struct Bands {
    /// For each reduced band, its class counted from 1 (0 until it is found), and its first move.
    places: Vec<[u16; 2]>,
    /// For each class, how many moves each of its bands has.
    automorphisms: Vec<usize>,
    /// An order of rows and of columns, grouped by reduced band.
    moves: Vec<(usize, Nibbles)>,
}

impl Bands {
    fn new() -> Self {
        let places = vec![[0; 2]; Reduced::PLACES];
        let mut bands = Self { places, automorphisms: Vec::new(), moves: Vec::new() };
        let mut found = 0;
        let mut cells = std::array::from_fn(|cell| cell % 9);
        let _ = each_band(&mut cells, 9, &mut |band| {
            if bands.class(Reduced::of(&band)) == 0 {
                found += bands.add_class(&band);
            }
            if found < REDUCED_BANDS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        bands
    }

    /// Records the class with this smallest band, and says how many reduced bands it has.
    fn add_class(&mut self, smallest: &BandCells) -> usize {
        let mut moves = Vec::with_capacity(108);
        for (row_order, undone) in INVERSE_ORDER.into_iter().enumerate() {
            for (stacks, within) in [0, 2, 4].into_iter().flat_map(|s| (0..6).map(move |w| (s, w)))
            {
                let columns = MOVES[move_index(stacks, [within, 0, 0])];
                let moved = |row: Row| std::array::from_fn(|column| row[columns.at(column)]);
                let reduced = Reduced::of(&reorder(smallest, row_order).map(moved));
                let back = Nibbles::inverse_of(|column| columns.at(reduced.columns.at(column)));
                moves.push((reduced.index, (undone, back)));
            }
        }
        moves.sort_unstable_by_key(|&(index, _)| index);
        let (class, mut members) = (self.automorphisms.len() as u16 + 1, 0);
        for member in moves.chunk_by(|a, b| a.0 == b.0) {
            self.places[member[0].0] = [class, self.moves.len() as u16];
            self.moves.extend(member.iter().map(|&(_, back)| back));
            members += 1;
        }
        self.automorphisms.push(moves.len() / members);
        members
    }

    /// A number that orders bands as their smallest forms do.
    pub(super) fn class(&self, band: Reduced) -> u16 {
        self.class_at(band.index)
    }

    /// The same, by the reduced band's place in the table.
    #[inline(always)]
    pub(super) fn class_at(&self, index: usize) -> u16 {
        self.places[index][0]
    }

    /// Every order of a band's rows and columns that, relabelled, is its smallest form.
    pub(super) fn moves(&self, band: Reduced) -> impl Iterator<Item = (usize, Nibbles)> {
        let [class, first] = self.places[band.index].map(usize::from);
        self.moves[first..][..self.automorphisms[class - 1]].iter().map(move |&(rows, columns)| {
            (rows, Nibbles::from_fn(|column| band.columns.at(columns.at(column))))
        })
    }
}

/// Visits, in ascending order, the bands that start with the first `filled` cells.
fn each_band(
    cells: &mut [usize; 27],
    filled: usize,
    visit: &mut impl FnMut(BandCells) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if filled == cells.len() {
        return visit(
            [0, 9, 18].map(|start| std::array::from_fn(|column| cells[start + column] as u8)),
        );
    }
    let (row, stack) = (filled / 9, filled % 9 / 3);
    let above = (0..row).flat_map(|row| &cells[9 * row + 3 * stack..][..3]);
    let taken: Digits = above.chain(&cells[9 * row..filled]).fold(0, |set, digit| set | 1 << digit);
    for digit in members(ALL & !taken) {
        cells[filled] = digit;
        each_band(cells, filled + 1, visit)?;
    }
    ControlFlow::Continue(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_416_classes_that_cover_every_reduced_band() {
        assert_eq!(BANDS.automorphisms.len(), 416);
        assert_eq!(BANDS.places.iter().filter(|[class, _]| *class != 0).count(), REDUCED_BANDS);
    }
}
