//! What this crate's own tool and benchmarks need beyond the interface. No release promises it.

pub use crate::error::Bytes;
use crate::format::layout::Layout;
use crate::generate::backtrack::Backtracker;
use crate::generate::source::Source;
use crate::generate::uniform::Uniform;
use crate::parallel::dedup::{ByShard, FirstSeen, Size};
pub use crate::platform::memory::tame_allocator;
use crate::{Distinct, Format, Grid, Method};

/// How many boards a worker takes at a time.
pub const BATCH_BOARDS: usize = crate::generate::plan::BATCH_BOARDS as usize;

/// A method's candidates, with no set behind them.
pub struct Candidates(Box<dyn Source>);

impl Candidates {
    /// The candidates for one seed.
    pub fn new(method: Method, seed: u64) -> Self {
        Self(match method {
            Method::Backtrack => Box::new(Backtracker::new(seed, None)),
            Method::Uniform => Box::new(Uniform::new(seed, None, 1)),
        })
    }

    /// One candidate, the plain way.
    pub fn plain(&self, position: u64) -> Grid {
        self.0.grid(position)
    }

    /// Many, the fast way.
    pub fn fill(&self, first: u64, grids: &mut [Grid]) {
        self.0.fill(first, grids);
    }
}

/// Puts grids into a new set, sized for two workers, batch by batch. Gives the number of repeats.
pub fn count_repeats(distinct: Distinct, grids: &[Grid]) -> usize {
    let set = <FirstSeen>::new(distinct, Size::of(grids.len() as u64, 2));
    let (mut by_shard, mut repeats) = (ByShard::default(), Vec::new());
    for (first, batch) in (0..).step_by(BATCH_BOARDS).zip(grids.chunks(BATCH_BOARDS)) {
        let recall = |position| grids[position as usize];
        set.insert(first, batch, recall, &mut by_shard, &mut repeats).expect("the set has room");
    }
    repeats.len()
}

/// Formats grids into a buffer that can be used again.
pub fn encode(format: Format, grids: &[Grid], bytes: &mut Vec<u8>) {
    let layout = Layout { format, crlf: false };
    bytes.resize(grids.len() * layout.board_len(), 0);
    layout.encode(grids, bytes);
}
