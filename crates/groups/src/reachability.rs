//! Which states moves connect with a model's reference state, and how many there are.
//!
//! Where pieces are identical or hide their twists, many permutations take one state to another.
//! Those that change nothing in the reference state make a group H, and the moves a group G. A
//! state can be reached only if its permutations lie in the group that G and H generate; where H
//! normalises G, as it does in most puzzles, that is also enough.

use std::collections::VecDeque;
use std::ops::Range;

use antipode_search::{Budget, Stop};
use hashbrown::HashMap;
use num_bigint::BigUint;
use rand::Rng;

use crate::large::{LargeGroup, RandomElements};
use crate::model::{Labels, Model, Orbit};
use crate::permutation::{Permutation, log10_factorial};
use crate::stabiliser_chain::StabiliserChain;

/// The points that a backtracking search may rearrange before it gives up.
const MAX_WORK: usize = 1 << 26;

/// The states that moves connect with a model's reference state.
pub struct Reachability {
    model: Model,
    moves: AnyGroup,
    /// What the moves and the unseen changes generate, if there are any such changes.
    extended: Option<AnyGroup>,
    is_exact: bool,
}

/// The two draw different elements from a seed, and only the first can search for one.
enum AnyGroup {
    Small(StabiliserChain),
    Large(LargeGroup),
}

impl AnyGroup {
    fn contains(&self, element: &Permutation) -> bool {
        match self {
            AnyGroup::Small(group) => group.contains(element),
            AnyGroup::Large(group) => group.contains(element),
        }
    }

    fn order(&self) -> BigUint {
        match self {
            AnyGroup::Small(group) => group.order(),
            AnyGroup::Large(group) => group.order(),
        }
    }

    fn log10_order(&self) -> f64 {
        let AnyGroup::Small(group) = self else {
            let order = self.order();
            let shift = order.bits().saturating_sub(64);
            return (u64::try_from(order >> shift).expect("it has 64 bits") as f64).log10()
                + shift as f64 * 2_f64.log10();
        };
        group.log10_order()
    }
}

impl Model {
    fn kind(&self, state: &[u16], point: usize) -> usize {
        self.labels[usize::from(state[point])].kind
    }

    /// The points of the piece `source` in the order that gives them the labels of `target`.
    fn aligned(&self, from: &[u16], source: Range<usize>, target: &[u16]) -> Option<Vec<u16>> {
        let place = |label: &u16| source.clone().find(|&point| from[point] == *label);
        if self.labels[usize::from(target[0])].period == target.len() {
            return target.iter().map(|label| Some(place(label)? as u16)).collect();
        }
        let shift = place(&target[0])? - source.start;
        let turned = |j: usize| (source.start + (j + shift) % target.len()) as u16;
        Some((0..target.len()).map(turned).collect())
    }

    /// A rearrangement of `from` into the reference state, if both have the same pieces.
    pub(crate) fn matching(&self, from: &[u16]) -> Option<Permutation> {
        let mut sources = Vec::new();
        for orbit in &self.orbits {
            let mut unused = HashMap::<usize, VecDeque<_>>::new();
            orbit.pieces().for_each(|piece| {
                unused.entry(self.kind(from, piece.start)).or_default().push_back(piece)
            });
            for piece in orbit.pieces() {
                let twin = unused.get_mut(&self.kind(&self.reference, piece.start))?.pop_front()?;
                sources.extend(self.aligned(from, twin, &self.reference[piece])?);
            }
        }
        Some(sources.into_iter().collect())
    }

