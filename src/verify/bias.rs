//! Measures how far a sample of boards is from uniform.
//!
//! Every band and stack falls in one of 44 classes, whose exact shares the numbering of all grids
//! gives. The same tables give the exact mean number of rectangles. A sample is tallied, and the
//! tally compared with both.

use std::f64::consts::PI;

use fearless_simd::{dispatch, prelude::*, u8x32};

use crate::board::grid::Grid;
use crate::board::numbering::{self, CLASSES};
use crate::board::perm::BandPerms;
use crate::platform::simd::best_level;

/// This many grids have their rectangles counted at once, one in each lane of a vector.
const LANES: usize = 32;

/// Three bands, then three stacks.
const POSITIONS: usize = 6;

/// The smallest sample that gets a verdict.
const SMALLEST_SAMPLE: u64 = 1_000;

/// The chi-square test pools the rarest classes until it expects this many boards in the pool.
const SMALLEST_EXPECTED: f64 = 20.0;

/// A normal variable passes this many standard deviations one time in a million.
const ONE_IN_A_MILLION: f64 = 4.753;

/// The mean of the largest of six standard normal variables.
const LARGEST_OF_SIX: f64 = 1.267;

/// How a sample of boards compares with a uniform one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// For each of the three bands and three stacks, take the total variation distance between
    /// the sample's shares of the 44 classes of column contents and their exact shares. This is
    /// the largest of the six.
    pub class_distance: f64,
    /// About what [`Stats::class_distance`] would be for a uniform sample of this size.
    pub expected_class_distance: f64,
    /// The mean number of rectangles in a board: four cells, in two rows, two columns and two
    /// boxes, that hold just two digits.
    pub rectangles: f64,
    /// The mean number of rectangles over all grids.
    pub expected_rectangles: f64,
    /// The standard error of [`Stats::rectangles`].
    pub rectangles_standard_error: f64,
    /// Whether the sample passes a chi-square test of the class shares in each band and stack,
    /// and a z-test of the rectangles, each at p = 10^-6 per tail. `None` below 1,000 boards.
    pub uniform: Option<bool>,
}

/// Counts over a sample. Tallies of its parts add up to that of the whole.
#[derive(Clone)]
pub(crate) struct Tally {
    boards: u64,
    classes: [[u64; CLASSES]; POSITIONS],
    rectangles: u64,
    rectangles_squared: u64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { boards: 0, classes: [[0; CLASSES]; POSITIONS], rectangles: 0, rectangles_squared: 0 }
    }
}

impl Tally {
    pub(crate) fn of(grids: &[Grid]) -> Self {
        let mut tally = Self { boards: grids.len() as u64, ..Self::default() };
        for grids in grids.chunks(LANES) {
            for (grid, rectangles) in grids.iter().zip(rectangles_of(grids).map(u64::from)) {
                for (counts, class) in tally.classes.iter_mut().zip(numbering::classes_of(grid)) {
                    counts[class] += 1;
                }
                tally.rectangles += rectangles;
                tally.rectangles_squared += rectangles * rectangles;
            }
        }
        tally
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.boards += other.boards;
        self.rectangles += other.rectangles;
        self.rectangles_squared += other.rectangles_squared;
        let counts = self.classes.as_flattened_mut().iter_mut();
        counts.zip(other.classes.as_flattened()).for_each(|(count, more)| *count += more);
    }

    /// There are no figures for an empty sample.
    pub(crate) fn stats(&self) -> Option<Stats> {
        if self.boards == 0 {
            return None;
        }
        let boards = self.boards as f64;
        let shares: Vec<f64> = numbering::classes().map(|(share, _)| share).collect();
        let distance = |counts: &[u64; CLASSES]| {
            let gaps = counts.iter().zip(&shares).map(|(&n, share)| n as f64 / boards - share);
            gaps.map(f64::abs).sum::<f64>() / 2.0
        };

        let rectangles = self.rectangles as f64 / boards;
        let variance = self.rectangles_squared as f64 / boards - rectangles * rectangles;
        let standard_error = (variance.max(0.0) / boards).sqrt();
        let expected_rectangles = mean_rectangles();

        let passes = || {
            self.classes.iter().all(|counts| chi_square_z(counts, &shares) < ONE_IN_A_MILLION)
                && (rectangles - expected_rectangles).abs() < ONE_IN_A_MILLION * standard_error
        };
        Some(Stats {
            class_distance: self.classes.iter().map(distance).fold(0.0, f64::max),
            expected_class_distance: expected_distance(&shares, boards),
            rectangles,
            expected_rectangles,
            rectangles_standard_error: standard_error,
            uniform: (self.boards >= SMALLEST_SAMPLE).then(passes),
        })
    }
}

#[cfg(feature = "internals")]
pub(crate) fn rectangles(grid: &Grid) -> u64 {
    rectangles_of(&[*grid])[0].into()
}

/// The rectangles of each of up to [`LANES`] grids: two cells of a line that the next line has exchanged.
fn rectangles_of(grids: &[Grid]) -> [u8; LANES] {
    let mut cells = [[0; LANES]; 81];
    for (lane, grid) in grids.iter().enumerate().take(LANES) {
        cells.iter_mut().zip(grid.cells()).for_each(|(lanes, &digit)| lanes[lane] = digit);
    }
    dispatch!(best_level(), simd => {
        let (one, mut counts) = (u8x32::splat(simd, 1), u8x32::splat(simd, 0));
        for (across, along) in [(9, 1), (1, 9)] {
            for line in 0..9 {
                let (next, mut pairs) = (line / 3 * 3 + (line + 1) % 3, [one; 9]);
                for place in 0..9 {
                    let a = u8x32::load_array(simd, cells[across * line + along * place]);
                    let b = u8x32::load_array(simd, cells[across * next + along * place]);
                    pairs[place] = a.min(b) << 4 | a.max(b);
                    for &earlier in &pairs[..place / 3 * 3] {
                        counts = earlier.simd_eq(pairs[place]).select(counts + one, counts);
                    }
                }
            }
        }
        counts.to_array()
    })
}

