//! A cuboid's cubies: which can change places, which look alike, and how they can be twisted.
//! All of it is found by following the moves, so it holds for any shape.

use std::collections::BTreeMap;

use antipode_groups::{
    Description, Generator, Label, Permutation, classes, log10_factorial, number_of,
};

use super::geometry::Point;
use super::puzzle::{Cuboid, Metric};
use crate::Arrangement;

/// What a cubie looks like: the orbit and the colour of each of its stickers, sorted. The orbits
/// tell apart mirror-image cubies that have the same colours.
pub(super) type Look = Vec<(usize, u8)>;

pub(super) struct Pieces {
    cuboid: Cuboid,
    /// The stickers that moves can bring to one place share an orbit.
    sticker_orbits: Vec<usize>,
    /// The stickers at each place for a cubie, by orbit of cubies.
    orbits: Vec<Vec<Vec<usize>>>,
}

impl Pieces {
    /// What [`Pieces::new`] holds at its peak.
    pub(super) const BYTES_PER_STICKER: usize = 160;

    pub(super) fn new(cuboid: Cuboid) -> Self {
        // Every metric reaches the same positions, and slices are the cheapest moves to follow.
        let by_slices = Cuboid { metric: Metric::SliceQuarter, ..cuboid };
        let turns = by_slices.turns().into_iter().filter(|turn| turn.first > 0);
        let links = turns.flat_map(|turn| cuboid.carried(turn));
        let sticker_orbits = classes(cuboid.shape.sticker_count(), links);

        let mut cubies: BTreeMap<Point, Vec<usize>> = BTreeMap::new();
        for (sticker, point) in cuboid.shape.stickers().enumerate() {
            cubies.entry(cuboid.shape.cubie(point)).or_default().push(sticker);
        }
        let mut orbits: BTreeMap<Option<usize>, Vec<Vec<usize>>> = BTreeMap::new();
        for stickers in cubies.into_values() {
            let least = stickers.iter().map(|&sticker| sticker_orbits[sticker]).min();
            orbits.entry(least).or_default().push(stickers);
        }
        Pieces { cuboid, sticker_orbits, orbits: orbits.into_values().collect() }
    }

    fn look(&self, cubie: &[usize], state: &Arrangement) -> Look {
        let mut look: Look = cubie.iter().map(|&s| (self.sticker_orbits[s], state.0[s])).collect();
        look.sort_unstable();
        look
    }

    fn census(&self, orbit: &[Vec<usize>], state: &Arrangement) -> BTreeMap<Look, usize> {
        let mut census = BTreeMap::new();
        orbit.iter().for_each(|cubie| *census.entry(self.look(cubie, state)).or_default() += 1);
        census
    }

    /// The ways that a cubie can sit in one place: the most of its stickers that share an orbit.
    fn twists(&self, orbit: &[Vec<usize>]) -> usize {
        let orbits = || orbit[0].iter().map(|&sticker| self.sticker_orbits[sticker]);
        orbits().map(|a| orbits().filter(|&b| a == b).count()).max().unwrap_or(1)
    }

    /// An upper bound that knows of no parity.
    pub(super) fn log10_states(&self) -> f64 {
        let solved = self.cuboid.solved();
        let ways = |orbit: &Vec<Vec<usize>>| {
            let twins: f64 = self.census(orbit, &solved).into_values().map(log10_factorial).sum();
            let twists = orbit.len() as f64 * (self.twists(orbit) as f64).log10();
            log10_factorial(orbit.len()) - twins + twists
        };
        self.orbits.iter().map(ways).sum()
    }

    /// The stickers of the orbits in which some cubies look alike.
    pub(super) fn stickers_among_twins(&self) -> impl Iterator<Item = usize> {
        let solved = self.cuboid.solved();
        let orbits = self.orbits.iter().filter(move |o| self.census(o, &solved).len() < o.len());
        orbits.flatten().flatten().copied()
    }

    /// What each sticker is, wherever it lies: its cubie's look, its orbit and its colour.
    pub(super) fn sticker_names(&self, state: &Arrangement) -> Vec<(Look, usize, u8)> {
        let mut names = vec![Default::default(); state.0.len()];
        for cubie in self.orbits.iter().flatten() {
            for &sticker in cubie {
                names[sticker] =
                    (self.look(cubie, state), self.sticker_orbits[sticker], state.0[sticker]);
            }
        }
        names
    }

