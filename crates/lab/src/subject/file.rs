use antipode_puzzles::Arrangement;
use antipode_puzzles::file::{FilePuzzle, Move};
use antipode_puzzles::optimal::Settings;
use antipode_search::bfs::Tiered;
use antipode_search::path::{self, Outcome};
use antipode_search::{Budget, Puzzle};

use super::{Informed, LOG10_QUICK_STATES, Subject};
use crate::error::Error;

/// What is spent on finding that a position is shut in, where the group cannot tell.
const PROBE_BYTES: u64 = 32 << 20;
/// With larger positions the group takes so long that a short solution is looked for first.
const SLOW_GROUP_BYTES: usize = 256;

impl Subject for FilePuzzle {
    type Position = Arrangement;
    type Move = Move;
    type Graph = Self;

    const IS_FILE: bool = true;

    fn goal(&self) -> Arrangement {
        self.solved()
    }

    fn read_position(&self, text: &str) -> Result<Arrangement, Error> {
        self.read_position_at(text, 1)
    }

    fn read_position_at(&self, text: &str, first_line: usize) -> Result<Arrangement, Error> {
        Ok(self.parse_position(text, first_line)?)
    }

    fn write_position(&self, position: &Arrangement) -> String {
        self.format_position(position)
    }

    fn read_move(&self, text: &str) -> Result<Move, Error> {
        Ok(self.parse_move(text)?)
    }

    fn write_move(&self, step: Move) -> String {
        self.format_move(step)
    }

    fn without_brackets(&self, moves: &str) -> Result<Option<String>, Error> {
        if !moves.contains(['(', '[']) && !moves.contains("//") {
            return Ok(None);
        }
        let words: Vec<String> =
            self.parse_moves(moves)?.into_iter().map(|step| self.format_move(step)).collect();
        Ok(Some(words.join(" ")))
    }

    fn random(&self, seed: u64, budget: &Budget) -> Result<Arrangement, Error> {
        Ok(self.random_position(seed, budget)?)
    }

    fn referee(&self, position: &mut Arrangement, step: Move) -> Result<u64, Error> {
        let cost = self.cost(step)?;
        Ok(self.play(position, step).map(|()| cost)?)
    }

    fn scramble(&self, position: &mut Arrangement, step: Move) -> Result<bool, Error> {
        self.play(position, step)?;
        // One turn that stands for several may have jumped an illegal position.
        Ok(self.cost(step).is_ok_and(|cost| cost <= 1 || !self.has_illegal_positions()))
    }

    fn is_same(&self, a: &Arrangement, b: &Arrangement) -> bool {
        a == b
    }

    fn rotations(&self, position: &Arrangement) -> Result<Vec<Arrangement>, Error> {
        Ok(self.rotations_of(position)?)
    }

    fn graph(&self, _: &Budget) -> Result<(Self, u64), Error> {
        Ok((self.clone(), 0))
    }

    fn state(&self, _: &Self, position: &Arrangement) -> Arrangement {
        position.clone()
    }

    fn position(&self, _: &Self, state: &Arrangement) -> Arrangement {
        state.clone()
    }

    fn estimate(&self, _: &Self, state: &Arrangement, goal: &Arrangement) -> u64 {
        FilePuzzle::estimate(self, state, goal)
    }

    fn informed(
        &self,
        _: &Self,
        goals: &[Arrangement],
        solver: &str,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Option<Informed<Self>>, Error> {
        Ok((solver == "ida").then(|| self.optimal(goals, settings, budget)).transpose()?)
    }

    fn best_solver(&self, _: &Arrangement, _: &Arrangement) -> &'static str {
        if self.log10_states() <= LOG10_QUICK_STATES { "bidirectional" } else { "ida" }
    }

    fn obstacle(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        budget: &Budget,
    ) -> Result<Option<String>, Error> {
        let probe = || {
            let budget = budget.clone().with_memory(budget.memory().min(PROBE_BYTES));
            path::bidirectional(self, from, to, &budget).outcome
        };
        if self.heap_bytes_per_state() > SLOW_GROUP_BYTES && matches!(probe(), Outcome::Solved(_)) {
            return Ok(None);
        }
        let reason = match self.has_illegal_positions() {
            true => "no legal moves bring the pieces there",
            false => "no product of the generators moves and twists the pieces in that way",
        };
        Ok(match self.connects(from, to, budget)? {
            Some(connects) => (!connects).then(|| reason.into()),
            None => (probe() == Outcome::Unsolvable).then(|| "the search ran out of states".into()),
        })
    }

    fn representatives(&self, _: &Self) -> Option<Vec<Arrangement>> {
        // Where a position tells which product of moves made it, all positions look alike.
        let budget = Budget::unlimited().with_time_limit(std::time::Duration::from_secs(1));
        (self.position_count(&budget).ok()?? == self.group_order(&budget).ok()?)
            .then(|| vec![self.solved()])
    }
}
