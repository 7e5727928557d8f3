//! Which states moves connect with a model's reference state, and how many there are.
//!
//! Where pieces are identical or hide their twists, many permutations take one state to another.
//! Those that change nothing in the reference state make a group H, and the moves a group G. A
//! state can be reached only if its permutations lie in the group that G and H generate; where H
//! normalises G, as it does in most puzzles, that is also enough.

use antipode_search::{Budget, Stop};
use num_bigint::BigUint;
use rand::Rng;

use super::{Group, Labels, Model, Points, identity};
use crate::permutation::{gathered, inverse, log10_factorial};

/// The points that a backtracking search may rearrange before it gives up.
const MAX_WORK: usize = 1 << 26;

pub(crate) struct Reach {
    model: Model,
    moves: Group,
    /// What the moves and the unseen changes generate, if there are any such changes.
    extended: Option<Group>,
    is_exact: bool,
}

impl Model {
    fn kind(&self, state: &[u16], point: usize) -> usize {
        self.labels[usize::from(state[point])].kind
    }

    /// The points of the piece `source` in the order that gives them the labels of `target`.
    fn aligned(
        &self,
        (from, source): (&[u16], std::ops::Range<usize>),
        target: &[u16],
    ) -> Option<Points> {
        let place = |label: &u16| source.clone().find(|&point| from[point] == *label);
        if self.labels[usize::from(target[0])].period == target.len() {
            return target.iter().map(|label| Some(place(label)? as u16)).collect();
        }
        let shift = place(&target[0])? - source.start;
        Some(
            (0..target.len()).map(|j| (source.start + (j + shift) % target.len()) as u16).collect(),
        )
    }

    /// A rearrangement of `from` into the reference state, if both have the same pieces.
    fn matching(&self, from: &[u16]) -> Option<Points> {
        let mut gather = Vec::new();
        for orbit in &self.orbits {
            let mut unused: Vec<_> = orbit.pieces().collect();
            for piece in orbit.pieces() {
                let kind = self.kind(&self.reference, piece.start);
                let twin = unused.iter().position(|other| self.kind(from, other.start) == kind)?;
                gather.extend(self.aligned((from, unused.remove(twin)), &self.reference[piece])?);
            }
        }
        Some(gather)
    }

    /// Generators of the rearrangements that change nothing in the reference state.
    fn unseen_changes(&self) -> Vec<Points> {
        let (state, mut changes) = (&self.reference, Vec::new());
        for orbit in &self.orbits {
            for &(kind, _, period) in &orbit.kinds {
                let mut twins =
                    orbit.pieces().filter(|piece| self.kind(state, piece.start) == kind);
                let first = twins.next().expect("a kind has a piece");
                if period < orbit.twists {
                    changes.push(identity(state.len()));
                    changes.last_mut().expect("just pushed")[first.clone()].rotate_left(period);
                }
                for twin in twins {
                    let mut swap = identity(state.len());
                    let aligned = self.aligned((state, twin), &state[first.clone()]);
                    first
                        .clone()
                        .zip(aligned.expect("they are alike"))
                        .for_each(|(a, b)| swap.swap(a, b.into()));
                    changes.push(swap);
                }
            }
        }
        changes
    }

    /// The factors of the number of those rearrangements.
    fn unseen_factors(&self) -> impl Iterator<Item = usize> {
        let factors = |twists: usize, &(_, count, period): &(usize, usize, usize)| {
            (1..=count).map(move |n| n * twists / period)
        };
        self.orbits
            .iter()
            .flat_map(move |o| o.kinds.iter().flat_map(move |kind| factors(o.twists, kind)))
    }

    /// The ways to place and twist the pieces, whether or not moves reach them.
    pub(crate) fn log10_arrangements(&self) -> f64 {
        let all = |orbit: &super::Orbit| {
            let pieces = orbit.points.len() / orbit.twists;
            log10_factorial(pieces) + pieces as f64 * (orbit.twists as f64).log10()
        };
        self.orbits.iter().map(all).sum::<f64>()
            - self.unseen_factors().map(|n| (n as f64).log10()).sum::<f64>()
    }
}

impl Reach {
    pub(crate) fn new(model: Model, budget: &Budget) -> Result<Self, Stop> {
        let half = budget.less(budget.memory() / 2);
        let moves = Group::generated_by(model.points(), model.moves.iter().cloned(), &half)?;
        let changes = model.unseen_changes();
        let mut is_exact = true;
        for change in &changes {
            budget.check()?;
            let back = inverse(change);
            is_exact = is_exact
                && (moves.has(change.clone())
                    || model
                        .moves
                        .iter()
                        .all(|step| moves.has(gathered(&gathered(&back, step), change))));
        }
        let extended =
            (!changes.is_empty()).then(|| moves.clone().extended(changes.into_iter(), &half));
        Ok(Reach { extended: extended.transpose()?, model, moves, is_exact })
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    /// Whether moves, legal or not, connect the state with these colours to the reference state.
    /// `None` in the rare case that neither the groups nor a bounded search can tell.
    pub(crate) fn connects(&self, colours: &[u32]) -> Option<bool> {
        let Some(state) = self.model.state(colours) else { return Some(false) };
        let widest = self.extended.as_ref().unwrap_or(&self.moves);
        let may_connect = self.model.matching(&state).is_some_and(|gather| widest.has(gather));
        if self.is_exact || !may_connect {
            return Some(may_connect);
        }
        self.moves.carries(&state, &self.model.reference, MAX_WORK / state.len())
    }

    /// The number of states that they reach, where the groups tell it.
    pub(crate) fn states(&self) -> Option<BigUint> {
        let unseen: BigUint = self.model.unseen_factors().map(BigUint::from).product();
        self.is_exact.then(|| self.extended.as_ref().unwrap_or(&self.moves).order() / unseen)
    }

    /// That number, or else an upper bound on it.
    pub(crate) fn log10_states(&self) -> f64 {
        let unseen: f64 = self.model.unseen_factors().map(|n| (n as f64).log10()).sum();
        let widest = self.extended.as_ref().unwrap_or(&self.moves);
        (widest.log10_order() - unseen).min(self.moves.log10_order()).max(0.0)
    }

    /// A uniformly random one of them.
    pub(crate) fn random(&self, rng: &mut impl Rng) -> Labels {
        self.moves.shuffle(&self.model.reference, rng)
    }
}
