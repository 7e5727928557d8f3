//! A cuboid's stickers as people write them: in any layout, and in any six symbols.

use super::geometry::FACE_LETTERS;
use super::puzzle::Cuboid;
use crate::written::is_punctuation;

/// The most stickers on which every naming of the colours is tried.
const MAX_UNCENTRED_STICKERS: usize = 1 << 17;
/// Without centres to say otherwise, white is on top and green in front where the shape allows.
const USUAL_ORDER: &str = "WRGYOB";

fn symbols(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !is_punctuation(c)).map(|c| c.to_ascii_uppercase())
}

impl Cuboid {
    /// The stickers face by face, also if the text is the unfolded picture with L, F, R and B side by side.
    fn in_face_order(&self, text: &str) -> String {
        let [width, height, depth] = self.shape.sizes;
        let rows = || text.lines().filter(|line| symbols(line).next().is_some());
        let length = |row: usize| {
            if (depth..depth + height).contains(&row) { 2 * (width + depth) } else { width }
        };
        let is_net = rows().count() == 2 * depth + height
            && rows().enumerate().all(|(row, line)| symbols(line).count() == length(row));
        if !is_net {
            return symbols(text).collect();
        }
        // The first row, the rows, the first column and the columns of U, R, F, D, L and B.
        let faces = [
            [0, depth, 0, width],
            [depth, height, depth + width, depth],
            [depth, height, depth, width],
            [depth + height, depth, 0, width],
            [depth, height, 0, depth],
            [depth, height, 2 * depth + width, width],
        ];
        let face = |[top, down, left, across]: [usize; 4]| {
            rows().skip(top).take(down).flat_map(move |line| symbols(line).skip(left).take(across))
        };
        faces.into_iter().flat_map(face).collect()
    }

    /// The stickers in the letters of their home faces, if the text has six other colours. The centres
    /// of an odd cube say which is which. Otherwise the corners do, up to a rotation that changes no
    /// solution.
    pub fn face_letters(&self, text: &str) -> String {
        let (stickers, mut colours) = (self.in_face_order(text), Vec::new());
        for symbol in stickers.chars() {
            colours.extend((colours.len() <= 6 && !colours.contains(&symbol)).then_some(symbol));
        }
        let (count, [side, ..]) = (self.shape.sticker_count(), self.shape.sizes);
        let is_foreign = colours.iter().any(|colour| !FACE_LETTERS.contains(colour));
        if !is_foreign || colours.len() != 6 || stickers.chars().count() != count {
            return stickers;
        }
        let faces = |scheme: &[char]| -> Option<Vec<u8>> {
            stickers
                .chars()
                .map(|symbol| Some(scheme.iter().position(|&c| c == symbol)? as u8))
                .collect()
        };
        let centres: Vec<char> =
            stickers.chars().skip(side * side / 2).step_by(side * side).collect();
        let by_centres =
            (self.shape.sizes == [side; 3] && side % 2 == 1).then(|| faces(&centres)).flatten();
        colours.sort_by_key(|&colour| (USUAL_ORDER.find(colour).unwrap_or(6), colour));
        let scheme = |mut number: usize| {
            let mut unused = colours.clone();
            [120, 24, 6, 2, 1, 1].map(|weight| {
                let place = number / weight;
                number %= weight;
                unused.remove(place)
            })
        };
        let by_corners = || {
            let mut schemes = (0..720).filter_map(|number| faces(&scheme(number)));
            let fitting = schemes.find(|faces| self.position(faces.clone()).is_ok());
            fitting.or_else(|| faces(&colours))
        };
        match by_centres.or_else(|| (count <= MAX_UNCENTRED_STICKERS).then(by_corners)?) {
            Some(faces) => faces.into_iter().map(|face| FACE_LETTERS[usize::from(face)]).collect(),
            None => stickers,
        }
    }
}
