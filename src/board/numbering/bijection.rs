//! The bijection between numbers and grids.
//!
//! A rank is `labels x patterns + pattern`, where a *pattern* is a grid up to relabelling. Patterns
//! are grouped by the class of their top band. Within a class they count through, from slowest to
//! fastest: the top band, the 72 orders of the lower six rows, and the completion.

use std::sync::{LazyLock, OnceLock};

use super::band_classes::{BandClasses, CLASSES, Class, Link};
use super::completions::{Completion, Completions, FirstStack, LaterSplits};
use super::divisor::Divisor;
use super::labels::{self, Labels};
use super::split::contents_of;
use super::top_bands::{Places, TopBand, TopBands};
use crate::board::grid::Grid;
use crate::board::perm::{BandPerms, MOVES, Perm, move_index, reorder};
use crate::platform::simd::unrolled;
use crate::platform::threads;

/// Two orders of the lower bands, times six orders of the rows in each.
const LOWER_ORDERS: u32 = 72;

pub(super) static NUMBERING: LazyLock<&Numbering> = LazyLock::new(|| Numbering::get(1));

pub(crate) struct Numbering {
    pub(super) band_classes: &'static BandClasses,
    /// One for each class.
    pub(super) families: Vec<Family>,
    /// How many grids there are up to relabelling.
    pub(crate) patterns: u64,
    pub(super) class_guide: Vec<u8>,
    first_stack: FirstStack,
    /// For each stack that a link can name, its standardiser and its class's fillings.
    stacks: [(Perm, &'static [BandPerms]); 1 << u8::BITS],
    labels: Labels,
    moves: &'static [Perm; 1296],
}

/// The patterns whose top band is of one class.
pub(super) struct Family {
    pub(super) class: &'static Class,
    pub(super) patterns: std::ops::Range<u64>,
    pub(super) completions: Completions,
    per_frame: Divisor,
    top_bands: TopBands,
}

/// All that a pattern's number says, except the completion.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The top band is this filling, with its rows in this order and its columns moved.
    filling: &'static BandPerms,
    row_order: u8,
    columns: u16,
    lower_order: u8,
}

/// A lower band: a filling, and the relabelling and move that fit it under a representative.
#[derive(Clone, Copy)]
pub(super) struct Lower<'a> {
    pub(super) filling: &'a BandPerms,
    labels: Perm,
    columns: Perm,
}

/// A way to compute [`Perm::after`], so that one recipe serves the plain path and the vector path.
pub(super) trait Compose: Copy {
    fn after(self, second: Perm, first: Perm) -> Perm;
}

#[derive(Clone, Copy)]
struct Plain;

impl Compose for Plain {
    fn after(self, second: Perm, first: Perm) -> Perm {
        second.after(first)
    }
}

/// Where the tables say how to fit one lower band under a representative.
#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub(super) link: &'a Link,
    labels: &'a Perm,
    /// The orders of the columns in the second and third stacks.
    orders: &'a Perm,
}

impl Family {
    /// Splits the number of one of this family's patterns into a frame's and a completion's.
    #[inline(always)]
    pub(super) fn locate(&self, pattern: u64) -> (u32, u32) {
        let (frame, completion) = self.per_frame.divide(pattern - self.patterns.start);
        (frame as u32, completion as u32)
    }

    #[inline(always)]
    pub(super) fn frame(&self, number: u32) -> Frame {
        let TopBand { filling, row_order, columns } = self.top_bands.top(number / LOWER_ORDERS);
        let (filling, lower_order) = (&self.class.fillings[filling], (number % LOWER_ORDERS) as u8);
        Frame { filling, row_order: row_order as u8, columns: columns as u16, lower_order }
    }
}

