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

type Tree<G> = IndexMap<<G as Game>::Position, Origin<<G as Game>::Move>, DefaultHashBuilder>;
type Judge<'a, G> = &'a mut dyn FnMut(&<G as Game>::Position) -> Result<bool, Error>;

impl<G: Game> Claim<'_, G> {
    /// Tries every permitted move against every reply. Fails with [`Error::TooLarge`] after about
    /// `move_limit` moves.
    pub fn exhaust(&self, move_limit: u64, budget: &Budget) -> Result<Verdict<G::Move>, Error> {
        self.explore(None, MoveCounter::new(move_limit, budget))
    }

    /// The shortest line whose last move is the strategy's and leaves the opponent a win, as told
    /// by `mover_wins`. Lines in which the strategy has no move are passed over.
    pub fn find_losing_move(
        &self,
        mut mover_wins: impl FnMut(&G::Position) -> Result<bool, Error>,
        move_limit: u64,
        budget: &Budget,
    ) -> Result<Option<Line<G::Move>>, Error> {
        Ok(match self.explore(Some(&mut mover_wins), MoveCounter::new(move_limit, budget))? {
            Verdict::Holds { .. } => None,
            Verdict::Fails(line) => Some(line),
        })
    }

    fn explore(
        &self,
        mut judge: Option<Judge<G>>,
        mut counter: MoveCounter,
    ) -> Result<Verdict<G::Move>, Error> {
        let mut tree = Tree::<G>::default();
        if self.side == Player::Second {
            tree.insert(self.start.clone(), Origin { parent: None, moves: [None, None] });
        } else if let Some(line) =
            self.answer(&mut tree, None, &self.start, &mut judge, &mut counter)?
        {
            return Ok(Verdict::Fails(line));
        }
        let mut layer = 0..tree.len();
        while !layer.is_empty() {
            // A game that is over in this layer is shorter than any failure after a reply.
            for (index, position) in layer.clone().zip(tree[layer.clone()].keys()) {
                counter.spend(1, tree.len(), 0)?;
                if judge.is_none() && self.is_beaten(position) {
                    let moves = moves_to::<G>(&tree, Some(index));
                    return Ok(Verdict::Fails(Line {
                        moves,
                        fault: Fault::Loses,
                        detail: String::new(),
                    }));
                }
            }
            for index in layer.clone() {
                let position = tree.get_index(index).expect("it is in the layer").0.clone();
                for reply in self.game.moves(&position) {
                    let next = self.game.play(&position, &reply);
                    let from = Some((index, &reply));
                    if let Some(line) =
                        self.answer(&mut tree, from, &next, &mut judge, &mut counter)?
                    {
                        return Ok(Verdict::Fails(line));
                    }
                }
            }
            layer = layer.end..tree.len();
        }
        Ok(Verdict::Holds { positions: tree.len() as u64 })
    }

    /// Adds what the strategy leaves from `position`, or returns the line if it fails there.
    fn answer(
        &self,
        tree: &mut Tree<G>,
        from: Option<(usize, &G::Move)>,
        position: &G::Position,
        judge: &mut Option<Judge<G>>,
        counter: &mut MoveCounter,
    ) -> Result<Option<Line<G::Move>>, Error> {
        let (parent, reply) = from.unzip();
        let line = |tree: &Tree<G>, choice: Option<G::Move>, fault, detail| {
            let mut moves = moves_to::<G>(tree, parent);
            moves.extend(reply.cloned().into_iter().chain(choice));
            Ok(Some(Line { moves, fault, detail }))
        };
        let heap_bytes = self.game.heap_bytes(position);
        let entry = entry_bytes::<(G::Position, Origin<G::Move>, usize)>(heap_bytes);
        counter.spend(move_cost(heap_bytes), tree.len(), tree.len() * entry)?;
        let choices = match self.respond(position, reply)? {
            Response::Moves(choices) => choices,
            Response::Fails(fault, detail) if judge.is_none() => {
                return line(tree, None, fault, detail);
            }
            _ => return Ok(None),
        };
        for choice in choices {
            counter.spend(move_cost(heap_bytes), tree.len(), tree.len() * entry)?;
            let next = self.game.play(position, &choice);
            if tree.contains_key(&next) {
                continue;
            }
            if let Some(mover_wins) = judge
                && mover_wins(&next)?
            {
                return line(tree, Some(choice), Fault::LosingMove, String::new());
            }
            tree.insert(next, Origin { parent, moves: [reply.cloned(), Some(choice)] });
        }
        Ok(None)
    }
}

fn moves_to<G: Game>(tree: &Tree<G>, index: Option<usize>) -> Vec<G::Move> {
    let ancestors = std::iter::successors(index, |&index| tree[index].parent);
    let backwards = ancestors.flat_map(|index| tree[index].moves.iter().rev().flatten().cloned());
    let mut moves: Vec<_> = backwards.collect();
    moves.reverse();
    moves
}
