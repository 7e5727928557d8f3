//! Sorting by prefix reversals.

use antipode_puzzles::Arrangement;
use antipode_puzzles::pancake::Pancakes;
use antipode_report::Picture;

use super::tables;
use crate::{Definition, Error, Family, Notation};

impl Notation<Arrangement, u8> for Pancakes {
    fn read_state(&self, text: &str) -> Result<Arrangement, Error> {
        Ok(self.parse_state(text)?)
    }

    fn write_state(&self, state: &Arrangement) -> String {
        self.format_state(state)
    }

    fn read_move(&self, word: &str) -> Result<u8, Error> {
        Ok(self.parse_move(word)?)
    }

    fn write_move(&self, step: u8) -> String {
        step.to_string()
    }

    fn inverse_move(&self, step: u8) -> Option<u8> {
        Some(step)
    }
}

pub(super) fn family() -> Family {
    Family::puzzle("pancake:10", "Sorting by prefix reversals", |spec| {
        let ([count], is_burnt) = (spec.sizes()?, spec.choice("burnt", &[false, true])?);
        let pancakes = Pancakes::new(count, is_burnt)?;
        let pancakes = spec.choice("cost", &[pancakes, pancakes.heavy()])?;
        Ok(Definition::solved_at(pancakes, pancakes.solved())
            .with_inverse_moves()
            .with_engines()
            .with_representatives(|pancakes| Some(vec![(pancakes.solved(), 1)]))
            .with_estimate("gap", Pancakes::gaps)
            .with_tables(|pancakes, goals, tuning, _| {
                tables::for_one_goal(true, goals, tuning, |goal, how| pancakes.optimal(goal, how))
            })
            .with_anytime(true)
            .with_best_solver(|_| "ida")
            .with_random(|pancakes, seed, _| Ok(pancakes.random_state(seed)))
            .with_picture(move |pancakes, state| {
                let sizes: Option<Vec<i64>> =
                    pancakes.format_state(state).split(' ').map(|size| size.parse().ok()).collect();
                Picture::stack(&sizes?, is_burnt)
            }))
    })
    .with_option("burnt", "false|true")
    .with_option("cost", "unit|heavy")
}
