//! The register of two-player games.

use antipode_games::{AnyGame, Ending, GameKind, Track};

use super::{Family, Instance};
use crate::error::Error;
use crate::spec::{Spec, whole_number};

const TRACKS: [(&str, Track); 3] =
    [("nim", Track::Nim), ("welter", Track::Welter), ("silver-dollar", Track::SilverDollar)];

fn heaps(spec: &Spec, example: &str) -> Result<Vec<u64>, Error> {
    if spec.values.is_empty() {
        return Err(Error::bad_input(format!("write the heaps as in `{example}`")));
    }
    spec.values.iter().map(|heap| whole_number(heap, "a heap")).collect()
}

fn required<'a>(spec: &'a Spec, key: &str, example: &str) -> Result<&'a str, Error> {
    spec.option(key)
        .ok_or_else(|| Error::bad_input(format!("`{key}` is missing; write it as in `{example}`")))
}

const fn game(
    (name, kind): (&'static str, GameKind),
    (example, summary): (&'static str, &'static str),
    options: &'static [(&'static str, &'static str)],
    build: fn(&Spec) -> Result<Instance, Error>,
) -> Family {
    Family {
        name,
        example,
        summary,
        options,
        solvers: Vec::new,
        strategies: kind.strategies(),
        build,
    }
}

const SUBTRACTION: &str = "subtraction:1996,take=1+2+3";
const OCTAL: &str = "octal:100,code=0.77";
const ROUND_TABLE: &str = "round-table:r2=8,d2=4";

/// An option with one value has no default: that value is an example.
pub(super) const GAMES: [Family; 8] = [
    game(
        ("nim", GameKind::Nim),
        ("nim:7,8,9", "Two players take from one heap at a time"),
        &[("misere", "false|true")],
        |spec| {
            let ending = if spec.flag("misere")? { Ending::Misere } else { Ending::Normal };
            Ok(Instance::Game(AnyGame::nim(&heaps(spec, "nim:7,8,9")?, ending)?))
        },
    ),
    game(
        ("subtraction", GameKind::Subtraction),
        (SUBTRACTION, "Take one of some amounts from a heap"),
        &[("take", "1+2+3")],
        |spec| {
            let list = required(spec, "take", SUBTRACTION)?;
            let takes = list
                .split('+')
                .filter(|_| !list.is_empty())
                .map(|take| whole_number(take.trim(), "an amount to take"));
            Ok(Instance::Game(AnyGame::subtraction(
                &heaps(spec, SUBTRACTION)?,
                &takes.collect::<Result<Vec<_>, _>>()?,
            )?))
        },
    ),
    game(
        ("octal", GameKind::Octal),
        (OCTAL, "Take from a heap and perhaps split it, as a code allows"),
        &[("code", "0.77")],
        |spec| {
            Ok(Instance::Game(AnyGame::octal(
                &heaps(spec, OCTAL)?,
                required(spec, "code", OCTAL)?,
            )?))
        },
    ),
    game(
        ("round-table", GameKind::RoundTable),
        (ROUND_TABLE, "Coins on a round table, as a lattice model"),
        &[("r2", "8"), ("d2", "4"), ("centre", "true|false")],
        |spec| {
            if !spec.values.is_empty() {
                return Err(Error::bad_input(format!("write the sizes as in `{ROUND_TABLE}`")));
            }
            let size = |key| whole_number(required(spec, key, ROUND_TABLE)?, key);
            let centre = spec.choice("centre", &[("true", true), ("false", false)])?;
            Ok(Instance::Game(AnyGame::round_table(size("r2")?, size("d2")?, centre)?))
        },
    ),
    game(
        ("coprime-cards", GameKind::CoprimeCards),
        ("coprime-cards:99", "Remove cards; the first player wants the last two coprime"),
        &[],
        |spec| {
            let [cards] = spec.sizes("coprime-cards:99")?;
            Ok(Instance::Game(AnyGame::coprime_cards(cards as u64)?))
        },
    ),
    game(
        ("even-total", GameKind::EvenTotal),
        ("even-total:25", "Mark 1 to 3 cells; an even total wins"),
        &[],
        |spec| {
            let [cells] = spec.sizes("even-total:25")?;
            Ok(Instance::Game(AnyGame::even_total(cells as u64)?))
        },
    ),
    game(
        ("bishops", GameKind::Bishops),
        ("bishops:8x8", "Place bishops where the other side's do not attack"),
        &[],
        |spec| {
            let [width, height] = spec.sizes("bishops:8x8")?;
            Ok(Instance::Game(AnyGame::bishops(width as u64, height as u64)?))
        },
    ),
    game(
        ("spiral", GameKind::Spiral),
        ("spiral:11,31,60", "Move tokens towards the end of a track"),
        &[("rules", "nim|welter|silver-dollar")],
        |spec| {
            Ok(Instance::Game(AnyGame::spiral(
                &heaps(spec, "spiral:11,31,60")?,
                spec.choice("rules", &TRACKS)?,
            )?))
        },
    ),
];
