//! Heaps, tokens, boards and cards.

use maud::html;

use super::shapes::{Picture, cell, require};
use crate::svg::{FAINT, INK, MUTED, block, colour, dot, label, px};

/// The length that fills a row, if the rows are few enough to draw.
fn full_length(rows: &[u64], at_least: &[u64]) -> Option<u64> {
    require((1..=24).contains(&rows.len()))?;
    Some(rows.iter().chain(at_least).fold(1, |largest, &size| size.max(largest)))
}

/// A numbered row for each size: a bar within its capacity, or counters if there are no capacities.
fn rows(sizes: &[u64], largest: u64, capacities: Option<&[u64]>) -> Picture {
    let left = 18.0 + 8.5 * largest.to_string().len() as f64;
    let length = if capacities.is_some() { 400.0 } else { largest as f64 * 20.0 };
    let body = html! {
        @for (row, &size) in sizes.iter().enumerate() {
            @let y = 14.0 + 28.0 * row as f64;
            (label((left - 12.0, y), 15.0, "end", INK, &size.to_string()))
            @if let Some(capacities) = capacities {
                @for (part, fill) in [(capacities[row], FAINT), (size, colour(1))] {
                    (block((left, y - 8.0), (length * part as f64 / largest as f64, 16.0), 3.0, fill))
                }
            } @else {
                @for counter in 0..size { (dot((left + 10.0 + 20.0 * counter as f64, y), 8.0, colour(1))) }
            }
        }
    };
    Picture { size: (left + length + 2.0, 28.0 * sizes.len() as f64), body }
}

impl Picture {
    /// Up to 24 bars, such as jugs, each filled to a level out of its capacity.
    pub fn bars(levels: &[u64], capacities: &[u64]) -> Option<Picture> {
        require(levels.len() == capacities.len())?;
        Some(rows(levels, full_length(levels, capacities)?, Some(capacities)))
    }

    /// Up to 24 heaps of counters, or bars if one is above 20. `start` has the sizes at the start
    /// of play, which fix the scale so that pieces do not jump about.
    pub fn heaps(sizes: &[u64], start: &[u64]) -> Option<Picture> {
        let largest = full_length(sizes, start)?;
        Some(rows(sizes, largest, (largest > 20).then_some(&[largest; 24])))
    }

    /// Up to 24 tokens at these cells of a track, each in a lane of its own. `start` is as for
    /// [`heaps`](Picture::heaps).
    pub fn tokens(cells: &[u64], start: &[u64]) -> Option<Picture> {
        let largest = full_length(cells, start)?;
        let place = |cell: u64| 14.0 + 340.0 * cell as f64 / largest as f64;
        let height = 34.0 * cells.len() as f64;
        let body = html! {
            (block((12.5, 4.0), (3.0, height - 8.0), 1.0, MUTED))
            @for (lane, &token) in cells.iter().enumerate() {
                @let y = 20.0 + 34.0 * lane as f64;
                (block((14.0, y - 1.0), (340.0, 2.0), 0.0, FAINT))
                @if largest <= 64 { @for cell in 1..=largest { (dot((place(cell), y), 1.6, "#9aa5b1")) } }
                (dot((place(token), y), 8.0, colour(lane)))
                (label((place(token) + 10.0, y - 11.0), 13.0, "start", INK, &token.to_string()))
            }
        };
        Some(Picture { size: (370.0 + 8.0 * largest.to_string().len() as f64, height), body })
    }

    /// Up to 400 small squares, row by row, each lit or faint.
    pub fn cells(columns: usize, is_lit: &[bool]) -> Option<Picture> {
        let count = is_lit.len();
        require(columns > 0 && (1..=400).contains(&count))?;
        let body = html! {
            @for (index, &is_lit) in is_lit.iter().enumerate() {
                (block(cell(index, columns, 20.0), (17.0, 17.0), 3.0, if is_lit { colour(1) } else { FAINT }))
            }
        };
        let size = (count.min(columns) as f64 * 20.0, count.div_ceil(columns) as f64 * 20.0);
        Some(Picture { size, body })
    }

    /// Up to 300 cards numbered from 1, with those that do not remain faint.
    pub fn cards(remains: &[bool]) -> Option<Picture> {
        let count = remains.len();
        require((1..=300).contains(&count))?;
        let body = html! {
            @for (index, &remains) in remains.iter().enumerate() {
                @let (x, y) = cell(index, 12, 34.0);
                @let (fill, ink) = if remains { (colour(1), "#fff") } else { ("#f0f2f5", "#9aa5b1") };
                (block((x + 2.0, y * 1.25 + 2.0), (30.0, 38.0), 4.0, fill))
                (label((x + 17.0, y * 1.25 + 21.0), 14.0, "middle", ink, &(index + 1).to_string()))
            }
        };
        let size = (count.min(12) as f64 * 34.0, count.div_ceil(12) as f64 * 42.5);
        Some(Picture { size, body })
    }

    /// A chessboard of up to 26 columns and 676 squares, with the pieces of A and then those of B.
    /// A piece is a column and a row, from 0 at the bottom left.
    pub fn board([columns, rows]: [usize; 2], pieces: [&[(usize, usize)]; 2]) -> Option<Picture> {
        require(columns <= 26 && (1..=676).contains(&columns.saturating_mul(rows)))?;
        require(pieces.concat().iter().all(|&(column, row)| column < columns && row < rows))?;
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
                @for (player, letter) in [(0, "A"), (1, "B")] {
                    @for &(column, row) in pieces[player] {
                        @let centre = (16.0 + 32.0 * column as f64, height - 16.0 - 32.0 * row as f64);
                        (dot(centre, 12.5, colour(player)))
                        (label(centre, 14.0, "middle", "#fff", letter))
                    }
                }
            }
        };
        Some(Picture { size: (width + 26.0, height + 22.0), body })
    }

    /// A round table with up to 1,000 marked `points`, and `coins` of one diameter. The table
    /// reaches half a coin past `radius` from (0, 0), and y is upwards.
    pub fn coins(
        radius: f64,
        diameter: f64,
        points: &[(i64, i64)],
        coins: &[(i64, i64)],
    ) -> Option<Picture> {
        let scale = 126.0 / (radius + diameter / 2.0);
        require(radius >= 0.0 && diameter > 0.0 && scale.is_normal())?;
        require(points.len().max(coins.len()) <= 1000)?;
        let place = |&(x, y): &(i64, i64)| (130.0 + scale * x as f64, 130.0 - scale * y as f64);
        let body = html! {
            (dot((130.0, 130.0), 129.0, "#f1ead9"))
            @for point in points { (dot(place(point), 2.0, MUTED)) }
            @for (x, y) in coins.iter().map(place) {
                circle cx=(px(x)) cy=(px(y)) r=(px(diameter / 2.0 * scale)) fill=(colour(4)) fill-opacity="0.8" stroke="#8a5f00" {}
            }
        };
        Some(Picture { size: (260.0, 260.0), body })
    }
}
