//! What the bare numbers before the positions of a list are.

use antipode_search::Budget;

use crate::family::Answer;
use crate::task::instances::Instance;

#[derive(Clone, Copy)]
pub(super) enum Numbers {
    Optima,
    Labels,
    /// They count up by one. One that is its position's optimum is right on both readings.
    Either,
}

impl Numbers {
    /// Makes a position's number its name, unless it is to be checked as the optimum.
    pub(super) fn settle(self, start: &mut Instance, answer: Option<&Answer>, budget: &Budget) {
        let is_wrong = start.is_bare && answer.is_some_and(|answer| answer.refutes(start.expected));
        match self {
            Numbers::Optima if is_wrong => {
                return budget.warn("the number before a position is taken as its optimum; if it is only a label, add --numbers labels");
            }
            Numbers::Either if is_wrong => {
                budget.warn("the numbers before the positions count up by one, so they are taken as labels; if they are optima, add --numbers optima");
            }
            Numbers::Labels if start.is_bare => {}
            _ => return,
        }
        start.name = start.expected.take().map(|number| number.to_string());
    }
}
