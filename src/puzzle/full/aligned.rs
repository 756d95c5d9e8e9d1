//! Aligned exclusion: the fillings of two or three cells that would leave another cell nothing.
//!
//! For n cells, a *witness* is a cell with 2 to n candidates that sees them all, and there must be two.
//! A filling is struck if it gives two peers one digit, or uses all of a witness's candidates. A
//! candidate that is left in no filling is removed.
//!
//! Pairs go by their later cell, and then the earlier. A triplet is such a pair, and a third cell of two
//! or three candidates from the earlier one's peers, and then from the later one's.

use super::Deduction;
use super::pencil::{Pencil, has_two, houses_in_order};
use crate::board::digits::{ALL, Digits, members};
use crate::puzzle::cell_set::{CellSet, HOUSES, PEERS, cells_in};
use crate::puzzle::rate::fast::cells_in_just;

pub(super) const PAIR: u8 = 62;
pub(super) const TRIPLET: u8 = 75;

/// Finds the cells that lose a candidate to one or two others, for all such cells at once.
struct Screen<'a> {
    pencil: &'a Pencil,
    with_two: CellSet,
}

/// One cell's digit in each of 16 fillings of two cells.
type Fillings = [Digits; 16];

/// For each set of digits, its first four a, b, c and d as `aaaabbbbccccdddd` and as `abcdabcdabcdabcd`.
/// One cell's first list beside another's second has every pairing. A smaller set repeats its digits.
static FILLINGS: [[Fillings; 2]; 512] = {
    let (mut fillings, mut set) = ([[[0; 16]; 2]; 512], 1);
    while set < 512 {
        let (mut rest, mut at) = (0, 0);
        while at < 16 {
            if rest == 0 {
                rest = set as Digits;
            }
            let digit = 1 << rest.trailing_zeros();
            fillings[set][0][at] = digit;
            fillings[set][1][at % 4 * 4 + at / 4] = digit;
            at += 1;
            if at % 4 == 0 {
                rest ^= digit;
            }
        }
        set += 1;
    }
    fillings
};

pub(super) fn first_pair(pencil: &Pencil) -> Option<Deduction> {
    let (witnesses, mut pairs) = (cells_in_just(2, pencil.places), Vec::new());
    let screen = Screen { pencil, with_two: witnesses };
    for other in cells_in(pencil.empty).filter(|&other| has_two(witnesses & PEERS[other])) {
        let losers = screen.losers([other, other], witnesses & PEERS[other]);
        pairs.extend(cells_in(losers).map(|cell| [cell.max(other), cell.min(other)]));
    }
    pairs.sort_unstable();
    pairs.into_iter().find_map(|pair| exclude(pencil, PAIR, pair, witnesses))
}

/// The search for triplets, which looks again only where the marks have changed.
pub(super) struct Triplets {
    /// Each cell's candidates at the last search.
    digits: [Digits; 81],
    /// For each cell, the earlier ones with which it then made a third lose a candidate.
    promising: [CellSet; 81],
}

impl Default for Triplets {
    fn default() -> Self {
        Self { digits: [0; 81], promising: [0; 81] }
    }
}

impl Triplets {
    pub(super) fn first(&mut self, pencil: &Pencil) -> Option<Deduction> {
        let screen = Screen { pencil, with_two: cells_in_just(2, pencil.places) };
        let (witnesses, mut triplets) =
            (screen.with_two | cells_in_just(3, pencil.places), Vec::new());
        let changed = cells_in(pencil.empty).fold(0, |cells, cell| {
            cells | CellSet::from(self.digits[cell] != pencil.digits[cell]) << cell
        });
        self.digits = pencil.digits;
        for a in cells_in(pencil.empty) {
            let by_new_witness =
                cells_in(changed & witnesses & PEERS[a]).fold(0, |seen, cell| seen | PEERS[cell]);
            let promising = std::mem::take(&mut self.promising[a]);
            let to_try = if changed >> a & 1 == 1 {
                pencil.empty
            } else {
                pencil.empty & (changed | by_new_witness | promising)
            };
            for b in cells_in(to_try & seen_twice(witnesses & PEERS[a]) & ((1 << a) - 1)) {
                for c in cells_in(screen.losers([a, b], witnesses & PEERS[a] & PEERS[b])) {
                    self.promising[a] |= 1 << b;
                    let orders = [[a, b, c], [a, c, b], [b, c, a]]
                        .map(|[a, b, third]| ([a.max(b), a.min(b)], third));
                    triplets.extend(orders.into_iter().filter(|&([a, b], third)| {
                        (witnesses & (PEERS[a] | PEERS[b])) >> third & 1 == 1
                    }));
                }
            }
        }
        triplets.sort_unstable();
        triplets.chunk_by(|a, b| a.0 == b.0).find_map(|with_one_pair| {
            let thirds = with_one_pair.iter().fold(0, |cells, (_, third)| cells | 1 << third);
            first_with_third(pencil, with_one_pair[0].0, thirds, witnesses)
        })
    }
}

/// The cells that see at least two of these.
#[inline]
fn seen_twice(cells: CellSet) -> CellSet {
    let see = |(once, twice), cell: usize| (once | PEERS[cell], twice | once & PEERS[cell]);
    cells_in(cells).fold((0, 0), see).1
}

