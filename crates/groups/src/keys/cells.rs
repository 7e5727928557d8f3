//! The cells of a puzzle, and what moves, symmetries and inversion do to them.

use antipode_search::Budget;
use antipode_search::bfs::Refusal;
use hashbrown::{HashMap, HashSet};

use crate::kernel::{Description, Generator, Symmetry, symmetries_where};
use crate::permutation::{Permutation, gathered, pieces};

/// What a move makes of a cell that does not allow it.
pub(super) const ILLEGAL: u16 = u16::MAX;
/// The most entries in the tables of all moves, or of all symmetries.
const MAX_ENTRIES: usize = 1 << 22;

/// A place, and the labels on its points.
type Cell = (usize, Vec<u8>);

pub(super) struct Move {
    /// The places that it changes.
    pub(super) places: Vec<u16>,
    /// The first move of the same places.
    pub(super) kin: usize,
    pub(super) images: Vec<u16>,
}

pub(super) struct Cells {
    /// The points of each place.
    points: Vec<Vec<u16>>,
    /// Those of one place lie together, and the places are in order.
    pub(super) all: Vec<Cell>,
    pub(super) start: Vec<u16>,
    pub(super) moves: Vec<Move>,
    /// The moves that need nothing, and for each cell those that need it.
    pub(super) free_moves: Vec<u16>,
    pub(super) moves_needing: Vec<Vec<u16>>,
    /// The image of each cell under each symmetry, the identity first. If states have inverses, the
    /// second half are the first half after inversion.
    pub(super) symmetries: Vec<Vec<u16>>,
    pub(super) has_inverses: bool,
    /// Whether some cells are forbidden.
    pub(super) has_bans: bool,
}

impl Cells {
    pub(super) fn new(
        description: &Description,
        use_symmetry: bool,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let Description { start, generators, forbidden, is_directed, .. } = description;
        let generators = &generators[..generators.len() / (1 + usize::from(*is_directed))];
        let permutations = Vec::from_iter(generators.iter().map(|step| step.permutation.clone()));
        let points = pieces(start.len(), &permutations);
        let mut place_of = vec![0; start.len()];
        for (place, own) in points.iter().enumerate() {
            own.iter().for_each(|&point| place_of[usize::from(point)] = place);
        }
        // The cell that has these labels on these points.
        let cell = |pairs: &mut dyn Iterator<Item = (u16, u8)>| -> Cell {
            let mut pairs = Vec::from_iter(pairs);
            pairs.sort_unstable();
            (place_of[usize::from(pairs[0].0)], pairs.into_iter().map(|pair| pair.1).collect())
        };
        let pairs = |(place, labels): &Cell| {
            Vec::from_iter(points[*place].iter().copied().zip(labels.clone()))
        };
        let carried = |from: &Cell, targets: &Permutation| {
            cell(
                &mut pairs(from)
                    .into_iter()
                    .map(|(point, label)| (targets[usize::from(point)], label)),
            )
        };

        let first = Vec::from_iter(points.iter().map(|own| gathered(start, own)).enumerate());
        let targets = Vec::from_iter(permutations.iter().map(Permutation::inverse));
        let (mut known, mut pending) = (HashSet::<Cell>::from_iter(first.clone()), first.clone());
        while let Some(from) = pending.pop() {
            budget.check()?;
            let moving = targets
                .iter()
                .filter(|step| points[from.0].iter().any(|&p| step[usize::from(p)] != p));
            pending.extend(
                moving.map(|step| carried(&from, step)).filter(|to| known.insert(to.clone())),
            );
            if known.len() >= usize::from(ILLEGAL).min(MAX_ENTRIES / generators.len().max(1)) {
                return Err(Refusal::Unsupported);
            }
        }
        let mut all = Vec::from_iter(known);
        all.sort_unstable();
        let number = |cell: Cell| all.binary_search(&cell).expect("it is reachable") as u16;
        let holds = |cell: &Cell, (point, label): (u8, u8)| {
            place_of[usize::from(point)] == cell.0 && pairs(cell).contains(&(point.into(), label))
        };

        let (mut moves, mut free_moves, mut moves_needing) =
            (Vec::new(), Vec::new(), vec![Vec::new(); all.len()]);
        for (Generator { needs, .. }, targets) in generators.iter().zip(&targets) {
            budget.check()?;
            let is_moved = |&place: &u16| {
                points[usize::from(place)].iter().any(|&p| targets[usize::from(p)] != p)
            };
            let places = Vec::from_iter((0..points.len() as u16).filter(is_moved));
            let image = |(from, own): (&Cell, u16)| {
                let Some(to) = places.contains(&(from.0 as u16)).then(|| carried(from, targets))
                else {
                    return own;
                };
                if forbidden.iter().any(|&pair| holds(&to, pair)) { ILLEGAL } else { number(to) }
            };
            let (images, step) = (all.iter().zip(0..).map(image).collect(), moves.len() as u16);
            let allowing = all
                .iter()
                .zip(&mut moves_needing)
                .filter(|(cell, _)| needs.is_some_and(|pair| holds(cell, pair)));
            allowing.for_each(|(_, list)| list.push(step));
            free_moves.extend(needs.is_none().then_some(step));
            let kin = moves.iter().position(|other: &Move| other.places == places);
            moves.push(Move { places, kin: kin.unwrap_or(moves.len()), images });
        }
        // Moves of the same places share some work.
        free_moves.sort_by_key(|&step| moves[usize::from(step)].kin);

        let mut symmetries = vec![Vec::from_iter(0..all.len() as u16)];
        let group =
            if use_symmetry { move_symmetries(description, generators) } else { Vec::new() };
        for Symmetry { slots, labels } in
            group.iter().skip(1).filter(|_| 2 * group.len() * all.len() <= MAX_ENTRIES)
        {
            budget.check()?;
            let targets = slots.inverse();
            let image = |from: &Cell| {
                let (place, old) = carried(from, &targets);
                number((place, gathered(labels, &old)))
            };
            symmetries.push(all.iter().map(image).collect());
        }
        let is_moved =
            |&point: &u16| permutations.iter().any(|step| step[usize::from(point)] != point);
        let moved = Vec::from_iter((0..start.len() as u16).filter(is_moved));
        let homes = HashMap::<u8, u16>::from_iter(
            moved.iter().map(|&point| (start[usize::from(point)], point)),
        );
        let is_group = !is_directed && forbidden.is_empty() && free_moves.len() == moves.len();
        let has_inverses = use_symmetry && is_group && homes.len() == moved.len();
        if has_inverses {
            let swapped = |(point, label): (u16, u8)| match is_moved(&point) {
                true => (homes[&label], start[usize::from(point)]),
                false => (point, label),
            };
            let inverse = Vec::from_iter(
                all.iter().map(|from| number(cell(&mut pairs(from).into_iter().map(swapped)))),
            );
            symmetries
                .extend(Vec::from_iter(symmetries.iter().map(|images| gathered(images, &inverse))));
        }
        let start = first.into_iter().map(number).collect();
        Ok(Cells {
            points,
            all,
            start,
            moves,
            free_moves,
            moves_needing,
            symmetries,
            has_inverses,
            has_bans: !forbidden.is_empty(),
        })
    }

