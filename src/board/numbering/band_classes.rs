//! The 44 classes of column contents, and the way from each one's representative to any member.
//!
//! Relabelling can always make a band's first stack the standard split. The shapes of the other
//! two stacks then index a 280 x 280 table. It is filled orbit by orbit: the first empty entry
//! founds a class, and every move of that representative marks the entry it lands on.

use std::collections::BTreeSet;
use std::sync::{LazyLock, OnceLock};

use super::divisor::ShortDivisor;
use super::split::{Contents, SHAPES, SplitId, Splits, TRIPLES, labels_of, relabel};
use crate::board::digits::{Digits, STANDARD, singles};
use crate::board::perm::{BandPerms, INVERSE_ORDER, Perm, move_index, reorder};
use crate::platform::threads;

/// How many classes of column contents there are.
pub(crate) const CLASSES: usize = 44;

/// A class's number of fillings, by its place among the few such numbers. It fits in half a byte.
pub(super) type Size = u8;
pub(super) const SIZES: usize = 16;

pub(super) static BAND_CLASSES: LazyLock<&BandClasses> = LazyLock::new(|| BandClasses::get(1));

pub(super) struct BandClasses {
    pub(super) splits: Splits,
    pub(super) classes: Vec<Class>,
    links: Vec<[Link; SHAPES]>,
    /// The size of the class behind each link. It is looked up far more often than the link.
    sizes: Vec<[Size; SHAPES]>,
    /// The number of fillings for each size.
    pub(super) fillings_of_size: [ShortDivisor; SIZES],
    /// For two sizes in one byte, the product of their numbers of fillings.
    pub(super) products: [u32; SIZES * SIZES],
}

pub(super) struct Class {
    /// The representative. Its first stack is the standard split.
    pub(super) contents: Contents,
    /// Every band with those contents, up to the order of its rows, which are sorted here.
    pub(super) fillings: Vec<BandPerms>,
    /// For each stack, the relabelling that makes it the standard split.
    pub(super) standardisers: [Perm; 3],
}

/// How to turn a class's representative into the contents of one entry of the table.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) class: u8,
    /// The stack that comes first, counting through those of all classes. Its standardiser is the
    /// first relabelling to apply.
    pub(super) stack: u8,
    /// The second relabelling, in [`MOVES`](crate::board::perm::MOVES): those are just the ones that
    /// keep a split standard.
    pub(super) labels: u16,
    /// The move of columns, in [`MOVES`](crate::board::perm::MOVES).
    pub(super) columns: u16,
}

impl Link {
    const MISSING: Self = Self { class: u8::MAX, stack: 0, labels: 0, columns: 0 };

    fn is_missing(self) -> bool {
        self.class == u8::MAX
    }
}

impl BandClasses {
    /// The one table. If this is its first use, this many threads build it.
    pub(super) fn get(threads: usize) -> &'static Self {
        static BUILT: OnceLock<BandClasses> = OnceLock::new();
        BUILT.get_or_init(|| Self::new(threads))
    }

    fn new(threads: usize) -> Self {
        let splits = Splits::new();
        let images = splits.images_of_moves();
        let links = vec![[Link::MISSING; SHAPES]; SHAPES];
        let mut band_classes = Self {
            splits,
            classes: Vec::new(),
            links,
            sizes: Vec::new(),
            fillings_of_size: [ShortDivisor::new(1); SIZES],
            products: [0; _],
        };
        for second in 0..SHAPES {
            for third in 0..SHAPES {
                if band_classes.links[second][third].is_missing() {
                    let shapes = &band_classes.splits.shapes;
                    band_classes.add_class([STANDARD, shapes[second], shapes[third]], &images);
                }
            }
        }
        let fillings =
            threads::map(&band_classes.classes, threads, |class| fillings_of(class.contents));
        for (class, fillings) in band_classes.classes.iter_mut().zip(fillings) {
            class.fillings = fillings;
        }
        band_classes.list_sizes();
        band_classes
    }

    fn list_sizes(&mut self) {
        let of_class = Vec::from_iter(self.classes.iter().map(|class| class.fillings.len() as u32));
        let distinct = Vec::from_iter(BTreeSet::from_iter(of_class.clone()));
        for (high, &fillings) in distinct.iter().enumerate() {
            self.fillings_of_size[high] = ShortDivisor::new(fillings);
            for (low, &other) in distinct.iter().enumerate() {
                self.products[high * SIZES + low] = fillings * other;
            }
        }
        let size = |&fillings: &u32| distinct.partition_point(|&other| other < fillings) as Size;
        let of_class = Vec::from_iter(of_class.iter().map(size));
        self.sizes = self
            .links
            .iter()
            .map(|row| row.map(|link| of_class[usize::from(link.class)]))
            .collect();
    }

    fn add_class(&mut self, contents: Contents, images: &[[u8; TRIPLES]]) {
        let class = self.classes.len() as u8;
        let standardisers = contents.map(|split| labels_of(split).inverse());
        for stacks in 0..6 {
            let [stack, others @ ..] = reorder(&[0, 1, 2], stacks);
            let triple =
                |set| usize::from(self.splits.triple_id(relabel(set, standardisers[stack])));
            let others = others.map(|other| contents[other].map(triple));
            for (labels, image) in images.iter().enumerate() {
                let [second, third] = others.map(|[a, b, _]| self.splits.id(image[a], image[b]));
                let link = &mut self.links[second.shape()][third.shape()];
                if link.is_missing() {
                    // The relabelling has put each stack's columns out of order: undo that.
                    let disorder = [labels / move_index(1, [0; 3]), second.order(), third.order()];
                    let columns = move_index(stacks, disorder.map(|order| INVERSE_ORDER[order]));
                    let (labels, columns) = (labels as u16, columns as u16);
                    *link = Link { class, stack: 3 * class + stack as u8, labels, columns };
                } else if labels == 0 {
                    // An earlier order of the stacks has covered this whole orbit.
                    break;
                }
            }
        }
        self.classes.push(Class { contents, fillings: Vec::new(), standardisers });
    }

    /// The link to the contents with a standard first stack and these two others.
    #[inline(always)]
    pub(super) fn link(&self, second: SplitId, third: SplitId) -> &Link {
        &self.links[second.shape()][third.shape()]
    }

    /// The size for each shape of the third stack, given the second.
    #[inline(always)]
    pub(super) fn sizes(&self, second: SplitId) -> &[Size; SHAPES] {
        &self.sizes[second.shape()]
    }

    /// Which of the 44 classes a band's column contents fall in.
    pub(super) fn class_of(&self, band: &BandPerms) -> usize {
        self.class_by(|row, column| band[row].at(column))
    }

    /// The same for the band with these digits, which may count from 0 or from 1.
    #[inline(always)]
    pub(super) fn class_by(&self, digit: impl Fn(usize, usize) -> usize) -> usize {
        // Each digit is relabelled as its place in the first box.
        let mut labels: [Digits; 16] = [0; 16];
        (0..9).for_each(|cell| labels[digit(cell % 3, cell / 3) % 16] = 1 << cell);
        let triple = |column| {
            self.splits.triple_id((0..3).fold(0, |set, row| set | labels[digit(row, column) % 16]))
        };
        let (second, third) =
            (self.splits.id(triple(3), triple(4)), self.splits.id(triple(6), triple(7)));
        self.link(second, third).class.into()
    }
}

