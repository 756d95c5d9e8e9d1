//! The groups of flags that several commands take.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use sudoku_mill::internals::{self, Subject};
use sudoku_mill::{
    Blank, Column, Difficulty, Distinct, Error, Generator, Method, PuzzleFormat, PuzzleGenerator,
    PuzzleLayout, Rating, Split,
};

use super::choice::Choice;
use super::numbers;
use crate::cli::messages::failure::Failure;
use crate::cli::output::manifest::Manifest;

/// What `--help` groups the flags under.
pub mod headings {
    pub const BOARDS: &str = "Boards";
    pub const PUZZLES: &str = "Puzzles";
    pub const COPIES: &str = "Copies";
    pub const INPUT: &str = "Input";
    pub const CHECKS: &str = "Checks";
    pub const OUTPUT: &str = "Output";
    pub const RUNNING: &str = "Running";
}

/// The flags that change how a command runs, and never its result.
#[derive(clap::Args)]
pub struct Running {
    /// Workers, from 1 to 1024 [default: the cores]
    ///
    /// One that would get no work is not started: the main job starts at most one for each 4,096
    /// boards, and a command that reads files at most 64.
    #[arg(short = 'j', long, value_name = "T", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::threads, help_heading = headings::RUNNING)]
    pub threads: Option<usize>,
    /// Show no progress bar and no summary
    ///
    /// Errors and faults are still shown, and so are fields with boards that were not read.
    #[arg(short, long, help_heading = headings::RUNNING)]
    pub quiet: bool,
}

/// How a seed's boards are found and told apart.
#[derive(clap::Args, Clone, Copy)]
pub struct Search {
    /// How boards are found
    #[arg(long, value_name = "M", default_value_t, value_parser = Method::parser())]
    pub method: Method,
    /// Which boards count as repeats, and are dropped
    ///
    /// Of two repeats the earlier is kept. Finding them takes a set of 6 to 15 bytes a board, unless
    /// the method is uniform and this is exact.
    #[arg(long, value_name = "D", hide_short_help = true)]
    #[arg(default_value_t, value_parser = Distinct::parser())]
    pub distinct: Distinct,
}

impl Search {
    pub fn generator(self, seed: u64) -> Generator {
        Generator::new(seed).method(self.method).distinct(self.distinct)
    }

    /// Says why a run with this search failed.
    pub fn explain(self, cause: Error) -> Failure {
        let memory_advice = match (self.method, self.distinct) {
            (Method::Uniform, Distinct::Exact) => "ask for fewer threads with -j",
            (_, Distinct::Exact) => "use --method uniform, which needs little memory at any count",
            _ => {
                "ask for fewer boards, or use --method uniform --distinct exact, which needs no set"
            }
        };
        Failure::running(cause, memory_advice)
    }
}

#[derive(clap::Args)]
pub struct Seed {
    /// The same seed gives the same bytes [default: random]
    ///
    /// It is from 0 to 2^64 - 1. The summary shows the one that was used.
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(0..=u64::MAX))]
    seed: Option<u64>,
}

impl Seed {
    /// The one that was given, or else one from the system.
    pub fn get(&self) -> Result<u64, Failure> {
        self.seed.map_or_else(getrandom::u64, Ok).map_err(Failure::NoSeed)
    }
}

/// Which puzzles are dug.
#[derive(clap::Args)]
pub struct Digging {
    /// So many clues, or A-B [default: minimal puzzles]
    #[arg(long, value_name = "N", value_parser = numbers::clues, allow_hyphen_values = true)]
    #[arg(long_help = CLUES, help_heading = headings::PUZZLES)]
    pub clues: Option<RangeInclusive<u8>>,
    /// easy, medium, hard or expert, or several in turn
    ///
    /// Each board gives its first puzzle at its level. In a list such as easy,hard,hard the boards take
    /// turns, so a level named twice gets two shares.
    #[arg(long, value_name = "L", value_delimiter = ',', value_parser = Difficulty::parser())]
    #[arg(help_heading = headings::PUZZLES)]
    pub difficulty: Vec<Difficulty>,
    /// A rating on Sudoku Explainer's scale, or A-B
    #[arg(long, value_name = "R", value_parser = numbers::ratings, allow_hyphen_values = true)]
    #[arg(long_help = RATINGS, help_heading = headings::PUZZLES)]
    pub rating: Option<RangeInclusive<Rating>>,
    /// Climb to at least this hardness, from 1 to 120
    ///
    /// The puzzles are minimal and expert, with no symmetry. A board whose usual puzzle is hard enough
    /// keeps it. As a last guard, 1,000,000 digs on one board end the run.
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(1..=internals::MOST_HARDNESS), help_heading = headings::PUZZLES)]
    pub min_hardness: Option<u32>,
}