    /// The label on each point.
    pub(super) fn labels(&self, cells: &[u16]) -> Vec<u8> {
        let mut state = vec![0; self.points.iter().map(Vec::len).sum()];
        for (place, labels) in cells.iter().map(|&cell| &self.all[usize::from(cell)]) {
            self.points[*place]
                .iter()
                .zip(labels)
                .for_each(|(&point, &label)| state[usize::from(point)] = label);
        }
        state
    }

    pub(super) fn memory(&self) -> u64 {
        (self.all.len() * (2 * (self.moves.len() + self.symmetries.len()) + 96)) as u64
    }
}

/// A symmetry for each way in which they rename the moves, the identity first.
fn move_symmetries(description: &Description, generators: &[Generator]) -> Vec<Symmetry> {
    let named = generators.iter().map(|step| (step.permutation.clone(), step.needs));
    let numbers = HashMap::<_, usize>::from_iter(named.zip(0..));
    let renaming = |Symmetry { slots, labels }: &Symmetry| {
        let targets = slots.inverse();
        let moved = |(point, label): (u8, u8)| {
            (targets[usize::from(point)] as u8, labels[usize::from(label)])
        };
        let image = |step: &Generator| {
            numbers.get(&(step.permutation.conjugate(slots), step.needs.map(moved))).copied()
        };
        let keeps_bans =
            description.forbidden.iter().all(|&pair| description.forbidden.contains(&moved(pair)));
        generators.iter().map(image).collect::<Option<Vec<_>>>().filter(|_| keeps_bans)
    };
    let (mut group, mut seen) =
        (symmetries_where(description, &|one| renaming(one).is_some()), HashSet::new());
    group.retain(|symmetry| seen.insert(renaming(symmetry)));
    group
}
