//! A facelet file with a mask or a move budget, which sets a problem of its own.
//!
//! Its marks travel with cubies that may look alike, so the colours do not tell whether it is solved.
//! A position is therefore the turns that have been made since the file's.

use antipode_cuboids::masked::{self, Mask};
use antipode_cuboids::{Facelets, Verdict, check};
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, StateGraph, Turn};
use antipode_search::Budget;

use super::facelets;
use super::figures::figures;
use super::solvers::{every_cubie, solution};
use crate::{Definition, Domain, Error, Notation, Problem, Solution, Solver};

#[derive(Clone)]
struct Masked {
    cuboid: Cuboid,
    position: Arrangement,
    mask: Mask,
    move_budget: Option<u64>,
}

pub(super) fn read(cuboid: Cuboid, text: &str) -> Result<Option<Problem>, Error> {
    let begins = |line: &str, word: &str| {
        line.trim_start().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    if !text.lines().any(|line| begins(line, "mask") || begins(line, "budget")) {
        return Ok(None);
    }
    let (file, position) = facelets::read_file(cuboid, text)?;
    let (mask, move_budget) =
        (file.mask().cloned().map_or_else(|| every_cubie(cuboid), Ok)?, file.move_budget);
    let masked = Masked { cuboid, position, mask, move_budget };
    let definition = Definition::new(masked.clone(), Vec::new(), |own, turns| {
        masked::is_solved_by(own.cuboid, &own.position, &own.mask, turns, &Budget::unlimited())
            == Ok(true)
    })
    .with_solver("masked", masked)
    .with_best_solver(|_| "masked")
    .with_cost_limit(move_budget)
    .with_invariant(|own, _, _, budget| own.violation(budget))
    .with_figures(|own, length| figures(own.cuboid, length))
    .with_bulky_states(true)
    .with_forms(|own, _, form| {
        let mut file = Facelets::new(own.cuboid, &own.position).with_mask(own.mask.clone())?;
        file.move_budget = own.move_budget;
        facelets::write(&file, form)
    });
    Ok(Some(definition.into()))
}

impl Masked {
    fn violation(&self, budget: &Budget) -> Result<Option<String>, Error> {
        let verdict = check(self.cuboid, &self.position, budget)?;
        Ok(if let Verdict::Impossible(violation) = verdict {
            Some(violation.to_string())
        } else {
            None
        })
    }
}

impl Notation<Vec<Turn>, Turn> for Masked {
    fn read_state(&self, text: &str) -> Result<Vec<Turn>, Error> {
        text.split_whitespace().map(|word| self.read_move(word)).collect()
    }

    fn write_state(&self, turns: &Vec<Turn>) -> String {
        Vec::from_iter(turns.iter().map(|&turn| self.write_move(turn))).join(" ")
    }

    fn read_move(&self, word: &str) -> Result<Turn, Error> {
        Ok(self.cuboid.parse_turn(word)?)
    }

    fn write_move(&self, turn: Turn) -> String {
        self.cuboid.format_turn(turn)
    }

    fn inverse_move(&self, turn: Turn) -> Option<Turn> {
        Some(turn.inverse())
    }
}

impl Domain for Masked {
    type Position = Vec<Turn>;
    type Move = Turn;
    type Graph = StateGraph;

    fn play(&self, turns: &mut Vec<Turn>, turn: Turn) -> Result<u64, Error> {
        turns.push(turn);
        Ok(self.cuboid.cost(turn))
    }

    fn graph(&self, _: &Budget) -> Result<(StateGraph, u64), Error> {
        Err(Error::bad_input("only the solver `masked` takes a mask or a budget").at("--from"))
    }

    fn pack(&self, _: &StateGraph, _: &Vec<Turn>) -> Arrangement {
        unreachable!("it has no graph")
    }

    fn unpack(&self, _: &StateGraph, _: &Arrangement) -> Vec<Turn> {
        unreachable!("it has no graph")
    }

    fn position_bytes(&self) -> u64 {
        self.cuboid.shape().sticker_count() as u64
    }
}

impl Solver<Vec<Turn>, Turn> for Masked {
    fn solve(
        &self,
        _: &Vec<Turn>,
        _: Option<&Vec<Turn>>,
        budget: &Budget,
    ) -> Result<Solution<Turn>, Error> {
        let Masked { cuboid, position, mask, move_budget } = self;
        Ok(match (self.violation(budget)?, *move_budget) {
            (Some(reason), _) => Solution::unsolvable(reason),
            (_, None) => solution(masked::solve(*cuboid, position, mask, budget)?),
            (_, Some(most)) => masked::solve_within(*cuboid, position, mask, most, budget)?
                .map_or_else(Solution::over_limit, solution),
        })
    }
}
