//! Pictures of the unfolded puzzle: U above F, D below it, and L F R B in a row.

use std::fmt::Write;

use antipode_puzzles::Error;
use antipode_puzzles::cuboid::geometry::FACE_LETTERS;

use crate::Facelets;

/// The most stickers across or down a picture.
const MAX_EXTENT: usize = 512;
/// The colours of the faces, and then that of an ignored cubie.
const PAINTS: [[u8; 3]; 7] = [
    [255, 255, 255],
    [213, 43, 43],
    [30, 165, 80],
    [255, 213, 0],
    [255, 135, 30],
    [50, 110, 230],
    [128, 128, 128],
];
const IGNORED: usize = 6;
const SVG_UNIT: usize = 20;

/// A sticker's colour, and whether the mask ignores its cubie.
type Sticker = (usize, bool);

impl Facelets {
    /// The rows of the picture, with one empty place between faces.
    fn net(&self) -> Result<Vec<Vec<Option<Sticker>>>, Error> {
        let shape = self.cuboid.shape();
        let [width, height, depth] = shape.sizes();
        let (across, down) = (2 * (width + depth) + 3, 2 * depth + height + 2);
        if across.max(down) > MAX_EXTENT {
            return Err(Error::TooLarge(format!(
                "a drawing of {width}x{height}x{depth} is {across} by {down} stickers, past the \
                 limit of {MAX_EXTENT}; write a facelet file"
            )));
        }
        let (front, right) = (depth + 1, depth + width + 2);
        let corners = [
            (0, front),
            (front, right),
            (front, front),
            (front + height + 1, front),
            (front, 0),
            (front, right + depth + 1),
        ];
        let mut net = vec![vec![None; across]; down];
        for (sticker, &colour) in shape.stickers().zip(&self.colours) {
            let [face, row, column] = shape.cell(sticker);
            let is_ignored = self.mask.as_ref().is_some_and(|mask| !mask.covers(sticker));
            net[corners[face].0 + row][corners[face].1 + column] =
                Some((colour.into(), is_ignored));
        }
        Ok(net)
    }

    /// The picture as text, two columns to a sticker. An ignored cubie's letters are in lower case.
    /// If `coloured`, ANSI escapes paint each sticker, and an ignored one grey.
    pub fn draw_text(&self, coloured: bool) -> Result<String, Error> {
        let draw = |place: Option<Sticker>| {
            let Some((colour, is_ignored)) = place else { return "  ".into() };
            let letter = FACE_LETTERS[colour];
            let letter = if is_ignored { letter.to_ascii_lowercase() } else { letter };
            let [r, g, b] = PAINTS[if is_ignored { IGNORED } else { colour }];
            match coloured {
                true => format!("\x1b[30;48;2;{r};{g};{b}m{letter} \x1b[0m"),
                false => format!("{letter} "),
            }
        };
        let line = |row: Vec<_>| {
            row.into_iter().map(draw).collect::<String>().trim_end().to_owned() + "\n"
        };
        Ok(self.net()?.into_iter().map(line).collect())
    }

    /// The picture as an SVG document. An ignored cubie is grey.
    pub fn draw_svg(&self) -> Result<String, Error> {
        let net = self.net()?;
        let [width, height] = [net[0].len(), net.len()].map(|extent| SVG_UNIT * (extent + 2));
        let [a, b, c] = self.cuboid.shape().sizes();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" stroke=\"#222\">\n\
             <title>A position of the {a}x{b}x{c} cuboid</title>\n"
        );
        for (row, y) in net.iter().zip((SVG_UNIT..).step_by(SVG_UNIT)) {
            for (place, x) in row.iter().zip((SVG_UNIT..).step_by(SVG_UNIT)) {
                let Some((colour, is_ignored)) = *place else { continue };
                let [r, g, b] = PAINTS[if is_ignored { IGNORED } else { colour }];
                writeln!(
                    svg,
                    "<rect x=\"{x}\" y=\"{y}\" width=\"{SVG_UNIT}\" height=\"{SVG_UNIT}\" \
                     fill=\"#{r:02x}{g:02x}{b:02x}\"/>"
                )
                .expect("a string takes any text");
            }
        }
        Ok(svg + "</svg>\n")
    }
}