impl Numbering {
    /// The one numbering. If this is its first use, this many threads build it.
    pub(crate) fn get(threads: usize) -> &'static Self {
        static BUILT: OnceLock<Numbering> = OnceLock::new();
        BUILT.get_or_init(|| Self::new(threads))
    }

    fn new(threads: usize) -> Self {
        let band_classes = BandClasses::get(threads);
        let first_stack = FirstStack::new(band_classes);
        let places = Vec::from_iter(MOVES.iter().map(Places::of));
        let tables = threads::map(&band_classes.classes, threads, |class| {
            (
                TopBands::new(class, &places),
                Completions::new(band_classes, &first_stack, &class.contents),
            )
        });
        let mut patterns = 0;
        let family = |(class, (top_bands, completions)): (_, (TopBands, Completions))| {
            let start = patterns;
            patterns += u64::from(top_bands.count() * LOWER_ORDERS) * u64::from(completions.total);
            Family {
                class,
                patterns: start..patterns,
                per_frame: Divisor::new(completions.total.into()),
                completions,
                top_bands,
            }
        };
        let families: Vec<Family> = band_classes.classes.iter().zip(tables).map(family).collect();
        let class_guide = super::batched::class_guide(&families);
        Self {
            band_classes,
            families,
            patterns,
            class_guide,
            first_stack,
            stacks: std::array::from_fn(|stack| {
                let class = &band_classes.classes[stack / 3 % CLASSES];
                (class.standardisers[stack % 3], &class.fillings[..])
            }),
            labels: Labels::new(),
            moves: MOVES.first_chunk().expect("there are so many moves"),
        }
    }

    /// The grid with these two parts of a rank.
    pub(crate) fn grid(&self, labels: u32, pattern: u64) -> Grid {
        let class = self.families.partition_point(|family| family.patterns.end <= pattern);
        let family = &self.families[class];
        let (frame, completion) = family.locate(pattern);
        let (frame, completion) = (family.frame(frame), family.completions.completion(completion));
        let splits = family.completions.splits(completion.partition);
        let route = |band| self.route(completion.partition[0], splits, band);
        let lower =
            [0, 1].map(|band| self.lower_band(Plain, route(band), completion.fillings[band]));
        Grid::from_bands(&self.assemble(Plain, labels, &frame, &lower))
    }

    #[inline(always)]
    pub(super) fn assemble(
        &self,
        compose: impl Compose,
        labels: u32,
        frame: &Frame,
        lower: &[Lower; 2],
    ) -> [BandPerms; 3] {
        let top_band = reorder(frame.filling, frame.row_order.into());
        let columns = self.moves[usize::from(frame.columns)];
        // The top-left cell gets the relabelling's first digit, so each first digit has one range.
        let (head, tail) = self.labels.factors(labels);
        let top_left = compose.after(top_band[0], columns).at(0);
        let labels = compose.after(compose.after(head, tail), self.labels.swaps[top_left]);

        let mut bands = [moved(compose, top_band, labels, columns); 3];
        let order = frame.lower_order;
        unrolled!(for (place, row_order) in [(0, order / 6 % 6), (1, order % 6)] {
            let band = &lower[place ^ usize::from(order / 36 % 2)];
            let (labels, columns) =
                (compose.after(labels, band.labels), compose.after(band.columns, columns));
            bands[1 + place] =
                moved(compose, reorder(band.filling, row_order.into()), labels, columns);
        });
        bands
    }

    /// `first` is the partition of the first stack.
    #[inline(always)]
    pub(super) fn route(
        &self,
        first: usize,
        [seconds, thirds]: LaterSplits,
        band: usize,
    ) -> Route<'_> {
        let (second, third) = (seconds[band], thirds[band]);
        Route {
            link: self.band_classes.link(second, third),
            labels: &self.first_stack.labels[first][band],
            orders: &self.moves[move_index(0, [0, second.order(), third.order()])],
        }
    }

    #[inline(always)]
    pub(super) fn lower_band(
        &self,
        compose: impl Compose,
        route: Route,
        filling: usize,
    ) -> Lower<'_> {
        let Route { link, labels, orders } = route;
        let (standardiser, fillings) = self.stacks[usize::from(link.stack)];
        Lower {
            filling: &fillings[filling],
            labels: compose
                .after(*labels, compose.after(self.moves[usize::from(link.labels)], standardiser)),
            columns: compose.after(self.moves[usize::from(link.columns)], *orders),
        }
    }

    /// The inverse of [`Numbering::grid`].
    pub(super) fn number(&self, grid: &Grid) -> (u32, u64) {
        let [top_band, lower @ ..] = grid.bands();
        let family = &self.families[self.band_classes.class_of(&top_band)];
        let (top, labels) = family.top_bands.number(family.class, &top_band);
        let columns = self.moves[family.top_bands.top(top).columns];
        let lower = lower.map(|band| moved(Plain, band, labels.inverse(), columns.inverse()));

        let partition_giving = |swap: usize| {
            Some((swap, family.completions.partition_giving(&contents_of(&lower[swap]))?))
        };
        let (swap, partition) =
            partition_giving(0).or(partition_giving(1)).expect("one band is the middle one");
        let (mut lower_order, mut fillings) = (swap, [0; 2]);
        for (place, band) in lower.into_iter().enumerate() {
            let route =
                self.route(partition[0], family.completions.splits(partition), place ^ swap);
            let fit = self.lower_band(Plain, route, 0);
            let rows = moved(Plain, band, fit.labels.inverse(), fit.columns.inverse());
            let mut sorted = rows;
            sorted.sort_unstable();
            let row_order = (0..6).find(|&order| reorder(&sorted, order) == rows);
            lower_order = lower_order * 6 + row_order.expect("some order unsorts the rows");
            let class = &self.band_classes.classes[usize::from(route.link.class)];
            let filling = class.fillings.iter().position(|&filling| filling == sorted);
            fillings[place ^ swap] = filling.expect("a class lists all of its fillings");
        }

        let frame = u64::from(top * LOWER_ORDERS + lower_order as u32);
        let completion = family.completions.number(Completion { partition, fillings });
        let pattern = frame * u64::from(family.completions.total) + u64::from(completion);
        let top_left = labels.inverse().at(top_band[0].at(0));
        let labels = labels::number_of(labels.after(self.labels.swaps[top_left]));
        (labels, family.patterns.start + pattern)
    }
}

/// A band, relabelled and with its columns moved.
#[inline(always)]
fn moved(compose: impl Compose, mut band: BandPerms, labels: Perm, columns: Perm) -> BandPerms {
    for row in &mut band {
        *row = compose.after(labels, compose.after(*row, columns));
    }
    band
}
