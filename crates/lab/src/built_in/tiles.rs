//! Sliding tiles.

use antipode_puzzles::Arrangement;
use antipode_puzzles::optimal::Heuristic;
use antipode_puzzles::tiles::{Slide, Tiles};
use antipode_report::Picture;
use antipode_search::Puzzle;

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

    fn inverse_move(&self, step: Slide) -> Option<Slide> {
        Some(step.opposite())
    }
}

/// The two usual goals, by the value of `blank`.
fn goals(tiles: &Tiles) -> [(&'static str, Arrangement); 2] {
    [("first", tiles.solved()), ("last", tiles.blank_last())]
}

fn parity(tiles: &Tiles, from: &Arrangement, to: &Arrangement) -> Option<String> {
    let is_usual = goals(tiles).iter().any(|(_, goal)| goal == to);
    let other =
        goals(tiles).into_iter().find(|(_, goal)| is_usual && tiles.are_connected(from, goal));
    let advice = other.map(|(blank, _)| {
        format!("; it can be solved with the blank {blank}, so try `,blank={blank}` in the spec")
    });
    (!tiles.are_connected(from, to))
        .then(|| format!("the two positions differ in parity{}", advice.unwrap_or_default()))
}

/// On larger boards, and on heavy ones, a random position can take hours.
const MAX_QUICK_CELLS: usize = 16;

pub(super) fn family() -> Family {
    Family::puzzle("tiles:4x3", "Sliding tiles, width x height", |spec| {
        let ([width, height], chosen) = (spec.sizes()?, spec.choice("blank", &[0, 1])?);
        let (tiles, is_heavy) = (Tiles::new(width, height)?, spec.choice("cost", &[false, true])?);
        let tiles = if is_heavy { tiles.heavy() } else { tiles };
        let (goal, other) = (goals(&tiles)[chosen].1.clone(), goals(&tiles)[1 - chosen].0);
        let (text, [drawn_to, listed_for]) =
            (tiles.format_state(&goal), [goal.clone(), goal.clone()]);
        Ok(Definition::solved_at(tiles, goal)
            .with_goal_note(format!(
                "Goal: {text} (`,blank={other}` in the spec puts the blank {other})"
            ))
            .with_inverse_moves()
            .with_engines()
            .with_representatives(move |tiles| {
                let with_share = |state| {
                    let share = tiles.blank_cells_alike(&state);
                    (tiles.connected_twin(state, &listed_for), share)
                };
                Some(tiles.representatives().into_iter().map(with_share).collect())
            })
            .with_estimate("Manhattan distance", Tiles::manhattan)
            .with_tables(|tiles, goals, tuning, _| {
                tables::for_one_goal(true, goals, tuning, |goal, mut how| {
                    if !tables::are_wanted(tuning) && tiles.costs().is_none() {
                        how.heuristic = Heuristic::LinearConflict;
                    }
                    tiles.optimal(goal, how)
                })
            })
            .with_anytime(is_heavy || width * height > MAX_QUICK_CELLS)
            .with_best_solver(|_| "ida")
            .with_random(move |tiles, seed, _| {
                Ok(tiles.connected_twin(tiles.random_state(seed), &drawn_to))
            })
            .with_invariant(|tiles, from, to, _| Ok(parity(tiles, from, to)))
            .with_picture(move |tiles, state| {
                let text = tiles.format_state(state);
                let labels = Vec::from_iter(
                    text.split(' ').map(|tile| tile.trim_start_matches('0').to_owned()),
                );
                Picture::marked_grid(width, &labels, &|cell| {
                    labels[cell] == (cell + chosen).to_string()
                })
            }))
    })
    .with_option("blank", "first|last")
    .with_option("cost", "unit|heavy")
}