impl Screen<'_> {
    /// The cells with a candidate that every filling of two others strikes. For a pair, those two are
    /// one cell. `witnesses` see both.
    #[inline(always)]
    fn losers(&self, cells @ [a, b]: [usize; 2], witnesses: CellSet) -> CellSet {
        // Nearly always the digits alone show that there is none, wherever it may stand.
        let digits = self.digits_at_risk(cells, witnesses);
        if digits == 0 {
            return 0;
        }
        let others = seen_twice(witnesses) & !(1 << a | 1 << b);
        members(digits).fold(0, |all, digit| {
            let mut losers = self.pencil.places[digit] & others;
            self.all_fillings(cells, witnesses, |[first, second], near| {
                let used = 1 << first | 1 << second | 1 << digit;
                let used_up =
                    cells_in(near).filter(|&witness| self.pencil.digits[witness] & !used == 0);
                let takers = [(first, a), (second, b)]
                    .into_iter()
                    .filter(|&(own, _)| own == digit)
                    .map(|(_, cell)| cell);
                losers &= used_up.chain(takers).fold(0, |seen, cell| seen | PEERS[cell]);
                losers != 0
            });
            all | losers
        })
    }

    /// The digits that each of up to 16 fillings either uses or leaves as a witness's last.
    #[inline(always)]
    fn digits_at_risk(&self, [a, b]: [usize; 2], witnesses: CellSet) -> Digits {
        let digits = &self.pencil.digits;
        let firsts = &FILLINGS[usize::from(digits[a])][0];
        let seconds = &FILLINGS[usize::from(digits[b])][usize::from(a != b)];
        let if_equal = if PEERS[a] >> b & 1 == 1 { ALL } else { 0 };
        let (mut used, mut struck) = ([0; 16], [0; 16]);
        for at in 0..16 {
            used[at] = firsts[at] | seconds[at];
            struck[at] = used[at] | if firsts[at] == seconds[at] { if_equal } else { 0 };
        }
        for witness in cells_in(witnesses) {
            for at in 0..16 {
                let left = digits[witness] & !used[at];
                let last = if left & left.wrapping_sub(1) == 0 { left } else { 0 };
                struck[at] |= last | if left == 0 { !0 } else { 0 };
            }
        }
        struck.into_iter().fold(ALL, |digits, struck| digits & struck)
    }

    /// Gives `test` the two digits of each filling, and the witnesses that those leave at most one digit.
    #[inline(always)]
    fn all_fillings(
        &self,
        [a, b]: [usize; 2],
        witnesses: CellSet,
        mut test: impl FnMut([usize; 2], CellSet) -> bool,
    ) -> bool {
        let (Pencil { places, digits, .. }, are_peers) = (self.pencil, PEERS[a] >> b & 1 == 1);
        members(digits[a]).all(|first| {
            let seconds =
                if a == b { 1 << first } else { digits[b] & !(Digits::from(are_peers) << first) };
            members(seconds).all(|second| {
                let with_both = if first == second { 0 } else { places[first] & places[second] };
                test(
                    [first, second],
                    witnesses & (with_both | self.with_two & (places[first] | places[second])),
                )
            })
        })
    }
}

/// The digits that a cell may take beside some others, which each have one.
#[inline]
fn digits_left(
    pencil: &Pencil,
    chosen: &[(usize, Digits)],
    cell: usize,
    witnesses: CellSet,
) -> Digits {
    let (mut left, mut used) = (pencil.digits[cell], 0);
    for (index, &(other, digit)) in chosen.iter().enumerate() {
        let sees = |cell: usize| PEERS[other] >> cell & 1 == 1;
        if chosen[..index].iter().any(|&(earlier, own)| own == digit && sees(earlier)) {
            return 0;
        }
        left &= if sees(cell) { !digit } else { ALL };
        used |= digit;
    }
    for rest in cells_in(witnesses).map(|witness| pencil.digits[witness] & !used) {
        left &= if rest == 0 {
            0
        } else if rest.is_power_of_two() {
            !rest
        } else {
            ALL
        };
    }
    left
}

/// The first step with one of these third cells.
pub(super) fn first_with_third(
    pencil: &Pencil,
    [later, earlier]: [usize; 2],
    thirds: CellSet,
    witnesses: CellSet,
) -> Option<Deduction> {
    let houses = [earlier, later].into_iter().filter(|_| thirds != 0).flat_map(houses_in_order);
    let mut thirds = houses.flat_map(|house| cells_in(thirds & HOUSES[house]));
    thirds.find_map(|third| exclude(pencil, TRIPLET, [later, earlier, third], witnesses))
}

/// Tries every filling of some cells. `witnesses` are all the cells with few enough candidates.
pub(super) fn exclude<const N: usize>(
    pencil: &Pencil,
    tenths: u8,
    cells: [usize; N],
    witnesses: CellSet,
) -> Option<Deduction> {
    let witnesses = cells.iter().fold(witnesses, |seeing, &cell| seeing & PEERS[cell]);
    if !has_two(witnesses) {
        return None;
    }
    let mut kept = [0; N];
    let seconds = if N == 3 { pencil.digits[cells[1]] } else { 1 };
    for (first, second) in
        members(pencil.digits[cells[0]]).flat_map(|a| members(seconds).map(move |b| (a, b)))
    {
        let chosen = &[(cells[0], 1 << first), (cells[1], 1 << second)][..N - 1];
        if let left @ 1.. = digits_left(pencil, chosen, cells[N - 1], witnesses) {
            kept.iter_mut().zip(chosen).for_each(|(kept, (_, digit))| *kept |= digit);
            kept[N - 1] |= left;
        }
    }
    Deduction::new(
        tenths,
        pencil,
        cells.iter().zip(kept).map(|(cell, kept)| (ALL ^ kept, 1 << cell)),
    )
}