    /// Generators of the rearrangements that change nothing in the reference state.
    fn unseen_changes(&self) -> Vec<Permutation> {
        let (state, mut changes) = (&self.reference, Vec::new());
        for orbit in &self.orbits {
            for &(kind, _, period) in
                orbit.kinds.iter().filter(|kind| kind.1 > 1 || kind.2 < orbit.twists)
            {
                let mut twins =
                    orbit.pieces().filter(|piece| self.kind(state, piece.start) == kind);
                let first = twins.next().expect("a kind has a piece");
                if period < orbit.twists {
                    changes.push(Permutation::identity(state.len()));
                    changes.last_mut().expect("just pushed")[first.clone()].rotate_left(period);
                }
                for twin in twins {
                    let mut swap = Permutation::identity(state.len());
                    let aligned = self.aligned(state, twin, &state[first.clone()]);
                    let pairs = first.clone().zip(aligned.expect("they are alike"));
                    pairs.for_each(|(a, b)| swap.swap(a, b.into()));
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
        let orbits = self.orbits.iter();
        orbits.flat_map(move |o| o.kinds.iter().flat_map(move |kind| factors(o.twists, kind)))
    }

    fn log10_unseen(&self) -> f64 {
        self.unseen_factors().map(|factor| (factor as f64).log10()).sum()
    }

    /// The ways to place and twist the pieces, whether or not moves reach them.
    pub fn log10_arrangements(&self) -> f64 {
        let all = |orbit: &Orbit| {
            let pieces = orbit.points.len() / orbit.twists;
            log10_factorial(pieces) + pieces as f64 * (orbit.twists as f64).log10()
        };
        self.orbits.iter().map(all).sum::<f64>() - self.log10_unseen()
    }
}

impl Reachability {
    /// Works out the groups.
    pub fn new(model: Model, budget: &Budget) -> Result<Self, Stop> {
        let half = budget.less(budget.memory() / 2);
        let (points, large) =
            (model.points(), |all: &[Permutation]| LargeGroup::new(model.points(), all, &half));
        let moves = match model.is_large {
            true => AnyGroup::Large(large(&model.moves)?),
            false => AnyGroup::Small(StabiliserChain::new(points, &model.moves, &half)?),
        };
        half.check_memory(
            2 * (points * model.unseen_factors().filter(|&factor| factor > 1).count()) as u64,
        )?;
        let changes = model.unseen_changes();
        let mut is_exact = true;
        for change in &changes {
            budget.check()?;
            let normalises =
                || model.moves.iter().all(|step| moves.contains(&step.conjugate(change)));
            is_exact = is_exact && (moves.contains(change) || normalises());
        }
        let extended = (!changes.is_empty()).then(|| match &moves {
            AnyGroup::Small(group) => group.clone().extended(&changes, &half).map(AnyGroup::Small),
            AnyGroup::Large(_) => {
                large(&[&model.moves[..], &changes].concat()).map(AnyGroup::Large)
            }
        });
        let extended = extended.transpose()?;
        Ok(Reachability { extended, model, moves, is_exact })
    }

    /// The model that it was made for.
    pub fn model(&self) -> &Model {
        &self.model
    }

    fn widest(&self) -> &AnyGroup {
        self.extended.as_ref().unwrap_or(&self.moves)
    }

    /// Whether moves, legal or not, connect the state with these colours to the reference state.
    /// `None` in the rare case that neither the groups nor a bounded search can tell.
    pub fn connects(&self, colours: &[u32]) -> Option<bool> {
        let Some(state) = self.model.state(colours) else { return Some(false) };
        let may_connect =
            self.model.matching(&state).is_some_and(|way| self.widest().contains(&way));
        if self.is_exact || !may_connect {
            return Some(may_connect);
        }
        let AnyGroup::Small(moves) = &self.moves else { return None };
        Some(moves.carrier(&state, &self.model.reference, MAX_WORK / state.len())?.is_some())
    }

    /// An element of the group that takes a state to the reference state, if one is found.
    pub(crate) fn way_home(&self, state: &[u16]) -> Option<Permutation> {
        let (any, changes) = (self.model.matching(state)?, self.model.unseen_changes());
        // As a rule only some parities decide, and each try has its chance at them.
        let mut unseen = RandomElements::new(state.len(), &changes);
        let mut tries = (0..MAX_WORK / 64 / state.len()).map(|_| any.then(&unseen.draw()));
        tries.find(|way| self.moves.contains(way)).or_else(|| match &self.moves {
            AnyGroup::Small(moves) => {
                moves.carrier(state, &self.model.reference, MAX_WORK / state.len())?
            }
            AnyGroup::Large(_) => None,
        })
    }

    /// The number of states that they reach, where the groups tell it.
    pub fn states(&self) -> Option<BigUint> {
        let unseen: BigUint = self.model.unseen_factors().map(BigUint::from).product();
        self.is_exact.then(|| self.widest().order() / unseen)
    }

    /// That number, or else an upper bound on it.
    pub fn log10_states(&self) -> f64 {
        let most = self.widest().log10_order() - self.model.log10_unseen();
        most.min(self.moves.log10_order()).max(0.0)
    }

    /// A uniformly random one of them.
    pub fn random(&self, rng: &mut impl Rng) -> Labels {
        match &self.moves {
            AnyGroup::Small(group) => group.shuffle(&self.model.reference, rng),
            AnyGroup::Large(group) => group.random(rng).apply(&self.model.reference),
        }
    }
}
