//! The one general form of a permutation.
//!
//! Only inner loops keep other forms, each for a reason that it gives: a cube in one vector, or
//! tables over millions of values.

use std::ops::{Deref, DerefMut};

use antipode_search::deepening::MoveOrder;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

/// A rearrangement of up to 65,536 points: point `i` receives what point `self[i]` held.
///
/// It can be read and edited as a slice. Its methods may panic if an edit has repeated a point.
// Cached tables are named by a hash of their moves, so this must hash as its `Vec` does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permutation(Vec<u16>);

impl Permutation {
    /// The one that moves nothing.
    pub fn identity(points: usize) -> Self {
        (0..points).map(|point| point as u16).collect()
    }

    /// The one that makes each of the `moves`, given as from and to, and leaves the rest alone.
    pub fn from_moves(points: usize, moves: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut permutation = Self::identity(points);
        moves.into_iter().for_each(|(from, to)| permutation[to] = from as u16);
        permutation
    }

    /// The one that sends what is at each point of some disjoint cycles to the next.
    pub fn from_cycles(points: usize, cycles: &[Vec<usize>]) -> Self {
        let moves = cycles.iter().flat_map(|cycle| cycle.iter().zip(cycle.iter().cycle().skip(1)));
        Self::from_moves(points, moves.map(|(&from, &to)| (from, to)))
    }

    /// The one that sends what is at each of some `places` to its `image`, which is among them.
    pub fn of_places<T: Copy + PartialEq>(places: &[T], image: impl Fn(T) -> T) -> Self {
        let number = |place: T| places.iter().position(|&other| other == place);
        let targets = places.iter().map(|&place| number(image(place)).expect("it is a place"));
        Self::from_moves(places.len(), targets.enumerate())
    }

    /// The one with these sources.
    pub fn from_bytes(sources: &[u8]) -> Self {
        sources.iter().map(|&source| source.into()).collect()
    }

    /// Its sources, if there are at most 256.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.iter().map(|&source| source as u8).collect()
    }

    /// `values` rearranged.
    pub fn apply<T: Copy>(&self, values: &[T]) -> Vec<T> {
        gathered(values, &self.0)
    }

    /// The same, written to `image`.
    #[inline(always)]
    pub fn apply_into<T: Copy>(&self, values: &[T], image: &mut [T]) {
        for (value, &source) in image.iter_mut().zip(&self.0) {
            *value = values[usize::from(source)];
        }
    }

    /// This one followed by `next`.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        Permutation(next.apply(self))
    }

    /// The one that undoes it.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self::from_moves(self.len(), self.links())
    }

    /// What it looks like once `symmetry` has rearranged the points.
    #[must_use]
    pub fn conjugate(&self, symmetry: &Self) -> Self {
        symmetry.inverse().then(self).then(symmetry)
    }

    /// This one so many times, or its inverse.
    #[must_use]
    pub fn power(&self, exponent: i64) -> Self {
        match exponent {
            0 => Self::identity(self.len()),
            1 => self.clone(),
            -1 => self.inverse(),
            _ if exponent % 2 == 0 => self.then(self).power(exponent / 2),
            _ => self.power(exponent.signum()).then(&self.power(exponent - exponent.signum())),
        }
    }

    /// Each point with its source.
    pub fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        self.iter().map(|&source| source.into()).enumerate()
    }

    /// The length of each cycle, the shortest first.
    pub(crate) fn cycle_lengths(&self) -> Vec<u64> {
        let mut lengths = vec![0; self.len()];
        classes(self.len(), self.links()).into_iter().for_each(|cycle| lengths[cycle] += 1);
        lengths.retain(|&length| length > 0);
        lengths.sort_unstable();
        lengths
    }

    /// The least power that leaves these values as they are.
    pub fn period<T: Copy + PartialEq>(&self, values: &[T]) -> BigUint {
        let (mut period, mut is_seen) = (BigUint::from(1_u8), vec![false; self.len()]);
        for first in 0..self.len() {
            let points = std::iter::successors(Some(first), |&point| Some(self[point].into()));
            let points = points.take_while(|&point| !std::mem::replace(&mut is_seen[point], true));
            let cycle = Vec::from_iter(points.map(|point| values[point]));
            let repeats =
                |&own: &usize| cycle.len() % own == 0 && cycle[own..] == cycle[..cycle.len() - own];
            if let Some(own) = (1..=cycle.len()).find(repeats) {
                let rest = usize::try_from(&period % own).expect("it is less");
                period *= (1..=own).find(|factor| rest * factor % own == 0).unwrap_or(own);
            }
        }
        period
    }

    /// The least power that changes nothing, or `None` from 2^31 on.
    pub fn order(&self) -> Option<i64> {
        self.cycle_lengths().into_iter().try_fold(1, |order: i64, length| {
            let mut multiples = (1..).map(|factor| factor * order);
            multiples.find(|multiple| multiple % length as i64 == 0).filter(|&lcm| lcm < 1 << 31)
        })
    }
}

