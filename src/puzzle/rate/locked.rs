//! Pointing and claiming, by arithmetic on one digit's set of places.
//!
//! A *segment* is the three cells that a line has in a box. Both rules find a segment that is the
//! digit's only one in one of those two houses, and clear the two other segments of the other.

use crate::puzzle::cell_set::CellSet;

/// The three cells of a segment, or the three segments of a house. Each is known by its first cell.
#[derive(Clone, Copy)]
struct Triple {
    /// From one to the next, in cells.
    step: u32,
    /// Where every such triple starts.
    starts: CellSet,
}

/// The segments of the rows, or of the columns.
#[derive(Clone, Copy)]
pub(super) struct Segments {
    cells: Triple,
    in_line: Triple,
    in_box: Triple,
}

pub(super) const OF_ROWS: Segments = Segments::new(1, 9);
pub(super) const OF_COLUMNS: Segments = Segments::new(9, 1);

impl Segments {
    /// `along` is from one cell of a line to the next, and `across` from one line to the next.
    const fn new(along: u32, across: u32) -> Self {
        let corners = thrice(thrice(1, 3 * along), 3 * across);
        Self {
            cells: Triple { step: along, starts: thrice(corners, across) },
            in_line: Triple { step: 3 * along, starts: thrice(thrice(1, across), 3 * across) },
            in_box: Triple { step: across, starts: corners },
        }
    }

    /// The places that pointing rules out.
    #[inline(always)]
    pub(super) fn pointed_at(self, places: CellSet) -> CellSet {
        self.ruled_out(places, self.in_box, self.in_line)
    }

    /// The places that claiming rules out.
    #[inline(always)]
    pub(super) fn claimed_from(self, places: CellSet) -> CellSet {
        self.ruled_out(places, self.in_line, self.in_box)
    }

    /// A segment that is alone in its `locking` house clears the rest of its `cleared` one.
    #[inline(always)]
    fn ruled_out(self, places: CellSet, locking: Triple, cleared: Triple) -> CellSet {
        let open = self.cells.any(places);
        let locked = open & !locking.spread(locking.several(open));
        places & self.cells.spread(cleared.spread(cleared.any(locked)) & !locked)
    }
}

impl Triple {
    /// The starts of the triples that have a member in the set.
    #[inline(always)]
    fn any(self, set: CellSet) -> CellSet {
        (set | set >> self.step | set >> (2 * self.step)) & self.starts
    }

    /// The same for two members or three.
    #[inline(always)]
    fn several(self, set: CellSet) -> CellSet {
        let (second, third) = (set >> self.step, set >> (2 * self.step));
        (set & second | (set | second) & third) & self.starts
    }

    /// From starts to whole triples.
    #[inline(always)]
    fn spread(self, starts: CellSet) -> CellSet {
        thrice(starts, self.step)
    }
}

#[inline(always)]
const fn thrice(cells: CellSet, step: u32) -> CellSet {
    cells | cells << step | cells << (2 * step)
}