    /// The same names, for cubies that the corner at rest is not told apart from.
    pub(super) fn without_orbits(mut names: Vec<(Look, usize, u8)>) -> Vec<(Look, usize, u8)> {
        for (look, orbit, _) in &mut names {
            look.iter_mut().for_each(|sticker| sticker.0 = 0);
            look.sort_unstable();
            *orbit = 0;
        }
        names
    }

    /// The stickers of each cubie.
    pub(super) fn cubies(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.orbits.iter().flatten()
    }

    /// Whether each orbit of an upright state holds the cubies that it holds when solved.
    #[cfg(test)]
    pub(super) fn has_solved_cubies(&self, state: &Arrangement) -> bool {
        let solved = self.cuboid.solved();
        self.orbits.iter().all(|orbit| self.census(orbit, state) == self.census(orbit, &solved))
    }

    /// Numbers the stickers of every cubie alike, by carrying one cubie's numbers round its orbit.
    fn facets(&self, moves: &[Permutation]) -> Vec<usize> {
        let mut facets = vec![None; self.sticker_orbits.len()];
        for orbit in &self.orbits {
            let mut pending = vec![orbit[0].clone()];
            while let Some(cubie) = pending.pop() {
                if facets[cubie[0]].is_none() {
                    cubie.iter().enumerate().for_each(|(facet, &s)| facets[s] = Some(facet));
                    let moved =
                        |step: &Permutation| cubie.iter().map(|&s| step[s].into()).collect();
                    pending.extend(moves.iter().map(moved));
                }
            }
        }
        facets.into_iter().map(|facet| facet.expect("moves reach the whole orbit")).collect()
    }

    /// The puzzle for the permutation engines, and the colour of each of its labels.
    pub(super) fn describe(
        &self,
        start: &Arrangement,
        moves: Vec<Permutation>,
    ) -> (Description, Vec<u8>) {
        let facets = self.facets(&moves);
        let (mut labels, mut slots) = (Vec::new(), vec![0; facets.len()]);
        let (mut kinds, mut known) = (Vec::new(), Vec::new());
        for (orbit, cubies) in self.orbits.iter().enumerate() {
            for cubie in cubies {
                let kind = number_of(&mut kinds, self.look(cubie, start));
                for &sticker in cubie {
                    let key = (kind, self.sticker_orbits[sticker], start.0[sticker]);
                    slots[sticker] = number_of(&mut known, key) as u8;
                    if labels.len() < known.len() {
                        labels.push(Label {
                            orbit,
                            kind,
                            facet: facets[sticker],
                            period: self.twists(cubies),
                        });
                    }
                }
            }
        }
        let description = Description {
            start: slots,
            labels,
            twists: self.orbits.iter().map(|orbit| self.twists(orbit)).collect(),
            generators: moves.into_iter().map(Generator::unconditional).collect(),
            symmetry_candidates: self.symmetry_candidates(),
            ..Description::default()
        };
        (description, known.into_iter().map(|(.., colour)| colour).collect())
    }

    /// Swaps of two equal axes, and swaps among inner layers that keep mirror images paired: on one
    /// axis, or on all the axes of its length at once.
    fn symmetry_candidates(&self) -> Vec<Permutation> {
        let shape = self.cuboid.shape;
        let gather = |map: &dyn Fn(Point) -> Point| -> Permutation {
            shape.stickers().map(|point| shape.index(map(point)) as u16).collect()
        };
        let mut candidates = Vec::new();
        for (axis, size) in shape.sizes.into_iter().enumerate() {
            let this_axis = vec![axis];
            let equal_axes: Vec<usize> = (0..3).filter(|&a| shape.sizes[a] == size).collect();
            for &other in equal_axes.iter().filter(|&&other| other > axis) {
                candidates.push(gather(&|mut point| {
                    point.swap(axis, other);
                    point
                }));
            }
            for layer in 1..size / 2 {
                let a = shape.centre(axis, layer);
                let partners = if layer + 1 < size / 2 { vec![-a, a + 2] } else { vec![-a] };
                let choices =
                    partners.into_iter().flat_map(|b| [(b, &this_axis), (b, &equal_axes)]);
                for (b, axes) in choices {
                    let pairs = [(a, b), (b, a), (-a, -b), (-b, -a)];
                    let swap =
                        |c: i32| pairs.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1);
                    let image =
                        |point: Point, i| if axes.contains(&i) { swap(point[i]) } else { point[i] };
                    candidates.push(gather(&|point| [0, 1, 2].map(|i| image(point, i))));
                }
            }
        }
        candidates
    }
}
