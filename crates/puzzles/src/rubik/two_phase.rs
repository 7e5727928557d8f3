//! Kociemba's two-phase method: into the subgroup of U, D and half turns, and then within it.
//!
//! Ever longer first phases are tried, along all three axes and on the inverse position, for ever
//! shorter wholes. The effort is counted in nodes, so the answer is the same on any machine.

use antipode_groups::{Labels, Model, Permutation, Projections, SubgroupStage};
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use super::stickers::{AxialTurn, STICKERS, raising};

/// No position needs more.
const GOOD_ENOUGH: u64 = 20;
/// The nodes after which a solution that is good enough ends the search, and after which any does.
const USUAL_NODES: u64 = 4_000_000;
const MOST_NODES: u64 = 400_000_000;
/// A longer second phase costs more than trying other first ones.
const LONGEST_SECOND_PHASE: u64 = 11;

const UNSEEN: fn(u32) -> u8 = |_| 0;
const TWISTS: fn(u32) -> u8 = |sticker| if sticker >= 24 { 1 + sticker as u8 % 3 } else { 0 };
const FLIPS: fn(u32) -> u8 = |sticker| if sticker < 24 { 1 + sticker as u8 % 2 } else { 0 };
const MIDDLE_PLACES: fn(u32) -> u8 = |sticker| (16..24).contains(&sticker).into();
const MIDDLE_EDGES: fn(u32) -> u8 =
    |sticker| if (16..24).contains(&sticker) { sticker as u8 } else { 0 };
const OTHER_EDGES: fn(u32) -> u8 = |sticker| if sticker < 16 { 1 + sticker as u8 } else { 0 };
const CORNERS: fn(u32) -> u8 = |sticker| if sticker >= 24 { sticker as u8 } else { 0 };

const FIRST_TABLES: [Projections; 3] =
    [[TWISTS, FLIPS, UNSEEN], [TWISTS, MIDDLE_PLACES, UNSEEN], [FLIPS, MIDDLE_PLACES, UNSEEN]];
const SECOND_TABLES: [Projections; 2] =
    [[MIDDLE_EDGES, UNSEEN, CORNERS], [MIDDLE_EDGES, UNSEEN, OTHER_EDGES]];

pub(crate) struct TwoPhaseTables {
    stages: [SubgroupStage; 2],
    /// The moves of each.
    moves: [Vec<Permutation>; 2],
}

/// A rotation of the cube, and whether the position is inverted first.
type Viewpoint = (Permutation, bool);

fn state(stage: &SubgroupStage, position: &[u16]) -> Labels {
    let colours: Vec<u32> = position.iter().map(|&sticker| sticker.into()).collect();
    stage.model.state(&colours).expect("the stage's moves reach it")
}

impl TwoPhaseTables {
    pub(crate) fn new(cache: &Cache, budget: &Budget) -> Result<Self, Stop> {
        let turns = AxialTurn::metric(false, true);
        let is_kept = |turn: &&AxialTurn| turn.axis == 1 || turn.quarters.contains(&2);
        let kept = turns.iter().filter(is_kept).map(|turn| turn.permutation()).collect();
        let moves: [Vec<_>; 2] = [turns.iter().map(|turn| turn.permutation()).collect(), kept];
        let solved = Permutation::identity(STICKERS);
        let pieces: Vec<_> =
            solved[..24].chunks(2).chain(solved[24..].chunks(3)).map(<[u16]>::to_vec).collect();
        let model = |moves| Model::new(&pieces, moves, &Vec::from_iter(0..STICKERS as u32));
        let first = SubgroupStage::new(model(&moves[0]), &FIRST_TABLES, cache, budget)?;
        let left = budget.less(first.memory());
        let second = SubgroupStage::new(model(&moves[1]), &SECOND_TABLES, cache, &left)?;
        Ok(TwoPhaseTables { stages: [first, second], moves })
    }

    /// The shortest second phase from where a first one ends, if it has at most so many moves.
    fn finish(&self, end: &Labels, most: u64) -> Option<Vec<u16>> {
        let ([first, second], mut position) = (&self.stages, [0; STICKERS]);
        first.model.colours(end).for_each(|(at, home)| position[usize::from(at)] = home as u16);
        let (start, unlimited) = (state(second, &position), &Budget::unlimited());
        let is_solved = |state: &Labels| *state == second.model.reference;
        (second.estimate(&start)..=most)
            .find_map(|moves| second.pass((&start, moves), &is_solved, unlimited).solutions.pop())
    }

    /// Face turns that solve a position that they can solve, and a lower bound on their number.
    pub(crate) fn solve(
        &self,
        position: &Permutation,
        budget: &Budget,
    ) -> Result<(Vec<AxialTurn>, u64), Stop> {
        let first = &self.stages[0];
        let views: Vec<_> = (0..6).map(|view| (raising(view % 3), view >= 3)).collect();
        let seen = |(raise, is_inverse): &Viewpoint| {
            position.power(if *is_inverse { -1 } else { 1 }).conjugate(raise)
        };
        let starts: Vec<Labels> = views.iter().map(|view| state(first, &seen(view))).collect();
        let (mut best, mut nodes): (Option<Vec<AxialTurn>>, _) = (None, 0);
        let mut tries = (0..).flat_map(|moves| (0..6).map(move |view| (moves, view))).peekable();
        while let Some(&(moves, view)) = tries.peek() {
            let shortest = best.as_ref().map_or(u64::MAX, |best| best.len() as u64);
            let enough = if shortest <= GOOD_ENOUGH { USUAL_NODES } else { MOST_NODES };
            if moves >= shortest || (best.is_some() && nodes > enough) {
                break;
            }
            let most = (shortest - 1 - moves).min(LONGEST_SECOND_PHASE);
            let can_finish = |end: &Labels| self.finish(end, most).is_some();
            let mut pass = first.pass((&starts[view], moves), &can_finish, budget);
            // The count of a pass that ends early depends on the timing of threads.
            nodes += if pass.solutions.is_empty() { pass.nodes() } else { 0 };
            if let Some(path) = pass.solutions.pop() {
                best = Some(self.spell(&starts[view], &path, most, &views[view]));
            } else if let Some(stop) = pass.stopped {
                best.as_ref().ok_or(stop)?;
                break;
            } else {
                tries.next();
            }
        }
        let lower_bound = starts.iter().map(|start| first.estimate(start)).max().unwrap_or(0);
        Ok((best.expect("the loop ends only with one"), lower_bound))
    }

    /// Both phases as turns of the position that the view was taken of.
    fn spell(&self, start: &Labels, path: &[u16], most: u64, view: &Viewpoint) -> Vec<AxialTurn> {
        let first = &self.stages[0].model.moves;
        let end = path.iter().fold(start.clone(), |at, &step| first[usize::from(step)].apply(&at));
        let rest = self.finish(&end, most).expect("it was just found");
        let (turns, (raise, is_inverse)) = (AxialTurn::metric(false, true), view);
        let turn = |step: &Permutation| {
            let step = step.conjugate(&raise.inverse()).power(if *is_inverse { -1 } else { 1 });
            turns[self.moves[0].iter().position(|m| *m == step).expect("a rotated turn is a turn")]
        };
        let phases = [path, &rest].into_iter().zip(&self.moves);
        let steps =
            phases.flat_map(|(path, moves)| path.iter().map(|&i| turn(&moves[usize::from(i)])));
        if *is_inverse { steps.rev().collect() } else { steps.collect() }
    }
}
