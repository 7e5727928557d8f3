use antipode_cuboids::bounds;
use antipode_puzzles::cuboid::{Cuboid, Metric, StateGraph};
use antipode_search::{Budget, bfs};

use crate::plain::METRICS;

#[test]
fn small_shapes_have_the_states_and_at_least_the_depth_of_a_full_search() {
    let budget = Budget::unlimited();
    for sizes in [[1; 3], [2, 2, 1], [3, 1, 3], [1, 4, 4], [5, 5, 1], [2; 3]] {
        for metric in METRICS {
            let cuboid = Cuboid::new(sizes, metric).unwrap();
            let graph = StateGraph::new(cuboid, &budget).unwrap();
            let census = bfs::auto(&graph, &cuboid.solved(), Default::default(), &budget).unwrap();
            let found = bounds(sizes.map(|size| size as u64), metric).unwrap();
            assert_eq!(found.states, Some(census.layers.states().into()), "{cuboid:?}");
            assert!(found.lower_bound < census.layers.counts.len() as u128, "{cuboid:?}");
        }
    }
}

#[test]
fn no_bound_passes_a_known_gods_number() {
    // The first three are from this project's searches; the cube's are Rokicki and others'.
    let known = [
        ([6, 6, 1], Metric::Slice, 17),
        ([6, 6, 1], Metric::Htm, 18),
        ([7, 7, 1], Metric::Slice, 20),
        ([3; 3], Metric::Htm, 20),
        ([3; 3], Metric::Qtm, 26),
    ];
    for (sizes, metric, gods_number) in known {
        let bound = bounds(sizes, metric).unwrap().lower_bound;
        assert!(bound <= gods_number && 2 * bound > gods_number, "{sizes:?} {metric:?} {bound}");
    }
}

/// Apart from the well-known count for 4×4×4, these come from a separate prototype.
#[test]
fn counts_and_bounds_match_an_independent_computation() {
    let bound = |sizes| bounds(sizes, Metric::Slice).unwrap().lower_bound;
    assert_eq!([64, 128, 256].map(|n| bound([n, n, 1])), [425, 1441, 5027]);
    let cubes = [2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 100].map(|n| bound([n; 3]));
    assert_eq!(cubes, [9, 16, 32, 49, 72, 95, 124, 153, 189, 682, 13394]);
    let states = |sizes| bounds(sizes, Metric::Slice).unwrap().states.unwrap();
    assert_eq!(states([4; 3]).to_string(), "7401196841564901869874093974498574336000000000");
    assert_eq!(states([7, 7, 1]), 1_320_903_770_112_u64.into());
    assert_eq!(
        [5, 10].map(|n| states([n; 3]) % 1_000_000_007_u32),
        [344311594_u32, 463640129].map(Into::into)
    );
}

#[test]
fn states_are_written_out_up_to_ten_thousand_digits() {
    for sizes in (220..232).map(|n| [n, n, 1]).chain((48..56).map(|n| [n; 3])) {
        let found = bounds(sizes, Metric::Htm).unwrap();
        let digits = found.log10_states as usize + 1;
        assert_eq!(found.states.map(|s| s.to_string().len()), (digits <= 10_000).then_some(digits));
    }
}

#[test]
fn bounds_grow_as_n_squared_over_log_n_at_any_size() {
    for (n, metric) in
        [1 << 20, 1 << 40, u64::MAX].into_iter().flat_map(|n| METRICS.map(|m| (n, m)))
    {
        let scaled = |sizes| {
            bounds(sizes, metric).unwrap().lower_bound as f64 * (n as f64).log2()
                / (n as f64).powi(2)
        };
        assert!((0.6..0.65).contains(&scaled([n, 1, n])) && (11.0..12.9).contains(&scaled([n; 3])));
    }
    for sizes in [[2, 3, 1], [0; 3], [3, 3, 2], [0, 1, 1], [1, 1, 5]] {
        assert!(bounds(sizes, Metric::Slice).is_err(), "{sizes:?}");
    }
}
