//! Gives each different Python object a number. Most of the time goes on cache misses, so a look-up
//! comes in steps, each of which can be taken for several objects before the next.

use std::hint::black_box;

use pyo3::prelude::*;

/// An object, its [`scattered`] hash and its number.
type Slot = Option<(Py<PyAny>, u32, u32)>;

pub(crate) struct Numbers {
    /// At most half are taken, and an object lies at the first free one from its hash on.
    slots: Vec<Slot>,
    objects: Vec<Py<PyAny>>,
}

/// Small integers hash to themselves. Runs of four stay together, in one line of the cache.
pub(crate) fn scattered(hash: isize) -> u32 {
    let run = (hash as u64 >> 2).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (((run ^ run >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32) << 2 | hash as u32 & 3
}

fn empty(slots: usize) -> Vec<Slot> {
    std::iter::repeat_with(|| None).take(slots).collect()
}

impl Default for Numbers {
    fn default() -> Self {
        Numbers { slots: empty(64), objects: Vec::new() }
    }
}

impl Numbers {
    pub(crate) fn len(&self) -> u32 {
        self.objects.len() as u32
    }

    pub(crate) fn object<'py>(&self, py: Python<'py>, number: u32) -> Bound<'py, PyAny> {
        self.objects[number as usize].bind(py).clone()
    }

    fn home(&self, hash: u32) -> usize {
        hash as usize & (self.slots.len() - 1)
    }

    /// Starts to load the slots of these hashes, and then the objects there.
    pub(crate) fn foresee(&self, py: Python<'_>, hashes: impl Iterator<Item = u32> + Clone) {
        let slots = hashes.map(|hash| &self.slots[self.home(hash)]);
        black_box(slots.clone().filter(|slot| slot.is_some()).count());
        black_box(
            slots.flatten().fold(0, |sum, slot| sum ^ slot.0.bind(py).get_type_ptr() as usize),
        );
    }

    pub(crate) fn number(&mut self, object: &Bound<'_, PyAny>, hash: u32) -> PyResult<u32> {
        let mut at = self.home(hash);
        while let Some((known, own, number)) = &self.slots[at] {
            if *own == hash && (known.is(object) || known.bind(object.py()).eq(object)?) {
                return Ok(*number);
            }
            at = self.home(at as u32 + 1);
        }
        self.slots[at] = Some((object.clone().unbind(), hash, self.len()));
        self.objects.push(object.clone().unbind());
        if 2 * self.objects.len() > self.slots.len() {
            let larger = empty(2 * self.slots.len());
            for slot in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
                let mut at = self.home(slot.1);
                while self.slots[at].is_some() {
                    at = self.home(at as u32 + 1);
                }
                self.slots[at] = Some(slot);
            }
        }
        Ok(self.len() - 1)
    }
}
