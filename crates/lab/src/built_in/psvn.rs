//! Any state space, from a PSVN file.

use antipode_puzzles::Arrangement;
use antipode_puzzles::optimal::Heuristic;
use antipode_puzzles::psvn::{Move, Psvn};
use antipode_search::{Budget, Puzzle};

use super::tables::{self, Guided};
use crate::{Definition, Domain, Error, Family, Notation, Spec, Tuning};

struct Rules(Psvn);

impl Notation<Arrangement, Move> for Rules {
    fn read_state(&self, text: &str) -> Result<Arrangement, Error> {
        Ok(self.0.parse_state(text)?)
    }

    fn write_state(&self, state: &Arrangement) -> String {
        self.0.format_state(state)
    }

    fn read_move(&self, word: &str) -> Result<Move, Error> {
        Ok(self.0.parse_move(word)?)
    }

    fn write_move(&self, step: Move) -> String {
        self.0.format_move(step)
    }
}

impl Domain for Rules {
    type Position = Arrangement;
    type Move = Move;
    type Graph = Psvn;

    fn play(&self, position: &mut Arrangement, step: Move) -> Result<u64, Error> {
        Ok(self.0.play(position, step)?)
    }

    fn graph(&self, budget: &Budget) -> Result<(Psvn, u64), Error> {
        budget.check_memory(self.0.memory())?;
        Ok((self.0.clone(), self.0.memory()))
    }

    fn pack(&self, _: &Psvn, position: &Arrangement) -> Arrangement {
        position.clone()
    }

    fn unpack(&self, _: &Psvn, state: &Arrangement) -> Arrangement {
        state.clone()
    }

    fn moves_along(&self, start: &Arrangement, path: Vec<Move>) -> Vec<Move> {
        self.0.plainly(start, path)
    }

    fn has_costs(&self) -> bool {
        self.0.costs().is_some()
    }

    fn position_bytes(&self) -> u64 {
        self.0.heap_bytes_per_state() as u64
    }
}

pub(super) fn family() -> Family {
    let kinds = &[("space.psvn", "States, rules and goals in PSVN")];
    Family::puzzle("psvn:2 3 3 A B => B A GOAL 0 1", "The same, in the spec itself", read)
        .with_files(kinds, |path, text| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("psvn"))
                || Psvn::recognises(text)
        })
}

fn read(spec: &Spec) -> Result<Definition<Rules>, Error> {
    let others = [
        ("--moves", spec.option("moves")),
        ("--metric", spec.option("metric")),
        ("--pattern", spec.pattern().map(|pattern| pattern.0)),
    ];
    if let Some((option, _)) = others.into_iter().find(|(_, value)| value.is_some()) {
        return Err(Error::bad_input("a PSVN file sets its own moves, costs and goals").at(option));
    }
    let mut space = Psvn::parse(spec.text())?;
    if let Some(text) = spec.option("abstraction") {
        space = space
            .with_abstractions(text)
            .map_err(|error| Error::from(error).at("--abstraction"))?;
    }
    Ok(definition(space))
}

fn guide(
    space: &Psvn,
    goals: &[Arrangement],
    tuning: &Tuning,
    budget: &Budget,
) -> Guided<Arrangement, Move> {
    let mut settings = tables::settings(tuning)?;
    if tuning.solver == "beam" && tuning.width.is_none() {
        // Beams that widen never start afresh, so they get their tables first.
        settings.heuristic = Heuristic::Tables;
    }
    let space = if tuning.is_backward { &space.reversed()? } else { space };
    Ok(Some(Box::new(match tables::are_wanted(tuning) {
        true => space.optimal(goals, settings, budget)?,
        false => space.optimal_by_rules(goals, settings)?,
    })))
}

fn definition(space: Psvn) -> Definition<Rules> {
    let mut definition = Definition::solved_at(Rules(space.clone()), space.first_state())
        .with_goals(
            |Rules(space), state| space.is_goal(state),
            |Rules(space)| {
                let (goals, count) = space.goals();
                (Box::new(goals), count)
            },
            |Rules(space)| Ok(definition(space.reversed()?).into()),
        )
        .with_engines()
        .with_tables(guide)
        .with_anytime(true)
        .with_best_solver(|Rules(space)| {
            if space.is_permutation_puzzle() && space.costs().is_none() { "ida" } else { "astar" }
        })
        .with_invariant(|Rules(space), from, to, budget| {
            let is_apart = space.connects(from, to, budget)? == Some(false);
            Ok(is_apart.then(|| "no product of the rules moves the values in that way".into()))
        });
    if space.is_permutation_puzzle() && space.goals().1 == 1 {
        definition = definition
            .with_random(|Rules(space), seed, budget| Ok(space.random_state(seed, budget)?));
    }
    match space.check_reversible() {
        Ok(()) => {
            definition.with_inverse_moves().with_walk(|Rules(space), seed| space.scrambled(seed))
        }
        Err(_) => definition,
    }
}
