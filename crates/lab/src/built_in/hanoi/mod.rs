//! The Tower of Hanoi between any two positions.

mod contest;
mod domain;
mod formulas;
mod midpoint;

use antipode_puzzles::hanoi::{Hanoi, Midpoint, Position, Rules, Solver};
use antipode_report::{Picture, sierpinski_place};
use antipode_search::Puzzle;

use super::tables;
use crate::{Definition, Error, Family, Stage};
use contest::NewHanoi;
use domain::Towers;
use formulas::Formula;
use midpoint::TowerSolver;

/// About the most states in which a bidirectional search ends within ten seconds.
const QUICK_SEARCH_STATES: f64 = 3e7;
/// With more discs, the midpoint search is sure to take longer than that.
const QUICK_PROOF_DISCS: usize = 22;

pub(super) fn family() -> Family {
    Family::puzzle("hanoi:8,pegs=4", "Tower of Hanoi between any two positions", |spec| {
        let rules =
            spec.choice("rules", &[Rules::Classic, Rules::Adjacent, Rules::Cyclic, Rules::Star])?;
        let [discs] = spec.sizes()?;
        let Some(arcs) = spec.option("arcs") else {
            return Ok(definition(Hanoi::new(discs, spec.number("pegs")?, rules)?));
        };
        if spec.option("rules").is_some() {
            return Err(Error::bad_input("give either `rules` or `arcs`"));
        }
        let named = arcs.bytes().filter(|letter| (b'a'..=b'h').contains(letter)).max();
        let pegs = match spec.option("pegs") {
            Some(_) => spec.number("pegs")?,
            None => named.map_or(0, |last| usize::from(last - b'a') + 1).max(3),
        };
        Ok(definition(Hanoi::new(discs, pegs, rules)?.with_arcs(arcs)?))
    })
    .with_option("pegs", "3|4|5|6|7|8")
    .with_option("rules", "classic|adjacent|cyclic|star")
    .with_option("arcs", "AB+BA+BC+CD+DB")
    .with_figures(&midpoint::FIGURES)
}

fn is_standard(hanoi: &Hanoi) -> bool {
    hanoi.pegs() == 3 && hanoi.rules() == Rules::Classic
}

fn is_small(hanoi: &Hanoi) -> bool {
    (hanoi.pegs() as f64).powf(hanoi.discs() as f64) <= QUICK_SEARCH_STATES
}

/// The peg of each disc, the largest first.
fn pegs(position: &Position) -> Vec<usize> {
    position.to_string().bytes().map(|letter| usize::from(letter - b'A')).collect()
}

pub(crate) fn definition(hanoi: Hanoi) -> Definition<Towers> {
    let mut definition = Definition::solved_at(Towers(hanoi), hanoi.tower(hanoi.pegs() - 1))
        .with_start(hanoi.tower(0))
        .with_inverse_moves()
        .with_engines()
        .with_symmetry(|graph, states| {
            (0..states.len() as u32)
                .filter(|&node| graph.is_representative(states[node as usize]))
                .map(|node| (node, graph.class_size(states[node as usize])))
                .collect()
        })
        .with_estimate("misplaced discs", |graph, &state, &goal| graph.estimate(state, goal))
        .with_tables(|graph, goals, tuning, _| {
            let serves = !tuning.is_backward || graph.is_undirected();
            tables::for_one_goal(serves, goals, tuning, |&goal, how| {
                graph.optimal(goal, false, how)
            })
        })
        .with_solver("greedy", Formula(hanoi, Solver::Greedy))
        .with_solver("exact", Formula(hanoi, Solver::Exact))
        .with_solver("frame-stewart", Formula(hanoi, Solver::FrameStewart))
        .with_solver("recursion", Formula(hanoi, Solver::Recursion))
        .with_solver("midpoint", TowerSolver::new(hanoi))
        .with_counter("midpoint", |&Towers(hanoi), from, to, budget| {
            midpoint::count(hanoi, from, to, budget)
        })
        .with_counter("exact", |Towers(hanoi), from, to, _| {
            Ok(hanoi.shortest_solutions(from, to)?.into())
        })
        .with_best_solver(|Towers(hanoi)| match hanoi.pegs() {
            3 if hanoi.rules() != Rules::Arcs => "exact",
            _ if is_small(hanoi) => "bidirectional",
            _ => "astar",
        })
        .with_stages(|Towers(hanoi), from, to| {
            let scheme = (hanoi.pegs() > 3)
                .then(|| hanoi.solve(Solver::FrameStewart, from, to).ok())
                .flatten();
            let Some(scheme) = scheme else { return Vec::new() };
            let is_open =
                scheme.length != scheme.lower_bound && Midpoint::applies_to(*hanoi).is_ok();
            let proof = (is_open && hanoi.discs() <= QUICK_PROOF_DISCS)
                .then(|| Stage::new("midpoint").for_seconds(10));
            [Stage::new("frame-stewart")].into_iter().chain(proof).collect()
        })
        .with_wording(|_, line| domain::sentence_as_move(line))
        .with_random(|Towers(hanoi), seed, _| Ok(hanoi.random_position(seed)))
        .with_picture(|Towers(hanoi), position| Picture::pegs(hanoi.pegs(), &pegs(position)));
    if hanoi.is_connected() {
        definition = definition.with_all_pairs();
    }
    if hanoi.pegs() == 3 {
        definition = definition.with_layout(|_, position| sierpinski_place(&pegs(position)));
    }
    if is_standard(&hanoi) { definition.with_contest(NewHanoi(hanoi)) } else { definition }
}
