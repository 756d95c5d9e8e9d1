//! Applies each lane's random symmetry, and turns the lanes into grids.
//!
//! Cells leave the lanes 16 at a time, by transposing vectors. A board's labels leave the same way,
//! as a table of 16 bytes, so that one byte shuffle turns 16 cells into their final digits.

use fearless_simd::prelude::*;

use super::dice::{Dice, LaneRngs, Shuffle};
use super::sets::{is_empty, splat};
use super::{BandLanes, CELLS, Lanes, Row};
use crate::board::grid::Grid;
use crate::platform::simd::unrolled;

/// Multiplying one of nine single bits by this de Bruijn sequence leaves its own code, below 15,
/// in the top four bits.
const DE_BRUIJN: u16 = 0x09AF;
const CODE_SHIFT: u32 = 12;

/// Cell 81 would need a transposition of its own, so it rides in the labels' unused last slot.
const LAST_CELL_SLOT: usize = 15;

/// A shuffle of nine rows or columns: within each band or stack, and then of those.
struct LineShuffle<S: Simd> {
    within: [Shuffle<S, 3>; 3],
    groups: Shuffle<S, 3>,
}

impl<S: Simd> LineShuffle<S> {
    #[inline(always)]
    fn new([a, b, c, across]: [Dice<S>; 4]) -> Self {
        let within = [Shuffle::new([a]), Shuffle::new([b]), Shuffle::new([c])];
        Self { within, groups: Shuffle::new([across]) }
    }

    #[inline(always)]
    fn apply(&self, mut line: Row<S>) -> Row<S> {
        unrolled!(for group in [0, 1, 2] {
            line[group] = self.within[group].apply(line[group]);
        });
        unrolled!(for place in [0, 1, 2] {
            [line[0][place], line[1][place], line[2][place]] =
                self.groups.apply([line[0][place], line[1][place], line[2][place]]);
        });
        line
    }
}

/// Room for the cells of every lane, as they are turned into digits.
pub(super) struct Transposer<S: Simd> {
    /// For each band and column, its three cells, with a code in each of the top three nibbles.
    minicolumns: [Row<S>; 3],
    /// For each row, the power of 16 that brings its cell to the top of a minicolumn.
    multipliers: Row<S>,
    /// Five blocks of 16 codes. Each holds those cells for every board in turn.
    blocks: [[S::u8s; 8]; 5],
}

