//! a×b×1 with ignored cubies, where finding a shortest solution is NP-hard.
//!
//! A [`Mask`] marks the important cubies, and the marks travel with them. A position is solved when
//! every important cubie shows the colours of one and the same solved puzzle, held any way up.
//!
//! The exact solver counts first and orders second. A relaxation decides how often each line can be
//! flipped within a number of moves, and a second SAT problem puts those flips in order.

mod counts;
mod machines;
mod order;
mod sat;

use antipode_puzzles::cuboid::geometry::{Point, face_towards};
use antipode_puzzles::cuboid::{Cuboid, Turn};
use antipode_puzzles::{Arrangement, Error};
use antipode_search::wording::counted;
use antipode_search::{Budget, Stop};

use crate::flat::Flat;
use crate::replay::replay_colours;
use crate::{Solution, Solver};
use counts::Counts;
use machines::Problem;

/// The label of every sticker of an ignored cubie.
const IGNORED: u8 = 8;

/// The important cubies of a position of a×b×1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    flat: Flat,
    important: Vec<bool>,
}

fn flat_of(cuboid: Cuboid) -> Result<Flat, Error> {
    let [a, b, c] = cuboid.shape().sizes();
    let refusal =
        || format!("a mask or a move budget is for n×n×1 and a×b×1, but not for {a}x{b}x{c}");
    Flat::of(cuboid.shape()).ok_or_else(|| Error::Invalid(refusal()))
}

/// The large face on which a mask is written: R, U or F.
fn shown_face(flat: Flat) -> usize {
    face_towards((flat.thin, 1))
}

impl Mask {
    /// Whether each cubie is important, row by row as on the large face among U, R and F.
    pub fn new(cuboid: Cuboid, important: Vec<bool>) -> Result<Self, Error> {
        let (found, cubies) = (important.len(), Mask::sizes(cuboid)?.iter().product::<usize>());
        if found != cubies {
            return Err(Error::Invalid(format!(
                "the mask has {} for {cubies} cubies",
                counted(found, "mark")
            )));
        }
        Ok(Mask { flat: flat_of(cuboid)?, important })
    }

    /// The mask of the cubies for whose centres `is_important` holds.
    pub(crate) fn of_cubies(flat: Flat, is_important: impl Fn(Point) -> bool) -> Self {
        let shown = flat.shape.stickers().filter(|sticker| sticker[flat.thin] == 1);
        Mask { flat, important: shown.map(|p| is_important(flat.shape.cubie(p))).collect() }
    }

    /// The rows and the columns of a mask.
    pub(crate) fn sizes(cuboid: Cuboid) -> Result<[usize; 2], Error> {
        Ok(cuboid.shape().face_sizes(shown_face(flat_of(cuboid)?)))
    }

    /// The marks, row by row.
    pub fn rows(&self) -> impl Iterator<Item = &[bool]> {
        self.important.chunks(self.flat.shape.face_sizes(shown_face(self.flat))[1])
    }

    pub(crate) fn check_shape(&self, cuboid: Cuboid) -> Result<(), Error> {
        let refusal = || Error::Invalid("the mask is for a cuboid of another shape".into());
        (self.flat.shape == cuboid.shape()).then_some(()).ok_or_else(refusal)
    }

    /// Whether a sticker is on an important cubie.
    pub(crate) fn covers(&self, sticker: Point) -> bool {
        let shape = self.flat.shape;
        let mut shown = shape.cubie(sticker);
        shown[self.flat.thin] = 1;
        let [face, row, column] = shape.cell(shown);
        self.important[row * shape.face_sizes(face)[1] + column]
    }

    /// The colours, with those of ignored cubies all the same.
    fn labels(&self, colours: &[u8]) -> Vec<u8> {
        let stickers = self.flat.shape.stickers().zip(colours);
        stickers.map(|(p, &colour)| if self.covers(p) { colour } else { IGNORED }).collect()
    }
}

