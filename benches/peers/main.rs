//! Writes boards from a peer crate, one to a line, so that `scripts/compare.sh` can time it as a
//! whole process and measure its bias.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};

use sudoku::Sudoku;

fn main() -> Result<(), Box<dyn Error>> {
    const USAGE: &str = "usage: peer rumenx-sudoku|sudoku|canonicalized COUNT PATH";
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [peer, count, path] = args.as_slice() else { return Err(USAGE.into()) };
    let count: usize = count.parse()?;
    let boards: Box<dyn Iterator<Item = [u8; 81]>> = match peer.as_str() {
        "rumenx-sudoku" => Box::new(std::iter::repeat_with(rumenx).take(count)),
        "sudoku" => Box::new((0..count).map(|_| Sudoku::generate_solved().to_bytes())),
        // Our boards cost next to nothing, so this times the crate's canonical form alone.
        "canonicalized" => {
            let grids = sudoku_mill::Generator::new(0).count(count as u64).threads(1).grids()?;
            Box::new(grids.into_iter().map(|grid| canonicalized(grid.into())))
        }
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

fn canonicalized(cells: [u8; 81]) -> [u8; 81] {
    let sudoku = Sudoku::from_bytes(cells).expect("the cells are digits");
    sudoku.canonicalized().expect("it is solved").0.to_bytes()
}
