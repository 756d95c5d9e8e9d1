//! Numbers the ways to complete a top band.
//!
//! Under a top band, each stack can *partition* its remaining digits among the columns of the two
//! lower bands in 56 ways. A partition of all three stacks fixes both bands' contents, and any filling of one
//! goes with any filling of the other. So a completion is a partition and two fillings.
//!
//! Exchanging the two lower bands, or rows within them, is counted elsewhere. That leaves 28 partitions
//! for the first stack.

use std::array;

use super::band_classes::{BandClasses, SIZES};
use super::divisor::ShortDivisor;
use super::split::{Contents, SplitId, TRIPLES, TripleId, labels_of};
use crate::board::digits::{ALL, Digits, STANDARD, Split};
use crate::board::perm::Perm;
use crate::platform::prefetch::prefetch;

const STACK_PARTITIONS: usize = 56;
const FIRST_STACK_PARTITIONS: usize = STACK_PARTITIONS / 2;

/// Running totals are kept for blocks of this many partitions, and a block is scanned.
const BLOCK: usize = 8;
const BLOCKS: usize = FIRST_STACK_PARTITIONS * STACK_PARTITIONS * STACK_PARTITIONS / BLOCK;

/// The guide has an entry every 2^14 completions. A block holds at least 8 x 16 x 16 = 2^11 of
/// them, so the right block is among the 8 that follow the entry's.
const GUIDE_SHIFT: u32 = 14;
const GUIDE_REACH: usize = 8;

/// Which partition each stack has.
pub(super) type Partition = [usize; 3];

/// A partition, and the filling of each lower band.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Completion {
    pub(super) partition: Partition,
    pub(super) fillings: [usize; 2],
}

/// What one stack gives to each of the two lower bands, for each of its partitions.
fn stack_partitions(top: Split, triples: &[Digits]) -> Vec<[Split; 2]> {
    let avoiding = |taken: Digits| triples.iter().copied().filter(move |set| set & taken == 0);
    avoiding(top[0])
        .flat_map(|a| avoiding(top[1] | a).map(move |b| [a, b, ALL ^ a ^ b]))
        .filter(|middle| middle[2] & top[2] == 0)
        .map(|middle| [middle, array::from_fn(|column| ALL ^ top[column] ^ middle[column])])
        .collect()
}

/// The partitions of the first stack, which is the same in every class. Each lower band is
/// relabelled so that its part of that stack is standard.
pub(super) struct FirstStack {
    partitions: Vec<[Split; 2]>,
    /// For each partition and lower band, what each triple becomes under that relabelling.
    images: Vec<[[TripleId; TRIPLES]; 2]>,
    /// For each partition and lower band, what undoes it.
    pub(super) labels: [[Perm; 2]; FIRST_STACK_PARTITIONS],
}

impl FirstStack {
    pub(super) fn new(band_classes: &BandClasses) -> Self {
        let mut partitions = stack_partitions(STANDARD, &band_classes.splits.triples);
        partitions.retain(|[middle, bottom]| middle < bottom);
        let labels = array::from_fn(|partition| partitions[partition].map(labels_of));
        let images = |labels: Perm| band_classes.splits.images(labels.inverse());
        Self { partitions, images: labels.map(|labels| labels.map(images)).into(), labels }
    }
}

/// Under one partition of the first stack, what each partition of the second stack, and of the
/// third, gives to the two lower bands once they are relabelled.
type LaterStacks = [[[SplitId; 2]; STACK_PARTITIONS]; 2];

/// What one partition of the second stack, and one of the third, give to the two lower bands.
pub(super) type LaterSplits<'a> = [&'a [SplitId; 2]; 2];

/// The completions of one class's representative.
pub(super) struct Completions {
    /// For each partition of the first stack.
    later_stacks: Vec<LaterStacks>,
    /// How many completions there are.
    pub(super) total: u32,
    stacks: [Vec<[Split; 2]>; 3],
    /// For each partition, the sizes of the middle and the bottom band's classes, in one byte.
    sizes: Vec<[u8; BLOCK]>,
    band_classes: &'static BandClasses,
    /// The completions before each block, padded with the total.
    before: Vec<u32>,
    /// The block of every 2^14th completion.
    guide: Vec<u16>,
}

impl Completions {
    pub(super) fn new(
        band_classes: &'static BandClasses,
        first: &FirstStack,
        top: &Contents,
    ) -> Self {
        let splits = &band_classes.splits;
        let [second, third] =
            [top[1], top[2]].map(|split| stack_partitions(split, &splits.triples));
        let triples = [&second, &third].map(|partitions| {
            let ids = |[a, b, _]: Split| [a, b].map(|set| usize::from(splits.triple_id(set)));
            array::from_fn::<_, STACK_PARTITIONS, _>(|partition| partitions[partition].map(ids))
        });
        let later_stacks = first.images.iter().map(|[middle, bottom]| {
            let relabelled = |[[a, b], [c, d]]: [[usize; 2]; 2]| {
                [splits.id(middle[a], middle[b]), splits.id(bottom[c], bottom[d])]
            };
            triples.each_ref().map(|stack| array::from_fn(|partition| relabelled(stack[partition])))
        });
        let mut completions = Self {
            later_stacks: later_stacks.collect(),
            total: 0,
            stacks: [first.partitions.clone(), second, third],
            before: Vec::with_capacity(BLOCKS + GUIDE_REACH + 1),
            guide: Vec::new(),
            sizes: Vec::with_capacity(BLOCKS),
            band_classes,
        };
        completions.count();
        completions
    }

