//! Pictures of the unfolded puzzle: U above F, D below it, and L F R B in a row.

use antipode_puzzles::Error;
use antipode_puzzles::cuboid::geometry::FACE_LETTERS;
use antipode_report::{Picture, net_layout};

use crate::Facelets;

/// The most stickers across or down a picture.
const MAX_EXTENT: usize = 512;
/// The terminal's colours for the faces, and then that of an ignored cubie.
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

/// A sticker's colour, and whether the mask ignores its cubie.
type Sticker = (usize, bool);

impl Facelets {
    /// Every sticker, face by face and row by row, unless there are too many to draw.
    fn drawn_stickers(&self) -> Result<impl Iterator<Item = Sticker>, Error> {
        let shape = self.cuboid.shape();
        let [width, height, depth] = shape.sizes();
        let ([across, down], _) = net_layout(shape.sizes(), 1, 1);
        if across.max(down) > MAX_EXTENT {
            return Err(Error::TooLarge(format!(
                "a drawing of {width}x{height}x{depth} is {across} by {down} stickers, past the \
                 limit of {MAX_EXTENT}; write a facelet file"
            )));
        }
        let is_ignored = |sticker| self.mask.as_ref().is_some_and(|mask| !mask.covers(sticker));
        Ok(self.colours.iter().map(|&colour| colour.into()).zip(shape.stickers().map(is_ignored)))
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
        let stickers = self.drawn_stickers()?;
        let ([across, down], places) = net_layout(self.cuboid.shape().sizes(), 1, 1);
        let mut rows = vec![vec![None; across]; down];
        places.zip(stickers).for_each(|([x, y], sticker)| rows[y][x] = Some(sticker));
        Ok(rows.into_iter().map(line).collect())
    }

    /// The picture for a report. An ignored cubie is grey.
    pub fn picture(&self) -> Result<Picture, Error> {
        let face = |(colour, is_ignored): Sticker| (!is_ignored).then_some(colour as u8);
        let faces: Vec<_> = self.drawn_stickers()?.map(face).collect();
        Ok(Picture::net(self.cuboid.shape().sizes(), &faces).expect("the size has been checked"))
    }

    /// The picture as an SVG document. An ignored cubie is grey.
    pub fn draw_svg(&self) -> Result<String, Error> {
        let [a, b, c] = self.cuboid.shape().sizes();
        Ok(self.picture()?.svg(&format!("A position of the {a}x{b}x{c} cuboid")))
    }
}
