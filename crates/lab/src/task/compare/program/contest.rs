//! What is special to New Hanoi: large instances with short answers, and shrinking by whole discs.

use antipode_puzzles::hanoi::{Hanoi, Position, Rules, Solver};
use antipode_search::Budget;
use rand::{Rng, RngExt};

use super::super::tally::Case;
use super::judge::{Judgement, judge};
use super::process::Program;
use crate::error::Error;

/// Every instance up to so many discs is tried when a failure is shrunk.
const EXHAUSTED_DISCS: usize = 3;

/// The pegs of each disc at the start and at the goal, the largest first.
type Pegs = Vec<[u8; 2]>;

fn case(pegs: &[[u8; 2]], index: u64) -> (Hanoi, Case<Position>) {
    let hanoi = Hanoi::new(pegs.len(), 3, Rules::Classic).expect("there is a disc");
    let letters =
        |end: usize| pegs.iter().map(|disc| char::from(b'A' + disc[end])).collect::<String>();
    let [from, to] = [0, 1].map(|end| hanoi.parse_position(&letters(end)).expect("they are pegs"));
    let optimum = hanoi.solve(Solver::Exact, &from, &to).expect("it has three pegs").length;
    (hanoi, Case { from, to, length: None, optimum: optimum.try_into().unwrap_or(u64::MAX), index })
}

/// A random instance that takes at most so many moves.
///
/// Only the few smallest discs can lie anywhere. The others stay where they are, but for one that
/// may cross, with all below it on the third peg.
pub(super) fn draw(
    discs: usize,
    most_moves: u64,
    index: u64,
    rng: &mut impl Rng,
) -> Case<Position> {
    let most_free = ((most_moves.saturating_add(1)).ilog2() as usize).min(discs);
    loop {
        let free =
            if most_free == discs { discs } else { rng.random_range(most_free.min(1)..=most_free) };
        let mut pegs: Pegs = (0..discs).map(|_| [rng.random_range(0..3); 2]).collect();
        if free < discs && rng.random() {
            let crossing = rng.random_range(0..discs - free);
            let from = pegs[crossing][0];
            let to = (from + rng.random_range(1..3)) % 3;
            pegs[crossing] = [from, to];
            pegs[crossing + 1..].fill([3 - from - to; 2]);
        }
        pegs[discs - free..].iter_mut().flatten().for_each(|peg| *peg = rng.random_range(0..3));
        let (_, case) = case(&pegs, index);
        if case.optimum <= most_moves {
            return case;
        }
    }
}

pub(super) struct Shrunk {
    pub(super) hanoi: Hanoi,
    pub(super) case: Case<Position>,
    pub(super) judgement: Judgement,
    /// Whether no instance with fewer discs, or as many and a shorter answer, fails in that way.
    pub(super) is_smallest: bool,
}

/// A smaller instance on which the program fails in the same way. A limit ends the search for one.
pub(super) fn shrink(mut best: Shrunk, program: &Program, budget: &Budget) -> Shrunk {
    let (verdict, most_moves) =
        (best.judgement.verdict, best.case.optimum.max(1 << EXHAUSTED_DISCS));
    let attempt = |(hanoi, case): (Hanoi, Case<Position>)| -> Result<Option<Shrunk>, Error> {
        let judgement = judge(&hanoi, program, &case, budget)?;
        Ok((judgement.verdict == verdict).then_some(Shrunk {
            hanoi,
            case,
            judgement,
            is_smallest: false,
        }))
    };
    for discs in 1..=best.hanoi.discs().min(EXHAUSTED_DISCS) {
        let pegs = |number: u64| {
            (0..discs as u32)
                .rev()
                .map(|disc| {
                    [discs as u32 + disc, disc].map(|digit| (number / 3_u64.pow(digit) % 3) as u8)
                })
                .collect::<Pegs>()
        };
        let mut cases: Vec<_> =
            (0..9_u64.pow(discs as u32)).map(|number| case(&pegs(number), number)).collect();
        cases.sort_by_key(|(_, case)| case.optimum);
        match cases.into_iter().find_map(|case| attempt(case).transpose()) {
            Some(Ok(found)) => return Shrunk { is_smallest: true, ..found },
            Some(Err(_)) => return best,
            None => {}
        }
    }
    loop {
        let [from, to] =
            [&best.case.from, &best.case.to].map(|position| position.to_string().into_bytes());
        let pegs: Pegs = from.iter().zip(to).map(|(from, to)| [from - b'A', to - b'A']).collect();
        let without = |disc: usize| [&pegs[..disc], &pegs[disc + 1..]].concat();
        let moved = |(disc, choice): (usize, u8)| {
            let mut pegs = pegs.clone();
            pegs[disc] = [choice / 3, choice % 3];
            pegs
        };
        let fewer = (0..pegs.len())
            .filter(|_| pegs.len() > 1)
            .map(|disc| case(&without(disc), 0))
            .filter(|(_, case)| case.optimum <= most_moves);
        let choices = (0..pegs.len()).flat_map(|disc| (0..9).map(move |choice| (disc, choice)));
        let shorter = choices
            .map(|choice| case(&moved(choice), 0))
            .filter(|(_, case)| case.optimum < best.case.optimum);
        let Some(Ok(smaller)) = fewer.chain(shorter).find_map(|case| attempt(case).transpose())
        else {
            return best;
        };
        best = smaller;
    }
}
