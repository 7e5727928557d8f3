//! Going through the steps with many positions at once. Each macro of a cell leaves the later steps
//! other work, and those are kept that leave the least.

use antipode_search::{Budget, Stop};
use hashbrown::HashSet;
use rayon::prelude::*;

use super::levels::salt;
use super::macros::{Macro, Step};
use super::words::{Alphabet, Syllable, Word};
use crate::permutation::Permutation;

/// The most macros that are tried on one position.
const MAX_BRANCHING: usize = 96;
/// The positions of one task.
const TASK: usize = 128;
/// The later steps whose shortest macros count towards a position's score.
const LOOK_AHEAD: usize = 3;

/// How a position was reached.
#[derive(Clone, Copy)]
struct Link<'a> {
    parent: u32,
    cost: u32,
    /// None if the step had nothing to do.
    made: Option<&'a Macro>,
    last: Option<Syllable>,
}

pub(super) struct Beam<'a> {
    pub(super) steps: Vec<&'a Step>,
    pub(super) alphabet: &'a Alphabet,
    /// The same for the points that may change places unseen.
    pub(super) weights: Vec<u64>,
}

impl<'a> Beam<'a> {
    /// What a beam holds for each unit of its width.
    pub(super) fn bytes_each(&self) -> u64 {
        (6 * self.weights.len() + (self.steps.len() + 12) * size_of::<Link>()) as u64
    }

    /// What the next few steps cost at once, after a macro that takes each point to `targets`.
    #[inline]
    fn ahead(
        &self,
        next: usize,
        places: &[u16],
        mut last: Option<Syllable>,
        targets: &[u16],
    ) -> u32 {
        let (mut made, mut count, mut cost) = ([targets; LOOK_AHEAD + 1], 1, 0);
        for step in self.steps[next..].iter().take(LOOK_AHEAD) {
            let at = |point: u16| {
                made[..count].iter().fold(places[usize::from(point)], |p, m| m[usize::from(p)])
            };
            if let Some(best) = step.cells[step.level.cell(at)].first() {
                cost += self.added(last, best);
                (made[count], last) = (&best.ways[1], best.word.last().copied());
                count += 1;
            }
        }
        cost
    }

    #[inline]
    fn added(&self, last: Option<Syllable>, next: &Macro) -> u32 {
        next.costs[0]
            .saturating_sub(last.map_or(0, |last| self.alphabet.saving(last, next.word[0])))
    }

    /// The shortest word that it finds, and whether it had room for every position.
    pub(super) fn search(
        &self,
        start: &Permutation,
        width: usize,
        budget: &Budget,
    ) -> Result<(Word, bool), Stop> {
        let (points, unmoved) = (start.len(), Permutation::identity(start.len()));
        let mut layers = vec![vec![Link { parent: 0, cost: 0, made: None, last: None }]];
        let (mut states, mut is_whole) = (start.to_vec(), true);
        for (number, step) in self.steps.iter().enumerate() {
            let links = &layers[number];
            let (tasks, targets) = (links.len().div_ceil(TASK), |link: &Link<'a>| {
                link.made.map_or(&unmoved, |made| &made.ways[1])
            });
            // Each task takes good and bad positions alike, so each keeps an equal share.
            let share = (2 * width).div_ceil(tasks);
            let children = |task: usize| {
                let mut found = Vec::new();
                for parent in (task..links.len()).step_by(tasks) {
                    let (places, link) = (&states[parent * points..][..points], links[parent]);
                    let kept = &step.cells[step.level.cell(|point| places[usize::from(point)])];
                    let after = |made: &'a Macro| Link {
                        cost: link.cost.saturating_add(self.added(link.last, made)),
                        made: Some(made),
                        last: made.word.last().copied(),
                        ..link
                    };
                    let idle = kept.is_empty().then_some(Link { made: None, ..link });
                    let branching = MAX_BRANCHING.max(share / TASK.min(links.len()));
                    for child in kept.iter().take(branching).map(|made| after(made)).chain(idle) {
                        let ahead = self.ahead(number + 1, places, child.last, targets(&child));
                        let draw = salt(found.len() as u16) >> 32;
                        let score = u64::from(child.cost.saturating_add(ahead)) << 32 | draw;
                        found.push((score, Link { parent: parent as u32, ..child }));
                    }
                }
                let is_cut = found.len() > share;
                if is_cut {
                    found.select_nth_unstable_by_key(share, |child| child.0);
                }
                budget.check().map(|()| (found[..found.len().min(share)].to_vec(), is_cut))
            };
            let found: Vec<_> =
                (0..tasks).into_par_iter().map(children).collect::<Result<_, _>>()?;
            is_whole &= found.iter().all(|(_, is_cut)| !is_cut);
            let mut found = Vec::from_iter(found.into_iter().flat_map(|(own, _)| own));
            found.par_sort_by_key(|child| child.0);

            let moved = |link: &Link<'a>| {
                let (places, targets) =
                    (&states[link.parent as usize * points..][..points], targets(link));
                places.iter().map(|&place| targets[usize::from(place)])
            };
            let print = |(_, link): &(u64, Link<'a>)| {
                let terms = moved(link)
                    .zip(&self.weights)
                    .map(|(place, &weight)| salt(place).wrapping_mul(weight));
                terms.fold(0, u64::wrapping_add)
            };
            let (prints, mut seen): (Vec<u64>, _) =
                (found.par_iter().map(print).collect(), HashSet::new());
            let distinct = found.iter().zip(prints).filter(|(_, print)| seen.insert(*print));
            let kept = Vec::from_iter(distinct.map(|(child, _)| child.1).take(width));
            is_whole &= kept.len() < width;
            let mut next = vec![0; kept.len() * points];
            next.par_chunks_mut(points).zip(&kept).for_each(|(places, link)| {
                places.iter_mut().zip(moved(link)).for_each(|(place, new)| *place = new)
            });
            states = next;
            layers.push(kept);
        }
        let word = |mut index: usize| {
            let mut word = Word::new();
            let mut up = |links: &Vec<Link<'a>>| {
                let link = links[index];
                index = link.parent as usize;
                link.made
            };
            for made in Vec::from_iter(layers.iter().rev().filter_map(&mut up)).into_iter().rev() {
                self.alphabet.extend(&mut word, made.word.iter().copied());
            }
            word
        };
        // More cancels than the scores know of.
        let words = (0..layers[layers.len() - 1].len().min(TASK)).map(word);
        Ok((
            words.min_by_key(|word| self.alphabet.total(word)).expect("a position is left"),
            is_whole,
        ))
    }
}
