//! A search towards a subgroup: the tree of a model, with tables for projections of the caller's own.

use antipode_search::deepening::{Deepening, MoveOrder};
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use super::product::PatternTable;
use super::tree::{GoalTest, LookUp, ModelSymmetry, PatternTree};
use crate::model::{Labels, Model};
use crate::permutation::move_order;
use crate::repeatable::fingerprint;

/// The class of each colour, for the columns, the rows and the blocks. Class 0 is unseen.
pub type Projections = [fn(u32) -> u8; 3];

/// One stage of a solver that works through subgroups.
pub struct SubgroupStage {
    /// The puzzle, with the moves of this stage.
    pub model: Model,
    order: MoveOrder,
    unchanged: ModelSymmetry,
    tables: Vec<PatternTable>,
}

impl SubgroupStage {
    /// Loads or builds a table for each pattern, towards the model's reference state.
    pub fn new(
        model: Model,
        patterns: &[Projections],
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let goals = [model.reference.clone()];
        let named = |pattern: &Projections| {
            let projections =
                pattern.map(|class| model.colours.iter().map(|&c| class(c)).collect());
            let print = fingerprint((&model.moves, &goals, &projections));
            ((format!("stage-{print:016x}"), print), projections)
        };
        let patterns = patterns.iter().map(named).collect();
        let tables = PatternTable::load_all((&model, &goals), patterns, true, cache, budget)?;
        let order = move_order(model.points(), &model.moves, true);
        Ok(SubgroupStage { unchanged: ModelSymmetry::identity(&model), order, tables, model })
    }

    /// The bytes that its tables hold.
    pub fn memory(&self) -> u64 {
        self.tables.iter().map(PatternTable::memory).sum()
    }

    fn tree<'a>(&'a self, is_goal: GoalTest<'a>) -> PatternTree<'a> {
        let SubgroupStage { model, order, unchanged: symmetry, tables } = self;
        let look_up = |PatternTable { product, table }: &'a _| LookUp { product, table, symmetry };
        let look_ups = tables.iter().map(look_up).collect();
        PatternTree { model, order, is_goal, is_directed: true, look_ups }
    }

    /// A lower bound on the moves from a state to one that the tables accept.
    pub fn estimate(&self, state: &Labels) -> u64 {
        self.tree(&|_| false).root(state).map_or(u64::MAX, |root| root.1.into())
    }

    /// One pass: the first way of just so many moves to a state that the tables and `accepts` take.
    pub fn pass(
        &self,
        (state, moves): (&Labels, u64),
        accepts: &(dyn Fn(&Labels) -> bool + Sync),
        budget: &Budget,
    ) -> Deepening<u16> {
        let (tree, mut pass) = (self.tree(accepts), Deepening::new(false));
        if let Some(root) = tree.root(state).filter(|root| u64::from(root.1) <= moves) {
            pass.lower_bound = moves;
            pass.run(&tree, &[root], 1, budget);
        }
        pass.solutions.retain(|path| path.len() as u64 == moves);
        pass
    }
}
