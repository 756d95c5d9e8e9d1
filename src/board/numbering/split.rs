//! Numbers the 1,680 ways in which the three columns of a box can share the nine digits.

use crate::board::digits::{ALL, Digits, Split, members};
use crate::board::perm::{BandPerms, MOVES, Perm, reorder};

/// How many sets of three digits there are.
pub(super) const TRIPLES: usize = 84;

/// How many splits there are if the order of the columns is ignored.
pub(super) const SHAPES: usize = 280;

/// A band's *column contents*: which digits each column holds, stack by stack.
pub(super) type Contents = [Split; 3];

pub(super) fn contents_of(band: &BandPerms) -> Contents {
    let column = |column| band.iter().fold(0, |digits, row| digits | 1 << row.at(column));
    std::array::from_fn(|stack| std::array::from_fn(|within| column(3 * stack + within)))
}

/// The relabelling that turns the standard split into this one.
pub(super) fn labels_of(split: Split) -> Perm {
    Perm::from_images(split.into_iter().flat_map(members))
}

pub(super) fn relabel(digits: Digits, labels: Perm) -> Digits {
    members(digits).fold(0, |image, digit| image | 1 << labels.at(digit))
}

/// A split, as a shape and the order of that shape's columns.
#[derive(Clone, Copy, Default)]
pub(super) struct SplitId(u16);

impl SplitId {
    #[inline(always)]
    pub(super) fn shape(self) -> usize {
        usize::from(self.0 >> 3)
    }

    #[inline(always)]
    pub(super) fn order(self) -> usize {
        usize::from(self.0 & 7)
    }
}

/// A set of three digits, by its place among all such sets.
pub(super) type TripleId = u8;

pub(super) struct Splits {
    /// Every set of three digits, in ascending order of bitmask.
    pub(super) triples: Vec<Digits>,
    /// Every split whose columns are in ascending order of bitmask.
    pub(super) shapes: Vec<Split>,
    triple_ids: [TripleId; 512],
    /// By the first two columns, which decide the third.
    ids: Vec<SplitId>,
}

impl Splits {
    pub(super) fn new() -> Self {
        let triples: Vec<Digits> = (0..=ALL).filter(|set| set.count_ones() == 3).collect();
        let mut triple_ids = [0; 512];
        for (id, &triple) in (0..).zip(&triples) {
            triple_ids[usize::from(triple)] = id;
        }
        let shapes: Vec<Split> = triples
            .iter()
            .flat_map(|&a| triples.iter().map(move |&b| [a, b, ALL ^ a ^ b]))
            .filter(|&[a, b, c]| a & b == 0 && a < b && b < c)
            .collect();
        let mut ids = vec![SplitId::default(); TRIPLES * TRIPLES];
        for (shape, columns) in (0..).zip(&shapes) {
            for order in 0..6 {
                let [a, b, _] = reorder(columns, order).map(|set| triple_ids[usize::from(set)]);
                ids[usize::from(a) * TRIPLES + usize::from(b)] = SplitId(shape << 3 | order as u16);
            }
        }
        Self { triples, shapes, triple_ids, ids }
    }

    pub(super) fn triple_id(&self, triple: Digits) -> TripleId {
        self.triple_ids[usize::from(triple)]
    }

    /// The split with these first two columns.
    pub(super) fn id(&self, first: TripleId, second: TripleId) -> SplitId {
        self.ids[usize::from(first) * TRIPLES + usize::from(second)]
    }

    /// [`Splits::images`] for each of [`MOVES`]. Any move is one that keeps the order within the last
    /// two stacks, after one that changes nothing else.
    pub(super) fn images_of_moves(&self) -> Vec<[TripleId; TRIPLES]> {
        const HALF: usize = 36;
        let outer = Vec::from_iter(MOVES.iter().step_by(HALF).map(|&labels| self.images(labels)));
        let inner = Vec::from_iter(MOVES[..HALF].iter().map(|&labels| self.images(labels)));
        let compose = |index: usize| {
            inner[index % HALF].map(|triple| outer[index / HALF][usize::from(triple)])
        };
        (0..MOVES.len()).map(compose).collect()
    }

    /// What each triple becomes under a relabelling.
    pub(super) fn images(&self, labels: Perm) -> [TripleId; TRIPLES] {
        let mut images = [0; 512];
        for digit in 0..9 {
            let (without, with) = images[..2 << digit].split_at_mut(1 << digit);
            with.iter_mut()
                .zip(without)
                .for_each(|(set, rest)| *set = *rest | 1 << labels.at(digit));
        }
        std::array::from_fn(|triple| self.triple_id(images[usize::from(self.triples[triple])]))
    }
}
