//! 256-bit vectors. A kernel is written once against [`Vector`], and [`run`] gives it AVX2 or NEON
//! where the processor has them, and a portable twin elsewhere.
//!
//! Setting `ANTIPODE_PORTABLE` forces the twin.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;
mod vector;

use std::sync::LazyLock;

pub use bits::{count_bits, set_bits, transpose};
pub use vector::{Kernel, Vector};

static FORCE_PORTABLE: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("ANTIPODE_PORTABLE").is_some_and(|value| !value.is_empty()));

/// Runs `kernel` with the best vectors that this processor has.
#[inline]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(proof) = avx2::Available::detect().filter(|_| !*FORCE_PORTABLE) {
        return proof.run(kernel);
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    if !*FORCE_PORTABLE {
        return run_with::<neon::Neon, K>(kernel);
    }
    run_with::<portable::Portable, K>(kernel)
}

/// Kept out of line, so that a kernel is compiled once however many places run it.
#[inline(never)]
fn run_with<V: Vector, K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<V>()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[derive(Clone, Copy)]
    struct Everything([[u64; 4]; 64]);

    impl Kernel for Everything {
        type Output = ([[u64; 4]; 64], Vec<[u64; 4]>);

        fn run<V: Vector>(mut self) -> Self::Output {
            let (a, b) = (V::from_words(self.0[0]), V::from_words(self.0[1]));
            assert!(V::splat(0).is_zero());
            for bit in 0..256 {
                let mut words = [0; 4];
                words[bit / 64] = 1 << (bit % 64);
                assert!(!V::from_words(words).is_zero(), "bit {bit}");
            }
            V::prefetch(&self.0[0][0]);
            V::prefetch_all(self.0[1].iter());
            let mut others = vec![
                a.shuffle_bytes(b & V::splat(0x0f0f_0f0f_0f0f_0f0f)),
                V::load(self.0.as_flattened(), 3),
                V::from_lanes([1, 2], [3, 4]),
                a.add_bytes(b),
                a.min_bytes(b),
                a.min_halfwords(b),
                V::splat(a.least_halfword().into()),
                V::splat(a.top_bits().into()),
                a & b,
                a | b,
                a ^ b,
            ];
            others.extend((0..64).flat_map(|bits| [a.shift_up(bits), b.shift_down(bits)]));
            transpose::<V>(&mut self.0);
            (self.0, others.into_iter().map(V::words).collect())
        }
    }

    #[test]
    fn both_kinds_of_vector_agree_and_transpose() {
        let mut rng = crate::seeded(1);
        for _ in 0..20 {
            let input = Everything(std::array::from_fn(|_| std::array::from_fn(|_| rng.random())));
            let output = run(input);
            assert_eq!(output, input.run::<portable::Portable>());
            for (r, c, word) in (0..64 * 64 * 4).map(|i| (i / 256, i / 4 % 64, i % 4)) {
                assert_eq!(output.0[r][word] >> c & 1, input.0[c][word] >> r & 1);
            }
        }
    }

    struct Name;

    impl Kernel for Name {
        type Output = &'static str;

        fn run<V: Vector>(self) -> &'static str {
            std::any::type_name::<V>()
        }
    }

    #[test]
    fn the_processor_and_the_environment_choose_the_vector() {
        let name = run(Name);
        if std::env::var_os("ANTIPODE_PORTABLE").is_some_and(|value| !value.is_empty()) {
            assert!(name.ends_with("Portable"), "{name}");
        } else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
            assert!(name.ends_with("Neon"), "{name}");
        }
    }
}
