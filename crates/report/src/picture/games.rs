//! Heaps, tokens, boards and cards.

use maud::html;

use super::{Picture, cell, numbers};
use crate::spec::Spec;
use crate::svg::{FAINT, INK, MUTED, block, colour, dot, label, px};

const MAX_HEAPS: usize = 24;

/// The sizes in a state, and the largest that the trail has.
fn sizes(start: &str, state: &str) -> Option<(Vec<u64>, u64)> {
    let sizes = numbers::<u64>(state, MAX_HEAPS)?;
    let first = numbers::<u64>(start, MAX_HEAPS).unwrap_or_default();
    let largest = sizes.iter().chain(&first).fold(1, |largest, &size| size.max(largest));
    Some((sizes, largest))
}

/// Counters while they can be counted, and bars beyond that.
pub fn heaps(start: &str, state: &str) -> Option<Picture> {
    let (heaps, largest) = sizes(start, state)?;
    let left = 18.0 + 8.5 * largest.to_string().len() as f64;
    let length = largest.min(20) as f64 * 20.0;
    let body = html! {
        @for (row, &heap) in heaps.iter().enumerate() {
            @let y = 14.0 + 28.0 * row as f64;
            (label((left - 12.0, y), 15.0, "end", INK, &heap.to_string()))
            @if largest <= 20 {
                @for counter in 0..heap { (dot((left + 10.0 + 20.0 * counter as f64, y), 8.0, colour(1))) }
            } @else {
                (block((left, y - 8.0), (length, 16.0), 3.0, FAINT))
                (block((left, y - 8.0), (length * heap as f64 / largest as f64, 16.0), 3.0, colour(1)))
            }
        }
    };
    Some(Picture { size: (left + length + 2.0, 28.0 * heaps.len() as f64), body })
}

/// Each token has a lane of its own, since tokens may share a cell.
pub fn tokens(start: &str, state: &str) -> Option<Picture> {
    let (tokens, largest) = sizes(start, state)?;
    let place = |cell: u64| 14.0 + 340.0 * cell as f64 / largest as f64;
    let height = 34.0 * tokens.len() as f64;
    let body = html! {
        (block((12.5, 4.0), (3.0, height - 8.0), 1.0, MUTED))
        @for (lane, &token) in tokens.iter().enumerate() {
            @let y = 20.0 + 34.0 * lane as f64;
            (block((14.0, y - 1.0), (340.0, 2.0), 0.0, FAINT))
            @if largest <= 64 { @for cell in 1..=largest { (dot((place(cell), y), 1.6, "#9aa5b1")) } }
            (dot((place(token), y), 8.0, colour(lane)))
            (label((place(token) + 10.0, y - 11.0), 13.0, "start", INK, &token.to_string()))
        }
    };
    Some(Picture { size: (370.0 + 8.0 * largest.to_string().len() as f64, height), body })
}

/// The cells of `even-total`, with the marked ones faint.
pub fn cells(start: &str, state: &str) -> Option<Picture> {
    let count =
        |state: &str| state.split_once(',')?.0.parse::<usize>().ok().filter(|&count| count <= 400);
    let left = count(state)?;
    let all = count(start)?.max(left).max(1);
    let body = html! {
        @for index in 0..all { (block(cell(index, 20, 20.0), (17.0, 17.0), 3.0, if index < left { colour(1) } else { FAINT })) }
    };
    Some(Picture { size: (all.min(20) as f64 * 20.0, all.div_ceil(20) as f64 * 20.0), body })
}

/// The items of a list in which `-` stands for none.
fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|&item| item != "-")
}

