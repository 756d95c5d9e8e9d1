use super::*;
use crate::board::grid::Grid;
use crate::format::layout::Layout;
use crate::format::read::record::Record;
use crate::testing::TestRng;

/// Every record, the lines passed over, and how the text ended.
fn read_all(has_fast_path: bool, bytes: &[u8]) -> (Vec<Record>, u64, Result<Step, String>) {
    let (mut input, mut found, mut records) = (Input::new(bytes), Found::default(), Vec::new());
    let mut text = Text::new(&String::from_utf8_lossy(bytes));
    text.fast_path.take_if(|_| !has_fast_path);
    loop {
        let step = text.step(&mut input, &mut found).map_err(|error| error.to_string());
        records.extend(std::iter::from_fn(|| found.peek().copied().and_then(|_| found.take())));
        if step != Ok(Step::More) {
            return (records, found.ignored.lines, step);
        }
    }
}

#[test]
fn the_fast_path_gives_what_reading_line_by_line_gives() {
    const DAMAGE: [&[u8]; 12] =
        [b"", b"1", b"2\n", b"0", b"\n", b"\r", b" ", b",", b"#", b"A", b"\nGrid 2\n", b"\n\n"];
    let mut rng = TestRng::new(14);
    for _ in 0..3_000 {
        let mut bytes = Vec::new();
        for _ in 0..=rng.below(2) {
            let format = [Format::Grid, Format::Line, Format::Csv][rng.below(3)];
            let layout = Layout { format, crlf: rng.below(2) == 1 };
            let grids = Vec::from_iter((0..=rng.below(40)).map(|_| rng.grid()));
            let mut boards = vec![0; grids.len() * layout.board_len()];
            layout.encode(&grids, &mut boards);
            bytes.extend(layout.header(0).into_iter().chain(boards));
            for grid in &grids[..rng.below(3).min(grids.len())] {
                let puzzle = grid.to_string().replace(['1', '2', '3'], [".", "0"][rng.below(2)]);
                bytes.extend(
                    [format!("{puzzle}\n"), format!("{puzzle},{grid}\r\n")][rng.below(2)].bytes(),
                );
            }
        }
        for _ in 0..rng.below(4) {
            let start = rng.below(bytes.len() + 1);
            let end = bytes.len().min(start + [0, 1, 1, 18, 54][rng.below(5)]);
            bytes.splice(start..end, DAMAGE[rng.below(DAMAGE.len())].iter().copied());
        }
        let (fast, plain) = (read_all(true, &bytes), read_all(false, &bytes));
        assert_eq!(fast, plain, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn the_fast_path_takes_every_text_layout() {
    for format in [Format::Grid, Format::Line, Format::Csv] {
        for layout in [false, true].map(|crlf| Layout { format, crlf }) {
            let mut text = vec![0; 3 * layout.board_len()];
            layout.encode(&[Grid::SMALLEST; 3], &mut text);
            assert_eq!(FastPath([0; _]).decode(&text, &mut [[0; 81]; GROUP]), Some((layout, 3)));
        }
    }
}
