//! Boards, slides and their notation.

use std::fmt;

use antipode_groups::{
    Description, Generator, Label, MAX_SLOTS, Permutation, PlanKind, is_odd, log10_factorial,
    seeded,
};
use antipode_search::bfs::Tiered;
use antipode_search::{Budget, Puzzle, Reversible};
use rand::seq::SliceRandom;

use crate::arrangement::{Planned, bits_below, permutation_engines};
use crate::messages::quoted;
use crate::{Arrangement, Error, invalid, too_large, written};

/// The way that the blank moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slide {
    /// Towards the first row.
    Up,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
}

pub(super) const SLIDES: [Slide; 4] = [Slide::Up, Slide::Down, Slide::Left, Slide::Right];

impl Slide {
    /// The slide that undoes it.
    #[must_use]
    pub fn opposite(self) -> Self {
        SLIDES[self as usize ^ 1]
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["U", "D", "L", "R"][*self as usize])
    }
}

impl std::str::FromStr for Slide {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_meant = |slide: &Slide| {
            let name = ["up", "down", "left", "right"][*slide as usize];
            name.eq_ignore_ascii_case(text) || name[..1].eq_ignore_ascii_case(text)
        };
        match SLIDES.into_iter().find(is_meant) {
            Some(slide) => Ok(slide),
            None => invalid!("{} is not a move: the blank goes U, D, L or R", quoted(text)),
        }
    }
}

/// A board of sliding tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiles {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) is_heavy: bool,
}

impl Tiles {
    /// A board at least 2×2, of at most 256 cells.
    pub fn new(width: usize, height: usize) -> Result<Self, Error> {
        if width.min(height) < 2 {
            invalid!("a board of tiles is at least 2x2");
        } else if width.saturating_mul(height) > MAX_SLOTS {
            too_large!("a {width}x{height} board is past the limit of {MAX_SLOTS} cells");
        }
        Ok(Tiles { width, height, is_heavy: false })
    }

    /// The same board, on which a slide costs the number of its tile.
    #[must_use]
    pub fn heavy(self) -> Self {
        Tiles { is_heavy: true, ..self }
    }

    pub(super) fn weight(&self, tile: u8) -> u64 {
        if self.is_heavy { tile.into() } else { u64::from(tile != 0) }
    }

    pub(super) fn cells(&self) -> usize {
        self.width * self.height
    }

    pub(super) fn blank(state: &Arrangement) -> usize {
        state.0.iter().position(|&tile| tile == 0).expect("a board has its blank")
    }

    pub(super) fn neighbour(&self, cell: usize, slide: Slide) -> Option<usize> {
        match slide {
            Slide::Up => cell.checked_sub(self.width),
            Slide::Down => Some(cell + self.width).filter(|&below| below < self.cells()),
            Slide::Left => (!cell.is_multiple_of(self.width)).then(|| cell - 1),
            Slide::Right => (!(cell + 1).is_multiple_of(self.width)).then_some(cell + 1),
        }
    }

    pub(super) fn steps_between(&self, a: usize, b: usize) -> usize {
        (a / self.width).abs_diff(b / self.width) + (a % self.width).abs_diff(b % self.width)
    }

    /// The blank at the top left, and then the tiles in order.
    pub fn solved(&self) -> Arrangement {
        Arrangement::identity(self.cells())
    }

    /// The tiles in order, and then the blank.
    pub fn blank_last(&self) -> Arrangement {
        let mut state = self.solved();
        state.0.rotate_left(1);
        state
    }

    /// A state that moves connect with `goal`: this one, or else its twin with tiles 1 and 2 swapped.
    pub fn connected_twin(&self, mut state: Arrangement, goal: &Arrangement) -> Arrangement {
        if !self.are_connected(&state, goal) {
            state.0.iter_mut().filter(|tile| [1, 2].contains(*tile)).for_each(|tile| *tile ^= 3);
        }
        state
    }

    /// Whether moves lead from one state to the other: each changes both the parity of the
    /// permutation and that of the blank's cell, and nothing else is invariant.
    pub fn are_connected(&self, a: &Arrangement, b: &Arrangement) -> bool {
        let steps = self.steps_between(Self::blank(a), Self::blank(b));
        (is_odd(&a.0) != is_odd(&b.0)) == (steps % 2 == 1)
    }

    /// A uniformly random state of those that can be solved.
    pub fn random_state(&self, seed: u64) -> Arrangement {
        let (mut rng, mut state) = (seeded(seed), self.solved());
        loop {
            state.0.shuffle(&mut rng);
            if self.are_connected(&state, &self.solved()) {
                return state;
            }
        }
    }

    /// A solvable state for each cell of the blank, up to reflection of the board. Renaming tiles
    /// and reflecting turns any state into one of these, so their eccentricities are all there are.
    pub fn representatives(&self) -> Vec<Arrangement> {
        let cells = (0..self.height.div_ceil(2))
            .flat_map(|row| (0..self.width.div_ceil(2)).map(move |column| (row, column)));
        let with_blank_at = |(row, column): (usize, usize)| {
            let mut state = self.solved();
            state.0[..=column].rotate_left(1);
            (0..row)
                .for_each(|r| state.0.swap(r * self.width + column, (r + 1) * self.width + column));
            state
        };
        cells.map(with_blank_at).collect()
    }

