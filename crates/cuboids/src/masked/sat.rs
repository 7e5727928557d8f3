//! A SAT solver that keeps to a budget.

use antipode_search::{Budget, Stop};
use batsat::{BasicCallbacks, BasicSolver, SolverInterface, SolverOpts, lbool};

pub(super) use batsat::Lit;

/// What the solver holds, with its watch lists and as much again for the clauses that it learns.
const BYTES_PER_VARIABLE: u64 = 160;
const BYTES_PER_CLAUSE: u64 = 96;

pub(super) struct Sat {
    solver: BasicSolver,
    budget: Budget,
    clauses: u64,
    buffer: Vec<Lit>,
    /// A literal that is true.
    pub truth: Lit,
}

impl Sat {
    pub fn new(budget: &Budget) -> Self {
        let (mut callbacks, watched) = (BasicCallbacks::new(), budget.clone());
        callbacks.set_stop(move || watched.check().is_err());
        let mut solver = BasicSolver::new(SolverOpts::default(), callbacks);
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Sat { solver, budget: budget.clone(), clauses: 0, buffer: Vec::new(), truth }
    }

    pub fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// Fails if so many more clauses would pass the memory limit.
    pub fn check_room(&self, clauses: u64) -> Result<(), Stop> {
        let variables = u64::from(self.solver.num_vars()) * BYTES_PER_VARIABLE;
        self.budget.check_memory(
            (self.clauses + clauses).saturating_mul(BYTES_PER_CLAUSE).saturating_add(variables),
        )
    }

    /// Requires one of the literals to be true.
    pub fn add(&mut self, literals: impl IntoIterator<Item = Lit>) -> Result<(), Stop> {
        self.clauses += 1;
        if self.clauses.is_multiple_of(4096) {
            self.budget.check()?;
            self.check_room(0)?;
        }
        self.buffer.clear();
        self.buffer.extend(literals);
        self.solver.add_clause_reuse(&mut self.buffer);
        Ok(())
    }

    /// Adds numbers in unary by a balanced tree, where literal i says "more than i". The first
    /// `limit` literals of the sum are returned; each is forced true by the numbers, never false.
    pub fn sum(&mut self, numbers: &[Vec<Lit>], limit: usize) -> Result<Vec<Lit>, Stop> {
        if numbers.len() <= 1 {
            return Ok(numbers.iter().flatten().copied().take(limit).collect());
        }
        let (left, right) = numbers.split_at(numbers.len() / 2);
        let (left, right) = (self.sum(left, limit)?, self.sum(right, limit)?);
        let sum: Vec<Lit> =
            (0..limit.min(left.len() + right.len())).map(|_| self.variable()).collect();
        let truth = self.truth;
        let at_least = |number: &[Lit], i: usize| if i == 0 { truth } else { number[i - 1] };
        for i in 0..=left.len() {
            for j in 0..=right.len().min(limit - i) {
                self.add([!at_least(&left, i), !at_least(&right, j), at_least(&sum, i + j)])?;
            }
        }
        Ok(sum)
    }

    pub fn is_satisfiable(&mut self, assumptions: &[Lit]) -> Result<bool, Stop> {
        match self.solver.solve_limited(assumptions) {
            answer if answer == lbool::TRUE => Ok(true),
            answer if answer == lbool::FALSE => Ok(false),
            _ => Err(self.budget.check().expect_err("only the budget stops the solver")),
        }
    }

    /// A literal's value in the last model.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }
}
