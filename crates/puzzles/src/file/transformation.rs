//! What a move does to the slots of all sets, which are numbered one set after another.

/// Slot `i` receives the piece of slot `sources[i]`, and adds `twists[i]` to its twist.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Transformation {
    pub(super) sources: Vec<u16>,
    pub(super) twists: Vec<u8>,
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// `moduli` is the number of twists at each slot.
impl Transformation {
    pub(super) fn identity(slots: usize) -> Self {
        Transformation { sources: crate::twisty::identity(slots), twists: vec![0; slots] }
    }

    pub(super) fn then(&self, next: &Self, moduli: &[u8]) -> Self {
        let twist = |((&source, &twist), &modulus): ((&u16, &u8), &u8)| {
            (self.twists[usize::from(source)] + twist) % modulus
        };
        Transformation {
            sources: crate::permutation::gathered(&self.sources, &next.sources),
            twists: next.sources.iter().zip(&next.twists).zip(moduli).map(twist).collect(),
        }
    }

    pub(super) fn inverse(&self, moduli: &[u8]) -> Self {
        let sources = crate::permutation::inverse(&self.sources);
        let twist = |(&source, &modulus): (&u16, &u8)| {
            (modulus - self.twists[usize::from(source)]) % modulus
        };
        Transformation { twists: sources.iter().zip(moduli).map(twist).collect(), sources }
    }

    pub(super) fn power(&self, power: i64, moduli: &[u8]) -> Self {
        let base = if power < 0 { self.inverse(moduli) } else { self.clone() };
        let bits = (0..64 - power.unsigned_abs().leading_zeros()).rev();
        bits.fold(Self::identity(moduli.len()), |product, bit| {
            let square = product.then(&product, moduli);
            if power.unsigned_abs() >> bit & 1 == 1 { square.then(&base, moduli) } else { square }
        })
    }

    /// The least power that changes nothing, or `None` past 2^31.
    pub(super) fn order(&self, moduli: &[u8]) -> Option<i64> {
        let (mut order, mut is_seen) = (1, vec![false; moduli.len()]);
        for (first, &modulus) in moduli.iter().enumerate() {
            let (mut slot, mut length, mut twist) = (first, 0, 0);
            while !std::mem::replace(&mut is_seen[slot], true) {
                (length, twist) = (length + 1, twist + u64::from(self.twists[slot]));
                slot = self.sources[slot].into();
            }
            let own = (length * u64::from(modulus) / gcd(twist, modulus.into())).max(1);
            order = Some(order / gcd(order, own) * own).filter(|&order| order < 1 << 31)?;
        }
        Some(order as i64)
    }
}
