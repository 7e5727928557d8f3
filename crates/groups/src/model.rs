//! Any puzzle whose moves permute and twist pieces.
//!
//! A [`Model`] keeps only what moves can change. It has a *point* for each way that a piece can sit
//! in each place, so a move is a permutation of points and a state is a label on each.

use std::ops::Range;

use hashbrown::HashMap;
use num_bigint::BigUint;

use crate::isomorphism::{Isomorphism, isomorphisms};
use crate::kernel::{Description, Generator, Label, MAX_SLOTS};
use crate::permutation::{Permutation, classes, gathered, sort_by_key};
use crate::stickers::Stickers;

/// A state: the label on each point.
pub type Labels = Vec<u16>;

/// The most points that pattern databases take, before those that never change are left out.
pub const MAX_POINTS: usize = 1 << 14;
/// The most symmetries that are looked for.
const MAX_SYMMETRIES: usize = 240;

/// Pieces that can change places. Their points lie together, piece after piece.
#[derive(Clone)]
pub(crate) struct Orbit {
    pub(crate) points: Range<usize>,
    pub(crate) twists: usize,
    /// Each kind of piece, how many there are of it, and its period.
    pub(crate) kinds: Vec<(usize, usize, usize)>,
}

impl Orbit {
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        let twists = self.twists;
        self.points.clone().step_by(twists).map(move |first| first..first + twists)
    }
}

/// A puzzle and one state of it, reduced to the points that moves can change.
#[derive(Clone, Default)]
pub struct Model {
    pub(crate) orbits: Vec<Orbit>,
    /// What each move does to the points.
    pub moves: Vec<Permutation>,
    /// What each label stands for.
    pub labels: Vec<Label>,
    /// Points, each with a label that no move may bring there.
    pub(crate) forbidden: Vec<(u16, u16)>,
    /// Whether its groups are to be [`LargeGroup`](crate::LargeGroup)s.
    pub is_large: bool,
    /// The state that the model was made for.
    pub reference: Labels,
    /// The puzzle's own number for each point, and its own colour for each label.
    sources: Vec<u16>,
    pub(crate) colours: Vec<u32>,
    label_of: HashMap<(usize, u32), u16>,
    /// The puzzle's points that were left out because their colours never change.
    still: Vec<(u16, u32)>,
    /// If points were joined into pieces, the colours above are those of this.
    stickers: Option<Stickers>,
}

impl Model {
    /// The model of a puzzle in the state with these `colours`, in which two points have the same
    /// colour just if they are the same facet of identical pieces.
    ///
    /// A piece that can turn without showing it must list its points in the order of turning.
    pub fn new(pieces: &[Vec<u16>], moves: &[Permutation], colours: &[u32]) -> Self {
        let orbit_of = classes(colours.len(), moves.iter().flat_map(Permutation::links));
        let mut piece_of = vec![0; colours.len()];
        for (piece, points) in pieces.iter().enumerate() {
            points.iter().for_each(|&point| piece_of[usize::from(point)] = piece);
        }
        let (mut model, mut is_seen) = (Model::default(), vec![false; pieces.len()]);
        for piece in pieces {
            // The orbit with the most points on a piece tells all about it; one that lies on the axis
            // of a turn hides that turn. Moves carry the order of those points to the other pieces.
            let orbit = |point: &u16| orbit_of[usize::from(*point)];
            let alike = |one: &u16| -> Vec<u16> {
                piece.iter().copied().filter(|other| orbit(other) == orbit(one)).collect()
            };
            let first = piece.iter().rev().map(alike).max_by_key(Vec::len).expect("it has a point");
            let (twists, mut pending, mut found) = (first.len(), vec![first], Vec::new());
            while let Some(points) = pending.pop() {
                if !std::mem::replace(&mut is_seen[piece_of[usize::from(points[0])]], true) {
                    pending.extend(moves.iter().map(|step| gathered(step, &points)));
                    found.push(points);
                }
            }
            sort_by_key(&mut found, |points| [piece_of[usize::from(points[0])], 0]);
            model.add_orbit(&found.concat(), twists, colours);
        }
        model.moves = restricted(moves, &model.sources);
        model
    }

    /// The same, but pieces of one point that always move together, as stickers do, become one piece.
    /// No position of it may be [forbidden](Model::forbid).
    pub fn with_stickers_joined(
        pieces: &[Vec<u16>],
        moves: &[Permutation],
        colours: &[u32],
    ) -> Self {
        let Some((stickers, pieces)) = Stickers::find(pieces, moves, colours) else {
            return Model::new(pieces, moves, colours);
        };
        let colours = stickers.joined(colours).expect("it was made of them");
        Model { stickers: Some(stickers), ..Model::new(&pieces, moves, &colours) }
    }

    fn add_orbit(&mut self, points: &[u16], twists: usize, colours: &[u32]) {
        let colour = |point: &u16| colours[usize::from(*point)];
        if points.iter().all(|point| colour(point) == colour(&points[0])) {
            return self.still.extend(points.iter().map(|point| (*point, colour(point))));
        }
        let (orbit, mut kinds) = (self.orbits.len(), Vec::new());
        let first_kind = self.labels.last().map_or(0, |label| label.kind + 1);
        for piece in points.chunks(twists) {
            let period =
                (1..twists).find(|&j| colour(&piece[j]) == colour(&piece[0])).unwrap_or(twists);
            if !self.label_of.contains_key(&(orbit, colour(&piece[0]))) {
                let kind = first_kind + kinds.len();
                kinds.push((kind, 0, period));
                for (facet, point) in piece[..period].iter().enumerate() {
                    self.label_of.insert((orbit, colour(point)), self.labels.len() as u16);
                    self.labels.push(Label { orbit, kind, facet, period });
                    self.colours.push(colour(point));
                }
            }
            self.reference.extend(piece.iter().map(|point| self.label_of[&(orbit, colour(point))]));
            let label = self.reference[self.reference.len() - 1];
            kinds[self.labels[usize::from(label)].kind - first_kind].1 += 1;
        }
        let first = self.sources.len();
        self.sources.extend(points);
        self.orbits.push(Orbit { points: first..self.sources.len(), twists, kinds });
    }

