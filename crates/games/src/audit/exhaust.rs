//! Breadth-first search of everything that a strategy allows, so the first failure is a shortest.
//!
//! Only positions with the opponent to move are stored, because what follows them does not depend
//! on how they arose. No symmetry is used: a strategy need not respect any.

use antipode_search::Budget;
use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;

use super::claim::{Claim, Line, Response};
use crate::meter::{MoveCounter, entry_bytes, move_cost};
use crate::{Error, Fault, Game, Player};

/// The result of trying every reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<M> {
    /// The strategy never fails.
    Holds {
        /// The positions at which every reply was tried.
        positions: u64,
    },
    /// It fails in this line, and in none that is shorter.
    Fails(Line<M>),
}

/// How a position was first reached: from which, by the opponent's move and the strategy's.
struct Origin<M> {
    parent: Option<usize>,
    moves: [Option<M>; 2],
}

type MoverWins<'a, G> = dyn FnMut(&<G as Game>::Position) -> Result<bool, Error> + 'a;
type Found<M> = Result<Option<Line<M>>, Error>;

struct Explorer<'a, G: Game> {
    claim: &'a Claim<'a, G>,
    tree: IndexMap<G::Position, Origin<G::Move>, DefaultHashBuilder>,
    /// With this, the only failure is a move that leaves the opponent a win.
    mover_wins: Option<&'a mut MoverWins<'a, G>>,
    counter: MoveCounter<'a>,
}

impl<G: Game> Claim<'_, G> {
    /// Tries every permitted move against every reply. Fails with [`Error::TooLarge`] after about
    /// `move_limit` moves.
    pub fn exhaust(&self, move_limit: u64, budget: &Budget) -> Result<Verdict<G::Move>, Error> {
        let (tree, counter) = (IndexMap::default(), MoveCounter::new(move_limit, budget));
        let mut explorer = Explorer { claim: self, tree, mover_wins: None, counter };
        let line = explorer.first_failure()?;
        Ok(line.map_or(Verdict::Holds { positions: explorer.tree.len() as u64 }, Verdict::Fails))
    }

    /// The shortest line whose last move is the strategy's and leaves the opponent a win, as told
    /// by `mover_wins`. Lines in which the strategy has no move are passed over.
    pub fn find_losing_move(
        &self,
        mut mover_wins: impl FnMut(&G::Position) -> Result<bool, Error>,
        move_limit: u64,
        budget: &Budget,
    ) -> Result<Option<Line<G::Move>>, Error> {
        let (tree, counter) = (IndexMap::default(), MoveCounter::new(move_limit, budget));
        Explorer { claim: self, tree, mover_wins: Some(&mut mover_wins), counter }.first_failure()
    }
}

impl<G: Game> Explorer<'_, G> {
    fn first_failure(&mut self) -> Found<G::Move> {
        let claim = self.claim;
        if claim.side == Player::Second {
            self.tree.insert(claim.start.clone(), Origin { parent: None, moves: [None, None] });
        } else if let Some(line) = self.answer(None, &claim.start)? {
            return Ok(Some(line));
        }
        let mut layer = 0..self.tree.len();
        while !layer.is_empty() {
            // A game that is over in this layer is shorter than any failure after a reply.
            for (index, position) in layer.clone().zip(self.tree[layer.clone()].keys()) {
                self.counter.spend(1, self.tree.len(), 0)?;
                if self.mover_wins.is_none() && claim.is_beaten(position) {
                    return self.line(Some(index), [None, None], Fault::Loses, String::new());
                }
            }
            for index in layer.clone() {
                let position = self.tree.get_index(index).expect("it is in the layer").0.clone();
                for reply in claim.game.moves(&position) {
                    let next = claim.game.play(&position, &reply);
                    if let Some(line) = self.answer(Some((index, &reply)), &next)? {
                        return Ok(Some(line));
                    }
                }
            }
            layer = layer.end..self.tree.len();
        }
        Ok(None)
    }

    /// Adds what the strategy leaves from `at`, or returns the line if it fails there.
    fn answer(&mut self, from: Option<(usize, &G::Move)>, at: &G::Position) -> Found<G::Move> {
        let (parent, reply) = from.unzip();
        let heap_bytes = self.claim.game.heap_bytes(at);
        let entry = entry_bytes::<(G::Position, Origin<G::Move>, usize)>(heap_bytes);
        self.counter.spend(move_cost(heap_bytes), self.tree.len(), self.tree.len() * entry)?;
        let choices = match self.claim.respond(at, reply)? {
            Response::Moves(choices) => choices,
            Response::Fails(fault, detail) if self.mover_wins.is_none() => {
                return self.line(parent, [reply, None], fault, detail);
            }
            _ => return Ok(None),
        };
        for choice in choices {
            self.counter.spend(move_cost(heap_bytes), self.tree.len(), self.tree.len() * entry)?;
            let next = self.claim.game.play(at, &choice);
            if self.tree.contains_key(&next) {
                continue;
            } else if self.mover_wins.as_mut().map_or(Ok(false), |wins| wins(&next))? {
                return self.line(parent, [reply, Some(&choice)], Fault::LosingMove, String::new());
            }
            self.tree.insert(next, Origin { parent, moves: [reply.cloned(), Some(choice)] });
        }
        Ok(None)
    }

    /// The line to the stored position `at`, and then through the moves `last`.
    fn line(
        &self,
        mut at: Option<usize>,
        last: [Option<&G::Move>; 2],
        fault: Fault,
        detail: String,
    ) -> Found<G::Move> {
        let mut backwards = vec![last[1], last[0]];
        while let Some(Origin { parent, moves }) = at.map(|index| &self.tree[index]) {
            backwards.extend([moves[1].as_ref(), moves[0].as_ref()]);
            at = *parent;
        }
        let moves = backwards.into_iter().rev().filter_map(Option::<&_>::cloned).collect();
        Ok(Some(Line { moves, fault, detail }))
    }
}
