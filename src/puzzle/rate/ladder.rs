//! The ladder of techniques: their names, their ratings, and the order in which they are tried.
//!
//! The fast rater and the steps both climb it. The plain rater has its own, as their oracle.

use super::patterns::{Moves, Stuck};
use crate::spelling::spell;

/// The kind of reasoning in a [`Step`](crate::Step).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// The last empty cell of a row, column or box.
    FullHouse,
    /// A digit's only place in a row, column or box.
    HiddenSingle,
    /// A cell's only digit.
    NakedSingle,
    /// Pointing that leaves a digit one place in another box.
    DirectPointing,
    /// A hidden pair that leaves another digit one place in its house.
    DirectHiddenPair,
    /// The same for a hidden triple.
    DirectHiddenTriple,
    /// A digit's places in a box lie on one line, so the rest of that line cannot have it.
    Pointing,
    /// A digit's places on a line lie in one box, so the rest of that box cannot have it.
    Claiming,
    /// Two cells of a house have just two digits between them.
    NakedPair,
    /// A digit's places in two rows lie in two columns, or the other way round.
    XWing,
    /// Two digits have just two places in a house between them.
    HiddenPair,
    /// Three cells of a house have just three digits between them.
    NakedTriple,
    /// An X-wing with three rows and three columns.
    Swordfish,
    /// Three digits have just three places in a house between them.
    HiddenTriple,
    /// A cell with x and y sees one with x and z, and one with y and z. One of those two is z.
    XyWing,
    /// The same, but the first cell may be z too.
    XyzWing,
    /// A candidate leads by singles to a dead end.
    Contradiction,
    /// Nothing above applies, so the solution's digit is taken on trust.
    Guess,
}

spell!(Technique {
    FullHouse = "full_house",
    HiddenSingle = "hidden_single",
    NakedSingle = "naked_single",
    DirectPointing = "direct_pointing",
    DirectHiddenPair = "direct_hidden_pair",
    DirectHiddenTriple = "direct_hidden_triple",
    Pointing = "pointing",
    Claiming = "claiming",
    NakedPair = "naked_pair",
    XWing = "x_wing",
    HiddenPair = "hidden_pair",
    NakedTriple = "naked_triple",
    Swordfish = "swordfish",
    HiddenTriple = "hidden_triple",
    XyWing = "xy_wing",
    XyzWing = "xyz_wing",
    Contradiction = "contradiction",
    Guess = "guess",
});

/// The ratings of the singles, in tenths.
pub(in crate::puzzle) const FULL_HOUSE: u8 = 10;
pub(in crate::puzzle) const SINGLE_IN_BOX: u8 = 12;
pub(in crate::puzzle) const SINGLE_IN_LINE: u8 = 15;
pub(in crate::puzzle) const NAKED_SINGLE: u8 = 23;

/// A technique that looks for a pattern, and offers each move that it finds to an `M`.
pub(in crate::puzzle) struct Rung<M> {
    pub(in crate::puzzle) technique: Technique,
    pub(in crate::puzzle) tenths: u8,
    pub(in crate::puzzle) find: fn(&Stuck, &mut M),
}

impl<M: Moves> Rung<M> {
    pub(in crate::puzzle) const BELOW_NAKED_SINGLE: [Self; 2] = [
        Self::new(Technique::DirectPointing, 17, Stuck::direct_pointing),
        Self::new(Technique::DirectHiddenPair, 20, Stuck::direct_hidden_set::<2>),
    ];

    /// All but the first remove candidates, and place no digit.
    pub(in crate::puzzle) const ABOVE_NAKED_SINGLE: [Self; 11] = [
        Self::new(Technique::DirectHiddenTriple, 25, Stuck::direct_hidden_set::<3>),
        Self::new(Technique::Pointing, 26, M::pointing),
        Self::new(Technique::Claiming, 28, M::claiming),
        Self::new(Technique::NakedPair, 30, Stuck::naked_set::<2>),
        Self::new(Technique::XWing, 32, Stuck::fish::<2>),
        Self::new(Technique::HiddenPair, 34, Stuck::hidden_set::<2>),
        Self::new(Technique::NakedTriple, 36, Stuck::naked_set::<3>),
        Self::new(Technique::Swordfish, 38, Stuck::fish::<3>),
        Self::new(Technique::HiddenTriple, 40, Stuck::hidden_set::<3>),
        Self::new(Technique::XyWing, 42, Stuck::wing::<2>),
        Self::new(Technique::XyzWing, 44, Stuck::wing::<3>),
    ];

    const fn new(technique: Technique, tenths: u8, find: fn(&Stuck, &mut M)) -> Self {
        Self { technique, tenths, find }
    }
}
