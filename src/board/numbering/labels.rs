//! Numbers the 9! relabellings, in lexicographic order.

use crate::board::perm::Perm;

/// How many relabellings there are.
pub(crate) const RELABELLINGS: u32 = 362_880;

/// The number of orders of the last six digits.
const TAILS: u32 = 720;

fn nth(mut number: u32) -> Perm {
    let mut unused: [usize; 9] = std::array::from_fn(|digit| digit);
    let mut place = RELABELLINGS;
    Perm::from_fn(|item| {
        place /= 9 - item as u32;
        unused[item..=item + (number / place) as usize].rotate_right(1);
        number %= place;
        unused[item]
    })
}

pub(super) fn number_of(labels: Perm) -> u32 {
    (0..9).fold(0, |number, item| {
        let smaller_later = (item..9).filter(|&later| labels.at(later) < labels.at(item)).count();
        number * (9 - item as u32) + smaller_later as u32
    })
}

/// Every relabelling, as the product of two from short lists.
pub(crate) struct Labels {
    heads: Vec<Perm>,
    tails: Vec<Perm>,
    /// For each digit, the relabelling that exchanges it with 0.
    pub(super) swaps: [Perm; 9],
}

impl Labels {
    pub(crate) fn new() -> Self {
        let swap = |digit| Perm::from_fn(|d| if d == 0 || d == digit { d ^ digit } else { d });
        Self {
            heads: (0..RELABELLINGS).step_by(TAILS as usize).map(nth).collect(),
            tails: (0..TAILS).map(nth).collect(),
            swaps: std::array::from_fn(swap),
        }
    }

    /// The relabelling with this number is the first of these after the second.
    #[inline(always)]
    pub(crate) fn factors(&self, number: u32) -> (Perm, Perm) {
        (self.heads[(number / TAILS) as usize], self.tails[(number % TAILS) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_relabelling_has_its_own_number() {
        let labels = Labels::new();
        for number in 0..RELABELLINGS {
            let (head, tail) = labels.factors(number);
            assert_eq!(head.after(tail), nth(number));
            assert_eq!(number_of(nth(number)), number);
        }
    }
}
