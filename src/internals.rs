//! What this crate's own tool and benchmarks need beyond the interface. No release promises it.

pub use crate::count::{SUFFIXES, parse_count, spelled_span};
pub use crate::error::Bytes;
use crate::generate::backtrack::Backtracker;
use crate::generate::maker::BoardMaker;
use crate::generate::uniform::Uniform;
use crate::parallel::dedup::{ByShard, FirstSeen, Size};
pub use crate::platform::files::length_on_disk;
pub use crate::platform::memory::note_one_arena;
pub use crate::puzzle::dig::limits::MOST_HARDNESS;
use crate::puzzle::dig::{Digger, Recipe};
pub use crate::read::without_empty_parts;
pub use crate::spelling::Spelled;
pub use crate::write::formats::Extension;
use crate::write::formats::LineEnd;
pub use crate::write::layout::Subject;
use crate::{
    Column, Difficulty, Distinct, Error, Format, Generator, Grid, Method, Puzzle, PuzzleFormat,
    Rating, Symmetry,
};

/// How many boards a worker takes at a time.
pub const BATCH_BOARDS: usize = crate::generate::plan::BATCH_BOARDS as usize;

/// Fails if a run is known not to fit beside a file of this many bytes that is kept in memory.
pub fn check_room_beside(generator: &Generator, bytes: u128) -> Result<(), Error> {
    let needed =
        generator.plan(None)?.memory().saturating_add(bytes.try_into().unwrap_or(u64::MAX));
    crate::platform::memory::ensure_unused(needed)
}

/// The columns that a format has unless others are chosen.
pub fn usual_columns(format: PuzzleFormat, subject: Subject) -> Vec<Column> {
    format.usual_columns(subject)
}

/// A method's candidates, with no set behind them.
pub struct Candidates(Box<dyn BoardMaker>);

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

/// Formats grids into a buffer that can be used again. The format must give each the same size.
pub fn encode(format: Format, grids: &[Grid], bytes: &mut Vec<u8>) {
    let boards = format.definition().boards.expect("its boards have a fixed size");
    bytes.resize(grids.len() * (boards.length)(LineEnd::Lf), 0);
    (boards.fill)(crate::platform::simd::best_level(), grids, LineEnd::Lf, bytes);
}

/// How many attempts each grid takes to give its puzzle, up to `most`, however rare that is.
pub fn attempts(
    grids: &[Grid],
    clues: Option<u8>,
    symmetry: Symmetry,
    difficulty: Option<Difficulty>,
    rating: Option<Rating>,
    most: u32,
) -> Vec<u32> {
    let rating = rating.map(|rating| rating..=rating);
    let recipe = Recipe { symmetry, difficulty, rating, ..Recipe::default() };
    let mut digger = Digger::unchecked(0, &recipe, clues.into_iter().collect());
    digger.most_attempts = most;
    digger.dig(grids).iter().map(|dug| dug.attempts).collect()
}

/// How many digs each grid takes to climb to this hardness.
pub fn digs(grids: &[Grid], hardness: u32) -> Vec<u32> {
    let digger = Digger::unchecked(
        0,
        &Recipe { min_hardness: Some(hardness), ..Recipe::default() },
        Vec::new(),
    );
    digger.dig(grids).iter().map(|dug| dug.attempts).collect()
}

/// The rating of a puzzle that is known to have one solution.
pub fn rate(puzzle: &Puzzle) -> Rating {
    crate::puzzle::rate::rate(puzzle)
}

/// A grid's number of rectangles, each of which needs a clue.
pub fn rectangles(grid: &Grid) -> u64 {
    crate::verify::rectangles(grid)
}
