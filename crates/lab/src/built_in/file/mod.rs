//! Permutation puzzles from files, or from generators in the spec.

mod domain;
pub(super) mod group;
mod phases;
mod posed;

use antipode_cuboids::Facelets;
use antipode_puzzles::file::{self, Cayley, FilePuzzle, Metric};
use antipode_puzzles::{Arrangement, cuboid};
use antipode_search::Puzzle;
use antipode_search::bfs::Tiered;

use super::cuboid::is_facelet_file;
use super::tables::{self, LOG10_QUICK_STATES};
use crate::{Definition, Error, Family, Spec, Stage};
pub(super) use domain::Pieces;
use phases::FilePhases;

const KINDS: [(&str, &str); 4] = [
    ("puzzle.tws", "A twsearch puzzle file"),
    ("puzzle.def", "A ksolve+ puzzle file"),
    ("puzzle.json", "A KPuzzle definition of cubing.js"),
    ("puzzle.txt", "Generators in cycle or one-line notation, or a GAP file"),
];

pub(super) fn family() -> Family {
    Family::puzzle("cycles:(1 2 3)", "The same, in the spec itself", |spec| {
        Ok(whole(read(spec)?, spec))
    })
    .with_files(&KINDS, |_, _| true)
    .with_bounds(|spec| group::bounds(&read(spec)?, spec.budget()))
}

pub(super) fn cayley_graphs() -> Family {
    let summary = "Cayley graphs of 1..n: lrx, topspin, coxeter, transpositions, star or reversals";
    Family::puzzle("cayley:topspin,n=8,k=4", summary, |spec| Ok(whole(cayley(spec)?, spec)))
        .with_option("n", "8")
        .with_option("k", "4")
        .with_file_options(&["moves", "metric", "pattern", "chain"])
        .with_bounds(|spec| group::bounds(&cayley(spec)?, spec.budget()))
}

fn cayley(spec: &Spec) -> Result<FilePuzzle, Error> {
    let reversed = spec.option("k").map(|_| spec.number("k")).transpose()?;
    let names = [
        ("lrx", Cayley::Lrx),
        ("topspin", Cayley::TopSpin(reversed.unwrap_or(4))),
        ("coxeter", Cayley::Coxeter),
        ("transpositions", Cayley::Transpositions),
        ("star", Cayley::Star),
        ("reversals", Cayley::Reversals),
    ];
    let family = spec.word("kind of graph", &names)?;
    if reversed.is_some() && !matches!(family, Cayley::TopSpin(_)) {
        return Err(Error::bad_input("only `topspin` has a k"));
    }
    chosen(file::Definition::cayley(family, spec.number("n")?)?, spec)
}

fn read(spec: &Spec) -> Result<FilePuzzle, Error> {
    if is_facelet_file(spec.text()) {
        let own = super::cuboid::spec(Facelets::parse(spec.text())?.cuboid(cuboid::Metric::Slice));
        return Err(Error::bad_input(format!(
            "this is a position, not a puzzle; give it as `{own} --from FILE`"
        )));
    } else if spec.option("abstraction").is_some() {
        return Err(
            Error::bad_input("it is for PSVN files; here, try --pattern").at("--abstraction")
        );
    }
    chosen(file::Definition::parse(spec.text())?, spec)
}

/// The puzzle with the pattern, the moves and the metric that the user chose.
fn chosen(mut pieces: file::Definition, spec: &Spec) -> Result<FilePuzzle, Error> {
    pieces.remarks().iter().for_each(|remark| spec.budget().warn(remark));
    // A goal that is a KPuzzle pattern, but no position of the puzzle, is taken as the pattern.
    let goal = spec
        .goal()
        .filter(|(text, _)| text.trim_start().starts_with('{') && !pieces.has_position(text));
    if let Some((text, place)) = spec.pattern().or(goal) {
        pieces = pieces.with_pattern(text).map_err(|error| Error::from(error).at(place))?;
    }
    let metric = spec.option("metric").map(|name| match name {
        "half" => Metric::Half,
        "quarter" => Metric::Quarter,
        _ => Metric::Forward,
    });
    let moves = spec.option("moves");
    FilePuzzle::new(pieces, moves, metric).map_err(|error| match moves {
        Some(_) => Error::from(error).at("--moves"),
        None => error.into(),
    })
}

fn whole(puzzle: FilePuzzle, spec: &Spec) -> Definition<Pieces> {
    of_file(puzzle.solved(), puzzle, spec.option("chain"))
}

fn of_file(solved: Arrangement, puzzle: FilePuzzle, chain: Option<&str>) -> Definition<Pieces> {
    definition(solved, Pieces { puzzle, held: None, chain: chain.map(str::to_owned) })
        .with_rotations(|Pieces { puzzle, .. }, position| Ok(puzzle.rotations_of(position)?))
        .with_wording(|Pieces { puzzle, .. }, line| puzzle.reworded(line))
        .with_documents(|line| line.trim_start().starts_with('{'))
        .with_blocks(|Pieces { puzzle, .. }, setting| {
            posed::problem(puzzle, setting, |puzzle, start, goal| {
                of_file(goal, puzzle, None).with_start(start).into()
            })
        })
}

/// What a file and a cuboid with chosen moves have in common.
pub(super) fn definition(solved: Arrangement, pieces: Pieces) -> Definition<Pieces> {
    let chain = pieces
        .chain
        .as_ref()
        .map(|chain| pieces.held.as_ref().map_or(chain.clone(), |held| held.renamed(chain)));
    let phases = FilePhases::new(pieces.puzzle.clone(), chain);
    Definition::solved_at(pieces, solved)
        .with_solver(super::phases::NAME, phases)
        .with_stages(|pieces, _, _| {
            Vec::from_iter(pieces.chain.as_ref().map(|_| Stage::new(super::phases::NAME)))
        })
        .with_inverse_moves()
        .with_engines()
        .with_representatives(group::representatives)
        .with_estimate("misplaced pieces", FilePuzzle::estimate)
        .with_tables(|puzzle, goals, tuning, budget| {
            let built = (tables::are_wanted(tuning)
                && (!tuning.is_backward || puzzle.is_undirected()))
            .then(|| Ok(puzzle.optimal(goals, tables::settings(tuning)?, budget)?));
            tables::or_without(
                built.transpose().map(|own| own.map(|own| Box::new(own) as _)),
                budget,
            )
        })
        .with_best_solver(|Pieces { puzzle, .. }| {
            // Without tables, IDA* is slow and cannot tell that a position is unsolvable.
            if puzzle.is_bandaged() || puzzle.log10_states() <= LOG10_QUICK_STATES {
                "bidirectional"
            } else {
                "ida"
            }
        })
        .with_random(
            |Pieces { puzzle, .. }, seed, budget| Ok(puzzle.random_position(seed, budget)?),
        )
        .with_invariant(|Pieces { puzzle, .. }, from, to, budget| {
            group::obstacle(puzzle, from, to, budget)
        })
        .with_group(group::facts)
        .with_order(|Pieces { puzzle, .. }, position, moves| {
            Ok(group::order(puzzle, position, moves))
        })
        .with_undoing(|Pieces { puzzle, .. }, moves| puzzle.undoing(moves))
        .with_scrambles(|Pieces { puzzle, .. }, position, step| {
            puzzle.play(position, step)?;
            // One turn that stands for several may have jumped an illegal position.
            Ok(puzzle.cost(step).is_ok_and(|cost| cost <= 1 || !puzzle.has_illegal_positions()))
        })
}
