//! The bijection between numbers and grids.
//!
//! A rank is `labels x patterns + pattern`, where a *pattern* is a grid up to relabelling. Patterns
//! are grouped by the class of their top band. Within a class they count through, from slowest to
//! fastest: the top band, the 72 orders of the lower six rows, and the completion.

use std::sync::{LazyLock, OnceLock};

use super::atlas::{ATLAS, Atlas, Class};
use super::deals::{Completion, Deal, Deals, FirstStack};
use super::labels::{self, Labels};
use super::split::contents_of;
use super::tops::{Top, Tops};
use crate::grid::Grid;
use crate::perm::{Band, MOVES, Perm, move_index, reorder};
use crate::spread;

/// Two orders of the lower bands, times six orders of the rows in each.
const LOWER_ORDERS: u32 = 72;

pub(super) static NUMBERING: LazyLock<&Numbering> = LazyLock::new(|| Numbering::get(1));

pub(super) struct Numbering {
    pub(super) atlas: &'static Atlas,
    /// One for each class.
    pub(super) families: Vec<Family>,
    /// How many grids there are up to relabelling.
    pub(super) patterns: u64,
    labels: Labels,
    moves: &'static [Perm],
}

/// The patterns whose top band is of one class.
pub(super) struct Family {
    pub(super) class: &'static Class,
    pub(super) patterns: std::ops::Range<u64>,
    pub(super) deals: Deals,
    tops: Tops,
}

/// All that a pattern's number says, except the completion.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    top: Top,
    lower_order: u32,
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

/// The fillings of a lower band, and the relabelling and move that fit them under a representative.
struct Fit<'a> {
    fillings: &'a [Band],
    labels: Perm,
    columns: Perm,
}

impl Family {
    /// Splits the number of one of this family's patterns into a frame and a completion's number.
    #[inline(always)]
    pub(super) fn locate(&self, pattern: u64) -> (Frame, u32) {
        let (number, completions) = (pattern - self.patterns.start, u64::from(self.deals.total));
        let frame = (number / completions) as u32;
        let top = self.tops.top(frame / LOWER_ORDERS);
        (Frame { top, lower_order: frame % LOWER_ORDERS }, (number % completions) as u32)
    }
}