const CLUES: &str = "\
So many clues, or A-B [default: minimal puzzles]

From a range, each puzzle draws its own number. In a minimal puzzle no clue can go, with its images \
under the symmetry; those come at every level. Any count but these is refused:

level         none   rotate180  mirror, flip  rotate90 (4k, 4k+1)
any           21-80  26-80      28-80         32-80
easy          24-80  28-80      30-80         32-80
medium        24-40  28-40      30-40
hard, expert  24-36  28-36      30-36

As a last guard, 10,000,000 failed attempts on one board end the run.";

const RATINGS: &str = "\
A rating on Sudoku Explainer's scale, or A-B

Each board gives its first puzzle whose full_rating is in the range. A puzzle's rating is that of the \
hardest technique that it needs:

1.0-1.5  hidden single         4.2, 4.4  XY-wing, XYZ-wing
1.7-2.5  direct locked, sets   4.5-5.3   unique rectangle or loop
2.3      naked single          5.0, 5.4  naked quad, hidden quad
2.6      pointing              5.2       jellyfish
2.8      claiming              5.6-6.2   bivalue universal grave
3.0      naked pair            6.2, 7.5  aligned pair, triplet
3.2      X-wing                from 6.5  chain or cycle
3.4      hidden pair           from 7.5  Nishio
3.6      naked triple          from 8.0  static branches
3.8      swordfish             from 8.5  dynamic branches
4.0      hidden triple         from 9.0  with nested techniques

A range that starts above 9.0, or is too rare for the clues and the symmetry, is refused with the \
nearest that works. With --clues, the fewest are those of the level easy.";

impl Digging {
    pub fn generator(&self, boards: Generator) -> PuzzleGenerator {
        PuzzleGenerator::new(boards)
            .clues(self.clues.clone())
            .difficulties(self.difficulty.clone())
            .rating(self.rating.clone())
            .min_hardness(self.min_hardness)
    }
}

/// The flags of a command that writes a seeded dataset.
#[derive(clap::Args)]
#[command(next_help_heading = headings::BOARDS)]
pub struct Dataset {
    /// How many: 1000000, 1_000_000, 1,000,000, 1e6 or 1M
    #[arg(short, long, value_name = "N", required_unless_present = "split", display_order = 0)]
    #[arg(value_parser = numbers::count, allow_hyphen_values = true)]
    pub count: Option<u64>,
    #[command(flatten)]
    pub seed: Seed,
    /// Leave out the first K boards of the seed's sequence
    ///
    /// It needs --seed. Where a set finds repeats, they are still made and take memory. Skip plus
    /// count may reach 10^18, or 2^36 with a set, or 5,472,730,538 with --distinct symmetry.
    #[arg(long, value_name = "K", requires = "seed", hide_short_help = true)]
    #[arg(value_parser = numbers::count, allow_negative_numbers = true)]
    pub skip: Option<u64>,
    #[command(flatten)]
    pub search: Search,
    /// Put this digit in every solved board's top-left cell
    #[arg(long, value_name = "D", allow_negative_numbers = true, hide_short_help = true)]
    #[arg(value_parser = numbers::within(1..=9_u8))]
    pub first_digit: Option<u8>,
    #[command(flatten)]
    pub writing: Writing,
    /// Start even if memory or disk seems too small
    ///
    /// The estimates are wrong with swap or a compressing file system. Under cgroup v1, the kernel's
    /// caches of names count as used.
    #[arg(long, hide_short_help = true, help_heading = headings::RUNNING)]
    pub force: bool,
    #[command(flatten)]
    pub running: Running,
}

