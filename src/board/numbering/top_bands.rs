//! Numbers the top bands of one class, up to relabelling.
//!
//! Each digit has *coordinates*: the column it takes in each stack. Contents that differ only by
//! relabelling have the same coordinates, handed to other digits. So a top band is a *placement*
//! (a move of the representative's columns, one for each multiset of coordinates) and a filling.
//!
//! Digits with equal coordinates are *twins*. Exchanging them is a relabelling too, so only the
//! fillings that have twins in ascending order along the first row count.

use super::band_classes::Class;
use super::divisor::Divisor;
use super::split::{Contents, contents_of};
use crate::board::perm::{BandPerms, MOVES, Perm, reorder};

/// A multiset of nine coordinates: two bits count the digits at each of the 27.
type Signature = u64;

pub(super) struct TopBands {
    /// Indices into [`MOVES`], in order of the signature that each gives.
    placements: Vec<u16>,
    /// A filling of the class, and the order of its rows.
    fillings: Vec<(u16, u8)>,
    per_placement: Divisor,
}

/// A top band, as a band with the representative's contents and a move of its columns.
#[derive(Clone, Copy, Default)]
pub(super) struct TopBand {
    pub(super) filling: usize,
    pub(super) row_order: usize,
    /// In [`MOVES`].
    pub(super) columns: usize,
}

/// For each digit, its three columns, from 0 to 8.
fn columns_of_digits(contents: &Contents) -> [[usize; 3]; 9] {
    let column = |stack: usize, digit: usize| {
        3 * stack + contents[stack].iter().take_while(|&&set| set >> digit & 1 == 0).count()
    };
    std::array::from_fn(|digit| [0, 1, 2].map(|stack| column(stack, digit)))
}

/// The signature once each column has gone to its `destination`.
fn signature(digits: &[[usize; 3]; 9], destination: &Perm) -> Signature {
    const PLACE_VALUE: [u32; 16] = [0, 18, 36, 0, 6, 12, 0, 2, 4, 0, 0, 0, 0, 0, 0, 0];
    let place = |columns: &[usize; 3]| -> u32 {
        columns.iter().map(|&column| PLACE_VALUE[destination.at(column) % 16]).sum()
    };
    digits.iter().map(|columns| 1 << place(columns)).sum()
}

impl TopBands {
    /// `destinations` holds the inverse of each of [`MOVES`].
    pub(super) fn new(class: &Class, destinations: &[Perm]) -> Self {
        let digits = columns_of_digits(&class.contents);
        let mut placements: Vec<(Signature, u16)> = destinations
            .iter()
            .map(|destination| signature(&digits, destination))
            .zip(0..)
            .collect();
        placements.sort_unstable();
        placements.dedup_by_key(|(signature, _)| *signature);

        let twins: Vec<[usize; 2]> = (0..9)
            .flat_map(|a| (a + 1..9).map(move |b| [a, b]))
            .filter(|&[a, b]| digits[a] == digits[b])
            .collect();
        let mut fillings = Vec::new();
        for (filling, band) in (0..).zip(&class.fillings) {
            for row_order in 0..6 {
                let column_of = reorder(band, row_order.into())[0].inverse();
                if twins.iter().all(|&[a, b]| column_of.at(a) < column_of.at(b)) {
                    fillings.push((filling, row_order));
                }
            }
        }
        Self {
            per_placement: Divisor::new(fillings.len() as u64),
            placements: placements.into_iter().map(|(_, columns)| columns).collect(),
            fillings,
        }
    }

    pub(super) fn count(&self) -> u32 {
        (self.placements.len() * self.fillings.len()) as u32
    }

    #[inline(always)]
    pub(super) fn top(&self, number: u32) -> TopBand {
        let (placement, filling) = self.per_placement.divide(number.into());
        let (filling, row_order) = self.fillings[filling as usize];
        let columns = self.placements[placement as usize];
        TopBand { filling: filling.into(), row_order: row_order.into(), columns: columns.into() }
    }

    /// The inverse of [`TopBands::top`]: the number of a band of this class, and the relabelling that
    /// turns the numbered band into it.
    pub(super) fn number(&self, class: &Class, band: &BandPerms) -> (u32, Perm) {
        let digits_of = |band: &BandPerms| columns_of_digits(&contents_of(band));
        let representative = columns_of_digits(&class.contents);
        let undo = |&columns: &u16| MOVES[usize::from(columns)].inverse();
        let wanted = signature(&digits_of(band), &undo(&0));
        let placement = self
            .placements
            .binary_search_by_key(&wanted, |columns| signature(&representative, &undo(columns)))
            .expect("every band of a class has a placement");
        let band = band.map(|row| row.after(undo(&self.placements[placement])));

        // Pair off the digits by coordinates. The sort is stable, so twins keep the order given.
        let by_coordinates = |order: Perm, coordinates: [[usize; 3]; 9]| {
            let mut digits: Vec<usize> = order.images().collect();
            digits.sort_by_key(|&digit| coordinates[digit]);
            Perm::from_images(digits)
        };
        let labels = by_coordinates(band[0], digits_of(&band))
            .after(by_coordinates(Perm::from_fn(|digit| digit), representative).inverse());
        let band = band.map(|row| labels.inverse().after(row));

        let is_band = |&(filling, row_order): &(u16, u8)| {
            reorder(&class.fillings[usize::from(filling)], row_order.into()) == band
        };
        let filling = self.fillings.iter().position(is_band).expect("twins are in order");
        ((placement * self.fillings.len() + filling) as u32, labels)
    }
}
