//! Decides which facts about a state go to the block, the row and the column.
//!
//! The facts are the place of each kind of piece and the twists of each orbit. Any assignment is
//! right; they differ in speed. Seeded random ones are priced by a model of the kernel, which
//! favours wide matrices, small move tables and splits that the symmetries respect.

use antipode_search::{Budget, Stop};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::description::{Description, Label};
use super::size::{OrbitPieces, log10_arrangements, orbits};
use super::symmetry::Symmetry;
use crate::bit_matrix::MAX_SIDE;
use crate::interner::number_of;
use crate::model::restricted;
use crate::permutation::{Permutation, sort_by_key};
use crate::repeatable::seeded;
use crate::stabiliser_chain::StabiliserChain;

/// The most cells that the size bounds may allow a block.
const MAX_CELLS: f64 = 6e6;
/// A side of fewer values is as good as none.
const THIN_SIDE: f64 = 8.0;
/// Where the group leaves a block fewer cells, a single row of up to so many takes its place.
const FEW_CELLS: f64 = 32.0;
const SINGLE_ROW: f64 = 1024.0;
/// With fewer arrangements of the pieces, that is not worth finding out.
const LOG10_MANY_STATES: f64 = 7.0;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Holder {
    Outer,
    Rows,
    Columns,
}

/// Three ways to blur the labels, each as a class for every label. Together they blur nothing.
/// The row and column projections refine the outer one, except on their detached orbits.
pub(super) struct Split {
    pub(super) outer: Vec<u8>,
    pub(super) rows: Vec<u8>,
    pub(super) columns: Vec<u8>,
    /// For the rows and for the columns, whether they hold just the twists of each orbit.
    pub(super) detached: [Vec<bool>; 2],
    /// About how many times fewer blocks the symmetries leave.
    pub(super) reduction: f64,
    /// The symmetries that respect all three, the identity first.
    pub(super) symmetries: Vec<Symmetry>,
    /// Bounds on the numbers of rows and of columns.
    log10_sides: [f64; 2],
}

struct Assignment<'a> {
    description: &'a Description,
    orbits: &'a [OrbitPieces],
    kinds: Vec<Holder>,
    twists: Vec<Holder>,
    /// Bounds on the numbers of rows and of columns.
    log10_sides: [f64; 2],
}

impl<'a> Assignment<'a> {
    /// Fills the two sides up to random limits, leaving the rest to the outer part.
    fn random(description: &'a Description, orbits: &'a [OrbitPieces], rng: &mut impl Rng) -> Self {
        // Whether a move is legal must be the same for a whole block.
        let pinned: Vec<_> = description.deciding_labels().map(|label| label.kind).collect();
        let kind_count = description.labels.iter().map(|label| label.kind + 1).max().unwrap_or(0);
        let mut kinds = vec![Holder::Outer; kind_count];
        let mut twists = vec![Holder::Outer; orbits.len()];
        let mut used = [0.0; 2];
        let row_limit = rng.random_range(1.0..(MAX_SIDE as f64).log10());
        let most_columns = (MAX_CELLS.log10() - row_limit).min((MAX_SIDE as f64).log10());
        let limits = [row_limit, rng.random_range(row_limit.min(2.0)..most_columns)];

        let mut order: Vec<_> = (0..orbits.len()).flat_map(|i| [(i, false), (i, true)]).collect();
        order.shuffle(rng);
        for (index, is_twist) in order {
            let mut sides = [(0, Holder::Rows), (1, Holder::Columns)];
            sides.shuffle(rng);
            let orbit = &orbits[index];
            let mut free: Vec<_> =
                orbit.kinds.iter().copied().filter(|(kind, _)| !pinned.contains(kind)).collect();
            if is_twist {
                let fits =
                    |&(side, _): &(usize, Holder)| used[side] + orbit.log10_twists <= limits[side];
                let is_free = free.len() == orbit.kinds.len();
                if let Some((side, part)) = sides.into_iter().find(fits).filter(|_| is_free) {
                    twists[index] = part;
                    used[side] += orbit.log10_twists;
                }
                continue;
            }
            free.shuffle(rng);
            // Cutting an orbit in two usually loses its symmetries, so sometimes do not.
            let least = if rng.random_bool(0.5) { free.len().max(2) } else { 2 };
            for (side, part) in sides {
                let fits = |&n: &usize| used[side] + log10_arrangements(&free[..n]) <= limits[side];
                let taken = (least..=free.len()).rev().find(fits).unwrap_or(0);
                used[side] += log10_arrangements(&free[..taken]);
                free.drain(..taken).for_each(|(kind, _)| kinds[kind] = part);
            }
        }
        Assignment { description, orbits, kinds, twists, log10_sides: used }
    }

