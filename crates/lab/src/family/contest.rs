//! A judge's format for a puzzle, in which `compare --command` talks to a contestant's program.

use crate::error::Error;

/// One test for a program, as people write it.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The puzzle, at the size of this test.
    pub spec: String,
    /// The start.
    pub from: String,
    /// The goal.
    pub to: String,
    /// The fewest moves between them.
    pub optimum: u64,
}

/// A contest task. Its answer is a line for each move, and then their number.
pub trait Contest: Send + Sync + 'static {
    /// What the task is called.
    fn name(&self) -> &'static str;

    /// The input for a start and a goal, which are in the puzzle's notation.
    fn input(&self, from: &str, to: &str) -> String;

    /// A line of an answer as a move in the puzzle's notation.
    fn read_move(&self, line: &str) -> Result<String, Error>;

    /// A move in the puzzle's notation as a line of an answer.
    fn write_move(&self, word: &str) -> String;

    /// Test number `index` of a seeded sample, with an optimum of at most `most_moves`.
    fn draw(&self, most_moves: u64, seed: u64, index: u64) -> Trial;

    /// Looks for a smaller test than `failed` on which the program `fails` in the same way, until
    /// that call gives `None`. The last such test is kept. Returns whether none is smaller.
    fn shrink(&self, failed: Trial, fails: &mut dyn FnMut(&Trial) -> Option<bool>) -> bool;
}
