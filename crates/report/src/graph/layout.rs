//! Places the states of a graph, with edges about one unit long.

use std::collections::VecDeque;

use crate::svg::Point;

/// Where a state of Hanoi on three pegs lies in the Sierpinski triangle, whose edges are one unit
/// long. `pegs` has the peg of each disc from 0 to 2, the largest disc first.
pub fn sierpinski_place(pegs: &[usize]) -> (f64, f64) {
    let mut corners = [(0.0, 0.0), (0.5, -0.75f64.sqrt()), (1.0, 0.0)];
    let (mut x, mut y) = (0.0, 0.0);
    for peg in pegs.iter().map(|peg| peg % 3) {
        (x, y) = (2.0 * x + corners[peg].0, 2.0 * y + corners[peg].1);
        // A disc moves only with the smaller ones on the third peg, so each part is mirrored.
        corners.swap((peg + 1) % 3, (peg + 2) % 3);
    }
    (x, y)
}

/// The Sierpinski triangle, if the states are words of one length in the letters `ABC`.
pub fn triangle(states: &[String]) -> Option<Vec<Point>> {
    let discs = Some(states.first()?.len()).filter(|discs| (1..=20).contains(discs))?;
    let place = |state: &String| {
        let pegs: Vec<usize> = state.chars().map(|peg| "ABC".find(peg)).collect::<Option<_>>()?;
        (pegs.len() == discs).then(|| sierpinski_place(&pegs))
    };
    states.iter().map(place).collect()
}

/// Stress majorisation: distances on the page approach those in the graph.
pub fn by_stress(count: usize, edges: &[(usize, usize)]) -> Vec<Point> {
    let distances = distances(count, edges);
    let mut places = first_guess(&distances);
    for _ in 0..(100_000_000 / (count * count).max(1)).clamp(30, 300) {
        for (node, row) in distances.iter().enumerate() {
            let here = places[node];
            let (mut x, mut y, mut total) = (0.0, 0.0, 0.0);
            for (there, &distance) in places.iter().zip(row).filter(|(_, distance)| **distance > 0)
            {
                let (dx, dy, distance) = (here.0 - there.0, here.1 - there.1, f64::from(distance));
                let stretch = distance / (dx * dx + dy * dy).sqrt().max(1e-9);
                let weight = 1.0 / (distance * distance);
                x += weight * (there.0 + stretch * dx);
                y += weight * (there.1 + stretch * dy);
                total += weight;
            }
            if total > 0.0 {
                places[node] = (x / total, y / total);
            }
        }
    }
    places
}

/// Distances with directions ignored. Separate components count as just beyond the farthest pair.
fn distances(count: usize, edges: &[(usize, usize)]) -> Vec<Vec<u16>> {
    let mut neighbours = vec![Vec::new(); count];
    for &(from, to) in edges {
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let mut rows = vec![vec![u16::MAX; count]; count];
    let mut farthest = 0;
    for (source, row) in rows.iter_mut().enumerate() {
        row[source] = 0;
        let mut queue = VecDeque::from([source]);
        while let Some(node) = queue.pop_front() {
            farthest = farthest.max(row[node]);
            for &next in &neighbours[node] {
                if row[next] == u16::MAX {
                    row[next] = row[node] + 1;
                    queue.push_back(next);
                }
            }
        }
    }
    rows.iter_mut().flatten().for_each(|distance| *distance = (*distance).min(farthest + 1));
    rows
}

/// Each coordinate measures which of two far-apart states is nearer, which unfolds the graph.
fn first_guess(distances: &[Vec<u16>]) -> Vec<Point> {
    let nodes = 0..distances.len();
    let mut poles: Vec<usize> = Vec::new();
    for _ in 0..4 {
        let gap = |&node: &usize| {
            poles.iter().map(|&pole| distances[pole][node]).min().unwrap_or(distances[0][node])
        };
        poles.extend(nodes.clone().max_by_key(gap));
    }
    let place = |node: usize| {
        let between = |a: usize, b: usize| {
            (f64::from(distances[poles[a]][node]) - f64::from(distances[poles[b]][node])) / 2.0
        };
        // Irrational steps part the states that the poles cannot tell apart.
        let nudge = |step: f64| (node as f64 * step).fract() * 0.5;
        (between(0, 1) + nudge(0.754_877_666), between(2, 3) + nudge(0.569_840_291))
    };
    nodes.clone().map(place).collect()
}
