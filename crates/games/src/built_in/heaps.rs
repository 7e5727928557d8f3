//! Nim, and the three games of tokens on a spiral track, in which a token's cell is a heap.
//!
//! Each has a known rule for its Grundy value. The rule answers at any size, and is checked
//! against retrograde analysis of every position where that is in reach.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use antipode_search::Budget;
use smallvec::SmallVec;

use super::heap_lists::{check_heap_count, smallest_heaps};
use super::heap_space::{HeapSpace, Track};
use crate::error::{Error, invalid, within};
use crate::parallel::in_blocks;
use crate::playable::{MAX_BRANCHING, sign_of};
use crate::results::{joined, positions_in_words};
use crate::retrograde::{Ranked, Table};
use crate::{Ending, Game, GameKind, Judge, Outcomes, Plan, Playable, Solution, nim};

/// The most pairs of tokens that a rule may look at to judge every first move.
const MAX_RULE_WORK: f64 = 2e8;

type Sizes = SmallVec<[u64; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shrink {
    heap: usize,
    from: u64,
    to: u64,
}

impl Shrink {
    fn new(sizes: &[u64], heap: usize, to: u64) -> Self {
        Shrink { heap, from: sizes[heap], to }
    }
}

pub(crate) struct Heaps {
    start: Sizes,
    /// `None` for Nim under its own name.
    spiral: Option<Track>,
    ending: Ending,
}

impl Heaps {
    pub(crate) fn new(heaps: &[u64], spiral: Option<Track>, ending: Ending) -> Result<Self, Error> {
        check_heap_count(heaps, if spiral.is_some() { "spiral:11,31,60" } else { "nim:7,8,9" })?;
        let game = Heaps { start: heaps.into(), spiral, ending };
        match game.shared_cell(heaps) {
            Some(cell) => invalid!("two tokens are on cell {cell}, and these rules allow one"),
            None => Ok(game),
        }
    }

    fn track(&self) -> Track {
        self.spiral.unwrap_or(Track::Nim)
    }

    fn shared_cell(&self, cells: &[u64]) -> Option<u64> {
        let exclusive = if self.track() == Track::Nim { 0 } else { cells.len() };
        (1..exclusive)
            .find(|&index| cells[..index].contains(&cells[index]))
            .map(|index| cells[index])
    }

    /// Whether play can lead to these sizes, none of which is larger than at the start.
    fn can_arise(&self, sizes: &[u64]) -> bool {
        let in_order =
            |i: usize| (0..i).all(|j| (sizes[j] < sizes[i]) == (self.start[j] < self.start[i]));
        self.shared_cell(sizes).is_none()
            && (self.track() != Track::SilverDollar || (0..sizes.len()).all(in_order))
    }

    /// The Grundy value under normal play, by the known rule.
    fn rule_value(&self, sizes: &[u64]) -> u64 {
        match self.track() {
            Track::Nim => nim::nim_sum(sizes),
            Track::Welter => (0..sizes.len()).fold(nim::nim_sum(sizes), |value, index| {
                let distances = sizes[..index].iter().map(|other| other.abs_diff(sizes[index]));
                distances.fold(value, |value, distance| value ^ distance ^ (distance - 1))
            }),
            // Every second gap, from the farthest token inwards, is a Nim heap.
            Track::SilverDollar => {
                self.canonical(sizes.into()).rchunks(2).fold(0, |value, pair| {
                    value ^ if let [near, far] = pair { far - near - 1 } else { pair[0] }
                })
            }
        }
    }

    fn is_lost_by_rule(&self, sizes: &[u64]) -> bool {
        match self.track() {
            Track::Nim => nim::is_lost(sizes, self.ending),
            _ => self.rule_value(sizes) == 0,
        }
    }

    fn winning_moves_by_rule(&self, budget: &Budget) -> Result<Vec<Shrink>, Error> {
        let start = &self.start;
        if self.track() == Track::Nim {
            let changed = |left: Vec<u64>| {
                let heap = (0..left.len()).find(|&heap| left[heap] != start[heap])?;
                Some(Shrink::new(start, heap, left[heap]))
            };
            let positions = nim::winning_moves(start, self.ending);
            return Ok(positions.into_iter().filter_map(changed).collect());
        }
        within(self.most_moves(), MAX_BRANCHING, "moves")?;
        within(self.most_moves() * start.len().pow(2) as f64, MAX_RULE_WORK, "pairs of tokens")?;
        budget.check()?;
        let mut moves = self.moves(start);
        moves.retain(|choice| self.is_lost_by_rule(&self.play(start, choice)));
        Ok(moves)
    }

    fn analyse(&self, budget: &Budget) -> Result<(HeapSpace, Table), Error> {
        let space = HeapSpace::new(&self.start, self.track(), self.ending == Ending::Misere)?;
        Table::solve(&space, budget).map(|table| (space, table))
    }

    /// Solves every position, and notes in `solution` whether the rule was right about all.
    fn check_rule(&self, solution: &mut Solution, budget: &Budget) -> Result<(), Error> {
        let (space, table) = self.analyse(budget)?;
        let agrees = |rank: u32| {
            let sizes: Sizes = space.unrank(rank).iter().map(|&size| size as u64).collect();
            table.wins(rank) != self.is_lost_by_rule(&sizes)
                && (self.ending != Ending::Normal || table.value(rank) == self.rule_value(&sizes))
        };
        let same_values = AtomicBool::new(true);
        in_blocks(space.positions() as usize, 4096, budget, &|ranks| {
            same_values.fetch_and((ranks.start as u32..ranks.end as u32).all(agrees), Relaxed);
            Ok(())
        })?;
        let mut moves = self.moves(&self.start);
        moves.retain(|choice| !table.wins(space.rank(&self.play(&self.start, choice))));
        let by_search = Solution::new(self, sign_of(table.wins(space.rank(&self.start))), &moves);
        if solution.winning_move_count.is_none() {
            solution.winning_move_count = by_search.winning_move_count;
            solution.winning_moves.clone_from(&by_search.winning_moves);
        }
        solution.rule_agrees =
            Some(same_values.into_inner() && by_search.winning_moves == solution.winning_moves);
        solution.positions = space.positions().into();
        solution.length = Some(table.length(space.rank(&self.start)));
        Ok(())
    }

    /// The lesson's moves: to two equal heaps and an empty one, or to two odd heaps that differ by
    /// the third. A missing heap counts as empty.
    fn odd_even_sum_moves(sizes: &[u64]) -> Vec<Shrink> {
        let mut moves = Vec::new();
        for heap in 0..sizes.len() {
            let other = |step: usize| sizes.get((heap + step) % 3).copied().unwrap_or(0);
            let (one, two) = (other(1), other(2));
            // Either way the largest heap is the sum of the others, which leaves two sizes to try.
            let mut tries = vec![one.abs_diff(two), one + two];
            tries.dedup();
            for size in tries {
                // An odd sum has one odd part and one even.
                let left = [one, two, size];
                if left.contains(&0) || one.max(two).max(size) % 2 == 1 {
                    moves.push(Shrink::new(sizes, heap, size));
                }
            }
        }
        moves
    }
}

impl Game for Heaps {
    type Position = Sizes;
    type Move = Shrink;

    fn moves(&self, sizes: &Sizes) -> Vec<Shrink> {
        let mut moves = Vec::new();
        for heap in 0..sizes.len() {
            let smaller = (0..sizes[heap]).rev().map(|to| Shrink::new(sizes, heap, to));
            moves.extend(smaller.filter(|choice| self.is_legal(sizes, choice)));
        }
        moves
    }

    fn play(&self, sizes: &Sizes, &Shrink { heap, to, .. }: &Shrink) -> Sizes {
        let mut sizes = Sizes::from_slice(sizes);
        sizes[heap] = to;
        sizes
    }

    fn score(&self, _: &Sizes) -> i32 {
        if self.ending == Ending::Misere { 1 } else { -1 }
    }

    fn canonical(&self, mut sizes: Sizes) -> Sizes {
        sizes.sort_unstable();
        sizes
    }

    fn is_legal(&self, sizes: &Sizes, &Shrink { heap, to, .. }: &Shrink) -> bool {
        to < sizes[heap]
            && match self.track() {
                Track::Nim => true,
                Track::Welter => !sizes.contains(&to),
                Track::SilverDollar => !sizes.iter().any(|cell| (to..sizes[heap]).contains(cell)),
            }
    }

    fn is_over(&self, sizes: &Sizes) -> bool {
        let farthest_when_packed = (self.track().gap() * (sizes.len() - 1)) as u64;
        sizes.iter().all(|&size| size <= farthest_when_packed)
    }

    fn heap_bytes(&self, sizes: &Sizes) -> usize {
        if sizes.spilled() { size_of_val(&sizes[..]) + 16 } else { 0 }
    }
}

impl Playable for Heaps {
    fn spec(&self) -> String {
        let (name, option) = match (self.spiral, self.ending) {
            (None, Ending::Normal) => ("nim", ""),
            (None, Ending::Misere) => ("nim", ",misere=true"),
            (Some(Track::Nim), _) => ("spiral", ""),
            (Some(Track::Welter), _) => ("spiral", ",rules=welter"),
            (Some(Track::SilverDollar), _) => ("spiral", ",rules=silver-dollar"),
        };
        format!("{name}:{}{option}", joined(&self.start, ","))
    }

    fn start(&self) -> Sizes {
        self.start.clone()
    }

    fn write_position(&self, sizes: &Sizes) -> String {
        joined(sizes, ",")
    }

    fn heaps(&self, sizes: &Sizes) -> Option<Vec<u64>> {
        Some(sizes.to_vec())
    }

    fn write_move(&self, &Shrink { from, to, .. }: &Shrink) -> String {
        format!("{from}->{to}")
    }

    fn solve(&self, budget: &Budget) -> Result<Solution, Error> {
        let (rule, alone, checked) = match self.track() {
            Track::Nim => ("Bouton's rule", "bouton", "search+bouton"),
            Track::Welter => ("Welter's function", "welter", "search+welter"),
            Track::SilverDollar => ("the rule of gaps", "gaps", "search+gaps"),
        };
        let moves = self.winning_moves_by_rule(budget).ok();
        let first_wins = !self.is_lost_by_rule(&self.start);
        let known = moves.as_deref().unwrap_or_default();
        let mut solution = Solution::new(self, sign_of(first_wins), known);
        if moves.is_none() && first_wins {
            solution.winning_move_count = None;
        }
        solution.grundy = (self.ending == Ending::Normal).then(|| self.rule_value(&self.start));
        let check = self.check_rule(&mut solution, budget);
        solution.stopped = check.err().filter(|error| !matches!(error, Error::TooLarge(_)));
        let both = format!("{}{} and exhaustive search", rule[..1].to_uppercase(), &rule[1..]);
        let all = positions_in_words(solution.positions);
        solution.method = if solution.rule_agrees.is_some() { checked } else { alone };
        solution.proof = match (solution.rule_agrees, &solution.stopped) {
            (Some(true), _) => format!("{both} agree on all {all}."),
            (Some(false), _) => format!("{both} DISAGREE; the above is the rule's answer."),
            (_, Some(_)) => format!("By {rule} alone: a limit stopped the check by search."),
            _ => format!("By {rule} alone: there are too many positions to check by search."),
        };
        Ok(solution)
    }

    fn judge(&self) -> Judge<'_, Self> {
        Box::new(|sizes, _| Ok(sign_of(!self.is_lost_by_rule(sizes))))
    }

    fn strategies(&self) -> &'static [&'static str] {
        GameKind::Nim.strategies()
    }

    /// Both strategies say what to leave, so they serve whichever player can win.
    fn strategy(&self, name: &str) -> Result<Plan<'_, Self>, Error> {
        if name == "xor" {
            return Ok(Plan::new(None, |sizes: &Sizes, _| {
                let sum = nim::nim_sum(sizes);
                (0..sizes.len()).map(|heap| Shrink::new(sizes, heap, sizes[heap] ^ sum)).collect()
            }));
        } else if self.start.len() > 3 {
            invalid!("`{name}` is a rule for three heaps, and this game has {}", self.start.len());
        }
        Ok(Plan::new(None, |sizes: &Sizes, _| Heaps::odd_even_sum_moves(sizes)))
    }

    fn smaller_games(&self) -> impl Iterator<Item = Self> {
        let starts = smallest_heaps(&self.start).into_iter().filter(|sizes| self.can_arise(sizes));
        starts.map(|sizes| Heaps { start: sizes.into(), ..*self })
    }

    fn most_moves(&self) -> f64 {
        self.start.iter().map(|&size| size as f64).sum()
    }

    /// In a lost position the other heaps decide the largest.
    fn audit_moves(&self) -> f64 {
        let sorted = self.canonical(self.start());
        let lost: f64 = sorted.iter().rev().skip(1).map(|&size| size as f64 + 1.0).product();
        lost * self.most_moves() / 2.0
    }

    fn outcomes(&self, budget: &Budget) -> Result<Outcomes<'_>, Error> {
        Outcomes::up_to(self.start.to_vec(), || {
            let (space, table) = self.analyse(budget)?;
            Ok(move |sizes: &[u64]| self.can_arise(sizes).then(|| !table.wins(space.rank(sizes))))
        })
    }
}
