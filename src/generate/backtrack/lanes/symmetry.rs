//! Applies each lane's random symmetry, and turns the lanes into grids.
//!
//! Cells leave the lanes 16 at a time, by transposing vectors. A board's labels leave the same way,
//! as a table of 16 bytes, so that one byte shuffle turns 16 cells into their final digits.

use fearless_simd::prelude::*;

use super::dice::{LaneRngs, Shuffle};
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
    fn new(rngs: &mut LaneRngs<S>) -> Self {
        let [a, b, c, across] = rngs.dice();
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
    /// Each cell's code, in its final place.
    codes: [Lanes<S>; 81],
    /// Six blocks of 16 cells. Each holds those cells for every board in turn.
    blocks: [[S::u8s; 8]; 6],
}

impl<S: Simd> Transposer<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { codes: [splat(simd, 0); 81], blocks: [[S::u8s::splat(simd, 0); 8]; 6] }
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
        self.relabel(simd, rngs);
        self.store(grids);
    }

    /// The three cells that a band has in a column move as one word, with a code in each of its top
    /// three nibbles. Multiplying that word by a power of 16 then brings any of them to the top.
    #[inline(always)]
    fn move_cells(&mut self, simd: S, bands: &[BandLanes<S>; 3], rngs: &mut LaneRngs<S>) {
        let (rows, columns) = (LineShuffle::new(rngs), LineShuffle::new(rngs));
        let upright = is_empty::<S>(rngs.dice::<2>()[0].heads(0));
        let mut words = bands[0];
        for (words, [top, middle, bottom]) in words.iter_mut().zip(bands) {
            unrolled!(for stack in [0, 1, 2] {
                for cell in 0..3 {
                    words[stack][cell] = code::<S>(top[stack][cell])
                        | code::<S>(middle[stack][cell]) >> 4
                        | code::<S>(bottom[stack][cell]) >> 8;
                }
            });
            *words = columns.apply(*words);
        }
        let multipliers = rows.apply([[splat(simd, 1), splat(simd, 16), splat(simd, 256)]; 3]);
        for (column, (stack, cell)) in CELLS.into_iter().enumerate() {
            let words = rows.groups.apply([
                words[0][stack][cell],
                words[1][stack][cell],
                words[2][stack][cell],
            ]);
            unrolled!(for band in [0, 1, 2] {
                for row in 0..3 {
                    self.codes[9 * (3 * band + row) + column] =
                        (words[band] * multipliers[band][row]) >> CODE_SHIFT;
                }
            });
        }
        for row in 1..9 {
            for column in 0..row {
                let (below, above) = (self.codes[9 * row + column], self.codes[9 * column + row]);
                self.codes[9 * row + column] = upright.select(below, above);
                self.codes[9 * column + row] = upright.select(above, below);
            }
        }
    }

    #[inline(always)]
    fn relabel(&mut self, simd: S, rngs: &mut LaneRngs<S>) {
        let mut digits = [splat(simd, 0); 9];
        for digit in 0..9 {
            digits[digit] = splat(simd, digit as u16 + 1);
        }
        let digits = Shuffle::new(rngs.dice::<4>()).apply(digits);
        let mut labels = [splat(simd, 0); 16];
        for digit in 0..9 {
            labels[usize::from(DE_BRUIJN << digit >> CODE_SHIFT)] = digits[digit];
        }
        labels[LAST_CELL_SLOT] = self.codes[80];

        let labels = transpose::<S>(&labels);
        for (block, codes) in self.blocks.iter_mut().zip(self.codes.as_chunks().0) {
            let codes = transpose::<S>(codes);
            for vector in 0..8 {
                block[vector] = labels[vector].swizzle_dyn_within_blocks(codes[vector]);
            }
        }
        for vector in 0..8 {
            self.blocks[5][vector] = labels[vector].swizzle_dyn_within_blocks(labels[vector]);
        }
    }

    #[inline(always)]
    fn store(&self, grids: &mut [Grid]) {
        let boards_per_vector = S::u8s::LEN / 16;
        for (board, grid) in grids.iter_mut().enumerate() {
            let (vector, offset) = (board / boards_per_vector % 8, board % boards_per_vector * 16);
            let (chunks, last) = grid.cells_mut().as_chunks_mut::<16>();
            for (chunk, block) in chunks.iter_mut().zip(&self.blocks) {
                chunk.copy_from_slice(&block[vector].as_slice()[offset..][..16]);
            }
            last[0] = self.blocks[5][vector][offset + LAST_CELL_SLOT];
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
        (quads[quad], quads[4 + quad]) = (first_boards.bitcast(), last_boards.bitcast());
    }
    let mut blocks = [bytes[0].to_bytes(); 8];
    for (blocks, &[a, b, c, d]) in blocks.as_chunks_mut().0.iter_mut().zip(quads.as_chunks().0) {
        let (ac, bd) = (a.interleave(c), b.interleave(d));
        let (first, last) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
        *blocks = [first.0.to_bytes(), first.1.to_bytes(), last.0.to_bytes(), last.1.to_bytes()];
    }
    blocks
}
