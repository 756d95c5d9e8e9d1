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

    /// The quotient and the remainder.
    #[inline(always)]
    pub(super) fn divide(self, number: u64) -> (u64, u64) {
        let quotient = ((u128::from(number) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = number - quotient * self.divisor;
        (quotient + u64::from(rest >= self.divisor), rest.min(rest.wrapping_sub(self.divisor)))
    }
}

/// The same for numbers of 32 bits, which leave room for a reciprocal that is exact.
#[derive(Clone, Copy)]
pub(super) struct ShortDivisor {
    divisor: u32,
    /// 2^63 over the divisor, rounded up.
    reciprocal: u64,
}

impl ShortDivisor {
    /// The divisor must be below 2^31.
    pub(super) fn new(divisor: u32) -> Self {
        Self { divisor, reciprocal: (1_u64 << 63).div_ceil(divisor.into()) }
    }

    pub(super) fn get(self) -> u32 {
        self.divisor
    }

    #[inline(always)]
    pub(super) fn divide(self, number: u32) -> (u32, u32) {
        let quotient = ((2 * u128::from(number) * u128::from(self.reciprocal)) >> 64) as u32;
        (quotient, number - quotient * self.divisor)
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
                let (number, divisor) = (number as u32, divisor as u32);
                assert_eq!(
                    ShortDivisor::new(divisor).divide(number),
                    (number / divisor, number % divisor)
                );
            }
        }
    }
}
