//! The second solutions that earlier digs of a grid have found, as the cells in which they differ.
//!
//! One that misses all the clues is a second solution again, and finding it here takes a twentieth
//! of a search. Any digs give the same puzzles without it.

use crate::puzzle::cell_set::{Bands, cells_in, from_bands};

/// A rival that differs in no more cells is worth keeping for each of them.
const SMALL: u32 = 12;

/// The sets that are compared at once.
const BLOCK: usize = 16;

/// For each cell. Past that, the newest takes the place of the oldest.
const MOST_SETS: usize = 256;

/// For each cell, the sets that hold it. It is empty until there is one.
#[derive(Default)]
pub(super) struct Rivals(Vec<Sets>);

#[derive(Clone, Default)]
struct Sets {
    /// Band by band. An unused place holds every cell.
    blocks: Vec<[[u32; BLOCK]; 3]>,
    added: usize,
}

impl Rivals {
    /// A large set only comes up again if the next digs have nearly the same clues. Then it is kept
    /// for the cell that was tested.
    pub(super) fn add(&mut self, differences: Bands, tested: Option<usize>) {
        let cells = from_bands(differences);
        let cells =
            if cells.count_ones() <= SMALL { cells } else { tested.map_or(0, |cell| 1 << cell) };
        self.0.resize(81, Sets::default());
        for cell in cells_in(cells) {
            let Sets { blocks, added } = &mut self.0[cell];
            let at = *added % MOST_SETS;
            if at / BLOCK == blocks.len() {
                blocks.push([[u32::MAX; BLOCK]; 3]);
            }
            (0..3).for_each(|band| blocks[at / BLOCK][band][at % BLOCK] = differences[band]);
            *added += 1;
        }
    }

    /// Whether one that differs in this cell misses every clue.
    #[inline(always)]
    pub(super) fn has_one(&self, cell: usize, clues: Bands) -> bool {
        let Some(sets) = self.0.get(cell) else { return false };
        let mut fewest = [u32::MAX; BLOCK];
        for [top, middle, bottom] in &sets.blocks {
            for at in 0..BLOCK {
                fewest[at] = fewest[at]
                    .min(top[at] & clues[0] | middle[at] & clues[1] | bottom[at] & clues[2]);
            }
        }
        fewest.into_iter().fold(u32::MAX, u32::min) == 0
    }
}
