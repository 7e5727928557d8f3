//! The solvers by name.

/// A way to solve a cuboid from its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    /// One cluster at a time, in Θ(n²) moves. For a×b×1 and n×n×n.
    Cluster,
    /// Many clusters by one commutator, in O(n²/log n) moves. For a×b×1 and n×n×n.
    Bulk,
    /// Rows that share a fixed tour of columns; the shortest on a large a×b×1, and only for that.
    ColumnTour,
    /// An optimal solution of c1×c2×n in the slice metrics, or the best one found within the
    /// budget. From a cross-section of 1×5 or 2×3 on, give it a time limit.
    LongShort,
}

impl Solver {
    /// Every solver.
    pub const ALL: [Solver; 4] =
        [Solver::Cluster, Solver::Bulk, Solver::ColumnTour, Solver::LongShort];

    /// The name by which users know it.
    pub fn name(self) -> &'static str {
        match self {
            Solver::Cluster => "cluster",
            Solver::Bulk => "bulk",
            Solver::ColumnTour => "column-tour",
            Solver::LongShort => "long-short",
        }
    }
}
