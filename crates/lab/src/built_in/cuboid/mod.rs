//! Rubik's cuboids and cubes of any size.

mod domain;
mod facelets;
mod figures;
mod masked;
mod phases;
mod solvers;
mod stages;

use antipode_cuboids::{Facelets, is_solved, lower_bound};
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, HeldCuboid, Metric, StateGraph};
use antipode_report::Picture;
use indexmap::IndexMap;

pub(crate) use facelets::{is_facelet_file, read as read_facelets, spec};

use super::file::{self, Pieces};
use super::phases::KeptPhases;
use super::tables;
use crate::{Bounds, Definition, Error, Family, Problem, Spec};
use domain::Stickers;
use figures::{FIGURES, figures};
use phases::CuboidPhases;
use solvers::CuboidSolver;

/// The start, the goal, and two more while those are compared or printed.
const POSITIONS_HELD: u64 = 4;
/// Up to this, random positions come from the group of turns.
const GROUP_STICKERS: usize = 256;
const DRAWN_STICKERS: usize = 1024;
const PRINTED_STICKERS: usize = 4096;
/// With fewer, there are too few cuts between slices for their count to guide a search.
const CUT_STICKERS: usize = 128;

/// The sizes and the metric, which may be of a cuboid that is too large to hold.
type Shape = ([usize; 3], Metric);

fn cuboid_shape(spec: &Spec) -> Result<Shape, Error> {
    Ok((
        spec.sizes()?,
        spec.choice("metric", &[Metric::Slice, Metric::SliceQuarter, Metric::Htm, Metric::Qtm])?,
    ))
}

fn cube_shape(spec: &Spec) -> Result<Shape, Error> {
    let [side] = spec.sizes()?;
    Ok((
        [side; 3],
        spec.choice("metric", &[Metric::Htm, Metric::Qtm, Metric::Slice, Metric::SliceQuarter])?,
    ))
}

pub(super) fn cuboids() -> Family {
    Family::puzzle("cuboid:6x6x1", "Rubik's cuboid, width x height x depth", |spec| {
        build(cuboid_shape(spec)?, spec)
    })
    .with_option("metric", "slice|slice-quarter|htm|qtm")
    .with_file_options(&["moves", "chain"])
    .with_bounds(|spec| bounds(cuboid_shape(spec)?, spec))
    .with_figures(&FIGURES)
}

pub(super) fn cubes() -> Family {
    Family::puzzle("cube:2", "Rubik's cube of any size", |spec| build(cube_shape(spec)?, spec))
        .with_option("metric", "htm|qtm|slice|slice-quarter")
        .with_file_options(&["moves", "chain"])
        .with_bounds(|spec| bounds(cube_shape(spec)?, spec))
        .with_figures(&FIGURES)
}

fn build((sizes, metric): Shape, spec: &Spec) -> Result<Problem, Error> {
    let cuboid = Cuboid::new(sizes, metric)?;
    spec.budget().check_memory(POSITIONS_HELD * cuboid.shape().sticker_count() as u64)?;
    if spec.option("moves").or(spec.option("chain")).is_none() {
        return Ok(definition(cuboid).into());
    }
    let held = with_chosen_moves(cuboid, spec)?;
    let mut goals = held.rotations_of(&held.puzzle().solved());
    let definition =
        file::definition(goals.remove(0), Pieces::of_cuboid(held.clone(), spec.option("chain")));
    Ok(definition
        .with_other_goals(goals)
        .with_documents(is_facelet_file)
        .with_picture(move |_, state| picture(cuboid, &held.as_position(state)))
        .into())
}

fn with_chosen_moves(cuboid: Cuboid, spec: &Spec) -> Result<HeldCuboid, Error> {
    HeldCuboid::new(cuboid, spec.option("moves")).map_err(|error| Error::from(error).at("--moves"))
}

fn picture(cuboid: Cuboid, position: &Arrangement) -> Option<Picture> {
    (cuboid.shape().sticker_count() <= DRAWN_STICKERS)
        .then(|| Facelets::new(cuboid, position).picture().ok())?
}