impl FromIterator<u16> for Permutation {
    fn from_iter<Sources: IntoIterator<Item = u16>>(sources: Sources) -> Self {
        Permutation(sources.into_iter().collect())
    }
}

impl Deref for Permutation {
    type Target = [u16];

    #[inline]
    fn deref(&self) -> &[u16] {
        &self.0
    }
}

impl DerefMut for Permutation {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u16] {
        &mut self.0
    }
}

/// The entry of `values` at each of the `indices`.
pub fn gathered<T: Copy, Index: Copy + Into<usize>>(values: &[T], indices: &[Index]) -> Vec<T> {
    indices.iter().map(|&index| values[index.into()]).collect()
}

/// A stable sort for code that is not hot. Each closure given to the standard one compiles it anew.
pub fn sort_by_key<T>(items: &mut Vec<T>, key: impl Fn(&T) -> [usize; 2]) {
    fn order(keys: Vec<[usize; 2]>) -> Vec<usize> {
        let mut numbered: Vec<_> = keys.into_iter().zip(0..).collect();
        numbered.sort_unstable();
        numbered.into_iter().map(|(_, number)| number).collect()
    }
    let order = order(items.iter().map(key).collect());
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|number| unsorted[number].take()));
}

/// Whether sorting a few distinct values takes an odd number of swaps.
pub fn is_odd<T: Ord>(values: &[T]) -> bool {
    let inversions = |i: usize| values[..i].iter().filter(|&earlier| *earlier > values[i]).count();
    (0..values.len()).map(inversions).sum::<usize>() % 2 == 1
}

/// Which moves on so many points may follow which. `is_free` says that all are always legal.
pub fn move_order(points: usize, moves: &[Permutation], is_free: bool) -> MoveOrder {
    let unmoved = Permutation::identity(points);
    MoveOrder::new(&unmoved, moves, Permutation::then, Permutation::inverse, is_free)
}

/// Numbers the classes that the `links` between `count` items make, in order of first member.
pub fn classes(count: usize, links: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut sets = UnionFind::<usize>::new(count);
    links.for_each(|(a, b)| _ = sets.union(a, b));
    let (mut numbers, mut next) = (vec![None; count], 0..);
    let number = |root: usize| *numbers[root].get_or_insert_with(|| next.next().unwrap_or(count));
    sets.into_labeling().into_iter().map(number).collect()
}

/// The sets of points that stay together as the stickers of a piece do: whatever leaves one of them
/// in its place leaves them all. Each set is in order.
pub(crate) fn pieces(points: usize, moves: &[Permutation]) -> Vec<Vec<u16>> {
    // Whether the place of `leader` always tells that of `follower`.
    let tells = |leader: u16, follower: u16| {
        let (mut followers, mut pending) = (vec![None; points], vec![(leader, follower)]);
        while let Some((a, b)) = pending.pop() {
            match followers[usize::from(a)].replace(b) {
                Some(known) if known != b => return false,
                Some(_) => {}
                None => pending
                    .extend(moves.iter().map(|step| (step[usize::from(a)], step[usize::from(b)]))),
            }
        }
        true
    };
    let (mut pieces, mut is_taken) = (Vec::new(), vec![false; points]);
    while let Some(first) = is_taken.iter().position(|is_taken| !is_taken) {
        let is_joined = |&point: &u16| tells(first as u16, point) && tells(point, first as u16);
        let mut pending = vec![Vec::from_iter((first as u16..points as u16).filter(is_joined))];
        while let Some(mut piece) = pending.pop() {
            if !is_taken[usize::from(piece[0])] {
                piece.iter().for_each(|&point| is_taken[usize::from(point)] = true);
                pending.extend(moves.iter().map(|step| gathered(step, &piece)));
                piece.sort_unstable();
                pieces.push(piece);
            }
        }
    }
    pieces.sort_unstable();
    pieces
}

/// The base-ten logarithm of `n` factorial.
pub fn log10_factorial(n: usize) -> f64 {
    (2..=n).map(|k| (k as f64).log10()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_and_orders_agree_with_repeating() {
        let step = Permutation::from_cycles(10, &[vec![0, 1, 2, 3], vec![4, 5, 6, 7, 8, 9]]);
        assert_eq!(step.apply(b"abcdefghij"), b"dabcjefghi");
        assert_eq!(step.order(), Some(12));
        let mut product = Permutation::identity(10);
        for exponent in 0..30 {
            assert_eq!(step.power(exponent), product);
            assert_eq!(step.power(-exponent), product.inverse());
            product = product.then(&step);
        }
        assert_eq!(step.power(i64::MIN), step.power(i64::MIN % 12));
    }

    #[test]
    fn it_names_a_cached_table_as_its_sources_do() {
        let moves = [Permutation::from_bytes(&[2, 0, 1])].to_vec();
        assert_eq!(crate::fingerprint(moves), crate::fingerprint(vec![vec![2_u16, 0, 1]]));
    }
}
