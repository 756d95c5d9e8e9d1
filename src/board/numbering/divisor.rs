//! Division by a number that is known ahead, as a multiplication. Older CPUs divide very slowly.

#[derive(Clone, Copy)]
pub(super) struct Divisor {
    divisor: u64,
    /// 2^64 over the divisor, rounded down, so that a quotient is at most one too small.
    reciprocal: u64,
}

impl Divisor {
    pub(super) fn new(divisor: u64) -> Self {
        Self { divisor, reciprocal: u64::MAX / divisor }
    }

    pub(super) fn get(self) -> u64 {
        self.divisor
    }

    /// The quotient and the remainder.
    #[inline(always)]
    pub(super) fn divide(self, number: u64) -> (u64, u64) {
        let quotient = ((u128::from(number) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = number - quotient * self.divisor;
        (quotient + u64::from(rest >= self.divisor), rest.min(rest.wrapping_sub(self.divisor)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn it_equals_plain_division_at_and_around_multiples() {
        let mut rng = TestRng::new(17);
        for _ in 0..100_000 {
            let divisor = 1 + (rng.word() >> (33 + rng.below(31)));
            let multiple = (1 + (rng.word() >> (33 + rng.below(31)))) * divisor;
            for number in [0, multiple - 1, multiple, rng.word()] {
                assert_eq!(
                    Divisor::new(divisor).divide(number),
                    (number / divisor, number % divisor)
                );
            }
        }
    }
}
