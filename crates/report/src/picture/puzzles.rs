//! Pegs, nets, tiles and pancakes.

use maud::html;

use super::{Picture, cell, numbers};
use crate::spec::Spec;
use crate::svg::{FAINT, INK, MUTED, block, colour, label};

/// Neighbouring sizes differ in colour, so that a disc can be followed from frame to frame.
fn disc_colour(size: usize) -> &'static str {
    colour(size % 6)
}

pub fn pegs(spec: &Spec, state: &str) -> Option<Picture> {
    let (pegs, discs) = (spec.option("pegs").unwrap_or(3), state.len());
    let is_peg = |letter: u8| letter >= b'A' && usize::from(letter - b'A') < pegs;
    if pegs > 8 || !(1..=64).contains(&discs) || !state.bytes().all(is_peg) {
        return None;
    }
    let thickness = (200.0 / discs as f64).clamp(4.0, 20.0);
    let floor = 22.0 + thickness * discs as f64;
    let body = html! {
        @for (peg, letter) in (b'A'..).take(pegs).enumerate() {
            @let x = 60.0 + 120.0 * peg as f64;
            (block((x - 2.5, 6.0), (5.0, floor - 4.0), 2.5, "#b8c0c9"))
            (label((x, floor + 18.0), 14.0, "middle", INK, &char::from(letter).to_string()))
            @for (level, (rank, _)) in state.bytes().enumerate().filter(|disc| disc.1 == letter).enumerate() {
                @let size = discs - rank;
                @let (width, y) = (20.0 + 90.0 * size as f64 / discs as f64, floor - thickness * (level + 1) as f64);
                (block((x - width / 2.0, y), (width, thickness - 1.0), thickness / 2.5, disc_colour(size)))
                @if thickness >= 13.0 { (label((x, y + thickness / 2.0 - 0.5), 12.0, "middle", "#fff", &size.to_string())) }
            }
        }
        (block((0.0, floor), (120.0 * pegs as f64, 5.0), 2.5, MUTED))
    };
    Some(Picture { size: (120.0 * pegs as f64, floor + 30.0), body })
}

/// The usual unfolded cuboid: U above F, L F R B in a row, and D below.
pub fn net([width, height, depth]: [usize; 3], state: &str) -> Option<Picture> {
    const STICKERS: [&str; 6] = ["#fff", "#d7263d", "#1a9850", "#ffd92f", "#ff9f43", "#2166ac"];
    let letters = state.chars().filter(|&c| c != '/' && !c.is_whitespace());
    let stickers: Vec<&str> =
        letters.map(|c| Some(STICKERS["URFDLB".find(c)?])).collect::<Option<_>>()?;
    if stickers.len() != 2 * (width * height + width * depth + height * depth)
        || stickers.len() > 1024
    {
        return None;
    }
    let pitch =
        (400.0 / (2 * (width + depth)).max(height + 2 * depth) as f64).clamp(4.0, 26.0).floor();
    let [w, h, d] = [width, height, depth].map(|side| side as f64 * pitch + 4.0);
    let faces = [
        ((d, 0.0), width, depth),
        ((d + w, d), depth, height),
        ((d, d), width, height),
        ((d, d + h), width, depth),
        ((0.0, d), depth, height),
        ((2.0 * d + w, d), width, height),
    ];
    let places = faces.into_iter().flat_map(|((left, top), columns, rows)| {
        (0..columns * rows)
            .map(move |index| cell(index, columns, pitch))
            .map(move |(x, y)| (left + x + 2.0, top + y + 2.0))
    });
    let body = html! {
        g stroke=(INK) { @for (place, fill) in places.zip(stickers) { (block(place, (pitch, pitch), pitch / 10.0, fill)) } }
    };
    Some(Picture { size: (2.0 * (w + d), h + 2.0 * d), body })
}

pub fn tiles([columns, rows]: [usize; 2], state: &str) -> Option<Picture> {
    let tiles = numbers::<usize>(state, 256).filter(|tiles| tiles.len() == columns * rows)?;
    let size = (columns as f64 * 44.0 + 4.0, rows as f64 * 44.0 + 4.0);
    let body = html! {
        (block((0.0, 0.0), size, 7.0, FAINT))
        @for (index, &tile) in tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            @let (x, y) = cell(index, columns, 44.0);
            (block((x + 4.0, y + 4.0), (40.0, 40.0), 5.0, if tile == index { colour(1) } else { MUTED }))
            (label((x + 24.0, y + 24.0), 17.0, "middle", "#fff", &tile.to_string()))
        }
    };
    Some(Picture { size, body })
}

pub fn pancakes(is_burnt: bool, state: &str) -> Option<Picture> {
    let stack = numbers::<i16>(state, 128)?;
    if stack.iter().any(|size| !(1..=stack.len()).contains(&usize::from(size.unsigned_abs()))) {
        return None;
    }
    let count = stack.len() as f64;
    let pitch = (320.0 / count).clamp(4.0, 22.0);
    let body = html! {
        @for (level, &size) in stack.iter().enumerate() {
            @let (width, y) = (36.0 + 200.0 * f64::from(size).abs() / count, level as f64 * pitch);
            (block((125.0 - width / 2.0, y), (width, pitch * 0.9), pitch / 3.0, "#f0c070"))
            @if is_burnt || size < 0 {
                @let y = if size < 0 { y } else { y + pitch * 0.72 };
                (block((128.0 - width / 2.0, y), (width - 6.0, pitch * 0.18), 2.0, "#4a2c12"))
            }
            @if pitch >= 13.0 { (label((125.0, y + pitch * 0.45), 11.0, "middle", INK, &size.to_string())) }
        }
        (block((0.0, count * pitch), (250.0, 5.0), 2.5, MUTED))
    };
    Some(Picture { size: (250.0, count * pitch + 6.0), body })
}
