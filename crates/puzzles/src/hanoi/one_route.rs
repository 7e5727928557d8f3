//! Lengths on three pegs under the adjacent, cyclic and star rules.
//!
//! No shortest solution brings its largest moving disc back to a peg, and these rules leave that
//! disc one route. Each of its hops needs the smaller discs in a tower on the third peg. So a
//! length is a sum of single moves and of distances between towers, which have a recurrence.

use num_bigint::BigUint;

use super::puzzle::Hanoi;

/// The single moves of a solution, and for each size the towers that it moves, as from and to.
struct Terms<'a> {
    hanoi: &'a Hanoi,
    moves: u64,
    towers: Vec<Vec<[u8; 2]>>,
}

impl Hanoi {
    /// The peg to which a disc goes first on its way.
    pub(super) fn next_peg(&self, from: u8, to: u8) -> u8 {
        if self.allows(from, to) { to } else { 3 - from - to }
    }

    /// Where the smaller discs must be for each hop of a disc.
    fn stands(&self, from: u8, to: u8) -> Vec<u8> {
        if self.allows(from, to) { vec![3 - from - to] } else { vec![to, from] }
    }

    /// The positions have their smallest disc first.
    pub(super) fn one_route_length(&self, start: &[u8], goal: &[u8]) -> BigUint {
        let Some(largest) = start.iter().zip(goal).rposition(|(a, b)| a != b) else {
            return BigUint::ZERO;
        };
        let mut terms = Terms { hanoi: self, moves: 0, towers: vec![Vec::new(); largest + 1] };
        let [mut gathered, mut spread] = terms.carry(largest, start[largest], goal[largest]);
        for disc in (0..largest).rev() {
            if start[disc] != gathered {
                let [first, last] = terms.carry(disc, start[disc], gathered);
                terms.towers[disc].push([last, gathered]);
                gathered = first;
            }
            if goal[disc] != spread {
                let [first, last] = terms.carry(disc, spread, goal[disc]);
                terms.towers[disc].push([spread, first]);
                spread = last;
            }
        }
        // The moves between any two towers of the current size, at `3 * from + to`.
        let (mut length, mut between) = (BigUint::from(terms.moves), vec![BigUint::ZERO; 9]);
        for towers in terms.towers {
            let moves = |[from, to]: [u8; 2]| &between[usize::from(3 * from + to)];
            length += towers.into_iter().map(moves).sum::<BigUint>();
            let larger = |pair: u8| match [pair / 3, pair % 3] {
                [from, to] if from == to => BigUint::ZERO,
                [from, to] => {
                    let pegs = [vec![from], self.stands(from, to), vec![to]].concat();
                    pegs.array_windows().copied().map(moves).sum::<BigUint>() + (pegs.len() - 2)
                }
            };
            between = (0..9).map(larger).collect();
        }
        length
    }
}

impl Terms<'_> {
    /// Counts the hops of a disc, and returns where the smaller ones are for the first and the last.
    fn carry(&mut self, disc: usize, from: u8, to: u8) -> [u8; 2] {
        let stands = self.hanoi.stands(from, to);
        self.moves += stands.len() as u64;
        self.towers[disc].extend(stands.array_windows::<2>());
        [stands[0], stands[stands.len() - 1]]
    }
}
