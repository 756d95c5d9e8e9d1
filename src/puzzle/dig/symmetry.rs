//! The patterns that a puzzle's clues can have.

/// Cells that come and go together.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Orbit {
    cells: [u8; 4],
    size: u8,
}

impl Orbit {
    #[inline(always)]
    pub(super) fn first(&self) -> usize {
        self.cells[0].into()
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> &[u8] {
        &self.cells[..self.size.into()]
    }
}

/// The move of the board that leaves the pattern of a puzzle's clues as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// No pattern.
    #[default]
    None,
    /// A half turn.
    Rotate180,
    /// A quarter turn.
    Rotate90,
    /// Left to right.
    Mirror,
    /// Top to bottom.
    Flip,
}

crate::spelling::spell!(Symmetry {
    None = "none" => "No pattern",
    Rotate180 = "rotate180" => "The same after a half turn",
    Rotate90 = "rotate90" => "The same after a quarter turn",
    Mirror = "mirror" => "The same left to right",
    Flip = "flip" => "The same top to bottom",
});

impl Symmetry {
    fn image(self, cell: usize) -> usize {
        let (row, column) = (cell / 9, cell % 9);
        match self {
            Self::None => cell,
            Self::Rotate180 => 80 - cell,
            Self::Rotate90 => 9 * column + 8 - row,
            Self::Mirror => 9 * row + 8 - column,
            Self::Flip => 9 * (8 - row) + column,
        }
    }

    /// In the order of their first cells.
    pub(super) fn orbits(self) -> Vec<Orbit> {
        let orbit = |first: usize| {
            let (mut orbit, mut cell) = (Orbit::default(), first);
            while orbit.size == 0 || cell != first {
                orbit.cells[usize::from(orbit.size)] = cell as u8;
                orbit.size += 1;
                cell = self.image(cell);
            }
            orbit.cells().iter().all(|&cell| usize::from(cell) >= first).then_some(orbit)
        };
        (0..81).filter_map(orbit).collect()
    }

    /// Whether some orbits have this many cells between them.
    pub(super) fn allows(self, clues: u8) -> bool {
        self != Self::Rotate90 || clues % 4 < 2
    }
}
