//! Which moves may follow which, so that a search skips sequences that another one stands for.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashMap;

/// With more moves, their pairs are not compared; only undoing is ruled out.
const MAX_PAIRED_MOVES: usize = 256;
/// Higher powers of a move are not looked at.
const MAX_LISTED_ORDER: usize = 2048;
/// With more transitions, only the last move is remembered.
const MAX_TRANSITIONS: usize = 1 << 18;

/// An automaton over moves. Of the sequences with one effect it accepts at least the first of the
/// shortest. It rejects two moves that make none or one, all but one of the pairs with the same
/// effect (also across moves that commute), and more than half a turn of one repeated move.
pub struct MoveOrder {
    /// For each state, the moves that may follow and the states that they lead to.
    following: Vec<Vec<(u16, u32)>>,
    equivalents: HashMap<[u16; 2], Vec<[u16; 2]>>,
    relations: Relations,
}

/// What is known of single moves and of pairs.
struct Relations {
    /// `needless[a][b]`: an earlier sequence does what `a b` does.
    needless: Vec<Vec<bool>>,
    commutes: Vec<Vec<bool>>,
    longest_runs: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    barred: Vec<bool>,
    /// The move that was just made, and how many times in a row, while it may be made again.
    run: Option<(usize, usize)>,
}

impl MoveOrder {
    /// The state before any move.
    pub const START: u32 = 0;

    /// Works out the order for up to 65,536 distinct `moves` of a group, in which `then(a, b)` is
    /// `a` followed by `b`.
    ///
    /// Pass `is_free = false` if some states are forbidden: the state between two moves then
    /// matters, so pairs with the same effect are all kept.
    pub fn new<E: Clone + Eq + Hash>(
        identity: &E,
        moves: &[E],
        then: impl Fn(&E, &E) -> E,
        inverse: impl Fn(&E) -> E,
        is_free: bool,
    ) -> Self {
        let count = moves.len();
        let numbers: HashMap<&E, usize> = moves.iter().zip(0..).collect();
        let mut relations = Relations {
            needless: vec![vec![false; count]; count],
            commutes: vec![vec![false; count]; count],
            longest_runs: vec![usize::MAX; count],
        };
        // Classes of pairs, by the hash of their effect: the effects would take gigabytes on a big cube.
        let mut pairs: HashMap<u64, Vec<Vec<[u16; 2]>>> = HashMap::new();
        let effect = |[a, b]: [u16; 2]| then(&moves[usize::from(a)], &moves[usize::from(b)]);
        for (a, first) in moves.iter().enumerate() {
            let undo = numbers.get(&inverse(first));
            undo.iter().for_each(|&&b| relations.needless[a][b] = true);
            if count > MAX_PAIRED_MOVES {
                continue;
            }
            for (b, second) in moves.iter().enumerate() {
                let product = then(first, second);
                relations.commutes[a][b] = is_free && product == then(second, first);
                if product == *identity || numbers.contains_key(&product) {
                    relations.needless[a][b] = true;
                } else if is_free {
                    let classes = pairs.entry(numbers.hasher().hash_one(&product)).or_default();
                    let alike = classes.iter_mut().find(|alike| effect(alike[0]) == product);
                    relations.needless[a][b] = alike.is_some();
                    match alike {
                        Some(alike) => alike.push([a as u16, b as u16]),
                        None => classes.push(vec![[a as u16, b as u16]]),
                    }
                }
            }
            let powers = std::iter::successors(Some(first.clone()), |p| Some(then(p, first)));
            if let Some(below) = powers.take(64).position(|power| power == *identity) {
                let can_go_back = is_free && undo.is_some();
                relations.longest_runs[a] = if can_go_back { below.div_ceil(2) } else { below };
            }
        }
        let classes = pairs.values().flatten().filter(|alike| alike.len() > 1);
        // A ring through each class is enough to reach all of it.
        let next = |alike: &Vec<[u16; 2]>, i: usize| (alike[i], vec![alike[(i + 1) % alike.len()]]);
        let equivalents = classes.flat_map(|alike| (0..alike.len()).map(move |i| next(alike, i)));
        let following = relations.automaton().unwrap_or_else(|| relations.last_move_only());
        MoveOrder { following, equivalents: equivalents.collect(), relations }
    }

