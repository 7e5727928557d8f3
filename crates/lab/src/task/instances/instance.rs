use std::rc::Rc;
use std::sync::Arc;

use antipode_search::Budget;

use crate::error::{At, Error, Place};
use crate::family::{Goals, Position, Problem, Setting};
use crate::task::move_list::MoveList;

/// What a bare number before a position means.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LeadingNumbers {
    /// The optimal length, which is then checked
    Optima,
    /// Only the position's name
    Labels,
}

/// How to read a list of positions, where there are two ways.
#[derive(clap::Args, Clone, Debug, Default)]
#[non_exhaustive]
pub struct ListOptions {
    /// The column of a CSV file that holds the positions [default: the one named scramble, state or the like]
    #[arg(long, value_name = "NAME", requires = "instances")]
    pub column: Option<String>,
    /// What a bare number before each position is [default: optima, unless they count up by one]
    #[arg(long, value_enum, ignore_case = true, requires = "instances")]
    pub numbers: Option<LeadingNumbers>,
}

/// The settings of a ksolve+ scramble file that change an answer.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub(super) metric: Option<String>,
    pub(super) move_limits: String,
}

/// A position to start from.
#[derive(Clone)]
pub(in crate::task) struct Instance {
    pub(in crate::task) position: Position,
    /// Whether moves are known to connect it with the origin.
    pub(in crate::task) is_scrambled: bool,
    /// The moves that led there, unless they are unknown or too many to hold.
    pub(in crate::task) scramble: Option<Rc<str>>,
    pub(in crate::task) name: Option<String>,
    pub(in crate::task) line: usize,
    /// The optimum that the file states.
    pub(in crate::task) expected: Option<u64>,
    /// Whether that is a bare number before the position, which may only be its label.
    pub(in crate::task) is_bare: bool,
    pub(super) settings: Option<(Rc<Settings>, Place)>,
    /// A block that leaves some pieces open. Then `position` means nothing.
    pub(super) open_block: Option<String>,
}

impl Instance {
    pub(in crate::task) fn new((position, is_scrambled): (Position, bool)) -> Self {
        Instance {
            position,
            is_scrambled,
            scramble: None,
            name: None,
            line: 1,
            expected: None,
            is_bare: false,
            settings: None,
            open_block: None,
        }
    }

    /// Where a list of moves leads.
    pub(in crate::task) fn scrambled(
        mut moves: MoveList,
        problem: &Problem,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let instance = Instance::new(moves.scramble(problem, budget)?);
        Ok(Instance { scramble: moves.text(budget)?.map(Rc::from), ..instance })
    }

    /// The same, for a command that needs to know where every piece is.
    pub(in crate::task) fn whole(self) -> Result<Self, Error> {
        match self.settings.as_ref().filter(|_| self.open_block.is_some()) {
            Some((_, file)) => Err(Error::bad_input(
                "only the start of `solve` and `verify` may ignore pieces with `?`",
            )
            .at(Place::Line(self.line))
            .at(file)),
            None => Ok(self),
        }
    }

    /// The problem that its file sets in the puzzle's place, if any, and itself as the start of that.
    pub(in crate::task) fn posed(
        &self,
        problem: &Problem,
        goals: &Goals,
    ) -> Result<Option<(Arc<Problem>, Instance)>, Error> {
        let Some(pose) = &problem.offers.blocks else { return Ok(None) };
        let settings = self.settings.as_ref().map(|(settings, _)| settings);
        let posed = pose(&Setting {
            start: self
                .open_block
                .as_deref()
                .map_or(Ok(&self.position), |block| Err((block, self.line))),
            goals: goals.positions.iter().collect(),
            metric: settings.and_then(|settings| settings.metric.as_deref()),
            move_limits: settings.map_or("", |settings| &settings.move_limits),
        });
        let posed = match &self.settings {
            Some((_, file)) => posed.at(file)?,
            None => posed?,
        };
        Ok(posed.map(|posed| {
            let start = Instance {
                position: posed.origin().clone(),
                is_scrambled: false,
                scramble: None,
                settings: None,
                open_block: None,
                ..self.clone()
            };
            (Arc::new(posed), start)
        }))
    }
}
