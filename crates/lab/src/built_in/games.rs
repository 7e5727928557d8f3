//! The two-player games.

use antipode_games::{AnyGame, Ending, Track};
use antipode_report::built_in_picture;

use crate::Family;

pub(super) fn families() -> [Family; 8] {
    let all = [
        Family::game("nim:7,8,9", "Two players take from one heap at a time", |spec| {
            let ending = spec.choice("misere", &[Ending::Normal, Ending::Misere])?;
            Ok(AnyGame::nim(&spec.numbers("a heap")?, ending)?)
        })
        .with_option("misere", "false|true"),
        Family::game(
            "subtraction:1996,take=1+2+3",
            "Take one of some amounts from a heap",
            |spec| Ok(AnyGame::subtraction(&spec.numbers("a heap")?, &spec.list("take")?)?),
        )
        .with_option("take", "1+2+3"),
        Family::game(
            "octal:100,code=0.77",
            "Take from a heap and perhaps split it, as a code allows",
            |spec| Ok(AnyGame::octal(&spec.numbers("a heap")?, spec.value("code")?)?),
        )
        .with_option("code", "0.77"),
        Family::game(
            "round-table:r2=8,d2=4",
            "Coins on a round table, as a lattice model",
            |spec| {
                let ([], has_centre) = (spec.sizes()?, spec.choice("centre", &[true, false])?);
                Ok(AnyGame::round_table(spec.number("r2")?, spec.number("d2")?, has_centre)?)
            },
        )
        .with_option("r2", "8")
        .with_option("d2", "4")
        .with_option("centre", "true|false"),
        Family::game(
            "coprime-cards:99",
            "Remove cards; the first player wants the last two coprime",
            |spec| Ok(AnyGame::coprime_cards(spec.sizes::<1>()?[0] as u64)?),
        ),
        Family::game("even-total:25", "Mark 1 to 3 cells; an even total wins", |spec| {
            Ok(AnyGame::even_total(spec.sizes::<1>()?[0] as u64)?)
        }),
        Family::game("bishops:8x8", "Place bishops where the other side's do not attack", |spec| {
            let [width, height] = spec.sizes()?;
            Ok(AnyGame::bishops(width as u64, height as u64)?)
        }),
        Family::game("spiral:11,31,60", "Move tokens towards the end of a track", |spec| {
            let track = spec.choice("rules", &[Track::Nim, Track::Welter, Track::SilverDollar])?;
            Ok(AnyGame::spiral(&spec.numbers("a heap")?, track)?)
        })
        .with_option("rules", "nim|welter|silver-dollar"),
    ];
    all.map(|family| family.with_pictures(built_in_picture))
}