impl Numbering {
    /// The one numbering. If this is its first use, so many threads build it.
    pub(super) fn get(threads: usize) -> &'static Self {
        static BUILT: OnceLock<Numbering> = OnceLock::new();
        BUILT.get_or_init(|| Self::new(threads))
    }

    fn new(threads: usize) -> Self {
        let atlas = &*ATLAS;
        let first_stack = FirstStack::new(atlas);
        let destinations: Vec<Perm> = MOVES.iter().map(|columns| columns.inverse()).collect();
        let tables = spread::map(&atlas.classes, threads, |class| {
            (Tops::new(class, &destinations), Deals::new(atlas, &first_stack, &class.contents))
        });
        let mut patterns = 0;
        let family = |(class, (tops, deals)): (_, (Tops, Deals))| {
            let start = patterns;
            patterns += u64::from(tops.count() * LOWER_ORDERS) * u64::from(deals.total);
            Family { class, patterns: start..patterns, deals, tops }
        };
        let families = atlas.classes.iter().zip(tables).map(family).collect();
        Self { atlas, families, patterns, labels: Labels::new(), moves: &MOVES }
    }

    /// The grid with these two parts of a rank.
    pub(super) fn grid(&self, labels: u32, pattern: u64) -> Grid {
        let class = self.families.partition_point(|family| family.patterns.end <= pattern);
        let family = &self.families[class];
        let (frame, completion) = family.locate(pattern);
        let completion = family.deals.completion(self.atlas, completion);
        Grid::from_bands(&self.assemble(Plain, labels, family, frame, completion))
    }

    #[inline(always)]
    pub(super) fn assemble(
        &self,
        compose: impl Compose,
        labels: u32,
        family: &Family,
        Frame { top, lower_order }: Frame,
        completion: Completion,
    ) -> [Band; 3] {
        let top_band = reorder(&family.class.fillings[top.filling], top.row_order);
        let columns = self.moves[top.columns];
        // The top-left cell gets the relabelling's first digit, so each first digit has one range.
        let (head, tail) = self.labels.factors(labels);
        let top_left = top_band[0].at(columns.at(0));
        let labels = compose.after(compose.after(head, tail), self.labels.swaps[top_left]);

        let mut bands = [moved(compose, top_band, labels, columns); 3];
        let lower_order = lower_order as usize;
        for (place, row_order) in [lower_order / 6 % 6, lower_order % 6].into_iter().enumerate() {
            let band = place ^ (lower_order / 36 % 2);
            let fit = self.fit(compose, family, completion.deal, band);
            let filling = reorder(&fit.fillings[completion.fillings[band]], row_order);
            let labels = compose.after(labels, fit.labels);
            bands[1 + place] = moved(compose, filling, labels, compose.after(fit.columns, columns));
        }
        bands
    }

    #[inline(always)]
    fn fit(&self, compose: impl Compose, family: &Family, deal: Deal, band: usize) -> Fit<'_> {
        let band = &family.deals.bands[deal[0]][band];
        let (second, third) = (band.second[deal[1]], band.third[deal[2]]);
        let link = self.atlas.link(second, third);
        let class = &self.atlas.classes[usize::from(link.class)];
        let standardiser = class.standardisers[usize::from(link.stack)];
        let labels = compose.after(self.moves[usize::from(link.labels)], standardiser);
        let orders = self.moves[move_index(0, [0, second.order(), third.order()])];
        Fit {
            fillings: &class.fillings,
            labels: compose.after(band.labels, labels),
            columns: compose.after(self.moves[usize::from(link.columns)], orders),
        }
    }

    /// The inverse of [`Numbering::grid`].
    pub(super) fn number(&self, grid: &Grid) -> (u32, u64) {
        let [top_band, lower @ ..] = grid.bands();
        let family = &self.families[self.atlas.class_of(&top_band)];
        let (top, labels) = family.tops.number(family.class, &top_band);
        let columns = self.moves[family.tops.top(top).columns];
        let lower = lower.map(|band| moved(Plain, band, labels.inverse(), columns.inverse()));

        let deal_giving =
            |swap: usize| Some((swap, family.deals.deal_giving(&contents_of(&lower[swap]))?));
        let (swap, deal) = deal_giving(0).or(deal_giving(1)).expect("one band is the middle one");
        let (mut lower_order, mut fillings) = (swap, [0; 2]);
        for (place, band) in lower.into_iter().enumerate() {
            let fit = self.fit(Plain, family, deal, place ^ swap);
            let rows = moved(Plain, band, fit.labels.inverse(), fit.columns.inverse());
            let mut sorted = rows;
            sorted.sort_unstable();
            let row_order = (0..6).find(|&order| reorder(&sorted, order) == rows);
            lower_order = lower_order * 6 + row_order.expect("some order unsorts the rows");
            let filling = fit.fillings.iter().position(|&filling| filling == sorted);
            fillings[place ^ swap] = filling.expect("a class lists all of its fillings");
        }

        let frame = u64::from(top * LOWER_ORDERS + lower_order as u32);
        let completion = family.deals.number(self.atlas, Completion { deal, fillings });
        let pattern = frame * u64::from(family.deals.total) + u64::from(completion);
        let top_left = labels.inverse().at(top_band[0].at(0));
        let labels = labels::number_of(labels.after(self.labels.swaps[top_left]));
        (labels, family.patterns.start + pattern)
    }
}

/// A band, relabelled and with its columns moved.
#[inline(always)]
fn moved(compose: impl Compose, mut band: Band, labels: Perm, columns: Perm) -> Band {
    for row in &mut band {
        *row = compose.after(labels, compose.after(*row, columns));
    }
    band
}
