//! The quick way to write boards, against a plain one.

use super::*;
use crate::board::grid::Grid;
use crate::platform::simd::runnable_levels;
use crate::testing::TestRng;

fn plain(format: Format, line_end: &str, grid: &Grid) -> Vec<u8> {
    let line = |digits: &[u8], separator| {
        digits.iter().map(u8::to_string).collect::<Vec<_>>().join(separator) + line_end
    };
    match format {
        Format::Grid => (grid.rows().map(|row| line(&row, " ")).concat() + line_end).into(),
        Format::Line | Format::Tsv | Format::Parquet => line(grid.cells(), "").into(),
        Format::Jsonl => format!("{{\"solution\":\"{grid}\"}}{line_end}").into(),
        Format::Json => format!(",{line_end}{{\"solution\":\"{grid}\"}}").into(),
        Format::Csv => line(grid.cells(), ",").into(),
        Format::Npy => grid.cells().into(),
        Format::Pretty => {
            let border = "+-------".repeat(3) + "+" + line_end;
            let third = |digits: &[u8]| format!("| {} {} {} ", digits[0], digits[1], digits[2]);
            let row = |row: &[u8; 9]| String::from_iter(row.chunks(3).map(third)) + "|" + line_end;
            let band = |rows: &[[u8; 9]]| border.clone() + &String::from_iter(rows.iter().map(row));
            (String::from_iter(grid.rows().chunks(3).map(band)) + &border + line_end).into()
        }
    }
}

#[test]
fn every_fixed_format_equals_its_plain_twin() {
    let mut rng = TestRng::new(9);
    for &format in Format::ALL {
        let Some(boards) = format.definition().boards else { continue };
        for level in runnable_levels() {
            for (line_end, text) in [(LineEnd::Lf, "\n"), (LineEnd::CrLf, "\r\n")] {
                let grids = Vec::from_iter((0..100).map(|_| rng.equivalent(&Grid::SMALLEST)));
                let mut bytes = vec![0; grids.len() * (boards.length)(line_end)];
                (boards.fill)(level, &grids, line_end, &mut bytes);
                assert_eq!(
                    bytes,
                    Vec::from_iter(grids.iter().flat_map(|grid| plain(format, text, grid)))
                );
            }
        }
    }
}

#[test]
fn the_npy_header_has_one_size_for_any_count() {
    for count in [0, 1, u64::MAX] {
        let header = (npy::FORMAT.boards.unwrap().envelope)(LineEnd::Lf).start(count);
        assert_eq!(header.len(), 128);
        assert!(header.starts_with(b"\x93NUMPY\x01\x00\x76\x00{") && header.ends_with(b" \n"));
    }
}
