//! Cheapest solutions of a PSVN space, and positions to try them on.

use antipode_groups::{Model, Reachability, gathered, seeded};
use antipode_search::{Budget, Puzzle};
use rand::RngExt;

use super::shuffles::{self, Shuffles};
use super::space::{Move, Psvn};
use super::tables::RuleTables;
use super::{by_hand, pruning};
use crate::estimated::{Estimated, MayFollow, ZERO};
use crate::optimal::{Heuristic, Optimal, Settings};
use crate::translated::{self, Translation};
use crate::{Arrangement, Error, invalid, too_large};

/// The moves of a random walk. One more is made half of the time, or parity would never change.
const WALK_STEPS: usize = 10_000;

struct Pieces {
    moves: Vec<Move>,
}

impl Translation for Pieces {
    type Move = Move;

    fn colours(&self, state: &Arrangement) -> Vec<u32> {
        shuffles::colours(state)
    }

    fn moves(&self, _: &Arrangement, path: Vec<u16>) -> Vec<Move> {
        gathered(&self.moves, &path)
    }
}

impl Psvn {
    fn model(&self, state: &Arrangement) -> Option<(Model, Pieces)> {
        let shuffles = self.0.shuffles.as_ref()?;
        let model = shuffles.model(state).filter(|model| model.points() > 0)?;
        let moves = shuffles.rules.iter().map(|&rule| Move::new(rule, 0)).collect();
        Some((model, Pieces { moves }))
    }

    /// Whether its rules only permute the places, so that they make a group.
    pub fn is_permutation_puzzle(&self) -> bool {
        self.model(&self.first_state()).is_some()
    }

    /// Whether moves lead from one state to the other, where a group tells.
    pub fn connects(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        budget: &Budget,
    ) -> Result<Option<bool>, Error> {
        let Some((model, pieces)) = self.model(to) else { return Ok(None) };
        Ok(Reachability::new(model, budget)?.connects(&pieces.colours(from)))
    }

    /// For a permutation puzzle: a uniformly random one of the states that reach its first goal.
    pub fn random_state(&self, seed: u64, budget: &Budget) -> Result<Arrangement, Error> {
        let goal = self.first_state();
        let Some((model, _)) = self.model(&goal) else { invalid!("the rules make no group") };
        let reach = Reachability::new(model, budget)?;
        Ok(Shuffles::state(reach.model(), &goal, &reach.random(&mut seeded(seed))))
    }

    /// Where ten thousand random moves backward from a goal end. It is not uniformly random.
    pub fn scrambled(&self, seed: u64) -> Arrangement {
        let (mut rng, goals) = (seeded(seed), &self.0.system.goals);
        let mut state = self.first_state();
        if !goals.is_empty() {
            let goal = goals[rng.random_range(0..goals.len())].action();
            state = goal.result(&state.0, rng.random_range(0..goal.choices));
        }
        self.0.backward.walk(state, WALK_STEPS + rng.random_range(0..2), rng.random())
    }

    /// The same space, whose pattern databases are of these abstractions and not chosen
    /// automatically. One is written as statements `project PLACE …` and `map DOMAIN VALUE … VALUE`,
    /// or as the toolkit's `abstraction { … }`, and `|` stands between one and the next.
    pub fn with_abstractions(self, text: &str) -> Result<Self, Error> {
        let named = by_hand::read(&self, text)?;
        if !named.iter().all(|abstraction| RuleTables::takes(&self.0.system, abstraction)) {
            too_large!(
                "an abstract state must fit in about 110 bits and have at most 65,536 predecessors; merge more values"
            );
        }
        Ok(Psvn(self.0, named.into()))
    }

    /// A solver by IDA* towards the nearest of some `goals`, or with none, towards the file's own.
    /// A permutation puzzle gets the search and the tables of puzzle files.
    pub fn optimal(
        &self,
        goals: &[Arrangement],
        settings: Settings,
        budget: &Budget,
    ) -> Result<Optimal<Arrangement, Move>, Error> {
        let settings = Settings { is_frugal: true, ..settings };
        // Those know no costs, and of rules with one effect only the first.
        if let Some((first, others)) = goals.split_first()
            && self.costs().is_none()
            && self.1.is_empty()
            && let Some((model, pieces)) = self.model(first)
            && (!settings.all || pieces.moves.len() == self.0.system.rules.len())
        {
            let reach = (!others.is_empty())
                .then(|| Reachability::new(model.clone(), budget))
                .transpose()?;
            let is_connected = |goal| {
                reach.iter().all(|reach| reach.connects(&pieces.colours(goal)) == Some(true))
            };
            if others.iter().all(is_connected) {
                return translated::optimal((model, pieces), others, settings, budget);
            }
        }
        self.optimal_by_rules(goals, settings)
    }

    /// The same with the tables that any rules have. They take longer to build, but give their
    /// distances at once to a search that is not IDA*.
    pub fn optimal_by_rules(
        &self,
        goals: &[Arrangement],
        mut settings: Settings,
    ) -> Result<Optimal<Arrangement, Move>, Error> {
        settings.require(&[Heuristic::Tables], "tables")?;
        settings.is_frugal = true;
        if goals.is_empty() && self.0.system.goals.is_empty() {
            invalid!("the file has no GOAL");
        } else if !self.1.is_empty() {
            settings.heuristic = Heuristic::Tables;
        }
        let system =
            if goals.is_empty() { self.0.system.clone() } else { self.0.system.with_goals(goals) };
        let start = goals.first().cloned().unwrap_or_else(|| self.first_state());
        let count = system.rules.len();
        let may_follow = pruning::if_enough(&self.0, start).map(|pairs| -> MayFollow<Move> {
            Box::new(move |last, next| pairs[count * last.rule as usize + next.rule as usize])
        });
        let (space, goals) = (self.clone(), goals.to_vec());
        let series = Estimated {
            puzzle: self.clone(),
            is_goal: Box::new(move |state| {
                if goals.is_empty() { space.is_goal(state) } else { goals.contains(state) }
            }),
            plain: (ZERO.to_owned(), Box::new(|_| 0)),
            tables: Some(RuleTables::new(system, self.1.to_vec())),
            may_follow,
        };
        Ok(Optimal::new(series, settings))
    }
}
