//! A search towards a subgroup: the tree of a model, with tables for projections of the caller's own.

use antipode_search::deepening::{Children, Deepening, MoveOrder, Tree};
use antipode_search::pattern::{Cache, Table};
use antipode_search::{Budget, Stop};

use super::product::{Product, Space};
use super::tree::{Candidate, LookUp, Node, Search, Symmetry};
use super::{Isomorphism, Labels, Model, identity};
use crate::optimal::fingerprint;
use crate::permutation::{gathered, inverse};

/// The class of each colour, for the columns, the rows and the blocks. Class 0 is unseen.
pub(crate) type Projections = [fn(u32) -> u8; 3];

pub(crate) struct Stage {
    pub(crate) model: Model,
    order: MoveOrder,
    unchanged: Symmetry,
    tables: Vec<(Product, Table)>,
}

/// The stage's tree, in which a goal is any state that the tables and a test both accept.
struct Accepting<'a, Test> {
    search: Search<'a, true>,
    accepts: Test,
}

impl<Test: Fn(&Labels) -> bool + Sync> Tree for Accepting<'_, Test> {
    type Node = Node;
    type Scratch = Vec<Candidate>;

    fn expand(
        &self,
        parents: &[Node],
        left: u32,
        children: &mut Children<Node>,
        scratch: &mut Self::Scratch,
    ) {
        self.search.expand(parents, left, children, scratch);
    }

    fn is_goal(&self, node: &Node) -> bool {
        (self.accepts)(&node.state)
    }
}

impl Stage {
    pub(crate) fn new(
        model: Model,
        patterns: &[Projections],
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (goals, mut tables, mut budget) =
            ([model.reference.clone()], Vec::new(), budget.clone());
        for pattern in patterns {
            let projections =
                pattern.map(|class| model.colours.iter().map(|&colour| class(colour)).collect());
            let print = fingerprint((&model.moves, &goals, &projections));
            let product = Product::new(&model, &goals, projections, &budget)?
                .expect("one goal makes short sides");
            budget = budget.less(product.memory());
            let build = || Table::build(&Space::<true>::new(&product, &goals), &budget);
            let table = cache.table(&format!("stage-{print:016x}"), print, &budget, build)?;
            budget = budget.less(table.memory());
            tables.push((product, table));
        }
        let map =
            Isomorphism { points: identity(model.points()), moves: identity(model.moves.len()) };
        let order =
            MoveOrder::new(&map.points, &model.moves, |a, b| gathered(a, b), |a| inverse(a), true);
        Ok(Stage {
            unchanged: Symmetry { map, labels: identity(model.labels.len()) },
            order,
            tables,
            model,
        })
    }

    pub(crate) fn memory(&self) -> u64 {
        self.tables.iter().map(|(product, table)| product.memory() + table.memory()).sum()
    }

    fn search(&self) -> Search<'_, true> {
        let look_ups = self.tables.iter().map(|(product, table)| LookUp {
            product,
            table,
            symmetry: &self.unchanged,
        });
        Search { model: &self.model, order: &self.order, goals: &[], look_ups: look_ups.collect() }
    }

    /// A lower bound on the moves from a state to one that the tables accept.
    pub(crate) fn estimate(&self, state: &Labels) -> u64 {
        self.search().root(state).map_or(u64::MAX, |root| root.1.into())
    }

    /// One pass: the first way of just so many moves to a state that the tables and `accepts` take.
    pub(crate) fn pass(
        &self,
        (state, moves): (&Labels, u64),
        accepts: impl Fn(&Labels) -> bool + Sync,
        budget: &Budget,
    ) -> Deepening<u16> {
        let (tree, mut pass) =
            (Accepting { search: self.search(), accepts }, Deepening::new(false));
        if let Some(root) = tree.search.root(state).filter(|root| u64::from(root.1) <= moves) {
            pass.lower_bound = moves;
            pass.run(&tree, &[root], 1, budget);
        }
        pass.solutions.retain(|path| path.len() as u64 == moves);
        pass
    }
}