    /// How many cells the reflections of the board make of the blank's.
    pub fn blank_cells_alike(&self, state: &Arrangement) -> u64 {
        let blank = Self::blank(state);
        let images = |line: usize, lines: usize| 1 + u64::from(2 * line + 1 != lines);
        images(blank / self.width, self.height) * images(blank % self.width, self.width)
    }

    /// Reads the tiles row by row: as a list, a grid or nested lists. The blank is 0, the last
    /// number, or one of `_ x . - *`.
    pub fn parse_state(&self, text: &str) -> Result<Arrangement, Error> {
        let (Tiles { width, height, .. }, rows) = (*self, written::rows(text));
        if width != height && rows.len() == width && rows.iter().all(|row| row.len() == height) {
            invalid!(
                "this grid is {height} wide and {width} high, so it is of `tiles:{height}x{width}`; for this board write {height} rows of {width}"
            );
        }
        let (mut words, last) = (written::entries(text, self.cells()), self.cells().to_string());
        if !words.iter().any(|word| word.parse() == Ok(0)) {
            let is_blank = |word: &str| word == last || word.chars().all(|c| "_xX.-*".contains(c));
            words.iter_mut().filter(|word| is_blank(word)).for_each(|word| *word = "0");
        }
        written::permutation(&words, 0, self.cells(), "tile").map(Arrangement::from_values)
    }

    /// A state as [`Tiles::parse_state`] reads it.
    pub fn format_state(&self, state: &Arrangement) -> String {
        written::spaced(state.0.iter().map(|&tile| tile.into()))
    }

    /// The Manhattan distance to `goal`, which is a consistent estimate. A heavy tile's steps count
    /// as often as it weighs.
    pub fn manhattan(&self, state: &Arrangement, goal: &Arrangement) -> u64 {
        let mut home = [0; MAX_SLOTS];
        goal.0.iter().enumerate().for_each(|(cell, &tile)| home[usize::from(tile)] = cell);
        let steps = |cell, tile: u8| self.steps_between(cell, home[usize::from(tile)]) as u64;
        state.0.iter().enumerate().map(|(cell, &tile)| self.weight(tile) * steps(cell, tile)).sum()
    }

    /// The ways to turn the board over that keep its shape.
    fn reflections(&self) -> Vec<Permutation> {
        let Tiles { width, height, .. } = *self;
        let image = |turns: usize, cell: usize| {
            let (row, column) = (cell / width, cell % width);
            let row = if turns & 1 == 0 { row } else { height - 1 - row };
            let column = if turns & 2 == 0 { column } else { width - 1 - column };
            (if turns & 4 == 0 { row * width + column } else { column * width + row }) as u16
        };
        let all = 1..if width == height { 8 } else { 4 };
        all.map(|turns| (0..self.cells()).map(|cell| image(turns, cell)).collect()).collect()
    }

    fn plan(&self, start: &Arrangement, kind: PlanKind, budget: &Budget) -> Planned<'_> {
        let slides = (0..self.cells()).flat_map(|cell| SLIDES.map(|slide| (cell, slide)));
        let generator = |(blank, slide)| {
            let mut permutation = Permutation::identity(self.cells());
            permutation.swap(blank, self.neighbour(blank, slide)?);
            Some(Generator { permutation, needs: Some((blank as u8, 0)) })
        };
        let label = |kind| Label { orbit: 0, kind, facet: 0, period: 1 };
        let description = Description {
            start: start.0.to_vec(),
            labels: (0..self.cells()).map(label).collect(),
            twists: vec![1],
            generators: slides.filter_map(generator).collect(),
            symmetry_candidates: self.reflections(),
            ..Description::default()
        };
        Ok(description.plan(kind, budget)?.map_antipodes(Arrangement::from_vec))
    }
}

impl Puzzle for Tiles {
    type State = Arrangement;
    type Move = Slide;

    fn successors(&self, state: &Arrangement, mut visit: impl FnMut(Slide, Arrangement)) {
        let blank = Self::blank(state);
        for slide in SLIDES {
            if let Some(cell) = self.neighbour(blank, slide) {
                let mut next = Arrangement::from_slice(&state.0);
                next.0.swap(blank, cell);
                visit(slide, next);
            }
        }
    }

    fn costs(&self) -> Option<impl Fn(&Arrangement, Slide) -> u64> {
        self.is_heavy.then_some(|state: &Arrangement, slide| {
            self.neighbour(Self::blank(state), slide).map_or(0, |cell| state.0[cell].into())
        })
    }

    fn packing(&self) -> Option<(impl Fn(&Arrangement) -> u64, impl Fn(u64) -> Arrangement)> {
        Arrangement::packing(self.cells())
    }

    fn is_undirected(&self) -> bool {
        true
    }

    fn heap_bytes_per_state(&self) -> usize {
        Arrangement::heap_bytes(self.cells())
    }
}

impl Reversible for Tiles {
    fn predecessors(&self, state: &Arrangement, mut visit: impl FnMut(Slide, Arrangement)) {
        self.successors(state, |slide, earlier| visit(slide.opposite(), earlier));
    }
}

impl Tiered for Tiles {
    fn log10_states(&self) -> f64 {
        log10_factorial(self.cells()) - 2_f64.log10()
    }

    fn bits_of_byte(&self, _: usize) -> u32 {
        bits_below(self.cells())
    }

    permutation_engines!();
}
