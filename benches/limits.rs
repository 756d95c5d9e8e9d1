//! Measures how many attempts a puzzle takes, on the grids that are likeliest to be the worst. The
//! bounds on `--clues`, `--difficulty`, `--rating` and `--min-hardness` rest on this.
//!
//! Usage: `cargo bench --bench limits [-- GRIDS [SYMMETRY:LEVEL:CLUES...]]`, as in `rotate90:hard:36`.
//! A level may be `any`, and clues `minimal`. A mix may also be a climb, as `climb:100` is, or a
//! full rating, as `rating:mirror:8.5:30` is.
//! Without mixes it measures both ends of every bound, and some climbs.

use sudoku_mill::{Difficulty, Generator, Grid, PuzzleGenerator, Symmetry, internals};

const SYMMETRIES: [Symmetry; 5] =
    [Symmetry::None, Symmetry::Rotate180, Symmetry::Mirror, Symmetry::Flip, Symmetry::Rotate90];
const LEVELS: [Option<Difficulty>; 5] = [
    None,
    Some(Difficulty::Easy),
    Some(Difficulty::Medium),
    Some(Difficulty::Hard),
    Some(Difficulty::Expert),
];

const CLIMBS: [u32; 4] = [60, 80, 100, 120];

/// A grid that needs more is shown with this many.
const MOST_ATTEMPTS: u32 = 100_000;

fn main() -> Result<(), sudoku_mill::Error> {
    let args = Vec::from_iter(std::env::args().skip(1).filter(|arg| arg != "--bench"));
    let count = args.first().and_then(|count| count.parse().ok()).unwrap_or(300);
    let asked = args.get(1..).unwrap_or_default();
    let mut all = Generator::new(9).count(1_000_000).grids()?;
    let usual = all[..count].to_vec();
    all.sort_by_cached_key(internals::rectangles);
    let extreme = [&all[..count / 4], &all[all.len() - count..]].concat();

    println!("| mix | mean attempts | most, of the extreme grids |\n|---|--:|--:|");
    for hardness in 1..=160 {
        let name = format!("climb:{hardness}");
        if asked.contains(&name) || asked.is_empty() && CLIMBS.contains(&hardness) {
            report(&name, |grids| internals::digs(grids, hardness), &usual, &extreme);
        }
    }
    for (symmetry, level) in
        SYMMETRIES.into_iter().flat_map(|symmetry| LEVELS.map(|level| (symmetry, level)))
    {
        let generator =
            PuzzleGenerator::new(Generator::new(0)).symmetry(symmetry).difficulty(level);
        let is_allowed = |&clues: &u8| generator.clone().clues(clues..=clues).check().is_ok();
        let ends = [None, (0..81).find(is_allowed), (0..81).rfind(is_allowed)];
        for clues in [None].into_iter().chain((17..81).map(Some)) {
            let name = format!(
                "{symmetry:?}:{}:{}",
                level.map_or("any".into(), |level| level.to_string()),
                clues.map_or("minimal".into(), |clues| clues.to_string())
            );
            let name = name.to_lowercase();
            if if asked.is_empty() { ends.contains(&clues) } else { asked.contains(&name) } {
                let attempts = |grids: &[Grid]| {
                    internals::attempts(grids, clues, symmetry, level, None, MOST_ATTEMPTS)
                };
                report(&name, attempts, &usual, &extreme);
            }
        }
    }
    for name in asked.iter().filter(|name| name.starts_with("rating:")) {
        let [_, symmetry, rating, clues] = Vec::from_iter(name.split(':'))[..] else {
            panic!("{name} is not rating:SYMMETRY:RATING:CLUES")
        };
        let (symmetry, rating, clues) =
            (symmetry.parse()?, Some(rating.parse()?), clues.parse().ok());
        let attempts = |grids: &[Grid]| {
            internals::attempts(grids, clues, symmetry, None, rating, 10 * MOST_ATTEMPTS)
        };
        report(name, attempts, &usual, &extreme);
    }
    Ok(())
}

fn report(name: &str, attempts: impl Fn(&[Grid]) -> Vec<u32>, usual: &[Grid], extreme: &[Grid]) {
    let mean = attempts(usual).into_iter().map(f64::from).sum::<f64>() / usual.len() as f64;
    println!("| {name} | {mean:.1} | {} |", attempts(extreme).into_iter().max().unwrap_or(0));
}
