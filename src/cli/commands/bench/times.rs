//! The times of a job's runs, and how far they can be trusted.

/// Below this many seconds, starting threads and the scheduler's whims outweigh the work.
const SHORTEST_RUN: f64 = 0.02;

/// The error of a median, as a share of it, past which small speed-ups are lost in the noise.
const LARGEST_ERROR: f64 = 0.03;

/// The seconds of each run, in ascending order.
#[derive(Default)]
pub struct Times(Vec<f64>);

impl Times {
    pub fn add(&mut self, seconds: f64) {
        self.0.insert(self.0.partition_point(|&other| other < seconds), seconds);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn median(&self) -> f64 {
        (self.0[(self.0.len() - 1) / 2] + self.0[self.0.len() / 2]) / 2.0
    }

    pub fn range(&self) -> (f64, f64) {
        (self.0[0], self.0[self.0.len() - 1])
    }

    /// The slowest less the fastest, in percent of the median.
    pub fn spread(&self) -> f64 {
        let (fastest, slowest) = self.range();
        100.0 * (slowest - fastest) / self.median()
    }

    pub fn are_too_short(&self) -> bool {
        self.median() < SHORTEST_RUN
    }

    /// A median's error is about the range of the middle half, over the root of the number of runs.
    pub fn are_too_spread(&self) -> bool {
        let (runs, quarter) = (self.0.len(), self.0.len() / 4);
        let error = (self.0[runs - 1 - quarter] - self.0[quarter]) / (runs as f64).sqrt();
        error > LARGEST_ERROR * self.median()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_and_spread_do_not_depend_on_the_order_of_runs() {
        let mut times = Times::default();
        [5.0, 1.0, 2.0].into_iter().for_each(|seconds| times.add(seconds));
        assert_eq!((times.median(), times.spread()), (2.0, 200.0));
        times.add(4.0);
        assert_eq!(times.median(), 3.0);
    }

    #[test]
    fn more_runs_make_up_for_noise_and_one_outlier_does_no_harm() {
        let times = |seconds: &[f64]| {
            let mut times = Times::default();
            seconds.iter().for_each(|&seconds| times.add(seconds));
            times
        };
        assert!(times(&[0.9, 1.0, 1.1]).are_too_spread());
        assert!(!times(&[0.9, 1.0, 1.1].repeat(20)).are_too_spread());
        assert!(!times(&[1.0, 1.0, 1.0, 1.0, 9.0]).are_too_spread());
        assert!(times(&[0.001]).are_too_short() && !times(&[1.0]).are_too_short());
    }
}
