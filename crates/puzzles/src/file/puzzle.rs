//! A file's puzzle: its positions, its moves and their notation.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use antipode_groups::{Reachability, gathered};

use super::definition::{Definition, Move};
use super::generators::{Generators, Metric};
use crate::written::Alg;
use crate::{Arrangement, Error, invalid};

/// A [`Definition`] with its generators chosen. It is its own state graph. Clones are cheap.
#[derive(Clone)]
pub struct FilePuzzle(pub(super) Arc<Parts>);

pub(super) struct Parts {
    pub(super) definition: Definition,
    pub(super) generators: Generators,
    /// For each goal that has been asked about.
    pub(super) reaches: Mutex<HashMap<Arrangement, Arc<Reachability>>>,
    /// What seeds draw from, if that is not among those.
    pub(super) drawn_from: OnceLock<Reachability>,
    pub(super) log10_states: OnceLock<(f64, bool)>,
}

impl FilePuzzle {
    /// `moves` lists the generators, as in `U,R2` or `U,R U R'`; by default they are all but the rotations and
    /// the aliases. The default metric is [`Metric::Half`], or for cycle notation
    /// [`Metric::Quarter`].
    pub fn new(
        mut definition: Definition,
        moves: Option<&str>,
        metric: Option<Metric>,
    ) -> Result<Self, Error> {
        let chosen = moves.map(|list| definition.choose(list)).transpose()?;
        FilePuzzle::with_moves(definition, chosen, metric)
    }

    pub(crate) fn with_moves(
        definition: Definition,
        chosen: Option<Vec<Move>>,
        metric: Option<Metric>,
    ) -> Result<Self, Error> {
        let generators = Generators::new(&definition, chosen, metric)?;
        let (reaches, drawn_from, log10_states) = Default::default();
        Ok(FilePuzzle(Arc::new(Parts {
            definition,
            generators,
            reaches,
            drawn_from,
            log10_states,
        })))
    }

    /// The file's solved position, or its pattern.
    pub fn solved(&self) -> Arrangement {
        self.0.definition.goal().clone()
    }

    /// The moves of the metric.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.0.generators.moves.iter().copied()
    }

    /// Reads a position: as [`FilePuzzle::format_position`] prints it, in cycle notation, as a
    /// KPuzzle pattern, or as one state of a scramble file. Messages count lines from `first_line`.
    pub fn parse_position(&self, text: &str, first_line: usize) -> Result<Arrangement, Error> {
        self.0.definition.position(text, first_line)
    }

    /// The pieces in the slots of each set, with `+` before a twist and `/` between sets.
    pub fn format_position(&self, position: &Arrangement) -> String {
        self.0.definition.format_position(position)
    }

    /// Reads a power of any named move, generator or not.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        self.0.definition.parse_move(text)
    }

    /// A move as [`FilePuzzle::parse_move`] reads it.
    pub fn format_move(&self, step: Move) -> String {
        self.0.definition.format_move(step)
    }

    /// Reads up to a million moves, with groups `(A)3`, conjugates `[A: B]` and commutators `[A, B]`.
    pub fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        self.0.definition.written_out(&Alg::parse(text)?)
    }

    /// A line of Square-1 moves as the WCA writes them, in plain words. `None` for other puzzles.
    pub fn reworded(&self, line: &str) -> Option<String> {
        self.0.definition.wca_line(line)
    }

    /// Makes a move, or says why the position after it is illegal and leaves the position alone.
    pub fn play(&self, position: &mut Arrangement, step: Move) -> Result<(), Error> {
        let definition = &self.0.definition;
        if definition.tears(position, &definition.touched(step)) {
            invalid!("it would part the pieces of a `Block`");
        }
        let changes = definition.changes(&definition.permutation(step));
        let next = definition.kinds.apply(position, &changes);
        definition.check_legal(&next)?;
        *position = next;
        Ok(())
    }

    /// The fewest moves of the metric that a move stands for, unless it is no power of a generator.
    pub fn cost(&self, step: Move) -> Result<u64, Error> {
        let cost = self.0.generators.cost(&self.0.definition, step);
        cost.ok_or_else(|| Error::Invalid("it is not among the generators".into()))
    }

    /// Moves of the metric that undo these, unless one of them is no power of a generator. Neighbours
    /// that are powers of one move are joined.
    pub fn undoing(&self, moves: &[Move]) -> Option<Vec<Move>> {
        let (Parts { definition, generators, .. }, mut joined) = (&*self.0, Vec::<Move>::new());
        for step in moves.iter().rev().map(|step| step.inverse()) {
            let earlier = joined.pop_if(|last| last.base == step.base).map_or(0, |last| last.power);
            let sum = Move { power: earlier.checked_add(step.power)?, ..step };
            joined.extend((definition.permutation(sum) != definition.identity()).then_some(sum));
        }
        let spelled = joined.into_iter().map(|step| generators.spelled(definition, step));
        Some(gathered(&generators.moves, &spelled.collect::<Option<Vec<_>>>()?.concat()))
    }

    /// Whether the file forbids some positions, or with a `Block` some moves.
    pub fn has_illegal_positions(&self) -> bool {
        !self.0.definition.illegal.is_empty() || self.is_bandaged()
    }

    /// Whether it has a `Block`, and so no pattern databases and no indexed engine.
    pub fn is_bandaged(&self) -> bool {
        !self.0.definition.bandages.is_empty()
    }

    /// A position, and then each other one that the file's rotations make of it.
    pub fn rotations_of(&self, position: &Arrangement) -> Result<Vec<Arrangement>, Error> {
        self.0.definition.rotations_of(position)
    }
}
