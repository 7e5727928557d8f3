//! Renamings of points that turn one set of moves into another. Those of a puzzle onto itself are
//! its symmetries, mirror images included, so a file need not declare any.
//!
//! Images are chosen for a few moves that generate the rest, by backtracking on the cycle types of
//! moves and of their products. The image of one point then settles its whole orbit.

use hashbrown::HashMap;

use crate::permutation::Permutation;
use crate::repeatable::fingerprint;

/// The search gives up, with what it has, after about so many points have been looked at.
const MAX_WORK: usize = 1 << 24;
const UNSET: u16 = u16::MAX;

/// A renaming of points that turns one set of moves into another.
#[derive(Clone)]
pub struct Isomorphism {
    /// The image of each point.
    pub points: Permutation,
    /// The image of each move.
    pub moves: Permutation,
}

/// Moves, with the cycle types of those of their products that have been asked for.
struct CycleTypes<'a> {
    moves: &'a [Permutation],
    types: HashMap<(usize, usize), u64>,
}

impl CycleTypes<'_> {
    /// That of a move itself, if it is given twice.
    fn cycle_type(&mut self, a: usize, b: usize, work: &mut usize) -> u64 {
        *work += 1;
        *self.types.entry((a, b)).or_insert_with(|| {
            *work += 8 * self.moves[a].len();
            let product = if a == b { &self.moves[a] } else { &self.moves[a].then(&self.moves[b]) };
            fingerprint(product.cycle_lengths())
        })
    }
}

struct Backtracking<'a> {
    sides: [CycleTypes<'a>; 2],
    labels: Option<&'a [u16]>,
    numbers: HashMap<&'a Permutation, u16>,
    /// The moves that are no power of an earlier one, and the images chosen for the first of them.
    bases: Vec<usize>,
    images: Vec<usize>,
    found: Vec<Isomorphism>,
    wanted: usize,
    work: usize,
}

/// Up to `wanted` isomorphisms, no two with the same effect on moves. If `labels` are given, each
/// takes points with equal labels to points with equal labels.
pub fn isomorphisms(
    from: &[Permutation],
    to: &[Permutation],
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
            let next = |power: &Permutation| Some(power.then(step)).filter(|next| next != step);
            let all = std::iter::successors(Some(step.clone()), next);
            powers.extend(all.take(64).chain([step.inverse()]));
        }
    }
    let sides = [from, to].map(|moves| CycleTypes { moves, types: HashMap::new() });
    let (numbers, images, found) = (to.iter().zip(0..).collect(), Vec::new(), Vec::new());
    let mut search = Backtracking { sides, labels, numbers, bases, images, found, wanted, work: 0 };
    search.choose();
    search.found
}

impl Backtracking<'_> {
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
            let mut pairs = [(base, image)].into_iter().chain(earlier);
            let agrees = |(a, b)| from.cycle_type(a, base, work) == to.cycle_type(b, image, work);
            if !self.images.contains(&image) && pairs.all(agrees) {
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
            let mut free = (first..count).chain(0..first).filter(|&image| !is_taken[image]);
            let orbit = free.find_map(|image| self.orbit(first as u16, image as u16))?;
            for (point, image) in orbit {
                (points[usize::from(point)], is_taken[usize::from(image)]) = (image, true);
            }
        }
        let points = Permutation::from_iter(points);
        let back = points.inverse();
        self.work += count * self.numbers.len();
        let image = |step: &Permutation| self.numbers.get(&points.then(step).then(&back)).copied();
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
            let is_consistent =
                agrees(&mut images, point, image) && agrees(&mut sources, image, point);
            if !(keeps_labels && is_consistent) {
                return None;
            }
            let [from, to] = self.sides.each_ref().map(|side| side.moves);
            for (&a, &b) in self.bases.iter().zip(&self.images).filter(|_| is_new) {
                pending.push((from[a][usize::from(point)], to[b][usize::from(image)]));
            }
        }
        Some(images)
    }
}
