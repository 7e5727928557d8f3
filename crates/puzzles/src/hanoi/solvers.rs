//! Solvers that need no search. Lengths take O(n) steps, and moves stream out in O(n) memory.

use num_bigint::BigUint;

use super::frame_stewart::Splits;
use super::puzzle::{Hanoi, Move, Position, Rules};
use crate::{Error, invalid, too_large};

/// Under other rules than the classic ones, a length takes time by the square of the discs.
const MAX_ONE_ROUTE_DISCS: usize = 20_000;

/// A rule that gives a solution directly. All but `Exact` need the classic rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// The textbook recursion from one tower to another, using three pegs.
    Recursion,
    /// On three pegs: take the discs from the largest to the smallest, and to put one on its peg,
    /// first put each smaller one on the third peg by the same rule. Not always shortest.
    Greedy,
    /// On three pegs: the shorter of the greedy plan and the one that moves the largest misplaced
    /// disc twice. One of the two is always shortest (Hinz, 1992). The other rules leave each disc
    /// only one route.
    Exact,
    /// From one tower to another with all the pegs. Shortest on three pegs and on four (Bousch,
    /// 2014); on more that is a conjecture.
    FrameStewart,
}

/// What a [`Solver`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The number of moves.
    pub length: BigUint,
    /// Proved: no solution is shorter. The solution is optimal if this is its length.
    pub lower_bound: BigUint,
    /// The moves, made as they are asked for.
    pub moves: Moves,
}

/// Work that waits on the stack. Discs count from 0 here.
#[derive(Clone, Copy, Debug)]
enum Step {
    /// Move this disc, which is free to go.
    Move { disc: usize, to: u8 },
    /// Take this disc the rest of its way.
    Place { disc: usize, to: u8 },
    /// Put the smallest `discs` discs on one peg by the greedy rule.
    Gather { discs: usize, to: u8 },
    /// Put the smallest `discs` discs on their goal pegs by the greedy rule.
    Finish { discs: usize },
    /// Move a stack of `discs` discs, the smallest being `top`, with a set of spare pegs.
    Tower { top: usize, discs: usize, from: u8, to: u8, spare: u8 },
}

/// The moves of a [`Solution`].
#[derive(Clone, Debug)]
pub struct Moves {
    hanoi: Hanoi,
    pegs: Vec<u8>,
    goal: Vec<u8>,
    stack: Vec<Step>,
    splits: Splits,
}

impl Moves {
    /// Plans to move `disc` to `to`, the smaller discs getting out of the way first.
    fn place(&mut self, disc: usize, to: u8) {
        if self.pegs[disc] != to {
            let next = self.hanoi.next_peg(self.pegs[disc], to);
            if next != to {
                self.stack.push(Step::Place { disc, to });
            }
            let third = 3 - self.pegs[disc] - next;
            self.stack
                .extend([Step::Move { disc, to: next }, Step::Gather { discs: disc, to: third }]);
        }
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        loop {
            match self.stack.pop()? {
                Step::Move { disc, to } | Step::Tower { top: disc, discs: 1, to, .. } => {
                    let from = std::mem::replace(&mut self.pegs[disc], to);
                    return Some(Move { disc: disc as u32 + 1, from, to });
                }
                Step::Place { disc, to } => self.place(disc, to),
                Step::Gather { discs: 0, .. } | Step::Finish { discs: 0 } => {}
                Step::Gather { discs, to } => {
                    self.stack.push(Step::Gather { discs: discs - 1, to });
                    self.place(discs - 1, to);
                }
                Step::Finish { discs } => {
                    self.stack.push(Step::Finish { discs: discs - 1 });
                    self.place(discs - 1, self.goal[discs - 1]);
                }
                Step::Tower { top, discs, from, to, spare } => {
                    let parked = self.splits.discs_to_park(discs, spare.count_ones() as usize + 2);
                    let park = spare.trailing_zeros() as u8;
                    let spare = spare & (spare - 1);
                    let tower =
                        |top, discs, from, to, spare| Step::Tower { top, discs, from, to, spare };
                    self.stack.extend([
                        tower(top, parked, park, to, spare | 1 << from),
                        tower(top + parked, discs - parked, from, to, spare),
                        tower(top, parked, from, park, spare | 1 << to),
                    ]);
                }
            }
        }
    }
}

/// The moves between a placement, smallest disc first, and the tower on `peg`. Each disc that is
/// not where the larger ones need it contributes one binary digit.
fn distance_to_tower(placement: &[u8], mut peg: u8) -> BigUint {
    let mut distance = BigUint::ZERO;
    for (disc, &at) in placement.iter().enumerate().rev() {
        if at != peg {
            distance.set_bit(disc as u64, true);
            peg = 3 - at - peg;
        }
    }
    distance
}

