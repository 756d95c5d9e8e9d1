//! The 416 smallest bands, and the moves that lead from any band to its own.
//!
//! A band is *reduced* by relabelling its first box to 012, 345, 678 and sorting its other columns
//! and stacks by the first row. That leaves 36,288 bands, few enough for a table. To fill it, walk
//! the bands in ascending order: one not yet in the table is the smallest of a new class, and its
//! 108 ways to choose and order a first box reach the rest of that class.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use crate::digits::{ALL, Digits, members};
use crate::perm::{Band, INVERSE_ORDER, MOVES, Perm, move_index, reorder};

const REDUCED_BANDS: usize = 36_288;

pub(super) static BANDS: LazyLock<Bands> = LazyLock::new(Bands::new);

/// A band's reduced form.
#[derive(Clone, Copy)]
pub(super) struct Reduced {
    /// Its place in the table. Places are sparse, and the pages between them are never touched.
    index: u32,
    /// The order that the last six columns were sorted into.
    columns: [u8; 6],
}

impl Reduced {
    const PLACES: usize = 512 * 6 * 6 * 6 * 6;

    #[inline]
    pub(super) fn of(band: &Band) -> Self {
        let labels = Perm::from_fn(|cell| band[cell / 3].at(cell % 3)).inverse();
        // A column as one number that sorts by its top cell: three digits and where it came from.
        let column = |column| {
            band.iter().fold(0, |key, row| (key | labels.at(row.at(column))) << 4) | column
        };
        let (a, b) = (sort([3, 4, 5].map(column)), sort([6, 7, 8].map(column)));
        let (second, third) = std::hint::select_unpredictable(a[0] < b[0], (a, b), (b, a));
        let minirow = |stack: [usize; 3], row: usize| stack.map(|key| key >> (12 - 4 * row) & 15);
        let set = |row| minirow(second, row).iter().fold(0, |set, digit| set | 1 << digit);

        // These nine bits decide which digits every minirow holds. Four of them have a free order.
        let contents = set(0) | set(1) & 0b111;
        let orders = [minirow(second, 1), minirow(second, 2), minirow(third, 1), minirow(third, 2)];
        let index = orders.into_iter().fold(contents, |index, cells| 6 * index + order_of(cells));
        let columns =
            std::array::from_fn(|column| ([second, third][column / 3][column % 3] & 15) as u8);
        Self { index: index as u32, columns }
    }

    fn columns(self) -> Perm {
        Perm::from_fn(|column| {
            column.checked_sub(3).map_or(column, |later| self.columns[later].into())
        })
    }
}

fn sort([a, b, c]: [usize; 3]) -> [usize; 3] {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    [low, a ^ b ^ c ^ low ^ high, high]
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
    moves: Vec<(u8, [u8; 9])>,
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
    fn add_class(&mut self, smallest: &Band) -> usize {
        let mut moves = Vec::with_capacity(108);
        for (row_order, undone) in INVERSE_ORDER.into_iter().enumerate() {
            for (stacks, within) in [0, 2, 4].into_iter().flat_map(|s| (0..6).map(move |w| (s, w)))
            {
                let columns = MOVES[move_index(stacks, [within, 0, 0])];
                let reduced =
                    Reduced::of(&reorder(smallest, row_order).map(|row| row.after(columns)));
                let back = columns.after(reduced.columns()).inverse();
                let back = std::array::from_fn(|column| back.at(column) as u8);
                moves.push((reduced.index, (undone as u8, back)));
            }
        }
        moves.sort_unstable_by_key(|&(index, _)| index);
        let (class, mut members) = (self.automorphisms.len() as u16 + 1, 0);
        for member in moves.chunk_by(|a, b| a.0 == b.0) {
            self.places[member[0].0 as usize] = [class, self.moves.len() as u16];
            self.moves.extend(member.iter().map(|&(_, back)| back));
            members += 1;
        }
        self.automorphisms.push(moves.len() / members);
        members
    }

    /// A number that orders bands as their smallest forms do.
    pub(super) fn class(&self, band: Reduced) -> u16 {
        self.places[band.index as usize][0]
    }

    /// Every order of a band's rows and columns that, relabelled, is its smallest form.
    pub(super) fn moves(&self, band: Reduced) -> impl Iterator<Item = (usize, Perm)> {
        let [class, first] = self.places[band.index as usize].map(usize::from);
        self.moves[first..][..self.automorphisms[class - 1]].iter().map(move |(rows, columns)| {
            (
                usize::from(*rows),
                band.columns().after(Perm::from_fn(|column| columns[column].into())),
            )
        })
    }
}

/// Visits, in ascending order, the bands that start with the first `filled` cells.
fn each_band(
    cells: &mut [usize; 27],
    filled: usize,
    visit: &mut impl FnMut(Band) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if filled == cells.len() {
        return visit([0, 9, 18].map(|start| Perm::from_fn(|column| cells[start + column])));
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
