//! The reader and the verifier, through the library.

mod damage;
mod edges;
mod faults;
mod layouts;
mod limits;
mod npy;
mod pairs;
mod pauses;
mod properties;
mod records;
mod verifier;

use sudoku_mill::{Generator, Grid, Reader};

fn grids(count: u64) -> Vec<Grid> {
    Generator::new(99).count(count).grids().unwrap()
}

/// Some items, written out with a separator between them.
fn join<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

/// A line for each row, with a separator between cells.
fn nine_lines(grid: &Grid, separator: &str) -> String {
    grid.rows().map(|row| join(row, separator) + "\n").concat()
}

/// The solved boards, and a message for everything else.
fn read(bytes: impl AsRef<[u8]>) -> (Vec<Grid>, Vec<String>) {
    let (mut grids, mut faults) = (Vec::new(), Vec::new());
    for item in Reader::new(bytes.as_ref()) {
        match item.map(|entry| (entry.place, entry.board)) {
            Ok((_, Ok(grid))) => grids.push(grid),
            Ok((place, Err(fault))) => faults.push(format!("{place}: {fault}")),
            Err(error) => faults.push(error.to_string()),
        }
    }
    (grids, faults)
}

#[track_caller]
fn assert_reads(bytes: impl AsRef<[u8]>, grids: &[Grid], faults: &[&str]) {
    let (read_grids, read_faults) = read(&bytes);
    let start = String::from_utf8_lossy(&bytes.as_ref()[..bytes.as_ref().len().min(1_500)]);
    assert_eq!(read_faults, faults, "in\n{start}");
    assert_eq!(read_grids, grids, "in\n{start}");
}
