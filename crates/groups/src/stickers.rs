//! Points that always move together, as the stickers of one piece do. Taken as a piece with twists,
//! they are indexed and looked up as quickly as if the puzzle had said so.

use hashbrown::HashMap;

use crate::permutation::{Permutation, classes, gathered, pieces};

/// Finding the pieces among more points takes too long.
const MAX_POINTS: usize = 4096;
const MAX_TWISTS: usize = 64;

/// A colour for each point that tells the colours of its whole piece.
#[derive(Clone)]
pub(crate) struct Stickers {
    /// For each point, those of its piece, itself first. Moves keep their order.
    companions: Vec<Vec<u16>>,
    numbers: HashMap<Vec<u32>, u32>,
    looks: Vec<Vec<u32>>,
}

/// Carries a list of points along the moves, to each place that its first point can reach.
fn spread(first: Vec<u16>, moves: &[Permutation], lists: &mut [Vec<u16>]) {
    let mut pending = vec![first];
    while let Some(list) = pending.pop() {
        let point = usize::from(list[0]);
        if lists[point].is_empty() {
            pending.extend(moves.iter().map(|step| gathered(step, &list)));
            lists[point] = list;
        }
    }
}

/// The longest way to turn a piece so that its first point comes to others of its orbit.
fn turning(piece: &[u16], companions: &[Vec<u16>], orbit_of: &[usize]) -> Vec<u16> {
    let (first, own) = (piece[0], &companions[usize::from(piece[0])]);
    let round = |turn: usize| {
        let next =
            |&point: &u16| Some(companions[usize::from(point)][turn]).filter(|&next| next != first);
        Vec::from_iter(std::iter::successors(Some(first), next))
    };
    let stays = |&turn: &usize| orbit_of[usize::from(own[turn])] == orbit_of[usize::from(first)];
    let rounds = (0..own.len()).filter(stays).map(round).filter(|round| round.len() <= MAX_TWISTS);
    rounds.max_by_key(Vec::len).expect("it can stay as it is")
}

impl Stickers {
    /// Joins the `declared` pieces that are single points, if any move together. Gives the new pieces
    /// too, each with its points in the order of turning.
    pub(crate) fn find(
        declared: &[Vec<u16>],
        moves: &[Permutation],
        colours: &[u32],
    ) -> Option<(Self, Vec<Vec<u16>>)> {
        let points = Some(colours.len()).filter(|&points| points <= MAX_POINTS)?;
        let mut is_loose = vec![false; points];
        for &point in declared.iter().filter(|piece| piece.len() == 1).flatten() {
            is_loose[usize::from(point)] =
                moves.iter().any(|step| step[usize::from(point)] != point);
        }
        let mut joined = is_loose.contains(&true).then(|| pieces(points, moves))?;
        joined.iter_mut().for_each(|piece| piece.retain(|&point| is_loose[usize::from(point)]));
        // One piece that only turns in its place is better seen as points that change places.
        let travels = |piece: &Vec<u16>| {
            moves.iter().any(|step| !piece.contains(&step[usize::from(piece[0])]))
        };
        joined.retain(|piece| piece.len() > 1 && travels(piece));

        let orbit_of = classes(points, moves.iter().flat_map(Permutation::links));
        let mut companions = vec![Vec::new(); points];
        for piece in &joined {
            for first in 0..piece.len() {
                spread([&piece[first..], &piece[..first]].concat(), moves, &mut companions);
            }
        }
        let (mut found, mut rounds) = (Vec::new(), vec![Vec::new(); points]);
        let mut is_shown = vec![false; points];
        for piece in &joined {
            // One orbit of stickers tells all about the others.
            if !piece.iter().any(|&point| !rounds[usize::from(point)].is_empty()) {
                spread(turning(piece, &companions, &orbit_of), moves, &mut rounds);
            }
            for round in piece.iter().map(|&point| &rounds[usize::from(point)]) {
                if round.first().is_some_and(|&point| !is_shown[usize::from(point)]) {
                    round.iter().for_each(|&point| is_shown[usize::from(point)] = true);
                    found.push(round.clone());
                }
            }
        }
        if found.is_empty() {
            return None;
        }
        found.extend(
            declared.iter().filter(|piece| companions[usize::from(piece[0])].is_empty()).cloned(),
        );
        for (list, point) in companions.iter_mut().zip(0..) {
            list.extend(list.is_empty().then_some(point));
        }
        let mut this = Stickers { companions, numbers: HashMap::new(), looks: Vec::new() };
        for look in this.companions.iter().map(|list| gathered(colours, list)) {
            this.numbers.entry(look).or_insert_with_key(|look| {
                this.looks.push(look.clone());
                this.looks.len() as u32 - 1
            });
        }
        Some((this, found))
    }

    /// The colours that tell whole pieces, unless one of those is of no known kind.
    pub(crate) fn joined(&self, colours: &[u32]) -> Option<Vec<u32>> {
        self.companions
            .iter()
            .map(|list| self.numbers.get(&gathered(colours, list)).copied())
            .collect()
    }

    /// The points and the plain colours that such a colour at a point stands for.
    pub(crate) fn parted(&self, point: u16, colour: u32) -> impl Iterator<Item = (u16, u32)> {
        self.companions[usize::from(point)]
            .iter()
            .copied()
            .zip(self.looks[colour as usize].iter().copied())
    }
}