fn bounds((sizes, metric): Shape, spec: &Spec) -> Result<Bounds, Error> {
    if spec.option("moves").is_some() {
        return file::group::bounds(
            with_chosen_moves(Cuboid::new(sizes, metric)?, spec)?.puzzle(),
            spec.budget(),
        );
    }
    let antipode_cuboids::Bounds { states, log10_states, lower_bound, is_exact, .. } =
        antipode_cuboids::bounds(sizes.map(|size| size as u64), metric)?;
    Ok(Bounds { states, log10_states, lower_bound, is_exact })
}

pub(crate) fn definition(cuboid: Cuboid) -> Definition<Stickers> {
    let stickers = cuboid.shape().sticker_count();
    let definition = Definition::solved_at(Stickers(cuboid), cuboid.solved())
        .with_inverse_moves()
        .with_engines()
        .with_symmetry(|graph, states| {
            let mut classes = IndexMap::new();
            for (state, node) in states.iter().zip(0..) {
                classes.entry(graph.symmetry_class(state)).or_insert((node, 0)).1 += 1;
            }
            classes.into_values().collect()
        })
        .with_representatives(move |graph| {
            graph.symmetry_class(&cuboid.solved()).is_empty().then(|| vec![(cuboid.solved(), 1)])
        })
        .with_estimate("misplaced stickers", move |graph, state, goal| {
            let by_cuts = (stickers > CUT_STICKERS && is_solved(cuboid, goal))
                .then(|| lower_bound(cuboid, state));
            graph.estimate(state, goal).max(by_cuts.unwrap_or(0))
        })
        .with_tables(|graph, goals, tuning, budget| {
            let serves = tables::are_wanted(tuning);
            let guided = tables::for_one_goal(serves, goals, tuning, |goal, how| {
                graph.optimal(goal, how, budget)
            });
            tables::or_without(guided, budget)
        })
        .with_best_solver(|Stickers(cuboid)| stages::best_search(*cuboid))
        .with_stages(|Stickers(cuboid), _, to| stages::choose(*cuboid, to))
        .with_random(|&Stickers(cuboid), seed, budget| {
            Ok(match cuboid.shape().sticker_count() {
                ..=GROUP_STICKERS => StateGraph::new(cuboid, budget)?.random_state(seed, budget)?,
                _ => antipode_cuboids::random_position(cuboid, seed, budget)?,
            })
        })
        .with_invariant(Stickers::obstacle)
        .with_simulator(|&Stickers(cuboid), position, turns, budget| {
            *position = antipode_cuboids::replay(cuboid, position, turns, budget)?;
            Ok(turns.iter().map(|&turn| cuboid.cost(turn)).sum())
        })
        .with_figures(|&Stickers(cuboid), length| figures(cuboid, length))
        .with_documents(is_facelet_file)
        .with_posed_problems(|&Stickers(cuboid), text| masked::read(cuboid, text))
        .with_bulky_states(stickers > PRINTED_STICKERS)
        .with_forms(|&Stickers(cuboid), position, form| {
            facelets::write(&Facelets::new(cuboid, position), form)
        })
        .with_picture(move |_, position| picture(cuboid, position))
        .with_undoing(|Stickers(cuboid), turns| Some(cuboid.undoing(turns)))
        .with_group(|&Stickers(cuboid), from, goals, budget| {
            let held = HeldCuboid::new(cuboid, None)?;
            let from = from.map(|from| held.as_upright_state(from));
            let goals = Vec::from_iter(goals.iter().map(|goal| held.as_upright_state(goal)));
            file::group::facts(
                &Pieces::of_cuboid(held, None),
                from.as_ref(),
                &Vec::from_iter(&goals),
                budget,
            )
        })
        .with_order(|&Stickers(cuboid), position, turns| {
            let held = HeldCuboid::new(cuboid, None)?;
            let moves =
                turns.map(|turns| Vec::from_iter(turns.iter().map(|&turn| held.as_move(turn))));
            Ok(file::group::order(
                held.puzzle(),
                &held.as_upright_state(position),
                moves.as_deref(),
            ))
        })
        .with_solver(super::phases::NAME, CuboidPhases(cuboid, KeptPhases::new()));
    solvers::NAMES
        .into_iter()
        .fold(definition, |all, name| all.with_solver(name, CuboidSolver::new(cuboid, name)))
}