/// Whether `turns` solve the important cubies of a position.
pub fn is_solved_by(
    cuboid: Cuboid,
    position: &Arrangement,
    mask: &Mask,
    turns: &[Turn],
    budget: &Budget,
) -> Result<bool, Error> {
    mask.check_shape(cuboid)?;
    let shape = cuboid.shape();
    let labels = replay_colours(shape, &mask.labels(cuboid.colours(position)), turns, budget)?;
    Ok(shape.rotations().into_iter().any(|rotation| {
        crate::colours::faces(shape, &labels).enumerate().all(|(face, labels)| {
            let colour = rotation.face(face) as u8;
            labels.iter().all(|&label| label == IGNORED || label == colour)
        })
    }))
}

/// A shortest solution of the important cubies, replayed before it is returned. At a limit it is
/// the best one known, with its lower bound and [`Solution::stopped`] set.
///
/// The position must be solvable as a whole, and the metric one of single slices.
pub fn solve(
    cuboid: Cuboid,
    position: &Arrangement,
    mask: &Mask,
    budget: &Budget,
) -> Result<Solution, Error> {
    search(cuboid, position, mask, None, budget)
}

/// A solution of the important cubies in at most `moves` moves, or `None` if it is proved that
/// there is none. Reaching a limit first is [`Error::Stopped`]. Otherwise as [`solve`].
pub fn solve_within(
    cuboid: Cuboid,
    position: &Arrangement,
    mask: &Mask,
    moves: u64,
    budget: &Budget,
) -> Result<Option<Solution>, Error> {
    let solution = search(cuboid, position, mask, Some(moves), budget)?;
    match solution.stopped {
        Some(stop) => Err(stop.into()),
        None => Ok((solution.length <= moves).then_some(solution)),
    }
}

fn search(
    cuboid: Cuboid,
    position: &Arrangement,
    mask: &Mask,
    enough: Option<u64>,
    budget: &Budget,
) -> Result<Solution, Error> {
    mask.check_shape(cuboid)?;
    if cuboid.metric().turns_blocks() {
        let message = "a masked position is solved in the metric `slice` or `slice-quarter`";
        return Err(Error::Invalid(message.into()));
    }
    let mut best =
        Solution { lower_bound: 0, ..crate::solve(cuboid, Solver::Bulk, position, budget)? };
    if enough.is_none_or(|enough| enough < best.length) {
        let longest = enough.map_or(best.length, |enough| enough + 1);
        let colours =
            crate::colours::renamed_to_suit_corner(cuboid.shape(), cuboid.colours(position));
        best.stopped = shorten(cuboid, mask, &colours, longest, &mut best, budget).err();
    }
    let untimed = budget.with_grace(std::time::Duration::MAX);
    let is_solved = is_solved_by(cuboid, position, mask, &best.moves, &untimed)?;
    let fault = || Error::Unsound("the moves do not solve the important cubies".into());
    is_solved.then_some(best).ok_or_else(fault)
}

/// Tries each length below `longest` in turn, until one has a solution.
fn shorten(
    cuboid: Cuboid,
    mask: &Mask,
    colours: &[u8],
    longest: u64,
    best: &mut Solution,
    budget: &Budget,
) -> Result<(), Stop> {
    let problems = Problem::for_each_goal(mask.flat, &mask.labels(colours), budget)?;
    let budget = budget.less(problems.iter().map(Problem::bytes).sum());
    let budget = budget.clone().with_memory(budget.memory() / (problems.len() as u64 + 1));
    let mut relaxations: Vec<Counts> = problems
        .iter()
        .map(|problem| Counts::new(problem, longest, &budget))
        .collect::<Result<_, _>>()?;
    let least = relaxations.iter().map(|counts| counts.least).min().unwrap_or(longest);
    best.lower_bound = least;
    for length in least..longest {
        budget.report(length - least, None, "lengths", Some(length));
        for (problem, counts) in problems.iter().zip(&mut relaxations) {
            if counts.least <= length
                && let Some(word) = order::find(problem, &counts.ranges(length)?, length, &budget)?
            {
                *best = Solution::new(cuboid, word, length);
                return Ok(());
            }
        }
        best.lower_bound = length + 1;
    }
    Ok(())
}
