//! SiGN notation: `R`, `U'`, `F2`, `3R2` for one inner slice, `3Rw` or `3r` for three outer ones,
//! `2-3Rw` for a range, `M E S` for middle slices and `x y z` for the whole puzzle.

use super::geometry::{FACE_LETTERS, face_towards, outward};
use super::puzzle::{Cuboid, Turn};
use crate::messages::quoted;
use crate::{Error, invalid};

const SYNTAX: &str = "write turns such as R, U', F2, 3R2 or 3Rw, with spaces between them";

/// A turn as written. Depths count from 1 at the face.
struct WrittenTurn {
    face: usize,
    slices: Slices,
    quarters: u8,
}

enum Slices {
    Depths(usize, usize),
    Middle,
    All,
}

fn read(text: &str) -> Option<WrittenTurn> {
    let (prefix, rest) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic())?);
    let (letter, rest) = (rest.chars().next()?, &rest[1..]);
    let (is_wide, amount) = rest.strip_prefix('w').map_or((false, rest), |amount| (true, amount));
    // Word processors turn the prime into a curly quote.
    let count = amount.strip_suffix(['\'', '’', '′']);
    let digits = count.unwrap_or(amount);
    let quarters = if digits.is_empty() { 1 } else { (digits.parse::<u32>().ok()? % 4) as u8 };
    let quarters = if count.is_some() { (4 - quarters) % 4 } else { quarters };

    let face = |letter: char| FACE_LETTERS.iter().position(|&face| face == letter);
    let (face, slices) = match "MESxyz".find(letter) {
        Some(_) if is_wide || !prefix.is_empty() => return None,
        Some(index) => {
            let follows = face(char::from(b"LDFRUF"[index]))?;
            (follows, if index < 3 { Slices::Middle } else { Slices::All })
        }
        None => {
            let is_wide = is_wide || letter.is_ascii_lowercase();
            let (first, last) = match (prefix.split_once('-'), is_wide) {
                (Some((first, last)), true) => (first.parse().ok()?, last.parse().ok()?),
                _ if prefix.is_empty() => (1, 1 + usize::from(is_wide)),
                (_, true) => (1, prefix.parse().ok()?),
                (_, false) => (prefix.parse().ok()?, prefix.parse().ok()?),
            };
            (face(letter.to_ascii_uppercase())?, Slices::Depths(first, last))
        }
    };
    Some(WrittenTurn { face, slices, quarters })
}

impl Cuboid {
    /// Reads one turn. Any turn that the shape allows is accepted, whatever the metric.
    pub fn parse_turn(&self, text: &str) -> Result<Turn, Error> {
        let word = quoted(text);
        let Some(WrittenTurn { face, slices, quarters }) = read(text) else {
            invalid!("{word} is not a turn: {SYNTAX}");
        };
        let (axis, sign) = outward(face);
        let size = self.shape.sizes[axis];
        let (first, last) = match slices {
            Slices::Depths(first, last) => (first, last),
            Slices::Middle if size % 2 == 1 => (size / 2 + 1, size / 2 + 1),
            Slices::Middle => {
                invalid!("{word} needs a middle slice, but there are {size} slices that way")
            }
            Slices::All => (1, size),
        };
        if first == 0 || first > last || last > size {
            let letter = FACE_LETTERS[face];
            invalid!("{word} is not on this cuboid: the slices from {letter} are 1 to {size}");
        } else if quarters % 2 == 1 && !self.shape.is_square(axis) {
            let [a, b] = [1, 2].map(|step| self.shape.sizes[(axis + step) % 3]);
            invalid!(
                "{word} is an illegal turn: a {a}x{b} slice is not square, so it turns only by 180°"
            );
        }
        Ok(match sign {
            1 => Turn::new(axis, size - last..size - first + 1, quarters),
            _ => Turn::new(axis, first - 1..last, quarters).inverse(),
        })
    }

    /// Writes a turn from the face that it is nearest to.
    pub fn format_turn(&self, turn: Turn) -> String {
        let (axis, layers) = (usize::from(turn.axis), turn.layers());
        let beyond = self.shape.sizes[axis] - layers.end;
        let (sign, skipped, quarters) = match beyond <= layers.start {
            true => (1, beyond, turn.quarters),
            false => (-1, layers.start, turn.inverse().quarters),
        };
        let letter = FACE_LETTERS[face_towards((axis, sign))];
        let slices = match (skipped, layers.len()) {
            (0, 1) => letter.to_string(),
            (_, 1) => format!("{}{letter}", skipped + 1),
            (0, count) => format!("{count}{letter}w"),
            (_, count) => format!("{}-{}{letter}w", skipped + 1, skipped + count),
        };
        slices + ["4", "", "2", "'"][usize::from(quarters)]
    }
}