/// Which fields of an input are which.
#[derive(clap::Args, Clone, Default)]
pub struct Reading {
    /// The field with the puzzles: a name, path or number
    ///
    /// It is a header's name, a JSON path such as metadata.puzzle, or a column's number from 1.
    #[arg(long, value_name = "NAME", hide_short_help = true, help_heading = headings::INPUT)]
    pub puzzle_column: Option<String>,
    /// The same for the solutions
    #[arg(long, value_name = "NAME", hide_short_help = true, help_heading = headings::INPUT)]
    pub solution_column: Option<String>,
}

const SPLIT: &str = "\
Parts: train=80,valid=10,test=10

Each part gets a file, with its name in place of {split} in -o. Missing folders are made. A record's \
part depends on its solution, in any disguise. The known names, in any letter case, are train or \
training; valid, val, validation or dev; and test or testing.

Boards and puzzles: the numbers are counts, as in train=1M,test=10k, or shares of --count. Each known \
name has a fixed home among all grids: 80%, 10% and 10% of them. So no such training set shares a grid \
with any such test set. One part can be made alone, to any -o, as in --split test -c 1000. --skip then \
counts that part's records, and has to make them.

solve and augment place every record, so there the homes are as wide as the shares. A training set and \
a test set are apart if their two shares come to at most the whole. An old part of a known name that \
the run would leave beside the new ones is refused.

Other names, such as fold1, cannot be mixed with known ones. Their parts only agree between runs with \
the same shares.";

/// The flags of every command that writes files.
#[derive(clap::Args)]
pub struct Writing {
    /// Parts: train=80,valid=10,test=10
    #[arg(long, value_name = "LIST", long_help = SPLIT, help_heading = headings::OUTPUT, display_order = 100)]
    pub split: Option<Split>,
    /// Also write JSON with the output's SHA-256 and the arguments that rebuild it
    ///
    /// It has a key for each setting, and version, count, bytes, sha256, seconds and args. A compressed
    /// file also has unpacked_bytes and unpacked_sha256, which args rebuild with -o -. With --split, parts
    /// lists the files with their counts and digests. solve and augment list their inputs.
    #[arg(long, value_name = "PATH", hide_short_help = true, help_heading = headings::OUTPUT, display_order = 101)]
    pub manifest: Option<PathBuf>,
    /// End lines with CR LF, as Windows does
    #[arg(long, hide_short_help = true, help_heading = headings::OUTPUT, display_order = 102)]
    pub crlf: bool,
    /// Have new files and their names on the disk before reporting success
    ///
    /// A file that replaces another, or that has a manifest, is always on the disk before it takes its
    /// name.
    #[arg(long, hide_short_help = true, help_heading = headings::OUTPUT, display_order = 103)]
    pub sync: bool,
}

/// How puzzles are written.
#[derive(clap::Args)]
#[command(next_help_heading = headings::OUTPUT)]
pub struct Details {
    /// The format, whatever the extension [default: csv; for solve, line]
    #[arg(long, value_name = "F", value_parser = PuzzleFormat::parser())]
    pub format: Option<PuzzleFormat>,
    /// The columns, such as id,puzzle,rating
    ///
    /// The default is puzzle,solution, and for solve solution_count too. An array can have
    /// puzzle,solution,order.
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Column::parser())]
    pub columns: Option<Vec<Column>>,
    /// The character for an empty cell in text
    #[arg(long, value_name = "C", default_value = ".", value_parser = Blank::parser(), hide_short_help = true)]
    pub blank: Blank,
    /// Write csv or tsv without its header
    #[arg(long, hide_short_help = true)]
    pub no_header: bool,
}

impl Details {
    pub fn layout(&self, format: PuzzleFormat) -> PuzzleLayout {
        let layout = PuzzleLayout::new(format).blank(self.blank).header(!self.no_header);
        self.columns.clone().into_iter().fold(layout, PuzzleLayout::columns)
    }

    pub fn describe(&self, format: PuzzleFormat, subject: Subject, manifest: &mut Manifest) {
        let usual = format.has_columns().then(|| internals::usual_columns(format, subject));
        manifest.text("format", Some(format));
        manifest.list("columns", &self.columns.clone().or(usual).unwrap_or_default());
        manifest.text("blank", Some(self.blank));
        manifest.switch("no_header", self.no_header);
    }
}