impl Hanoi {
    /// Applies a solver, or says why it does not apply.
    pub fn solve(&self, solver: Solver, from: &Position, to: &Position) -> Result<Solution, Error> {
        let fits =
            |p: &Position| p.pegs.len() == self.discs && p.pegs.iter().max() < Some(&self.pegs);
        if !fits(from) || !fits(to) {
            invalid!("the positions belong to another size of puzzle");
        } else if self.rules == Rules::Arcs {
            invalid!(
                "no formula is known for any arcs; a search such as `bidirectional` takes them"
            );
        } else if self.rules != Rules::Classic && (solver, self.pegs) != (Solver::Exact, 3) {
            invalid!(
                "this solver needs the classic rules; a search such as `bidirectional` takes any"
            );
        }
        let (pegs, goal) = (from.pegs.clone(), to.pegs.clone());
        let mut moves =
            Moves { hanoi: *self, pegs, goal, stack: Vec::new(), splits: Splits::default() };
        match (solver, from.tower_peg().zip(to.tower_peg())) {
            _ if self.rules != Rules::Classic && self.discs > MAX_ONE_ROUTE_DISCS => {
                too_large!(
                    "under these rules, {} discs is past the limit of {MAX_ONE_ROUTE_DISCS}",
                    self.discs
                )
            }
            _ if self.rules != Rules::Classic => {
                let length = self.one_route_length(&from.pegs, &to.pegs);
                moves.stack.push(Step::Finish { discs: self.discs });
                Ok(Solution { lower_bound: length.clone(), length, moves })
            }
            (Solver::Greedy | Solver::Exact, _) if self.pegs == 3 => {
                Ok(between_any_two(moves, solver == Solver::Exact))
            }
            (Solver::Greedy | Solver::Exact, _) => invalid!(
                "this solver needs three pegs; use `frame-stewart` between towers, or a search"
            ),
            (Solver::Recursion, Some(towers)) => Ok(self.between_towers(moves, towers, 3)),
            (Solver::FrameStewart, Some(towers)) => {
                Ok(self.between_towers(moves, towers, self.pegs()))
            }
            (_, None) => invalid!(
                "this solver only moves a whole tower to another peg; use `exact` on three pegs, \
                 or a search"
            ),
        }
    }

    /// How many shortest solutions there are, where [`Solver::Exact`] applies. There are two if the
    /// largest misplaced disc does as well to move twice as once.
    pub fn shortest_solutions(&self, from: &Position, to: &Position) -> Result<u8, Error> {
        self.solve(Solver::Exact, from, to)?;
        let plans = two_plans(&from.pegs, &to.pegs).filter(|_| self.rules == Rules::Classic);
        Ok(1 + u8::from(plans.is_some_and(|(_, [direct, detour])| direct == detour)))
    }

    fn between_towers(&self, mut moves: Moves, (from, to): (u8, u8), pegs_used: usize) -> Solution {
        if from == to {
            return Solution { length: BigUint::ZERO, lower_bound: BigUint::ZERO, moves };
        }
        let others = (0..self.pegs).filter(|&peg| peg != from && peg != to);
        let spare = others.take(pegs_used - 2).map(|peg| 1 << peg).sum();
        moves.stack.push(Step::Tower { top: 0, discs: self.discs, from, to, spare });
        moves.splits = Splits::new(self.discs, pegs_used);
        let lower_bound = match self.pegs() {
            pegs @ (3 | 4) => Splits::length(self.discs, pegs),
            // Every disc but the largest must leave its peg and later land on the largest.
            _ => BigUint::from(2 * self.discs - 1),
        };
        Solution { length: Splits::length(self.discs, pegs_used), lower_bound, moves }
    }
}

/// The largest misplaced disc, and the lengths of the plans that move it once and twice.
fn two_plans(start: &[u8], goal: &[u8]) -> Option<(usize, [BigUint; 2])> {
    let disc = start.iter().zip(goal).rposition(|(at, goal)| at != goal)?;
    let (from, to) = (start[disc], goal[disc]);
    let third = 3 - from - to;
    let (start, goal) = (&start[..disc], &goal[..disc]);
    let direct = distance_to_tower(start, third) + 1_u32 + distance_to_tower(goal, third);
    // The disc moves twice, and between its moves the tower above crosses in 2^disc − 1.
    let crossing = (BigUint::from(1_u32) << disc) + 1_u32;
    let detour = distance_to_tower(start, to) + crossing + distance_to_tower(goal, from);
    Some((disc, [direct, detour]))
}

fn between_any_two(mut moves: Moves, may_detour: bool) -> Solution {
    let Some((disc, [direct, detour])) = two_plans(&moves.pegs, &moves.goal) else {
        return Solution { length: BigUint::ZERO, lower_bound: BigUint::ZERO, moves };
    };
    let third = 3 - moves.pegs[disc] - moves.goal[disc];
    moves.stack.push(Step::Finish { discs: disc + 1 });
    let lower_bound = direct.clone().min(detour);
    if may_detour && lower_bound < direct {
        moves.place(disc, third);
        return Solution { length: lower_bound.clone(), lower_bound, moves };
    }
    Solution { length: direct, lower_bound, moves }
}