    /// The number of points that can change.
    pub fn points(&self) -> usize {
        self.sources.len()
    }

    /// Whether [`Model::with_stickers_joined`] found any to join.
    pub fn has_joined_stickers(&self) -> bool {
        self.stickers.is_some()
    }

    /// Whether every move is always legal.
    pub fn is_free(&self) -> bool {
        self.forbidden.is_empty()
    }

    /// Forbids each move that ends with a colour that `is_barred` on one of the puzzle's points.
    pub fn forbid(&mut self, is_barred: &dyn Fn(u16, u32) -> bool) {
        for (number, orbit) in self.orbits.iter().enumerate() {
            let labels = (0..self.labels.len()).filter(|&label| self.labels[label].orbit == number);
            for point in orbit.pieces().map(|piece| piece.start) {
                let barred =
                    labels.clone().filter(|&i| is_barred(self.sources[point], self.colours[i]));
                self.forbidden.extend(barred.map(|label| (point as u16, label as u16)));
            }
        }
    }

    /// The state with these colours, unless a piece lies where no move can take one like it.
    pub fn state(&self, colours: &[u32]) -> Option<Labels> {
        let joined = self.stickers.as_ref().map(|stickers| stickers.joined(colours));
        let colours = joined.as_ref().map_or(Some(colours), Option::as_deref)?;
        let points =
            self.orbits.iter().enumerate().flat_map(|(n, o)| o.points.clone().map(move |p| (n, p)));
        let label = |(orbit, point): (usize, usize)| {
            self.label_of.get(&(orbit, colours[usize::from(self.sources[point])])).copied()
        };
        let is_still =
            self.still.iter().all(|&(point, colour)| colours[usize::from(point)] == colour);
        points.map(label).collect::<Option<_>>().filter(|_| is_still)
    }

    /// Some points of each piece that can change, with their colours in a state.
    pub fn colours<'a>(&'a self, state: &'a [u16]) -> impl Iterator<Item = (u16, u32)> + 'a {
        let colours = state.iter().map(|&label| self.colours[usize::from(label)]);
        self.sources.iter().copied().zip(colours).flat_map(|(point, colour)| {
            let parted =
                self.stickers.iter().flat_map(move |stickers| stickers.parted(point, colour));
            parted.chain(self.stickers.is_none().then_some((point, colour)))
        })
    }

    /// The order of the one rearrangement that gives the state with these colours, unless identical
    /// pieces or hidden twists leave several.
    pub fn order_of(&self, colours: &[u32]) -> Option<BigUint> {
        let state = self.state(colours).filter(|_| self.labels.len() == self.points())?;
        Some(self.matching(&state)?.period(&self.reference))
    }

    /// Whether some move has no inverse among the moves.
    pub(crate) fn is_directed(&self) -> bool {
        let moves: hashbrown::HashSet<_> = self.moves.iter().collect();
        self.moves.iter().any(|step| !moves.contains(&step.inverse()))
    }

    /// Ways to rearrange the points that keep the moves and, up to names, the state `fixed`.
    pub(crate) fn symmetries(&self, fixed: &[u16]) -> Vec<Isomorphism> {
        isomorphisms(&self.moves, &self.moves, Some(fixed), MAX_SYMMETRIES)
    }

    /// The search from the reference state, for the bitmap and block engines, if they can take it.
    pub fn describe(&self, use_symmetry: bool) -> Option<Description> {
        let is_directed = self.is_directed();
        if !(1..=MAX_SLOTS).contains(&self.points()) || (is_directed && !self.is_free()) {
            return None;
        }
        let inverses = self.moves.iter().filter(|_| is_directed).map(Permutation::inverse);
        let generators = self.moves.iter().cloned().chain(inverses).map(Generator::unconditional);
        let symmetries = if use_symmetry { self.symmetries(&self.reference) } else { Vec::new() };
        Some(Description {
            start: self.reference.iter().map(|&label| label as u8).collect(),
            labels: self.labels.clone(),
            twists: self.orbits.iter().map(|orbit| orbit.twists).collect(),
            generators: generators.collect(),
            is_directed,
            forbidden: self.forbidden.iter().map(|&(at, label)| (at as u8, label as u8)).collect(),
            symmetry_candidates: symmetries.into_iter().map(|symmetry| symmetry.points).collect(),
        })
    }
}

/// What moves do to some points that they keep together, numbered as they are listed.
pub(crate) fn restricted(moves: &[Permutation], points: &[u16]) -> Vec<Permutation> {
    let mut numbers = vec![0; points.iter().max().map_or(0, |&last| usize::from(last) + 1)];
    points.iter().zip(0..).for_each(|(&point, number)| numbers[usize::from(point)] = number);
    let restrict = |step: &Permutation| gathered(&numbers, &gathered(step, points));
    moves.iter().map(restrict).map(Permutation::from_iter).collect()
}