pub fn bishops([columns, rows]: [usize; 2], state: &str) -> Option<Picture> {
    if columns > 26 || columns * rows > 676 {
        return None;
    }
    let (first, second) = state.split_once('/')?;
    let mut pieces = Vec::new();
    for (player, list) in [first, second].into_iter().enumerate() {
        for square in items(list) {
            let column = usize::from(square.bytes().next()?.checked_sub(b'a')?);
            let row = rows.checked_sub(square.get(1..)?.parse().ok()?)?;
            pieces.push(
                (column < columns && row < rows).then_some((player, row * columns + column))?,
            );
        }
    }
    let (width, height) = (columns as f64 * 32.0, rows as f64 * 32.0);
    let body = html! {
        g transform="translate(24)" {
            (block((0.0, 0.0), (width, height), 0.0, "#f1ead9"))
            @for index in (0..columns * rows).filter(|index| (index % columns + rows - index / columns) % 2 == 1) {
                (block(cell(index, columns, 32.0), (32.0, 32.0), 0.0, "#cdbb98"))
            }
            @for (column, letter) in ('a'..='z').take(columns).enumerate() {
                (label((16.0 + 32.0 * column as f64, height + 10.0), 12.0, "middle", MUTED, &letter.to_string()))
            }
            @for row in 0..rows { (label((-6.0, 16.0 + 32.0 * row as f64), 12.0, "end", MUTED, &(rows - row).to_string())) }
            @for (player, index) in pieces {
                @let (x, y) = cell(index, columns, 32.0);
                (dot((x + 16.0, y + 16.0), 12.5, colour(player)))
                (label((x + 16.0, y + 16.0), 14.0, "middle", "#fff", ["A", "B"][player]))
            }
        }
    };
    Some(Picture { size: (width + 26.0, height + 22.0), body })
}

/// Coins have the diameter at which two that touch are just legal.
pub fn table(spec: &Spec, state: &str) -> Option<Picture> {
    let r2 = spec.option("r2").filter(|&r2| r2 <= 200)? as i64;
    let coin = (spec.option("d2")?.clamp(1, 800) as f64).sqrt() / 2.0;
    let is_on_table = |&(x, y): &(i64, i64)| x * x + y * y <= r2;
    let point = |text: &str| {
        let (x, y) = text.split_once(':')?;
        Some((x.parse::<i8>().ok()?.into(), y.parse::<i8>().ok()?.into())).filter(is_on_table)
    };
    let coins: Vec<_> = items(state).map(point).collect::<Option<_>>()?;
    let scale = 126.0 / ((r2 as f64).sqrt() + coin);
    let place = |(x, y): (i64, i64)| (130.0 + scale * x as f64, 130.0 - scale * y as f64);
    let reach = -r2.isqrt()..=r2.isqrt();
    let lattice =
        reach.clone().flat_map(|x| reach.clone().map(move |y| (x, y))).filter(is_on_table);
    let has_centre = !spec.has("centre=false");
    let body = html! {
        (dot((130.0, 130.0), 129.0, "#f1ead9"))
        @for point in lattice.filter(|&point| has_centre || point != (0, 0)) { (dot(place(point), 2.0, MUTED)) }
        @for (x, y) in coins.into_iter().map(place) {
            circle cx=(px(x)) cy=(px(y)) r=(px(coin * scale)) fill=(colour(4)) fill-opacity="0.8" stroke="#8a5f00" {}
        }
    };
    Some(Picture { size: (260.0, 260.0), body })
}

pub fn cards(count: usize, state: &str) -> Option<Picture> {
    if count > 300 {
        return None;
    }
    let mut remains = vec![false; count];
    for item in items(state) {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        remains
            .get_mut(first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?)?
            .fill(true);
    }
    let body = html! {
        @for (index, &remains) in remains.iter().enumerate() {
            @let (x, y) = cell(index, 12, 34.0);
            @let (fill, ink) = if remains { (colour(1), "#fff") } else { ("#f0f2f5", "#9aa5b1") };
            (block((x + 2.0, y * 1.25 + 2.0), (30.0, 38.0), 4.0, fill))
            (label((x + 17.0, y * 1.25 + 21.0), 14.0, "middle", ink, &(index + 1).to_string()))
        }
    };
    Some(Picture { size: (count.min(12) as f64 * 34.0, count.div_ceil(12) as f64 * 42.5), body })
}
