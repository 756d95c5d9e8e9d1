//! Runs a peer crate as a whole process, so that the scripts can time it beside `sudoku-mill`.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};

use sudoku::Sudoku;

const USAGE: &str =
    "usage: peer rumenx-sudoku|sudoku|canonicalized|dig COUNT PATH, or peer solve PUZZLES PATH";

type Boards<'a> = Box<dyn Iterator<Item = [u8; 81]> + 'a>;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [peer, input, path] = args.as_slice() else { return Err(USAGE.into()) };
    let puzzles = if peer == "solve" { fs::read_to_string(input)? } else { String::new() };
    // Our boards cost next to nothing, so jobs that start from them time the crate alone.
    let ours = || -> Result<_, Box<dyn Error>> {
        let grids = sudoku_mill::Generator::new(0).count(input.parse()?).threads(1).grids()?;
        Ok(grids.into_iter().map(|grid| Sudoku::from_bytes(grid.into()).expect("they are digits")))
    };
    let boards: Boards = match peer.as_str() {
        "rumenx-sudoku" => Box::new(std::iter::repeat_with(rumenx).take(input.parse()?)),
        "sudoku" => {
            Box::new((0..input.parse()?).map(|_: u64| Sudoku::generate_solved().to_bytes()))
        }
        "canonicalized" => {
            Box::new(ours()?.map(|grid| grid.canonicalized().expect("it is solved").0.to_bytes()))
        }
        "dig" => Box::new(ours()?.map(|grid| Sudoku::generate_from(grid).to_bytes())),
        "solve" => Box::new(puzzles.lines().map(solve)),
        _ => return Err(USAGE.into()),
    };
    let mut file = BufWriter::new(File::create(path)?);
    for cells in boards {
        file.write_all(&cells.map(|digit| b'0' + digit))?;
        file.write_all(b"\n")?;
    }
    Ok(file.flush()?)
}

fn rumenx() -> [u8; 81] {
    let board = rumenx_sudoku::Board::new().solve().expect("an empty board has a solution");
    std::array::from_fn(|cell| board.0[cell / 9][cell % 9])
}

/// Proves the solution unique too.
fn solve(line: &str) -> [u8; 81] {
    let solution = Sudoku::from_str_line(line).ok().and_then(Sudoku::solution);
    solution.map_or([0; 81], Sudoku::to_bytes)
}
