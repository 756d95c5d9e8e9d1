//! What holds for any seeded input.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sudoku_mill::{Compression, Format, Generator, Grid, Output};

use super::{assert_reads, read};

/// A file in each of our layouts, and the boards in them all.
fn files(seed: u64, count: u64) -> (Vec<Vec<u8>>, Vec<Grid>) {
    let generator = Generator::new(seed).count(count);
    let texts =
        [Format::Grid, Format::Line, Format::Csv].map(|format| [(format, false), (format, true)]);
    let file = |(format, crlf)| {
        let mut bytes = Vec::new();
        generator.format(format).crlf(crlf).write(&mut bytes).unwrap();
        bytes
    };
    let layouts = texts.into_iter().flatten().chain([(Format::Npy, false)]);
    (layouts.map(file).collect(), generator.grids().unwrap())
}

/// Where the cells of a file are: the last of its bytes that are digits.
fn cell_offsets(file: &[u8], boards: usize) -> Vec<usize> {
    let digits = if file.starts_with(b"\x93") { 1..=9 } else { b'1'..=b'9' };
    let mut offsets = Vec::from_iter((0..file.len()).filter(|&at| digits.contains(&file[at])));
    offsets.split_off(offsets.len() - 81 * boards)
}

#[test]
fn every_writers_output_reads_back_equal() {
    for count in [0, 1, 2, 31, 32, 33, 5_000] {
        let (files, grids) = files(count, count);
        files.iter().for_each(|file| assert_reads(file, &grids, &[]));
    }
}

#[test]
fn any_byte_in_place_of_any_cell_is_caught_and_spoils_no_other_board() {
    let (files, grids) = files(1, 3);
    for file in files {
        for (cell, offset) in cell_offsets(&file, 3).into_iter().enumerate() {
            let mut others = grids.clone();
            others.remove(cell / 81);
            for byte in (0..=128).chain([255]).filter(|&byte| byte != file[offset]) {
                let mut changed = file.clone();
                changed[offset] = byte;
                let (solved, faults) = read(&changed);
                // A quote may open a field that takes in the rest of the file.
                assert!(
                    !faults.is_empty() && (solved == others || byte == b'"'),
                    "{faults:?} in\n{}",
                    changed.escape_ascii()
                );
            }
        }
    }
}

#[test]
fn a_file_cut_anywhere_within_a_board_is_caught() {
    let (files, grids) = files(2, 3);
    for file in files {
        let offsets = cell_offsets(&file, 3);
        for (board, cells) in offsets.chunks(81).enumerate() {
            for end in cells[0] + 1..=cells[80] {
                let (solved, faults) = read(&file[..end]);
                assert!(
                    !faults.is_empty() && solved == grids[..board],
                    "{}",
                    file[..end].escape_ascii()
                );
            }
        }
    }
}

#[test]
fn arbitrary_bytes_never_panic_the_reader_or_pass_for_a_board() {
    const ALPHABETS: [&[u8]; 4] =
        [b"123456789\n", b"0123456789 ,\n", b"12.e+-#x|\r\n\0\xE2\x94\x82", b"1,"];
    let mut rng = SplitMix64::seed_from_u64(3);
    let mut below = |bound: usize| rng.next_u64() as usize % bound;
    let (mut starts, grids) = files(3, 2);
    starts.extend([vec![], vec![0xFF, 0xFE], vec![0xFE, 0xFF]]);
    for _ in 0..60_000 {
        let mut bytes = starts[below(starts.len())].clone();
        for _ in 0..=below(3) {
            let (alphabet, longest) = (ALPHABETS.get(below(5)), [3, 30, 400][below(3)]);
            let noise: Vec<u8> = (0..below(longest))
                .map(|_| alphabet.map_or(below(256) as u8, |symbols| symbols[below(symbols.len())]))
                .collect();
            let start = below(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + below(longest)), noise);
        }
        assert!(read(&bytes).0.iter().all(|grid| grids.contains(grid)), "{}", bytes.escape_ascii());
    }
}

#[test]
fn boards_in_the_other_formats_read_back_equal_packed_or_not() {
    let texts = [Format::Pretty, Format::Tsv, Format::Jsonl, Format::Json];
    let layouts = texts.into_iter().flat_map(|format| [(format, false), (format, true)]);
    let packings = [None, Some(Compression::Gzip), Some(Compression::Zstd)];
    let files = layouts.flat_map(|layout| packings.map(|packing| (layout, packing)));
    let parquet = cfg!(feature = "parquet").then_some(((Format::Parquet, false), None));
    for ((format, crlf), packing) in files.chain(parquet) {
        let (generator, mut file) = (Generator::new(4).count(500), Vec::new());
        let output = Output::from(&mut file).compression(packing);
        generator.format(format).crlf(crlf).write(output).unwrap();
        assert_reads(file, &generator.grids().unwrap(), &[]);
    }
}
