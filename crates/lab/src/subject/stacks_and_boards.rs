//! Pancakes and tiles: each is its own state graph.

use antipode_puzzles::Arrangement;
use antipode_puzzles::optimal::Settings;
use antipode_puzzles::pancake::Pancakes;
use antipode_puzzles::tiles::{Slide, Tiles};
use antipode_search::{Budget, Puzzle};

use super::{Informed, Subject};
use crate::error::Error;

/// The items that are the same for any puzzle whose positions are its graph's states.
macro_rules! own_graph {
    () => {
        type Position = Arrangement;
        type Graph = Self;

        fn goal(&self) -> Arrangement {
            self.solved()
        }

        fn read_position(&self, text: &str) -> Result<Arrangement, Error> {
            Ok(self.parse_state(text)?)
        }

        fn write_position(&self, position: &Arrangement) -> String {
            self.format_state(position)
        }

        fn write_move(&self, step: Self::Move) -> String {
            step.to_string()
        }

        fn random(&self, seed: u64, _: &Budget) -> Result<Arrangement, Error> {
            Ok(self.random_state(seed))
        }

        fn referee(&self, position: &mut Arrangement, step: Self::Move) -> Result<u64, Error> {
            let mut found = None;
            self.successors(position, |legal, next| {
                found = found.take().or((legal == step).then_some(next))
            });
            *position = found.ok_or_else(|| Error::bad_input("it leads off the board"))?;
            Ok(1)
        }

        fn is_same(&self, a: &Arrangement, b: &Arrangement) -> bool {
            a == b
        }

        fn graph(&self, _: &Budget) -> Result<(Self, u64), Error> {
            Ok((*self, 0))
        }

        fn state(&self, _: &Self, position: &Arrangement) -> Arrangement {
            position.clone()
        }

        fn position(&self, _: &Self, state: &Arrangement) -> Arrangement {
            state.clone()
        }

        fn informed(
            &self,
            _: &Self,
            goals: &[Arrangement],
            solver: &str,
            settings: Settings,
            _: &Budget,
        ) -> Result<Option<Informed<Self>>, Error> {
            Ok((solver == "ida").then(|| self.optimal(&goals[0], settings)).transpose()?)
        }

        fn best_solver(&self, _: &Arrangement, _: &Arrangement) -> &'static str {
            "ida"
        }
    };
}

impl Subject for Pancakes {
    type Move = u8;

    own_graph!();

    fn read_move(&self, text: &str) -> Result<u8, Error> {
        Ok(self.parse_move(text)?)
    }

    fn estimate(&self, _: &Self, state: &Arrangement, goal: &Arrangement) -> u64 {
        self.gaps(state, goal)
    }

    fn representatives(&self, _: &Self) -> Option<Vec<Arrangement>> {
        Some(vec![self.solved()])
    }
}

impl Subject for Tiles {
    type Move = Slide;

    own_graph!();

    fn read_move(&self, text: &str) -> Result<Slide, Error> {
        Ok(text.parse()?)
    }

    fn estimate(&self, _: &Self, state: &Arrangement, goal: &Arrangement) -> u64 {
        self.manhattan(state, goal)
    }

    fn obstacle(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        _: &Budget,
    ) -> Result<Option<String>, Error> {
        Ok((!self.are_connected(from, to)).then_some("the two positions differ in parity".into()))
    }

    fn representatives(&self, _: &Self) -> Option<Vec<Arrangement>> {
        Some(Tiles::representatives(self))
    }
}