    /// A group such as M24 moves its pieces so rigidly that those of the outer part tell where the others
    /// are. Then the outer part gets only as many as leave a stabiliser that fills one row.
    fn by_stabilisers(&self, budget: &Budget) -> Result<Option<Self>, Stop> {
        let Description { start, labels, generators, .. } = self.description;
        let label = |slot: u16| labels[usize::from(start[usize::from(slot)])];
        let is_outer = |slot: u16| self.kinds[label(slot).kind] == Holder::Outer;
        let mut slots = Permutation::identity(start.len()).to_vec();
        sort_by_key(&mut slots, |&slot| [usize::from(!is_outer(slot)), label(slot).kind]);
        let moves = Vec::from_iter(generators.iter().map(|step| step.permutation.clone()));
        let chain = StabiliserChain::new(slots.len(), &restricted(&moves, &slots), budget)?;
        let cells = |fixed: usize| 10_f64.powf(chain.log10_order_fixing(fixed));
        let fixed =
            (0..slots.len()).find(|&fixed| cells(fixed) <= SINGLE_ROW).unwrap_or(slots.len());
        let outer = slots.iter().filter(|&&slot| is_outer(slot)).count();
        if cells(outer) >= FEW_CELLS || cells(fixed) < 2.0 * FEW_CELLS {
            return Ok(None);
        }
        let (mut kinds, mut twists) =
            (vec![Holder::Columns; self.kinds.len()], vec![Holder::Columns; self.twists.len()]);
        for label in slots[..fixed].iter().map(|&slot| label(slot)) {
            (kinds[label.kind], twists[label.orbit]) = (Holder::Outer, Holder::Outer);
        }
        Ok(Some(Assignment { kinds, twists, log10_sides: [0.0, cells(fixed).log10()], ..*self }))
    }

    /// Whether `part` holds the twists of an orbit and nothing else of it, so that it needs to
    /// know nothing of where the pieces are.
    fn is_detached(&self, index: usize, part: Holder) -> bool {
        let orbit = &self.orbits[index];
        let has_kinds = orbit.kinds.iter().any(|&(kind, _)| self.kinds[kind] == part);
        part != Holder::Outer && self.twists[index] == part && !has_kinds && !orbit.hides_twists
    }

    /// The class of each label when only the outer facts and those of `part` can be seen.
    fn projection(&self, part: Holder) -> Vec<u8> {
        let description = self.description;
        let is_seen = |holder: Holder| holder == part || holder == Holder::Outer;
        let mut classes = Vec::new();
        let class = |label: &Label| {
            let shows_facet =
                description.twists[label.orbit] > 1 && is_seen(self.twists[label.orbit]);
            let holder = self.kinds[label.kind];
            let kind = is_seen(holder).then_some(label.kind);
            let is_detached = self.is_detached(label.orbit, part);
            let piece = (!is_detached).then_some((holder, kind, label.period));
            let view = (label.orbit, piece, shows_facet.then_some(label.facet));
            number_of(&mut classes, view) as u8
        };
        description.labels.iter().map(class).collect()
    }
}

