//! Pegs, tiles and pancakes.

use maud::html;

use super::shapes::{Picture, cell, require};
use crate::svg::{FAINT, INK, MUTED, block, colour, label};
use crate::value::clip;

impl Picture {
    /// Up to 64 discs on up to 8 pegs. `discs` has the peg of each from 0, the largest first.
    pub fn pegs(pegs: usize, discs: &[usize]) -> Option<Picture> {
        let count = discs.len();
        require(pegs <= 8 && (1..=64).contains(&count) && discs.iter().all(|&peg| peg < pegs))?;
        let thickness = (200.0 / count as f64).clamp(4.0, 20.0);
        let floor = 22.0 + thickness * count as f64;
        let body = html! {
            @for (peg, letter) in ('A'..).take(pegs).enumerate() {
                @let x = 60.0 + 120.0 * peg as f64;
                (block((x - 2.5, 6.0), (5.0, floor - 4.0), 2.5, "#b8c0c9"))
                (label((x, floor + 18.0), 14.0, "middle", INK, &letter.to_string()))
                @for (level, size) in (1..=count).rev().filter(|size| discs[count - size] == peg).enumerate() {
                    @let (width, y) = (20.0 + 90.0 * size as f64 / count as f64, floor - thickness * (level + 1) as f64);
                    // Neighbouring sizes differ in colour, so that a disc can be followed from frame to frame.
                    (block((x - width / 2.0, y), (width, thickness - 1.0), thickness / 2.5, colour(size % 6)))
                    @if thickness >= 13.0 { (label((x, y + thickness / 2.0 - 0.5), 12.0, "middle", "#fff", &size.to_string())) }
                }
            }
            (block((0.0, floor), (120.0 * pegs as f64, 5.0), 2.5, MUTED))
        };
        Some(Picture { size: (120.0 * pegs as f64, floor + 30.0), body })
    }

    /// Up to 256 tiles, row by row. A label is cut at four characters, and an empty one is a hole.
    pub fn grid(columns: usize, labels: &[String]) -> Option<Picture> {
        Picture::marked_grid(columns, labels, &|_| true)
    }

    /// A [`grid`](Picture::grid) in which only the tiles at marked indices are blue, such as those
    /// that are where the goal has them.
    pub fn marked_grid(
        columns: usize,
        labels: &[String],
        is_marked: &dyn Fn(usize) -> bool,
    ) -> Option<Picture> {
        require([columns, labels.len()].iter().all(|count| (1..=256).contains(count)))?;
        let rows = labels.len().div_ceil(columns);
        let size = (columns as f64 * 44.0 + 4.0, rows as f64 * 44.0 + 4.0);
        let body = html! {
            (block((0.0, 0.0), size, 7.0, FAINT))
            @for (index, text) in labels.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
                @let (x, y) = cell(index, columns, 44.0);
                (block((x + 4.0, y + 4.0), (40.0, 40.0), 5.0, if is_marked(index) { colour(1) } else { MUTED }))
                (label((x + 24.0, y + 24.0), 17.0, "middle", "#fff", &clip(text, 4)))
            }
        };
        Some(Picture { size, body })
    }

    /// Up to 128 pancakes with sizes from 1 to their number, the top one first. A negative size is
    /// upside down, and if `is_two_sided` each has a dark side.
    pub fn stack(sizes: &[i64], is_two_sided: bool) -> Option<Picture> {
        let fits = |size: &i64| (1..=sizes.len() as u64).contains(&size.unsigned_abs());
        require((1..=128).contains(&sizes.len()) && sizes.iter().all(fits))?;
        let count = sizes.len() as f64;
        let pitch = (320.0 / count).clamp(4.0, 22.0);
        let body = html! {
            @for (level, &size) in sizes.iter().enumerate() {
                @let (width, y) = (36.0 + 200.0 * size.abs() as f64 / count, level as f64 * pitch);
                (block((125.0 - width / 2.0, y), (width, pitch * 0.9), pitch / 3.0, "#f0c070"))
                @if is_two_sided || size < 0 {
                    @let y = if size < 0 { y } else { y + pitch * 0.72 };
                    (block((128.0 - width / 2.0, y), (width - 6.0, pitch * 0.18), 2.0, "#4a2c12"))
                }
                @if pitch >= 13.0 { (label((125.0, y + pitch * 0.45), 11.0, "middle", INK, &size.to_string())) }
            }
            (block((0.0, count * pitch), (250.0, 5.0), 2.5, MUTED))
        };
        Some(Picture { size: (250.0, count * pitch + 6.0), body })
    }
}
