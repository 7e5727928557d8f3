//! Nearly uniform elements of a group, by product replacement with an accumulator.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::permutation::Permutation;
use crate::repeatable::seeded;

const LEAST_SLOTS: usize = 10;
const STEPS_PER_SLOT: usize = 12;

pub(crate) struct RandomElements {
    slots: Vec<Permutation>,
    product: Permutation,
    rng: ChaCha8Rng,
}

impl RandomElements {
    pub(crate) fn new(points: usize, generators: &[Permutation]) -> Self {
        let product = Permutation::identity(points);
        let repeated = generators.iter().chain([&product]).cycle();
        let slots = Vec::from_iter(repeated.take(LEAST_SLOTS.max(generators.len())).cloned());
        let (steps, mut this) =
            (STEPS_PER_SLOT * slots.len(), RandomElements { slots, product, rng: seeded(0) });
        (0..steps).for_each(|_| this.stir());
        this
    }

    fn stir(&mut self) {
        let count = self.slots.len();
        let one = self.rng.random_range(0..count);
        let other = (one + self.rng.random_range(1..count)) % count;
        let [first, second] = if self.rng.random() { [one, other] } else { [other, one] };
        self.slots[one] = self.slots[first].then(&self.slots[second]);
        self.product = self.product.then(&self.slots[one]);
    }

    pub(crate) fn draw(&mut self) -> Permutation {
        self.stir();
        self.stir();
        self.product.clone()
    }
}
