//! The New Hanoi task: large tests with short answers, and shrinking by whole discs.

use antipode_puzzles::hanoi::contest::{Format, new_hanoi_input};
use antipode_puzzles::hanoi::{Hanoi, Rules, Solver};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Contest, Error, Trial};

/// Every test up to so many discs is tried when a failure is shrunk.
const EXHAUSTED_DISCS: usize = 3;

pub(super) struct NewHanoi(pub(super) Hanoi);

/// The pegs of each disc at the start and at the goal, the largest first.
type Pegs = Vec<[u8; 2]>;

fn trial(pegs: &[[u8; 2]]) -> Trial {
    let hanoi = Hanoi::new(pegs.len(), 3, Rules::Classic).expect("there is a disc");
    let [from, to] =
        [0, 1].map(|end| pegs.iter().map(|disc| char::from(b'A' + disc[end])).collect::<String>());
    let [start, goal] = [&from, &to].map(|text| hanoi.parse_position(text).expect("they are pegs"));
    let optimum = hanoi.solve(Solver::Exact, &start, &goal).expect("it has three pegs").length;
    Trial {
        spec: format!("hanoi:{}", pegs.len()),
        from,
        to,
        optimum: optimum.try_into().unwrap_or(u64::MAX),
    }
}

/// Every test of so many discs, the shortest first.
fn all_trials(discs: u32) -> Vec<Trial> {
    let pegs = |number: u64| {
        let disc =
            |disc: u32| [discs + disc, disc].map(|digit| (number / 3_u64.pow(digit) % 3) as u8);
        (0..discs).rev().map(disc).collect::<Pegs>()
    };
    let mut trials: Vec<_> = (0..9_u64.pow(discs)).map(|number| trial(&pegs(number))).collect();
    trials.sort_by_key(|trial| trial.optimum);
    trials
}

impl Contest for NewHanoi {
    fn name(&self) -> &'static str {
        "New Hanoi"
    }

    fn input(&self, from: &str, to: &str) -> String {
        let [from, to] =
            [from, to].map(|text| self.0.parse_position(text).expect("it was written"));
        new_hanoi_input(&from, &to)
    }

    fn read_move(&self, line: &str) -> Result<String, Error> {
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["move", disc, "from", source, "to", target]
                if source.len() == 1 && target.len() == 1 =>
            {
                Ok(format!("{disc}{source}{target}").to_uppercase())
            }
            _ => Err(Error::bad_input("it is not like `move 1 from A to B`")),
        }
    }

    fn write_move(&self, word: &str) -> String {
        let (step, mut line) = (self.0.parse_move(word).expect("it was written"), Vec::new());
        Format::NewHanoi.write_move(step, &mut line).expect("a vector takes any write");
        String::from_utf8_lossy(&line).trim_end().to_owned()
    }

    /// Only the few smallest discs can lie anywhere. The others stay where they are, but for one that
    /// may cross, with all below it on the third peg.
    fn draw(&self, most_moves: u64, seed: u64, index: u64) -> Trial {
        let (discs, mut rng) = (self.0.discs(), ChaCha8Rng::seed_from_u64(seed));
        rng.set_stream(index);
        let most_free = (most_moves.saturating_add(1).ilog2() as usize).min(discs);
        loop {
            let free = if most_free == discs {
                discs
            } else {
                rng.random_range(most_free.min(1)..=most_free)
            };
            let mut pegs: Pegs = (0..discs).map(|_| [rng.random_range(0..3); 2]).collect();
            if free < discs && rng.random() {
                let crossing = rng.random_range(0..discs - free);
                let from = pegs[crossing][0];
                let to = (from + rng.random_range(1..3)) % 3;
                pegs[crossing] = [from, to];
                pegs[crossing + 1..].fill([3 - from - to; 2]);
            }
            pegs[discs - free..].iter_mut().flatten().for_each(|peg| *peg = rng.random_range(0..3));
            if let Some(trial) = Some(trial(&pegs)).filter(|trial| trial.optimum <= most_moves) {
                return trial;
            }
        }
    }

    /// The smallest test has the fewest discs, and then the shortest answer.
    fn shrink(&self, mut best: Trial, fails: &mut dyn FnMut(&Trial) -> Option<bool>) -> bool {
        // `Some(None)` is the end of the time.
        let mut first_failing = |trials: &mut dyn Iterator<Item = Trial>| {
            trials
                .map(|trial| (fails(&trial), trial))
                .find(|(verdict, _)| *verdict != Some(false))
                .map(|(verdict, trial)| verdict.and(Some(trial)))
        };
        let few = 1..=best.from.len().min(EXHAUSTED_DISCS) as u32;
        if let Some(found) = first_failing(&mut few.flat_map(all_trials)) {
            return found.is_some();
        }
        let most_moves = best.optimum.max(1 << EXHAUSTED_DISCS);
        loop {
            let pegs: Pegs = best
                .from
                .bytes()
                .zip(best.to.bytes())
                .map(|(from, to)| [from - b'A', to - b'A'])
                .collect();
            let replaced = |disc: usize, new: &[[u8; 2]]| {
                trial(&[&pegs[..disc], new, &pegs[disc + 1..]].concat())
            };
            let fewer = (0..pegs.len()).filter(|_| pegs.len() > 1).map(|disc| replaced(disc, &[]));
            let moved = (0..9 * pegs.len()).map(|choice| {
                replaced(choice / 9, &[[(choice % 9 / 3) as u8, (choice % 3) as u8]])
            });
            let mut smaller = fewer
                .filter(|trial| trial.optimum <= most_moves)
                .chain(moved.filter(|trial| trial.optimum < best.optimum));
            let Some(Some(found)) = first_failing(&mut smaller) else { return false };
            drop(smaller);
            best = found;
        }
    }
}
