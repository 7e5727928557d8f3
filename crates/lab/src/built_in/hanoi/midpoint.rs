//! The solver that proves the optimum from tower to tower, and counts its solutions.

use std::sync::OnceLock;

use antipode_puzzles::hanoi::{self, Hanoi, Midpoint, Move, Position, Proof, Rules};
use antipode_search::Budget;
use antipode_search::pattern::Cache;
use num_bigint::BigUint;
use serde_json::json;

use super::formulas::Formula;
use crate::{Error, Solution, Solver};

pub(super) const FIGURES: [&str; 3] = ["classes", "disc_groups", "frame_stewart_length"];

/// One proof serves every pair of towers.
pub(super) struct TowerSolver(Hanoi, OnceLock<Proof>);

/// Whether there is anything to search for. On three pegs there is only one midpoint.
fn needs_search(hanoi: Hanoi, from: &Position, to: &Position) -> bool {
    hanoi.pegs() > 3 && hanoi.discs() > 1 && from != to
}

fn prove(hanoi: Hanoi, wants_count: bool, budget: &Budget) -> Result<Proof, Error> {
    Ok(Midpoint::new(hanoi, budget)?.prove(
        wants_count,
        Some(&Cache::for_user().scratch()),
        budget,
    )?)
}

pub(super) fn count(
    hanoi: Hanoi,
    from: &Position,
    to: &Position,
    budget: &Budget,
) -> Result<BigUint, Error> {
    match needs_search(hanoi, from, to) {
        true => Ok(prove(hanoi, true, budget)?.solutions.expect("they were asked for")),
        false => Ok(1_u8.into()),
    }
}

impl TowerSolver {
    pub(super) fn new(hanoi: Hanoi) -> Self {
        TowerSolver(hanoi, OnceLock::new())
    }

    fn scheme(&self) -> Formula {
        Formula(self.0, hanoi::Solver::FrameStewart)
    }
}

impl Solver<Position, Move> for TowerSolver {
    fn solve(
        &self,
        from: &Position,
        to: Option<&Position>,
        budget: &Budget,
    ) -> Result<Solution<Move>, Error> {
        self.check(Some(from), to)?;
        let (hanoi, goal) = (self.0, to.expect("Hanoi's goal is a state"));
        if !needs_search(hanoi, from, goal) {
            return self.scheme().solve(from, to, budget);
        }
        let proof = match self.1.get() {
            Some(proof) => proof,
            None => {
                let proof = prove(hanoi, false, budget)?;
                self.1.get_or_init(|| proof)
            }
        };
        let scheme = hanoi.solve(hanoi::Solver::FrameStewart, from, goal)?;
        let (source, target) = from.tower_peg().zip(goal.tower_peg()).expect("both are towers");
        // Once A has become the source, B goes by this name.
        let second = if source == 1 { 0 } else { 1 };
        let renamed = |step: &Move| step.swapping(0, source).swapping(second, target);
        let moves = proof
            .shorter
            .as_ref()
            .map_or_else(|| scheme.moves.collect(), |moves| moves.iter().map(renamed).collect());
        let groups = Vec::from_iter(proof.groups.iter().map(usize::to_string)).join("+");
        let verdict = if proof.shorter.is_some() { "is beaten" } else { "cannot be beaten" };
        let note = format!(
            "Frame–Stewart's {} {verdict}: the search kept {} symmetry classes, with tables of {groups} discs.",
            scheme.length, proof.classes
        );
        let figures =
            [json!(proof.classes), json!(groups), json!(crate::Count::from(scheme.length))];
        Ok(Solution::listed(moves, proof.length)
            .with_note(note, FIGURES.into_iter().zip(figures).collect()))
    }

    fn check(&self, from: Option<&Position>, to: Option<&Position>) -> Result<(), Error> {
        let (hanoi, towers) = (
            self.0,
            from.zip(to).filter(|(from, to)| from.tower_peg().and(to.tower_peg()).is_some()),
        );
        match towers.filter(|_| hanoi.rules() == Rules::Classic) {
            Some((from, to)) if needs_search(hanoi, from, to) => Ok(Midpoint::applies_to(hanoi)?),
            Some(_) => Ok(()),
            None => Err(Error::bad_input(
                "`midpoint` only moves a whole tower to another peg, under the classic rules; a search such as `astar` takes any",
            )
            .at("--solver")),
        }
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn only_pairs(&self) -> Option<(Vec<[Position; 2]>, &'static str)> {
        self.scheme().only_pairs()
    }
}
