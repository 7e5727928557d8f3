//! What a careful programmer would write without Antipode: one thread, no symmetry, sizes and peg
//! counts known to the compiler. Nothing here uses Antipode's code.

use serde_json::{Value, json};

/// The successors of a base-`PEGS` Hanoi state.
#[inline]
fn hanoi_moves<const PEGS: usize>(powers: &[u64], state: u64, mut visit: impl FnMut(u64)) {
    let mut tops = [usize::MAX; PEGS];
    let (mut rest, mut seen) = (state, 0);
    for disc in 0..powers.len() {
        let peg = (rest % PEGS as u64) as usize;
        rest /= PEGS as u64;
        if tops[peg] == usize::MAX {
            tops[peg] = disc;
            seen += 1;
            if seen == PEGS - 1 {
                break;
            }
        }
    }
    for from in 0..PEGS {
        for to in (0..PEGS).filter(|&to| tops[from] < tops[to]) {
            visit(state - from as u64 * powers[tops[from]] + to as u64 * powers[tops[from]]);
        }
    }
}

fn powers(pegs: u64, discs: u32) -> Vec<u64> {
    (0..discs).map(|disc| pegs.pow(disc)).collect()
}

/// Three bitmaps: the states seen, the frontier, and the next layer.
fn bitmap_bfs(states: u64, start: u64, moves: impl Fn(u64, &mut Vec<u64>)) -> Value {
    let words = states.div_ceil(64) as usize;
    let (mut seen, mut frontier, mut next) =
        (vec![0_u64; words], vec![0_u64; words], vec![0_u64; words]);
    seen[start as usize / 64] = 1 << (start % 64);
    frontier[start as usize / 64] = 1 << (start % 64);
    let (mut layers, mut successors) = (vec![1], Vec::new());
    loop {
        let mut count = 0_u64;
        for (index, word) in frontier.iter_mut().enumerate() {
            while *word != 0 {
                moves(index as u64 * 64 + u64::from(word.trailing_zeros()), &mut successors);
                *word &= *word - 1;
                for state in successors.drain(..) {
                    let (word, bit) = (state as usize / 64, 1 << (state % 64));
                    if seen[word] & bit == 0 {
                        seen[word] |= bit;
                        next[word] |= bit;
                        count += 1;
                    }
                }
            }
        }
        if count == 0 {
            return json!({ "layers": layers });
        }
        layers.push(count);
        std::mem::swap(&mut frontier, &mut next);
    }
}

fn hanoi_bitmap(discs: u32) -> Value {
    let powers = powers(4, discs);
    bitmap_bfs(4_u64.pow(discs), 0, |state, list| {
        hanoi_moves::<4>(&powers, state, |next| list.push(next))
    })
}

/// `bfs_reach` is that crate's leanest search. It gives no depths, so each node carries its own.
fn hanoi_pathfinding(discs: u32) -> Value {
    #[derive(Clone, Copy, Eq)]
    struct Node {
        state: u32,
        depth: u32,
    }
    impl PartialEq for Node {
        fn eq(&self, other: &Self) -> bool {
            self.state == other.state
        }
    }
    impl std::hash::Hash for Node {
        fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
            self.state.hash(hasher);
        }
    }
    let powers = powers(4, discs);
    let successors = |node: &Node| {
        let (mut list, mut count) = ([*node; 6], 0);
        hanoi_moves::<4>(&powers, node.state.into(), |next| {
            list[count] = Node { state: next as u32, depth: node.depth + 1 };
            count += 1;
        });
        list.into_iter().take(count)
    };
    let mut layers: Vec<u64> = Vec::new();
    for node in pathfinding::prelude::bfs_reach(Node { state: 0, depth: 0 }, successors) {
        layers.resize(node.depth as usize + 1, 0);
        layers[node.depth as usize] += 1;
    }
    json!({ "layers": layers })
}

/// A 4×3 board is the blank's cell and the Lehmer code of the tiles, halved by parity. A sideways
/// move keeps the order of the tiles, so only the others need a new rank.
fn tiles_bitmap() -> Value {
    const WIDTH: usize = 4;
    const TILES: usize = 11;
    const ORDERS: u64 = 39_916_800 / 2;
    let rank = |tiles: &[u8; TILES]| {
        let (mut rank, mut used) = (0, 0_u32);
        for (place, &tile) in tiles[..TILES - 2].iter().enumerate() {
            let digit = u32::from(tile) - (used & ((1 << tile) - 1)).count_ones();
            rank = rank * (TILES - place) as u32 + digit;
            used |= 1 << tile;
        }
        u64::from(rank)
    };
    let unrank = |mut rank: u32, row: usize| {
        let mut digits = [0; TILES];
        for place in (0..TILES - 2).rev() {
            digits[place] = rank % (TILES - place) as u32;
            rank /= (TILES - place) as u32;
        }
        digits[TILES - 2] = (digits.iter().sum::<u32>() + row as u32) % 2;
        // The unused tiles, a nibble each.
        let mut unused = 0x0a98_7654_3210_u64;
        digits.map(|digit| {
            let (tile, below) = (unused >> (4 * digit) & 15, (1 << (4 * digit)) - 1);
            unused = unused & below | unused >> 4 & !below;
            tile as u8
        })
    };
    bitmap_bfs(12 * ORDERS, 0, |state, list| {
        let (blank, order) = ((state / ORDERS) as usize, state % ORDERS);
        list.extend((blank % WIDTH > 0).then(|| state - ORDERS));
        list.extend((blank % WIDTH < WIDTH - 1).then(|| state + ORDERS));
        let tiles = unrank(order as u32, blank / WIDTH);
        if blank >= WIDTH {
            let mut moved = tiles;
            moved[blank - WIDTH..blank].rotate_left(1);
            list.push((blank - WIDTH) as u64 * ORDERS + rank(&moved));
        }
        if blank + WIDTH <= TILES {
            let mut moved = tiles;
            moved[blank..blank + WIDTH].rotate_right(1);
            list.push((blank + WIDTH) as u64 * ORDERS + rank(&moved));
        }
    })
}