impl<S: Simd> Transposer<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let row = [[splat(simd, 0); 3]; 3];
        Self { minicolumns: [row; 3], multipliers: row, blocks: [[S::u8s::splat(simd, 0); 8]; 5] }
    }

    #[inline(always)]
    pub(super) fn apply_symmetry(
        &mut self,
        simd: S,
        bands: &[BandLanes<S>; 3],
        rngs: &mut LaneRngs<S>,
        grids: &mut [Grid],
    ) {
        self.move_cells(simd, bands, rngs);
        unrolled!(for block in [0, 1, 2, 3, 4] {
            let mut codes = [splat(simd, 0); 16];
            unrolled!(for four in [0, 4, 8, 12] {
                for cell in four..four + 4 {
                    codes[cell] = self.moved_code(16 * block + cell);
                }
            });
            self.blocks[block] = transpose::<S>(&codes);
        });
        self.store(&self.labels(simd, rngs), grids);
    }

    /// It mirrors the grid before it shuffles, not after, so rows and columns trade their dice.
    #[inline(always)]
    fn move_cells(&mut self, simd: S, bands: &[BandLanes<S>; 3], rngs: &mut LaneRngs<S>) {
        let (mut rows, mut columns) = (rngs.dice::<4>(), rngs.dice::<4>());
        let upright = is_empty::<S>(rngs.dice::<2>()[0].0 & 1);
        for (Dice(row), Dice(column)) in rows.iter_mut().zip(&mut columns) {
            // A swap, in the lanes that are mirrored.
            (*row, *column) = (upright.select(*row, *column), upright.select(*column, *row));
        }
        let (rows, columns) = (LineShuffle::new(rows), LineShuffle::new(columns));
        for band in 0..3 {
            let mut minicolumns = [[splat(simd, 0); 3]; 3];
            unrolled!(for stack in [0, 1, 2] {
                unrolled!(for column in [0, 1, 2] {
                    for row in 0..3 {
                        let mirrored = bands[stack][column][band][row];
                        let cell = upright.select(bands[band][row][stack][column], mirrored);
                        minicolumns[stack][column] |= code::<S>(cell) >> (4 * row as u32);
                    }
                });
            });
            self.minicolumns[band] = columns.apply(minicolumns);
        }
        let [top, middle, bottom] = &mut self.minicolumns;
        for (stack, cell) in CELLS {
            [top[stack][cell], middle[stack][cell], bottom[stack][cell]] =
                rows.groups.apply([top[stack][cell], middle[stack][cell], bottom[stack][cell]]);
        }
        self.multipliers = rows.apply([[splat(simd, 1), splat(simd, 16), splat(simd, 256)]; 3]);
    }

    /// The code that ends up in this cell.
    #[inline(always)]
    fn moved_code(&self, cell: usize) -> Lanes<S> {
        let (row, column) = (cell / 9, cell % 9);
        let minicolumn = self.minicolumns[row / 3].as_flattened()[column];
        (minicolumn * self.multipliers.as_flattened()[row]) >> CODE_SHIFT
    }

    /// For every board in turn, the digit of each code.
    #[inline(always)]
    fn labels(&self, simd: S, rngs: &mut LaneRngs<S>) -> [S::u8s; 8] {
        let mut digits = [splat(simd, 0); 9];
        for digit in 0..9 {
            digits[digit] = splat(simd, digit as u16 + 1);
        }
        let digits = Shuffle::new(rngs.dice::<4>()).apply(digits);
        let mut labels = [splat(simd, 0); 16];
        for digit in 0..9 {
            labels[usize::from(DE_BRUIJN << digit >> CODE_SHIFT)] = digits[digit];
        }
        labels[LAST_CELL_SLOT] = self.moved_code(80);
        transpose::<S>(&labels)
    }

    #[inline(always)]
    fn store(&self, labels: &[S::u8s; 8], grids: &mut [Grid]) {
        let boards_per_vector = S::u8s::LEN / 16;
        for vector in 0..8 {
            let labels = labels[vector];
            let mut digits = [labels.swizzle_dyn_within_blocks(labels); 6];
            for block in 0..5 {
                digits[block] = labels.swizzle_dyn_within_blocks(self.blocks[block][vector]);
            }
            for board in 0..boards_per_vector {
                let Some(grid) = grids.get_mut(boards_per_vector * vector + board) else { return };
                let (chunks, last) = grid.cells_mut().as_chunks_mut::<16>();
                for (chunk, digits) in chunks.iter_mut().zip(&digits) {
                    chunk.copy_from_slice(&digits.as_slice()[16 * board..][..16]);
                }
                last[0] = digits[5][16 * board + LAST_CELL_SLOT];
            }
        }
    }
}

/// A cell's code, in the top four bits.
#[inline(always)]
fn code<S: Simd>(cell: Lanes<S>) -> Lanes<S> {
    (cell * DE_BRUIJN) & (15 << CODE_SHIFT)
}

/// From 16 vectors with a byte for every board, to 16 bytes for each board in turn.
#[inline(always)]
fn transpose<S: Simd>(bytes: &[Lanes<S>; 16]) -> [S::u8s; 8] {
    let mut quads = [bytes[0].bitcast::<S::u32s>(); 8];
    for (quad, &[a, b, c, d]) in bytes.as_chunks().0.iter().enumerate() {
        let (first_boards, last_boards) = (a | b << 8).interleave(c | d << 8);
        quads[quad] = first_boards.bitcast();
        quads[4 + quad] = last_boards.bitcast();
    }
    let mut blocks = [bytes[0].to_bytes(); 8];
    for (blocks, &[a, b, c, d]) in blocks.as_chunks_mut().0.iter_mut().zip(quads.as_chunks().0) {
        let (ac, bd) = (a.interleave(c), b.interleave(d));
        let (first, last) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
        *blocks = [first.0.to_bytes(), first.1.to_bytes(), last.0.to_bytes(), last.1.to_bytes()];
    }
    blocks
}
