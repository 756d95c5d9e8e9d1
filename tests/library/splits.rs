//! The rule that gives a grid its part.

use sudoku_mill::{Generator, Method, Split, Verifier};

#[test]
fn the_shares_are_met_and_no_kind_of_grid_is_favoured() {
    const GRIDS: u64 = 400_000;
    let split: Split = "train=80,valid=15,test=5".parse().unwrap();
    let grids = Generator::new(29).method(Method::Uniform).count(GRIDS).grids().unwrap();
    let parts = Vec::from_iter(grids.iter().map(|grid| split.part_of(grid)));
    for (part, share) in [0.8, 0.15, 0.05].into_iter().enumerate() {
        let own = grids.iter().zip(&parts).filter(|(_, own)| **own == part).map(|(grid, _)| *grid);
        let report = Verifier::new().stats(true).verify_boards(own).unwrap();
        let deviation = (GRIDS as f64 * share * (1.0 - share)).sqrt();
        assert!(
            (report.boards as f64 - GRIDS as f64 * share).abs() < 4.0 * deviation,
            "{report:?}"
        );
        assert_eq!(report.stats.unwrap().uniform, Some(true));
    }
}
