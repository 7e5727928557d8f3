//! Solving the centres of a cube orbit by orbit.
//!
//! Each orbit takes the 3-cycle that puts the most stickers right, until it is solved. One that
//! gains a sticker always exists, so there are at most 24 rounds. The orbits that want the same
//! family in a round share its set-up turns, and in bulk also its commutators, by [`grouping`].

use antipode_puzzles::groups::sort_by_key;
use antipode_search::{Budget, Stop};

use super::family::{CommutatorFamilies, StickerIndex};
use crate::grouping;
use crate::grouping::{Cell, Rectangle};
use crate::slices::Word;

/// The colours of an orbit. Slot `s` lies on face `s / 4`.
type Colours = [u8; 24];

/// A family's number of set-up turns, and its own number.
type Choice = (u8, u16);

struct Slots {
    roles: Vec<StickerIndex>,
    /// For three slots, the family that cycles them with the fewest set-up turns.
    cycles: Vec<[Option<Choice>; 24]>,
}

impl Slots {
    fn new(families: &CommutatorFamilies) -> Self {
        let clockwise = &families.all[..families.all.len() / 2];
        // No rotation fixes the cell (1, 2), so it tells the 24 slots apart.
        let key = |role: &StickerIndex| role.index(1, 2);
        let mut roles: Vec<StickerIndex> =
            clockwise.iter().flat_map(|family| family.roles).collect();
        sort_by_key(&mut roles, |role| [key(role), 0]);
        roles.dedup_by_key(|role| key(role));
        // Rows of a larger array would be written out in full, and take a minute to compile.
        let mut cycles = vec![[None; 24]; 24 * 24];
        for (family, number) in clockwise.iter().zip(0..) {
            let [p, q, r] = family.roles.map(|role| roles.partition_point(|r| key(r) < key(&role)));
            let entry = (family.set_up.len() as u8, number);
            for [p, q, r] in [[p, q, r], [q, r, p], [r, p, q]] {
                let known: &mut Option<Choice> = &mut cycles[24 * p + q][r];
                *known = Some(known.map_or(entry, |known| known.min(entry)));
            }
        }
        Slots { roles, cycles }
    }

    /// Makes the best cycle and returns its family, unless the orbit is solved.
    fn advance(&self, colours: &mut Colours) -> Option<usize> {
        let fits = |from: usize, to: usize| i32::from(usize::from(colours[from]) == to / 4);
        let mut best = (0, None);
        for p in (0..24).filter(|&p| fits(p, p) == 0) {
            for q in (0..4).map(|i| 4 * usize::from(colours[p]) + i) {
                for (r, cycle) in self.cycles[24 * p + q].iter().enumerate() {
                    let Some((set_up, family)) = *cycle else { continue };
                    let gain = 1 + fits(q, r) + fits(r, p) - fits(q, q) - fits(r, r);
                    let merit = 4 * gain - i32::from(set_up);
                    if merit > best.0 {
                        best = (merit, Some((family, [p, q, r])));
                    }
                }
            }
        }
        let (family, [p, q, r]) = best.1?;
        (colours[q], colours[r], colours[p]) = (colours[p], colours[q], colours[r]);
        Some(family.into())
    }
}

pub(super) fn solve(
    families: &CommutatorFamilies,
    colours: &[u8],
    in_bulk: bool,
    word: &mut Word,
    budget: &Budget,
) -> Result<(), Stop> {
    let slots = Slots::new(families);
    let read = |(a, b)| ((a, b), std::array::from_fn(|s| colours[slots.roles[s].index(a, b)]));
    let mut orbits: Vec<(Cell, Colours)> = families.cube.quadrant().map(read).collect();
    let total = orbits.len() as u64;
    while !orbits.is_empty() {
        let mut wanted = vec![Vec::new(); families.all.len() / 2];
        let mut unsolved = Vec::new();
        for batch in orbits.chunks_mut(1024) {
            budget.check()?;
            for (cell, colours) in batch {
                if let Some(family) = slots.advance(colours) {
                    wanted[family].push(*cell);
                    unsolved.push((*cell, *colours));
                }
            }
        }
        orbits = unsolved;
        budget.report(total - orbits.len() as u64, Some(total), "orbits of centres", None);
        for (family, cells) in families.all.iter().zip(wanted).filter(|pair| !pair.1.is_empty()) {
            budget.check()?;
            let start = word.len();
            if in_bulk {
                grouping::cover(&cells, families.cube.size, 2, |r| family.write(r, word));
            } else {
                cells.into_iter().for_each(|cell| family.write(&Rectangle::single(cell), word));
            }
            family.enclose(start, word);
        }
    }
    Ok(())
}