    fn count(&mut self) {
        let band_classes = self.band_classes;
        for [seconds, thirds] in &self.later_stacks {
            let rows = seconds.map(|splits| splits.map(|second| band_classes.sizes(second)));
            let mut sizes = [[0; STACK_PARTITIONS]; STACK_PARTITIONS];
            for (third, splits) in thirds.iter().enumerate() {
                let [middle, bottom] = splits.map(SplitId::shape);
                for (sizes, [high, low]) in sizes.iter_mut().zip(&rows) {
                    sizes[third] = high[middle] << 4 | low[bottom];
                }
            }
            self.sizes.extend_from_slice(sizes.as_flattened().as_chunks().0);
        }
        let mut total = 0;
        self.before.extend(self.sizes.iter().map(|block| {
            let start = total;
            block.iter().for_each(|&sizes| total += band_classes.products[usize::from(sizes)]);
            start
        }));
        self.total = total;
        self.before.resize(BLOCKS + GUIDE_REACH + 1, self.total);

        // Mark the last block that starts by each entry, then carry the marks over the gaps.
        self.guide = vec![0; (self.total >> GUIDE_SHIFT) as usize + 2];
        for (block, start) in (0..).zip(&self.before[..BLOCKS]) {
            self.guide[start.div_ceil(1 << GUIDE_SHIFT) as usize] = block;
        }
        let mut latest = 0;
        for block in &mut self.guide {
            latest = latest.max(*block);
            *block = latest;
        }
    }

    #[inline(always)]
    fn nth_partition(index: usize) -> Partition {
        let (index, base) = (index as u32, STACK_PARTITIONS as u32);
        [(index / base / base) as usize, (index / base % base) as usize, (index % base) as usize]
    }

    /// How many completions one partition of a block has.
    #[inline(always)]
    fn count_in(&self, block: usize, within: usize) -> u32 {
        self.band_classes.products[usize::from(self.sizes[block][within])]
    }

    #[inline(always)]
    fn bottom_fillings(&self, block: usize, within: usize) -> ShortDivisor {
        self.band_classes.fillings_of_size[usize::from(self.sizes[block][within]) % SIZES]
    }

    /// The completion with this number, by binary search and a plain walk.
    pub(super) fn completion(&self, number: u32) -> Completion {
        let block = self.before.partition_point(|&start| start <= number) - 1;
        let (mut within, mut rest) = (0, number - self.before[block]);
        while rest >= self.count_in(block, within) {
            rest -= self.count_in(block, within);
            within += 1;
        }
        self.completion_of(block, within, rest)
    }

    /// The first step of [`Completions::completion`] without a branch: a block not past the right one.
    #[inline(always)]
    pub(super) fn guess_block(&self, number: u32) -> usize {
        let guess = usize::from(self.guide[(number >> GUIDE_SHIFT) as usize]);
        prefetch(self.before.as_ptr().wrapping_add(guess));
        prefetch(self.before.as_ptr().wrapping_add(guess + GUIDE_REACH));
        guess
    }

    /// Starts loading what [`Completions::guess_block`] reads.
    #[inline(always)]
    pub(super) fn prefetch_guide(&self, number: u32) {
        prefetch(self.guide.as_ptr().wrapping_add((number >> GUIDE_SHIFT) as usize));
    }

    #[inline(always)]
    pub(super) fn splits(&self, [first, second, third]: Partition) -> LaterSplits<'_> {
        let [seconds, thirds] = &self.later_stacks[first];
        [&seconds[second], &thirds[third]]
    }

    /// The second step: the right block, and the number of the completion within it.
    #[inline(always)]
    pub(super) fn find_block(&self, guess: usize, number: u32) -> (usize, u32) {
        let following = &self.before[guess + 1..][..GUIDE_REACH];
        let passed: u32 = following.iter().map(|&start| u32::from(start <= number)).sum();
        let block = guess + passed as usize;
        prefetch(self.sizes.as_ptr().wrapping_add(block));
        (block, number - self.before[block])
    }

    /// The last step: the completion with this number within a block.
    #[inline(always)]
    pub(super) fn scan_block(&self, block: usize, number: u32) -> Completion {
        let (mut before, mut within) = ([0; BLOCK], 0);
        for partition in 1..BLOCK {
            before[partition] = before[partition - 1] + self.count_in(block, partition - 1);
            within += usize::from(before[partition] <= number);
        }
        self.completion_of(block, within, number - before[within])
    }

    #[inline(always)]
    fn completion_of(&self, block: usize, within: usize, number: u32) -> Completion {
        let (middle, bottom) = self.bottom_fillings(block, within).divide(number);
        let fillings = [middle as usize, bottom as usize];
        Completion { partition: Self::nth_partition(block * BLOCK + within), fillings }
    }

    /// The inverse of [`Completions::completion`].
    pub(super) fn number(&self, completion: Completion) -> u32 {
        let index =
            completion.partition.iter().fold(0, |index, part| index * STACK_PARTITIONS + part);
        let (block, within) = (index / BLOCK, index % BLOCK);
        let earlier: u32 = (0..within).map(|partition| self.count_in(block, partition)).sum();
        let [middle, bottom] = completion.fillings.map(|filling| filling as u32);
        self.before[block] + earlier + middle * self.bottom_fillings(block, within).get() + bottom
    }

    /// The partition that gives the middle band these contents. There is none if they are those of a
    /// bottom band.
    pub(super) fn partition_giving(&self, middle: &Contents) -> Option<Partition> {
        let find = |stack: usize| {
            self.stacks[stack].iter().position(|partition| partition[0] == middle[stack])
        };
        Some([find(0)?, find(1)?, find(2)?])
    }
}
