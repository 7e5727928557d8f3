//! Sliding tiles.

use antipode_puzzles::Arrangement;
use antipode_puzzles::tiles::{Slide, Tiles};
use antipode_report::Picture;

use super::tables;
use crate::{Definition, Error, Family, Notation};

impl Notation<Arrangement, Slide> for Tiles {
    fn read_state(&self, text: &str) -> Result<Arrangement, Error> {
        Ok(self.parse_state(text)?)
    }

    fn write_state(&self, state: &Arrangement) -> String {
        self.format_state(state)
    }

    fn read_move(&self, word: &str) -> Result<Slide, Error> {
        Ok(word.parse()?)
    }

    fn write_move(&self, step: Slide) -> String {
        step.to_string()
    }
}

pub(super) fn family() -> Family {
    Family::puzzle("tiles:4x3", "Sliding tiles, width x height", |spec| {
        let [width, height] = spec.sizes()?;
        let tiles = Tiles::new(width, height)?;
        Ok(Definition::solved_at(tiles, tiles.solved())
            .with_inverse_moves()
            .with_engines()
            .with_representatives(|tiles| Some(tiles.representatives()))
            .with_estimate(Tiles::manhattan)
            .with_tables(|tiles, goals, tuning, _| {
                tables::for_one_goal(tuning.solver == "ida", goals, tuning, |goal, how| {
                    tiles.optimal(goal, how)
                })
            })
            .with_best_solver(|_| "ida")
            .with_random(|tiles, seed, _| Ok(tiles.random_state(seed)))
            .with_invariant(|tiles, from, to, _| {
                Ok((!tiles.are_connected(from, to))
                    .then(|| "the two positions differ in parity".into()))
            })
            .with_picture(move |tiles, state| {
                let text = tiles.format_state(state);
                let labels = Vec::from_iter(
                    text.split(' ').map(|tile| tile.trim_start_matches('0').to_owned()),
                );
                Picture::marked_grid(width, &labels, &|cell| labels[cell] == cell.to_string())
            }))
    })
}
