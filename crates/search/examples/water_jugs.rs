//! A new puzzle in one file: measure four litres with jugs of eight, five and three.
//!
//! Run it with `cargo run --example water_jugs`.

use antipode_search::{Budget, Graph, Puzzle, bfs, path};

struct Jugs {
    capacities: [u8; 3],
}

impl Puzzle for Jugs {
    /// The litres in each jug.
    type State = [u8; 3];
    /// Pour from one jug until it is empty or the other is full. Not every pour can be undone.
    type Move = (usize, usize);

    fn successors(&self, litres: &[u8; 3], mut visit: impl FnMut((usize, usize), [u8; 3])) {
        for (from, to) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            let poured = litres[from].min(self.capacities[to] - litres[to]);
            if poured > 0 {
                let mut next = *litres;
                next[from] -= poured;
                next[to] += poured;
                visit((from, to), next);
            }
        }
    }
}

fn main() -> Result<(), antipode_search::Stop> {
    let (jugs, start) = (Jugs { capacities: [8, 5, 3] }, [8, 0, 0]);
    let budget = Budget::unlimited().with_memory(1 << 30);

    let layers = bfs::hash(&jugs, &start, None, &budget);
    println!("states by distance: {:?}; farthest: {:?}", layers.counts, layers.antipodes);
    println!("to [4, 4, 0]: {:?}", path::bfs(&jugs, &start, &[4, 4, 0], &budget).outcome);

    let graph = Graph::explore(&jugs, &start, &budget)?;
    let every_state: Vec<u32> = (0..graph.states().len() as u32).collect();
    println!("diameter: {}", graph.diameter(&every_state, &budget).distance);
    Ok(())
}
