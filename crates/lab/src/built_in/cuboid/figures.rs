//! The fields that a cuboid adds to `solve`.

use antipode_puzzles::cuboid::Cuboid;
use serde_json::{Value, json};

use crate::Count;

pub(super) const FIGURES: [&str; 6] = [
    "long_moves",
    "long_move_bound",
    "counting_bound",
    "times_counting_bound",
    "moves_per_n2",
    "moves_log_n_per_n2",
];

/// A solution's length, set against the counting bound and the size.
pub(super) fn figures(cuboid: Cuboid, length: f64) -> Vec<(&'static str, Value)> {
    let sizes = cuboid.shape().sizes().map(|size| size as u64);
    let Ok(bounds) = antipode_cuboids::bounds(sizes, cuboid.metric()) else { return Vec::new() };
    let (n, rounded) = (sizes.into_iter().max().unwrap_or(1) as f64, |ratio: f64| {
        json!((ratio * 1e3).round() / 1e3)
    });
    vec![
        ("counting_bound", json!(Count::from(bounds.lower_bound))),
        ("times_counting_bound", rounded(length / bounds.lower_bound as f64)),
        ("moves_per_n2", rounded(length / (n * n))),
        ("moves_log_n_per_n2", rounded(length * n.log2() / (n * n))),
    ]
}
