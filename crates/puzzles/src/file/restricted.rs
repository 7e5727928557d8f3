//! One position of a ksolve+ file, with all that the files say of it: a metric, pieces that do not
//! matter, pairs of moves that are forbidden, and limits on how often a move is made.

use std::collections::HashSet;

use antipode_search::Puzzle;

use super::definition::Move;
use super::generators::Metric;
use super::open_pieces::Ignored;
use super::puzzle::FilePuzzle;
use super::tws;
use crate::messages::at_line;
use crate::{Arrangement, Error, invalid};

/// A position, and what the moves that led to it leave open.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Progress {
    /// The position.
    pub position: Arrangement,
    /// The number of the last move, if it forbids any.
    last: Option<u16>,
    /// The moves that each limit still allows.
    left: Vec<u8>,
}

/// A puzzle whose solutions must keep to more than its moves.
#[derive(Clone)]
pub struct Restricted {
    /// The puzzle without those restrictions, in its metric.
    pub puzzle: FilePuzzle,
    /// The start.
    pub start: Progress,
    /// The goals.
    pub goals: Vec<Arrangement>,
    /// Empty unless the goals are only met in part.
    ignored: Ignored,
    /// By the numbers of the puzzle's moves: for each those that may not follow it, and the limits
    /// that it counts against.
    barred: Vec<HashSet<u16>>,
    limits: Vec<Vec<usize>>,
}

impl Restricted {
    /// `start` may be a block with `?` and its line, and `move_limits` the lines of a `MoveLimits`.
    /// It is `None` if nothing differs from the puzzle itself.
    pub fn new(
        own: &FilePuzzle,
        start: Result<&Arrangement, (&str, usize)>,
        goals: &[&Arrangement],
        metric: Option<Metric>,
        move_limits: &str,
    ) -> Result<Option<Self>, Error> {
        let (definition, generators) = (&own.0.definition, &own.0.generators);
        let usual = if definition.is_cycle_notation { Metric::Quarter } else { Metric::Half };
        let metric = metric.filter(|&metric| metric != generators.asked.unwrap_or(usual));
        if metric.is_some() && generators.asked.is_some() {
            invalid!("the file's `QTM` or `HTM` and --metric differ; leave out one of them");
        } else if start.is_ok()
            && metric.is_none()
            && move_limits.trim().is_empty()
            && definition.forbidden.is_empty()
        {
            return Ok(None);
        }
        let (mut posed, mut goals) =
            (definition.clone(), Vec::from_iter(goals.iter().copied().cloned()));
        let (mut position, mut ignored) = start
            .map(|start| (start.clone(), Vec::new()))
            .or_else(|(block, line)| definition.open_position(block, line))?;
        if start.is_err()
            && goals == [own.solved()]
            && let Some(blurred) = definition.blurred(&position, &ignored)
        {
            (goals, ignored) = (vec![blurred.0.goal().clone()], Vec::new());
            (posed, position) = blurred;
        }
        let puzzle = FilePuzzle::with_moves(
            posed,
            Some(generators.chosen.clone()),
            metric.or(generators.asked),
        )?;
        let (count, start) =
            (puzzle.moves().count(), Progress { position, last: None, left: Vec::new() });
        let mut this = Restricted {
            puzzle,
            start,
            goals,
            ignored,
            barred: vec![HashSet::new(); count],
            limits: vec![Vec::new(); count],
        };
        for pair in &definition.forbidden {
            if let [Some(first), Some(second)] = pair.map(|step| this.number(step)) {
                this.barred[first].insert(second as u16);
            }
        }
        for (line, words) in tws::lines(move_limits, 1) {
            let (&[name, _], Some(Ok(most))) =
                (&words[..], words.last().map(|most| most.parse::<u8>()))
            else {
                invalid!(
                    "line {line}: a limit is a move and a number up to 255, as in `F2 1` or `F* 2`"
                );
            };
            let step =
                at_line(line, definition.parse_move(name.strip_suffix('*').unwrap_or(name)))?;
            let only = this.number(step);
            for (number, own) in this.puzzle.moves().enumerate() {
                let counts =
                    if name.ends_with('*') { own.base == step.base } else { Some(number) == only };
                this.limits[number].extend(counts.then_some(this.start.left.len()));
            }
            this.start.left.push(most);
        }
        Ok(Some(this))
    }

    fn number(&self, step: Move) -> Option<usize> {
        let effect = self.puzzle.0.definition.permutation(step);
        self.puzzle.0.generators.permutations.iter().position(|own| *own == effect)
    }

    /// The move of the metric that has this one's effect.
    pub fn own_move(&self, step: Move) -> Option<Move> {
        self.puzzle.moves().nth(self.number(step)?)
    }

    /// Whether a goal must be met whole.
    pub fn has_whole_goals(&self) -> bool {
        self.ignored.is_empty()
    }

    /// Whether its solutions are just those of [`Restricted::puzzle`].
    pub fn is_plain(&self) -> bool {
        self.has_whole_goals()
            && self.start.left.is_empty()
            && self.barred.iter().all(HashSet::is_empty)
    }

    /// Whether a position meets a goal.
    pub fn is_solved(&self, position: &Arrangement) -> bool {
        let (definition, kinds) = (&self.puzzle.0.definition, &self.puzzle.0.definition.kinds);
        let agrees = |goal: &Arrangement, slot: usize| {
            let [place, twist] = self.ignored[definition.piece_number(position, slot)];
            (place || kinds.number(position, slot) == kinds.number(goal, slot))
                && (twist || kinds.twist(position, slot) == kinds.twist(goal, slot))
        };
        let is_met = |goal| {
            !self.has_whole_goals() && (0..definition.moduli.len()).all(|slot| agrees(goal, slot))
        };
        self.goals.iter().any(|goal| goal == position || is_met(goal))
    }
}

impl Puzzle for Restricted {
    type State = Progress;
    type Move = Move;

    fn successors(&self, state: &Progress, mut visit: impl FnMut(Move, Progress)) {
        let (mut moves, barred) =
            (self.puzzle.moves().zip(0..), state.last.map(|last| &self.barred[usize::from(last)]));
        self.puzzle.successors(&state.position, |step, position| {
            let number = moves.find(|(own, _)| *own == step).expect("they come in order").1;
            let (limits, mut left) = (&self.limits[usize::from(number)], state.left.clone());
            if limits.iter().all(|&limit| left[limit] > 0)
                && !barred.is_some_and(|barred| barred.contains(&number))
            {
                limits.iter().for_each(|&limit| left[limit] -= 1);
                let last = (!self.barred[usize::from(number)].is_empty()).then_some(number);
                visit(step, Progress { position, last, left });
            }
        });
    }

    fn heap_bytes_per_state(&self) -> usize {
        self.puzzle.heap_bytes_per_state() + self.start.left.len().next_multiple_of(32)
    }
}
