//! The search, one board at a time. This is the definition: [`super::lanes`] must match it.

use std::array;

use super::PURE_BAND_ODDS;
use super::dice::{BoardRng, Die, Seeder, Stream, shuffle};
use crate::board::digits::{ALL, Digits, STANDARD, Split, singles};
use crate::board::grid::Grid;
use crate::board::perm::reorder;

/// A row, with each cell's digit as a set of one.
type Row = [Digits; 9];

/// For each column, a set of digits.
type Columns = [Digits; 9];

pub(super) fn search(seeder: Seeder, position: u64) -> Grid {
    let main = &mut BoardRng::new(seeder, position, Stream::Main);
    let top = top_band(main);
    let above = union(&top);

    let rng = &mut BoardRng::new(seeder, position, Stream::MiddleBand);
    let ways = loop {
        if let Some(ways) = try_middle_band(rng, &above) {
            break ways;
        }
    };

    let rng = &mut BoardRng::new(seeder, position, Stream::SeventhRow);
    let (middle, free, seventh) = loop {
        let [coins, die] = rng.dice();
        let middle = settle(&ways, coins);
        let taken = union(&middle);
        let free = array::from_fn(|column| ALL ^ above[column] ^ taken[column]);
        if let Some(seventh) = try_row(&free, die) {
            break (middle, free, seventh);
        }
    };

    let [eighth, ninth] = last_rows(array::from_fn(|column| free[column] ^ seventh[column]), main);
    apply_symmetry([top, middle, [seventh, eighth, ninth]], main)
}

/// For each column, the digits that a band has in it.
fn union(band: &[Row; 3]) -> Columns {
    array::from_fn(|column| band[0][column] | band[1][column] | band[2][column])
}

/// Given the minirows of a band's first box, chooses those of the other two, in one of 56 ways.
fn spread(first: Split, rng: &mut BoardRng) -> [Split; 3] {
    let [mut kind, mut die] = rng.dice();
    let pure = kind.roll(PURE_BAND_ODDS) == 0;
    // Each minirow moves one row up in one box and one row down in the other. Unless the band is
    // pure, one digit of each goes the opposite way.
    let strays = first.map(|minirow| die.pick(minirow).filter(|_| !pure).unwrap_or(0));
    let shifted = |by: usize| -> Split {
        array::from_fn(|row| {
            let (from, other) = ((row + by) % 3, (row + 2 * by) % 3);
            first[from] ^ strays[from] ^ strays[other]
        })
    };
    if kind.roll(2) == 0 {
        [first, shifted(1), shifted(2)]
    } else {
        [first, shifted(2), shifted(1)]
    }
}

/// Any band, uniformly, with its first box in standard order.
fn top_band(rng: &mut BoardRng) -> [Row; 3] {
    let mut band = [[0; 9]; 3];
    let dice = rng.dice::<6>();
    for (stack, minirows) in spread(STANDARD, rng).into_iter().enumerate() {
        for (row, minirow) in minirows.into_iter().enumerate() {
            let mut cells = singles(minirow);
            if stack > 0 {
                shuffle(&mut cells, [dice[3 * (stack - 1) + row]]);
            }
            band[row][3 * stack..][..3].copy_from_slice(&cells);
        }
    }
    band
}

/// Chooses the middle band's minirows. Each fits under the top band in two ways or in none, and
/// none is a dead end. Gives the band with every minirow its first way, then its second.
fn try_middle_band(rng: &mut BoardRng, above: &Columns) -> Option<[[Row; 3]; 2]> {
    let mut digits: Row = array::from_fn(|digit| 1 << digit);
    shuffle(&mut digits, rng.dice::<4>());
    let first_box = array::from_fn(|row| digits[3 * row..][..3].iter().sum());
    let mut ways = [[[0; 9]; 3]; 2];
    for (stack, minirows) in spread(first_box, rng).into_iter().enumerate() {
        for (row, minirow) in minirows.into_iter().enumerate() {
            let mut fits = (0..6)
                .map(|order| reorder(&singles(minirow), order))
                .filter(|cells| (0..3).all(|cell| cells[cell] & above[3 * stack + cell] == 0));
            for band in &mut ways {
                band[row][3 * stack..][..3].copy_from_slice(&fits.next()?);
            }
        }
    }
    Some(ways)
}

/// Lets a coin choose between the two ways of each minirow.
fn settle(ways: &[[Row; 3]; 2], coins: Die) -> [Row; 3] {
    array::from_fn(|row| {
        array::from_fn(|column| ways[usize::from(coins.coin(3 * row + column / 3))][row][column])
    })
}

/// Gives each cell a random digit that is free in its column and new to the row.
fn try_row(free: &Columns, mut die: Die) -> Option<Row> {
    let (mut row, mut unused) = ([0; 9], ALL);
    for column in 0..9 {
        row[column] = die.pick(free[column] & unused)?;
        unused ^= row[column];
    }
    Some(row)
}

/// Every column has two digits left, and every digit two columns, so they form cycles. A coin
/// decides the first cell of a cycle, and that forces the rest.
fn last_rows(pairs: Columns, rng: &mut BoardRng) -> [Row; 2] {
    let [coins, _] = rng.dice();
    let mut eighth = [0; 9];
    let mut cycles = 0;
    while let Some(mut column) = eighth.iter().position(|&cell| cell == 0) {
        let lower = pairs[column] & pairs[column].wrapping_neg();
        eighth[column] = if coins.coin(cycles) { pairs[column] ^ lower } else { lower };
        while let Some(next) = (0..9).find(|&c| eighth[c] == 0 && pairs[c] & eighth[column] != 0) {
            eighth[next] = pairs[next] ^ eighth[column];
            column = next;
        }
        cycles += 1;
    }
    [eighth, array::from_fn(|column| pairs[column] ^ eighth[column])]
}

/// Applies a random symmetry, which leaves no cell or digit special.
fn apply_symmetry(bands: [[Row; 3]; 3], rng: &mut BoardRng) -> Grid {
    let mut shuffled_lines = || {
        let mut groups = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        let [within @ .., across] = rng.dice::<4>();
        groups.iter_mut().zip(within).for_each(|(lines, die)| shuffle(lines, [die]));
        shuffle(&mut groups, [across]);
        groups
    };
    let (rows, columns) = (shuffled_lines(), shuffled_lines());
    let transpose = rng.dice::<2>()[0].coin(0);
    let mut labels = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    shuffle(&mut labels, rng.dice::<4>());
    Grid::from_solved(array::from_fn(|cell| {
        let (row, column) = if transpose { (cell % 9, cell / 9) } else { (cell / 9, cell % 9) };
        let row: &Row = &bands.as_flattened()[rows.as_flattened()[row]];
        labels[row[columns.as_flattened()[column]].trailing_zeros() as usize]
    }))
}
