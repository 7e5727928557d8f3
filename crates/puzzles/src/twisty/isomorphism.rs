//! Renamings of points that turn one set of moves into another. Those of a puzzle onto itself are
//! its symmetries, mirror images included, so a file need not declare any.
//!
//! Images are chosen for a few moves that generate the rest, by backtracking on the cycle types of
//! moves and of their products. The image of one point then settles its whole orbit.

use hashbrown::HashMap;

use super::Points;
use crate::optimal::fingerprint;
use crate::permutation::{classes, gathered, inverse};

/// The search gives up, with what it has, after about so many points have been looked at.
const MAX_WORK: usize = 1 << 24;
const UNSET: u16 = u16::MAX;

#[derive(Clone)]
pub(crate) struct Isomorphism {
    /// The image of each point.
    pub(crate) points: Points,
    /// The image of each move.
    pub(crate) moves: Vec<u16>,
}

fn cycle_type(step: &[u16]) -> u64 {
    let mut lengths = vec![0_u16; step.len()];
    let links = step.iter().map(|&from| from.into()).enumerate();
    classes(step.len(), links).into_iter().for_each(|cycle| lengths[cycle] += 1);
    lengths.sort_unstable();
    fingerprint(lengths)
}

/// Moves, with the cycle types of those of their products that have been asked for.
struct Side<'a> {
    moves: &'a [Points],
    types: HashMap<(usize, usize), u64>,
}

impl Side<'_> {
    /// That of a move itself, if it is given twice.
    fn cycle_type(&mut self, a: usize, b: usize, work: &mut usize) -> u64 {
        *work += 1;
        *self.types.entry((a, b)).or_insert_with(|| {
            *work += 8 * self.moves[a].len();
            cycle_type(&if a == b {
                self.moves[a].clone()
            } else {
                gathered(&self.moves[a], &self.moves[b])
            })
        })
    }
}

struct Search<'a> {
    sides: [Side<'a>; 2],
    labels: Option<&'a [u16]>,
    numbers: HashMap<&'a Points, u16>,
    /// The moves that are no power of an earlier one, and the images chosen for the first of them.
    bases: Vec<usize>,
    images: Vec<usize>,
    found: Vec<Isomorphism>,
    wanted: usize,
    work: usize,
}

/// Up to `wanted` isomorphisms, no two with the same effect on moves. If `labels` are given, each
/// takes points with equal labels to points with equal labels.
pub(crate) fn isomorphisms(
    from: &[Points],
    to: &[Points],
    labels: Option<&[u16]>,
    wanted: usize,
) -> Vec<Isomorphism> {
    if from.len() != to.len() || from.is_empty() || from[0].len() != to[0].len() {
        return Vec::new();
    }
    let (mut bases, mut powers) = (Vec::new(), hashbrown::HashSet::new());
    for (number, step) in from.iter().enumerate() {
        if !powers.contains(step) {
            bases.push(number);
            let all = std::iter::successors(Some(step.clone()), |power| {
                Some(gathered(power, step)).filter(|next| next != step)
            });
            powers.extend(all.take(64).chain([inverse(step)]));
        }
    }
    let sides = [from, to].map(|moves| Side { moves, types: HashMap::new() });
    let numbers = to.iter().zip(0..).collect();
    let mut search =
        Search { sides, labels, numbers, bases, images: vec![], found: vec![], wanted, work: 0 };
    search.choose();
    search.found
}

impl Search<'_> {
    fn choose(&mut self) {
        let Some(&base) = self.bases.get(self.images.len()) else {
            let found = self.complete();
            return self.found.extend(found);
        };
        for image in 0..self.sides[1].moves.len() {
            if self.work > MAX_WORK || self.found.len() == self.wanted {
                return;
            }
            let ([from, to], work) = (&mut self.sides, &mut self.work);
            let earlier = self.bases.iter().copied().zip(self.images.iter().copied());
            let fits = !self.images.contains(&image)
                && [(base, image)]
                    .into_iter()
                    .chain(earlier)
                    .all(|(a, b)| from.cycle_type(a, base, work) == to.cycle_type(b, image, work));
            if fits {
                self.images.push(image);
                self.choose();
                self.images.pop();
            }
        }
    }

    fn complete(&mut self) -> Option<Isomorphism> {
        let count = self.sides[0].moves[0].len();
        let (mut points, mut is_taken) = (vec![UNSET; count], vec![false; count]);
        while let Some(first) = points.iter().position(|&image| image == UNSET) {
            let free = (first..count).chain(0..first).filter(|&image| !is_taken[image]);
            let orbit =
                free.into_iter().find_map(|image| self.orbit(first as u16, image as u16))?;
            for (point, image) in orbit {
                (points[usize::from(point)], is_taken[usize::from(image)]) = (image, true);
            }
        }
        let back = inverse(&points);
        self.work += count * self.numbers.len();
        let image =
            |step: &Points| self.numbers.get(&gathered(&points, &gathered(step, &back))).copied();
        let moves = self.sides[0].moves.iter().map(image).collect::<Option<_>>()?;
        Some(Isomorphism { points, moves })
    }

    /// The images of the orbit of `first`, if it can go to `image`.
    fn orbit(&mut self, first: u16, image: u16) -> Option<HashMap<u16, u16>> {
        let [mut images, mut sources, mut names, mut old_names] = [(); 4].map(|()| HashMap::new());
        let mut pending = vec![(first, image)];
        while let Some((point, image)) = pending.pop() {
            self.work += 8;
            let is_new = !images.contains_key(&point);
            let agrees =
                |map: &mut HashMap<u16, u16>, from, to| *map.entry(from).or_insert(to) == to;
            let keeps_labels = self.labels.is_none_or(|labels| {
                let [old, new] = [point, image].map(|point| labels[usize::from(point)]);
                agrees(&mut names, old, new) && agrees(&mut old_names, new, old)
            });
            if !(keeps_labels
                && agrees(&mut images, point, image)
                && agrees(&mut sources, image, point))
            {
                return None;
            }
            for (&a, &b) in self.bases.iter().zip(&self.images).filter(|_| is_new) {
                pending.push((
                    self.sides[0].moves[a][usize::from(point)],
                    self.sides[1].moves[b][usize::from(image)],
                ));
            }
        }
        Some(images)
    }
}
