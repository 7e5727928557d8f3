//! The unfolded cuboid: U above F, L F R B in a row, and D below.

use maud::html;

use super::shapes::{Picture, require};
use crate::svg::{INK, block};

const FACES: [&str; 6] = ["#fff", "#d7263d", "#1a9850", "#ffd92f", "#ff9f43", "#2166ac"];

/// The width and height of a cuboid's net, and the top left corner `[x, y]` of each sticker, in the
/// order of [`Picture::net`]. A sticker is `pitch` wide, and faces are `gap` apart.
pub fn net_layout(
    [width, height, depth]: [usize; 3],
    pitch: usize,
    gap: usize,
) -> ([usize; 2], impl Iterator<Item = [usize; 2]>) {
    let [w, h, d] = [width, height, depth].map(|side| side * pitch + gap);
    let faces = [
        ([d, 0], width, depth),
        ([d + w, d], depth, height),
        ([d, d], width, height),
        ([d, d + h], width, depth),
        ([0, d], depth, height),
        ([2 * d + w, d], width, height),
    ];
    let places = faces.into_iter().flat_map(move |([x, y], columns, rows)| {
        (0..columns * rows).map(move |at| [x + at % columns * pitch, y + at / columns * pitch])
    });
    ([2 * (w + d) - gap, h + 2 * d - gap], places)
}

impl Picture {
    /// The unfolded cuboid of this width, height and depth, at most 512 stickers across or down.
    ///
    /// `stickers` goes through the faces U R F D L B, each row by row. Each is the face from 0 to 5
    /// whose colour it has, or `None` for grey.
    pub fn net(sides: [usize; 3], stickers: &[Option<u8>]) -> Option<Picture> {
        require(sides.iter().all(|side| (1..=512).contains(side)))?;
        let extent = net_layout(sides, 1, 0).0.into_iter().max()?;
        let pitch = (400 / extent).clamp(4, 26);
        let [width, height, depth] = sides;
        require(
            extent <= 512 && stickers.len() == 2 * (width * height + (width + height) * depth),
        )?;
        let (size, places) = net_layout(sides, pitch, 4);
        let ([across, down], pitch) = (size.map(|length| length as f64 + 4.0), pitch as f64);
        let body = html! {
            g stroke=(INK) {
                @for ([x, y], sticker) in places.zip(stickers) {
                    @let fill = sticker.map_or(Some(&"#808080"), |face| FACES.get(usize::from(face)))?;
                    (block((x as f64 + 2.0, y as f64 + 2.0), (pitch, pitch), pitch / 10.0, fill))
                }
            }
        };
        Some(Picture { size: (across, down), body })
    }
}