    /// The order for a list of every solution. It rejects only a move after a power of itself, unless
    /// there is no shorter way to that power, and all but one order of moves that commute.
    pub fn for_listing<E: Clone + Eq + Hash>(
        identity: &E,
        moves: &[E],
        then: impl Fn(&E, &E) -> E,
        is_free: bool,
    ) -> Self {
        let (count, numbers) =
            (moves.len(), HashMap::<&E, usize>::from_iter(moves.iter().zip(0..)));
        let (mut kin, mut longest_runs) = (Vec::from_iter(0..count), vec![usize::MAX; count]);
        for (a, step) in moves.iter().enumerate() {
            let powers = std::iter::successors(Some(step.clone()), |p| Some(then(p, step)));
            let powers = powers.take_while(|power| power != identity).take(MAX_LISTED_ORDER);
            let powers = Vec::from_iter(powers.map(|power| numbers.get(&power).copied()));
            for &b in powers.iter().flatten() {
                let (own, other) = (kin[a], kin[b]);
                if own != other {
                    kin.iter_mut().filter(|class| **class == other).for_each(|class| *class = own);
                }
            }
            longest_runs[a] = match powers.last() {
                _ if powers.len() == MAX_LISTED_ORDER => usize::MAX,
                Some(&Some(undo)) if is_free => (powers.len() + usize::from(a <= undo)) / 2,
                _ => powers.len(),
            };
        }
        let (mut needless, mut commutes) =
            (vec![vec![false; count]; count], vec![vec![false; count]; count]);
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            let product = then(&moves[a], &moves[b]);
            commutes[a][b] = is_free && product == then(&moves[b], &moves[a]);
            let is_one = kin[a] == kin[b] && numbers.contains_key(&product);
            needless[a][b] = is_one || product == *identity || (commutes[a][b] && b < a);
        }
        let relations = Relations { needless, commutes, longest_runs };
        let following = relations.automaton().unwrap_or_else(|| relations.last_move_only());
        MoveOrder { following, equivalents: HashMap::new(), relations }
    }

    /// Whether it accepts a sequence. With very many moves, its states reject less than this does.
    pub fn accepts(&self, path: &[u16]) -> bool {
        let start = State { barred: vec![false; self.relations.needless.len()], run: None };
        let after = |state: State, &step: &u16| {
            (!state.barred[usize::from(step)]).then(|| self.relations.after(&state, step.into()))
        };
        path.iter().try_fold(start, after).is_some()
    }

    /// The number of states, which are numbered from zero.
    pub fn states(&self) -> u32 {
        self.following.len() as u32
    }

    /// The moves that may be made in a state, each with the state after it.
    #[inline]
    pub fn following(&self, state: u32) -> &[(u16, u32)] {
        &self.following[state as usize]
    }

    /// For [`Tree::equivalents`](super::Tree::equivalents).
    pub fn equivalents(&self, pair: [u16; 2]) -> &[[u16; 2]] {
        self.equivalents.get(&pair).map_or(&[], Vec::as_slice)
    }
}

impl Relations {
    fn after(&self, state: &State, step: usize) -> State {
        let is_barred = |next: usize| {
            self.needless[step][next] || (self.commutes[step][next] && state.barred[next])
        };
        let mut barred: Vec<bool> = (0..state.barred.len()).map(is_barred).collect();
        let length = state.run.filter(|run| run.0 == step).map_or(1, |run| run.1 + 1);
        barred[step] |= length >= self.longest_runs[step];
        let is_counted = !barred[step] && self.longest_runs[step] < usize::MAX;
        State { barred, run: is_counted.then_some((step, length)) }
    }

    fn automaton(&self) -> Option<Vec<Vec<(u16, u32)>>> {
        let count = self.needless.len();
        let mut states = vec![State { barred: vec![false; count], run: None }];
        let mut numbers: HashMap<State, u32> =
            HashMap::from([(states[0].clone(), MoveOrder::START)]);
        let mut following = Vec::new();
        while let Some(state) = states.get(following.len()).cloned() {
            if states.len() * count > MAX_TRANSITIONS {
                return None;
            }
            let transition = |step: usize| {
                let number = numbers.entry(self.after(&state, step)).or_insert_with_key(|new| {
                    states.push(new.clone());
                    states.len() as u32 - 1
                });
                (step as u16, *number)
            };
            following
                .push((0..count).filter(|&step| !state.barred[step]).map(transition).collect());
        }
        Some(following)
    }

    fn last_move_only(&self) -> Vec<Vec<(u16, u32)>> {
        let allowed = |barred: &Vec<bool>| {
            let steps = (0..barred.len()).filter(|&step| !barred[step]);
            steps.map(|step| (step as u16, step as u32 + 1)).collect()
        };
        [&vec![false; self.needless.len()]].into_iter().chain(&self.needless).map(allowed).collect()
    }
}