impl Split {
    /// The best of many random splits. A test may give a seed, to get the best of only three.
    pub(super) fn choose(
        description: &Description,
        symmetries: &[Symmetry],
        seed: Option<u64>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let orbits = orbits(description);
        let log10_states: f64 = orbits.iter().map(OrbitPieces::log10_states).sum();
        // Looking harder pays only when the search is long.
        let usual = 10_f64.powf(log10_states / 4.0).clamp(32.0, 2000.0) as usize;
        let (trials, mut rng) = seed.map_or((usual, seeded(0)), |seed| (3, seeded(seed)));
        let is_idle: Vec<bool> = symmetries.iter().map(|s| s.is_idle(description)).collect();
        let priced = |assignment: &Assignment| {
            let projections = [Holder::Outer, Holder::Rows, Holder::Columns]
                .map(|part| assignment.projection(part));
            let respects =
                |&i: &usize| projections.iter().all(|p| symmetries[i].on_classes(p).is_some());
            let kept: Vec<usize> = (0..symmetries.len()).filter(respects).collect();
            let reduction = kept.len() as f64 / kept.iter().filter(|&&i| is_idle[i]).count() as f64;
            let detached = [Holder::Rows, Holder::Columns].map(|part| -> Vec<bool> {
                (0..orbits.len()).map(|orbit| assignment.is_detached(orbit, part)).collect()
            });
            let sides = [0, 1].map(|side| {
                let free = orbits.iter().zip(&detached[side]).filter(|(_, is)| **is);
                let log10_free: f64 = free.map(|(orbit, _)| orbit.log10_twists).sum();
                [assignment.log10_sides[side], assignment.log10_sides[side] - log10_free]
            });
            let counts = [description.generators.len() as f64, kept.len() as f64, reduction];
            let ([outer, rows, columns], log10_sides) = (projections, assignment.log10_sides);
            let split = Split {
                outer,
                rows,
                columns,
                detached,
                reduction,
                symmetries: Vec::new(),
                log10_sides,
            };
            (nanoseconds(log10_states, sides, counts), split, kept)
        };
        let in_time = (0..trials).take_while(|_| budget.check().is_ok());
        let tried = in_time.map(|_| Assignment::random(description, &orbits, &mut rng));
        let best = tried.map(|one| (priced(&one).0, one)).min_by(|a, b| a.0.total_cmp(&b.0));
        budget.check()?;
        let (_, mut best) = best.expect("there were trials");
        let is_group = !orbits.iter().any(OrbitPieces::has_twins)
            && description.deciding_labels().next().is_none();
        if is_group && log10_states > LOG10_MANY_STATES && !budget.wants_first_layout() {
            best = best.by_stabilisers(budget)?.unwrap_or(best);
        }
        let (_, split, kept) = priced(&best);
        Ok(Split { symmetries: kept.into_iter().map(|i| symmetries[i].clone()).collect(), ..split })
    }

    /// Whether its blocks are no matrices to speak of.
    pub(super) fn is_thin(&self) -> bool {
        self.log10_sides.iter().any(|&side| side < THIN_SIDE.log10())
    }
}

/// A rough time for a whole search, good only for comparing splits. Each side is given by the
/// logarithms of its size and of its routed part's. `order` is that of the symmetry group.
fn nanoseconds(
    log10_states: f64,
    sides: [[f64; 2]; 2],
    [moves, order, reduction]: [f64; 3],
) -> f64 {
    const LIVE_LAYERS: f64 = 6.0;
    let [rows, columns] = sides.map(|side| side.map(|log10| 10_f64.powf(log10).round()));
    let transitions =
        10_f64.powf(log10_states.min(100.0)) / (rows[0] * columns[0]) * moves / reduction;
    let tiles = (rows[0] / 64.0).ceil() * (columns[0] / 256.0).ceil();
    let tables = |[side, routed]: [f64; 2]| {
        let actions = if routed < side { moves * order * routed } else { 4.0 * routed };
        transitions.min(actions) * side * 25.0
    };
    transitions * (1000.0 + 15.0 * order + LIVE_LAYERS * (100.0 + tiles * 300.0))
        + tables(rows)
        + tables(columns)
}
