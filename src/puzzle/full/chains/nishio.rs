//! Nishio: an assumption about one candidate clashes, by the links of its digit alone.
//!
//! The smallest clash wins, and then that of the first cell and the first digit.

use super::graph::{Fact, Graph};
use super::spread::{Mode, Spread};
use super::spreader::Spreader;
use super::trace::Trace;
use super::{ByDigit, bonus};
use crate::puzzle::cell_set::{CellSet, cells_in};
use crate::puzzle::full::Deduction;

#[derive(Default)]
pub(super) struct Nishio {
    by_digit: ByDigit<Found>,
    spread: Spread,
}

struct Found {
    size: u32,
    cell: usize,
    step: Deduction,
}

impl Nishio {
    pub(super) fn best(&mut self, graph: &Graph, spreader: &mut Spreader) -> Option<Deduction> {
        spreader.prepare(graph, Mode::Nishio);
        let search = |digit| best_of_digit(graph, digit, spreader, &mut self.spread);
        let best =
            self.by_digit.update(graph.pencil, search).min_by_key(|found| (found.size, found.cell));
        best.map(|found| found.step)
    }
}

fn best_of_digit(
    graph: &Graph,
    digit: usize,
    spreader: &mut Spreader,
    spread: &mut Spread,
) -> Option<Found> {
    // The cells that were off, and those that were on, in a spread with no clash. Those facts have none either.
    let mut harmless: [CellSet; 2] = [0; 2];
    let clashes = cells_in(graph.pencil.places[digit]).filter_map(|cell| {
        let node = graph.node(cell, digit);
        let wrong = Fact { node, is_on: !graph.at(node).is_true };
        if harmless[usize::from(wrong.is_on)] >> cell & 1 == 1 {
            return None;
        }
        spreader.run(graph, wrong, u32::MAX, spread);
        let Some(clash) = spread.clash else {
            for fact in spread.derivations.iter().map(|known| known.fact) {
                harmless[usize::from(fact.is_on)] |= 1 << graph.at(fact.node).cell;
            }
            return None;
        };
        let mut trace = Trace::default();
        trace.add_clash(graph, spread, clash);
        let step = graph.concluding(Mode::Nishio.base() + bonus(trace.size()), wrong.opposite())?;
        Some(Found { size: trace.size(), cell, step })
    });
    clashes.min_by_key(|found| found.size)
}
