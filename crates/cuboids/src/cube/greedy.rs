//! Solving most of the centres of a cube by large rectangles, found greedily.
//!
//! For one family, each cell (a, b) has a gain: the change in the number of stickers that are
//! right. Gains add over a rectangle, while its cost is only its sides. Starting from one line,
//! the search takes the best crossing lines for the lines, and the best lines for those, in turn.
//! It makes the rectangles whose gain per move reaches a threshold, which falls as they run out.

use antipode_puzzles::groups::seeded;
use antipode_search::{Budget, Stop};
use rand::seq::SliceRandom;

use super::family::{CommutatorFamilies, CommutatorFamily};
use crate::grouping::Rectangle;
use crate::slices::Word;

/// Below this gain per move, solving orbit by orbit does as well.
const LAST_THRESHOLD: f64 = 0.2;
const COOLING: f64 = 0.97;
/// The threshold falls when this many families put under a hundredth of the wrong stickers right.
const FAMILIES_PER_STEP: usize = 8;
const MAX_ALTERNATIONS: usize = 8;

struct Gains {
    size: usize,
    /// The gain of each cell by lines, and again by crossing lines; zero on the rim and diagonal.
    tables: [Vec<i8>; 2],
    /// What each colour gains by leaving each role.
    by_colour: [[i8; 8]; 3],
    sums: Vec<i16>,
}

impl Gains {
    fn load(&mut self, family: &CommutatorFamily, colours: &[u8]) {
        self.by_colour = [0, 1, 2].map(|role| {
            let [from, to] = [role, (role + 1) % 3].map(|r| usize::from(family.roles[r].face));
            std::array::from_fn(|colour| i8::from(colour == to) - i8::from(colour == from))
        });
        // Tiles keep the reads and writes that go down a column in the cache.
        let tiles = |size: usize| (1..size - 1).step_by(16).map(move |i| i..(i + 16).min(size - 1));
        for rows in tiles(self.size) {
            for columns in tiles(self.size) {
                for a in rows.clone() {
                    columns.clone().for_each(|b| self.refresh(family, colours, a, b));
                }
            }
        }
    }

    #[inline]
    fn refresh(&mut self, family: &CommutatorFamily, colours: &[u8], a: usize, b: usize) {
        let part =
            |r: usize| self.by_colour[r][usize::from(colours[family.roles[r].index(a, b)] & 7)];
        let gain = if a == b { 0 } else { part(0) + part(1) + part(2) };
        self.tables[0][a * self.size + b] = gain;
        self.tables[1][b * self.size + a] = gain;
    }

    /// Chooses the other side of a rectangle for the best gain per move, and returns the gain.
    fn best_side(&mut self, table: usize, given: &[usize], chosen: &mut Vec<usize>) -> usize {
        self.sums.fill(0);
        for &line in given {
            let gains = &self.tables[table][line * self.size..][..self.size];
            self.sums.iter_mut().zip(gains).for_each(|(sum, &gain)| *sum += i16::from(gain));
        }
        given.iter().for_each(|&line| self.sums[line] = 0);
        let top = self.sums.iter().copied().max().unwrap_or(0);
        // A line is worth taking if it beats the ratio so far, so only the highest sums are counted.
        let (mut gain, mut cost, mut least) = (0, 2 * given.len() + 4, top + 1);
        while least > 1 && (least as usize - 1) * cost > 2 * gain {
            least -= 1;
            let count =
                usize::from(self.sums.iter().map(|&sum| u16::from(sum == least)).sum::<u16>());
            gain += count * least as usize;
            cost += 2 * count;
        }
        chosen.clear();
        for (block, sums) in self.sums.chunks(16).enumerate() {
            if sums.iter().fold(false, |any, &sum| any | (sum >= least)) {
                let taken = (0..sums.len()).filter(|&i| sums[i] >= least);
                chosen.extend(taken.map(|i| 16 * block + i));
            }
        }
        gain
    }

    /// Grows a rectangle from one line, and returns its gain and its gain per move.
    fn grow(&mut self, seed: usize, rectangle: &mut Rectangle) -> (usize, f64) {
        let Rectangle { lines, crossing } = rectangle;
        lines.clear();
        lines.push(seed);
        let mut best = (0, 0.0);
        for _ in 0..MAX_ALTERNATIONS {
            self.best_side(0, lines, crossing);
            let gain = self.best_side(1, crossing, lines);
            let ratio = gain as f64 / (2 * (lines.len() + crossing.len()) + 4) as f64;
            if ratio <= std::mem::replace(&mut best, (gain, ratio)).1 {
                break;
            }
        }
        best
    }

    fn apply(&mut self, family: &CommutatorFamily, rectangle: &Rectangle, colours: &mut [u8]) {
        let last = self.size - 1;
        for &a in &rectangle.lines {
            for &b in &rectangle.crossing {
                let [p, q, r] = family.roles.map(|role| role.index(a, b));
                (colours[q], colours[r], colours[p]) = (colours[p], colours[q], colours[r]);
                for (a, b) in [(a, b), (b, last - a), (last - a, last - b), (last - b, a)] {
                    self.refresh(family, colours, a, b);
                }
            }
        }
    }
}

/// Writes commutators that put most centres right, and makes them on `colours`. What has been
/// written when the budget ends is whole.
pub(super) fn improve(
    families: &CommutatorFamilies,
    colours: &mut [u8],
    word: &mut Word,
    budget: &Budget,
) -> Result<(), Stop> {
    let size = families.cube.size;
    let tables = [0, 1].map(|_| vec![0; size * size]);
    let mut gains = Gains { size, tables, by_colour: [[0; 8]; 3], sums: vec![0; size] };
    let is_centre =
        |i: usize| [i / size % size, i % size].iter().all(|l| (1..size - 1).contains(l));
    let is_wrong = |i: &usize| is_centre(*i) && usize::from(colours[*i]) != i / (size * size);
    let total = (0..colours.len()).filter(is_wrong).count();

    let mut random = seeded(0);
    let mut order: Vec<&CommutatorFamily> = families.all.iter().collect();
    order.shuffle(&mut random);
    let mut order = order.into_iter().cycle();
    let mut seeds: Vec<usize> = (1..size - 1).collect();
    let (mut wrong, mut threshold) = (total, 0.3 * f64::from(size.ilog2()));
    let (patience, mut rectangle) = ((size / 4).max(24).min(size - 2), Rectangle::default());
    while wrong > 0 && threshold > LAST_THRESHOLD {
        let wrong_before = wrong;
        for family in order.by_ref().take(FAMILIES_PER_STEP) {
            budget.report((total - wrong) as u64, Some(total as u64), "centres", None);
            gains.load(family, colours);
            seeds.shuffle(&mut random);
            let (start, mut failures) = (word.len(), 0);
            for &seed in seeds.iter().cycle() {
                let (gain, ratio) = gains.grow(seed, &mut rectangle);
                if ratio >= threshold && budget.check().is_ok() {
                    gains.apply(family, &rectangle, colours);
                    family.write(&rectangle, word);
                    (wrong, failures) = (wrong - gain, 0);
                } else if failures == patience {
                    break;
                } else {
                    failures += 1;
                }
            }
            family.enclose(start, word);
            budget.check()?;
        }
        if 100 * (wrong_before - wrong) < wrong_before {
            threshold *= COOLING;
        }
    }
    Ok(())
}
