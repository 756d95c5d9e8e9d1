//! Keeps every board and where it came from, so that a position in the set can be turned back into
//! both. A file cannot be asked again, as a generator can.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use super::batch::BATCH_ENTRIES;
use crate::board::grid::Grid;
use crate::error::Error;
use crate::format::read::{Location, Place};
use crate::parallel::dedup::Position;
use crate::platform::memory;

/// The memory that one board takes here.
pub(super) const BOARD_BYTES: u64 = (size_of::<Packed>() + size_of::<Place>()) as u64;

/// The first 40 cells in the low halves of bytes, and the next 40 in the high halves. The rules
/// give the last.
type Packed = [u8; 40];

/// One for each batch, by its first position.
#[derive(Default)]
pub(super) struct BoardStore(RwLock<BTreeMap<Position, StoredBatch>>);

struct StoredBatch {
    name: Arc<str>,
    boards: Vec<(Packed, Place)>,
}

impl BoardStore {
    pub(super) fn add(
        &self,
        first: Position,
        name: &Arc<str>,
        grids: &[Grid],
        starts: &[Place],
    ) -> Result<(), Error> {
        let mut boards = Vec::new();
        memory::reserve(&mut boards, grids.len())?;
        boards.extend(grids.iter().map(pack).zip(starts.iter().copied()));
        let mut board_store = self.0.write().unwrap_or_else(PoisonError::into_inner);
        board_store.insert(first, StoredBatch { name: name.clone(), boards });
        Ok(())
    }

    pub(super) fn grid(&self, position: Position) -> Grid {
        self.with(position, |_, (board, _)| unpack(board))
    }

    pub(super) fn location(&self, position: Position) -> Location {
        self.with(position, |name, &(_, place)| Location { name: name.into(), place })
    }

    fn with<T>(&self, position: Position, look: impl FnOnce(&str, &(Packed, Place)) -> T) -> T {
        let index = position % BATCH_ENTRIES as Position;
        let stored = &self.0.read().unwrap_or_else(PoisonError::into_inner)[&(position - index)];
        look(&stored.name, &stored.boards[index as usize])
    }
}

fn pack(grid: &Grid) -> Packed {
    std::array::from_fn(|cell| grid.cells()[cell] | grid.cells()[40 + cell] << 4)
}

fn unpack(packed: &Packed) -> Grid {
    const ROW_SUM: u8 = 45;
    let mut cells = [0; 81];
    for (cell, pair) in packed.iter().enumerate() {
        (cells[cell], cells[40 + cell]) = (pair & 15, pair >> 4);
    }
    cells[80] = ROW_SUM - cells[72..80].iter().sum::<u8>();
    Grid::from_solved(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn packing_loses_nothing() {
        let mut rng = TestRng::new(11);
        for grid in (0..1_000).map(|_| rng.equivalent(&Grid::SMALLEST)) {
            assert_eq!(unpack(&pack(&grid)), grid);
        }
    }
}
