//! Numbers the top bands of one class, up to relabelling.
//!
//! Each digit has *coordinates*: the column it takes in each stack. Contents that differ only by
//! relabelling have the same coordinates, handed to other digits. So a top band is a *placement*
//! (a move of the representative's columns, one for each multiset of coordinates) and a filling.
//!
//! Digits with equal coordinates are *twins*. Exchanging them is a relabelling too, so only the
//! fillings that have twins in ascending order along the first row count.

use super::band_classes::Class;
use super::divisor::ShortDivisor;
use super::split::{Contents, contents_of};
use crate::board::perm::{BandPerms, MOVES, Perm, reorder};

/// A multiset of nine coordinates: two bits count the digits at each of the 27.
type Signature = u64;

/// Enough for an index into [`MOVES`].
const MOVE_BITS: u32 = 11;

pub(super) struct TopBands {
    /// Indices into [`MOVES`], in order of the signature that each gives.
    placements: Vec<u16>,
    /// A filling of the class, and the order of its rows.
    fillings: Vec<(u16, u8)>,
    per_placement: ShortDivisor,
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

/// A move of columns, as what each column adds to the place of a coordinate in a signature.
pub(super) struct Places([u8; 16]);

impl Places {
    pub(super) fn of(columns: &Perm) -> Self {
        let mut places = [0; 16];
        for (column, place) in columns.images().zip([0, 18, 36, 0, 6, 12, 0, 2, 4]) {
            places[column] = place;
        }
        Self(places)
    }

    /// The signature of these digits once the columns have moved.
    fn signature(&self, digits: &[[usize; 3]; 9]) -> Signature {
        let place = |&[a, b, c]: &[usize; 3]| self.0[a % 16] + self.0[b % 16] + self.0[c % 16];
        digits.iter().map(|columns| 1 << place(columns)).sum()
    }
}

impl TopBands {
    /// `moves` has the places for each of [`MOVES`].
    pub(super) fn new(class: &Class, moves: &[Places]) -> Self {
        let digits = columns_of_digits(&class.contents);
        // A signature's lowest count follows from the others, which leaves a word room for the move.
        let key = |(columns, places): (u64, &Places)| {
            places.signature(&digits) >> 2 << MOVE_BITS | columns
        };
        let mut placements = Vec::from_iter((0..).zip(moves).map(key));
        placements.sort_unstable();
        placements.dedup_by_key(|key| *key >> MOVE_BITS);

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
            per_placement: ShortDivisor::new(fillings.len() as u32),
            placements: placements.iter().map(|key| (key % (1 << MOVE_BITS)) as u16).collect(),
            fillings,
        }
    }

    pub(super) fn count(&self) -> u32 {
        (self.placements.len() * self.fillings.len()) as u32
    }

    #[inline(always)]
    pub(super) fn top(&self, number: u32) -> TopBand {
        let (placement, filling) = self.per_placement.divide(number);
        let (filling, row_order) = self.fillings[filling as usize];
        let columns = self.placements[placement as usize];
        TopBand { filling: filling.into(), row_order: row_order.into(), columns: columns.into() }
    }

    /// The inverse of [`TopBands::top`]: the number of a band of this class, and the relabelling that
    /// turns the numbered band into it.
    pub(super) fn number(&self, class: &Class, band: &BandPerms) -> (u32, Perm) {
        let digits_of = |band: &BandPerms| columns_of_digits(&contents_of(band));
        let representative = columns_of_digits(&class.contents);
        let places = |&columns: &u16| Places::of(&MOVES[usize::from(columns)]);
        let wanted = places(&0).signature(&digits_of(band));
        let placement = self
            .placements
            .binary_search_by_key(&wanted, |columns| places(columns).signature(&representative))
            .expect("every band of a class has a placement");
        let undo = MOVES[usize::from(self.placements[placement])].inverse();
        let band = band.map(|row| row.after(undo));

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