/// The rectangles with both rows in this band: pairs of digits that two rows exchange.
fn rectangles_in(band: &BandPerms) -> u64 {
    let exchanged_digits = |(upper, lower): (usize, usize)| {
        let below = band[lower].after(band[upper].inverse());
        (0..9).filter(|&digit| below.at(below.at(digit)) == digit).count() as u64
    };
    [(0, 1), (0, 2), (1, 2)].map(exchanged_digits).iter().sum::<u64>() / 2
}

/// The exact mean over all grids. By symmetry every band and stack has the top band's mean.
fn mean_rectangles() -> f64 {
    let mean = |bands: &[BandPerms]| {
        bands.iter().map(rectangles_in).sum::<u64>() as f64 / bands.len() as f64
    };
    POSITIONS as f64 * numbering::classes().map(|(share, bands)| share * mean(bands)).sum::<f64>()
}

/// Approximates each class's error as normal, or as a plain miss where the class is too rare.
fn expected_distance(shares: &[f64], boards: f64) -> f64 {
    let variance = |share: &f64| share * (1.0 - share) / boards;
    let half_error = |share: &f64| (variance(share) / (2.0 * PI)).sqrt().min(*share);
    let spread = ((1.0 - 2.0 / PI) * shares.iter().map(variance).sum::<f64>()).sqrt() / 2.0;
    (shares.iter().map(half_error).sum::<f64>() + LARGEST_OF_SIX * spread).min(1.0)
}

/// Pearson's chi-square, turned into a standard normal variable by Wilson and Hilferty's cube root.
fn chi_square_z(counts: &[u64; CLASSES], shares: &[f64]) -> f64 {
    let boards = counts.iter().sum::<u64>() as f64;
    let mut classes: Vec<(f64, f64)> =
        shares.iter().zip(counts).map(|(share, &count)| (share * boards, count as f64)).collect();
    classes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut chi_square, mut freedom) = (0.0, -1.0_f64);
    let (mut expected, mut observed) = (0.0, 0.0);
    for class in classes {
        expected += class.0;
        observed += class.1;
        if expected >= SMALLEST_EXPECTED {
            chi_square += (observed - expected).powi(2) / expected;
            freedom += 1.0;
            expected = 0.0;
            observed = 0.0;
        }
    }
    let variance = 2.0 / (9.0 * freedom);
    ((chi_square / freedom).cbrt() - (1.0 - variance)) / variance.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::generator::{Generator, Method};
    use crate::testing::symmetric_grids;

    /// The definition: two rows and two columns, in just two boxes, holding two digits.
    fn rectangles_by_definition(grid: &Grid) -> u64 {
        let pairs = || (0..9).flat_map(|a| (a + 1..9).map(move |b| (a, b)));
        let corners = pairs().flat_map(|rows| pairs().map(move |columns| (rows, columns)));
        let cell = |row: usize, column: usize| grid.rows()[row][column];
        corners
            .filter(|((top, bottom), (left, right))| {
                (top / 3 == bottom / 3) != (left / 3 == right / 3)
            })
            .filter(|&((top, bottom), (left, right))| {
                cell(top, left) == cell(bottom, right) && cell(top, right) == cell(bottom, left)
            })
            .count() as u64
    }

    #[test]
    fn rectangles_are_counted_as_defined() {
        for grid in
            Generator::new(12).count(2_000).grids().unwrap().iter().chain(&symmetric_grids())
        {
            assert_eq!(Tally::of(&[*grid]).rectangles, rectangles_by_definition(grid));
        }
    }

    #[test]
    fn a_tally_of_many_grids_is_the_sum_of_each_alone() {
        let grids = Generator::new(12).count(1_001).grids().unwrap();
        assert_eq!(
            Tally::of(&grids).rectangles,
            grids.iter().map(rectangles_by_definition).sum::<u64>()
        );
    }

    #[test]
    fn the_chi_square_tail_matches_the_tables() {
        // With 43 degrees of freedom, 77.42 is passed one time in a thousand, as is z = 3.09.
        let mut counts = [100_000; CLASSES];
        let gap = (77.42_f64 * 100_000.0 / 2.0).sqrt().round() as u64;
        counts[0] = 100_000 + gap;
        counts[1] = 100_000 - gap;
        let z = chi_square_z(&counts, &[1.0 / CLASSES as f64; CLASSES]);
        assert!((z - 3.09).abs() < 0.02, "{z}");
    }

    #[test]
    fn each_band_and_stack_alone_accepts_uniform_boards_and_rejects_the_backtrackers() {
        let shares: Vec<f64> = numbering::classes().map(|(share, _)| share).collect();
        let scores = |method| {
            let grids = Generator::new(13).method(method).count(500_000).grids().unwrap();
            Tally::of(&grids).classes.map(|counts| chi_square_z(&counts, &shares))
        };
        let (uniform, backtrack) = (scores(Method::Uniform), scores(Method::Backtrack));
        assert!(uniform.iter().all(|z| z.abs() < 3.5), "{uniform:?}");
        assert!(backtrack.iter().all(|&z| z > ONE_IN_A_MILLION), "{backtrack:?}");
    }
}