/// The greedy length in one pass over the discs, the largest first.
fn greedy_length(from: &[u8], to: &[u8]) -> u32 {
    let Some(disc) = from.iter().zip(to).rposition(|(a, b)| a != b) else { return 0 };
    let to_tower = |pegs: &[u8]| {
        let (mut moves, mut peg) = (0, 3 - from[disc] - to[disc]);
        for &at in pegs[..disc].iter().rev() {
            moves = 2 * moves + u32::from(at != peg);
            peg = if at == peg { peg } else { 3 - at - peg };
        }
        moves
    };
    to_tower(from) + 1 + to_tower(to)
}

/// One queue-based search from each state, over adjacency lists that are built once.
fn greedy_comparison(discs: u32) -> Value {
    let (powers, states) = (powers(3, discs), 3_usize.pow(discs));
    let digits = |state: u64| powers.iter().map(|power| (state / power % 3) as u8).collect();
    let pegs: Vec<Vec<u8>> = (0..states as u64).map(digits).collect();
    let neighbours = |state: u64| {
        let (mut list, mut count) = ([state as u32; 3], 0);
        hanoi_moves::<3>(&powers, state, |next| (list[count], count) = (next as u32, count + 1));
        list
    };
    let adjacency: Vec<[u32; 3]> = (0..states as u64).map(neighbours).collect();
    let (mut suboptimal, mut total_optimum) = (0_u64, 0_u64);
    let (mut distances, mut queue) = (vec![0; states], Vec::with_capacity(states));
    for source in 0..states {
        distances.fill(u32::MAX);
        distances[source] = 0;
        queue.clear();
        queue.push(source as u32);
        for head in 0..states {
            let state = queue[head] as usize;
            for next in adjacency[state] {
                if distances[next as usize] == u32::MAX {
                    distances[next as usize] = distances[state] + 1;
                    queue.push(next);
                }
            }
        }
        for (goal, &optimum) in pegs.iter().zip(&distances) {
            suboptimal += u64::from(greedy_length(&pegs[source], goal) > optimum);
            total_optimum += u64::from(optimum);
        }
    }
    json!({ "suboptimal": suboptimal, "total_optimum": total_optimum })
}

/// The fifteen puzzle by `pathfinding`, with the Manhattan distance from a table.
/// Tiles are heavy unless the solver is IDA*.
fn tiles_pathfinding(solver: &str, board: &str) -> Value {
    type State = ([u8; 16], u8);
    let tiles: Vec<u8> = board.split(',').map(|tile| tile.parse().expect("a tile")).collect();
    let blank = tiles.iter().position(|&tile| tile == 0).expect("a blank") as u8;
    let is_heavy = solver != "idastar";
    let weight = move |tile: usize| if is_heavy { tile } else { tile.min(1) } as u32;
    let steps = |tile: usize, cell: usize| {
        weight(tile) * ((tile / 4).abs_diff(cell / 4) + (tile % 4).abs_diff(cell % 4)) as u32
    };
    let steps: [[u32; 16]; 16] =
        std::array::from_fn(|tile| std::array::from_fn(|cell| steps(tile, cell)));
    let manhattan = |(tiles, _): &State| {
        (0..16).map(|cell| steps[usize::from(tiles[cell] % 16)][cell]).sum::<u32>()
    };
    let successors = |&(tiles, blank): &State| {
        let ways = [(blank >= 4, -4), (blank < 12, 4), (blank % 4 > 0, -1), (blank % 4 < 3, 1)];
        ways.into_iter().filter(|way| way.0).map(move |(_, offset)| {
            let (mut next, cell) = (tiles, blank.wrapping_add_signed(offset));
            next.swap(blank.into(), cell.into());
            ((next, cell), weight(tiles[usize::from(cell)].into()))
        })
    };
    let start = (tiles.try_into().expect("sixteen tiles"), blank);
    let is_goal = |state: &State| state.0.is_sorted();
    let found = match solver {
        "idastar" => pathfinding::prelude::idastar(&start, successors, manhattan, is_goal),
        "astar" => pathfinding::prelude::astar(&start, successors, manhattan, is_goal),
        _ => pathfinding::prelude::dijkstra(&start, successors, is_goal),
    };
    json!({ "cost": found.map(|(_, cost)| cost) })
}

/// Runs the baseline that the words name. Its fields must equal Antipode's.
pub fn run(words: &[&str]) -> Value {
    let discs = || words[1].parse().expect("a number of discs");
    match words[0] {
        "hanoi-bitmap" => hanoi_bitmap(discs()),
        "hanoi-pathfinding" => hanoi_pathfinding(discs()),
        "tiles-bitmap" => tiles_bitmap(),
        "tiles-pathfinding" => tiles_pathfinding(words[1], words[2]),
        "greedy-comparison" => greedy_comparison(discs()),
        other => panic!("there is no baseline called {other}"),
    }
}
