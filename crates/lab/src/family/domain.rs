//! What every puzzle gives: its moves, and how people write them and its states.

use antipode_search::{Budget, Puzzle};

use crate::error::Error;

/// How people write a puzzle's states and moves. Whatever is written must read back.
pub trait Notation<State, Move> {
    /// Reads a state, which is one line.
    fn read_state(&self, text: &str) -> Result<State, Error>;

    /// Writes a state on one line.
    fn write_state(&self, state: &State) -> String;

    /// Reads a move. It need not be legal in every state.
    fn read_move(&self, word: &str) -> Result<Move, Error>;

    /// Writes a move as one word, with no space, comma, colon, bracket, `#` or `//` in it.
    fn write_move(&self, step: Move) -> String;

    /// The move that undoes this one wherever it is made, if there is one. People can then write
    /// `(A B)'`, commutators and conjugates.
    fn inverse_move(&self, _step: Move) -> Option<Move> {
        None
    }
}

/// A state as the searches hold it.
pub type Packed<D> = <<D as Domain>::Graph as Puzzle>::State;

/// A puzzle as the lab takes it.
///
/// Every [`Puzzle`] that is `Clone` and has a [`Notation`] is one already. Implement it yourself
/// only to search in a packed form, which people never see. Solutions are then found in
/// [`Domain::graph`], and checked by [`Domain::play`].
pub trait Domain:
    Notation<<Self as Domain>::Position, <Self as Domain>::Move> + Send + Sync + 'static
{
    /// A state as people write it. There may be no graph large enough to hold it.
    type Position: Clone + PartialEq + Send + Sync + 'static;
    /// What a solution is a list of.
    type Move: Copy + Send + Sync + 'static;
    /// The puzzle that the searches run on.
    type Graph: Puzzle<State: 'static, Move = Self::Move> + Send + 'static;

    /// Makes a move and returns its cost, or says why it is illegal here.
    fn play(&self, position: &mut Self::Position, step: Self::Move) -> Result<u64, Error>;

    /// The graph, and the bytes that it holds.
    fn graph(&self, budget: &Budget) -> Result<(Self::Graph, u64), Error>;

    /// A position as a state of the graph.
    fn pack(&self, graph: &Self::Graph, position: &Self::Position) -> Packed<Self>;

    /// A position that packs to this state.
    fn unpack(&self, graph: &Self::Graph, state: &Packed<Self>) -> Self::Position;

    /// Whether two positions pack to one state.
    fn is_same(&self, a: &Self::Position, b: &Self::Position) -> bool {
        a == b
    }

    /// The moves to make from `start`, given a path from its packed state.
    fn moves_along(&self, _start: &Self::Position, path: Vec<Self::Move>) -> Vec<Self::Move> {
        path
    }

    /// Whether the graph has [costs](Puzzle::costs).
    fn has_costs(&self) -> bool {
        false
    }

    /// The bytes of a position, where those can matter to a memory limit.
    fn position_bytes(&self) -> u64 {
        0
    }
}

impl<P> Domain for P
where
    P: Puzzle<State: 'static, Move: PartialEq + 'static> + Clone + Send + 'static,
    P: Notation<<P as Puzzle>::State, <P as Puzzle>::Move>,
{
    type Position = P::State;
    type Move = <P as Puzzle>::Move;
    type Graph = P;

    fn play(&self, state: &mut P::State, step: <P as Puzzle>::Move) -> Result<u64, Error> {
        let mut found = None;
        self.successors(state, |legal, next| {
            found = found.take().or((legal == step).then_some(next))
        });
        let next = found.ok_or_else(|| Error::bad_input("it is not legal in this position"))?;
        let cost = self.costs().map_or(1, |cost| cost(state, step));
        *state = next;
        Ok(cost)
    }

    fn graph(&self, _: &Budget) -> Result<(P, u64), Error> {
        Ok((self.clone(), 0))
    }

    fn pack(&self, _: &P, position: &P::State) -> P::State {
        position.clone()
    }

    fn unpack(&self, _: &P, state: &P::State) -> P::State {
        state.clone()
    }

    fn has_costs(&self) -> bool {
        self.costs().is_some()
    }
}
