//! A generator as it is written, in whichever notation.

use antipode_groups::Permutation;

use super::definition::MAX_DEGREE;
use crate::messages::quoted;
use crate::{Error, invalid, too_large, written};

#[derive(Clone)]
pub(super) struct Listed {
    /// On the points as they are numbered, so one that counts from 1 fixes a point 0.
    pub(super) effect: Permutation,
    /// The number of the first point, if the notation tells.
    pub(super) first: Option<usize>,
    /// Whether it was a list of images, or else of sources; `None` for cycles.
    pub(super) lists_images: Option<bool>,
}

pub(super) fn point(word: &str) -> Result<usize, Error> {
    match word.parse::<u64>() {
        Err(_) => {
            invalid!("{} is not a point: points are numbered from 1, or from 0", quoted(word))
        }
        Ok(point) if point > MAX_DEGREE as u64 => {
            too_large!("point {point} is past the limit of {MAX_DEGREE}")
        }
        Ok(point) => Ok(point as usize),
    }
}

/// A point, or a range `a..b` that goes up or down.
pub(super) fn points(word: &str) -> Result<Vec<usize>, Error> {
    let (first, last) = word.split_once("..").unwrap_or((word, word));
    if first.is_empty() || last.is_empty() {
        invalid!("the range {} needs both its ends, as in `1..10`", quoted(word));
    }
    let (first, last) = (point(first)?, point(last)?);
    Ok(if first <= last { (first..=last).collect() } else { (last..=first).rev().collect() })
}

pub(super) fn repeated(point: usize) -> Error {
    Error::Invalid(format!(
        "point {point} comes twice in one permutation; write it as disjoint cycles"
    ))
}

pub(super) fn lone(word: &str) -> Error {
    let advice = "leave it out, or separate its points with spaces";
    Error::Invalid(format!("the cycle {} has one point; {advice}", quoted(word)))
}

impl Listed {
    pub(super) fn of_cycles(cycles: &[Vec<usize>]) -> Result<Self, Error> {
        let mut is_seen = vec![false; cycles.iter().flatten().max().map_or(0, |last| last + 1)];
        if let Some(point) =
            cycles.iter().flatten().find(|&&point| std::mem::replace(&mut is_seen[point], true))
        {
            return Err(repeated(*point));
        }
        let first = is_seen.first().filter(|has_zero| **has_zero).map(|_| 0);
        Ok(Listed {
            effect: Permutation::from_cycles(is_seen.len(), cycles),
            first,
            lists_images: None,
        })
    }

    /// One-line notation. A bare list from 0 gives each point's source, as CayleyPy's do, and any other
    /// its image.
    pub(super) fn of_line(entries: &[usize], is_bare: bool) -> Result<Self, Error> {
        let (first, words) = (
            usize::from(!entries.contains(&0)),
            Vec::from_iter(entries.iter().map(usize::to_string)),
        );
        written::permutation(
            &Vec::from_iter(words.iter().map(String::as_str)),
            first,
            entries.len(),
            "point",
        )?;
        let line: Permutation =
            (0..first).chain(entries.iter().copied()).map(|entry| entry as u16).collect();
        let lists_images = !is_bare || first == 1;
        Ok(Listed {
            effect: if lists_images { line.inverse() } else { line },
            first: Some(first),
            lists_images: Some(lists_images),
        })
    }

    /// Its effect on so many points from `first` on, counted from 0.
    pub(super) fn on(&self, first: usize, points: usize) -> Permutation {
        let source =
            |point: usize| self.effect.get(point).map_or(point, |&source| source.into()) - first;
        (first..first + points).map(|point| source(point) as u16).collect()
    }

    pub(super) fn combined(
        &self,
        other: &Self,
        combine: fn(&Permutation, &Permutation) -> Permutation,
    ) -> Self {
        let points = self.effect.len().max(other.effect.len());
        let effect = combine(&self.on(0, points), &other.on(0, points));
        Listed {
            effect,
            first: self.first.or(other.first),
            lists_images: self.lists_images.or(other.lists_images),
        }
    }
}

/// A generator with its name, if it has one, and its line.
pub(super) type Generator = (Option<String>, usize, Listed);