/// Every band with these contents and sorted rows.
fn fillings_of(contents: Contents) -> Vec<BandPerms> {
    // For the first two stacks, every way to order the columns: the box's cells, and its rows as one word.
    let row_bits =
        |cells: [Digits; 3]| cells.iter().fold(0, |bits, &set| bits << 9 | u32::from(set));
    let [first, second] = [contents[0], contents[1]].map(|split| {
        let columns = split.map(singles);
        let arrange = |orders: usize| {
            let orders = [orders / 36, orders / 6 % 6, orders % 6];
            let cells = [0, 1, 2].map(|column| reorder(&columns[column], orders[column]));
            (cells.into_iter().map(row_bits).sum::<u32>(), cells)
        };
        (0..216).map(arrange).collect::<Vec<_>>()
    });
    let mut fillings = Vec::new();
    // The first 36 boxes have their first column in ascending order.
    for (left_rows, left) in &first[..36] {
        for (middle_rows, middle) in second.iter().filter(|(rows, _)| rows & left_rows == 0) {
            // The last box works if each row lacks one digit of each of its columns.
            let missing = [18, 9, 0].map(|row| !((left_rows | middle_rows) >> row) as Digits);
            let right = &contents[2].map(|column| missing.map(|row| row & column));
            if !right.as_flattened().contains(&0) {
                let cell =
                    |row: usize, column: usize| [left, middle, right][column / 3][column % 3][row];
                let row = |row| Perm::from_fn(|column| cell(row, column).trailing_zeros() as usize);
                fillings.push([0, 1, 2].map(row));
            }
        }
    }
    fillings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::numbering::split::contents_of;
    use crate::board::perm::MOVES;

    #[test]
    fn the_classes_and_their_fillings_match_the_published_counts() {
        let counts: Vec<usize> =
            BAND_CLASSES.classes.iter().map(|class| 6 * class.fillings.len()).collect();
        assert_eq!(counts.len(), CLASSES);
        assert_eq!(counts.iter().min(), Some(&96));
        assert_eq!(counts.iter().max(), Some(&1728));
        assert_eq!(counts.iter().sum::<usize>(), 11_352);
    }

    #[test]
    fn every_link_leads_from_the_representative_to_its_entry() {
        let shapes = &BAND_CLASSES.splits.shapes;
        for (second, links) in BAND_CLASSES.links.iter().enumerate() {
            for (third, link) in links.iter().enumerate() {
                let class = &BAND_CLASSES.classes[usize::from(link.class)];
                let labels = MOVES[usize::from(link.labels)]
                    .after(class.standardisers[usize::from(link.stack) % 3]);
                let columns = MOVES[usize::from(link.columns)];
                let band = class.fillings[0].map(|row| labels.after(row).after(columns));
                assert_eq!(contents_of(&band), [STANDARD, shapes[second], shapes[third]]);
                assert_eq!(BAND_CLASSES.class_of(&band), usize::from(link.class));
            }
        }
    }
}
