//! The techniques that a dynamic spread tries on its working marks, once its queues are empty.
//!
//! | level | techniques |
//! |---|---|
//! | 1 | pointing and claiming, hidden pairs, naked pairs, X-wings |
//! | 2 | those, and then simple chains and cycles |
//! | 3 | those, and then static branches |
//! | 4 | those of level 1, and then dynamic branches of level 0 |
//! | 5 | those, and then dynamic branches of level 2 |
//!
//! The first technique that has a step gives all its steps. Each rests on the candidates that the spread
//! has deleted and that it needed gone. One that needs none is ignored.

use super::branches::Search;
use super::graph::{Graph, Node};
use super::reach::Reach;
use super::spread::Mode;
use super::{Inference, simple};
use crate::board::digits::ALL;
use crate::puzzle::cell_set::HOUSES;
use crate::puzzle::full::pencil::{BOXES, COLUMNS, Pencil, ROWS};
use crate::puzzle::full::sets::{self, Pattern};

/// One nested step, in the numbers of the outer graph.
pub(super) struct Removal {
    pub(super) nodes: Vec<Node>,
    pub(super) needs: Vec<Node>,
    /// For a chain, its identity and its size.
    pub(super) chain: Option<(u64, u32)>,
}

/// `working` is the marks of the outer graph, less what the spread has deleted.
pub(super) fn steps(outer: &Graph, working: &Pencil, level: u8) -> Vec<Removal> {
    let patterns: [fn(&Pencil) -> Vec<Pattern>; 4] = [
        locked,
        |marks| sets::hidden(marks, 2),
        |marks| sets::naked(marks, 2),
        |marks| sets::fish(marks, 2),
    ];
    let mut of_patterns = patterns.iter().map(|find| {
        Vec::from_iter(
            find(working).into_iter().filter_map(|pattern| of_pattern(outer, working, pattern)),
        )
    });
    // `None` stands for the simple chains.
    let chains: &[Option<Mode>] = match level {
        ..=1 => &[],
        2 => &[None],
        3 => &[None, Some(Mode::Static)],
        4 => &[Some(Mode::Dynamic(0))],
        _ => &[Some(Mode::Dynamic(0)), Some(Mode::Dynamic(2))],
    };
    let has_any = |steps: &Vec<Removal>| !steps.is_empty();
    let by_chains = || {
        let inner = (!chains.is_empty()).then(|| Graph::new(working, None))?;
        let reach = &mut Reach::new(&inner);
        let mut of_chains = chains.iter().map(|&mode| {
            let found = match mode {
                Some(mode) => Search::default().all(reach, mode),
                None => simple::all(reach),
            };
            Vec::from_iter(found.iter().filter_map(|chain| of_chain(outer, working, chain)))
        });
        of_chains.find(has_any)
    };
    of_patterns.find(has_any).or_else(by_chains).unwrap_or_default()
}

fn is_left(outer: &Graph, working: &Pencil, node: Node) -> bool {
    let candidate = outer.at(node);
    working.digits[usize::from(candidate.cell)] >> candidate.digit & 1 == 1
}

fn of_pattern(
    outer: &Graph,
    working: &Pencil,
    Pattern { removes, needs_gone }: Pattern,
) -> Option<Removal> {
    let nodes =
        Vec::from_iter(outer.nodes_of(removes).filter(|&node| is_left(outer, working, node)));
    let needs = Vec::from_iter(
        (!nodes.is_empty()).then(|| outer.nodes_of(needs_gone)).into_iter().flatten(),
    );
    (!needs.is_empty()).then_some(Removal { nodes, needs, chain: None })
}

fn of_chain(outer: &Graph, working: &Pencil, chain: &Inference) -> Option<Removal> {
    let members = chain.groups.iter().flat_map(|&group| outer.members(group));
    let needs = Vec::from_iter(members.filter(|&node| !is_left(outer, working, node)));
    let removed = (0..9).flat_map(|digit| outer.nodes_of((1 << digit, chain.step.removed[digit])));
    let mut nodes = Vec::from_iter(removed);
    nodes.sort_unstable();
    (!needs.is_empty()).then_some(Removal {
        nodes,
        needs,
        chain: Some((chain.identity, chain.size)),
    })
}

/// Pointing and claiming that remove anything, from two or more places. They go from a box to a column,
/// from a box to a row, from a column to a box and from a row to a box.
fn locked(pencil: &Pencil) -> Vec<Pattern> {
    const THIRDS: [u16; 3] = [0o007, 0o070, 0o700];
    const COLUMNS_OF_BOX: [u16; 3] = [0o111, 0o222, 0o444];
    /// The first house, its thirds, the other house through each, and where that has the same cells.
    type Way = (usize, [u16; 3], fn(usize, usize) -> (usize, u16));
    let ways: [Way; 4] = [
        (BOXES, COLUMNS_OF_BOX, |square, third| {
            (COLUMNS + square % 3 * 3 + third, THIRDS[square / 3])
        }),
        (BOXES, THIRDS, |square, third| (ROWS + square / 3 * 3 + third, THIRDS[square % 3])),
        (COLUMNS, THIRDS, |column, third| {
            (BOXES + 3 * third + column / 3, COLUMNS_OF_BOX[column % 3])
        }),
        (ROWS, THIRDS, |row, third| (BOXES + row / 3 * 3 + third, THIRDS[row % 3])),
    ];
    let mut patterns = Vec::new();
    for (first, thirds, crossing) in ways {
        for (number, third) in (0..9).flat_map(|number| (0..3).map(move |third| (number, third))) {
            let (base, (cover, shared)) = (first + number, crossing(number, third));
            let applies = |digit: usize| {
                let (own, other) = (pencil.in_house[base][digit], pencil.in_house[cover][digit]);
                (own & !thirds[third] == 0)
                    & (own & own.wrapping_sub(1) != 0)
                    & (other & (ALL ^ shared) != 0)
            };
            if (0..9).fold(false, |any, digit| any | applies(digit)) {
                let (base, cover) = (HOUSES[base], HOUSES[cover]);
                let pattern = |digit: usize| Pattern {
                    removes: (1_u16 << digit, cover & !base),
                    needs_gone: (1_u16 << digit, base & !cover),
                };
                patterns.extend((0..9).filter(|&digit| applies(digit)).map(pattern));
            }
        }
    }
    patterns
}
