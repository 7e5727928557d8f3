//! Subtraction and octal games. Heaps are independent, so one Grundy sequence solves them all.

use antipode_search::Budget;
use antipode_search::wording::counted;
use smallvec::SmallVec;

use super::heap_lists::{check_heap_count, smallest_heaps};
use crate::nimbers::{HeapRules, Method, Nimbers, Period};
use crate::playable::{MAX_BRANCHING, sign_of};
use crate::results::{grouped, joined};
use crate::{Error, Game, GameKind, Judge, Outcomes, Plan, Playable, Player, Solution};

/// Heaps keep their places, an emptied one included, and a split adds one at the end.
type Sizes = SmallVec<[u64; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Take {
    heap: usize,
    from: u64,
    left: u64,
    /// The smaller part of a split, or 0.
    split: u64,
}

pub(crate) struct Octal {
    rules: HeapRules,
    start: Sizes,
}

impl Octal {
    pub(crate) fn new(heaps: &[u64], rules: HeapRules) -> Result<Self, Error> {
        let family = if rules.subtraction_set().is_some() { "subtraction" } else { "octal" };
        check_heap_count(heaps, &format!("{family}:100,{rules}"))?;
        Ok(Octal { rules, start: heaps.into() })
    }

    fn largest(&self) -> u64 {
        self.start.iter().copied().max().unwrap_or(0)
    }

    fn nimbers(&self, budget: &Budget) -> Result<Nimbers, Error> {
        let nimbers = Nimbers::compute(&self.rules, self.largest(), Method::Auto, budget);
        nimbers.stopped.clone().map_or(Ok(nimbers), Err)
    }

    /// What a move and its answer take together under `complement`.
    fn round(&self) -> u64 {
        let takes = self.rules.subtraction_set().unwrap_or(&[1]);
        takes[0].saturating_add(takes[takes.len() - 1])
    }
}

fn sum_of(nimbers: &Nimbers, sizes: &[u64]) -> u64 {
    let value = |&size| nimbers.value(size).expect("no heap outgrows the largest at the start");
    sizes.iter().map(value).fold(0, |sum, value| sum ^ value)
}

impl Game for Octal {
    type Position = Sizes;
    type Move = Take;

    fn moves(&self, sizes: &Sizes) -> Vec<Take> {
        let mut moves = Vec::new();
        for (heap, &from) in sizes.iter().enumerate() {
            let add = |(left, split)| moves.push(Take { heap, from, left, split });
            self.rules.options(from).for_each(add);
        }
        moves
    }

    fn play(&self, sizes: &Sizes, take: &Take) -> Sizes {
        let mut sizes = Sizes::from_slice(sizes);
        sizes[take.heap] = take.left;
        sizes.extend((take.split > 0).then_some(take.split));
        sizes
    }

    fn canonical(&self, mut sizes: Sizes) -> Sizes {
        sizes.retain(|size| *size > 0);
        sizes.sort_unstable();
        sizes
    }

    fn is_legal(&self, sizes: &Sizes, take: &Take) -> bool {
        sizes.get(take.heap) == Some(&take.from)
            && self.rules.options(take.from).any(|parts| parts == (take.left, take.split))
    }

    fn is_over(&self, sizes: &Sizes) -> bool {
        sizes.iter().all(|&size| self.rules.options(size).next().is_none())
    }

    fn heap_bytes(&self, sizes: &Sizes) -> usize {
        if sizes.spilled() { sizes.capacity() * size_of::<u64>() + 16 } else { 0 }
    }
}

impl Playable for Octal {
    fn spec(&self) -> String {
        let name = if self.rules.subtraction_set().is_some() { "subtraction" } else { "octal" };
        format!("{name}:{},{}", joined(&self.start, ","), self.rules)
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

    fn write_move(&self, &Take { from, left, split, .. }: &Take) -> String {
        if split == 0 { format!("{from}->{left}") } else { format!("{from}->{left}+{split}") }
    }

    fn solve(&self, budget: &Budget) -> Result<Solution, Error> {
        let nimbers = self.nimbers(budget)?;
        let grundy = sum_of(&nimbers, &self.start);
        let listable = self.most_moves() <= MAX_BRANCHING;
        let mut moves = Vec::new();
        if listable && grundy != 0 {
            let list_bytes = self.most_moves() as usize * 2 * size_of::<Take>();
            budget.check_memory((size_of_val(&nimbers.values[..]) + list_bytes) as u64)?;
            moves = self.moves(&self.start);
            moves.retain(|take| sum_of(&nimbers, &[take.from, take.left, take.split]) == grundy);
        }
        let positions = nimbers.values.len() as u64;
        let period = nimbers.period.map_or(String::new(), |Period { length, start }| {
            format!(", which prove a period of {} from heap {}", grouped(length), grouped(start))
        });
        drop(nimbers);
        let heaps = counted(grouped(positions), "heap");
        let solution = Solution {
            winning_move_count: (listable || grundy == 0).then_some(moves.len() as u64),
            grundy: Some(grundy),
            method: "nimbers",
            positions,
            proof: format!("By the Grundy values of {heaps}{period}."),
            ..Solution::new(self, sign_of(grundy != 0), &moves)
        };
        Ok(solution.with_length(self, budget))
    }

    fn judge(&self) -> Judge<'_, Self> {
        let mut known = None;
        Box::new(move |sizes, budget| {
            let nimbers = known.get_or_insert_with(|| self.nimbers(budget));
            Ok(sign_of(sum_of(nimbers.as_ref().map_err(Error::clone)?, sizes) != 0))
        })
    }

    fn strategies(&self) -> &'static [&'static str] {
        self.rules.subtraction_set().map_or(&[], |_| GameKind::Subtraction.strategies())
    }

    /// `complement`: take from the same heap what makes up the smallest take plus the largest.
    fn strategy(&self, _name: &str) -> Result<Plan<'_, Self>, Error> {
        Ok(Plan::new(Some(Player::Second), |_, last: Option<&Take>| {
            let answer = |last: &Take| {
                let left = last.from.checked_sub(self.round())?;
                Some(Take { from: last.left, left, ..*last })
            };
            last.and_then(answer).into_iter().collect()
        }))
    }

    /// A whole number of rounds less, since the strategy claims nothing about other sizes.
    fn smaller_games(&self) -> impl Iterator<Item = Self> {
        let round = self.round();
        let rounds: Vec<u64> = self.start.iter().map(|size| size / round).collect();
        smallest_heaps(&rounds).into_iter().map(move |rounds| {
            let start =
                self.start.iter().zip(rounds).map(|(size, rounds)| size % round + rounds * round);
            Octal { rules: self.rules.clone(), start: start.collect() }
        })
    }

    fn most_moves(&self) -> f64 {
        self.start.iter().map(|&size| self.rules.option_count(size)).sum()
    }

    fn audit_moves(&self) -> f64 {
        let round = 2.0 * self.rules.largest_take().max(1) as f64;
        let lost: f64 = self.start.iter().map(|&size| (size as f64 / round).max(1.0)).product();
        lost * self.most_moves()
    }

    fn outcomes(&self, budget: &Budget) -> Result<Outcomes<'_>, Error> {
        Outcomes::up_to(self.start.to_vec(), || {
            let nimbers = self.nimbers(budget)?;
            Ok(move |sizes: &[u64]| Some(sum_of(&nimbers, sizes) == 0))
        })
    }

    fn heap_rules(&self) -> Option<(&HeapRules, u64)> {
        Some((&self.rules, self.largest()))
    }
}
