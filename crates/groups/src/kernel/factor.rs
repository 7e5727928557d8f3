//! The rows or the columns of the start's block: the values that they take, and a table for each
//! distinct way that a transition permutes them.

use antipode_search::{Budget, Stop};
use rayon::prelude::*;

use super::description::{Description, MAX_SLOTS};
use super::split::Split;
use super::symmetry::Symmetry;
use crate::interner::{Interner, number_of};
use crate::permutation::gathered;

pub(super) struct Factor {
    pub(super) projection: Vec<u8>,
    /// The slots in which this factor's projection shows more than the outer one.
    pub(super) slots: Vec<u8>,
    /// For each of those, whether it is seen through the outer value's route. Twists that need
    /// nothing of the outer value are seen where they are, so they have one table for each move.
    pub(super) is_routed: Vec<bool>,
    /// The index in `slots` of each slot that is there.
    places: [u8; MAX_SLOTS],
    /// How each symmetry renames the classes, as an index into `renamings`.
    renaming_of: Vec<u16>,
    renamings: Vec<Vec<u8>>,
    /// Each a gather on `slots`, followed by the two bytes of a renaming's index.
    actions: Interner,
    start: Vec<u8>,
}

/// A factor's values in increasing order, and where each action sends each.
pub(super) struct FactorTables {
    pub(super) values: Interner,
    pub(super) start: usize,
    /// One after another, in the order of the actions.
    pub(super) images: Vec<u16>,
}

impl Factor {
    pub(super) fn new(description: &Description, split: &Split, side: usize) -> Self {
        let (start, projection) = (&description.start, [&split.rows, &split.columns][side]);
        let varies = |label: usize| {
            let is_twin = |other: usize| split.outer[other] == split.outer[label];
            (0..projection.len())
                .any(|other| is_twin(other) && projection[other] != projection[label])
        };
        let slots: Vec<u8> =
            (0..start.len()).filter(|&slot| varies(start[slot].into())).map(|s| s as u8).collect();
        let mut places = [0; MAX_SLOTS];
        slots.iter().enumerate().for_each(|(place, &slot)| places[usize::from(slot)] = place as u8);
        let mut renamings = Vec::new();
        let index_of = |symmetry: &Symmetry| {
            let renaming = symmetry.on_classes(projection).expect("the split kept it");
            number_of(&mut renamings, renaming) as u16
        };
        let orbit = |slot: u8| description.labels[usize::from(start[usize::from(slot)])].orbit;
        let is_routed = |&slot: &u8| !split.detached[side][orbit(slot)];
        Factor {
            is_routed: slots.iter().map(is_routed).collect(),
            renaming_of: split.symmetries.iter().map(index_of).collect(),
            renamings,
            actions: Interner::new(slots.len() + 2),
            start: gathered(projection, &gathered(start, &slots)),
            projection: projection.to_vec(),
            places,
            slots,
        }
    }

    pub(super) fn memory(&self) -> u64 {
        self.actions.memory()
    }

    /// The number of the action that rearranges the routed slots by `lap`, which must keep the
    /// start's outer value, and the others by `step`, and renames the labels as `symmetry` does.
    pub(super) fn action(&mut self, [step, lap]: &[[u8; MAX_SLOTS]; 2], symmetry: usize) -> u32 {
        let mut action = [0; MAX_SLOTS + 2];
        for ((place, &slot), &is_routed) in action.iter_mut().zip(&self.slots).zip(&self.is_routed)
        {
            let gather = if is_routed { lap } else { step };
            *place = self.places[usize::from(gather[usize::from(slot)])];
        }
        action[self.slots.len()..][..2].copy_from_slice(&self.renaming_of[symmetry].to_le_bytes());
        self.actions.intern(&action[..self.slots.len() + 2]) as u32
    }

    #[inline]
    fn apply(&self, action: usize, value: &[u8], image: &mut [u8]) {
        let (gather, index) = self.actions.get(action).split_at(self.slots.len());
        let renaming = &self.renamings[usize::from(u16::from_le_bytes([index[0], index[1]]))];
        for (image, &place) in image.iter_mut().zip(gather) {
            *image = renaming[usize::from(value[usize::from(place)])];
        }
    }

    /// What the start reaches under some of the actions, in increasing order.
    fn orbit(&self, actions: &[usize]) -> Interner {
        let mut found = Interner::new(self.slots.len());
        found.intern(&self.start);
        let (mut next, mut image) = (0, self.start.clone());
        while next < found.len() {
            for &action in actions {
                self.apply(action, found.get(next), &mut image);
                found.intern(&image);
            }
            next += 1;
        }
        let mut sorted: Vec<_> = (0..found.len()).map(|id| found.get(id)).collect();
        sorted.sort_unstable();
        let mut values = Interner::new(self.slots.len());
        sorted.into_iter().for_each(|value| _ = values.intern(value));
        values
    }

    /// A lower bound on the number of values, from the latest actions.
    pub(super) fn values_so_far(&self) -> usize {
        self.orbit(&(0..self.actions.len()).rev().take(16).collect::<Vec<_>>()).len()
    }

    fn tabulate(&self, budget: &Budget) -> Result<FactorTables, Stop> {
        // A few actions generate the whole orbit. One that leads out of it joins them.
        let mut generating = Vec::new();
        loop {
            let values = self.orbit(&generating);
            let entries = values.len() * self.actions.len();
            budget.check_memory(2 * entries as u64)?;
            let mut images = vec![0; entries];
            let tables = images.par_chunks_mut(values.len()).enumerate();
            let escape = tables.find_map_any(|(action, table)| {
                let mut image = self.start.clone();
                for (value, entry) in table.iter_mut().enumerate() {
                    self.apply(action, values.get(value), &mut image);
                    let Some(found) = values.find(&image) else { return Some(Ok(action)) };
                    *entry = found as u16;
                }
                budget.check().err().map(Err)
            });
            match escape {
                Some(action) => generating.push(action?),
                None => {
                    let start = values.find(&self.start).expect("an orbit holds its start");
                    return Ok(FactorTables { values, start, images });
                }
            }
        }
    }
}

/// The tables of the rows and of the columns.
pub(super) fn tabulate(factors: &[Factor; 2], budget: &Budget) -> Result<[FactorTables; 2], Stop> {
    let rows = factors[0].tabulate(budget)?;
    let columns = factors[1].tabulate(&budget.less(2 * rows.images.len() as u64))?;
    Ok([rows, columns])
}
